"""What the rows share: programs, servers and input files, each made when it is first needed."""

import contextlib
import struct
import sys
import tempfile
import zlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from google.protobuf import json_format
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from kverdict.v1 import service_pb2

from ..generate import dumps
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

    def dump(self, kind: str, count: int, layout: str) -> Path:
        """It is kept for later runs, until the generator changes."""
        count //= self.shrink
        sources = sorted((BENCH / "generate").glob("*.py"))
        version = zlib.crc32(b"".join(source.read_bytes() for source in sources))
        path = self.build / "bench" / f"{kind}-{count}-{version:08x}.{layout}"
        if not path.exists():
            print(f"generating {path}", file=sys.stderr)
            for outdated in path.parent.glob(f"{kind}-{count}-????????.{layout}"):
                outdated.unlink()
            unfinished = path.with_name("unfinished")
            with unfinished.open("w") as out:
                dumps.LAYOUTS[layout](dumps.objects(kind, count), out)
            unfinished.rename(path)
        return path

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
