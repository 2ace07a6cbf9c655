"""The API server judges kverdict's patches for random workloads under LimitRanges and quotas."""

import collections
import copy
import json

from kubernetes.utils import parse_quantity

import workloads
from kube import JSON_PATCH, STRATEGIC_MERGE_PATCH, ApiError, manifest
from kverdict import v1
from processes import eventually

SEEDS = range(480)
CONTENT_TYPES = {
    v1.PATCH_TYPE_JSON: JSON_PATCH,
    v1.PATCH_TYPE_STRATEGIC_MERGE: STRATEGIC_MERGE_PATCH,
}
FIELDS = {
    "cpu_request": ("requests", "cpu"),
    "cpu_limit": ("limits", "cpu"),
    "memory_request": ("requests", "memory"),
    "memory_limit": ("limits", "memory"),
}
KINDS_READ = [
    *((version, kind) for kind, version in workloads.API_VERSIONS.items()),
    *(("v1", kind) for kind in ("LimitRange", "Node", "Pod", "ResourceQuota")),
    ("kverdict.dev/v1", "Recommendation"),
    ("perfectscale.io/v1", "ClusterAutomationConfig"),
]


def create_pod(cluster, namespace, template, dry_run=False):
    metadata = {**template.get("metadata", {}), "namespace": namespace, "generateName": "pod-"}
    pod = {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": template["spec"]}
    return cluster.create(pod, dry_run)


def refusal(cluster, namespace, templates, dry_run=False):
    """Creates a Pod from each template. Returns why admission refused one, or None."""
    try:
        for template in templates:
            create_pod(cluster, namespace, template, dry_run)
    except ApiError as error:
        if error.status not in (403, 422):
            raise
        return str(error)
    return None


class Barrier:
    """Admission reads caches, which follow writes in order: wait until it sees a later write."""

    def __init__(self, cluster):
        self.cluster = cluster
        self.namespace = cluster.new_namespace()
        self.range = cluster.create(workloads.limit_range(self.namespace, "range", {"type": "Pod"}))
        self.quota = cluster.create(workloads.quota(self.namespace, {"cpu": "1"}, {"cpu": "0"}))
        self.cores = 1

    def wait(self):
        self.cores += 2
        item = {"type": "Pod", "min": {"cpu": self.cores}}
        self.cluster.patch(self.range, {"spec": {"limits": [item]}})
        self.cluster.set_status(self.quota, {"hard": {"cpu": self.cores}})
        # Only the new quota admits the first Pod, and only the new range refuses the second.
        eventually(lambda: not self.refusal(self.cores), "admission to see the quotas")
        eventually(lambda: self.refusal(self.cores - 1), "admission to see the LimitRanges")

    def refusal(self, cores):
        spec = {"containers": [workloads.container("app", requests={"cpu": cores})]}
        return refusal(self.cluster, self.namespace, [{"spec": spec}], dry_run=True)


def containers_of(obj):
    return obj["spec"].get("initContainers", []) + obj["spec"]["containers"]


def resources_of(values):
    resources = {"requests": {}, "limits": {}}
    for field, (side, resource) in FIELDS.items():
        if quantity := getattr(values, field):
            resources[side][resource] = quantity
    return resources


def amounts(resources):
    return {
        (side, resource): parse_quantity(quantity)
        for side, quantities in resources.items()
        for resource, quantity in quantities.items()
    }


def unrestricted(template, answer):
    """Returns the template with the recommendation applied as it is."""
    naive = copy.deepcopy(template)
    for entry, sizing in zip(containers_of(naive), answer.containers, strict=True):
        entry["resources"] = resources_of(sizing.recommended)
    return naive


def start_pods(cluster, scenario):
    """Returns whether the old Pods are admitted. Drops a surge that has no room even now."""
    old = workloads.template_of(scenario.workload)
    # A CronJob's Pods come and go, so between runs none holds any quota.
    between_runs = scenario.workload["kind"] == "CronJob"
    if refusal(cluster, scenario.namespace, [old] * scenario.replicas, dry_run=between_runs):
        return False
    if refusal(cluster, scenario.namespace, [old] * scenario.surge, dry_run=True):
        scenario.surge = 0
    return True


def roll_out(cluster, scenario, answer, patched):
    """Replays the peak of the rollout: the surge's old Pods beside all the new ones."""
    context = f"{scenario}\n{answer}"
    old, new = workloads.template_of(scenario.workload), workloads.template_of(patched)
    admitted = create_pod(cluster, scenario.namespace, new, dry_run=True)
    for entry, sizing in zip(containers_of(admitted), answer.containers, strict=True):
        assert amounts(entry["resources"]) == amounts(resources_of(sizing.effective)), context
    pods = [old] * scenario.surge + [new] * scenario.replicas
    assert refusal(cluster, scenario.namespace, pods) is None, context


def test_a_pod_that_was_admissible_is_admissible_after_the_patch(start_cluster, verdicts):
    cluster = start_cluster()
    barrier = Barrier(cluster)
    both_ways = {"increaseEnabled": True, "decreaseEnabled": True}
    cluster.create(
        workloads.automate_everything(
            cpuManagement={"request": both_ways, "limit": {"keepLimit": False}},
            memoryManagement={"request": both_ways, "limit": both_ways},
        )
    )
    room = {"allocatable": {"cpu": "64", "memory": "256Gi"}}
    cluster.create(manifest("v1", "Node", "large", status=room))
    scenarios = [workloads.random_scenario(seed, cluster.new_namespace()) for seed in SEEDS]
    for each in scenarios:
        for obj in (each.workload, each.recommendation, each.quota, *each.limit_ranges):
            cluster.create(obj)
    barrier.wait()
    admissible = [each for each in scenarios if start_pods(cluster, each)]

    decided = verdicts.decide_objects([cluster.list(*kind) for kind in KINDS_READ])
    answers = {result.subject.namespace: result.restrictions for result in decided.results}
    assert len(answers) == len(scenarios)

    patched = {}
    for each in scenarios:
        answer = answers[each.namespace]
        if answer.patch:
            patch, content_type = json.loads(answer.patch), CONTENT_TYPES[answer.patch_type]
            patched[each.namespace] = cluster.patch(each.workload, patch, content_type)
        # No controller gives back the quota of the Pods that a rollout replaces.
        cluster.set_status(each.quota, each.quota["status"])
    barrier.wait()

    seen = collections.Counter(admissible=len(admissible))
    for each in admissible:
        answer = answers[each.namespace]
        seen.update({restriction.rule for restriction in answer.restrictions})
        naive = unrestricted(workloads.template_of(each.workload), answer)
        seen["refused as recommended"] += bool(refusal(cluster, each.namespace, [naive], True))
        if answer.patch:
            seen.update(["patched", each.workload["kind"]])
            roll_out(cluster, each, answer, patched[each.namespace])

    # Holding everything back, or nothing, must not pass.
    print(dict(seen))
    assert seen["patched"] >= 300
    assert seen["refused as recommended"] >= 100
    assert min(seen["system.limit-range"], seen["system.resource-quota"]) >= 75
    assert all(seen[kind] >= 15 for kind in workloads.API_VERSIONS)
