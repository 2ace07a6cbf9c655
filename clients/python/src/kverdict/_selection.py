"""Copies the parts of a Kubernetes object that a server reads."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any

from kverdict import _heap, v1
from kverdict._objects import fields_of

WHOLE = v1.FieldSelection(whole=True)

_LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
_Sources = Sequence[v1.FieldSelection]


@dataclasses.dataclass(frozen=True)
class Selection:
    """The union of some `v1.FieldSelection`s."""

    whole: bool = False
    heap_flags: bool = False
    # An entry of None is left out even of a whole value.
    members: Mapping[str, "Selection | None"] = dataclasses.field(default_factory=dict)
    prefixes: Sequence[tuple[str, "Selection"]] = ()  # Longest first.

    def member(self, key: str) -> "Selection | None":
        if self.heap_flags and key in _heap.KEYS:
            return _EVERYTHING  # The filter needs all of it, and then cuts it down.
        if key in self.members:
            return self.members[key]
        if self.whole:
            return _EVERYTHING
        for prefix, selection in self.prefixes:
            if str(key).startswith(prefix):
                return selection
        return None

    def copy(self, value: object) -> Any:
        """Returns dicts and lists of its own, whatever the form of `value`."""
        if value is None or isinstance(value, str | int | float):
            return value
        if isinstance(value, list | tuple):
            return [self.copy(item) for item in value]
        if (fields := fields_of(value)) is None:
            return value
        copied = {}
        for key, item in fields.items():
            if (member := self.member(key)) is not None:
                copied[key] = member.copy(item)
        if self.heap_flags:
            _heap.keep_flags(copied)
        return copied


_EVERYTHING = Selection(whole=True)


def of_object(*sources: v1.FieldSelection) -> Selection:
    """Two parts of the metadata repeat the object, passwords included, so they must be named."""
    selection = _without(_union(sources), sources, "metadata", "managedFields")
    return _without(selection, sources, "metadata", "annotations", _LAST_APPLIED)


def scrub_anywhere(value: object) -> None:
    """Cuts down a copy for a server that does not say where it reads heap flags."""
    if isinstance(value, dict):
        value.pop(_LAST_APPLIED, None)
        # A label that is named "env" is no list.
        if any(isinstance(value.get(key), list) for key in _heap.KEYS):
            _heap.keep_flags(value)
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            scrub_anywhere(item)


def _union(sources: _Sources) -> Selection:
    unfiltered = [s for s in sources if s.filter == v1.FieldSelection.FILTER_UNSPECIFIED]
    filtered = [s for s in sources if s.filter == v1.FieldSelection.FILTER_HEAP_FLAGS]
    if len(unfiltered) + len(filtered) < len(sources):
        return _EVERYTHING
    wants_text = any(_applying(unfiltered, key) for key in _heap.KEYS)
    heap_flags = bool(filtered) and not wants_text
    if any(source.whole for source in sources):
        return Selection(whole=True, heap_flags=heap_flags)
    keys = {key for source in sources for key in source.members}
    members = {key: _union(_applying(sources, key)) for key in keys}
    if filtered and wants_text:
        members |= dict.fromkeys(_heap.KEYS, _EVERYTHING)
    texts = sorted({text for source in sources for text in source.prefixes}, key=len, reverse=True)
    prefixes = [(t, _union([m for s in sources for m in _by_prefix(s, t)])) for t in texts]
    return Selection(heap_flags=heap_flags, members=members, prefixes=prefixes)


def _applying(sources: _Sources, key: str) -> _Sources:
    """What each source selects of the member `key`."""
    found = []
    for source in sources:
        if source.whole:
            found.append(WHOLE)
        else:
            found += [source.members[key]] if key in source.members else _by_prefix(source, key)
    return found


def _by_prefix(source: v1.FieldSelection, key: str) -> list[v1.FieldSelection]:
    return [member for prefix, member in source.prefixes.items() if key.startswith(prefix)]


def _without(selection: Selection, sources: _Sources, key: str, *below: str) -> Selection:
    """Leaves out the member at a path, unless a source names it."""
    if (member := selection.member(key)) is None:
        return selection
    naming = [source.members[key] for source in sources if key in source.members]
    if below:
        member = _without(member, naming, *below)
    elif not naming:
        member = None
    return dataclasses.replace(selection, members={**selection.members, key: member})
