"""The calls that `make run` prints can be pasted."""

import os
import re
import subprocess

from processes import run
from support.binary import ROOT


def test_every_printed_call_is_answered(binary):
    free_ports = {"KVERDICT_LISTEN": "127.0.0.1:0", "KVERDICT_METRICS_LISTEN": "127.0.0.1:0"}
    environment = os.environ | free_ports | {"KVERDICT_BINARY": str(binary)}
    with subprocess.Popen(
        ["scripts/run"], cwd=ROOT, env=environment, stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            printed = ""
            while "Its metrics are at" not in printed:
                line = server.stderr.readline()
                assert line, printed
                printed += line
            calls = re.findall(r"^  (\S.*)", printed.replace("\\\n", ""), re.M)
            answers = [run("bash", "-c", call, cwd=ROOT) for call in calls]
        finally:
            server.terminate()
    explained, called, curled = answers
    assert "MachineHealthCheck" in explained
    assert "replicas" in called
    assert "PodDisruptionBudget shop/postgres" in curled
