"""A real Prometheus scrapes a real server, and answers the dashboard's and the alerts' queries."""

import contextlib
import json
import math
import re

import pytest
import requests
import yaml

import certificates
import kverdict
import samples
from processes import Process, free_ports, run, tool
from support.binary import ROOT
from support.server import Server

ALERTS = ROOT / "deploy/prometheus/alerts.yaml"
ALERT_TESTS = ROOT / "deploy/prometheus/alerts_test.yaml"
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


class Prometheus(Process):
    def __init__(self, directory, target):
        scrape = {"job_name": "kverdict", "static_configs": [{"targets": [target]}]}
        config = {
            "global": {"scrape_interval": "500ms", "evaluation_interval": "500ms"},
            "rule_files": [str(ALERTS)],
            "scrape_configs": [scrape],
        }
        (directory / "prometheus.yaml").write_text(json.dumps(config))
        self._address = f"127.0.0.1:{free_ports(1)[0]}"
        command = [
            tool("prometheus"),
            f"--config.file={directory / 'prometheus.yaml'}",
            f"--storage.tsdb.path={directory / 'data'}",
            f"--web.listen-address={self._address}",
        ]
        super().__init__(command, directory / "prometheus.log")

    def get(self, path, **params):
        with requests.Session() as session:
            session.trust_env = False
            return session.get(f"http://{self._address}{path}", params=params, timeout=60)

    def ready(self):
        with contextlib.suppress(requests.ConnectionError):
            return self.get("/-/ready").ok
        return False

    def has_data(self, query):
        response = self.get("/api/v1/query", query=query)
        assert response.ok, f"{query}: {response.text}"
        return any(math.isfinite(float(s["value"][1])) for s in response.json()["data"]["result"])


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
        Prometheus(tmp_path, server.metrics_address) as prometheus,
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


def test_every_alert_fires_in_a_passing_rule_test():
    run(tool("promtool"), "check", "rules", "--lint-fatal", ALERTS)
    run(tool("promtool"), "test", "rules", ALERT_TESTS)
    fired = {
        check["alertname"]
        for test in yaml.safe_load(ALERT_TESTS.read_text())["tests"]
        for check in test["alert_rule_test"]
        if check.get("exp_alerts")
    }
    assert fired == {rule["alert"] for rule in RULES}
