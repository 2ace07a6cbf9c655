"""What the plugin lists, and from which cluster, seen by a stand-in for kubectl."""

import json
import sys

import pytest

from support.command_line import (
    CREATED,
    NOW,
    deployment,
    explain,
    health_check,
    machine,
    node,
    recommendation,
    run,
)
from support.drains import CAPI, budget, capi_machine, drain_finding, pod

# It answers from a file for each kubeconfig. Selectors are for the real API server, in tests/e2e.
STAND_IN = """#!{python}
import json, pathlib, sys
flags = dict(word.split("=", 1) for word in sys.argv if word.startswith("--") and "=" in word)
name, here = flags.get("--kubeconfig", "own"), pathlib.Path(sys.argv[0]).parent
if not (here / name).exists():
    sys.exit("connection refused")
cluster = json.loads((here / name).read_text())
if sys.argv[1] == "api-resources":
    for version, kind, namespaced in cluster["kinds"].values():
        print(kind.lower() + "s", version, namespaced, kind)
    sys.exit()
resource = sys.argv[2].split(".")[0]
narrowed = flags.get("--field-selector") or flags.get("--selector")
with open(here / "calls", "a") as log:
    print(json.dumps([name, resource, narrowed]), file=log)
if resource in cluster["fails"]:
    sys.exit(cluster["fails"][resource])
def listed(each):
    spec, metadata = each.get("spec", {{}}), each["metadata"]
    marks = [f"spec.nodeName={{spec.get('nodeName')}}"]
    marks += [f"{{key}}={{value}}" for key, value in metadata.get("labels", {{}}).items()]
    return (
        [each["apiVersion"], each["kind"]] == cluster["kinds"][sys.argv[2]][:2]
        and flags.get("--namespace") in (None, metadata.get("namespace"))
        and narrowed in (None, *marks)
    )
items = [each for each in cluster["objects"] if listed(each)]
print(json.dumps(dict(apiVersion="v1", items=items, kind="List")))
"""
SERVED = [
    *(("v1", kind) for kind in ("Node", "Pod", "Namespace", "Event", "PersistentVolume", "Secret")),
    ("policy/v1", "PodDisruptionBudget"),
    ("apps/v1", "DaemonSet"),
    ("storage.k8s.io/v1", "VolumeAttachment"),
    (CAPI, "MachineSet"),
    (CAPI, "MachineDrainRule"),
    ("controlplane.cluster.x-k8s.io/v1beta2", "KubeadmControlPlane"),
]
GLOBAL = {"Node", "Namespace", "PersistentVolume", "VolumeAttachment"}
FORBIDDEN = "Error from server (Forbidden): no"


@pytest.fixture
def plugin(binary, tmp_path):
    """`clusters` has the objects behind each kubeconfig. `plugin.lists` has the last run's."""
    (tmp_path / "kubectl").write_text(STAND_IN.format(python=f"{sys.executable} -IS"))
    (tmp_path / "kubectl").chmod(0o755)

    def start(clusters, *flags, fails=None, output="json"):
        for name, objects in clusters.items():
            kinds = {}
            for version, kind in SERVED + [(each["apiVersion"], each["kind"]) for each in objects]:
                resource = f"{kind.lower()}s.{version.rpartition('/')[0]}".rstrip(".")
                kinds[resource] = [version, kind, str(kind not in GLOBAL).lower()]
            state = {"kinds": kinds, "objects": objects, "fails": fails or {}}
            (tmp_path / name).write_text(json.dumps(state))
        (tmp_path / "calls").write_text("")
        command = [binary.parent / "kubectl-kverdict", "-A", "-o", output, "--now", NOW, *flags]
        outcome = run(command, env={"PATH": str(tmp_path)}, cwd=tmp_path)
        calls = (tmp_path / "calls").read_text().splitlines()
        start.lists = [tuple(json.loads(line)) for line in calls]
        start.resources = {resource for _, resource, _ in start.lists}
        return outcome

    return start


def given(*values):
    return [f"--workload-kubeconfig={value}" for value in values]


def shop(node_name, held_by):
    """A Node whose Pod the budget `held_by` holds, and Pods that have nothing to do with it."""
    return [
        node(node_name),
        pod("db-0", node_name, "db"),
        pod("db-1", "elsewhere", "db", ready="False"),
        pod("web-0", "elsewhere", "web"),
        budget(held_by, "db"),
        budget("web", "web"),
    ]


def test_a_healthy_cluster_costs_no_list_for_causes(plugin):
    own = [health_check(), machine("a"), *shop("a", "db")]
    assert plugin({"own": own}).status == 0
    assert plugin.resources == {"machinehealthchecks", "machines", "nodes", "events"}
    plugin({"own": own}, "--all-subjects")
    assert {"machinesets", "kubeadmcontrolplanes"} <= plugin.resources
    assert not {"pods", "poddisruptionbudgets"} & plugin.resources


@pytest.mark.parametrize("flags", [[], ["--decision", "machine-phase"]])
def test_a_sick_machines_health_check_is_listed_once(plugin, flags):
    outcome = plugin({"own": [health_check(), machine("a"), node("a", ready="False")]}, *flags)
    rules = {finding["rule"] for finding in outcome.result("a")["machinePhase"]["findings"]}
    assert "cause.unhealthy" in rules and "cause.unwatched" not in rules
    assert [resource for _, resource, _ in plugin.lists].count("machinehealthchecks") == 1
    assert ("check" in outcome.names) == (not flags)


@pytest.mark.parametrize("flags", [[], ["--decision", "machine-phase"]])
def test_a_machine_is_not_called_unwatched_if_health_checks_are_forbidden(plugin, flags):
    own = [health_check(), machine("a"), node("a", ready="False")]
    outcome = plugin({"own": own}, *flags, fails={"machinehealthchecks": FORBIDDEN})
    rules = {finding["rule"] for finding in outcome.result("a")["machinePhase"]["findings"]}
    assert "cause.unobserved" in rules and "cause.unwatched" not in rules


def test_a_drain_lists_only_the_pods_on_its_node_and_under_their_budgets(plugin):
    clusters = {"own": [capi_machine("w", "prod")], "w.conf": shop("n0", "db")}
    finding = drain_finding(plugin(clusters, *given("w.conf")), "w")
    assert finding["rule"] == "drain.budget-exhausted"
    assert "db-1" in finding["message"]
    assert [each for each in plugin.lists if each[1] == "pods"] == [
        ("w.conf", "pods", "spec.nodeName=n0"),
        ("w.conf", "pods", "app=db"),
    ]
    assert ("own", "machinedrainrules", None) in plugin.lists
    assert not {"volumeattachments", "persistentvolumes", "secrets"} & plugin.resources


def test_volumes_are_listed_for_a_machine_that_waits_for_them(plugin):
    waiting = capi_machine("w", "prod")
    condition = {"type": "Deleting", "status": "True", "reason": "WaitingForVolumeDetach"}
    waiting["status"]["conditions"] = [condition]
    plugin({"own": [waiting], "w.conf": shop("n0", "db")}, *given("w.conf"))
    assert ("w.conf", "volumeattachments", None) in plugin.lists


def test_no_pod_is_listed_where_the_node_is_not(plugin):
    plugin({"own": [capi_machine("w", "prod"), *shop("other", "db")]})
    assert "pods" not in plugin.resources


def three_clusters():
    """Each has a Node, Pods and a namespace of the same names."""
    local = machine("n0")
    local["metadata"]["deletionTimestamp"] = CREATED
    machines = [capi_machine("a", "one"), capi_machine("b", "two"), local]
    return {
        "own": [*machines, *shop("n0", "of-own")],
        "1.conf": shop("n0", "of-one"),
        "2 .conf": shop("n0", "of-two"),
    }


@pytest.mark.parametrize("first", ["one=1.conf", "fleet/one=1.conf", "1.conf"])
def test_clusters_never_mix_and_commands_name_their_kubeconfig(plugin, first):
    outcome = plugin(three_clusters(), *given(first, "two=2 .conf"))
    assert (outcome.names, outcome.warnings) == (["a", "b", "n0"], [])
    for name, held_by, start in [
        ("a", "of-one", "kubectl --kubeconfig 1.conf "),
        ("b", "of-two", "kubectl --kubeconfig '2 .conf' "),
        ("n0", "of-own", "kubectl "),
    ]:
        finding = drain_finding(outcome, name)
        related = finding["relatedObjects"]
        assert [x["name"] for x in related if x["kind"] == "PodDisruptionBudget"] == [held_by]
        line = finding["commands"][0]["line"]
        assert line.startswith(start) and line in finding["remedy"]
        assert line.count("--kubeconfig") == start.count("--kubeconfig")


def test_a_file_that_could_be_either_cluster_goes_into_no_command(plugin):
    clusters = three_clusters()
    assert "1.conf" not in plugin(clusters, *given("1.conf")).out
    clusters["1.conf"][0]["metadata"]["annotations"] = {"cluster.x-k8s.io/cluster-name": "one"}
    outcome = plugin(clusters, *given("1.conf"))
    assert ["1.conf" in json.dumps(outcome.result(name)) for name in "ab"] == [True, False]


def test_a_named_cluster_that_is_down_hides_no_other(plugin):
    outcome = plugin(three_clusters(), *given("one=1.conf", "two=down", "tree=1.conf"))
    assert drain_finding(outcome, "a")["rule"] == "drain.budget-exhausted"
    assert "of-own" not in json.dumps(outcome.result("b"))
    assert outcome.warning_rules == ["input.kind-unreadable"]
    assert "workload cluster two" in outcome.warnings[0][1]
    assert "belongs to a Cluster tree" in " ".join(outcome.err.split())


def test_a_plain_file_may_have_an_equals_sign_in_its_name(plugin):
    clusters = {"own": [capi_machine("w", "prod")], "a=b": shop("n0", "db")}
    assert drain_finding(plugin(clusters, *given("a=b")), "w")["rule"] == "drain.budget-exhausted"


@pytest.mark.parametrize(
    ("values", "error"),
    [
        (["x", "y"], "only one file may go without a name"),
        (["prod=x", "prod=y"], "given twice"),
        (["prod=x", "fleet/prod=y"], "given twice"),
        (["prod="], "lacks the file"),
        (["prod=x"], "could be fleet/prod or lab/prod"),
    ],
)
def test_an_unclear_kubeconfig_is_refused(plugin, values, error):
    own = [capi_machine("a", "prod"), capi_machine("b", "prod", "lab")]
    outcome = plugin({"own": own}, *given(*values))
    assert outcome.status == 2 and error in outcome.err


@pytest.mark.parametrize("failure", [FORBIDDEN, "timed out"])
@pytest.mark.parametrize("resource", ["poddisruptionbudgets", "namespaces", "machinesets"])
def test_a_companion_that_cannot_be_listed_withholds_nothing(plugin, resource, failure):
    sick = node("a", ready="False")
    own = [
        health_check(),
        machine("a"),
        sick,
        *shop("a", "db")[1:],
        deployment("web"),
        recommendation("web"),
    ]
    whole = plugin({"own": own}, "--all-subjects")
    outcome = plugin({"own": own}, "--all-subjects", fails={resource: failure})
    assert outcome.warning_rules == ["input.kind-unreadable"]
    assert outcome.actions("check") == {"a": "DELETE_MACHINE"}
    assert outcome.result("web") == whole.result("web")


def test_pods_that_cannot_be_listed_leave_the_drain_unobserved(plugin):
    clusters = {"own": [capi_machine("w", "prod")], "w.conf": shop("n0", "db")}
    outcome = plugin(clusters, *given("w.conf"), fails={"pods": FORBIDDEN})
    assert drain_finding(outcome, "w")["rule"] == "drain.unobserved"
    assert "poddisruptionbudgets" not in plugin.resources


def capi_pool():
    """A Machine that never got its Node, under a health check."""
    ready = [
        {"type": name, "status": "True", "lastTransitionTime": CREATED}
        for name in ("ControlPlaneInitialized", "InfrastructureReady")
    ]
    sick = capi_machine("w", "prod")
    del sick["metadata"]["deletionTimestamp"]
    owner = {"apiVersion": CAPI, "kind": "MachineSet", "name": "md", "uid": "1", "controller": True}
    sick["metadata"]["ownerReferences"] = [owner]
    sick["status"] = {}
    prod = {"apiVersion": CAPI, "metadata": {"name": "prod", "namespace": "fleet"}}
    selector = {"matchLabels": sick["metadata"]["labels"]}
    check = {"kind": "MachineHealthCheck", "spec": {"clusterName": "prod", "selector": selector}}
    return [{**prod, "kind": "Cluster", "status": {"conditions": ready}}, {**prod, **check}, sick]


def test_owners_and_provider_objects_are_listed_for_a_machine_that_needs_them(plugin):
    *others, sick = capi_pool()
    provider = {"apiVersion": "infrastructure.cluster.x-k8s.io/v1beta2", "kind": "DockerMachine"}
    others.append({**provider, "metadata": {"name": "w", "namespace": "fleet"}})
    reference = {"apiGroup": "infrastructure.cluster.x-k8s.io", "kind": "DockerMachine"}
    sick["spec"]["infrastructureRef"] = {**reference, "name": "w"}
    sick["spec"]["bootstrap"] = {"configRef": {"apiVersion": "v1", "kind": "Secret", "name": "w"}}
    metadata = {"name": "md", "namespace": "fleet", "uid": "1"}
    owner = {"apiVersion": CAPI, "kind": "MachineSet", "metadata": metadata}
    own = [*others, sick, {**owner, "spec": {"clusterName": "prod"}}]
    outcome = plugin({"own": own})
    assert outcome.actions("prod") == {"w": "MARK_FOR_OWNER"}
    assert {"machinesets", "dockermachines"} <= plugin.resources
    assert "secrets" not in plugin.resources
    assert outcome.result("w") == explain(own, "--nodes-complete").result("w")

    sick["metadata"]["creationTimestamp"] = NOW
    plugin({"own": own})
    assert "dockermachines" in plugin.resources and "machinesets" not in plugin.resources


def test_the_hint_is_for_missing_nodes_and_not_for_a_doubt(plugin):
    *others, sick = capi_pool()
    unlinked = node("n0")
    unlinked["spec"] = {"providerID": "x://0"}
    sick["spec"]["providerID"] = "x://0"
    outcome = plugin({"own": [*others, sick, unlinked]})
    answer = outcome.result("prod")["remediation"]
    doubt = next(each for each in answer["findings"] if each["rule"] == "input.in-doubt")
    assert answer["advisory"] and "--workload-kubeconfig" not in outcome.err
    assert doubt["commands"][0]["line"].startswith("kubectl get machines.cluster.x-k8s.io")

    sick["status"] = {"nodeRef": {"name": "absent"}}
    assert "--workload-kubeconfig FILE" in plugin({"own": [*others, sick]}).err


@pytest.mark.parametrize(
    ("flags", "stuck"),
    [
        ([], [True, False]),
        (["--stuck-after=100h"], [False, False]),
        (["--deletion-stuck-after=179m"], [True, True]),
        (["--deletion-stuck-after=181m"], [True, False]),
    ],
)
def test_each_threshold_moves_only_its_own_wait(plugin, flags, stuck):
    own = [machine("new", joined=False), capi_machine("old", "prod")]
    for outcome in (plugin({"own": own}, *flags), explain(own, *flags)):
        phases = [outcome.result(name)["machinePhase"] for name in ("new", "old")]
        assert [phase.get("stuck", False) for phase in phases] == stuck


@pytest.mark.parametrize("value", ["0s", "-1h", "soon"])
def test_a_threshold_that_is_no_duration_is_refused_before_any_list(plugin, value):
    outcome = plugin({"own": []}, f"--deletion-stuck-after={value}")
    assert outcome.status == 2 and "--deletion-stuck-after" in outcome.err
    assert plugin.lists == []
