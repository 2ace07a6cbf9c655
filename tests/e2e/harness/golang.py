"""Running the go command for the end-to-end tests."""

import os

from processes import run, tool
from support.binary import ROOT, binary_path

CLIENT = ROOT / "clients" / "go"
# Enough for a first build, with its downloads, on a busy machine.
PATIENCE_SECONDS = 1800


def environment(**more):
    return {**os.environ, "KVERDICT_BINARY": str(binary_path().resolve()), **more}


def go(directory, *arguments):
    return run(tool("go"), *arguments, cwd=directory, env=environment(), timeout=PATIENCE_SECONDS)


def build(directory, tmp_path_factory):
    """Builds the program in `directory` and returns its path."""
    program = tmp_path_factory.mktemp("go") / directory.name
    go(directory, "build", "-o", program, ".")
    return program
