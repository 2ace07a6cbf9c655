"""What the servers that a client has met read of Kubernetes objects."""

import threading
from collections.abc import Mapping, Sequence
from typing import Any

import grpc

from kverdict import _objects, _selection, v1
from kverdict._errors import CallError

_Kind = tuple[str, str]  # A group and a name.

# No server has this id, so one that has been upgraded asks for its own fields.
_UNDESCRIBED_ID = "release-0.1"
_UNDESCRIBED_CORE_KINDS = ("Event", "LimitRange", "Node", "Pod", "ResourceQuota")
# A stated doubt is no object of a cluster, so no description has it.
_DOUBT = ("kverdict.dev", "Doubt")
# A server puts all in doubt for a longer apiVersion and kind.
_MAX_TYPE_BYTES = 512

_IDENTITY_KEYS = ("name", "namespace", "uid", "resourceVersion")
_IDENTITY = v1.FieldSelection(
    members={
        "metadata": v1.FieldSelection(members={k: v1.FieldSelection() for k in _IDENTITY_KEYS})
    }
)


class Input:
    """The kinds and fields that are read. It never changes. `Client.input` gives one.

    Attributes:
        kinds: In an order in which they are safe to list: subjects, their companions, and Nodes
            last. Their `fields` are unset; `reduce` applies those. Empty for a server of release
            0.1, which does not say.
        ids: Those of the descriptions that it covers, as a request's `reduced_for` takes them.
    """

    def __init__(self, descriptions: Sequence[v1.InputDescription] = ()) -> None:
        self._descriptions = tuple(descriptions)
        self.kinds = _merged_kinds(descriptions)
        self.ids = tuple(each.id for each in descriptions) or (_UNDESCRIBED_ID,)
        whole = _selection.of_object(_selection.WHOLE)
        if descriptions:
            kinds = [(kind.group, kind.kind) for kind in self.kinds]
            self._selections = {kind: self._union(kind) for kind in kinds}
            self._others = self._union(("*", ""))
        else:
            self._selections = {("", kind): whole for kind in _UNDESCRIBED_CORE_KINDS}
            self._others = whole
        self._selections[_DOUBT] = whole

    def reduce(self, kubernetes_object: object) -> dict[str, Any]:
        """Returns a copy of one object with only the fields that are read.

        It keeps the name, namespace, uid and resourceVersion. Never write it to a cluster. To
        decide about it, pass this input as `reduced_for`.
        """
        fields = _objects.single(kubernetes_object)
        return self._copy(fields, self._selection_of(fields) or _selection.of_object(_IDENTITY))

    def _to_send(self, fields: Mapping[str, Any]) -> dict[str, Any] | None:
        if selection := self._selection_of(fields):
            return self._copy(fields, selection)
        # Left out quietly, a "node" would look like a deleted Node. The server must see it.
        api_version, kind = fields["apiVersion"], fields["kind"]
        misspelt = any(
            not group and kind.lower() == name.lower() for group, name in self._selections
        )
        if misspelt or len(f"{api_version}{kind}".encode(errors="replace")) > _MAX_TYPE_BYTES:
            return {"apiVersion": api_version, "kind": kind, "metadata": {}}
        if not isinstance(api_version, str):
            return {"kind": kind, "metadata": {}}
        return None

    def _selection_of(self, fields: Mapping[str, Any]) -> _selection.Selection | None:
        group, slash, _ = str(fields["apiVersion"]).partition("/")
        group = group if slash else ""
        return self._selections.get((group, fields["kind"]), self._others if group else None)

    def _copy(self, fields: Mapping[str, Any], selection: _selection.Selection) -> dict[str, Any]:
        copied = selection.copy(fields)
        if not self._descriptions:
            _selection.scrub_anywhere(copied)
        return {**copied, "apiVersion": fields["apiVersion"], "kind": fields["kind"]}

    def _union(self, wanted: _Kind) -> _selection.Selection:
        sources = [_IDENTITY]
        for description in self._descriptions:
            own = [kind.fields for kind in description.kinds if (kind.group, kind.kind) == wanted]
            sources += own or ([description.other_fields] if wanted[0] else [])
        return _selection.of_object(*sources)


class Knowledge:
    """A client's `Input`, which only widens, so that one serves a mix of releases behind a name."""

    def __init__(self) -> None:
        self.input: Input | None = None
        self._lock = threading.Lock()

    def learn(self, last: v1.DecideObjectsResponse) -> Input:
        description = last.input_description
        with self._lock:
            known = self.input or Input()
            if last.HasField("input_description") and description.id not in known.ids:
                if not description.id or not description.kinds:
                    raise CallError(grpc.StatusCode.INTERNAL, "the input description is empty")
                known = Input([*known._descriptions, description])
            self.input = known
            return known


def _merged_kinds(descriptions: Sequence[v1.InputDescription]) -> tuple[v1.InputKind, ...]:
    kinds: dict[_Kind, v1.InputKind] = {}
    for kind in (kind for description in descriptions for kind in description.kinds):
        merged = kinds.setdefault((kind.group, kind.kind), v1.InputKind())
        merged.MergeFrom(kind)
        merged.ClearField("fields")
        for decisions in (merged.needed_by, merged.subject_of):
            decisions[:] = list(dict.fromkeys(decisions))
    return tuple(
        sorted(kinds.values(), key=lambda k: ((k.group, k.kind) == ("", "Node"), not k.subject_of))
    )
