"""What the Python client sends for the objects that it is given."""

import copy
import datetime
import json

import pytest
from kubernetes import client, config, dynamic

import samples
import workloads
from kube import manifest
from kverdict import Input, _objects
from support.command_line import deployment
from support.krr import report, scan

SECRET = manifest("v1", "Secret", "token")
NAMED = {"metadata": {"name": "a"}}


def documents(objects):
    """What a server of release 0.1 is sent, which is nearly all."""
    return _objects.documents(_objects.entries(objects), Input()._to_send)


def sent(objects):
    return [json.loads(document) for document in documents(objects)]


def blank(model):
    return model.model_construct(**dict.fromkeys(model.attribute_map))


def test_every_form_of_an_object_is_sent_as_the_api_server_stores_it(cluster, namespace, tmp_path):
    probe = {"httpGet": {"port": 80}}
    app = workloads.container("app", limits={"cpu": "1"}) | {"livenessProbe": probe}
    web = workloads.workload("Deployment", "web", namespace, {"containers": [app]})
    cluster.kubectl("apply", "-f", "-", input=json.dumps(web))
    stored = cluster.get(web)
    untouched = copy.deepcopy(stored)

    expected = copy.deepcopy(stored)
    del expected["metadata"]["managedFields"]
    del expected["metadata"]["annotations"]["kubectl.kubernetes.io/last-applied-configuration"]
    assert sent(stored) == [expected]
    assert stored == untouched

    api = config.new_client_from_config(str(cluster.kubeconfig))
    models = client.AppsV1Api(api).list_namespaced_deployment(namespace)
    assert models.items[0].kind is None
    resources = dynamic.DynamicClient(api, cache_file=str(tmp_path / "cache")).resources
    instances = resources.get(api_version="apps/v1", kind="Deployment").get(namespace=namespace)
    raw = cluster.request("GET", f"/apis/apps/v1/namespaces/{namespace}/deployments")
    for form in (models, models.items, models.items[0], instances, instances.items, raw):
        assert json.loads(json.dumps(sent(form)).replace("+00:00", "Z")) == [expected]


@pytest.mark.parametrize(
    ("objects", "api_version", "kind"),
    [
        (client.V1Node(), "v1", "Node"),
        (blank(client.V1CronJob), "batch/v1", "CronJob"),
        (
            blank(client.V2HorizontalPodAutoscaler),
            "autoscaling/v2",
            "HorizontalPodAutoscaler",
        ),
        (blank(client.CoreV1Event), "v1", "Event"),
        (blank(client.EventsV1Event), "events.k8s.io/v1", "Event"),
        (type("Mine", (client.V1Pod,), {})(), "v1", "Pod"),
        (
            {"apiVersion": "a.example/v1", "kind": "ThingList", "items": [NAMED]},
            "a.example/v1",
            "Thing",
        ),
        ({"apiVersion": "a.example/v1", "kind": "AllowList"}, "a.example/v1", "AllowList"),
    ],
)
def test_the_type_comes_from_the_class_or_the_list(objects, api_version, kind):
    assert [(each["apiVersion"], each["kind"]) for each in sent(objects)] == [(api_version, kind)]


def test_a_list_without_items_is_empty():
    assert sent({"apiVersion": "v1", "kind": "List", "items": None}) == []


@pytest.mark.parametrize(
    ("objects", "text"),
    [
        ([samples.machine("a"), SECRET], r"objects\[1\]: a Secret"),
        (client.V1Secret(), "a Secret"),
        (client.V1SecretList(items=[client.V1Secret()]), r"objects\.items\[0\]: a Secret"),
        ({"apiVersion": "v1", "kind": "SecretList", "items": [NAMED]}, "a Secret"),
        ({"kind": "List", "items": [{"kind": "List", "items": [SECRET]}]}, "a Secret"),
        ({"items": [SECRET]}, "a Secret"),
        (NAMED, "has no kind"),
        ({"apiVersion": "v1", "kind": "List", "items": [{"kind": "Machine"}]}, "has no apiVersion"),
        (client.V1Lease(), "has no apiVersion"),
        (client.V1Node(api_version="v1", kind="Node").to_dict(), "snake_case"),
        (samples.machine("a", lastUpdated=datetime.datetime(2026, 1, 1)), "no time zone"),
        (samples.machine("a", load=float("nan")), "objects: Out of range"),
        (samples.machine("a", load={1}), "objects: a set has no JSON form"),
    ],
)
def test_refused(objects, text):
    with pytest.raises(ValueError, match=text):
        sent(objects)


@pytest.mark.parametrize("item", [json.dumps(SECRET), None])
def test_only_objects_are_taken(item):
    with pytest.raises(TypeError, match=r"objects\[0\]: expected a Kubernetes object"):
        sent([item])


def test_only_the_scans_of_a_krr_report_are_sent():
    parts = list(documents(report(*[scan(f"w{i}", labels={"a": "hunter2"}) for i in range(2500)])))
    assert len(parts) == 3 and "hunter2" not in "".join(parts)


def test_totals_are_joined_across_messages(verdicts):
    namespaces = [f"{'n' * 200}{i}" for i in range(4000)]
    scans = report(*(scan(namespace=name) for name in namespaces))
    answer = verdicts.decide_objects([scans, *(deployment("web", name) for name in namespaces)])
    assert [each.namespace for each in answer.namespace_totals] == sorted(namespaces)
    assert answer.totals.effective.cpu_millicores == 4000 * 250


def test_a_large_krr_report_of_several_clusters_is_skipped(verdicts):
    scans = report(*(scan(f"w{i}") for i in range(1000)), scan(cluster=None))
    answer = verdicts.decide_objects([scans, deployment("web")])
    assert (answer.results, answer.totals) == ([], None)
    assert [warning.rule for warning in answer.warnings] == ["input.krr-skipped"]
