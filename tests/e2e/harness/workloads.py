"""Objects for the right-sizing tests, and seeded random namespaces of them."""

import dataclasses
import random

from kube import manifest

API_VERSIONS = {
    "Deployment": "apps/v1",
    "StatefulSet": "apps/v1",
    "DaemonSet": "apps/v1",
    "CronJob": "batch/v1",
    "Rollout": "argoproj.io/v1alpha1",
}
# Random amounts are whole numbers of these.
UNITS = {"cpu": "m", "memory": "Mi"}


def container(name, **resources):
    return {"name": name, "image": "example.com/app:1", "resources": resources}


def workload(kind, name, namespace, pod_spec, replicas=1, surge=0):
    labels = {"app": name}
    template = {"metadata": {"labels": labels}, "spec": pod_spec}
    obj = manifest(API_VERSIONS[kind], kind, name, namespace)
    if kind == "CronJob":
        template["spec"] = {**pod_spec, "restartPolicy": "Never"}
        job = {"parallelism": replicas, "template": template}
        return {**obj, "spec": {"schedule": "@daily", "jobTemplate": {"spec": job}}}

    spec = obj["spec"] = {"selector": {"matchLabels": labels}, "template": template}
    rolling = {"maxSurge": surge, "maxUnavailable": 0 if surge else 1}
    if kind == "DaemonSet":
        spec["updateStrategy"] = {"rollingUpdate": rolling}
        return {**obj, "status": {"desiredNumberScheduled": replicas}}
    spec["replicas"] = replicas
    if kind != "StatefulSet":
        spec["strategy"] = {"canary" if kind == "Rollout" else "rollingUpdate": rolling}
    return obj


def template_of(obj):
    spec = obj["spec"]
    return (spec["jobTemplate"]["spec"] if obj["kind"] == "CronJob" else spec)["template"]


def wanted_pods(obj):
    """For a Deployment, ReplicaSet, StatefulSet or DaemonSet as the API server has it."""
    if obj["kind"] == "DaemonSet":
        return obj["status"]["desiredNumberScheduled"]
    return obj["spec"]["replicas"]


def recommendation(target, containers):
    name, namespace = target["metadata"]["name"], target["metadata"]["namespace"]
    spec = {"targetRef": {"kind": target["kind"], "name": name}, "containers": containers}
    return manifest("kverdict.dev/v1", "Recommendation", name, namespace, spec=spec)


def vpa(target, requests):
    """Returns a VerticalPodAutoscaler that only recommends. `requests` are by container."""
    name, namespace = target["metadata"]["name"], target["metadata"]["namespace"]
    spec = {
        "targetRef": {"kind": target["kind"], "name": name},
        "updatePolicy": {"updateMode": "Off"},
    }
    wishes = [{"containerName": key, "target": value} for key, value in requests.items()]
    status = {"recommendation": {"containerRecommendations": wishes}}
    kind = "autoscaling.k8s.io/v1", "VerticalPodAutoscaler"
    return manifest(*kind, name, namespace, spec=spec, status=status)


def automate_everything(**restrictions):
    """Returns the cluster's configuration, with automation enabled for every kind."""
    enabled = {"operational": {"automationMode": "Enabled"}}
    automation = {
        "operational": {"restrictions": restrictions},
        "workloadTypes": dict.fromkeys(API_VERSIONS, enabled),
    }
    return manifest(
        "perfectscale.io/v1", "ClusterAutomationConfig", "cluster", spec={"automation": automation}
    )


def limit_range(namespace, name, item):
    return manifest("v1", "LimitRange", name, namespace, spec={"limits": [item]})


def quota(namespace, hard, used):
    status = {"hard": hard, "used": used}
    return manifest("v1", "ResourceQuota", "budget", namespace, spec={"hard": hard}, status=status)


@dataclasses.dataclass
class Scenario:
    """One namespace. The quota's `used` leaves the workload's own Pods out."""

    namespace: str
    workload: dict
    replicas: int
    surge: int
    recommendation: dict
    limit_ranges: list
    quota: dict


def random_scenario(seed, namespace):
    """Bounds lie near the current values: most Pods pass them, and many recommendations do not."""
    rng = random.Random(seed)
    kind = rng.choice(["Deployment", "Deployment", *API_VERSIONS])
    replicas = 1 if kind == "CronJob" else rng.randint(1, 3)
    surge = 0 if kind in ("CronJob", "StatefulSet") else rng.randint(0, 1)
    roles = rng.choices(["init", "sidecar"], k=rng.choice([0, 0, 1, 2]))
    roles += ["main"] * rng.randint(1, 2)
    sizes = [_random_sizes(rng) for _ in roles]

    pod_spec = {}
    for index, (role, size) in enumerate(zip(roles, sizes, strict=True)):
        entry = container(f"c{index}", **_some_of(rng, size, share=0.95))
        if role == "sidecar":
            entry["restartPolicy"] = "Always"
        pod_spec.setdefault("containers" if role == "main" else "initContainers", []).append(entry)
    target = workload(kind, "app", namespace, pod_spec, replicas, surge)

    totals = {
        side: {r: _pod_total(roles, [size[side][r] for size in sizes]) for r in UNITS}
        for side in ("requests", "limits")
    }
    ranges = [limit_range(namespace, "each", _container_item(rng, sizes))]
    if rng.random() < 0.4:
        ranges.append(limit_range(namespace, "whole", {"type": "Pod", **_bounds(rng, [totals])}))
    wanted = [_random_wish(rng, f"c{index}", size) for index, size in enumerate(sizes)]
    budget = _random_quota(rng, namespace, totals, replicas + surge)
    return Scenario(
        namespace, target, replicas, surge, recommendation(target, wanted), ranges, budget
    )


def _quantity(resource, amount):
    return f"{max(1, round(amount))}{UNITS[resource]}"


def _random_sizes(rng):
    requests = {resource: rng.randrange(100, 1000, 25) for resource in UNITS}
    limits = {resource: requests[resource] * rng.choice([1, 1.5, 2, 3]) for resource in UNITS}
    return {"requests": requests, "limits": limits}


def _some_of(rng, size, share):
    return {
        side: {r: _quantity(r, amount) for r, amount in amounts.items() if rng.random() < share}
        for side, amounts in size.items()
    }


def _pod_total(roles, amounts):
    """Roughly the Pod's total. It only places the bounds; the API server does the judging."""
    lasting = sum(amount for role, amount in zip(roles, amounts, strict=True) if role != "init")
    return max(lasting, *amounts)


def _random_wish(rng, name, size):
    requests = {r: amount * rng.uniform(0.3, 2) for r, amount in size["requests"].items()}
    limits = {r: amount * rng.choice([1, 1.5, 2, 4]) for r, amount in requests.items()}
    wish = _some_of(rng, {"requests": requests, "limits": limits}, share=0.75)
    wish["requests"].setdefault("memory", _quantity("memory", requests["memory"]))
    if "cpu" not in wish["limits"] and rng.random() < 0.5:
        wish["removeCpuLimit"] = True
    return {"name": name, **wish}


def _bounds(rng, sizes):
    item = {"min": {}, "max": {}, "maxLimitRequestRatio": {}}
    for resource in UNITS:
        requests = [size["requests"][resource] for size in sizes]
        limits = [size["limits"][resource] for size in sizes]
        if rng.random() < 0.4:
            item["min"][resource] = _quantity(resource, min(requests) * rng.choice([0.5, 0.8, 1]))
        if rng.random() < 0.4:
            item["max"][resource] = _quantity(resource, max(limits) * rng.choice([1, 1.3, 2]))
        # The API server refuses a ratio above max / min.
        if rng.random() < 0.3 and not (resource in item["min"] and resource in item["max"]):
            item["maxLimitRequestRatio"][resource] = rng.choice(["2", "3", "3.5"])
    return item


def _container_item(rng, sizes):
    item = {"type": "Container", **_bounds(rng, sizes), "default": {}, "defaultRequest": {}}
    for resource in UNITS:
        if rng.random() < 0.5:
            limit = max(size["limits"][resource] for size in sizes)
            item["default"][resource] = _quantity(resource, limit)
        if rng.random() < 0.5:
            request = min(size["requests"][resource] for size in sizes)
            item["defaultRequest"][resource] = _quantity(resource, request)
    return item


def _random_quota(rng, namespace, totals, pods):
    keys = [(side, resource) for side in totals for resource in UNITS]
    hard, used = {}, {}
    for side, resource in rng.sample(keys, rng.randint(1, 3)):
        key = resource if side == "requests" and rng.random() < 0.3 else f"{side}.{resource}"
        others = rng.randrange(1, 2000)
        room = totals[side][resource] * pods * rng.choice([1, 1.1, 1.3, 1.6, 2.5])
        hard[key], used[key] = _quantity(resource, others + room), _quantity(resource, others)
    return quota(namespace, hard, used)
