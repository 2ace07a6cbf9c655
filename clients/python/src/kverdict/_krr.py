"""Cuts KRR's report down to what a server reads. Its `config` may hold credentials."""

import itertools
from collections.abc import Iterator, Mapping
from typing import Any

_OBJECT_KEYS = ("cluster", "namespace", "kind", "name", "container")
_RECOMMENDED_KEYS = ("requests", "limits", "info")
# About 400 KB, so that a report of any size fits a server's messages.
_SCANS_PER_PART = 1000


def is_report(fields: Mapping[str, Any]) -> bool:
    return isinstance(fields.get("scans"), list)


def parts(report: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """Yields reports that together mean the same. A workload's scans stay in one."""
    scans = [_reduced(scan) for scan in report["scans"]]
    by_cluster = {repr(_object(scan).get("cluster")): scan for scan in scans if _object(scan)}
    if len(by_cluster) > 1:
        # The server skips such a report, which it could not tell from its parts.
        yield {"scans": list(by_cluster.values())[:_SCANS_PER_PART]}
        return
    part: list[object] = []
    for _, of_workload in itertools.groupby(scans, _workload):
        if len(part) >= _SCANS_PER_PART:
            yield {"scans": part}
            part = []
        part.extend(of_workload)
    yield {"scans": part}


def _reduced(scan: object) -> object:
    if not isinstance(scan, Mapping):
        return None
    return {
        "object": _only(scan.get("object"), _OBJECT_KEYS),
        "recommended": _only(scan.get("recommended"), _RECOMMENDED_KEYS),
    }


def _only(value: object, keys: tuple[str, ...]) -> object:
    """What is no mapping stays, for the server to refuse."""
    return (
        {key: value[key] for key in keys if key in value} if isinstance(value, Mapping) else value
    )


def _object(scan: object) -> Mapping[str, Any]:
    found = scan.get("object") if isinstance(scan, Mapping) else None
    return found if isinstance(found, Mapping) else {}


def _workload(scan: object) -> list[object]:
    return [_object(scan).get(key) for key in ("namespace", "kind", "name")]
