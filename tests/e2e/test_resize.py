"""The API server judges kverdict's in-place patches, and its refusals, for random Pods."""

import collections
import copy
import json
import random
import re

from kubernetes.utils import parse_quantity

import workloads
from kube import ApiError, manifest
from processes import eventually
from support.command_line import explain

SEEDS = range(180)
LISTS = {"initContainers": "initContainerStatuses", "containers": "containerStatuses"}
SIDES = {"requests": "Request", "limits": "Limit"}
REASONS = (
    "Windows",
    "spec.resources",
    "does not support resizing",
    "cannot remove",
    "plain init container",
    "QoS class",
    "would breach",
    "a default for",
)


def containers_of(pod):
    return [each for name in LISTS for each in pod["spec"].get(name, [])]


def drift(rng, spec):
    """Makes a Pod differ from its template, as one of an older template or a resized one does."""
    rng.shuffle(spec["containers"])
    way = rng.choice(["guaranteed", "best-effort", "windows", "own", *["scaled", "fewer"] * 4])
    for container in containers_of({"spec": spec}):
        resources = container["resources"]
        if way == "guaranteed":
            container["resources"] = {"limits": {"cpu": "500m", "memory": "500Mi"}}
        elif way == "best-effort":
            container["resources"] = {}
        elif way == "scaled":
            resource = rng.choice(list(workloads.UNITS))
            resources["requests"][resource] = f"50{workloads.UNITS[resource]}"
        elif way == "fewer":
            resource = rng.choice(list(workloads.UNITS))
            for side in rng.choice([["limits"], ["limits", "requests"]]):
                resources[side].pop(resource, None)
    if way == "windows":
        spec["os"] = {"name": "windows"}
    if way == "own":
        spec["resources"] = {"limits": {"cpu": "64", "memory": "64Gi"}}


def start_pod(cluster, rng, name, namespace, spec):
    metadata = {"labels": {"app": "app"}}
    pod = cluster.create(manifest("v1", "Pod", name, namespace, metadata, spec=spec))
    supported = rng.random() < 0.95

    def report(container):
        status = {"name": container["name"], "image": container["image"], "state": {"running": {}}}
        return {**status, "resources": container["resources"]} if supported else status

    statuses = [report(each) for each in pod["spec"]["containers"]]
    return cluster.set_status(pod, {"phase": "Running", "containerStatuses": statuses})


def thinned(rng, recommendation, spec):
    """Mostly spares the plain init containers, and often one resource, which stays the Pod's."""
    plain = {each["name"] for each in spec.get("initContainers", []) if "restartPolicy" not in each}
    wishes = recommendation["spec"]["containers"]
    if rng.random() < 0.6:
        for wish in wishes:
            wish["requests"].pop("cpu", None)
            wish["limits"].pop("cpu", None)
            wish.pop("removeCpuLimit", None)
    return [wish for wish in wishes if wish["name"] not in plain or rng.random() < 0.1]


def set_up(cluster, seed):
    """The LimitRanges come after the Pods, which may so lack their defaults or breach them."""
    rng = random.Random(seed)
    scenario = workloads.random_scenario(seed, cluster.new_namespace())
    namespace = scenario.namespace
    spec = {**workloads.template_of(scenario.workload)["spec"], "restartPolicy": "Always"}
    drifted = copy.deepcopy(spec)
    drift(rng, drifted)
    pods = [start_pod(cluster, rng, n, namespace, s) for n, s in (("same", spec), ("odd", drifted))]
    ranges = scenario.limit_ranges if rng.random() < 0.6 else []
    if rng.random() < 0.08:
        item = {"type": "Container", "default": {"ephemeral-storage": "1Gi"}}
        ranges = [*ranges, workloads.limit_range(namespace, "storage", item)]
    workload = workloads.workload("Deployment", "app", namespace, spec)
    wish = workloads.recommendation(workload, thinned(rng, scenario.recommendation, spec))
    return [workload, wish, *pods, *map(cluster.create, ranges)]


def wait_for_limit_ranges(cluster):
    """Admission reads a cache, which follows writes in order: wait until it sees a later one."""
    namespace = cluster.new_namespace()
    spec = {"containers": [workloads.container("app")]}

    def defaulted():
        pod = cluster.create(manifest("v1", "Pod", "probe", namespace, spec=spec), dry_run=True)
        return pod["spec"]["containers"][0]["resources"]

    assert not defaulted()
    item = {"type": "Container", "default": {"cpu": "1"}}
    cluster.create(workloads.limit_range(namespace, "last", item))
    eventually(defaulted, "admission to see the LimitRanges")


def wanted_in(answer):
    """The effective request and limit of each changed resource, by container, side and resource."""
    wanted = {}
    for sizing in answer["containers"]:
        for resource in workloads.UNITS:
            keys = {side: resource + suffix for side, suffix in SIDES.items()}
            if any(sizing["current"].get(k) != sizing["effective"].get(k) for k in keys.values()):
                for side, key in keys.items():
                    wanted[sizing["name"], side, resource] = sizing["effective"].get(key)
    return wanted


def has(pod, wanted):
    resources = {each["name"]: each["resources"] for each in containers_of(pod)}
    return all(
        parse_quantity(resources[name].get(side, {}).get(resource, -1))
        == parse_quantity(text or -1)
        for (name, side, resource), text in wanted.items()
    )


def patch_to(pod, wanted):
    """What a caller would send who did not heed the refusal."""
    spec = {}
    for name in LISTS:
        for container in pod["spec"].get(name, []):
            resources = collections.defaultdict(dict)
            for (owner, side, resource), text in wanted.items():
                if owner == container["name"]:
                    resources[side][resource] = text
            spec.setdefault(name, []).append({"name": container["name"], "resources": resources})
    return {"spec": spec}


def is_refused(cluster, pod, patch):
    try:
        cluster.resize(pod, patch)
    except ApiError as error:
        if error.status not in (403, 422):
            raise
        return True
    return False


def test_admits_every_pod_patch_and_refuses_what_is_called_refused(workload_cluster):
    cluster = workload_cluster
    objects = [each for seed in SEEDS for each in set_up(cluster, seed)]
    wait_for_limit_ranges(cluster)
    both_ways = {"increaseEnabled": True, "decreaseEnabled": True}
    config = workloads.automate_everything(
        cpuManagement={"request": both_ways, "limit": {"keepLimit": False}},
        memoryManagement={"request": both_ways, "limit": both_ways},
    )
    config["spec"]["automation"]["operational"]["automationStrategy"] = "inPlace"
    node = manifest("v1", "Node", "a", status={"allocatable": {"cpu": "64", "memory": "64Gi"}})
    results = explain([*objects, config, node]).json["results"]
    answers = {result["subject"]["namespace"]: result["restrictions"] for result in results}

    seen = collections.Counter()
    for pod in (each for each in objects if each["kind"] == "Pod"):
        name, answer = pod["metadata"]["name"], answers[pod["metadata"]["namespace"]]
        wanted = wanted_in(answer)
        notes = {each["rule"]: each["message"] for each in answer.get("restrictions", [])}
        refusal = re.search(rf" {name} \((.*?)\)[,.]", notes.get("system.in-place-refused", ""))
        if patch := answer.get("podPatches", {}).get(name):
            assert not refusal
            assert has(cluster.resize(pod, json.loads(patch)), wanted), (pod, patch)
            seen["admitted"] += 1
        elif refusal:
            assert is_refused(cluster, pod, patch_to(pod, wanted)), (refusal[1], pod, wanted)
            seen.update(["refused", *(reason for reason in REASONS if reason in refusal[1])])
        else:
            assert has(pod, wanted), (pod, wanted)
    print(dict(seen))
    assert seen["admitted"] + seen["refused"] >= 200, seen
    assert seen["admitted"] >= 150, seen
    assert all(seen[reason] for reason in REASONS), seen
