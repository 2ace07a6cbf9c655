"""Seeded namespaces in which a careless patch would cost a workload its Pods."""

import dataclasses
import random

import workloads
from kube import manifest
from workloads import UNITS

# Most Pods run on these Nodes, which have room for all. Other Nodes belong to one namespace.
COMMON_POOL = {"pool": "common"}
COMMON_NODES = 2
COMMON_ROOM = {"cpu": "1000", "memory": "1000Gi"}
# Kind, maxSurge and maxUnavailable. A Deployment with neither is recreated.
ROLLOUTS = [
    ("Deployment", 0, 1),
    ("Deployment", 1, 0),
    ("Deployment", 1, 0),
    ("Deployment", 1, 1),
    ("Deployment", 0, 0),
    ("StatefulSet", 0, 1),
    ("DaemonSet", 0, 1),
    ("DaemonSet", 1, 0),
]


@dataclasses.dataclass
class App:
    """A workload whose containers all have `size`. `wish` is recommended for the first."""

    obj: dict
    replicas: int
    surge: int
    size: dict
    wish: dict

    @property
    def pod_spec(self):
        return workloads.template_of(self.obj)["spec"]

    @property
    def recommendation(self):
        return workloads.recommendation(self.obj, [{"name": "app", **_quantities(self.wish)}])

    def total(self, side, resource):
        """Of one Pod."""
        containers = self.pod_spec["containers"] + self.pod_spec.get("initContainers", [])
        return self.size[side][resource] * len(containers)


@dataclasses.dataclass
class Hazard:
    """The Pods start on `nodes` once `classes` exist. Only then do the `rules` arrive."""

    name: str
    namespace: str
    apps: list
    nodes: list = dataclasses.field(default_factory=list)
    classes: list = dataclasses.field(default_factory=list)
    rules: list = dataclasses.field(default_factory=list)
    # Under the rules, the one workload is scaled up, which may leave it short of a Pod.
    grows: bool = False


def limit_range(rng, namespace):
    """Most are already breached, in a field that is recommended anew or in another."""
    resource, other = rng.sample(list(UNITS), 2)
    changed = rng.choice([[other], [other], [resource], [resource, other]])
    app = _app(rng, namespace, "app", {r: rng.choice([0.5, 0.75, 1.5]) for r in changed})
    item_type = rng.choice(["Container", "Container", "Pod"])
    request, limit = (
        app.total(side, resource) if item_type == "Pod" else app.size[side][resource]
        for side in ("requests", "limits")
    )
    slack = rng.choice([0.8, 0.8, 1, 3])
    key, bound = rng.choice(
        [
            ("min", _quantity(resource, request / slack)),
            ("max", _quantity(resource, limit * slack)),
            ("maxLimitRequestRatio", f"{limit / request * slack:g}"),
        ]
    )
    rule = workloads.limit_range(namespace, "range", {"type": item_type, key: {resource: bound}})
    return {"apps": [app], "rules": [rule], "grows": rng.random() < 0.4}


def own_quota(rng, namespace):
    """Overdrawn, exactly full, or with some room."""
    side, resource = rng.choice(["requests", "limits"]), rng.choice(list(UNITS))
    apps = [_app(rng, namespace, "app", {resource: rng.choice([0.5, 0.75, 0.75, 1.5])})]
    hard = _used(apps, side, resource) * rng.choice([0.4, 0.4, 0.6, 0.6, 0.9, 1, 1.2, 2, 3])
    rule = quota(namespace, {f"{side}.{resource}": _quantity(resource, hard)})
    return {"apps": apps, "rules": [rule], "grows": rng.random() < 0.4}


def shared_quota(rng, namespace):
    """Each increase fits by itself, but seldom do all."""
    resource = rng.choice(list(UNITS))
    apps = [_app(rng, namespace, name, {resource: rng.choice([1.5, 2, 2, 0.6])}) for name in "abc"]
    needs = [
        app.replicas * max(0, app.wish["requests"][resource] - app.size["requests"][resource])
        + app.surge * app.total("requests", resource)
        for app in apps
    ]
    hard = _used(apps, "requests", resource) + max(needs) * rng.choice([1, 1, 1, 1.3, 3])
    return {"apps": apps, "rules": [quota(namespace, {resource: _quantity(resource, hard)})]}


def pod_quota(rng, namespace):
    """One Pod too many, exactly full, or with room for one more."""
    app = _app(rng, namespace, "app")
    hard = {rng.choice(["pods", "count/pods"]): str(app.replicas + rng.choice([-1, 0, 1]))}
    return {"apps": [app], "rules": [quota(namespace, hard)], "grows": rng.random() < 0.3}


def runtime_class(rng, namespace):
    """Only the class says that the Pods must run on small Nodes."""
    app, room = _app_on_small_nodes(rng, namespace)
    pool = {"pool": namespace}
    app.pod_spec["runtimeClassName"] = namespace
    fields = {"handler": "sandbox", "scheduling": {"nodeSelector": pool}}
    if rng.random() < 0.5:
        fields["overhead"] = {"podFixed": {r: _quantity(r, 50) for r in UNITS}}
    runtime = manifest("node.k8s.io/v1", "RuntimeClass", namespace, **fields)
    return {"apps": [app], "classes": [runtime], "nodes": _nodes(app, namespace, room, pool)}


def extended_resource(rng, namespace):
    """Only small Nodes have the device that the Pods ask for."""
    app, room = _app_on_small_nodes(rng, namespace)
    device = {f"example.com/gpu-{namespace}": "1"}
    app.pod_spec["containers"][0]["resources"]["limits"].update(device)
    return {"apps": [app], "nodes": _nodes(app, namespace, {**room, **device}, {})}


ALL = [limit_range, own_quota, shared_quota, pod_quota, runtime_class, extended_resource]


def generate(kind, seed, namespace):
    rng = random.Random(f"{kind.__name__} {seed}")
    return Hazard(kind.__name__, namespace, **kind(rng, namespace))


def _app(rng, namespace, name, factors=None, rollouts=ROLLOUTS):
    kind, surge, unavailable = rng.choice(rollouts)
    replicas = COMMON_NODES if kind == "DaemonSet" else rng.randint(2, 3)
    requests = {resource: rng.randrange(200, 1000, 100) for resource in UNITS}
    size = {"requests": requests, "limits": {r: 2 * amount for r, amount in requests.items()}}
    changed = rng.sample(list(UNITS), rng.choice([1, 1, 2]))
    factors = factors or {resource: rng.choice([0.5, 0.75, 1.5]) for resource in changed}
    wish = {side: {r: size[side][r] * factor for r, factor in factors.items()} for side in size}

    pod_spec = {
        "containers": [workloads.container("app", **_quantities(size))],
        "nodeSelector": COMMON_POOL,
        "terminationGracePeriodSeconds": 0,
    }
    sidecar = workloads.container("sidecar", **_quantities(size))
    if (chance := rng.random()) < 0.15:
        pod_spec["containers"].append(sidecar)
    elif chance < 0.3:
        pod_spec["initContainers"] = [{**sidecar, "restartPolicy": "Always"}]
    obj = workloads.workload(kind, name, namespace, pod_spec, replicas, surge)
    obj.pop("status", None)
    if kind == "Deployment":
        rolling = {"rollingUpdate": {"maxSurge": surge, "maxUnavailable": unavailable}}
        obj["spec"]["strategy"] = rolling if surge or unavailable else {"type": "Recreate"}
    return App(obj, replicas, surge, size, wish)


def _app_on_small_nodes(rng, namespace):
    """A Node holds the Pod with a third to spare, and 50 for its overhead."""
    factors = {rng.choice(list(UNITS)): rng.choice([0.5, 1.25, 2, 3])}
    app = _app(rng, namespace, "app", factors, [r for r in ROLLOUTS if r[0] != "DaemonSet"])
    del app.pod_spec["nodeSelector"]
    return app, {r: _quantity(r, app.total("requests", r) * 4 / 3 + 50) for r in UNITS}


def _nodes(app, namespace, room, labels):
    """One for each Pod: kverdict asks whether a Node could hold it, not whether one is free."""
    return [(f"{namespace}-{index}", room, labels) for index in range(app.replicas + app.surge)]


def _used(apps, side, resource):
    return sum(app.replicas * app.total(side, resource) for app in apps)


def quota(namespace, hard):
    return manifest("v1", "ResourceQuota", "budget", namespace, spec={"hard": hard})


def _quantity(resource, amount):
    return f"{round(amount)}{UNITS[resource]}"


def _quantities(size):
    return {
        side: {r: _quantity(r, n) for r, n in amounts.items()} for side, amounts in size.items()
    }
