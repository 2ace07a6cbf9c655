"""The exporter under the chart's RBAC, between real API servers, kverdict and Prometheus."""

import json
import re
import subprocess
import time

import pytest
import yaml
from exporter_rig import INFRASTRUCTURE, NAMESPACE, CapiCluster, Link, Tap, go, kubeconfig_for

import certificates
import crds
import workloads
from kube import manifest
from processes import free_ports, run, tool
from prometheus import Prometheus
from support import drains
from support.binary import ROOT
from support.server import Server

EAGER = "--refresh-interval=1s"
# With this, only a change or a timer can be behind a new answer.
LAZY = "--refresh-interval=1h"


def await_staleness(exporter, reason, cluster="harbor"):
    exporter.await_value(int(reason != "none"), "scope_stale", cluster_name=cluster, reason=reason)


def await_health(exporter, health, machine):
    exporter.await_value(1, "machine_health", name=machine, health=health)


def in_seconds(seconds):
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() + seconds))


def test_an_alert_names_the_machine_and_the_cause_and_clears(harbor, start, stack, tmp_path):
    rules = yaml.safe_load((ROOT / "deploy/prometheus/fleet-alerts.yaml").read_text())
    for rule in (rule for group in rules["groups"] for rule in group["rules"]):
        rule.pop("for", None)
    (tmp_path / "alerts.yaml").write_text(json.dumps(rules))
    exporter = start("--workload-clusters", LAZY)
    prometheus = stack.enter_context(
        Prometheus(tmp_path, {"exporter": exporter.address}, [tmp_path / "alerts.yaml"])
    )
    prometheus.wait_until(prometheus.ready, "Prometheus to be ready")

    def firing():
        return {each["metric"]["alertname"] for each in prometheus.query("ALERTS")}

    healthy = 'kverdict_health_check_machines{health="healthy"} == 3'
    prometheus.wait_until(lambda: prometheus.has_data(healthy) and not firing(), "calm")
    assert exporter.value("health_check_headroom_machines") == 1
    assert exporter.value("health_check_advisory") == 0

    # Nothing changes after this write, so only `nextChange` can lead to the alert.
    harbor.set_ready(1, "False", in_seconds(0))
    (alert,) = prometheus.wait_until(lambda: prometheus.alerts("KverdictMachineUnhealthy"), "it")
    assert alert["state"] == "firing"
    expected = {"object_namespace": NAMESPACE, "cluster_name": "harbor", "name": "harbor-1"}
    assert (expected | {"rule": "remediation.node-condition"}).items() <= alert["labels"].items()
    assert "fleet/harbor-1 is unhealthy: remediation.node-cond" in alert["annotations"]["summary"]

    harbor.set_ready(2, "False")
    prometheus.wait_until(lambda: "KverdictHealthCheckBlocked" in firing(), "the gate's alert")
    assert run(tool("promtool"), "check", "metrics", input=exporter.get("/metrics")) == ""

    for index in (1, 2):
        harbor.set_ready(index, "True")
    prometheus.wait_until(lambda: prometheus.has_data(healthy) and not firing(), "all to clear")

    harbor.set_kubeconfig("")
    assert exporter.stop() == 0
    start("--workload-clusters", f"--metrics-listen={exporter.address}")
    prometheus.wait_until(lambda: "KverdictScopeStale" in firing(), "staleness")


def test_a_change_decides_its_cluster_and_a_heartbeat_none(
    management, harbor, server, start, stack
):
    # This one manages itself, so it needs no Secret.
    dock = CapiCluster(management, "dock", management)
    stack.callback(dock.remove)
    management.patch(harbor.machine(0), {"metadata": {"annotations": {"example.com/a": "first"}}})
    tap = stack.enter_context(Tap(server.address))
    exporter = start("--workload-clusters", LAZY, f"--server={tap.address}")
    for name in ("harbor", "dock"):
        await_staleness(exporter, "none", name)
    tap.calls.clear()

    for index in range(3):
        harbor.set_ready(index, "True", lastHeartbeatTime=in_seconds(0))
    management.patch(harbor.machine(0), {"metadata": {"annotations": {"example.com/a": "unread"}}})
    management.delete(dock.node(0))
    await_health(exporter, "unhealthy", "dock-0")
    assert exporter.value("machine_health", name="dock-0", rule="remediation.node-deleted") == 1
    (call,) = tap.calls
    assert call.nodes_complete
    assert not re.search("harbor|managedFields|resourceVersion|Heartbeat", "".join(call.documents))


def test_series_go_with_their_objects(management, harbor, start, stack):
    # A namesake in the management cluster does not make this one look self-managed.
    stack.callback(management.delete, management.create(manifest("v1", "Node", "harbor-0")))
    exporter = start("--workload-clusters", LAZY)
    exporter.await_value(1, "machine_phase", name="harbor-2", phase="running")
    assert exporter.value("health_check_machines", health="healthy") == 3
    management.delete(harbor.objects.pop(3))
    exporter.wait_until(lambda: "harbor-2" not in exporter.get("/metrics"), "the Machine to go")
    assert exporter.value("machine_phase", name="harbor-1") == 1
    harbor.remove()
    exporter.wait_until(lambda: "harbor" not in exporter.get("/metrics"), "the cluster to go")


def test_time_alone_makes_a_machine_stuck_and_its_provider_says_why(management, harbor, start):
    exporter = start("--workload-clusters", LAZY, "--stuck-after=2s")
    await_staleness(exporter, "none")
    failure = {"type": "Ready", "status": "False", "reason": "QuotaExceeded", "message": "failed"}
    status = {"conditions": [failure]}
    host = manifest(f"{INFRASTRUCTURE}/v1beta2", "DockerMachine", "new", NAMESPACE, status=status)
    harbor.objects.append(management.create(host))
    reference = {"apiGroup": INFRASTRUCTURE, "kind": "DockerMachine", "name": "new"}
    status = {"initialization": {"bootstrapDataSecretCreated": True}}
    created = time.time()
    harbor.add_machine(3, {"infrastructureRef": reference}, status=status)

    exporter.await_value(1, "machine_stuck", name="harbor-3", waiting_for="instance")
    since = exporter.value("machine_waiting_since_timestamp_seconds", name="harbor-3")
    assert created - 1 <= since <= time.time() - 2
    assert exporter.value("findings", name="harbor-3", rule="cause.infrastructure") == 1


def test_what_holds_a_drain_is_found_and_trouble_outlasts_the_connection(
    management, workload_cluster, harbor, start, stack
):
    link = stack.enter_context(Link(workload_cluster))
    harbor.set_kubeconfig(kubeconfig_for(workload_cluster, link.url))
    shop = workload_cluster.new_namespace()
    workload_cluster.create(drains.pod("web-0", "harbor-0", "web", namespace=shop))
    workload_cluster.create(drains.pod("web-1", "harbor-1", "web", "False", namespace=shop))
    workload_cluster.create(drains.budget("web", "web", shop))
    management.patch(harbor.machine(0), {"metadata": {"finalizers": ["example.com/hold"]}})
    management.delete(harbor.machine(0))
    workload_cluster.delete(harbor.node(2))
    exporter = start("--workload-clusters", LAZY, "--deletion-stuck-after=1s")
    cause = {"name": "harbor-0", "rule": "drain.budget-exhausted", "severity": "warning"}
    exporter.await_value(1, "findings", **cause)
    assert exporter.value("machine_stuck", name="harbor-0", waiting_for="drain") == 1

    link.cut()
    await_staleness(exporter, "cluster_unreachable")
    assert exporter.value("findings", **cause) == 1
    # Now that Node may only be out of sight, so the health check has no answer.
    assert exporter.value("subject_error", name="harbor", code="failed_precondition") == 1
    assert exporter.value("machine_health", name="harbor-2", health="unhealthy") == 1
    assert exporter.value("health_check_remediation_allowed") == 0
    management.delete(harbor.machine(2))
    harbor.objects.pop(3)
    exporter.wait_until(lambda: "harbor-2" not in exporter.get("/metrics"), "the Machine to go")


def assert_trouble_alone_is_shown(exporter):
    assert [(each["name"], each["health"]) for each, _ in exporter.series("machine_health")] == [
        ("harbor-0", "unhealthy")
    ]
    for metric in ("health_check_remediation_allowed", "machine_stuck", "machine_phase"):
        assert exporter.series(metric) == []
    assert exporter.get("/healthz") == exporter.get("/readyz") == "ok\n"


@pytest.mark.parametrize("lost", ["workload", "management"])
def test_an_unreachable_cluster_is_stale_and_not_healthy(
    lost, management, workload_cluster, harbor, start, stack, tmp_path
):
    link = stack.enter_context(Link(workload_cluster if lost == "workload" else management))
    kubeconfig = management.exporter_kubeconfig.read_text()
    if lost == "workload":
        harbor.set_kubeconfig(kubeconfig_for(workload_cluster, link.url))
    (tmp_path / "kubeconfig").write_text(
        kubeconfig if lost == "workload" else kubeconfig.replace(management.url, link.url)
    )
    harbor.set_ready(0, "False")
    exporter = start("--workload-clusters", EAGER, f"--kubeconfig={tmp_path / 'kubeconfig'}")
    await_health(exporter, "healthy", "harbor-1")

    if lost == "workload":
        link.forwarding.clear()  # Its watch stays open.
    else:
        link.cut()
    await_staleness(exporter, "cluster_unreachable")
    assert_trouble_alone_is_shown(exporter)
    assert exporter.value("exporter_up", peer="api_server") == (lost == "workload")

    harbor.set_ready(0, "True")
    link.is_cut = False
    link.forwarding.set()
    await_health(exporter, "healthy", "harbor-0")


def test_a_lost_kverdict_is_stale_and_not_healthy(binary, harbor, start, tmp_path):
    ours, theirs = certificates.issue(tmp_path)
    address = f"127.0.0.1:{free_ports(1)[0]}"
    flags = [f"--listen={address}", *certificates.server_flags(ours)]
    tls = [f"--tls-ca={theirs}/ca.crt", f"--tls-cert={theirs}/tls.crt"]
    tls += [f"--tls-key={theirs}/tls.key", "--tls-server-name=kverdict.test"]
    harbor.set_ready(0, "False")
    exporter = start("--workload-clusters", EAGER, f"--server={address}", *tls)
    assert exporter.value("exporter_up", peer="kverdict") == 0
    with Server(binary, *flags):
        await_health(exporter, "healthy", "harbor-1")
    await_staleness(exporter, "kverdict_unreachable")
    assert_trouble_alone_is_shown(exporter)

    harbor.set_ready(0, "True")
    with Server(binary, *flags):
        await_health(exporter, "healthy", "harbor-0")


def test_a_kind_that_may_be_listed_but_not_watched_is_stale(management, harbor, start):
    rules = [
        {"apiGroups": ["*"], "resources": ["*"], "verbs": ["list", "get"]},
        {"apiGroups": ["*"], "resources": ["clusters", "events", "nodes"], "verbs": ["watch"]},
    ]
    rbac = "rbac.authorization.k8s.io"
    role = management.create(manifest(f"{rbac}/v1", "ClusterRole", "partial", rules=rules))
    binding = {"subjects": [{"kind": "User", "name": "limited"}]}
    binding["roleRef"] = {"apiGroup": rbac, "kind": "ClusterRole", "name": "partial"}
    management.create(manifest(f"{rbac}/v1", "ClusterRoleBinding", "partial", **binding))
    harbor.set_ready(0, "False")
    exporter = start("--workload-clusters", EAGER, f"--kubeconfig={management.limited_kubeconfig}")
    await_staleness(exporter, "kind_unreadable")
    assert_trouble_alone_is_shown(exporter)
    machines = {"api_group": "cluster.x-k8s.io", "kind": "Machine"}
    assert exporter.value("exporter_kind_readable", **machines) == 0

    management.patch(role, {"rules": [rules[0] | {"verbs": ["list", "get", "watch"]}]})
    await_health(exporter, "healthy", "harbor-1")


def test_a_kubeconfig_is_used_only_if_asked_and_never_runs_a_plugin(
    workload_cluster, harbor, start, stack, tmp_path
):
    link = stack.enter_context(Link(workload_cluster))
    harbor.set_kubeconfig(kubeconfig_for(workload_cluster, link.url))
    with start(EAGER) as exporter:
        exporter.await_value(1, "subject_error", name="harbor", code="failed_precondition")
        assert exporter.series("machine_health") == []

    plugin = {"apiVersion": "client.authentication.k8s.io/v1", "interactiveMode": "Never"}
    plugin |= {"command": tool("touch"), "args": [str(tmp_path / "ran")]}
    refused = kubeconfig_for(workload_cluster, link.url, token=None, exec=plugin)
    harbor.set_kubeconfig(refused)
    exporter = start("--workload-clusters", EAGER)
    await_staleness(exporter, "kubeconfig_refused")
    assert "exec names a credential plugin" in exporter.log
    assert exporter.series("machine_health") == []
    assert not (tmp_path / "ran").exists() and link.connections == []

    harbor.set_kubeconfig(kubeconfig_for(workload_cluster, link.url))
    await_health(exporter, "healthy", "harbor-0")


def test_a_newer_server_gets_the_fields_that_it_reads(harbor, server, start, stack):
    harbor.set_ready(0, "False")
    tap = stack.enter_context(Tap(server.address, older=True))
    exporter = start("--workload-clusters", EAGER, f"--server={tap.address}")
    await_health(exporter, "healthy", "harbor-0")
    tap.older = False
    await_health(exporter, "unhealthy", "harbor-0")


def test_a_kind_that_is_installed_later_is_watched(management, start, stack):
    exporter = start(EAGER)
    exporter.await_value(1, "exporter_kind_readable", kind="Shoot")
    management.install([crds.definition("machine.openshift.io", "Machine", ["v1beta1"])])
    machine = manifest("machine.openshift.io/v1beta1", "Machine", "late", NAMESPACE)
    stack.callback(management.delete, management.create(machine))
    exporter.await_value(1, "machine_phase", name="late", api_group="machine.openshift.io")


def test_a_shoots_replicas_and_a_workloads_held_requests(management, start):
    for name in ("garden-dev", "shoot--dev--reports"):
        management.create(manifest("v1", "Namespace", name))
    dump = (ROOT / "examples/mcm-replicas/dump.yaml").read_text()
    for obj in list(yaml.safe_load_all(dump))[:4]:
        management.create(obj)
    pod = {"containers": [workloads.container("app", requests={"cpu": "1", "memory": "1Gi"})]}
    mcm = workloads.workload("Deployment", "machine-controller-manager", "shoot--dev--reports", pod)
    management.create(mcm | {"spec": mcm["spec"] | {"replicas": 0}})

    shop = management.new_namespace()
    web = management.create(workloads.workload("Deployment", "web", shop, pod, replicas=2))
    floor = {"type": "Container", "min": {"memory": "512Mi"}}
    management.create(workloads.limit_range(shop, "floor", floor))
    wish = [{"name": "app", "requests": {"memory": "256Mi"}}]
    management.create(workloads.recommendation(web, wish))
    odd = workloads.recommendation(web, wish)
    odd["metadata"]["name"], odd["spec"]["targetRef"]["name"] = "odd", 'free "text"'
    management.create(odd)

    exporter = start(LAZY)
    shoot = {"object_namespace": "garden-dev", "name": "reports"}
    exporter.await_value(1, "mcm_replicas_wanted", cluster_name="shoot--dev--reports", **shoot)
    assert exporter.value("mcm_replicas_present", **shoot) == 0
    management.patch(mcm, {"spec": {"replicas": 1}})
    exporter.await_value(1, "mcm_replicas_present", **shoot)

    held = {"name": "web", "rule": "system.limit-range", "direction": "decrease"}
    exporter.await_value(2 * (1024 - 256) * 2**20, "workload_held_back_memory_bytes", **held)
    assert exporter.value("subject_error", object_namespace=shop, name="invalid") == 1
    # The chart's role suffices for everything that has been watched.
    assert {value for _, value in exporter.series("exporter_kind_readable")} == {1}


@pytest.mark.parametrize(
    "flag", ["--decisions=phase", "--refresh-interval=0", "--stuck-after=-1h", "--tls-cert=a"]
)
def test_a_bad_flag_is_named(program, flag):
    done = subprocess.run([program, flag], capture_output=True, text=True, timeout=60)
    assert done.returncode == 2 and flag.split("=")[0] in done.stderr


def flags_and_metrics(program):
    flags = re.findall(r"^  -(\S+)", run(program, "--help"), re.M)
    sources = "".join(path.read_text() for path in (ROOT / "exporter").rglob("*.go"))
    metrics = re.findall(r'(?:gauge\("|"kverdict_)((?:[a-z]+_)*[a-z]+)",', sources)
    return {*(f"--{flag}" for flag in flags), *(f"kverdict_{name}" for name in metrics)}


def test_the_manual_has_every_flag_and_metric(program):
    manual = (ROOT / "docs/exporter.md").read_text()
    assert [name for name in flags_and_metrics(program) if f"`{name}`" not in manual] == []


def test_every_released_name_is_still_there(program):
    released = set((ROOT / "tests/interface/exporter.txt").read_text().splitlines())
    assert released
    assert released - flags_and_metrics(program) == set()


def test_its_own_tests_pass():
    assert "--- PASS" in go("test", "-count=1", "-vet=off", "-v", "./...")
