"""The decision log: what it holds, what it must not, and sinks that do not keep up."""

import json
import os
import subprocess

import pytest
from calls import (
    AWAKE,
    Batch,
    Client,
    Code,
    batch,
    cannot_start,
    fails,
    log_lines,
    machines,
    remediation,
    wait_until,
)

from kverdict.v1 import restrictions_pb2
from support.server import PATIENCE_SECONDS, Server

TRACE_ID = "4bf92f3577b34da6a3ce929d0e0e4736"
DROPPED = "kverdict_log_lines_dropped_total"


def decisions_of(binary, make_calls, flags=("--decision-log",), env=None):
    with Server(binary, *flags, env=env) as server:
        with Client(server.address) as client:
            make_calls(client)
        assert server.stop() == 0
        return log_lines(server.log(), "decision")


def test_it_is_off_unless_asked_for(binary):
    assert not decisions_of(binary, Client.answers, flags=())
    assert not decisions_of(binary, Client.answers, (), {"KVERDICT_DECISION_LOG": "false"})
    assert decisions_of(binary, Client.answers, (), {"KVERDICT_DECISION_LOG": "true"})


def test_a_line_says_who_asked_and_what_was_decided(binary):
    metadata = [
        ("x-request-id", "reconcile-7"),
        ("traceparent", f"00-{TRACE_ID}-00f067aa0ba902b7-01"),
        ("x-kverdict-subject", "MachineHealthCheck/pool/workers"),
    ]
    request = remediation(2)
    request.machines[1].failed = True
    responses = []
    (line,) = decisions_of(
        binary, lambda c: responses.append(c.EvaluateRemediation(request, metadata=metadata))
    )
    assert line.pop("time").endswith("Z")
    assert line.pop("peer").startswith("ipv4:127.0.0.1:")
    rules = line.pop("rules")
    assert rules[0] == responses[0].decided_by and responses[0].machines[1].rule in rules
    assert line == {
        "level": "info",
        "message": "decision",
        "request_id": "reconcile-7",
        "trace_id": TRACE_ID,
        "method": "EvaluateRemediation",
        "subject": "MachineHealthCheck/pool/workers",
        "decision": "remediation",
        "outcome": "allowed",
        "actions": {"worker-000001": "delete_machine"},
    }


def test_a_generated_request_id_is_returned_to_the_caller(binary):
    ids = []

    def call_twice(client):
        for _ in range(2):
            _, call = client.ComputeMcmReplicas.with_call(AWAKE)
            ids.append(dict(call.trailing_metadata())["x-request-id"])

    assert [line["request_id"] for line in decisions_of(binary, call_twice)] == ids
    assert ids[0] != ids[1]


def test_each_item_and_subject_has_a_line(binary):
    def calls(client):
        client.BatchDecide(Batch(requests=[{"mcm_replicas": {}}, {"machine_phase": {}}]))
        client.decide(machines("b", "a"))

    good, bad, first, second = decisions_of(binary, calls)
    assert (good["item"], good["outcome"]) == (0, "scaled_up")
    assert (bad["item"], bad["outcome"], bad["code"], bad["field"]) == (1, "error", 3, "dialect")
    assert good["request_id"] == bad["request_id"] != first["request_id"] == second["request_id"]
    assert (first["subject"], second["subject"]) == ("Machine/pool/a", "Machine/pool/b")


@pytest.mark.parametrize(
    "header", ["nonsense", f"00-{'0' * 32}-00f067aa0ba902b7-01", f"00-{TRACE_ID}"]
)
def test_a_malformed_traceparent_is_left_out(binary, header):
    (line,) = decisions_of(binary, lambda c: c.answers(metadata=[("traceparent", header)]))
    assert "trace_id" not in line


def test_a_callers_text_stays_text_and_is_cut(binary):
    name, request_id = 'a"}\n{"message":"forged\x1b[2J', '"\\' * 500
    (line,) = decisions_of(
        binary, lambda c: c.decide(machines(name), metadata=[("x-request-id", request_id)])
    )
    assert (line["subject"], line["request_id"]) == (f"Machine/pool/{name}", request_id[:256])


def test_environments_and_arguments_are_never_logged(binary):
    container = {
        "name": "app",
        "args": ["--password=hunter2"],
        "env": [{"name": "JAVA_TOOL_OPTIONS", "value": "-Xmxhunter2 -Dsecret=hunter2"}],
        "resources": {"requests": {"memory": "1Gi"}},
        "recommended": {"memory_request": "512Mi"},
    }
    request = restrictions_pb2.ExplainRestrictionsRequest(
        kind="WORKLOAD_KIND_DEPLOYMENT", containers=[container]
    )

    def calls(client):
        client.ExplainRestrictions(request)
        request.containers[0].recommended.memory_request = "hunter2"
        assert "hunter2" in fails(Code.INVALID_ARGUMENT, client.ExplainRestrictions, request)

    lines = decisions_of(binary, calls)
    assert [line["decision"] for line in lines] == ["restrictions"] * 2
    assert "hunter2" not in json.dumps(lines)


def test_a_file_is_appended_to(binary, tmp_path):
    file = tmp_path / "decisions.jsonl"
    for _ in range(2):
        assert not decisions_of(binary, Client.answers, ("--decision-log", file))
    assert len(log_lines(file.read_text(), "decision")) == 2


def test_a_full_sink_drops_lines_and_counts_them(binary):
    with Server(binary, "--decision-log", "/dev/full") as server:
        assert len(Client(server.address).BatchDecide(batch(3)).results) == 3
        wait_until(lambda: server.metric(DROPPED) == 3)


def flood(client):
    """Makes more lines than the queue holds, and returns how many."""
    for _ in range(12):
        client.BatchDecide(
            batch(1000), timeout=PATIENCE_SECONDS, metadata=[("x-request-id", "x" * 256)]
        )
    return 12_000


def test_a_blocked_sink_slows_no_call_and_every_line_is_written_or_counted(binary, tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    assert "--decision-log" in cannot_start(binary, "--decision-log", pipe)  # It has no reader.
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        os.set_blocking(reader.fileno(), True)
        with Server(binary, "--decision-log", pipe) as server:
            decided = flood(Client(server.address))
            dropped = int(server.metric(DROPPED))
            assert 0 < dropped < decided
            assert all(json.loads(reader.readline()) for _ in range(decided - dropped))
        assert reader.read() == ""


def test_a_blocked_stderr_stops_neither_calls_nor_the_exit(binary):
    command = [binary, "serve", "--listen=127.0.0.1:0", "--metrics-listen=127.0.0.1:0"]
    with subprocess.Popen([*command, "--decision-log"], stderr=subprocess.PIPE) as process:
        try:
            with Client(json.loads(process.stderr.readline())["listen"]) as client:
                flood(client)
                # Protobuf has something to say about this one.
                fails(Code.INVALID_ARGUMENT, client.raw, "ExplainRestrictions", b"\x1a\x01\xff")
            process.terminate()
            assert process.wait(PATIENCE_SECONDS) == 0
        finally:
            process.kill()
