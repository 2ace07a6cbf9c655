"""Writes that are conditional on the object that was judged."""

import contextlib
import dataclasses
import datetime
import hashlib
import time
from collections.abc import Callable, Iterator

from kverdict.act._cluster import ApiError, Cluster, Object, Resource, group_kind
from kverdict.act._evidence import Judged, version_of
from kverdict.act._report import Action, Error, Report, StaleError, Step

MERGE = "application/merge-patch+json"
STRATEGIC_MERGE = "application/strategic-merge-patch+json"
JSON_PATCH = "application/json-patch+json"

_EVENT = Resource("v1", "Event", "events", namespaced=True)

Patch = Object | list[Object]


@dataclasses.dataclass(frozen=True)
class Settings:
    cluster: Cluster
    nodes: Cluster
    dry_run: bool
    component: str
    max_age: float
    without_history: bool


def timestamp() -> str:
    return datetime.datetime.now(datetime.timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")


def changed(kind: str, name: str) -> StaleError:
    return StaleError(f"{kind} {name} has changed")


@contextlib.contextmanager
def attempting(action: Action, obj: Object, detail: str = "") -> Iterator[Step]:
    """Names the step in an error, and tells a stale verdict from other failures."""
    metadata = obj["metadata"]
    step = Step(action, obj["kind"], metadata["namespace"], metadata["name"])
    try:
        yield dataclasses.replace(step, detail=detail)
    except Error as error:
        stale = isinstance(error, ApiError) and (error.code == 409 or error.is_gone(step.name))
        raise (StaleError if stale else Error)(f"{step}: {error}") from error


class Writer:
    """Makes the writes for one verdict. All go through `do`, which alone knows of the dry run."""

    def __init__(self, settings: Settings, judged: Judged) -> None:
        self.settings = settings
        self.cluster = settings.cluster
        self.listing = judged.listing
        self.decided = judged.decided
        self.report = Report()
        self.failures: list[Error] = []

    @contextlib.contextmanager
    def going_on(self) -> Iterator[None]:
        """Keeps a failure for `finish`."""
        try:
            yield
        except Error as error:
            self.failures.append(error)

    def finish(self) -> Report:
        if not self.failures:
            return self.report
        stale = any(isinstance(each, StaleError) for each in self.failures)
        error = (StaleError if stale else Error)("\n".join(map(str, self.failures)))
        error.report = self.report
        raise error from self.failures[0]

    def do(self, action: Action, obj: Object, detail: str, write: Callable[[], Object]) -> Object:
        """Returns the API server's answer, or in a dry run the object."""
        with attempting(action, obj, detail) as step:
            written = obj if self.settings.dry_run else write()
        self.report.steps.append(step)
        return written

    def resource(self, obj: Object) -> Resource:
        resource = self.listing.listed[group_kind(obj["apiVersion"], obj["kind"])]
        assert resource, "only listed objects are written"
        return resource

    def path(self, obj: Object) -> str:
        return self.resource(obj).path(obj["metadata"]["namespace"], obj["metadata"]["name"])

    def confirm_age(self) -> None:
        """Comes after the other checks, whose reads take time too."""
        if time.monotonic() - self.decided > self.settings.max_age:
            raise StaleError(f"the verdict is older than {self.settings.max_age:g}s")

    def confirm(self, obj: Object, state: Callable[[Object], Object] = version_of) -> None:
        """Fails unless the API server still has the object in that state."""
        kind, name = obj["kind"], obj["metadata"]["name"]
        try:
            current = self.cluster.get(self.resource(obj), obj["metadata"]["namespace"], name)
        except Error as error:
            raise Error(f"reading {kind} {name} again: {error}") from error
        if current is None or state(current) != state(obj):
            raise changed(kind, name)

    def patch(
        self, obj: Object, patch: Patch, content_type: str, part: str = "", **options: str
    ) -> Object:
        """Sends a patch that the API server refuses for any other version of the object."""
        version = version_of(obj)
        if isinstance(patch, list):
            # A test operation would fail as invalid, not as a conflict.
            pins = [
                {"op": "replace", "path": f"/metadata/{k}", "value": version[k]} for k in version
            ]
            patch = pins + patch
        else:
            patch = patch | {"metadata": patch.get("metadata", {}) | version}
        path = self.path(obj) + part
        return self.cluster.request("patch", path, patch, content_type=content_type, **options)

    def write_status(self, action: Action, obj: Object, detail: str, status: Object) -> Object:
        """Returns the object as it is afterwards."""
        patch = {"status": status}
        return self.do(action, obj, detail, lambda: self.patch(obj, patch, MERGE, "/status"))

    def delete(self, action: Action, obj: Object, detail: str) -> None:
        body = {"apiVersion": "v1", "kind": "DeleteOptions", "preconditions": version_of(obj)}
        self.do(action, obj, detail, lambda: self.cluster.request("delete", self.path(obj), body))

    def record(self, about: Object, kind: str, reason: str, message: str, *identity: str) -> None:
        """Keeps one Event for each reason and identity, however many passes see it."""
        metadata = about["metadata"]
        digest = hashlib.sha256("\n".join([metadata["uid"], reason, *identity]).encode())
        namespace, name = metadata["namespace"], f"kverdict-{digest.hexdigest()[:32]}"
        latest = {"message": message, "lastTimestamp": timestamp()}
        event = {
            "metadata": {"name": name},
            "involvedObject": {key: about[key] for key in ("apiVersion", "kind")}
            | {key: metadata[key] for key in ("namespace", "name", "uid")},
            "type": kind,
            "reason": reason,
            "source": {"component": self.settings.component},
            "firstTimestamp": latest["lastTimestamp"],
        }

        def write() -> Object:
            try:
                return self.cluster.request("post", _EVENT.path(namespace), {**event, **latest})
            except ApiError as error:
                if error.code != 409:
                    raise
            path = _EVENT.path(namespace, name)
            return self.cluster.request("patch", path, latest, content_type=MERGE)

        self.do(Action.RECORD_EVENT, about, reason, write)
