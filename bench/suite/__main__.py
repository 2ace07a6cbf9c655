"""Runs the benchmarks and prints one table. A missed target is shown, but is no error."""

import argparse
import contextlib
import dataclasses
import fnmatch
import json
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from . import chart, table
from .controller_rows import ControllerRows
from .exporter_rows import ExporterRows
from .processes import LOAD_CORE, SERVER_CORE, BenchError, output_of
from .program_rows import ProgramRows
from .server_rows import ServerRows
from .setting import Setting
from .table import Row, Target

# What every release can run, and so what `--baseline` takes when no rows are named.
COMPARABLE = (
    "call/*/kverdict",
    "batch/*/kverdict",
    "ghz/*/kverdict",
    "core/*/rules",
    "controller/*/whole",
    "memory/idle",
    "memory/typed-load",
    "explain/json/kverdict",
    "explain/json/kverdict-o-json",
    "explain/yaml/kverdict",
    "scale/machines/5000",
    "scale/health-checks/500",
    "scale/shoots/5000",
    "scale/workloads/2000",
)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument("build", type=Path, help="the directory with the target `benchmarks`")
    parser.add_argument("rows", nargs="*", help="patterns such as 'call/mcm/*'; default: all")
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--seconds", type=float, default=1, help="of load in one round of a row")
    parser.add_argument("--quick", action="store_true", help="only show that everything runs")
    parser.add_argument(
        "--baseline",
        type=Path,
        help="another build, to measure in the same rounds: the named rows, or else the main ones",
    )
    arguments = parser.parse_intermixed_args()
    if arguments.rounds < 1 or not 0 < arguments.seconds <= 60:
        parser.error("--rounds must be at least 1, and --seconds above 0 and at most 60")
    if arguments.quick:
        arguments.rounds, arguments.seconds = 1, 0.1
    return arguments


def select(rows: list[Row], patterns: list[str]) -> list[Row]:
    """The rows that match, with those that they are compared with."""
    wanted: set[Row] = set()
    for pattern in patterns or ["*"]:
        matching = [row for row in rows if fnmatch.fnmatch(row.name, pattern)]
        if not matching:
            names = " ".join(row.name for row in rows)
            raise BenchError(f"no row matches {pattern!r}; there are: {names}")
        wanted.update(matching)
    for row in reversed(rows):
        if row in wanted:
            wanted.update(target.base for target in row.targets if target.base)
    return [row for row in rows if row in wanted]


def rows_of(setting: Setting) -> list[Row]:
    return [
        *ServerRows(setting).all(),
        *ControllerRows(setting).all(),
        *ProgramRows(setting).all(),
        *ExporterRows(setting).all(),
    ]


def twins_of(rows: list[Row], baseline: list[Row], patterns: Sequence[str]) -> dict[Row, Row]:
    """The baseline's row for each that was asked for, which gains it as a target."""
    measures = {row.name: row.measure for row in baseline}
    twins = {}
    for row in rows:
        if row.name in measures and any(fnmatch.fnmatch(row.name, one) for one in patterns):
            column = "memory" if row.name.startswith("memory/") else "CPU"
            column = "p99" if row.name.startswith("half-load/") else column
            twin = twins[row] = Row(f"{row.name} (baseline)", measures[row.name])
            row.targets.append(Target(column, "{}× the baseline", twin, at_most=1.1, by_round=True))
    return twins


def run(arguments: argparse.Namespace, setting: Setting) -> None:
    rows = select(rows_of(setting), arguments.rows)
    twins: dict[Row, Row] = {}
    if arguments.baseline:
        older = dataclasses.replace(setting, build=arguments.baseline.resolve())
        baseline = rows_of(older)
        if "--http-listen" not in output_of([older.binary, "serve", "--help"]):
            baseline = [row for row in baseline if "/http-" not in row.name]
        twins = twins_of(rows, baseline, arguments.rows or COMPARABLE)
    # Twins run next to each other, so that both meet the same noise, and take turns to go first.
    groups = [[twins[row], row] if row in twins else [row] for row in rows]
    rows = [row for group in groups for row in group]
    for number in range(1, arguments.rounds + 1):
        print(f"round {number} of {arguments.rounds}", file=sys.stderr)
        for group in groups:
            for row in group if number % 2 else reversed(group):
                row.samples.append(row.measure())

    results = setting.build / "bench"
    samples = {row.name: row.samples for row in rows}
    (results / "samples.json").write_text(json.dumps(samples, indent=1))
    if not arguments.rows:
        (results / "performance.svg").write_text(chart.draw(rows))
    if arguments.quick:
        print(f"All {len(rows)} rows ran. A quick run is too short for figures.")
    else:
        print(table.render(rows))


def main() -> None:
    arguments = parse_arguments()
    # Leave by the way that stops the servers.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("bench: terminated"))
    if LOAD_CORE == SERVER_CORE and not arguments.quick:
        sys.exit("bench: server and load need a core each")
    shrink = 50 if arguments.quick else 1
    try:
        with contextlib.ExitStack() as cleanup:
            run(arguments, Setting(arguments.build.resolve(), arguments.seconds, shrink, cleanup))
    except BenchError as error:
        sys.exit(f"bench: {error}")


main()
