"""FILTER_HEAP_FLAGS: cuts a container's environment and command line down to the JVM's heap flags.

It must give what src/objects/parse/reducer.cc and src/values/sizing/jvm.cc do.
"""

import re
from typing import Any

KEYS = ("env", "command", "args")

_JVM_VARIABLES = ("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "JAVA_OPTS", "_JAVA_OPTIONS")
_SEPARATOR = re.compile(r"""[ \t\n\v\f\r"';]""")
_FLAG = re.compile(r"(-Xms|-XX:InitialHeapSize=|-Xmx|-XX:MaxHeapSize=)([0-9]+)([kmgtKMGT]?)")
_REFERENCE = re.compile(r"\$(?:\$\(|\([\w.-]+\)|\{\w+\}|\w+)?", re.ASCII)
_MAX_WORD_BYTES = 40  # Longer text cannot be part of a flag.
_MAX_HEAP_BYTES = 1 << 53


def keep_flags(container: dict[str, Any]) -> None:
    """Changes `container`. Every item keeps its place, so that errors name the right one."""
    environment = _Environment()
    for key in KEYS:
        if isinstance(value := container.get(key), list):
            reduce = environment.define if key == "env" else environment.flags_of
            container[key] = [reduce(item) for item in value]
        elif key in container:
            container[key] = environment.flags_of(value)


class _Environment:
    def __init__(self) -> None:
        self._values: dict[str, str] = {}
        self._kept: set[str] = set()

    def define(self, item: object) -> dict[str, object]:
        """{} unless it has heap flags, overrides one that was kept, or is a JVM's and malformed."""
        variable = item if isinstance(item, dict) else {}
        name, value = variable.get("name"), variable.get("value", "")
        if not name or not isinstance(name, str):
            return {}
        expanded = self._expand(value) if isinstance(value, str) else ""
        flags = _flags_in(expanded)
        short = len(expanded.encode(errors="replace")) <= _MAX_WORD_BYTES
        self._values[name] = expanded if short else f" {flags} "
        malformed = not isinstance(value, str) and name in _JVM_VARIABLES
        if not (flags or malformed or name in self._kept):
            return {}
        self._kept.add(name)
        return {"name": name, "value": self.flags_of(value) if malformed else flags}

    def flags_of(self, word: object) -> object:
        """What is no string keeps its type, for the server to refuse."""
        if isinstance(word, str):
            return _flags_in(self._expand(word))
        return type(word)() if isinstance(word, list | dict) else word

    def _expand(self, text: str) -> str:
        """As the kubelet does with $(NAME), and a shell with $NAME and ${NAME}."""
        # What is unknown stays a "$", which no size has.
        return _REFERENCE.sub(lambda match: self._values.get(match[0].strip("$(){}"), "$"), text)


def _flags_in(text: str) -> str:
    """The last initial and the last maximum size."""
    if "-X" not in text:
        return ""
    sizes = {}
    for word in _SEPARATOR.split(text):
        if flag := _FLAG.fullmatch(word):
            name = "-Xms" if flag[1] in ("-Xms", "-XX:InitialHeapSize=") else "-Xmx"
            sizes[name] = _short_size(flag[2], flag[3])
    return " ".join(name + size for name, size in sorted(sizes.items()))


def _short_size(digits: str, unit: str) -> str:
    if len(digits + unit) <= _MAX_WORD_BYTES:
        return digits + unit
    shift = 10 * (1 + "kmgt".index(unit.lower())) if unit else 0
    count = int(digits.lstrip("0")[:20] or "0")  # Twenty digits are above the limit already.
    return str(min(count << shift, _MAX_HEAP_BYTES))
