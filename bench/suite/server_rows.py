"""The rows that load a server."""

import functools
import json
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from ..generate import dumps, ghz_data
from ..generate.dice import NOW, Json
from ..generate.ghz_data import BATCH_SIZE
from ..generate.typed import DECISIONS, GATE, MCM, PHASE, REMEDIATION, RESTRICTIONS, Question
from . import agreement
from .load import CALLS_IN_FLIGHT, CLIENTS, Ghz, H2load, h2load_grpc, h2load_http
from .processes import LOAD_CORE, Server, eventually, pinned, running
from .setting import BENCH, SERVICE, Setting, grpc_frame, request_message
from .table import MIB, Row, Sample, Target

# ghz sends small requests faster, and calls that arrive together share wake-ups and system calls.
# So rows can be compared only at one rate, which ghz must reach with every typed request.
GHZ_RATE = 500
LARGE_DUMP_MACHINES = 1000
DOCUMENTS_PER_MESSAGE = 100
IN_OPA = (GATE, MCM, PHASE)


def _batches(question: Question) -> list[list[Json]]:
    return [question.requests(BATCH_SIZE, seed) for seed in range(CLIENTS)]


def _json_body(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def _near_floor(floor: Row, question: Question) -> Target:
    bound = {REMEDIATION: 1.4, RESTRICTIONS: 1.6}.get(question, 1.25)
    return Target("CPU", "{}× the floor", floor, at_most=bound)


class ServerRows:
    def __init__(self, setting: Setting) -> None:
        self._setting = setting
        self._agreeing: set[Question] = set()

    def all(self) -> Iterator[Row]:
        yield from self._h2load_rows()
        yield from self._ghz_rows()
        yield from self._isolation_rows()
        yield from self._memory_rows()

    def _files(self, bodies: list[bytes]) -> list[Path]:
        return [self._setting.write(body) for body in bodies]

    def _calls(self, server: Server, question: Question, empty: bool = False) -> H2load:
        rpc, requests = question.rpc, [{}] * CLIENTS if empty else question.requests(CLIENTS)
        files = self._files([grpc_frame(rpc, request) for request in requests])
        return H2load(server, rpc, h2load_grpc(server, rpc, CALLS_IN_FLIGHT), files, 1)

    def _our_calls(self, question: Question) -> H2load:
        return self._calls(self._setting.kverdict, question)

    def _our_batches(self, question: Question) -> H2load:
        server, rpc = self._setting.kverdict, "BatchDecide"
        files = self._files([grpc_frame(rpc, question.batch(one)) for one in _batches(question)])
        return H2load(server, rpc, h2load_grpc(server, rpc, 1), files, BATCH_SIZE)

    def _our_posts(self, question: Question, encoding: str) -> H2load:
        server, rpc = self._setting.kverdict_http, question.rpc
        bodies = [
            _json_body(one) if encoding == "json" else request_message(rpc, one).SerializeToString()
            for one in question.requests(CLIENTS)
        ]
        command = h2load_http(server, f"{SERVICE.full_name}/{rpc}", CALLS_IN_FLIGHT, encoding)
        return H2load(server, rpc, command, self._files(bodies), 1)

    def _opa_queries(self, question: Question, batch: bool) -> H2load:
        opa = self._setting.opa
        if question not in self._agreeing:
            agreement.check_opa(self._setting.kverdict, opa, question)
            self._agreeing.add(question)
        inputs = _batches(question) if batch else question.requests(CLIENTS)
        bodies = [_json_body({"input": value}) for value in inputs]
        path = agreement.opa_path(question, batch)
        command = h2load_http(opa, path, 1 if batch else CALLS_IN_FLIGHT)
        return H2load(opa, "", command, self._files(bodies), BATCH_SIZE if batch else 1)

    @functools.cached_property
    def _grpc_go(self) -> Server:
        agreement.check_grpc_go(self._setting.kverdict, self._setting.grpc_go)
        return self._setting.grpc_go

    def _saturated(self, name: str, make: Callable[[], H2load], *targets: Target) -> Row:
        load = functools.cache(make)
        return Row(name, lambda: load().saturate(self._setting.seconds), [*targets])

    def _h2load_rows(self) -> Iterator[Row]:
        batches: dict[Question, Row] = {}
        for question in (GATE, *DECISIONS):
            make = functools.partial(self._our_batches, question)
            row = batches[question] = self._saturated(f"batch/{question.name}/kverdict", make)
            yield row
            if question in IN_OPA:
                yield self._saturated(
                    f"batch/{question.name}/opa",
                    functools.partial(self._opa_queries, question, True),
                    Target("CPU", "{}× kverdict", row, at_least=10),
                )
        floor = self._saturated("call/floor", lambda: self._calls(self._setting.floor, MCM, True))
        yield floor
        for question, batch in batches.items():
            yield from self._single_call_rows(question, floor, batch)

    def _single_call_rows(self, question: Question, floor: Row, batch: Row) -> Iterator[Row]:
        work = f"call/{question.name}"
        make = functools.partial(self._our_calls, question)
        grpc = self._saturated(f"{work}/kverdict", make, _near_floor(floor, question))
        yield grpc
        in_proto, in_json = (
            self._saturated(
                f"{work}/http-{form}", functools.partial(self._our_posts, question, form)
            )
            for form in ("proto", "json")
        )
        if question is MCM:
            peer = self._saturated(
                f"{work}/grpc-go",
                lambda: self._calls(self._grpc_go, MCM),
                Target("CPU", "{}× kverdict", grpc),
                Target("CPU", "{}× kverdict in a batch", batch, at_least=5),
            )
            in_proto.targets.append(Target("CPU", "{}× grpc-go", peer, at_most=0.8))
            yield peer
        in_json.targets.append(Target("CPU", "{}× protobuf", in_proto))
        yield from (in_proto, in_json)
        if question in IN_OPA:
            yield self._saturated(
                f"{work}/opa",
                functools.partial(self._opa_queries, question, False),
                Target("CPU", "{}× kverdict over gRPC", grpc),
                Target("CPU", "{}× kverdict in JSON", in_json, at_least=5),
            )

    def _ghz(self, name: str, server: Callable[[], Server], rpc: str, size: int = 1) -> Row:
        @functools.cache
        def load() -> Ghz:
            ghz_data.write(BENCH / "ghz" / "data")
            flags = [f"--rps={GHZ_RATE}"]
            if name == "floor":
                flags.append(f"--data-file={self._setting.write(b'{}')}")
            return Ghz(self._setting, server(), rpc, size, flags)

        return Row(f"ghz/{name}", lambda: load().run())

    def _ghz_rows(self) -> Iterator[Row]:
        def kverdict() -> Server:
            return self._setting.kverdict

        paced = Target("per second", "{}× the rate", base_value=lambda: GHZ_RATE, at_least=0.95)
        floor = self._ghz("floor", lambda: self._setting.floor, MCM.rpc)
        yield floor
        for question in DECISIONS:
            row = self._ghz(f"{question.name}/kverdict", kverdict, question.rpc)
            row.targets += [_near_floor(floor, question), paced]
            yield row
            if question is MCM:
                peer = self._ghz("mcm/grpc-go", lambda: self._grpc_go, MCM.rpc)
                peer.targets.append(Target("CPU", "{}× kverdict", row))
                yield peer
        yield self._ghz("mixed-batch/kverdict", kverdict, "BatchDecide", BATCH_SIZE)
        yield self._ghz("small-dump/kverdict", lambda: self._dump_server, "DecideObjects")

    @functools.cached_property
    def _dump_server(self) -> Server:
        """A second kverdict, so that the first one's memory is that of typed calls alone."""
        return self._setting.cleanup.enter_context(self._setting.new_kverdict("dumps"))

    @functools.cached_property
    def _large_dump(self) -> Path:
        objects = dumps.objects("machines", LARGE_DUMP_MACHINES // self._setting.shrink)
        documents = [dumps.compact(item) for item in objects]
        messages: list[Json] = [{"now": NOW, "nodesComplete": True}]
        for start in range(0, len(documents), DOCUMENTS_PER_MESSAGE):
            messages.append({"documents": documents[start : start + DOCUMENTS_PER_MESSAGE]})
        return self._setting.write(b"".join(grpc_frame("DecideObjects", one) for one in messages))

    def _isolation_rows(self) -> Iterator[Row]:
        rpc = "DecideObjects"
        load = functools.cache(lambda: self._calls(self._dump_server, MCM))

        def half_load() -> Sample:
            sample = load().pace(2 * self._setting.seconds, share=0.5)
            del sample["CPU"]  # It would include the dumps'.
            return sample

        def beside_dumps() -> Sample:
            server = load().server

            def await_dump() -> None:
                before = server.ok_calls(rpc)
                eventually(lambda: server.ok_calls(rpc) > before or None, "a dump to be decided")

            sender = [*h2load_grpc(server, rpc, 2), "-D", "600", f"-d{self._large_dump}"]
            with running(pinned(LOAD_CORE, sender), stdout=subprocess.DEVNULL):
                await_dump()
                sample = half_load()
                await_dump()
            return sample

        alone = Row("half-load/alone", half_load)
        yield alone
        yield Row("half-load/beside-dumps", beside_dumps, [Target("p99", "{}×", alone, at_most=3)])

    def _memory_rows(self) -> Iterator[Row]:
        def peak(loaded: bool) -> Sample:
            with self._setting.new_kverdict("memory") as server:
                time.sleep(self._setting.seconds / 2)
                peaks = [float(server.peak_memory())]
                for question in DECISIONS if loaded else ():
                    load = self._calls(server, question)
                    peaks.append(load.saturate(self._setting.seconds / 4)["memory"])
                return {"memory": max(peaks)}

        for name, loaded, bound in (("idle", False, 30), ("typed-load", True, 64)):
            target = Target("memory", "{} MiB", base_value=lambda: MIB, at_most=bound)
            yield Row(f"memory/{name}", functools.partial(peak, loaded), [target])
