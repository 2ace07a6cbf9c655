"""The real controllers and scheduler roll out all of a run's patches, and no workload is harmed.

KVERDICT_SEED=N tries other namespaces.
"""

import collections
import dataclasses
import json
import os

import pytest
import yaml

import crds
import hazards
import workloads
from kube import STRATEGIC_MERGE_PATCH, manifest
from support.command_line import run

SEED = os.environ.get("KVERDICT_SEED", "0")
NAMESPACES = {
    hazards.limit_range: 14,
    hazards.own_quota: 14,
    hazards.shared_quota: 6,
    hazards.pod_quota: 8,
    hazards.runtime_class: 6,
    hazards.extended_resource: 6,
}
# A patch may come with this warning that its rollout will wait, with every old Pod in place.
STALL_WARNING = "system.quota-no-room-to-surge"


@dataclasses.dataclass
class Pods:
    wanted: int
    running: int
    unscheduled: int
    updated: int


def pods_of(cluster, app):
    live = cluster.get(app.obj)
    meta, status = live["metadata"], live["status"]
    pods = [
        pod
        for pod in cluster.list("v1", "Pod", meta["namespace"])
        if pod["metadata"]["labels"]["app"] == meta["name"]
    ]
    running = sum(pod["status"]["phase"] == "Running" for pod in pods)
    updated = status.get("updatedReplicas", status.get("updatedNumberScheduled", 0))
    return Pods(workloads.wanted_pods(live), running, len(pods) - running, updated)


def harm(before, after, may_stall):
    """A workload that was short of Pods need not be cured, but must be no worse."""
    if after.running < before.running:
        return "lost Pods"
    if after.unscheduled > before.unscheduled:
        return "has a Pod that no Node holds"
    if after.updated < after.wanted and before.running == before.wanted and not may_stall:
        return "stalled without a warning"
    return None


def each_app(scene):
    for hazard in scene:
        for app in hazard.apps:
            yield (hazard.namespace, app.obj["metadata"]["name"]), hazard, app


def set_up(cluster, scene):
    """Returns each workload's Pods once the rules are in force."""
    for hazard in scene:
        for node in hazard.nodes:
            cluster.add_node(*node)
        for obj in hazard.classes + [app.obj for app in hazard.apps]:
            cluster.create(obj)
    cluster.settle()
    for _, hazard, app in each_app(scene):
        assert pods_of(cluster, app) == Pods(app.replicas, app.replicas, 0, app.replicas), hazard

    for hazard in scene:
        for rule in hazard.rules:
            cluster.create(rule)
    cluster.settle()
    for _, hazard, app in each_app(scene):
        if hazard.grows and app.obj["kind"] != "DaemonSet":
            cluster.patch(app.obj, {"spec": {"replicas": app.replicas + 1}})
    cluster.settle()
    return {key: pods_of(cluster, app) for key, _, app in each_app(scene)}


def ask(cluster, binary, directory):
    """Through the plugin, which chooses for itself what to read."""
    plugin = directory / "kubectl-kverdict"
    plugin.symlink_to(binary.resolve())
    variables = {"KUBECONFIG": str(cluster.kubeconfig), "HOME": str(directory)}
    outcome = run([plugin, "-A", "-o", "json"], env=variables)
    assert outcome.status == 0, outcome
    return {
        (result["subject"]["namespace"], result["subject"]["name"]): result["restrictions"]
        for result in outcome.json["results"]
    }


def evidence(cluster, hazard, answer):
    events = cluster.list("v1", "Event", hazard.namespace)
    return yaml.safe_dump(
        {
            "refusals": [event["message"] for event in events if event["type"] == "Warning"][-2:],
            "objects": [json.dumps(each) for each in hazard.classes + hazard.rules + hazard.nodes],
            "workloads": [json.dumps(app.obj) for app in hazard.apps],
            "answer": json.dumps(answer),
        },
        width=10_000,
    )


def ask_only_for_advice(app):
    meta = app.obj["metadata"]
    spec = {
        "targetRef": {"kind": app.obj["kind"], "name": meta["name"]},
        "automation": {"operational": {"automationMode": "Disabled"}},
    }
    kind = "WorkloadAutomationConfig"
    return manifest("perfectscale.io/v1", kind, meta["name"], meta["namespace"], spec=spec)


@pytest.fixture(scope="module")
def cluster(control_plane):
    control_plane.install(
        crds.only("Recommendation", "ClusterAutomationConfig", "WorkloadAutomationConfig")
    )
    both_ways = {"increaseEnabled": True, "decreaseEnabled": True}
    control_plane.create(
        workloads.automate_everything(
            cpuManagement={"request": both_ways, "limit": {"keepLimit": False}},
            memoryManagement={"request": both_ways, "limit": both_ways},
        )
    )
    for index in range(hazards.COMMON_NODES):
        control_plane.add_node(f"common-{index}", hazards.COMMON_ROOM, hazards.COMMON_POOL)
    return control_plane


def test_no_patch_of_a_run_harms_a_workload(cluster, binary, tmp_path):
    scene = [
        hazards.generate(kind, f"{SEED} {index}", cluster.new_namespace())
        for kind, count in NAMESPACES.items()
        for index in range(count)
    ]
    before = set_up(cluster, scene)
    for index, (_, _, app) in enumerate(each_app(scene)):
        cluster.create(app.recommendation)
        if index % 4 == 3:
            cluster.create(ask_only_for_advice(app))

    answers = ask(cluster, binary, tmp_path)
    assert answers.keys() == before.keys()
    seen = collections.Counter()
    for key, hazard, app in each_app(scene):
        # A person applies advice as readily as a controller applies a patch.
        field = "patch" if answers[key].get("automated") else "proposedPatch"
        seen["short before"] += before[key].running < before[key].wanted
        if patch := answers[key].get(field):
            cluster.patch(app.obj, json.loads(patch), STRATEGIC_MERGE_PATCH)
            seen.update([field, hazard.name, app.obj["kind"]])
    cluster.settle()

    harms = []
    for key, hazard, app in each_app(scene):
        after, answer = pods_of(cluster, app), answers[key]
        warned = any(each["rule"] == STALL_WARNING for each in answer.get("restrictions", []))
        if what := harm(before[key], after, may_stall=warned):
            title = f"{hazard.name}: {app.obj['kind']} {'/'.join(key)} {what}"
            harms.append(
                f"{title}: {before[key]} became {after}\n{evidence(cluster, hazard, answer)}"
            )
    print(dict(seen))
    if harms:
        pytest.fail(
            "\n".join([f"{len(harms)} of {len(before)} were harmed", *harms]), pytrace=False
        )

    # Holding everything back must not pass.
    assert seen["patch"] + seen["proposedPatch"] >= len(before) // 3
    names = [kind.__name__ for kind in NAMESPACES]
    kinds = ["Deployment", "StatefulSet", "DaemonSet"]
    assert all(seen[each] for each in ["patch", "proposedPatch", "short before", *names, *kinds])


def test_the_judge_sees_each_kind_of_harm(cluster):
    """Raises a request from 1 core to 3, where that cannot work and where it can."""
    rows = [
        ("Deployment", 0, {"cpu": "2"}, "lost Pods"),
        ("StatefulSet", 0, {"cpu": "2"}, "lost Pods"),
        ("DaemonSet", 0, {"cpu": "2"}, "lost Pods"),
        ("Deployment", 1, {"pods": "2"}, "stalled without a warning"),
        ("Deployment", 1, None, "has a Pod that no Node holds"),
        ("Deployment", 1, {"cpu": "7"}, None),
    ]
    scene = []
    for kind, surge, hard, _ in rows:
        namespace = cluster.new_namespace()
        pool = hazards.COMMON_POOL if hard else {"pool": namespace}
        containers = [workloads.container("app", requests={"cpu": "1"})]
        pod_spec = {"containers": containers, "nodeSelector": pool}
        app = hazards.App(
            workloads.workload(kind, "app", namespace, pod_spec, 2, surge), 2, surge, {}, {}
        )
        scene.append(hazards.Hazard(kind, namespace, [app]))
        if hard:
            scene[-1].rules.append(hazards.quota(namespace, hard))
        else:
            scene[-1].nodes.append((namespace, {"cpu": "2", "memory": "1Gi"}, pool))
    before = set_up(cluster, scene)

    larger = {"containers": [workloads.container("app", requests={"cpu": "3"})]}
    for _, _, app in each_app(scene):
        cluster.patch(app.obj, {"spec": {"template": {"spec": larger}}}, STRATEGIC_MERGE_PATCH)
    cluster.settle()
    found = [harm(before[key], pods_of(cluster, app), False) for key, _, app in each_app(scene)]
    assert found == [row[-1] for row in rows]
