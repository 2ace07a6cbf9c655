"""The example right-sizer, run as its users run it."""

import os
import runpy
import subprocess
import sys

import pytest
from kubernetes import config, dynamic

import crds
import workloads
from kube import JSON_PATCH, manifest
from processes import Process, free_ports, run
from support.binary import ROOT
from support.server import Server

EXAMPLE = ROOT / "clients/python/examples/rightsizer.py"
BEFORE = {"requests": {"cpu": "1", "memory": "1Gi"}}
# The LimitRange refuses the recommended memory, so only the CPU changes.
AFTER = {"requests": {"cpu": "250m", "memory": "1Gi"}}


@pytest.fixture
def create_workload(cluster, namespace):
    cluster.create(workloads.automate_everything())
    floor = {"type": "Container", "min": {"memory": "512Mi"}}
    cluster.create(workloads.limit_range(namespace, "floor", floor))

    def create(kind="Deployment", name="web", cpu="250m"):
        pod_spec = {"containers": [workloads.container("app", **BEFORE)]}
        created = cluster.create(workloads.workload(kind, name, namespace, pod_spec))
        wish = {"name": "app", "requests": {"cpu": cpu, "memory": "256Mi"}}
        cluster.create(workloads.recommendation(created, [wish]))
        return created

    return create


def command(namespace, address, *flags):
    return [sys.executable, EXAMPLE, "--namespace", namespace, "--server", address, *flags]


def environment(kubeconfig, directory):
    # The dynamic client keeps a discovery cache in the temporary directory.
    return {**os.environ, "KUBECONFIG": str(kubeconfig), "TMPDIR": str(directory)}


@pytest.fixture
def one_pass(cluster, namespace, server, tmp_path):
    return lambda kubeconfig=cluster.kubeconfig: subprocess.run(
        command(namespace, server.address, "--once"),
        env=environment(kubeconfig, tmp_path),
        capture_output=True,
        text=True,
        timeout=120,
    )


def resources(cluster, workload):
    return workloads.template_of(cluster.get(workload))["spec"]["containers"][0]["resources"]


def test_applies_patches_and_records_each_restriction_once(
    cluster, namespace, create_workload, one_pass
):
    targets = [create_workload(kind, kind.lower()) for kind in ("CronJob", "Deployment", "Rollout")]
    for _ in range(2):
        done = one_pass()
        assert done.returncode == 0, done.stderr
        assert [resources(cluster, target) for target in targets] == [AFTER] * 3
        events = cluster.list("v1", "Event", namespace)
        assert sorted((e["involvedObject"]["uid"], e["reason"]) for e in events) == sorted(
            (target["metadata"]["uid"], "system.limit-range") for target in targets
        )
        assert all("512Mi" in event["message"] for event in events)
    assert "applied" not in done.stderr


@pytest.mark.parametrize("source", ["Recommendation", "VerticalPodAutoscaler"])
def test_shrinks_once_in_an_interval_and_grows_back(cluster, namespace, one_pass, source):
    cluster.create(workloads.automate_everything())
    cluster.create(
        manifest("v1", "Node", "a", status={"allocatable": {"cpu": "8", "memory": "8Gi"}})
    )
    pod_spec = {"containers": [workloads.container("app", **BEFORE)]}
    web = cluster.create(workloads.workload("Deployment", "web", namespace, pod_spec))
    stored = workloads.recommendation(web, [{"name": "app"}])
    vpa = manifest("autoscaling.k8s.io/v1", "VerticalPodAutoscaler", "web", namespace)
    vpa["spec"] = {"targetRef": stored["spec"]["targetRef"], "updatePolicy": {"updateMode": "Off"}}
    cluster.create(stored if source == "Recommendation" else vpa)

    def cpu_after_recommending(cpu):
        if source == "Recommendation":
            add = {"op": "add", "path": "/spec/containers/0/requests", "value": {"cpu": cpu}}
            cluster.patch(stored, [add], JSON_PATCH)
        else:
            target = {"containerName": "app", "target": {"cpu": cpu}}
            cluster.set_status(vpa, {"recommendation": {"containerRecommendations": [target]}})
        done = one_pass()
        assert done.returncode == 0, done.stderr
        return resources(cluster, web)["requests"]["cpu"]

    assert [cpu_after_recommending(cpu) for cpu in ("500m", "250m", "2")] == ["500m", "500m", "1"]


def test_a_bad_recommendation_fails_alone(cluster, create_workload, one_pass):
    bad, good = create_workload(name="bad", cpu="plenty"), create_workload(name="good")
    done = one_pass()
    assert done.returncode == 1
    assert "Deployment/bad: INVALID_ARGUMENT" in done.stderr
    assert [resources(cluster, bad), resources(cluster, good)] == [BEFORE, AFTER]


def test_advice_is_not_applied(cluster, namespace, create_workload, one_pass):
    web = create_workload()
    spec = {"automation": {"operational": {"automationMode": "Disabled"}}}
    cluster.create(
        manifest("perfectscale.io/v1", "NamespaceAutomationConfig", "off", namespace, spec=spec)
    )
    assert one_pass().returncode == 0
    assert resources(cluster, web) == BEFORE
    assert "user.automation-disabled" in {
        event["reason"] for event in cluster.list("v1", "Event", namespace)
    }


@pytest.mark.parametrize("kind", ["Deployment", "Rollout"])
def test_a_workload_that_changed_since_it_was_judged_is_left_alone(
    cluster, namespace, create_workload, verdicts, tmp_path, kind
):
    web = create_workload(kind)

    class Overtaken(runpy.run_path(str(EXAMPLE))["RightSizer"]):
        def read(self):
            objects = super().read()
            cluster.patch(web, {"spec": {"replicas": 50}})
            return objects

    api = config.new_client_from_config(str(cluster.kubeconfig))
    sizer = Overtaken(dynamic.DynamicClient(api, str(tmp_path / "cache")), verdicts, namespace)
    assert not sizer.reconcile()
    assert resources(cluster, web) == BEFORE
    # The same patch again changes nothing, so this pass is not overtaken.
    assert sizer.reconcile()
    assert resources(cluster, web) == AFTER


def test_a_vpa_is_enough_on_a_cluster_without_the_other_kinds(start_cluster, server, tmp_path):
    served = ("VerticalPodAutoscaler", "ClusterAutomationConfig")
    cluster = start_cluster([crd for crd in crds.ALL if crd["spec"]["names"]["kind"] in served])
    namespace = cluster.new_namespace()
    pod_spec = {"containers": [workloads.container("app", **BEFORE)]}
    web = cluster.create(workloads.workload("Deployment", "web", namespace, pod_spec))
    cluster.create(workloads.automate_everything())
    target = {"containerName": "app", "target": {"cpu": "250m"}}
    vpa = manifest(
        "autoscaling.k8s.io/v1",
        "VerticalPodAutoscaler",
        "web",
        namespace,
        spec={
            "targetRef": {"kind": "Deployment", "name": "web"},
            "updatePolicy": {"updateMode": "Off"},
        },
        status={"recommendation": {"containerRecommendations": [target]}},
    )
    cluster.create(vpa)
    run(
        *command(namespace, server.address, "--once"), env=environment(cluster.kubeconfig, tmp_path)
    )
    assert resources(cluster, web) == AFTER


def test_changes_nothing_when_it_may_not_read_a_kind(cluster, create_workload, one_pass):
    web = create_workload()
    rbac = "rbac.authorization.k8s.io"
    all_but_limit_ranges = [
        {
            "apiGroups": [""],
            "resources": ["events", "nodes", "pods", "resourcequotas"],
            "verbs": ["*"],
        },
        {
            "apiGroups": [
                *("apps", "argoproj.io", "autoscaling", "autoscaling.k8s.io", "batch"),
                *("kverdict.dev", "metrics.k8s.io", "perfectscale.io"),
            ],
            "resources": ["*"],
            "verbs": ["*"],
        },
    ]
    cluster.create(manifest(f"{rbac}/v1", "ClusterRole", "sizer", rules=all_but_limit_ranges))
    cluster.create(
        manifest(
            f"{rbac}/v1",
            "ClusterRoleBinding",
            "sizer",
            roleRef={"apiGroup": rbac, "kind": "ClusterRole", "name": "sizer"},
            subjects=[{"apiGroup": rbac, "kind": "User", "name": "limited"}],
        )
    )
    done = one_pass(cluster.limited_kubeconfig)
    assert done.returncode == 1
    assert "limitranges is forbidden" in done.stderr
    assert cluster.get(web) == web


def test_changes_nothing_until_kverdict_is_reachable(
    binary, cluster, namespace, create_workload, tmp_path
):
    web = create_workload()
    address = f"127.0.0.1:{free_ports(1)[0]}"
    with Process(
        command(namespace, address, "--retry", "0.1"),
        tmp_path / "rightsizer.log",
        env=environment(cluster.kubeconfig, tmp_path),
    ) as sizer:
        sizer.wait_until(lambda: "UNAVAILABLE" in sizer.log, "a failed pass")
        assert cluster.get(web) == web
        assert cluster.list("v1", "Event", namespace) == []
        with Server(binary, "--listen", address):
            sizer.wait_until(lambda: resources(cluster, web) == AFTER, "the patch")
