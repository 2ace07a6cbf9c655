"""Seeded properties of right-sizing, through dumps."""

import copy
import json
import random

import pytest

from support.workloads import NOW, decide, steps_of


def manifest(api_version, kind, namespace, name="web", **members):
    metadata = {"name": name, "namespace": namespace, **members.pop("metadata", {})}
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **members}


def recommendation(kind, namespace, containers):
    spec = {"targetRef": {"kind": kind, "name": "web"}, "containers": containers}
    return manifest("kverdict.dev/v1", "Recommendation", namespace, spec=spec)


# Eligible Nodes: the reader's shortcuts against trying every Node.

LABELS = {"pool": ["a", "b", "c"], "generation": ["1", "2", "3"]}
EFFECTS = ["NoSchedule", "NoExecute", "PreferNoSchedule"]
TAINT_KEYS = ["team", "gpu", "node.kubernetes.io/unschedulable"]


def random_labels(rng, chance):
    return {key: rng.choice(values) for key, values in LABELS.items() if rng.random() < chance}


def random_node(rng, name):
    taints = [
        {"key": key, "value": rng.choice("ab"), "effect": rng.choice(EFFECTS)}
        for key in TAINT_KEYS
        if rng.random() < 0.5
    ]
    size = {"cpu": rng.randint(2, 9), "memory": rng.randint(2, 9) * 10**9}
    return manifest(
        "v1",
        "Node",
        None,
        name,
        metadata={"labels": random_labels(rng, 0.8)},
        spec={"taints": taints},
        status={"allocatable": size},
    )


def random_term(rng, nodes):
    term = {"matchExpressions": [], "matchFields": []}
    for key in rng.sample(list(LABELS), rng.randint(0, 2)):
        operator = rng.choice(["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"])
        values = {
            "In": rng.sample(LABELS[key], 2),
            "NotIn": LABELS[key][:1],
            "Gt": ["2"],
            "Lt": ["2"],
        }
        term["matchExpressions"].append(
            {"key": key, "operator": operator, "values": values.get(operator)}
        )
    if rng.random() < 0.2:
        name = rng.choice(nodes)["metadata"]["name"]
        operator = rng.choice(["In", "NotIn"])
        term["matchFields"].append({"key": "metadata.name", "operator": operator, "values": [name]})
    return term


def random_toleration(rng):
    match = rng.choice(
        [{"operator": "Exists"}, {"value": "a"}, {"operator": "Equal", "value": "b"}]
    )
    return {"key": rng.choice(["team", "gpu", ""]), "effect": rng.choice(["", *EFFECTS]), **match}


def meets(value, requirement):
    values, number = requirement["values"] or [], (value or "").isdigit()
    return {
        "In": value in values,
        "NotIn": value not in values,
        "Exists": value is not None,
        "DoesNotExist": value is None,
        "Gt": number and int(value) > 2,
        "Lt": number and int(value) < 2,
    }[requirement["operator"]]


def tolerates(toleration, taint):
    if toleration["effect"] not in ("", taint["effect"]):
        return False
    if toleration.get("operator") == "Exists":
        return toleration["key"] in ("", taint["key"])
    return (toleration["key"], toleration["value"]) == (taint["key"], taint["value"])


def is_eligible(node, pod, terms):
    facts = {**node["metadata"]["labels"], "metadata.name": node["metadata"]["name"]}
    required = [term["matchExpressions"] + term["matchFields"] for term in terms]
    blocking = [
        taint
        for taint in node["spec"]["taints"]
        if taint["effect"] != "PreferNoSchedule"
        and not taint["key"].startswith("node.kubernetes.io/")
    ]
    return (
        pod["nodeSelector"].items() <= facts.items()
        and (
            not terms
            or any(term and all(meets(facts.get(r["key"]), r) for r in term) for term in required)
        )
        and all(any(tolerates(given, taint) for given in pod["tolerations"]) for taint in blocking)
    )


def test_the_nodes_passed_on_decide_as_all_eligible_ones_would(server):
    rng = random.Random(1)
    nodes = [random_node(rng, f"node-{i}") for i in range(40)]
    objects, expected = [*nodes], {}
    for i in range(600):
        namespace, kind = f"shop-{i}", rng.choice(["Deployment", "DaemonSet"])
        terms = [random_term(rng, nodes) for _ in range(rng.randint(0, 2))]
        required = {"nodeSelectorTerms": terms} if terms else None
        pod = {
            "containers": [{"name": "app", "resources": {"requests": {"cpu": 1, "memory": "1G"}}}],
            "nodeSelector": random_labels(rng, 0.3),
            "affinity": {
                "nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": required}
            },
            "tolerations": [random_toleration(rng) for _ in range(rng.randint(0, 2))],
        }
        wanted = {"cpu": rng.randint(2, 9), "memory": rng.randint(2, 9) * 10**9}
        objects.append(manifest("apps/v1", kind, namespace, spec={"template": {"spec": pod}}))
        objects.append(recommendation(kind, namespace, [{"name": "app", "requests": wanted}]))
        fits = [
            all(node["status"]["allocatable"][key] >= wanted[key] for key in wanted)
            for node in nodes
            if is_eligible(node, pod, terms)
        ]
        fitting = all(fits) if kind == "DaemonSet" else any(fits)
        rule = "system.nodes-unknown" if not fits else None if fitting else "system.node-capacity"
        expected[namespace] = {rule} - {None}

    rules = {
        result["subject"]["namespace"]: {
            entry["rule"] for entry in result["restrictions"].get("restrictions", [])
        }
        for result in decide(server, objects)
    }
    assert rules == expected
    for outcome in (set(), {"system.nodes-unknown"}, {"system.node-capacity"}):
        assert list(expected.values()).count(outcome) > 50


# Applying the patch and asking again changes nothing.

KINDS = {
    "Deployment": "apps/v1",
    "StatefulSet": "apps/v1",
    "DaemonSet": "apps/v1",
    "CronJob": "batch/v1",
    "Rollout": "argoproj.io/v1alpha1",
}
UNITS = {"cpu": "m", "memory": "Mi"}


def random_sizes(rng, low, high, chance):
    return {
        key: f"{rng.randint(low, high)}{unit}"
        for key, unit in UNITS.items()
        if rng.random() < chance
    }


def random_resources(rng):
    return {
        "requests": random_sizes(rng, 50, 1000, 0.8),
        "limits": random_sizes(rng, 1000, 3000, 0.6),
    }


def random_pod(rng):
    containers = [{"name": name, "resources": random_resources(rng)} for name in ("app", "helper")]
    if rng.random() < 0.2:
        del containers[1]["resources"]
    if rng.random() < 0.2:
        containers[0]["args"] = ["-Xmx400m"]
    if rng.random() < 0.2:
        containers.insert(0, {"name": "istio-proxy", "image": "auto"})
    setup = {"name": "setup", "resources": random_resources(rng)}
    setup["restartPolicy"] = rng.choice(["Always", None])
    return {"initContainers": [setup], "containers": containers}


def random_source(rng, kind, namespace):
    names = ["setup", "app", "helper"]
    if rng.random() < 0.4:
        targets = [
            {"containerName": name, "target": random_sizes(rng, 50, 1500, 0.8)} for name in names
        ]
        return manifest(
            "autoscaling.k8s.io/v1",
            "VerticalPodAutoscaler",
            namespace,
            spec={"targetRef": {"kind": kind, "name": "web"}},
            status={"recommendation": {"containerRecommendations": targets}},
        )
    entries = [{"name": name, **random_resources(rng), "observed": {}} for name in names]
    entries[0]["requests"]["cpu"] = "100m"
    for entry in entries:
        entry["removeCpuLimit"] = "cpu" not in entry["limits"] and rng.random() < 0.4
    return recommendation(kind, namespace, entries)


def random_companions(rng, namespace):
    def directions():
        return {key: rng.random() < 0.7 for key in ("increaseEnabled", "decreaseEnabled")}

    restrictions = {
        "cpuManagement": {"request": directions(), "limit": {"keepLimit": rng.random() < 0.5}},
        "memoryManagement": {"request": directions(), "limit": directions()},
    }
    operational = {"automationMode": "Enabled", "restrictions": restrictions}
    item = {"type": "Container", "min": random_sizes(rng, 20, 200, 0.5)}
    item[rng.choice(["default", "max"])] = random_sizes(rng, 1500, 3000, 0.7)
    companions = [
        (
            "perfectscale.io/v1",
            "NamespaceAutomationConfig",
            {"automation": {"operational": operational}},
        ),
        ("v1", "LimitRange", {"limits": [item]}),
        ("v1", "ResourceQuota", {"hard": random_sizes(rng, 4000, 9000, 0.4)}),
    ]
    return [
        manifest(api_version, kind, namespace, spec=spec)
        for api_version, kind, spec in companions
        if rng.random() < 0.6
    ]


def merge_strategically(target, patch):
    for key, value in patch.items():
        if value is None:
            del target[key]
        elif isinstance(value, dict):
            merge_strategically(target.setdefault(key, {}), value)
        elif isinstance(value, list):
            for item in value:
                (named,) = (known for known in target[key] if known["name"] == item["name"])
                merge_strategically(named, item)
        else:
            target[key] = value


def apply_json_patch(target, operations):
    for operation in operations:
        *steps, last = steps_of(operation["path"].replace("/", "."))
        parent = target
        for step in steps:
            parent = parent[step]
        if operation["op"] == "test":
            assert parent[last] == operation["value"]
        else:
            assert operation["op"] == "add"
            parent[last] = operation["value"]


def apply_answer(answer, workload, source):
    """Does what a controller does. False if there is nothing to apply."""
    patch = answer.get("patch" if answer.get("automated") else "proposedPatch")
    if not patch:
        return False
    apply = apply_json_patch if answer["patchType"] == "PATCH_TYPE_JSON" else merge_strategically
    apply(workload, json.loads(patch))
    removed = [
        container["name"]
        for container in answer["containers"]
        if "cpuLimit" in container["current"] and "cpuLimit" not in container["effective"]
    ]
    for entry in source["spec"].get("containers", []):
        if entry["name"] in removed:
            entry["observed"]["cpuLimitRemovedAt"] = NOW
    return True


@pytest.mark.parametrize("seed", range(3))
def test_a_patched_workload_is_settled(server, seed):
    rng = random.Random(seed)
    objects = [
        manifest("perfectscale.io/v1", "ClusterAutomationConfig", None),
        manifest("v1", "Node", None, status={"allocatable": {"cpu": "3", "memory": "3Gi"}}),
    ]
    subjects = {}
    for i in range(300):
        namespace, kind = f"shop-{i}", rng.choice(list(KINDS))
        spec = {"template": {"spec": random_pod(rng)}}
        spec = {"jobTemplate": {"spec": spec}} if kind == "CronJob" else spec
        workload = manifest(KINDS[kind], kind, namespace, spec=spec)
        subjects[namespace] = (workload, random_source(rng, kind, namespace))
        objects += [*subjects[namespace], *random_companions(rng, namespace)]

    first = decide(server, objects)
    assert decide(server, rng.sample(objects, len(objects))) == first
    before = copy.deepcopy(objects)
    patched = sum(
        apply_answer(result["restrictions"], *subjects[result["subject"]["namespace"]])
        for result in first
    )
    assert patched > 200

    for earlier, later in zip(first, decide(server, objects), strict=True):
        namespace = earlier["subject"]["namespace"]
        replay = json.dumps(
            [item for item in before if item["metadata"]["namespace"] in (namespace, None)]
        )
        effective = [container["effective"] for container in earlier["restrictions"]["containers"]]
        for values in ("current", "effective"):
            assert [
                container[values] for container in later["restrictions"]["containers"]
            ] == effective, replay
