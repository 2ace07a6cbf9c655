"""Writes dumps in the layouts that kubectl prints."""

import functools
import json
import re
import textwrap
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from . import drains, fleets, krr, policies, workloads
from .dice import Dice, Json

KINDS = {
    "machines": fleets.machines,
    "health-checks": fleets.health_checks,
    "drains": drains.drains,
    "policies": policies.policies,
    "shoots": fleets.shoots,
    "workloads": workloads.workloads,
    "krr": krr.containers,
}

_PLAIN = re.compile(r"(?!(true|false)$)([a-z][\w./@:{}\"-]*[\w}]|\.|\d+(m|[KMG]i))", re.IGNORECASE)


def objects(kind: str, count: int, seed: int = 1) -> Iterator[Json]:
    return KINDS[kind](Dice(seed), count)


def compact(item: Json) -> str:
    return json.dumps(item, separators=(",", ":"), sort_keys=True)


def write_json(items: Iterable[Json], out: TextIO) -> None:
    out.write('{\n    "apiVersion": "v1",\n    "items": [')
    for index, item in enumerate(items):
        out.write(",\n" if index else "\n")
        out.write(textwrap.indent(json.dumps(item, indent=4, sort_keys=True), " " * 8))
    out.write('\n    ],\n    "kind": "List"\n}\n')


def write_compact(items: Iterable[Json], out: TextIO) -> None:
    """As the API server sends a list."""
    out.write('{"apiVersion":"v1","kind":"List","items":[')
    for index, item in enumerate(items):
        out.write("," * (index > 0) + compact(item))
    out.write("]}\n")


@functools.lru_cache(maxsize=4096, typed=True)
def _scalar(value: str | int) -> str:
    return value if isinstance(value, str) and _PLAIN.fullmatch(value) else json.dumps(value)


def _yaml(value: Any, newline: str) -> str:
    """PyYAML takes ten times as long: minutes for one dump."""
    if isinstance(value, str) and value.endswith("\n"):
        return newline.join(["|", *("  " + line for line in value.splitlines())])
    if not isinstance(value, dict | list):
        return _scalar(value)
    if not value:
        return json.dumps(value)
    if isinstance(value, list):
        return newline.join("- " + _yaml(item, newline + "  ") for item in value)
    entries = []
    for key, item in sorted(value.items()):
        inner = newline + "  " if isinstance(item, dict) else newline
        gap = inner if item and isinstance(item, dict | list) else " "
        entries.append(f"{_scalar(key)}:{gap}{_yaml(item, inner)}")
    return newline.join(entries)


def yaml_document(item: Json) -> str:
    return "---\n" + _yaml(item, "\n") + "\n"


def write_yaml(items: Iterable[Json], out: TextIO) -> None:
    out.write("apiVersion: v1\nitems:\n")
    for item in items:
        out.write(_yaml([item], "\n") + "\n")
    out.write("kind: List\n")


LAYOUTS = {"json": write_json, "yaml": write_yaml, "compact.json": write_compact}
