"""What /metrics shows."""

import json
import re
import socket
import subprocess

import pytest
from calls import (
    Batch,
    Client,
    Code,
    batch,
    fails,
    handled,
    machines,
    remediation,
    wait_until,
)

from support.binary import ROOT
from support.server import Server


@pytest.fixture
def fresh(binary):
    with Server(binary) as server, Client(server.address) as client:
        yield server, client


def series(server):
    lines = server.metrics_text().splitlines()
    pairs = (line.rsplit(" ", 1) for line in lines if line.startswith(("grpc_", "kverdict_")))
    return {name: float(value) for name, value in pairs}


def label_values(server, metric, label):
    names = (name for name in series(server) if name.startswith(metric))
    return {re.search(f'{label}="([^"]*)"', name)[1] for name in names}


def test_every_series_starts_at_zero_and_no_request_adds_one(fresh):
    server, client = fresh
    before = series(server)
    assert [name.split("{")[0] for name in before if before[name]] == ["kverdict_build_info"]
    assert client.answers() and client.health() and client.decide(machines("a"))
    fails(Code.UNIMPLEMENTED, client.raw, "MadeUp", b"")
    assert series(server).keys() == before.keys()
    assert handled(server, "unknown", "Unimplemented") == 1


def test_every_rule_has_a_series(binary, server):
    listing = subprocess.run([binary, "rules", "-o", "json"], capture_output=True, check=True)
    rules = set(re.findall(r'"id": *"([^"]+)"', json.dumps(json.loads(listing.stdout))))
    assert label_values(server, "kverdict_rule_hits_total", "rule") == rules


def test_the_manual_lists_every_metric_and_outcome(server):
    manual = (ROOT / "docs" / "operating.md").read_text().split("## Metrics")[1]
    metric = r"(?:grpc_server|kverdict|process)_\w+"
    served = set(re.findall(f"^# TYPE ({metric})", server.metrics_text(), re.MULTILINE))
    assert served == set(re.findall(f"`({metric})`", manual))
    for decision in label_values(server, "kverdict_decisions_total", "decision"):
        row = re.search(rf"^\| `{decision}` \|(.*)", manual, re.MULTILINE)[1]
        prefix = f'kverdict_decisions_total{{decision="{decision}"'
        assert label_values(server, prefix, "outcome") == {"error", *re.findall(r"\w+", row)}


def test_calls_are_counted_by_method_and_code(fresh):
    server, client = fresh
    assert client.answers() and client.answers() and client.health() and client.decide()
    fails(Code.INVALID_ARGUMENT, client.raw, "ComputeMcmReplicas", b"\xff")
    assert handled(server, "ComputeMcmReplicas", "OK") == 2
    assert handled(server, "ComputeMcmReplicas", "InvalidArgument") == 1
    assert handled(server, "Check", "OK") == handled(server, "DecideObjects", "OK") == 1
    unary = {"grpc_type": "unary", "grpc_service": "kverdict.v1.DecisionService"}
    assert server.metric("grpc_server_started_total", **unary) == 3
    assert server.metric("grpc_server_handling_seconds_count", **unary) == 3
    assert server.metric("grpc_server_started_total", grpc_type="bidi_stream") == 1


def test_a_health_watch_is_counted_when_it_ends(fresh):
    server, client = fresh
    watch = client.watch_health()
    next(watch)
    watch.cancel()
    wait_until(lambda: handled(server, "Watch", "Canceled") == 1)


def test_decisions_are_counted_whichever_rpc_carried_them(fresh):
    server, client = fresh
    bad = remediation(1, node_state="NODE_STATE_UNSPECIFIED")
    asleep = {"hibernation_enabled": True, "hibernated": True, "workerless": True}
    client.answers()
    client.BatchDecide(batch(2))
    client.BatchDecide(Batch(requests=[{"remediation": bad}, {"mcm_replicas": asleep}, {}]))
    fails(Code.INVALID_ARGUMENT, client.EvaluateRemediation, bad)
    client.decide(machines("a", "b"))
    counted = {
        name: value for name, value in series(server).items() if "decisions" in name and value
    }
    assert counted == {
        'kverdict_decisions_total{decision="mcm_replicas",outcome="scaled_up"}': 3,
        'kverdict_decisions_total{decision="mcm_replicas",outcome="scaled_down"}': 1,
        'kverdict_decisions_total{decision="remediation",outcome="error"}': 2,
        'kverdict_decisions_total{decision="machine_phase",outcome="provisioning"}': 2,
    }


def test_a_rule_counts_once_in_a_decision(fresh):
    server, client = fresh
    response = client.EvaluateRemediation(remediation(3, node_state="NODE_STATE_DELETED"))
    fired = {
        response.decided_by,
        *(entry.rule for entry in [*response.findings, *response.machines]),
    }
    hits = {name: value for name, value in series(server).items() if "rule_hits" in name and value}
    assert hits == {f'kverdict_rule_hits_total{{rule="{rule}"}}': 1 for rule in fired}
    assert server.metric("kverdict_decisions_total", outcome="allowed") == 1


def test_the_buckets_keep_those_of_go_grpc_prometheus(server):
    bounds = label_values(server, "grpc_server_handling_seconds_bucket", "le")
    assert {1e-5, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10} <= set(
        map(float, bounds)
    )


def test_process_metrics_follow_the_process(fresh):
    server, _ = fresh
    assert server.metric("process_cpu_seconds_total") > 0
    assert server.metric("process_resident_memory_bytes") > 1 << 20
    descriptors = server.metric("process_open_fds")
    connections = [socket.create_connection(tuple(server.address.split(":"))) for _ in range(10)]
    wait_until(lambda: server.metric("process_open_fds") >= descriptors + len(connections))


def test_idle_connections_do_not_stop_scrapes(fresh):
    server, _ = fresh
    address = tuple(server.metrics_address.split(":"))
    idle = [socket.create_connection(address) for _ in range(4)]
    assert server.metric("kverdict_build_info") == 1
    for connection in idle:
        connection.close()
