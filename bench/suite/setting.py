"""What the rows share: programs, servers and input files, each made when it is first needed."""

import contextlib
import struct
import sys
import tempfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from google.protobuf import json_format
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from kverdict.v1 import service_pb2

from ..generate import dumps, must_gather
from ..generate.dice import Json
from .processes import Server, grpc_server, opa_server, output_of

BENCH = Path(__file__).parents[1]
SERVICE = service_pb2.DESCRIPTOR.services_by_name["DecisionService"]
GHZ = "github.com/bojand/ghz/cmd/ghz@v0.121.0"
OPA = "github.com/open-policy-agent/opa@v1.23.3"


def request_message(rpc: str, request: Json) -> Message:
    message = GetMessageClass(SERVICE.methods_by_name[rpc].input_type)()
    return json_format.ParseDict(request, message)


def grpc_frame(rpc: str, request: Json) -> bytes:
    body = request_message(rpc, request).SerializeToString()
    return struct.pack(">?I", False, len(body)) + body


def _go_tool(package: str) -> Path:
    return Path(output_of([BENCH.parent / "scripts" / "go-tool", package]).strip())


@dataclass
class Setting:
    build: Path
    seconds: float  # How long one round of load lasts.
    shrink: int  # Dumps are this many times smaller than their rows' names say.
    cleanup: contextlib.ExitStack

    @cached_property
    def scratch(self) -> Path:
        return Path(self.cleanup.enter_context(tempfile.TemporaryDirectory(prefix="kverdict-")))

    def write(self, content: bytes) -> Path:
        with tempfile.NamedTemporaryFile(dir=self.scratch, delete=False) as file:
            file.write(content)
        return Path(file.name)

    def _generated(self, stem: str, ending: str, write: Callable[[Path], None]) -> Path:
        """It is kept for later runs, until the generator changes."""
        sources = sorted((BENCH / "generate").glob("*.py"))
        version = zlib.crc32(b"".join(source.read_bytes() for source in sources))
        path = self.build / "bench" / f"{stem}-{version:08x}.{ending}"
        if not path.exists():
            print(f"generating {path}", file=sys.stderr)
            for outdated in path.parent.glob(f"{stem}-????????.{ending}"):
                outdated.unlink()
            unfinished = path.with_name("unfinished")
            write(unfinished)
            unfinished.rename(path)
        return path

    def dump(self, kind: str, count: int, layout: str) -> Path:
        count //= self.shrink

        def write(path: Path) -> None:
            with path.open("w") as out:
                dumps.LAYOUTS[layout](dumps.objects(kind, count), out)

        return self._generated(f"{kind}-{count}", layout, write)

    def must_gather(self) -> Path:
        count = must_gather.NAMESPACES // self.shrink
        return self._generated(
            f"must-gather-{count}", "tar.xz", lambda path: must_gather.write(path, count)
        )

    @property
    def binary(self) -> Path:
        return self.build / "kverdict"

    def program(self, name: str) -> Path:
        return self.build / "bench" / f"bench_{name}"

    def _log(self, name: str) -> Path:
        return self.build / "bench" / f"{name}.log"

    def new_kverdict(self, name: str, *flags: str) -> contextlib.AbstractContextManager[Server]:
        ports = ["--listen", "127.0.0.1:0", "--metrics-listen", "127.0.0.1:0"]
        return grpc_server([self.binary, "serve", *ports, *flags], self._log(name))

    @cached_property
    def kverdict(self) -> Server:
        return self.cleanup.enter_context(self.new_kverdict("kverdict"))

    @cached_property
    def kverdict_http(self) -> Server:
        """A server of its own, since a baseline may lack the flag."""
        return self.cleanup.enter_context(self.new_kverdict("http", "--http-listen", "127.0.0.1:0"))

    @cached_property
    def floor(self) -> Server:
        server = grpc_server([self.program("floor")], self._log("floor"))
        return self.cleanup.enter_context(server)

    @cached_property
    def grpc_go(self) -> Server:
        program = self.program("grpcgo")
        output_of(["go", "build", "-C", BENCH / "peers" / "grpcgo", "-o", program, "."])
        return self.cleanup.enter_context(grpc_server([program], self._log("grpc-go")))

    @cached_property
    def opa(self) -> Server:
        return self.cleanup.enter_context(opa_server(_go_tool(OPA), BENCH / "peers" / "opa"))

    @cached_property
    def ghz(self) -> Path:
        return _go_tool(GHZ)
