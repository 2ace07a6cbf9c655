"""The rows that run a program to its end: the core's benchmarks, and `explain` on dumps."""

import functools
import json
import resource
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from ..generate import must_gather
from ..generate.dice import NOW
from ..generate.typed import DECISIONS
from .processes import SERVER_CORE, BenchError, Command, output_of, pinned
from .setting import Setting, request_message
from .table import Row, Sample, Target

MACHINES = 5000
# The larger size of each dump, and the subjects that one unit of it adds.
SCALES: dict[str, tuple[int, float]] = {
    "machines": (MACHINES, 1),
    "health-checks": (500, 11),
    "drains": (MACHINES, 1),
    "policies": (2000, 1),
    "shoots": (5000, 1),
    "workloads": (2000, 1),
    "krr": (20000, 0.5),
}


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


class ProgramRows:
    def __init__(self, setting: Setting) -> None:
        self._setting = setting

    def all(self) -> Iterator[Row]:
        yield from self._core_rows()
        yield from self._dump_rows()
        yield from self._must_gather_rows()
        yield from self._scale_rows()

    @functools.cached_property
    def _core_requests(self) -> Path:
        batches = (question.batch(question.requests(200)) for question in DECISIONS)
        # Serialized messages merge when they are joined.
        parts = (request_message("BatchDecide", batch).SerializeToString() for batch in batches)
        return self._setting.write(b"".join(parts))

    def _core(self, name: str) -> Sample:
        flags = [f"--benchmark_filter=^{name}$", "--benchmark_format=json"]
        flags.append(f"--benchmark_min_time={self._setting.seconds / 5}")
        command: Command = [self._setting.program("core"), *flags, self._core_requests]
        (result,) = json.loads(output_of(pinned(SERVER_CORE, command)))["benchmarks"]
        if result.get("error_occurred"):
            raise BenchError(f"{name}: {result['error_message']}")
        return {"CPU": result["cpu_time"] / 1e9}

    def _core_rows(self) -> Iterator[Row]:
        for question in DECISIONS:
            wire, rules = (
                Row(f"core/{name}", functools.partial(self._core, name))
                for name in (f"{question.name}/wire", f"{question.name}/rules")
            )
            rules.targets.append(Target("CPU", "{}× the wire", wire, at_most=3))
            yield from (wire, rules)

    def _timed(self, command: Command) -> Sample:
        # A child of this process would start with our memory as its peak.
        report = self._setting.scratch / "peak"
        cpu, start = _children_cpu(), time.monotonic()
        output_of(pinned(SERVER_CORE, ["time", "--format=%M", "--output", report, *command]))
        return {
            "CPU": _children_cpu() - cpu,
            "p50": time.monotonic() - start,
            "memory": 1024 * int(report.read_text()),
        }

    def _explain(self, name: str, kind: str, count: int, layout: str, output: str = "text") -> Row:
        @functools.cache
        def command() -> Command:
            dump = self._setting.dump(kind, count, layout)
            words: Command = [self._setting.binary, "explain", "-f", dump, "--now", NOW]
            if kind == "policies":
                words = [*words, "--decision", "policy"]
            # Any subject with an error fails the command.
            results = json.loads(output_of([*words, "-o", "json"]))["results"]
            if len(results) < count // self._setting.shrink * SCALES[kind][1]:
                raise BenchError(f"{dump}: only {len(results)} subjects were decided")
            return [*words, "-o", output]

        return Row(name, lambda: self._timed(command()))

    def _what_if(self) -> Row:
        @functools.cache
        def command() -> Command:
            dump = self._setting.dump("machines", MACHINES, "json")
            words: Command = [self._setting.binary, "what-if", "-f", dump, "--now", NOW]
            words = [*words, "--fail-zone", "us-east-1b"]
            steps = json.loads(output_of([*words, "-o", "json"]))["steps"]
            if len(steps) < 2 or not steps[0]["changes"]:
                raise BenchError(f"{dump}: the zone's failure has no timeline")
            return words

        return Row("explain/json/kverdict-what-if", lambda: self._timed(command()))

    def _dump_rows(self) -> Iterator[Row]:
        def dump(layout: str) -> Path:
            return self._setting.dump("machines", MACHINES, layout)

        def reader(name: str, command: Callable[[], Command]) -> Row:
            return Row(f"explain/{name}", lambda: self._timed(command()))

        bare = self._setting.program("bare_parse")
        simdjson = reader("json/simdjson-dom", lambda: [bare, dump("json")])
        jq = reader("json/jq-length", lambda: ["jq", "length", dump("json")])
        libyaml = reader("yaml/libyaml-events", lambda: [bare, dump("yaml")])
        from_json = self._explain("explain/json/kverdict", "machines", MACHINES, "json")
        to_json = self._explain(
            "explain/json/kverdict-o-json", "machines", MACHINES, "json", "json"
        )
        to_json.targets.append(Target("CPU", "{}× simdjson", simdjson))
        from_yaml = self._explain("explain/yaml/kverdict", "machines", MACHINES, "yaml")
        from_json.targets += [
            Target("CPU", "{}× simdjson", simdjson, at_most=2),
            Target("memory", "{}× the file", None, lambda: dump("json").stat().st_size, 1.5),
        ]
        jq.targets.append(Target("CPU", "{}× kverdict", from_json, at_least=4))
        from_yaml.targets.append(Target("p50", "{}× libyaml's wall time", libyaml, at_most=1))
        what_if = self._what_if()
        what_if.targets.append(Target("CPU", "{}× explain", from_json, at_most=3))
        yield from (simdjson, from_json, to_json, what_if, jq, libyaml, from_yaml)

    def _must_gather_rows(self) -> Iterator[Row]:
        def unpack() -> Sample:
            script = 'exec xz -dc --threads=1 "$0" >/dev/null'
            return self._timed(["sh", "-c", script, self._setting.must_gather()])

        @functools.cache
        def command() -> Command:
            archive = self._setting.must_gather()
            words: Command = [self._setting.binary, "explain", "-f", archive, "--now", NOW]
            answer = json.loads(output_of([*words, "-o", "json"]))
            if len(answer["results"]) < must_gather.MACHINES or answer.get("warnings"):
                raise BenchError(f"{archive}: it was not read whole")
            return words

        xz = Row("explain/must-gather/xz", unpack)
        explain = Row("explain/must-gather/kverdict", lambda: self._timed(command()))
        explain.targets.append(Target("CPU", "{}× xz", xz, at_most=2))
        yield from (xz, explain)

    def _scale_rows(self) -> Iterator[Row]:
        for kind, (size, _) in SCALES.items():
            small, large = (
                self._explain(f"scale/{kind}/{count}", kind, count, "compact.json")
                for count in (size // 10, size)
            )
            large.targets += [
                Target("CPU", "{}× the CPU", small, at_most=12),
                Target("memory", "{}× the memory", small, at_most=12),
            ]
            yield from (small, large)
