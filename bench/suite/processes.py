"""Starts the contenders and the load, each on its own core, and reads what they have used."""

import contextlib
import ctypes
import json
import os
import re
import socket
import subprocess
import time
import urllib.request
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")
Command = Sequence[str | Path]

LOAD_CORE, SERVER_CORE = min(os.sched_getaffinity(0)), max(os.sched_getaffinity(0))
TIMEOUT = 300

# A proxy named in the environment must not get between us and loopback.
open_url = urllib.request.build_opener(urllib.request.ProxyHandler({})).open


class BenchError(Exception):
    """No figure can be trusted: a program failed, or an answer was not OK."""


def pinned(core: int, command: Command) -> list[str]:
    return ["taskset", "--cpu-list", str(core), *map(str, command)]


def output_of(command: Command) -> str:
    done = subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT)
    if done.returncode != 0:
        words = " ".join(map(str, command))
        raise BenchError(f"{words}: exit status {done.returncode}\n{done.stderr[-2000:]}")
    return done.stdout


@contextlib.contextmanager
def running(command: Command, **streams: Any) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(command, **streams) as process:
        try:
            yield process
        finally:
            process.kill()


def eventually(probe: Callable[[], T | None], what: str) -> T:
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        with contextlib.suppress(OSError):
            if (value := probe()) is not None:
                return value
        time.sleep(0.05)
    raise BenchError(f"gave up waiting for {what}")


@dataclass(frozen=True)
class Server:
    pid: int
    address: str
    metrics_address: str = ""
    http_address: str = ""

    def cpu_seconds(self) -> float:
        """User and system time of all its threads. /proc has it only in steps of 10 ms."""
        clock = ctypes.c_int()
        if ctypes.CDLL(None).clock_getcpuclockid(self.pid, ctypes.byref(clock)) != 0:
            raise BenchError(f"the server on {self.address} has gone")
        return time.clock_gettime(clock.value)

    def peak_memory(self) -> int:
        status = Path(f"/proc/{self.pid}/status").read_text()
        return 1024 * int(re.findall(r"VmHWM:\s*(\d+)", status)[0])

    def reset_peak_memory(self) -> None:
        Path(f"/proc/{self.pid}/clear_refs").write_text("5")

    def _counted(self, series: str) -> int:
        with open_url(f"http://{self.metrics_address}/metrics") as page:
            values = re.findall(rf"^{series}.* (\S+)$", page.read().decode(), re.MULTILINE)
        return round(sum(map(float, values)))

    def ok_calls(self, rpc: str) -> int:
        return self._counted(f'grpc_server_handled_total.grpc_code="OK",grpc_method="{rpc}"')

    def failed_decisions(self) -> int:
        return self._counted('kverdict_decisions_total.*outcome="error"')


@contextlib.contextmanager
def grpc_server(command: Command, log: Path) -> Iterator[Server]:
    """`command` logs its addresses as `kverdict serve` does."""

    def announcement() -> Any:
        if process.poll() is not None:
            raise BenchError(f"{command[0]} did not start: {log.read_text()}")
        found = re.search(r'^\{.*"metrics_listen".*\}$', log.read_text(), re.MULTILINE)
        return found and json.loads(found[0])

    with log.open("w") as sink, running(pinned(SERVER_CORE, command), stderr=sink) as process:
        addresses = eventually(announcement, f"{command[0]} to start; see {log}")
        address, http_address = addresses.get("listen", ""), addresses.get("http_listen", "")
        yield Server(process.pid, address, addresses["metrics_listen"], http_address)


@contextlib.contextmanager
def opa_server(opa: Path, policies: Path) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    flags = ["--server", "--addr", address, "--log-level=error", "--skip-version-check"]
    with running(pinned(SERVER_CORE, [opa, "run", *flags, policies])) as process:
        eventually(lambda: open_url(f"http://{address}/health").read(), "OPA to start")
        yield Server(process.pid, address, http_address=address)
