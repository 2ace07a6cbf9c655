"""Requests to an API server, and what it serves."""

import contextlib
import json
from typing import Any, NamedTuple
from urllib.parse import quote

import urllib3
from kubernetes import dynamic
from kubernetes.client import ApiClient
from kubernetes.client.exceptions import ApiException

from kverdict.act._report import Error

PAGE_SIZE = 500
REQUEST_SECONDS = 30

Object = dict[str, Any]


class GroupKind(NamedTuple):
    group: str
    kind: str

    def __str__(self) -> str:
        return f"{self.kind}.{self.group}" if self.group else self.kind


def group_kind(api_version: str, kind: str) -> GroupKind:
    return GroupKind(api_version.rpartition("/")[0], kind)


def field(value: object, *path: str) -> Any:
    """Returns None if the path leads nowhere."""
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


class Resource(NamedTuple):
    """A kind in one version, as discovery gives it."""

    api_version: str
    kind: str
    plural: str
    namespaced: bool

    def path(self, namespace: str, name: str = "") -> str:
        parts = ["namespaces", namespace] if self.namespaced and namespace else []
        parts += [self.plural, name] if name else [self.plural]
        # A name may come from a reference, which anybody may have written.
        if any(part in (".", "..") or "/" in part for part in parts):
            raise Error(f"{namespace}/{name} is no name of a {self.kind}")
        return "/".join([_root(self.api_version), *(quote(part, safe="") for part in parts)])


class ApiError(Error):
    """A request failed. `code` is 0 if there was no answer."""

    def __init__(self, code: int, message: str, status: object = None) -> None:
        super().__init__(field(status, "message") or message)
        self.code = code
        self._name = field(status, "details", "name")

    def is_gone(self, name: str) -> bool:
        """Tells a missing object from a missing API or subresource, whose 404 has no name."""
        return self.code == 404 and self._name == name


class Cluster:
    def __init__(self, api: ApiClient) -> None:
        # Its own discovery keeps a file, and takes an API that is down for one that is absent.
        self._client: Any = dynamic.DynamicClient(api, discoverer=lambda *_: None)

    def request(self, method: str, path: str, body: object = None, **options: object) -> Object:
        try:
            response = self._client.request(
                method, path, body, serialize=False, _request_timeout=REQUEST_SECONDS, **options
            )
            answer = json.loads(response.data)
        except ApiException as error:
            status = None
            with contextlib.suppress(TypeError, ValueError):
                status = json.loads(error.body or "")
            raise ApiError(error.status or 0, f"{error.status} {error.reason}", status) from error
        except (urllib3.exceptions.HTTPError, ValueError) as error:
            raise ApiError(0, str(error)) from error
        if not isinstance(answer, dict):
            raise ApiError(0, f"the answer to {path} is no object")
        return answer

    def get(self, resource: Resource, namespace: str, name: str) -> Object | None:
        try:
            return self.request("get", resource.path(namespace, name))
        except ApiError as error:
            if error.is_gone(name):
                return None
            raise

    def list_all(self, resource: Resource, namespace: str) -> list[Object]:
        try:
            return self._pages(resource, namespace, PAGE_SIZE)
        except ApiError as error:
            if error.code != 410:
                raise
        # Pages of two moments do not add up, and another paged list might expire as well.
        return self._pages(resource, namespace, None)

    def _pages(self, resource: Resource, namespace: str, limit: int | None) -> list[Object]:
        items: list[Object] = []
        typed = {"apiVersion": resource.api_version, "kind": resource.kind}
        token = None
        while True:
            page = self.request("get", resource.path(namespace), limit=limit, _continue=token)
            if page.get("kind") != f"{resource.kind}List" and "items" not in page:
                raise ApiError(0, "the answer is no list")
            items += [item | typed for item in page.get("items") or []]
            if not (token := field(page, "metadata", "continue")):
                return items


class Catalog:
    """What a cluster serves, for one listing. An API that is down raises `ApiError`."""

    def __init__(self, cluster: Cluster) -> None:
        self.cluster = cluster
        self._documents: dict[str, Object] = {}

    def find(self, kind: GroupKind, only: str = "") -> Resource | None:
        """Returns the kind in the first version that has it, or in the apiVersion `only`."""
        for api_version in self._versions(kind.group):
            if only and api_version != only:
                continue
            for each in self._read(_root(api_version), api_version)["resources"] or []:
                if each["kind"] == kind.kind and "/" not in each["name"]:
                    return Resource(api_version, kind.kind, each["name"], each["namespaced"])
        return None

    def _versions(self, group: str) -> list[str]:
        if not group:
            return ["v1"]
        groups = (
            each for each in self._read("/apis", "the APIs")["groups"] if each["name"] == group
        )
        return [version["groupVersion"] for each in groups for version in each["versions"]]

    def _read(self, path: str, what: str) -> Object:
        if path not in self._documents:
            try:
                self._documents[path] = self.cluster.request("get", path)
            except ApiError as error:
                raise ApiError(error.code, f"discovering {what}: {error}") from error
        return self._documents[path]


def _root(api_version: str) -> str:
    return f"/apis/{api_version}" if "/" in api_version else f"/api/{api_version}"
