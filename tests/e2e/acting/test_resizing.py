"""Listing for a workload, and applying its patch."""

import math
import subprocess

import pytest
from kubernetes import client

import workloads
from actors import another_release
from api_proxy import refusal
from kube import JSON_PATCH, manifest
from kverdict import act
from processes import eventually

BEFORE = {"requests": {"cpu": "1"}}
AFTER = {"requests": {"cpu": "250m"}}
SAVED_AND_PATCHED = ["save-history web", "patch-workload web"]


class Shop:
    """An automated workload `web`, whose CPU request should fall."""

    def __init__(self, cluster, namespace, kind="Deployment", from_vpa=False, pods=()):
        self.cluster, self.namespace = cluster, namespace
        config = workloads.automate_everything()
        if pods:
            operational = {"automationMode": "Enabled", "automationStrategy": "inPlace"}
            config["spec"]["automation"]["workloadTypes"] = {kind: {"operational": operational}}
        self.config = cluster.create(config)
        pod_spec = {"containers": [workloads.container("app", **BEFORE)]}
        self.web = cluster.create(workloads.workload(kind, "web", namespace, pod_spec))
        labels = {"labels": {"app": "web"}}
        self.pods = [
            cluster.create(manifest("v1", "Pod", p, namespace, labels, spec=pod_spec)) for p in pods
        ]
        if from_vpa:
            cluster.create(workloads.vpa(self.web, {"app": AFTER["requests"]}))
        else:
            self.wish = cluster.create(
                workloads.recommendation(self.web, [{"name": "app", **AFTER}])
            )

    def resources(self):
        return workloads.template_of(self.cluster.get(self.web))["spec"]["containers"][0][
            "resources"
        ]

    def pod_resources(self):
        return [self.cluster.get(pod)["spec"]["containers"][0]["resources"] for pod in self.pods]

    def originals(self):
        stored = self.cluster.list("kverdict.dev/v1", "Recommendation", self.namespace)
        return [c["original"] for r in stored for c in r["spec"]["containers"] if "original" in c]

    def recreate(self, obj):
        again = self.cluster.get(obj)
        self.cluster.delete(again)
        del again["metadata"]["uid"], again["metadata"]["resourceVersion"]
        again.pop("status", None)
        self.cluster.create(again)

    def config_of(self, name):
        target = {"apiVersion": self.web["apiVersion"], "kind": self.web["kind"], "name": name}
        kind = "perfectscale.io/v1", "WorkloadAutomationConfig"
        return manifest(*kind, name, self.namespace, spec={"targetRef": target})

    def turn_off(self):
        spec = {"automation": {"operational": {"automationMode": "Disabled"}}}
        kind = "perfectscale.io/v1", "NamespaceAutomationConfig"
        return self.cluster.create(manifest(*kind, "off", self.namespace, spec=spec))


def writes(outcome):
    return [step for step in outcome.did() if not step.startswith("record-event")]


@pytest.fixture
def sizer(cluster, namespace, resizer):
    return resizer(cluster, namespace)


@pytest.mark.parametrize("kind", workloads.API_VERSIONS)
def test_the_history_is_saved_and_then_the_patch_applied(cluster, namespace, sizer, kind):
    shop = Shop(cluster, namespace, kind)
    outcome = sizer.once()
    assert (outcome.error, outcome.doubts, writes(outcome)) == ("", [], SAVED_AND_PATCHED)
    assert (shop.resources(), shop.originals()) == (AFTER, [BEFORE])

    lower = {"op": "add", "path": "/spec/containers/0/requests", "value": {"cpu": "100m"}}
    cluster.patch(shop.wish, [lower], JSON_PATCH)
    outcome = sizer.once()
    assert (writes(outcome), shop.resources()) == ([], AFTER)
    assert outcome.requeue_after > 60


def test_a_vpas_history_is_created(cluster, namespace, sizer):
    shop = Shop(cluster, namespace, from_vpa=True)
    assert writes(sizer.once()) == ["save-history web.deployment", "patch-workload web"]
    assert (shop.resources(), shop.originals()) == (AFTER, [BEFORE])


def test_krrs_report_is_acted_on_and_its_history_kept(cluster, namespace, sizer):
    shop = Shop(cluster, namespace)
    cluster.delete(shop.wish)
    scan = {
        "object": {"kind": "Deployment", "namespace": namespace, "name": "web", "container": "app"},
        "recommended": {"requests": {"cpu": {"value": 0.25}}, "limits": {}},
    }
    outcome = sizer.once(extra={"scans": [scan], "score": 50, "strategy": {"name": "simple"}})
    assert (outcome.error, shop.resources(), shop.originals()) == ("", AFTER, [BEFORE])


@pytest.mark.parametrize("kind", ["Deployment", "Rollout"])
def test_nothing_that_changed_after_the_decision_is_patched(cluster, namespace, sizer, kind):
    shop = Shop(cluster, namespace, kind)
    stricter = {"spec": {"automation": {"operational": {"stopAllAutomation": False}}}}
    changes = {
        "workload changed": lambda: cluster.patch(shop.web, {"spec": {"replicas": 50}}),
        "workload re-created": lambda: shop.recreate(shop.web),
        "Recommendation changed": lambda: cluster.patch(
            shop.wish, {"metadata": {"labels": {"a": "b"}}}
        ),
        "Recommendation re-created": lambda: shop.recreate(shop.wish),
        "configuration changed": lambda: cluster.patch(shop.config, stricter),
        "own configuration added": lambda: cluster.create(shop.config_of("web")),
        "own configuration changed": lambda: cluster.patch(shop.config_of("web"), stricter),
        "own configuration removed": lambda: cluster.delete(shop.config_of("web")),
        "automation turned off": shop.turn_off,
    }
    for name, change in changes.items():
        outcome = sizer.once(change)
        assert (name, outcome.error, outcome.steps) == (name, "stale", [])
        assert (shop.resources(), shop.originals()) == (BEFORE, [])


def test_age_makes_a_verdict_stale_and_another_workloads_config_does_not(cluster, namespace, sizer):
    shop = Shop(cluster, namespace)
    outcome = sizer.once(max_age=1e-6)
    assert (outcome.error, shop.resources(), shop.originals()) == ("stale", BEFORE, [])
    assert writes(sizer.once(lambda: cluster.create(shop.config_of("cart")))) == SAVED_AND_PATCHED


def test_a_maximum_age_that_no_verdict_could_meet_is_refused(driver, verdicts):
    for seconds in (0, -1, math.nan):
        with pytest.raises(ValueError, match="max_age"):
            act.Actor(verdicts, client.ApiClient(), max_age=seconds)
    flags = ["--max-age=-1s", "--server=unix:absent", "--api=http://127.0.0.1:0"]
    done = subprocess.run([driver, *flags], capture_output=True, text=True, timeout=60)
    assert "MaxAge: -1s is negative" in done.stderr


@pytest.mark.parametrize("kind", ["Deployment", "Rollout"])
def test_the_patch_loses_the_race_with_a_change(cluster, namespace, sizer, kind):
    shop = Shop(cluster, namespace, kind)
    sizer.api.before("^PATCH .*/recommendations/", lambda: shop.recreate(shop.web))
    outcome = sizer.once()
    assert (outcome.error, outcome.did(), shop.resources()) == (
        "stale",
        ["save-history web"],
        BEFORE,
    )


@pytest.mark.parametrize("refused", ["recommendations", "deployments"])
def test_history_and_patch_are_not_written_without_each_other(cluster, namespace, sizer, refused):
    shop = Shop(cluster, namespace)
    sizer.api.before(f"^PATCH .*/{refused}/", lambda: refusal(403, "Forbidden"))
    assert sizer.once().error == "failed"
    assert (shop.resources(), shop.originals()) == (BEFORE, [])


def test_pods_are_resized_unless_they_were_replaced(cluster, namespace, sizer):
    shop = Shop(cluster, namespace, pods=["a", "b", "c"])
    outcome = sizer.once(lambda: shop.recreate(shop.pods[1]))
    assert writes(outcome) == [*SAVED_AND_PATCHED, "resize-pod a", "resize-pod c"]
    assert (outcome.error, shop.pod_resources()) == ("stale", [AFTER, BEFORE, AFTER])


def test_a_dry_run_reports_the_same_steps_and_only_reads(cluster, namespace, sizer):
    Shop(cluster, namespace, pods=["a"])
    planned = sizer.once(dry_run=True)
    assert (writes(planned), sizer.api.writes()) == ([*SAVED_AND_PATCHED, "resize-pod a"], [])
    assert sizer.once().steps == planned.steps


def test_advice_is_only_recorded(cluster, namespace, sizer):
    shop = Shop(cluster, namespace, pods=["a"])
    shop.turn_off()
    for _ in range(2):
        assert sizer.once().withheld == "advice"
    assert all("/events" in request.path for request in sizer.api.writes())
    reasons = [event["reason"] for event in cluster.list("v1", "Event", namespace)]
    assert reasons.count("user.automation-disabled") == 1


@pytest.mark.parametrize("kept", [0, 1], ids=["none", "no-pod"])
def test_a_result_without_versions_is_refused(cluster, namespace, sizer, kept):
    Shop(cluster, namespace, pods=["a"])

    def edit(response):
        for result in response.results:
            del result.versions[kept:]

    with another_release(sizer.server, edit) as sizer.server:
        assert sizer.once().error == "refused"
    assert sizer.api.writes() == []


def test_an_api_that_is_down_is_a_doubt_and_one_that_is_absent_is_not(sparse_cluster, resizer):
    namespace = sparse_cluster.new_namespace()
    shop = Shop(sparse_cluster, namespace, from_vpa=True)
    sizer = resizer(sparse_cluster, namespace)
    # The API server itself answers 503 for this, as the Service does not exist.
    spec = {"group": "metrics.k8s.io", "version": "v1beta1"}
    spec |= {"service": {"namespace": namespace, "name": "metrics-server"}}
    spec |= {"groupPriorityMinimum": 100, "versionPriority": 100}
    kind = "apiregistration.k8s.io/v1", "APIService"
    metrics = sparse_cluster.create(manifest(*kind, "v1beta1.metrics.k8s.io", spec=spec))

    def registered():
        groups = sparse_cluster.request("GET", "/apis")["groups"]
        return "metrics.k8s.io" in [group["name"] for group in groups]

    eventually(registered, "the API to be registered")
    outcome = sizer.once(without_history=True)
    assert (outcome.withheld, shop.resources()) == ("advice", BEFORE)
    (doubt,) = outcome.doubts
    assert doubt.startswith("PodMetrics.metrics.k8s.io could not be listed")

    sparse_cluster.delete(metrics)
    eventually(lambda: not registered(), "the API to be gone")
    outcome = sizer.once()
    assert (outcome.error, outcome.doubts, shop.resources()) == ("refused", [], BEFORE)
    assert "deploy/crds/recommendations.yaml" in outcome.message
    assert writes(sizer.once(without_history=True)) == ["patch-workload web"]
    assert shop.resources() == AFTER
