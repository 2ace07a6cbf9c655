"""Lists the functions that a typed call runs, for the linker to put side by side."""

import argparse
import os
import re
import signal
import sys
import tempfile
from collections import Counter
from pathlib import Path

import grpc

from .generate.dice import Json
from .generate.typed import DECISIONS, Question
from .suite.processes import TIMEOUT, grpc_server, output_of
from .suite.setting import BENCH, SERVICE, request_message

ORDER = BENCH.parent / "service" / "link-order.txt"
HEADER = "# Written by bench/link-order. A name that the program no longer has is passed over.\n"
CALLS = 300
USUAL_RUNS = CALLS // 10
SEED = 1000  # The benchmarks use other requests.
LEAST_SHARE_FOUND = 0.9


def functions_of(binary: Path) -> set[str]:
    symbols = output_of(["nm", "--defined-only", binary])
    return set(re.findall(r"^\w+ [tTwW] (\S+)$", symbols, re.MULTILINE))


def runs_by_function(binary: Path, rpc: str, requests: list[Json]) -> Counter[str]:
    """How often each function is called in the life of a server that answers these requests."""
    with tempfile.TemporaryDirectory(prefix="kverdict-") as scratch:
        profile = Path(scratch, "profile")
        callgrind = ["valgrind", "--tool=callgrind", f"--callgrind-out-file={profile}"]
        callgrind += ["--demangle=no", "--compress-strings=no", "--separate-recs=1"]
        serve = [str(binary), "serve", "--listen", "127.0.0.1:0", "--metrics-listen", "127.0.0.1:0"]
        with grpc_server(callgrind + serve, Path(scratch, "log")) as server:
            with grpc.insecure_channel(server.address, [("grpc.enable_http_proxy", 0)]) as channel:
                path = f"/{SERVICE.full_name}/{rpc}"
                call: grpc.UnaryUnaryMultiCallable[bytes, bytes] = channel.unary_unary(path)
                for request in requests:
                    call(request_message(rpc, request).SerializeToString(), timeout=TIMEOUT)
            os.kill(server.pid, signal.SIGTERM)  # Callgrind writes at the end.
            os.waitid(os.P_PID, server.pid, os.WEXITED | os.WNOWAIT)
        runs: Counter[str] = Counter()
        for name, count in re.findall(r"^cfn=(.+)\ncalls=(\d+)", profile.read_text(), re.MULTILINE):
            runs[name] += int(count)
        return runs


def usual_functions(binary: Path, question: Question) -> set[str]:
    busy = runs_by_function(binary, question.rpc, question.requests(CALLS, SEED))
    idle = runs_by_function(binary, question.rpc, [])
    return {name for name, runs in (busy - idle).items() if runs >= USUAL_RUNS}


def write(binary: Path) -> None:
    own = functions_of(binary)
    usual = [usual_functions(binary, question) & own for question in DECISIONS]

    def place(name: str) -> tuple[int, list[bool], str]:
        """What all calls run comes first, and what the same calls run stays together."""
        unused = [name not in functions for functions in usual]
        return sum(unused), unused, name

    ORDER.write_text(
        HEADER + "".join(f"{name}\n" for name in sorted(set().union(*usual), key=place))
    )


def check(binary: Path) -> None:
    listed = set(ORDER.read_text().removeprefix(HEADER).split())
    found = listed & functions_of(binary)
    if len(found) <= LEAST_SHARE_FOUND * len(listed):
        sys.exit(f"{binary} has {len(found)} of the {len(listed)} in {ORDER}; run bench/link-order")


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/link-order", description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--check", action="store_true", help="fail if the list is out of date")
    arguments = parser.parse_args()
    (check if arguments.check else write)(arguments.build / "kverdict")


if __name__ == "__main__":
    main()
