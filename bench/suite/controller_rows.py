"""What one DecideObjects call of a Go controller costs, in the client and the server together."""

import functools
import io
from collections.abc import Iterator
from pathlib import Path

from ..generate import dumps
from .processes import LOAD_CORE, BenchError, output_of, pinned
from .setting import BENCH, Setting
from .table import Row, Sample, Target

MACHINES = 10


class ControllerRows:
    """The rows named `whole` send what the client of release 0.1 does."""

    def __init__(self, setting: Setting) -> None:
        self._setting = setting

    def all(self) -> Iterator[Row]:
        for form, flags in (("unstructured", []), ("typed-nodes", ["-typed"])):
            name = f"controller/{form}"
            whole = Row(f"{name}/whole", functools.partial(self._measure, *flags, "-whole"))
            target = Target("CPU", "{}× whole objects", whole, at_most=0.5)
            yield whole
            yield Row(f"{name}/reduced", functools.partial(self._measure, *flags), [target])

    @functools.cached_property
    def _command(self) -> list[str | Path]:
        program = self._setting.scratch / "controller"
        output_of(["go", "build", "-C", BENCH / "controller", "-o", program, "."])
        text = io.StringIO()
        dumps.write_compact(dumps.objects("machines", MACHINES), text)
        return [
            *(program, "-server", self._setting.kverdict.address),
            *("-objects", self._setting.write(text.getvalue().encode())),
            *("-subjects", str(MACHINES + 1), "-duration", f"{self._setting.seconds}s"),
        ]

    def _measure(self, *flags: str) -> Sample:
        command, server = pinned(LOAD_CORE, [*self._command, *flags]), self._setting.kverdict
        failed, before = server.failed_decisions(), server.cpu_seconds()
        calls, client_seconds = map(float, output_of(command).split())
        server_seconds = server.cpu_seconds() - before
        if server.failed_decisions() != failed:
            raise BenchError("a decision about the controller's objects failed")
        return {"CPU": (client_seconds + server_seconds) / calls}
