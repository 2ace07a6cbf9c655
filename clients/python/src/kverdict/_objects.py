"""Turns the Kubernetes objects that a controller holds into JSON documents."""

import datetime
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from kverdict import _krr

# A model's class name gives its version and kind, but rarely its API group.
_MODEL_NAME = re.compile(r"(?P<group>Core|Events)?(?P<version>V\d+(?:[a-z]+\d+)?)(?P<kind>\w+)")
_KINDS_BY_GROUP = {
    "": "ConfigMap Event LimitRange Namespace Node Pod ResourceQuota Secret Service",
    "apps/": "DaemonSet Deployment ReplicaSet StatefulSet",
    "autoscaling/": "HorizontalPodAutoscaler",
    "batch/": "CronJob Job",
    "certificates.k8s.io/": "CertificateSigningRequest",
    "node.k8s.io/": "RuntimeClass",
}
_GROUP_OF = {kind: group for group, kinds in _KINDS_BY_GROUP.items() for kind in kinds.split()}


class Entry(NamedTuple):
    path: str
    fields: dict[str, Any] | None  # None for the end of a list.
    page: dict[str, Any] | None  # The list that it came in, without the items.


def entries(objects: object) -> list[Entry]:
    """Takes lists apart, and refuses what must not be sent."""
    return list(_flatten(objects, "objects", "", "", None))


def single(value: object) -> dict[str, Any]:
    """Returns the fields of one object, with its type."""
    found = entries(value)
    if len(found) != 1 or found[0].fields is None or "kind" not in found[0].fields:
        raise ValueError("expected one Kubernetes object, not a list or a report")
    return found[0].fields


def documents(
    entries: Sequence[Entry], reduce: Callable[[Mapping[str, Any]], dict[str, Any] | None]
) -> Iterator[str]:
    """Yields one ASCII JSON text for each object that is read, leaving the objects as they are."""
    # Only the server can tell whether the pages add up, and for that it needs the last ones too.
    paged = any(entry.page and _has_more(entry.page["metadata"]) for entry in entries)
    sent_pages = set()
    for path, fields, page in entries:
        # A part of KRR's report has no kind, and is cut down already.
        reduced = reduce(fields) if fields and "kind" in fields else fields
        items = [] if reduced is None else [reduced]
        ends_unsent_list = fields is None and id(page) not in sent_pages
        if page is not None and (paged or "kind" not in page) and (items or ends_unsent_list):
            items = [{**page, "items": items}]
            sent_pages.add(id(page))
        try:
            for item in items:
                yield json.dumps(item, separators=(",", ":"), allow_nan=False, default=_jsonable)
        except (TypeError, ValueError) as error:
            raise ValueError(f"{path}: {error}") from error


def _flatten(
    value: object, path: str, api_version: str, kind: str, page: dict[str, Any] | None
) -> Iterator[Entry]:
    """Yields each object with its path. An item with no type of its own takes its list's."""
    fields = fields_of(value)
    if fields is None:
        if isinstance(value, str | bytes) or not isinstance(value, Iterable):
            raise TypeError(f"{path}: expected a Kubernetes object, got {type(value).__name__}")
        for index, item in enumerate(value):
            yield from _flatten(item, f"{path}[{index}]", api_version, kind, page)
        return

    model_version, model_kind = _model_type(value)
    api_version = fields.get("apiVersion") or model_version or api_version
    kind = str(fields.get("kind") or model_kind or kind)
    if "items" in fields and (not kind or kind.endswith("List")):
        item_kind = kind.removesuffix("List")
        # A plain List's own apiVersion says nothing about its items.
        item_version = api_version if item_kind else ""
        page = _page(fields, api_version, kind)
        items = fields["items"] or []
        yield from _flatten(items, f"{path}.items", item_version, item_kind, page)
        yield Entry(path, None, page)
    elif not kind and _krr.is_report(fields):
        yield from (Entry(path, part, None) for part in _krr.parts(fields))
    elif kind == "Secret":
        raise ValueError(f"{path}: a Secret is never sent; no decision reads one")
    elif "api_version" in fields:
        raise ValueError(f"{path}: has snake_case keys; pass the model, not its to_dict()")
    elif not api_version or not kind:
        raise ValueError(f"{path}: has no {'apiVersion' if kind else 'kind'}; set it")
    else:
        yield Entry(path, {**fields, "apiVersion": api_version, "kind": kind}, page)


def _page(fields: Mapping[str, Any], api_version: str, kind: str) -> dict[str, Any]:
    """Returns what shows whether a list is whole. One that was cut off has lost only its kind."""
    metadata = fields_of(fields.get("metadata")) or {}
    keys = ("resourceVersion", "continue", "remainingItemCount")
    page = {"apiVersion": api_version, "metadata": {k: metadata[k] for k in keys if k in metadata}}
    return page if api_version and not kind else {**page, "kind": kind or "List"}


def _has_more(metadata: Mapping[str, Any]) -> bool:
    return bool(metadata.get("continue") or metadata.get("remainingItemCount"))


def fields_of(value: Any) -> Mapping[str, Any] | None:
    """Returns the JSON keys of a dict, a model or a dynamic client's object; else None."""
    if isinstance(value, dict | Mapping):
        return value
    if names := getattr(type(value), "attribute_map", None):
        pairs = ((key, getattr(value, attribute)) for attribute, key in names.items())
        return {key: field for key, field in pairs if field is not None}
    if hasattr(type(value), "to_dict"):
        return dict(value.to_dict())
    return None


def _model_type(value: object) -> tuple[str, str]:
    """Returns the apiVersion and kind that a model's class implies, each empty if unknown."""
    for base in type(value).__mro__:
        if name := _MODEL_NAME.fullmatch(base.__name__):
            kind = name["kind"]
            group = _GROUP_OF.get(kind.removesuffix("List"))
            if name["group"] == "Events":
                group = "events.k8s.io/"
            return ("" if group is None else group + name["version"].lower()), kind
    return "", ""


def _jsonable(value: object) -> object:
    if isinstance(value, datetime.datetime) and value.utcoffset() is None:
        raise ValueError(f"the time {value} has no time zone")
    if isinstance(value, datetime.date):
        return value.isoformat()
    if (fields := fields_of(value)) is not None:
        return dict(fields)
    raise TypeError(f"a {type(value).__name__} has no JSON form")
