"""Prints a dump, or writes an archive or the data for ghz. Each is the same on every run."""

import argparse
import sys
from pathlib import Path

from . import dumps, ghz_data, must_gather

parser = argparse.ArgumentParser(prog="python3 -m bench.generate", description=__doc__)
commands = parser.add_subparsers(dest="kind", required=True)
commands.add_parser("ghz", help="Requests for every RPC, into bench/ghz/data.")
archive = commands.add_parser("must-gather", help="An archive, as .tar.xz.")
archive.add_argument("path", type=Path)
for kind, generate in dumps.KINDS.items():
    command = commands.add_parser(kind, help=generate.__doc__)
    command.add_argument("count", type=int)
    command.add_argument("--layout", choices=dumps.LAYOUTS, default="json")
    command.add_argument("--seed", type=int, default=1)
arguments = parser.parse_args()

if arguments.kind == "ghz":
    ghz_data.write(Path(__file__).parents[1] / "ghz" / "data")
elif arguments.kind == "must-gather":
    must_gather.write(arguments.path)
else:
    items = dumps.objects(arguments.kind, arguments.count, arguments.seed)
    dumps.LAYOUTS[arguments.layout](items, sys.stdout)
