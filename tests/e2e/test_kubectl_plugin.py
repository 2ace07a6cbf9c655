"""`kubectl kverdict`, started by a real kubectl, against real API servers."""

import json
import os
import shlex

import pytest

from kube import manifest
from processes import eventually, free_ports, tool
from support.command_line import (
    CREATED,
    deployment,
    health_check,
    limit_range,
    machine,
    node,
    recommendation,
    run,
    shoot,
    write_files,
)
from support.drains import budget, capi_machine, drain_finding, pod

CAPI = "cluster.x-k8s.io/v1beta2"
METAL3 = "infrastructure.cluster.x-k8s.io/v1beta1"
RBAC = "rbac.authorization.k8s.io"


@pytest.fixture
def plugin(binary, tmp_path):
    """Runs it with `kubeconfig`. A wrapper notes in `plugin.calls` how it ran kubectl."""
    kubectl = tool("kubectl")
    calls = tmp_path / "calls"
    script = f'#!/bin/sh\necho "$*" >> "{calls}"\nexec "{kubectl}" "$@"\n'
    (write_files(tmp_path / "bin", {"kubectl": script}) / "kubectl").chmod(0o755)
    path = os.pathsep.join([str(tmp_path / "bin"), str(binary.parent), os.environ["PATH"]])

    def start(kubeconfig, *flags, output="json"):
        variables = {"PATH": path, "KUBECONFIG": str(kubeconfig), "HOME": str(tmp_path)}
        return run([kubectl, "kverdict", "-o", output, *flags], env=variables)

    start.calls = lambda: [line.split() for line in calls.read_text().splitlines()]
    return start


def create(cluster, *objects):
    for obj in objects:
        cluster.create(obj)


def openshift_pool(namespace):
    """Machine `gone` has no Node."""
    machines = [machine(name, namespace) for name in ("up", "gone")]
    return [health_check("check", namespace), *machines, node("up")]


def capi_pool(namespace, **remediation):
    def condition(name):
        return {"type": name, "status": "True", "lastTransitionTime": CREATED}

    labels = {"cluster.x-k8s.io/cluster-name": "prod"}
    ready = {"conditions": [condition("ControlPlaneInitialized"), condition("InfrastructureReady")]}
    check = {"clusterName": "prod", "selector": {"matchLabels": labels}, "remediation": remediation}
    return [
        manifest(CAPI, "Cluster", "prod", namespace, status=ready),
        manifest(CAPI, "MachineHealthCheck", "capi", namespace, spec=check),
        *(
            manifest(
                *(CAPI, "Machine", name, namespace, {"labels": labels}),
                spec={"clusterName": "prod"},
                status={"nodeRef": {"name": name}},
            )
            for name in ("prod-up", "prod-gone")
        ),
    ]


def allow_limited_user(cluster, namespace, groups):
    rules = [{"apiGroups": groups, "resources": ["*"], "verbs": ["list"]}]
    binding = {
        "roleRef": {"apiGroup": RBAC, "kind": "Role", "name": "reader"},
        "subjects": [{"apiGroup": RBAC, "kind": "User", "name": "limited"}],
    }
    cluster.create(manifest(f"{RBAC}/v1", "Role", "reader", namespace, rules=rules))
    cluster.create(manifest(f"{RBAC}/v1", "RoleBinding", "reader", namespace, **binding))
    asked = {"namespace": namespace, "verb": "list", "group": groups[0], "resource": "machines"}
    review = {"spec": {"user": "limited", "resourceAttributes": asked}}
    path = "/apis/authorization.k8s.io/v1/subjectaccessreviews"
    eventually(lambda: cluster.request("POST", path, review)["status"]["allowed"], "the binding")


def test_it_only_reads_and_takes_a_full_list_of_nodes_as_complete(plugin, cluster, namespace):
    create(cluster, *openshift_pool(namespace))
    outcome = plugin(cluster.kubeconfig, "-n", namespace)
    assert (outcome.status, outcome.names, outcome.warnings) == (0, ["gone", "up", "check"], [])
    assert outcome.actions("check") == {"gone": "DELETE_MACHINE", "up": "NONE"}

    assert {call[0] for call in plugin.calls()} == {"api-resources", "get"}
    listed = [call[1] for call in plugin.calls() if call[0] == "get"]
    assert len(listed) == len(set(listed))
    assert listed[-1] == "nodes"
    assert not {"secrets", "pods"} & set(listed)


def test_a_forbidden_kind_is_a_warning_and_condemns_nothing(plugin, cluster, namespace):
    create(cluster, *openshift_pool(namespace))
    allow_limited_user(cluster, namespace, ["machine.openshift.io"])
    outcome = plugin(cluster.limited_kubeconfig, "-n", namespace, "--decision", "remediation")
    assert set(outcome.warning_rules) == {"input.kind-unreadable"}
    assert any("nodes is forbidden" in message for _, message in outcome.warnings)
    assert (outcome.status, outcome.result("check")["error"]["code"]) == (1, 9)


def test_a_workload_cluster_gives_the_nodes_of_cluster_api_only(
    plugin, cluster, workload_cluster, namespace
):
    create(cluster, *capi_pool(namespace), *openshift_pool(namespace))
    # Named like the Node that the other cluster lacks.
    create(workload_cluster, node("prod-up"), node("gone"))
    flags = ["-n", namespace, "--decision", "remediation"]
    assert plugin(cluster.kubeconfig, *flags).result("capi")["error"]["code"] == 9

    create(cluster, node("prod-gone"))
    both = plugin(cluster.kubeconfig, *flags, "--workload-kubeconfig", workload_cluster.kubeconfig)
    assert both.actions("capi") == {"prod-gone": "MARK_FOR_OWNER", "prod-up": "NONE"}
    assert both.actions("check") == {"gone": "DELETE_MACHINE", "up": "NONE"}

    flags += ["--workload-kubeconfig", workload_cluster.limited_kubeconfig]
    forbidden = plugin(cluster.kubeconfig, *flags)
    assert forbidden.result("capi")["error"]["code"] == 9
    assert "nodes of the workload cluster" in forbidden.warnings[0][1]


def test_a_drain_is_explained_from_the_named_cluster_by_a_command_that_runs(
    plugin, cluster, workload_cluster, namespace
):
    leaving = capi_machine("w", "prod", namespace)
    del leaving["metadata"]["deletionTimestamp"]
    leaving["metadata"]["finalizers"] = ["machine.cluster.x-k8s.io"]
    cluster.delete(cluster.create(leaving))
    shop = workload_cluster.new_namespace()
    held = budget("db", "db", shop)
    held["spec"]["selector"]["matchExpressions"] = [
        {"key": "app", "operator": "In", "values": ["db", "cache"]},
        {"key": "tier", "operator": "NotIn", "values": ["test"]},
        {"key": "app", "operator": "Exists"},
        {"key": "canary", "operator": "DoesNotExist"},
    ]
    pods = [
        ("db-0", "n0", "db", "True"),
        ("db-1", "n1", "db", "False"),
        ("web", "n1", "web", "True"),
    ]
    create(workload_cluster, node("n0"), held, *(pod(*each, shop) for each in pods))
    # The same Node in the other cluster, where nothing would hold it.
    create(cluster, node("n0"), pod("free", "n0", "db", namespace=namespace))

    flag = f"--workload-kubeconfig=prod={workload_cluster.kubeconfig}"
    outcome = plugin(cluster.kubeconfig, "-n", namespace, flag)
    finding = drain_finding(outcome, "w")
    assert (finding["rule"], outcome.warnings) == ("drain.budget-exhausted", [])
    assert f"{shop}/db" in finding["message"] and "db-1" in finding["message"]
    of_pods = [call for call in plugin.calls() if call[:2] == ["get", "pods"]]
    assert [any("selector=" in word for word in call) for call in of_pods] == [True, True]
    _, *words = shlex.split(finding["commands"][0]["line"])
    assert "db-1" in run([tool("kubectl"), *words]).out


def test_external_requests_are_listed_by_the_kind_that_a_check_names(plugin, cluster, namespace):
    template = {"apiVersion": METAL3, "kind": "Metal3RemediationTemplate", "name": "t"}
    create(cluster, *capi_pool(namespace, templateRef=template), node("prod-up"))
    create(cluster, manifest(METAL3, "Metal3Remediation", "prod-gone", namespace))
    outcome = plugin(cluster.kubeconfig, "-n", namespace, "--decision", "remediation")
    assert outcome.actions("capi") == {"prod-gone": "WAIT", "prod-up": "NONE"}


def test_a_shoot_finds_its_machines_in_another_namespace(plugin, cluster, namespace):
    control_plane, subject = cluster.new_namespace(), shoot("s", namespace, hibernating=True)
    subject["status"]["technicalID"] = control_plane
    create(
        cluster, subject, manifest("machine.sapcloud.io/v1alpha1", "Machine", "m", control_plane)
    )
    outcome = plugin(cluster.kubeconfig, "-n", namespace, "--decision", "mcm-replicas")
    assert outcome.result("s")["mcmReplicas"]["decidedBy"] == "mcm.machines-exist"


def test_a_recommendation_from_a_file_meets_the_live_limits(plugin, cluster, namespace, tmp_path):
    create(cluster, deployment("web", namespace), limit_range(namespace))
    files = write_files(tmp_path / "in", {"web.json": recommendation("web", namespace)})
    outcome = plugin(cluster.kubeconfig, "-n", namespace, "-f", files, "--decision", "restrictions")
    restrictions = outcome.result("web")["restrictions"]["restrictions"]
    assert [entry["rule"] for entry in restrictions] == ["system.limit-range"]


def test_a_machine_from_a_file_is_not_condemned_by_the_live_nodes(
    plugin, cluster, namespace, tmp_path
):
    create(cluster, health_check("check", namespace), machine("up", namespace), node("up"))
    files = write_files(tmp_path / "in", {"m.json": machine("elsewhere", namespace)})
    outcome = plugin(cluster.kubeconfig, "-n", namespace, "-f", files, "--decision", "remediation")
    assert outcome.result("check")["error"]["code"] == 9


def test_nodes_from_a_file_are_not_taken_for_a_full_list(plugin, cluster, namespace, tmp_path):
    create(cluster, *capi_pool(namespace))
    files = write_files(tmp_path / "in", {"node.json": node("prod-up")})
    flags = ["-n", namespace, "-f", files, "--decision", "remediation"]
    outcome = plugin(cluster.kubeconfig, *flags, output="text")
    assert outcome.status == 1
    assert "lacks the Node prod-gone" in outcome.out
    assert "--workload-kubeconfig" in outcome.err


def test_namespaces_and_contexts(plugin, cluster, namespace, tmp_path):
    other = cluster.new_namespace()
    create(cluster, machine("here", namespace), machine("there", other))
    config = json.loads(cluster.kubeconfig.read_text())
    context = {**config["contexts"][0]["context"], "namespace": other}
    config["contexts"].append({"name": "other; true", "context": context})
    kubeconfig = write_files(tmp_path, {"config": config}) / "config"

    only = ["--decision", "machine-phase", "--name", "here,there"]
    assert plugin(kubeconfig, *only).names == []
    assert plugin(kubeconfig, *only, "--context", "other; true").names == ["there"]
    assert sorted(plugin(kubeconfig, *only, "-A").names) == ["here", "there"]
    assert plugin(kubeconfig, "-A", "-n", namespace).status == 2


def test_a_cluster_that_serves_none_of_the_kinds(plugin, workload_cluster):
    outcome = plugin(workload_cluster.kubeconfig, "-A", output="text")
    assert outcome.status == 1
    assert "in all namespaces" in outcome.out
    assert "Nothing to decide" in outcome.err
    assert [call[0] for call in plugin.calls()] == ["api-resources"]


def test_an_unreachable_cluster(plugin, cluster, tmp_path):
    closed = f"https://127.0.0.1:{free_ports(1)[0]}"
    write_files(tmp_path, {"config": cluster.kubeconfig.read_text().replace(cluster.url, closed)})
    outcome = plugin(tmp_path / "config", "-A")
    assert (outcome.status, outcome.out) == (2, "")
    assert "kubectl cannot read the cluster" in outcome.err


def test_without_kubectl(binary, tmp_path):
    outcome = run([binary.parent / "kubectl-kverdict"], env={"PATH": str(tmp_path)})
    assert outcome.status == 2
    assert "cannot run kubectl from the PATH" in outcome.err


def test_a_report_names_the_cluster_and_no_file(plugin, cluster, namespace):
    create(cluster, *openshift_pool(namespace))
    markdown = plugin(cluster.kubeconfig, "-n", namespace, output="markdown").out
    assert f"- **Cluster:** e2e\n- **Scope:** namespace {namespace}\n" in markdown
    [log] = plugin(cluster.kubeconfig, "-n", namespace, output="sarif").json["runs"]
    assert {tuple(result["locations"][0]) for result in log["results"]} == {("logicalLocations",)}
