"""Writes the data for ghz, or prints a dump. The same arguments give the same bytes."""

import argparse
import sys
from pathlib import Path

from . import dumps, ghz_data

parser = argparse.ArgumentParser(prog="python3 -m bench.generate", description=__doc__)
commands = parser.add_subparsers(dest="kind", required=True)
commands.add_parser("ghz", help="Requests for every RPC, into bench/ghz/data.")
for kind, generate in dumps.KINDS.items():
    command = commands.add_parser(kind, help=generate.__doc__)
    command.add_argument("count", type=int)
    command.add_argument("--layout", choices=dumps.LAYOUTS, default="json")
    command.add_argument("--seed", type=int, default=1)
arguments = parser.parse_args()

if arguments.kind == "ghz":
    ghz_data.write(Path(__file__).parents[1] / "ghz" / "data")
else:
    items = dumps.objects(arguments.kind, arguments.count, arguments.seed)
    dumps.LAYOUTS[arguments.layout](items, sys.stdout)
