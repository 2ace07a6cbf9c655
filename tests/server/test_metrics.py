"""What /metrics shows."""

import contextlib
import gzip
import json
import os
import re
import resource
import socket
import subprocess
import time
from pathlib import Path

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
from web import Web, Wire, head, serve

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
    metric = r"(?:grpc_server|kverdict|process|exposer)_\w+"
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
    # The connections of earlier scrapes may have been among the first count.
    wait_until(lambda: server.metric("process_open_fds") >= descriptors + len(connections) - 3)


@pytest.mark.parametrize(
    "sent", [b"", b"GET /met", b"GET /metrics HTTP/1.1\r\nContent-Length: 100000\r\n\r\na"]
)
def test_more_slow_clients_than_there_is_room_for_do_not_stop_scrapes(server, sent):
    with contextlib.ExitStack() as stack:
        for _ in range(140):
            stack.enter_context(Wire(server, sent, "metrics_listen"))
        assert server.metric("kverdict_build_info") == 1


def test_without_descriptors_the_listeners_wait_and_do_not_spin(binary):
    with serve(binary) as server, contextlib.ExitStack() as stack:
        pid = server.process.pid
        # The sanitizers need descriptors the first time that they meet a type.
        with Web(server) as web:
            assert web.answers() and server.metric("kverdict_build_info") == 1

        def seconds():
            ticks = Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()[11:13]
            return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")

        usual = resource.prlimit(pid, resource.RLIMIT_NOFILE)
        resource.prlimit(pid, resource.RLIMIT_NOFILE, (3, usual[1]))
        scrape = Wire(server, b"GET /metrics HTTP/1.0\r\n\r\n", "metrics_listen")
        waiting = [stack.enter_context(w) for w in (scrape, Wire(server, head() + b"{}"))]
        before = seconds()
        time.sleep(1.5)
        spent = seconds() - before
        resource.prlimit(pid, resource.RLIMIT_NOFILE, usual)
        assert spent < 0.2
        assert [wire.reply().status for wire in waiting] == [200, 200]


def test_scrapers_get_what_release_0_1_gave_them(server):
    with Web(server, listener="metrics_listen") as web:
        for path in ("/metrics/", "/metrics/x", "/metrics?a=b", "/METRICS", "//metrics"):
            reply = web.send("GET", path, None, {"Host": "10.0.0.1:9464"})
            assert reply.headers["Content-Type"] == "text/plain; charset=utf-8"
            assert b"\nkverdict_build_info{" in reply.body
        assert web.send("GET", "/a/../%6detrics").status == 200
        assert web.send("GET", "/").status == 404
        for accepted in ("gzip", "br, gzip;q=0.5"):
            packed = web.send("GET", "/metrics", None, {"Accept-Encoding": accepted})
            assert packed.headers["Content-Encoding"] == "gzip"
            assert b"\nkverdict_build_info{" in gzip.decompress(packed.body)
        plain = web.send("GET", "/metrics", None, {"Accept-Encoding": "gzip;q=0"})
        assert "Content-Encoding" not in plain.headers
    assert server.metric("exposer_scrapes_total") >= 9
    assert server.metric("exposer_request_latencies_count") >= 9
    assert server.metric("exposer_transferred_bytes_total") > len(plain.body)
