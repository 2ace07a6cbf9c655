"""The example right-sizer, run as its users run it, with the rights of its manifest."""

import os
import subprocess
import sys
import time

import pytest

import certificates
import workloads
from api_proxy import RIGHTSIZER_RBAC, ApiProxy, grant, refusal
from kube import JSON_PATCH, manifest
from processes import Process, free_ports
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


@pytest.fixture
def api(cluster, namespace, tmp_path):
    with ApiProxy(cluster, grant(cluster, RIGHTSIZER_RBAC, namespace), tmp_path) as proxy:
        yield proxy


@pytest.fixture
def environment(api):
    return {**os.environ, "KUBECONFIG": str(api.kubeconfig)}


@pytest.fixture
def one_pass(namespace, server, environment):
    return lambda *flags, address=server.address: subprocess.run(
        command(namespace, address, "--once", *flags),
        env=environment,
        capture_output=True,
        text=True,
        timeout=120,
    )


@pytest.fixture
def start(namespace, environment, tmp_path):
    return lambda address, *flags: Process(
        command(namespace, address, "--retry", "0.05", *flags),
        tmp_path / "rightsizer.log",
        env=environment,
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
    assert "patch-workload" not in done.stderr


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


def test_a_dry_run_logs_the_patch_and_only_reads(api, create_workload, one_pass):
    create_workload()
    done = one_pass("--dry-run")
    assert (done.returncode, api.writes()) == (0, [])
    assert "(dry run) patch-workload Deployment" in done.stderr


def test_only_a_workload_that_changed_is_tried_again(
    cluster, namespace, api, create_workload, server, start
):
    web = create_workload()
    left_over = manifest("apps/v1", "Deployment", "gone", namespace)
    cluster.create(workloads.vpa(left_over, {"app": {"cpu": "1"}}))
    api.before("^PATCH .*/deployments/", lambda: cluster.patch(web, {"spec": {"replicas": 2}}))
    with start(server.address) as sizer:
        sizer.wait_until(lambda: "record-event" in sizer.log, "the second attempt")
        assert resources(cluster, web) == AFTER
        time.sleep(0.5)  # Several more attempts would fit in.
        assert len(api.lists("deployments")) == 2
        assert sizer.log.count("Deployment/gone: ") == 1


@pytest.mark.parametrize(
    ("path", "code", "reason"),
    [("/apis/metrics.k8s.io/", 503, "ServiceUnavailable"), ("/limitranges", 403, "Forbidden")],
)
def test_patches_nothing_until_every_kind_can_be_read(
    cluster, api, create_workload, server, start, path, code, reason
):
    web = create_workload()
    api.before(path, lambda: refusal(code, reason), times=100)
    with start(server.address) as sizer:
        sizer.wait_until(lambda: sizer.log.count(reason) >= 2, "two passes in doubt")
        assert cluster.get(web) == web
        api.forget_hooks()
        sizer.wait_until(lambda: resources(cluster, web) == AFTER, "the patch")


def test_changes_nothing_until_kverdict_is_reachable(binary, cluster, api, create_workload, start):
    web = create_workload()
    address = f"127.0.0.1:{free_ports(1)[0]}"
    with start(address) as sizer:
        sizer.wait_until(lambda: "UNAVAILABLE" in sizer.log, "a failed pass")
        assert api.writes() == []
        with Server(binary, "--listen", address):
            sizer.wait_until(lambda: resources(cluster, web) == AFTER, "the patch")


def test_calls_over_mutual_tls(binary, cluster, create_workload, one_pass, tmp_path):
    web = create_workload()
    own, client = certificates.issue(tmp_path)
    given = {"ca": "ca.crt", "cert": "tls.crt", "key": "tls.key"}
    flags = [f"--tls-{flag}={client / name}" for flag, name in given.items()]
    with Server(binary, *certificates.server_flags(own)) as server:
        done = one_pass(*flags, address=server.address)
    assert (done.returncode, resources(cluster, web)) == (0, AFTER), done.stderr
