"""The server as standard tools see it: grpcurl without proto files, and promtool."""

import json
import re

import pytest
import yaml

from processes import run, tool
from support.binary import ROOT
from support.server import Server

SERVICE = "kverdict.v1.DecisionService"
EXAMPLES = {
    "EvaluateRemediation": "remediation",
    "ComputeMcmReplicas": "mcm-replicas",
    "DeriveMachinePhase": "machine-phase",
    "ExplainRestrictions": "restrictions",
}


@pytest.fixture
def fresh(binary):
    with Server(binary) as running:
        yield running


def call(server, method, request):
    command = tool("grpcurl"), "-plaintext", "-d", "@", server.address, method
    return json.loads(run(*command, input=request), object_hook=with_json_names)


def with_json_names(fields):
    """grpcurl prints a C++ server's fields under their names in the proto files."""
    return {re.sub("_(.)", lambda m: m[1].upper(), name): value for name, value in fields.items()}


def answered(server, method):
    return server.metric("grpc_server_handled_total", grpc_method=method, grpc_code="OK")


def test_it_lists_the_services_and_their_methods(server):
    grpcurl = tool("grpcurl"), "-plaintext", server.address
    assert {SERVICE, "grpc.health.v1.Health"} <= set(run(*grpcurl, "list").split())
    methods = {f"{SERVICE}.{name}" for name in (*EXAMPLES, "BatchDecide", "DecideObjects")}
    assert set(run(*grpcurl, "list", SERVICE).split()) == methods


@pytest.mark.parametrize(("method", "example"), EXAMPLES.items())
def test_an_example_gets_the_command_lines_answer_and_is_counted(binary, fresh, method, example):
    facts = yaml.safe_load((ROOT / "examples" / example / "request.yaml").read_text())
    request = json.dumps({"now": "2026-03-10T12:00:00Z", **facts}, default=lambda t: t.isoformat())
    expected = json.loads(run(binary, "call", method, "-f", "-", input=request))
    assert call(fresh, f"{SERVICE}/{method}", request) == expected
    assert answered(fresh, method) == 1
    assert fresh.metric("kverdict_decisions_total", decision=example.replace("-", "_")) == 1
    assert fresh.metric("kverdict_decisions_total", outcome="error") == 0


def test_the_health_check_is_answered_and_counted(fresh):
    assert call(fresh, "grpc.health.v1.Health/Check", "{}") == {"status": "SERVING"}
    assert answered(fresh, "Check") == 1
    assert fresh.metric("grpc_server_started_total", grpc_method="ServerReflectionInfo") > 0


def test_promtool_finds_nothing_wrong_with_the_metrics(server):
    assert run(tool("promtool"), "check", "metrics", input=server.metrics_text()) == ""
