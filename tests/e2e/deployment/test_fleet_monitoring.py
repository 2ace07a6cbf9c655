"""The exporter runs as the chart would start it, and feeds the fleet's dashboard and alerts."""

import contextlib
import json
import re

import pytest
import requests
import yaml

import certificates
import crds
import golang
from chart import EXPORTER, install_exporter_rights, mounted_arguments, pod_spec, render
from kube import Cluster, manifest
from kverdict import v1
from processes import Process, free_ports, run, tool
from prometheus import Prometheus
from support.binary import ROOT
from support.server import Server

ALERTS = ROOT / "deploy/prometheus/fleet-alerts.yaml"
RULES = [rule for group in yaml.safe_load(ALERTS.read_text())["groups"] for rule in group["rules"]]
DASHBOARD = json.loads((ROOT / "deploy/grafana/fleet-dashboard.json").read_text())
DUMPS = [*sorted(ROOT.glob("examples/*/dump.yaml")), ROOT / "tests/e2e/deployment/fleet.yaml"]


def create_fleet(cluster):
    """The dumps leave out what kverdict does not read, some of which an API server demands."""
    objects = [obj for dump in DUMPS for obj in yaml.safe_load_all(dump.read_text())]
    for name in {obj["metadata"].get("namespace") for obj in objects} - {None, "default"}:
        cluster.create(manifest("v1", "Namespace", name))
    for obj in objects:
        if obj["kind"] == "CertificateSigningRequest":  # The example's has no request to sign.
            continue
        for owner in obj["metadata"].get("ownerReferences", []):
            owner.update(apiVersion=obj["apiVersion"], uid=owner["name"])
        if obj["kind"] == "Deployment" and "template" not in obj["spec"]:
            labels = {"app": "any"}
            pod = {"containers": [{"name": "any", "image": "any"}]}
            obj["spec"]["selector"] = {"matchLabels": labels}
            obj["spec"]["template"] = {"metadata": {"labels": labels}, "spec": pod}
        cluster.create(json.loads(json.dumps(obj, default=lambda time: time.isoformat())))


@pytest.fixture(scope="module")
def values():
    return {
        "tls": {"secretName": "server", "clientCASecretName": "server"},
        "exporter": {
            "enabled": True,
            "port": free_ports(1)[0],
            "tls": {"secretName": "client", "serverName": "kverdict.test"},
            "workloadClusters": {"enabled": True, "namespaces": {"broken": ["remote"]}},
            "extraArgs": ["--stuck-after=1s", "--debounce=100ms", "--refresh-interval=1s"],
        },
    }


@pytest.fixture(scope="module")
def prometheus(binary, values, tmp_path_factory):
    directory = tmp_path_factory.mktemp("fleet")
    program = directory / EXPORTER
    # As the image and the exporter's own tests build it, so that Go compiles it once.
    command = [tool("go"), "-C", ROOT / "exporter", "build", "-trimpath", "-o", program, "."]
    run(*command, env=golang.environment(CGO_ENABLED="0"), timeout=golang.PATIENCE_SECONDS)
    objects = render(values)
    secrets = {files.name: files for files in certificates.issue(directory)}
    arguments = mounted_arguments(pod_spec(objects, EXPORTER), secrets, directory)
    address = f"127.0.0.1:{values['exporter']['port']}"
    with (
        Cluster(tmp_path_factory.mktemp("cluster"), crds.ALL) as cluster,
        Server(binary, *certificates.server_flags(secrets["server"])) as server,
    ):
        create_fleet(cluster)
        kubeconfig = install_exporter_rights(cluster, objects, directory)
        # In place of the Pod's token, and of the cluster's DNS.
        arguments += [f"--kubeconfig={kubeconfig}", f"--server={server.address}"]
        with (
            Process([program, *arguments], directory / "exporter.log"),
            Prometheus(directory, {"exporter": address}, [ALERTS]) as started,
        ):
            started.wait_until(started.ready, "Prometheus to be ready")
            wait_for_data(started, 'kverdict_exporter_up{peer="kverdict"} == 1')
            yield started


def wait_for_data(prometheus, query):
    prometheus.wait_until(lambda: prometheus.has_data(query), query)


def test_every_query_of_the_dashboard_returns_data(prometheus):
    def filled(query):
        return re.sub(r"\$(job|namespace|cluster)\b", ".*", query)

    for variable in DASHBOARD["templating"]["list"][1:]:
        series, label = re.fullmatch(r"label_values\((.+), (\w+)\)", variable["query"]).groups()
        wait_for_data(
            prometheus, f"count by ({label}) ({filled(series)}) unless on ({label}) vector(1)"
        )
    for panel in DASHBOARD["panels"]:
        for target in panel["targets"]:
            # Each side of an `or` alone, since one would answer for the other.
            for query in filled(target["expr"]).split(" or "):
                wait_for_data(prometheus, query)
            found = {label for row in prometheus.query(query) for label in row["metric"]}
            shown = set(re.findall(r"{{(\w+)}}", target.get("legendFormat", "")))
            for step in panel.get("transformations", []):
                shown |= set(step["options"]["renameByName"])
            assert shown - {"Value", "cluster_name"} <= found, panel["title"]


def test_every_alert_selects_metrics_and_labels_that_exist(prometheus):
    for rule in RULES:
        selectors = re.findall(r"(kverdict_\w+)(?:{([^}]*)})?", rule["expr"])
        assert selectors
        for metric, matchers in selectors:
            labels = re.findall(r'(\w+)[=!][=~]?"', matchers)
            wait_for_data(prometheus, metric + "{" + ",".join(f'{n}!=""' for n in labels) + "}")
        for health in re.findall(r'health="(\w+)"', rule["expr"]):
            assert hasattr(v1, f"MACHINE_HEALTH_{health.upper()}")


@pytest.mark.parametrize(
    ("alert", "said"),
    [
        (
            "MachineUnhealthy",
            "broken/lost is unhealthy: remediation.node-condition. .*cause.remediation-blocked",
        ),
        (
            "HealthCheckBlocked",
            "broken/closed may not remediate, with 1 unhealthy. Findings: .*too-many-unhealthy",
        ),
        ("MachineUnwatched", "broken/unwatched is in trouble, .*cause.selector-misses"),
        ("MachineStuck", r"is stuck, waiting for \w+. Findings: .*machine.stuck"),
        ("McmReplicasDiffer", "garden-dev/reports should have machine-controller-manager at 1"),
        ("ErrorFound", "garden-dev/reports needs a person: mcm.scaled-down"),
        ("SubjectUndecided", "default/invalid gets no remediation verdict: invalid_argument"),
        ("ScopeStale", "machines of broken/remote are stale: cluster_unreachable"),
    ],
)
def test_an_alert_names_the_object_and_the_cause(prometheus, alert, said):
    def texts():
        alerts = prometheus.alerts(f"Kverdict{alert}")
        return "\n".join("{summary} {description}".format_map(a["annotations"]) for a in alerts)

    with contextlib.suppress(AssertionError):
        prometheus.wait_until(lambda: re.search(said, texts()), said)
    assert re.search(said, texts())


def test_the_charts_rights_let_it_read_every_kind(prometheus):
    wait_for_data(prometheus, 'kverdict_exporter_kind_readable{kind="Node"}')
    wait_for_data(prometheus, "min(kverdict_exporter_kind_readable) == 1")


@pytest.mark.usefixtures("prometheus")
def test_it_answers_the_probes(values):
    (container,) = pod_spec(render(values), EXPORTER)["containers"]
    ports = {port["name"]: port["containerPort"] for port in container["ports"]}
    with requests.Session() as kubelet:
        kubelet.trust_env = False
        for probe in (container[name]["httpGet"] for name in ("readinessProbe", "livenessProbe")):
            url = f"http://127.0.0.1:{ports[probe['port']]}{probe['path']}"
            assert kubelet.get(url, timeout=60).ok
