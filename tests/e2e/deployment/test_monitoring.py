"""A real Prometheus scrapes a real server, and answers the dashboard's and the alerts' queries."""

import json
import re

import pytest
import yaml

import certificates
import kverdict
import samples
from processes import run, tool
from prometheus import Prometheus
from support.binary import ROOT
from support.server import Server

ALERTS = ROOT / "deploy/prometheus/alerts.yaml"
RULES = [rule for group in yaml.safe_load(ALERTS.read_text())["groups"] for rule in group["rules"]]
DASHBOARD = json.loads((ROOT / "deploy/grafana/dashboard.json").read_text())


def alert_queries():
    """A healthy server fires no alert, so each query is taken without its threshold."""
    return [re.fullmatch(r"(?s)(.+)\s[<>] [\d.]+\s*", rule["expr"])[1] for rule in RULES]


def dashboard_queries():
    _, job = DASHBOARD["templating"]["list"]
    metric, label = re.fullmatch(r"label_values\((\w+), (\w+)\)", job["query"]).groups()
    return [f'{metric}{{{label}="kverdict"}}'] + [
        target["expr"].replace("$job", "kverdict").replace("$__rate_interval", "1m")
        for panel in DASHBOARD["panels"]
        for target in panel["targets"]
    ]


def make_calls(client):
    client.evaluate_remediation(samples.BLOCKED_REMEDIATION)
    client.batch_decide(samples.ALL)
    client.decide_objects(samples.machine("a"))
    with pytest.raises(kverdict.CallError):
        client.compute_mcm_replicas(samples.NEGATIVE_COUNT)


def test_every_query_returns_data(binary, tmp_path):
    server_files, client_files = certificates.issue(tmp_path)
    tls = kverdict.Tls(**certificates.client_files(client_files))
    with (
        Server(binary, *certificates.server_flags(server_files)) as server,
        kverdict.Client(server.address, tls=tls) as client,
        Prometheus(tmp_path, {"kverdict": server.metrics_address}, [ALERTS]) as prometheus,
    ):
        prometheus.wait_until(prometheus.ready, "Prometheus to be ready")
        queries = alert_queries() + dashboard_queries()
        # Without `or vector(0)`, which would answer for a metric that does not exist.
        queries += [query.replace("or vector(0)", "") for query in queries if "vector" in query]
        # The certificates last two days, and the calls include a closed gate and a bad fact.
        queries += [
            f'ALERTS{{alertname="Kverdict{name}"}}'
            for name in ("CertificateExpiring", "DecisionsFailing", "RemediationBlocked")
        ]
        for query in queries:
            prometheus.wait_until(
                lambda q=query: make_calls(client) or prometheus.has_data(q), query
            )


def test_promtool_finds_no_fault_in_the_metrics(server):
    assert run(tool("promtool"), "check", "metrics", input=server.metrics_text()) == ""
