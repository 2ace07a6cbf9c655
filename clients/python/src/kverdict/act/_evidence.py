"""Listing what a decision needs, in an order that is safe."""

import collections
import dataclasses
import time

import kverdict
from kverdict import v1
from kverdict.act._cluster import Catalog, Cluster, GroupKind, Object, Resource, group_kind
from kverdict.act._report import Error, RefusedError

NODE = GroupKind("", "Node")


class Evidence:
    """What a decision needs of a cluster.

    Attributes:
        objects: For `decide_objects`. A Doubt among them stands for each kind that could not be
            listed.
        nodes_complete: For the same call: every Node was listed, after everything else.
        doubts: What could not be listed, and why.
    """

    def __init__(self) -> None:
        self.objects: list[Object] = []
        self.nodes_complete = False
        self.doubts: list[str] = []


class Listing(Evidence):
    """Evidence with what the writes need to know of it."""

    def __init__(self, cluster: Cluster, input_ids: object) -> None:
        super().__init__()
        self.catalog = Catalog(cluster)
        self.input_ids = input_ids
        self.listed: dict[GroupKind, Resource | None] = {}
        self._by_name: dict[tuple[GroupKind, str], dict[str, Object]] = collections.defaultdict(
            dict
        )

    def all(self, kind: GroupKind, namespace: str) -> dict[str, Object]:
        """Returns the listed objects by name."""
        return self._by_name.get((kind, namespace), {})

    def add(self, served: Catalog, kind: GroupKind, namespace: str) -> None:
        if kind in self.listed:
            return
        try:
            resource = served.find(kind)
            items = served.cluster.list_all(resource, namespace) if resource else []
        except Error as error:
            raise Error(f"{kind} could not be listed: {error}") from error
        self.listed[kind] = resource
        self.objects += items
        for item in items:
            metadata = item["metadata"]
            self._by_name[kind, metadata.get("namespace", "")][metadata["name"]] = item

    def add_or_doubt(self, served: Catalog, kind: GroupKind, namespace: str) -> bool:
        try:
            self.add(served, kind, namespace)
        except Error as error:
            self.doubts.append(str(error))
            remedy = "Let the controller list that kind, or bring its API back."
            spec = {"group": kind.group, "kind": kind.kind, "reason": str(error), "remedy": remedy}
            self.objects.append({"apiVersion": "kverdict.dev/v1", "kind": "Doubt", "spec": spec})
            return False
        return True


def gather(
    decider: kverdict.Client,
    cluster: Cluster,
    nodes: Cluster,
    decision: "v1.Decision.ValueType",
    namespace: str,
) -> Listing:
    described = decider.input()
    if not described.kinds:
        raise RefusedError("the server does not say what it reads; upgrade it from 0.1")
    name = v1.Decision.Name(decision)
    needed = {
        GroupKind(kind.group, kind.kind): name in kind.subject_of
        for kind in described.kinds
        # The core group serves the same Events.
        if kind.resource and name in kind.needed_by and kind.group != "events.k8s.io"
    }
    if not any(needed.values()):
        raise Error(f"the server knows no subject of {name}")

    listing = Listing(cluster, described.ids)
    for kind, brings_subjects in needed.items():
        if brings_subjects:
            # As a doubt, a failure would look like a cluster with nothing to decide.
            listing.add(listing.catalog, kind, namespace)
    subjects = decider.decide_objects(listing.objects, decisions=[decision], describe_input=True)
    # A Shoot's companions are in its control plane's namespace.
    everywhere = decision == v1.DECISION_MCM_REPLICAS
    for kind in needed:
        if kind != NODE:
            listing.add_or_doubt(listing.catalog, kind, "" if everywhere else namespace)
    for each in subjects.referenced_kinds:
        if each.group:  # No reference may lead to Secrets or the like.
            listing.add_or_doubt(listing.catalog, GroupKind(each.group, each.kind), namespace)
    # Last, so that a Node that joined between two lists does not look deleted.
    if NODE in needed:
        listing.nodes_complete = listing.add_or_doubt(Catalog(nodes), NODE, "")
    return listing


@dataclasses.dataclass(frozen=True)
class Verdict:
    """The `result` for one subject, with the objects that it was made from."""

    result: kverdict.Result
    _listing: Listing = dataclasses.field(repr=False)
    _decided: float = dataclasses.field(repr=False, default_factory=time.monotonic)


class Judged:
    """The listed objects that a verdict vouches for."""

    def __init__(self, verdict: Verdict) -> None:
        self.listing = verdict._listing
        self.decided = verdict._decided
        self._versions = {
            (group_kind(each.api_version, each.kind), each.namespace, each.name): each
            for each in verdict.result.versions
        }
        subject = verdict.result.subject
        kind = group_kind(subject.api_version, subject.kind)
        self.subject = self.require(kind, subject.namespace, subject.name)

    def require(self, kind: GroupKind, namespace: str, name: str) -> Object:
        listed = self.listing.all(kind, namespace).get(name)
        version = self._versions.get((kind, namespace, name))
        if listed and version and version_of(listed) == precondition(version):
            return listed
        raise RefusedError(
            f"the result lacks the version of {kind.kind} {namespace}/{name} that was listed"
        )


def precondition(version: v1.ObjectVersion) -> Object:
    return {"uid": version.uid, "resourceVersion": version.resource_version}


def version_of(obj: Object) -> Object:
    return {key: obj["metadata"].get(key) for key in ("uid", "resourceVersion")}


def spec_version_of(obj: Object) -> Object:
    return {key: obj["metadata"].get(key) for key in ("uid", "generation")}
