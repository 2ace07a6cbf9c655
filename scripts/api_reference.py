"""Turns the protos' descriptors, as `buf build` writes them in JSON, into docs/api.md."""

import json
import sys
from collections.abc import Iterator
from typing import Any

Descriptor = dict[str, Any]
Path = tuple[int, ...]

PACKAGE = ".kverdict.v1."

# Field numbers in descriptor.proto, of which the path to a comment is made.
FILE_MESSAGES, FILE_ENUMS, FILE_SERVICES = 4, 5, 6
MEMBERS, NESTED_MESSAGES, NESTED_ENUMS, ONEOFS = 2, 3, 4, 8

INTRODUCTION = """\
# API reference

The package `kverdict.v1`, generated from [the protos](../proto/kverdict/v1) by `make docs`. JSON
has the field names in lowerCamelCase, and takes either spelling. A Timestamp at or before
1970-01-01 counts as unset, because that is what the zero values of Go and Python send.
"""


def type_name(name: str) -> str:
    if not name.startswith(PACKAGE):
        return name.rsplit(".", 1)[-1]
    name = name.removeprefix(PACKAGE)
    return f"[{name}](#{name.lower().replace('.', '')})"


def field_type(field: Descriptor, maps: dict[str, Descriptor]) -> str:
    if entry := maps.get(field.get("typeName", "").rsplit(".", 1)[-1]):
        return "map of {} to {}".format(*(field_type(part, {}) for part in entry["field"]))
    name = type_name(field.get("typeName") or field["type"].removeprefix("TYPE_").lower())
    if field["label"] == "LABEL_REPEATED":
        return f"list of {name}"
    return f"optional {name}" if field.get("proto3Optional") else name


class File:
    def __init__(self, descriptor: Descriptor) -> None:
        self.descriptor = descriptor
        self.comments = {
            tuple(place.get("path", ())): " ".join(place["leadingComments"].split())
            for place in descriptor["sourceCodeInfo"]["location"]
            if "leadingComments" in place
        }

    def lines(self) -> Iterator[str]:
        yield f"## {self.descriptor['name']}\n"
        for i, service in enumerate(self.descriptor.get("service", [])):
            yield from self.service(service, (FILE_SERVICES, i))
        for i, message in enumerate(self.descriptor.get("messageType", [])):
            yield from self.message(message["name"], message, (FILE_MESSAGES, i))
        for i, enum in enumerate(self.descriptor.get("enumType", [])):
            yield from self.enum(enum["name"], enum, (FILE_ENUMS, i))

    def table(self, title: str, path: Path, heads: str, rows: list[str]) -> Iterator[str]:
        yield f"### {title}\n\n{self.comments[path]}\n"
        yield f"| {heads} | meaning |\n|{' --- |' * (heads.count('|') + 2)}"
        for i, row in enumerate(rows):
            meaning = self.comments[(*path, MEMBERS, i)].replace("|", "\\|")
            yield f"| {row} | {meaning} |"
        yield ""

    def service(self, service: Descriptor, path: Path) -> Iterator[str]:
        def side(method: Descriptor, message: str, streams: str) -> str:
            return ("stream of " if method.get(streams) else "") + type_name(method[message])

        rows = [
            f"`{method['name']}` | {side(method, 'inputType', 'clientStreaming')}"
            f" | {side(method, 'outputType', 'serverStreaming')}"
            for method in service["method"]
        ]
        yield from self.table(service["name"], path, "RPC | request | response", rows)

    def message(self, name: str, message: Descriptor, path: Path) -> Iterator[str]:
        nested = message.get("nestedType", [])
        maps = {
            entry["name"]: entry for entry in nested if entry.get("options", {}).get("mapEntry")
        }
        fields = message.get("field", [])
        rows = [f"`{field['name']}` | {field_type(field, maps)}" for field in fields]
        yield from self.table(name, path, "field | type", rows)
        for i in range(len(message.get("oneofDecl", []))):
            if comment := self.comments.get((*path, ONEOFS, i)):
                members = (f"`{field['name']}`" for field in fields if field.get("oneofIndex") == i)
                yield f"One of {', '.join(members)}: {comment}\n"
        for i, inner in enumerate(nested):
            if inner["name"] not in maps:
                yield from self.message(
                    f"{name}.{inner['name']}", inner, (*path, NESTED_MESSAGES, i)
                )
        for i, enum in enumerate(message.get("enumType", [])):
            yield from self.enum(f"{name}.{enum['name']}", enum, (*path, NESTED_ENUMS, i))

    def enum(self, name: str, enum: Descriptor, path: Path) -> Iterator[str]:
        yield from self.table(name, path, "value", [f"`{v['name']}`" for v in enum["value"]])


def main() -> None:
    files = sorted(json.load(sys.stdin)["file"], key=lambda f: ("service" not in f, f["name"]))
    lines = [INTRODUCTION, *(line for file in files for line in File(file).lines())]
    print("\n".join(lines).rstrip())


if __name__ == "__main__":
    main()
