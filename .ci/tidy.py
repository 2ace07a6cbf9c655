"""Runs clang-tidy on every C++ source, skipping those that passed with the very same inputs.

Usage: tidy.py CACHE BUILD...   Each source is taken from the first built tree that compiles it.
"""

import functools
import hashlib
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


@dataclass(frozen=True)
class Unit:
    source: Path
    build: Path
    command: str
    inputs: list[Path]


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True, cwd=ROOT).stdout


def units_of(build: Path) -> Iterator[Unit]:
    inputs: dict[Path, list[Path]] = {}
    for block in output_of("ninja", "-C", build, "-t", "deps").strip().split("\n\n"):
        target, *paths = block.splitlines()
        inputs[build / target.split(": #deps")[0]] = [build / path.strip() for path in paths]
    for entry in json.loads((build / "compile_commands.json").read_text()):
        if (output := build / entry["output"]) in inputs:
            yield Unit(Path(entry["file"]), build, entry["command"], inputs[output])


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


def passes(unit: Unit, stamp: Path) -> bool:
    if stamp.exists():
        return True
    command: list[str | Path] = ["clang-tidy", "--quiet", "-p", unit.build, unit.source]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode == 0:
        stamp.touch()
    else:
        print(done.stdout or done.stderr, flush=True)
    return done.returncode == 0


def main() -> int:
    cache, *builds = (Path(argument).resolve() for argument in sys.argv[1:])
    cache.mkdir(parents=True, exist_ok=True)
    by_source = {unit.source: unit for build in reversed(builds) for unit in units_of(build)}
    sources = [ROOT / name for name in output_of("git", "ls-files", "*.cc").splitlines()]
    if unbuilt := [str(source) for source in sources if source not in by_source]:
        print("not built, so not checked:", *unbuilt)
        return 1
    version = output_of("clang-tidy", "--version")
    units = [by_source[source] for source in sources]
    with ThreadPoolExecutor(int(os.environ.get("JOBS", os.cpu_count() or 1))) as pool:
        results = list(pool.map(passes, units, [cache / key(unit, version) for unit in units]))
    print(f"clang-tidy: {sum(results)} of {len(results)} files are clean")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
