"""Puts load on a server with h2load or ghz. A round fails unless every answer is OK."""

import contextlib
import json
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from .processes import LOAD_CORE, TIMEOUT, BenchError, Server, output_of, pinned, running
from .setting import BENCH, SERVICE, Setting
from .table import Sample

# h2load repeats one body, so several of them run side by side, each with a body of its own.
CLIENTS = 8
CALLS_IN_FLIGHT = 8  # For each client. It keeps only one batch in flight.


def _percentiles(latencies: list[float]) -> Sample:
    latencies.sort()
    return {"p50": latencies[len(latencies) // 2], "p99": latencies[len(latencies) * 99 // 100]}


@contextlib.contextmanager
def _metered(server: Server) -> Iterator[Sample]:
    used: Sample = {}
    server.reset_peak_memory()
    before = server.cpu_seconds()
    yield used
    used.update({"CPU": server.cpu_seconds() - before, "memory": server.peak_memory()})


def h2load_grpc(server: Server, rpc: str, streams: int) -> list[str]:
    headers = ["-H", "content-type: application/grpc", "-H", "te: trailers"]
    url = f"http://{server.address}/{SERVICE.full_name}/{rpc}"
    return ["h2load", "-c", "1", "-m", str(streams), *headers, url]


def h2load_http(server: Server, path: str, connections: int, encoding: str = "json") -> list[str]:
    header = ["-H", f"content-type: application/{encoding}"]
    url = f"http://{server.http_address}/{path}"
    return ["h2load", "--h1", "-c", str(connections), *header, url]


@dataclass
class H2load:
    """Calls `rpc`, or another server's HTTP endpoint if that is empty."""

    server: Server
    rpc: str
    command: list[str]
    bodies: Sequence[Path]
    decisions_per_call: int
    calls_per_second: float = 0  # At saturation, once warm.

    def saturate(self, seconds: float) -> Sample:
        if not self.calls_per_second:
            self._warm_up(seconds)
        return self._run(self.calls_per_second * seconds, [])

    def pace(self, seconds: float, share: float) -> Sample:
        """Sends that share of the calls that saturate the server."""
        if not self.calls_per_second:
            self._warm_up(seconds)
        rate = self.calls_per_second * share
        return self._run(rate * seconds, ["--rps", str(rate / len(self.bodies))])

    def _warm_up(self, seconds: float) -> None:
        """Runs ever longer, until a run is long enough to tell the rate."""
        calls = 1000 / self.decisions_per_call
        while True:
            self.calls_per_second = self._run(calls, [])["per second"] / self.decisions_per_call
            if calls / self.calls_per_second >= seconds / 2:
                return
            calls = max(2 * calls, self.calls_per_second * seconds)

    def _run(self, calls: float, flags: list[str]) -> Sample:
        each = max(round(calls / len(self.bodies)), CALLS_IN_FLIGHT)
        ok_before = self.server.ok_calls(self.rpc) if self.rpc else 0
        with _metered(self.server) as used:
            log = self._call(each, flags)
        sent = each * len(self.bodies)
        # A failed gRPC call has HTTP status 200 too, so the server's own count decides.
        ok = sum(status == 200 for _, status, _ in log)
        if self.rpc:
            ok = min(ok, self.server.ok_calls(self.rpc) - ok_before)
        if ok != sent or (self.rpc and self.server.failed_decisions()):
            raise BenchError(f"{self.command[-1]}: {ok} of {sent} calls OK, or an item failed")
        elapsed = max(start + took for start, _, took in log) - min(start for start, _, _ in log)
        decisions = sent * self.decisions_per_call
        rates = {"CPU": used["CPU"] / decisions, "per second": decisions / elapsed * 1e6}
        return used | rates | _percentiles([took / 1e6 for _, _, took in log])

    def _call(self, each: int, flags: list[str]) -> list[tuple[int, ...]]:
        """Returns each call's start in µs, HTTP status and duration in µs."""
        logs = [body.with_suffix(".log") for body in self.bodies]
        with contextlib.ExitStack() as stack:
            clients = []
            for body, log in zip(self.bodies, logs, strict=True):
                log.write_text("")
                command = [*self.command, *flags, f"-n{each}", f"-d{body}", f"--log-file={log}"]
                client = running(pinned(LOAD_CORE, command), stdout=subprocess.DEVNULL)
                clients.append(stack.enter_context(client))
            for process in clients:
                process.wait(TIMEOUT)
        lines = (line for log in logs for line in log.read_text().splitlines())
        return [tuple(map(int, line.split())) for line in lines]


@dataclass
class Ghz:
    """Runs the config of `rpc` as a user would, against `server`."""

    setting: Setting
    server: Server
    rpc: str
    decisions_per_call: int = 1
    flags: Sequence[str] = ()
    warm: bool = False

    def run(self) -> Sample:
        if not self.warm:
            self._run(self.setting.seconds / 2)
            self.warm = True
        return self._run(self.setting.seconds)

    def _run(self, seconds: float) -> Sample:
        seconds = max(seconds, 0.5)  # ghz can crash if its time ends while it starts.
        config = BENCH / "ghz" / f"{self.rpc}.json"
        flags = [f"--config={config}", f"--duration={seconds}s", "--format=json", *self.flags]
        with _metered(self.server) as used:
            output = output_of(pinned(LOAD_CORE, [self.setting.ghz, *flags, self.server.address]))
        report = json.loads(output)
        statuses = report["statusCodeDistribution"]
        # ghz's set-up counts as part of the duration, and on a busy machine can use all of it.
        if not statuses and seconds < 10:
            return self._run(2 * seconds)
        if set(statuses) != {"OK"} or self.server.failed_decisions():
            raise BenchError(f"ghz, {self.rpc}: {statuses}, or an item failed")
        decisions = statuses["OK"] * self.decisions_per_call
        rates = {"CPU": used["CPU"] / decisions, "per second": decisions / report["total"] * 1e9}
        return used | rates | _percentiles([call["latency"] / 1e9 for call in report["details"]])
