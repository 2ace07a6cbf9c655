"""`what-if` and `diff`."""

import copy
import json
import re
import sys

import pytest
import yaml

from support.binary import ROOT
from support.command_line import (
    CREATED,
    NOW,
    OPENSHIFT,
    as_list,
    deployment,
    health_check,
    kverdict,
    limit_range,
    machine,
    node,
    recommendation,
    run,
    shoot,
    write_files,
)

CAPI = "cluster.x-k8s.io/v1beta2"


def manifest(api_version, kind, name, namespace=None, **body):
    metadata = {"name": name, **({"namespace": namespace} if namespace else {})}
    metadata |= body.pop("metadata", {})
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **body}


def condition(kind, status="True"):
    return {"type": kind, "status": status, "lastTransitionTime": CREATED}


def cluster():
    """Zone b has two of three masters, and two of three workers."""
    objects = []
    for role, limit, timeout in (("master", 1, "5m"), ("worker", 2, "10m")):
        check = health_check(f"{role}s", max_unhealthy=limit)
        check["spec"]["selector"] = {"matchLabels": {"role": role}}
        check["spec"]["unhealthyConditions"][0] |= {"status": "Unknown", "timeout": timeout}
        check["status"] = {"expectedMachines": 3, "currentHealthy": 3, "remediationsAllowed": limit}
        objects.append(check)
        for index, zone in enumerate("abb"):
            member = machine(f"{role}-{index}", zone=zone)
            member["metadata"]["labels"]["role"] = role
            objects += [member, node(f"{role}-{index}")]
    return objects


def database():
    """Its budget allows one eviction, and it has a Pod on each worker."""
    pods = [
        manifest(
            "v1",
            "Pod",
            f"db-{index}",
            "shop",
            metadata={"labels": {"app": "db"}},
            spec={"nodeName": f"worker-{index}"},
            status={"phase": "Running", "conditions": [condition("Ready")]},
        )
        for index in range(3)
    ]
    counts = {"expectedPods": 3, "currentHealthy": 3, "desiredHealthy": 2, "disruptionsAllowed": 1}
    spec = {"minAvailable": 2, "selector": {"matchLabels": {"app": "db"}}}
    budget = manifest("policy/v1", "PodDisruptionBudget", "db", "shop", spec=spec, status=counts)
    return [*pods, budget]


def control_plane():
    """Three members of a KubeadmControlPlane, under a health check without a limit."""
    owner = {
        "apiVersion": "controlplane.cluster.x-k8s.io/v1beta2",
        "kind": "KubeadmControlPlane",
        "name": "cp",
    }
    reference = {"apiGroup": "controlplane.cluster.x-k8s.io", "kind": owner["kind"], "name": "cp"}
    checks = {"unhealthyNodeConditions": [{"type": "Ready", "status": "Unknown"}]}
    checks["unhealthyNodeConditions"][0]["timeoutSeconds"] = 300
    label = {"cluster.x-k8s.io/control-plane": ""}
    parts = ["EtcdMember", "EtcdPod", "APIServerPod", "ControllerManagerPod", "SchedulerPod"]
    objects = [
        manifest(
            CAPI,
            "Cluster",
            "prod",
            "fleet",
            spec={"controlPlaneRef": reference, "controlPlaneEndpoint": {"host": "a", "port": 1}},
            status={
                "initialization": {"infrastructureProvisioned": True},
                "conditions": [
                    condition("InfrastructureReady"),
                    condition("ControlPlaneInitialized"),
                ],
            },
        ),
        manifest(
            owner["apiVersion"],
            owner["kind"],
            "cp",
            "fleet",
            spec={"replicas": 3, "version": "v1.33.0", "kubeadmConfigSpec": {}},
            status={"initialization": {"controlPlaneInitialized": True}},
        ),
        manifest(
            CAPI,
            "MachineHealthCheck",
            "cp",
            "fleet",
            spec={"clusterName": "prod", "selector": {"matchLabels": label}, "checks": checks},
        ),
    ]
    for name in ("cp-0", "cp-1", "cp-2"):
        metadata = {
            "creationTimestamp": CREATED,
            "labels": {
                "cluster.x-k8s.io/cluster-name": "prod",
                "cluster.x-k8s.io/control-plane": "",
            },
            "ownerReferences": [{**owner, "controller": True}],
        }
        status = {
            "phase": "Running",
            "nodeRef": {"name": name},
            "initialization": {"infrastructureProvisioned": True},
            "conditions": [condition(f"{part}Healthy") for part in parts],
        }
        spec = {"clusterName": "prod", "providerID": f"test://{name}"}
        member = manifest(CAPI, "Machine", name, "fleet", metadata=metadata, spec=spec)
        objects += [member | {"status": status}, node(name)]
    return objects


@pytest.fixture
def what_if(tmp_path):
    def start(objects, *flags, edit=None, output="json"):
        write_files(tmp_path, {"dump.json": as_list(objects), "edit.json": edit or ""})
        edits = [] if edit is None else ["--with", tmp_path / "edit.json"]
        dump = tmp_path / "dump.json"
        return kverdict("what-if", "-f", dump, "--now", NOW, "-o", output, *edits, *flags)

    return start


@pytest.fixture
def diff(tmp_path):
    def start(old, new, *flags):
        write_files(tmp_path, {"old.json": as_list(old), "new.json": as_list(new)})
        return kverdict("diff", tmp_path / "old.json", tmp_path / "new.json", "-o", "json", *flags)

    return start


def changes(step):
    return {change["subject"]["name"]: change for change in step["changes"]}


def differences(change):
    return {each["what"]: (each["before"], each["after"]) for each in change["differences"]}


def rules(change, which="newFindings"):
    return [finding.get("rule") for finding in change[which]]


def named(objects, kind, name):
    return next(o for o in objects if (o["kind"], o["metadata"]["name"]) == (kind, name))


def test_a_failed_zone_has_a_step_for_each_timer(what_if):
    first, masters, workers = what_if(cluster(), "--fail-zone", "b").json["steps"]
    assert [step["title"] for step in (first, masters, workers)] == [
        "At once",
        "After 5m1s",
        "After 10m1s",
    ]
    assert "health check masters would be blocked, with 2 of 3 not healthy" in first["summary"]
    assert "deleted" not in json.dumps([first, masters])
    assert "2 Machines would be deleted: worker-1 and worker-2" in workers["summary"]
    assert "remediation.status-differs" not in rules(changes(first)["masters"])


@pytest.mark.parametrize(("after", "deleted"), [("9m", False), ("11m", True)])
def test_after_shows_one_moment(what_if, after, deleted):
    (step,) = what_if(cluster(), "--fail-node", "worker-0", "--after", after).json["steps"]
    assert ("1 Machine would be deleted: worker-0" in step["summary"]) == deleted


def test_a_node_that_is_unreachable_already_keeps_its_timer(what_if):
    objects = cluster()
    named(objects, "Node", "worker-0").update(node("worker-0", "Unknown", "2026-03-10T11:53:00Z"))
    steps = what_if(objects, "--fail-node", "worker-0,worker-1").json["steps"]
    assert steps[-1]["title"] == "After 10m1s"
    (step,) = what_if(objects, "--fail-node", "worker-0", "--after", "4m").json["steps"]
    assert "1 Machine would be deleted: worker-0" in step["summary"]


@pytest.mark.parametrize(("nodes", "held"), [("worker-1", False), ("worker-1,worker-2", True)])
def test_a_budget_counts_the_pods_that_fail_with_their_nodes(what_if, nodes, held):
    last = what_if([*cluster(), *database()], "--fail-node", nodes).json["steps"][-1]
    assert ("drain.pod-unready" if held else "drain.clear") in rules(changes(last)["worker-1"])
    assert any("by a disruption budget" in clause for clause in last["summary"]) == held


@pytest.mark.parametrize(
    ("nodes", "rule"), [("cp-0", "owner.etcd-unconfirmed"), ("cp-0,cp-1", "owner.quorum")]
)
def test_a_control_plane_counts_the_members_that_fail_with_their_nodes(what_if, nodes, rule):
    last = what_if(control_plane(), "--fail-node", nodes).json["steps"][-1]
    assert rule in rules(changes(last)["cp-0"])
    held = any("held back by the owner" in clause for clause in last["summary"])
    assert held == (rule == "owner.quorum")


def test_a_node_that_no_check_watches_is_told(what_if):
    objects = [*cluster(), machine("loner"), node("loner")]
    last = what_if(objects, "--fail-node", "loner").json["steps"][-1]
    assert "1 Machine would be repaired by no health check: loner" in last["summary"]


def test_a_check_without_an_answer_does_not_pass_for_unaffected(what_if):
    objects = cluster()
    named(objects, "MachineHealthCheck", "workers")["spec"]["maxUnhealthy"] = {}
    outcome = what_if(objects, "--fail-zone", "b")
    assert outcome.status == 1
    assert "no answer for MachineHealthCheck/workers" in outcome.json["caveats"][-1]


def test_an_edit_and_an_outage_combine(what_if):
    edit = manifest(OPENSHIFT, "MachineHealthCheck", "workers", "pool", spec={"maxUnhealthy": 1})
    outcome = what_if(cluster(), "--fail-zone", "b", edit=edit)
    assert "MachineHealthCheck pool/workers has spec.maxUnhealthy" in outcome.json["assumptions"][0]
    workers = changes(outcome.json["steps"][0])["workers"]
    assert differences(workers)["Remediation"] == ("allowed", "blocked")
    assert "deleted" not in json.dumps(outcome.json["steps"])


def test_hibernation_can_be_turned_on(what_if):
    edit = {key: value for key, value in shoot("dev", hibernating=True).items() if key != "status"}
    (step,) = what_if([shoot("dev")], edit=edit).json["steps"]
    assert differences(changes(step)["dev"])["State"] == ("awake", "hibernating")


def test_a_limit_range_can_be_tightened(what_if):
    loose = limit_range()
    loose["spec"]["limits"][0]["min"]["cpu"] = "10m"
    objects = [deployment("web"), recommendation("web"), loose]
    (step,) = what_if(objects, edit=limit_range()).json["steps"]
    assert differences(changes(step)["web"])["app cpu request, effective"] == ("250m", "1")


def test_a_quota_can_be_tightened(what_if):
    wish = recommendation("web")
    wish["spec"]["containers"][0]["requests"]["cpu"] = "2"
    edit = manifest("v1", "ResourceQuota", "cap", "shop", spec={"hard": {"requests.cpu": "1200m"}})
    roomy = {"hard": {"requests.cpu": "100"}}
    quota = edit | {"spec": roomy, "status": roomy | {"used": {"requests.cpu": "1"}}}
    (step,) = what_if([deployment("web"), wish, quota], edit=edit).json["steps"]
    assert any("quota" in rule for rule in rules(changes(step)["web"]))


def check_edit(name="workers", **body):
    return manifest(OPENSHIFT, "MachineHealthCheck", name, "pool", **body)


@pytest.mark.parametrize(
    ("flags", "edit", "message"),
    [
        ([], None, "needs --fail-zone, --fail-node, --with or --after"),
        (["--fail-zone", "c"], None, 'zone "c"; it has a, b'),
        (["--fail-node", "x"], None, 'no Node "x"; it has master-0, master-1, master-2, worker-0'),
        (["--after", "soon"], None, '--after: "soon" is not a duration'),
        ([], check_edit("x", spec={"maxUnhealthy": 1}), "it has pool/masters, pool/workers"),
        ([], check_edit(spec={"maxUnhealty": 1}), "no decision reads spec.maxUnhealty"),
        ([], check_edit(metadata={"annotations": {"a": "b"}}), "reads metadata.annotations.a"),
        ([], check_edit(), "sets no field"),
        ([], {"spec": {"maxUnhealthy": 1}}, "needs apiVersion, kind and metadata.name"),
        ([], manifest("v1", "ConfigMap", "c", data={"a": "b"}), "no decision reads data.a"),
        ([], "", "holds no edit"),
    ],
)
def test_what_cannot_be_supposed_is_refused(what_if, flags, edit, message):
    outcome = what_if(cluster(), *flags, edit=edit)
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err


def test_a_list_that_differs_only_in_what_nothing_reads_is_refused(what_if):
    edit = deployment("web")
    edit["spec"]["template"]["spec"]["containers"][0]["workingDir"] = "/other"
    objects = [deployment("web"), recommendation("web")]
    outcome = what_if(objects, edit=edit)
    assert outcome.status == 2
    assert "no decision reads spec.template.spec.containers[].workingDir" in outcome.err
    edit["spec"]["template"]["spec"]["containers"][0]["resources"]["requests"]["cpu"] = "2"
    assert changes(what_if(objects, edit=edit).json["steps"][0]).keys() == {"web"}


def test_a_supposition_is_marked_and_holds_nothing_to_act_on(what_if):
    objects = [*cluster(), *database(), deployment("web"), recommendation("web")]
    outputs = {
        output: what_if(objects, "--fail-zone", "b", "-v", output=output).out
        for output in ("text", "json", "yaml", "markdown", "sarif", "html")
    }
    assert all("hypothetical" in out.lower() for out in outputs.values())
    assert outputs["text"].startswith("Hypothetical:")
    assert json.loads(outputs["json"])["hypothetical"] is True
    assert yaml.safe_load(outputs["yaml"]) == json.loads(outputs["json"])
    assert not re.search(r'"(results|action|patch|commands|remedy)"', outputs["json"])
    assert not any(re.search("kubectl|REMEDIATION_ACTION", out) for out in outputs.values())


def test_a_server_gives_the_same_comparisons(what_if, diff, server):
    objects, remote = [*cluster(), *database()], ["--server", server.address]
    calls = server.metric("kverdict_decisions_total")
    assert what_if(objects, "--fail-zone=b", *remote) == what_if(objects, "--fail-zone=b")
    assert diff(objects, sick(objects), *remote) == diff(objects, sick(objects))
    assert server.metric("kverdict_decisions_total") > calls


KUBECTL = """#!{python}
import json, sys
objects = json.load(open({objects!r}))
kinds = {{o["kind"].lower() + "s": o for o in objects}}
if sys.argv[1] == "api-resources":
    for name, o in kinds.items():
        print(name, "x", o["apiVersion"], str("namespace" in o["metadata"]).lower(), o["kind"])
elif sys.argv[1] == "get":
    kind = kinds[sys.argv[2].split(".")[0]]["kind"]
    items = [o for o in objects if o["kind"] == kind]
    print(json.dumps({{"apiVersion": "v1", "kind": "List", "items": items}}))
else:
    sys.exit("it only reads")
"""


def test_the_plugin_lists_the_pods_that_a_supposed_drain_needs(binary, tmp_path):
    script = KUBECTL.format(python=sys.executable, objects=str(tmp_path / "objects"))
    write_files(tmp_path, {"objects": [*cluster(), *database()], "kubectl": script})
    (tmp_path / "kubectl").chmod(0o755)
    flags = ["what-if", "-n=pool", "--fail-zone=b", "-o=json", "--now", NOW]
    outcome = run([binary.parent / "kubectl-kverdict", *flags], env={"PATH": str(tmp_path)})
    assert outcome.json["before"]["name"] == "namespace pool"
    assert "drain.pod-unready" in rules(changes(outcome.json["steps"][-1])["worker-1"])


def at(objects, time):
    """With a Node that shows when the dump was taken."""
    return [*objects, node("clock", since=time)]


def sick(objects, time="2026-03-10T12:00:00Z"):
    objects = copy.deepcopy(objects)
    named(objects, "Node", "worker-1").update(node("worker-1", "Unknown", "2026-03-10T11:00:00Z"))
    return at(objects, time)


def test_ages_that_grow_are_no_change(diff):
    objects = [*cluster(), machine("late", joined=False)]
    outcome = diff(sick(objects), sick(objects, "2026-03-14T12:00:00Z"), "--fail-on-severity=note")
    assert [outcome.json[side]["time"][:10] for side in ("before", "after")] == [
        "2026-03-10",
        "2026-03-14",
    ]
    assert (outcome.status, outcome.json["steps"][0]["changes"]) == (0, [])


def test_each_side_is_judged_at_its_own_time(diff):
    (step,) = diff(sick(cluster(), "2026-03-10T11:01:00Z"), sick(cluster())).json["steps"]
    assert differences(changes(step)["workers"]) == {
        "Machine worker-1": ("suspect", "unhealthy, to be deleted")
    }


def test_only_new_findings_fail_a_diff(diff):
    worse = diff(cluster(), sick(cluster()), "--fail-on-severity", "warning")
    better = diff(sick(cluster()), at(cluster(), NOW), "--fail-on-severity", "warning")
    assert (worse.status, better.status) == (3, 0)
    new, resolved = (changes(outcome.json["steps"][0])["worker-1"] for outcome in (worse, better))
    assert "cause.unhealthy" in rules(new)
    assert rules(new) == rules(resolved, "resolvedFindings")


def test_subjects_come_and_go(diff):
    (step,) = diff([shoot("old"), shoot("same")], [shoot("new"), shoot("same")]).json["steps"]
    assert {name: c["change"] for name, c in changes(step).items()} == {
        "new": "added",
        "old": "gone",
    }


def test_a_lost_answer_resolves_nothing(diff):
    broken = sick(cluster())
    named(broken, "MachineHealthCheck", "workers")["spec"]["maxUnhealthy"] = {}
    outcome = diff(sick(cluster()), broken)
    workers = changes(outcome.json["steps"][0])["workers"]
    assert outcome.status == 1
    assert differences(workers) == {"Answer": ("given", "none")}
    assert workers["resolvedFindings"] == []


def test_names_stay_text_in_a_terminal(tmp_path):
    write_files(tmp_path, {"new.json": shoot("a\x1b[31m\nb")})
    out = kverdict("diff", ROOT / "examples/mcm-replicas/dump.yaml", tmp_path / "new.json").out
    assert "\x1b" not in out
    assert re.search(r"Shoot garden-dev/a.*b \(added\)", out)
