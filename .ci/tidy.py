"""Runs clang-tidy on every C++ source, skipping those that passed with the very same inputs.

Usage: tidy.py CACHE BUILD...   Each source is taken from the first built tree that compiles it.

Most of a run goes into walking the dependencies' headers, whatever the source. So the sources of
one target are joined and checked as one. A source that this finds fault with is checked alone, and
only that verdict fails it.
"""

import bisect
import functools
import hashlib
import itertools
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# After a macro, readability-duplicate-include forgets the includes that it has seen.
SEAM = "\n#define KVERDICT_NEXT_SOURCE\n#undef KVERDICT_NEXT_SOURCE\n"
ERROR = re.compile(r"^(.+?):(\d+):\d+: error: .*\[([\w.-]+).*\]$", re.M)
ALIAS = re.compile(r"^\s*(?:using [\w:]*::(\w+);|namespace (\w+) =.*)", re.M)


@dataclass(frozen=True)
class Unit:
    source: Path
    build: Path
    command: str
    inputs: tuple[Path, ...]


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True, cwd=ROOT).stdout


def sources_in(compiled: Path, build: Path) -> list[Path]:
    if compiled.parent != build / "joined":
        return [compiled]
    included = re.findall(r'^#include "(.+)"$', compiled.read_text(), re.M)
    return [(compiled.parent / path).resolve() for path in included]


def units_of(build: Path) -> Iterator[Unit]:
    inputs: dict[Path, list[Path]] = {}
    for block in output_of("ninja", "-C", build, "-t", "deps").strip().split("\n\n"):
        target, *paths = block.splitlines()
        inputs[build / target.split(": #deps")[0]] = [build / path.strip() for path in paths]
    for entry in json.loads((build / "compile_commands.json").read_text()):
        if (output := build / entry["output"]) in inputs:
            for source in sources_in(Path(entry["file"]), build):
                command = entry["command"].replace(f" -c {entry['file']}", f" -c {source}")
                yield Unit(source, build, command, tuple(inputs[output]))


@functools.cache
def digest(path: Path) -> bytes:
    # A precompiled header names its own path. The headers in it are inputs themselves.
    if path.name.startswith("cmake_pch"):
        return b""
    return hashlib.sha256(path.read_bytes()).digest()


def key(unit: Unit, version: str) -> str:
    settings = [ROOT / ".clang-tidy", ROOT / "tests/.clang-tidy"]
    command = (version + unit.command).replace(str(ROOT), "").encode()
    parts = [command, *map(digest, settings), *sorted(set(map(digest, unit.inputs)))]
    return hashlib.sha256(b"".join(parts)).hexdigest()


def tidy(unit: Unit, *options: str) -> subprocess.CompletedProcess[str]:
    """The build has no command of its own for a source that it joins to others."""
    entry = {"directory": str(unit.build), "command": unit.command, "file": str(unit.source)}
    with tempfile.TemporaryDirectory() as directory:
        Path(directory, "compile_commands.json").write_text(json.dumps([entry]))
        command = ["clang-tidy", "--quiet", *options, "-p", directory, str(unit.source)]
        return subprocess.run(command, capture_output=True, text=True, check=False)


def passes_alone(unit: Unit) -> bool:
    done = tidy(unit)
    if done.returncode != 0:
        print(done.stdout or done.stderr, flush=True)
    return done.returncode == 0


def tidy_joined(units: list[Unit], texts: list[str]) -> subprocess.CompletedProcess[str]:
    """The joined text takes the first source's place, and so gets its flags and settings."""
    with tempfile.TemporaryDirectory() as directory:
        joined, overlay = Path(directory, "joined.cc"), Path(directory, "overlay.json")
        joined.write_text("".join(texts))
        entry = {"type": "file", "name": str(units[0].source), "external-contents": str(joined)}
        overlay.write_text(
            json.dumps({"version": 0, "use-external-names": False, "roots": [entry]})
        )
        return tidy(units[0], f"--vfsoverlay={overlay}", "--extra-arg=-ferror-limit=0")


def clean_among(units: list[Unit]) -> list[Unit]:
    if len(units) < 2:
        return list(filter(passes_alone, units))
    texts = [unit.source.read_text() + SEAM for unit in units]
    done = tidy_joined(units, texts)
    if done.returncode == 0:
        return units

    ends = list(itertools.accumulate(text.count("\n") for text in texts))
    faulted: set[Unit | None] = set()  # None stands for a header.
    clashing: set[Unit | None] = set()
    for file, line, check in ERROR.findall(done.stdout):
        unit = units[bisect.bisect_left(ends, int(line))] if file == str(units[0].source) else None
        (clashing if check == "clang-diagnostic-error" else faulted).add(unit)
    if clashing:
        # Two sources use one private name. The error is in the later, which is set apart.
        apart = [unit for unit in units[1:] if unit in clashing] or units[len(units) // 2 :]
        return clean_among([unit for unit in units if unit not in apart]) + clean_among(apart)
    if not faulted or None in faulted or done.returncode != 1:
        faulted = set(units)
    return [unit for unit in units if unit not in faulted or passes_alone(unit)]


def may_have_unused_alias(source: Path) -> bool:
    """Joined to other sources, their use of the name would hide that."""
    text = re.sub(r'"(?:\\.|[^"\\\n])*"|//.*', "", source.read_text())
    rest = ALIAS.sub("", text)
    names = (used or aliased for used, aliased in ALIAS.findall(text))
    return not all(re.search(rf"(?<!::)(?<![\w.]){name}\b", rest) for name in names)


def batches(units: list[Unit]) -> list[list[Unit]]:
    """Sources with the same flags, the longest batch first."""
    groups: dict[tuple[Path | None, str], list[Unit]] = {}
    for unit in units:
        alone = unit.source if may_have_unused_alias(unit.source) else None
        groups.setdefault((alone, unit.command.partition(" -o ")[0]), []).append(unit)
    return sorted(groups.values(), key=len, reverse=True)


def main() -> int:
    cache, *builds = (Path(argument).resolve() for argument in sys.argv[1:])
    cache.mkdir(parents=True, exist_ok=True)
    by_source = {unit.source: unit for build in reversed(builds) for unit in units_of(build)}
    sources = [ROOT / name for name in output_of("git", "ls-files", "*.cc").splitlines()]
    if unbuilt := [str(source) for source in sources if source not in by_source]:
        print("not built, so not checked:", *unbuilt)
        return 1
    version = output_of("clang-tidy", "--version")
    stamps = {by_source[source]: cache / key(by_source[source], version) for source in sources}
    due = [unit for unit, stamp in stamps.items() if not stamp.exists()]
    with ThreadPoolExecutor(int(os.environ.get("JOBS", os.cpu_count() or 1))) as pool:
        for unit in itertools.chain.from_iterable(pool.map(clean_among, batches(due))):
            stamps[unit].touch()
    clean = sum(stamp.exists() for stamp in stamps.values())
    print(f"clang-tidy: {clean} of {len(stamps)} files are clean; {len(due)} had to be checked")
    return 0 if clean == len(stamps) else 1


if __name__ == "__main__":
    sys.exit(main())
