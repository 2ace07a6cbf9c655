"""What a real API server lets the exporter's account do under the chart's RBAC."""

import grpc
import pytest

from chart import EXPORTER, install_exporter_rights, render
from kverdict.v1 import service_pb2, service_pb2_grpc
from processes import eventually

DECISIONS = ["remediation", "machine-phase", "mcm-replicas", "restrictions"]
NOT_READ = {
    # The core group serves the same Events.
    ("events.k8s.io", "events"),
    # Only the policy review reads it, which the exporter does not ask for.
    ("autoscaling.openshift.io", "machineautoscalers"),
}


@pytest.fixture(scope="module")
def kinds(server):
    """The kinds that the server reads and an API server can have."""
    with grpc.insecure_channel(server.address) as channel:
        request = service_pb2.DecideObjectsRequest(describe_input=True)
        (response,) = service_pb2_grpc.DecisionServiceStub(channel).DecideObjects(iter([request]))
    return [kind for kind in response.input_description.kinds if kind.resource]


@pytest.fixture
def install(cluster, namespace, tmp_path):
    """Installs the rights, and returns a function that asks whether they allow a request."""

    def may(verb, group, resource, **more):
        spec = {
            "user": f"system:serviceaccount:{namespace}:{EXPORTER}",
            "resourceAttributes": {"verb": verb, "group": group, "resource": resource, **more},
        }
        path = "/apis/authorization.k8s.io/v1/subjectaccessreviews"
        return cluster.request("POST", path, {"spec": spec})["status"]["allowed"]

    def with_values(**values):
        objects = render({"exporter": {"enabled": True, **values}}, namespace)
        install_exporter_rights(cluster, objects, tmp_path)
        first = objects[f"ClusterRole/{namespace}:{EXPORTER}"]["rules"][0]
        eventually(lambda: may("list", first["apiGroups"][0], first["resources"][0]), "the role")
        return may

    return with_values


def test_it_may_list_what_the_server_reads(install, kinds):
    may = install()
    resources = {(kind.group, kind.resource) for kind in kinds}
    assert {resource for resource in resources if not may("list", *resource)} == NOT_READ


@pytest.mark.parametrize("decision", DECISIONS)
def test_one_decision_gets_what_it_needs(install, kinds, decision):
    may = install(decisions=[decision])
    name = "DECISION_" + decision.upper().replace("-", "_")
    needed = {(kind.group, kind.resource) for kind in kinds if name in kind.needed_by} - NOT_READ
    assert needed
    assert [r for r in needed if not (may("list", *r) and may("watch", *r))] == []
    assert may("list", "batch", "jobs") == (decision == "restrictions")
    assert may("list", "core.gardener.cloud", "shoots") == (decision == "mcm-replicas")


def test_it_is_granted_nothing_but_reading_those_kinds(kinds):
    objects = render({"exporter": {"enabled": True, "rbac": {"providers": []}}})
    (role,) = (obj for obj in objects.values() if obj["kind"].endswith("Role"))
    for rule in role["rules"]:
        assert set(rule["verbs"]) <= {"list", "watch"}
        granted = {(group, name) for group in rule["apiGroups"] for name in rule["resources"]}
        assert granted <= {(kind.group, kind.resource) for kind in kinds}


def test_it_reads_no_secret_unless_workload_clusters_are_on(install, namespace):
    may = install(workloadClusters={"namespaces": {namespace: "all"}})
    for verb in ("get", "list", "watch"):
        assert not may(verb, "", "secrets", namespace=namespace, name="prod-kubeconfig")
    assert not may("delete", "infrastructure.cluster.x-k8s.io", "awsmachines")


def test_it_gets_only_the_kubeconfigs_that_are_named(install, cluster, namespace):
    named, whole = cluster.new_namespace(), cluster.new_namespace()
    may = install(workloadClusters={"enabled": True, "namespaces": {named: ["prod"], whole: "all"}})

    def may_get(where, name):
        return may("get", "", "secrets", namespace=where, name=name)

    eventually(
        lambda: may_get(named, "prod-kubeconfig") and may_get(whole, "a-kubeconfig"), "roles"
    )
    assert not may_get(named, "prod-ca") and not may_get(named, "other-kubeconfig")
    assert not may_get(namespace, "prod-kubeconfig")
    assert not may("list", "", "secrets", namespace=whole)


def test_an_empty_list_of_clusters_is_not_taken_for_all():
    clusters = {"enabled": True, "namespaces": {"fleet": []}}
    with pytest.raises(AssertionError, match=r"(?s)schema.*fleet"):
        render({"exporter": {"enabled": True, "workloadClusters": clusters}})
