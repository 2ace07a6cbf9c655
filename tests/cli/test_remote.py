"""`--server`. TLS is in tests/e2e/test_command_line_tls.py, since it needs the openssl program."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest

from kverdict.v1 import service_pb2, service_pb2_grpc
from support.command_line import (
    NOW,
    deployment,
    explain,
    health_check,
    kverdict,
    machine,
    node,
    recommendation,
    shoot,
    without_kind,
    write_files,
)
from support.server import Server

SECRET = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "s"}, "data": {"k": "hidden"}}


@pytest.mark.parametrize("output", ["text", "json", "yaml"])
def test_the_output_is_that_of_an_in_process_run(server, tmp_path, output):
    files = {
        "a.json": [health_check(), machine("a"), machine("b"), node("a"), shoot("${NAME}")],
        "b.json": [machine("a", zone="other"), deployment("web"), recommendation("web")],
        "kindless.json": without_kind(node("b")),
        "broken.yaml": "a: [",
    }
    flags = ["--nodes-complete", "-v", "--fail-on", "input.template"]
    local = explain(write_files(tmp_path, files), *flags, output=output)
    assert local.status == 3
    assert explain(tmp_path, *flags, "--server", server.address, output=output) == local


def test_a_dump_and_an_answer_above_4_mib(server):
    machines = [machine(f"m{i:04}", zone="z" * 250, joined=False) for i in range(6000)]
    local = explain(machines, "-n", "pool")
    assert len(local.names) == 6000
    assert explain(machines, "-n", "pool", "--server", server.address, "--timeout", "5m") == local


JOB = {
    "kind": "WORKLOAD_KIND_JOB",
    "containers": [{"name": "a", "role": "CONTAINER_ROLE_ORDINARY"}],
}


@pytest.mark.parametrize(
    ("rpc", "request_fields", "error"),
    [
        ("EvaluateRemediation", {"policy": {}, "counts": {"total": 3}}, None),
        ("EvaluateRemediation", {}, "policy: required"),
        ("ComputeMcmReplicas", {"deleting": True}, None),
        ("DeriveMachinePhase", {"openshift": {}}, None),
        ("ExplainRestrictions", JOB, None),
        ("ExplainRestrictions", {**JOB, "replicas": -1}, "replicas: "),
        ("DecideObjects", {"documents": [json.dumps(shoot("s"))]}, None),
    ],
)
def test_call_prints_what_it_does_in_process(server, rpc, request_fields, error):
    command, request = ["call", rpc, "-f", "-"], json.dumps({"now": NOW, **request_fields})
    local = kverdict(*command, stdin=request)
    if error:
        assert (local.status, local.json["error"]["code"]) == (1, 3)
        assert local.json["error"]["message"].startswith(error)
    else:
        assert (local.status, local.json["evaluateTime"]) == (0, NOW)
    assert kverdict(*command, "--server", server.address, stdin=request) == local


def test_call_names_the_field_of_an_impossible_fact(server):
    command = ["call", "ComputeMcmReplicas", "-f", "-"]
    request = json.dumps({"machines": {"machineObjects": -1}})
    for flags in ([], ["--server", server.address]):
        outcome = kverdict(*command, *flags, stdin=request)
        assert (outcome.status, outcome.json["error"]["field"]) == (1, "machines.machine_objects")


class Recorder(service_pb2_grpc.DecisionServiceServicer):
    def __init__(self):
        self.requests = []

    def DecideObjects(self, requests, _):
        self.requests += requests
        yield service_pb2.DecideObjectsResponse()


@pytest.fixture
def recorder():
    recording, listener = Recorder(), grpc.server(ThreadPoolExecutor(1))
    service_pb2_grpc.add_DecisionServiceServicer_to_server(recording, listener)
    recording.flags = ["--server", f"127.0.0.1:{listener.add_insecure_port('127.0.0.1:0')}"]
    listener.start()
    yield recording
    listener.stop(0).wait()


@pytest.mark.parametrize("command", ["explain", "call"])
def test_only_what_a_decision_reads_is_sent(recorder, command):
    annotated = machine("a")
    annotated["metadata"]["managedFields"] = [{"manager": "hidden"}]
    custom = {"apiVersion": "example.com/v1", "kind": "Vault", "metadata": {"name": "hidden"}}
    objects = [annotated, SECRET, custom]
    if command == "explain":
        explain(objects, *recorder.flags)
    else:
        request = json.dumps({"documents": [json.dumps(objects)]})
        kverdict("call", "DecideObjects", "-f", "-", *recorder.flags, stdin=request)

    [document] = [text for request in recorder.requests for text in request.documents]
    assert json.loads(document)["kind"] == "Machine"
    assert "hidden" not in document


def test_every_message_states_the_number_of_documents(recorder):
    explain([machine(f"m{i}", zone="z" * 20_000) for i in range(120)], *recorder.flags)
    assert len(recorder.requests) > 1
    assert all(part.documents and part.document_count == 120 for part in recorder.requests)


def test_a_unix_socket_named_by_a_variable(binary, tmp_path):
    address = f"unix:{tmp_path}/s"
    with Server(binary, "--listen", address) as running:
        assert explain([shoot("s")], env={"KVERDICT_SERVER": address}).names == ["s"]
        assert running.metric("kverdict_decisions_total", decision="mcm_replicas") == 1


def test_a_server_that_refuses_the_dump(binary):
    with Server(binary, "--max-dump-bytes", "2000") as running:
        outcome = explain([machine(f"m{i}") for i in range(50)], "--server", running.address)
    assert (outcome.status, outcome.out) == (2, "")
    assert "max-dump-bytes" in outcome.err


@pytest.mark.parametrize("command", [["explain"], ["call", "ComputeMcmReplicas"]])
@pytest.mark.parametrize(("silent", "message"), [(False, "cannot reach"), (True, "--timeout")])
def test_an_unreachable_or_silent_server(command, silent, message):
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        if silent:
            port.listen()
        address = f"127.0.0.1:{port.getsockname()[1]}"
        flags = ["--server", address, "--timeout", "200ms" if silent else "1m"]
        outcome = kverdict(*command, "-f", "-", *flags, stdin="{}")
    assert (outcome.status, outcome.out) == (2, "")
    assert address in outcome.err
    assert message in outcome.err


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--timeout", "5"], "--timeout"),
        (["--tls-cert", "client.crt"], "--tls-key"),
        (["--tls-ca", "gone.crt"], "--tls-ca: gone.crt: No such file"),
        (["--tls-ca", "empty.crt"], "--tls-ca: empty.crt is not a PEM file"),
    ],
)
def test_bad_connection_flags(server, tmp_path, flags, message):
    write_files(tmp_path, {"empty.crt": ""})
    outcome = explain([shoot("s")], "--server", server.address, *flags, cwd=tmp_path)
    assert outcome.status == 2
    assert message in outcome.err


def test_a_call_that_breaks_off_is_made_again_whole(tmp_path):
    class Flaky(service_pb2_grpc.DecisionServiceServicer):
        calls = 0

        def DecideObjects(self, requests, context):
            assert sum(len(request.documents) for request in requests) == 1
            self.calls += 1
            response = service_pb2.DecideObjectsResponse()
            response.results.add().subject.name = f"call-{self.calls}"
            yield response
            if self.calls == 1:
                context.abort(grpc.StatusCode.UNAVAILABLE, "restarting")

    flaky = grpc.server(ThreadPoolExecutor(1))
    service_pb2_grpc.add_DecisionServiceServicer_to_server(Flaky(), flaky)
    address = f"127.0.0.1:{flaky.add_insecure_port('127.0.0.1:0')}"
    flaky.start()
    try:
        outcome = explain(write_files(tmp_path, {"a.json": shoot("a")}), "--server", address)
    finally:
        flaky.stop(None)
    assert outcome.names == ["call-2"]
