"""The API server judges what kverdict says of random Pods under random disruption budgets."""

import collections
import copy
import json
import random

import workloads
from kube import ApiError, Cluster, manifest
from processes import Process, eventually, tool
from support.command_line import explain

SEEDS = range(96)
PATIENCE_SECONDS = 300
KINDS = [("v1", "Namespace"), ("policy/v1", "PodDisruptionBudget"), ("v1", "Pod")]
NEEDS_PODS = (429, "healthy pods")
# What the API server answers if a rule is right. The other rules let the eviction through.
REFUSALS = {
    "drain.namespace-terminating": (403, "being terminated"),
    "drain.several-budgets": (500, "more than one"),
    "drain.budget-failed": (429, "disruption budget"),
    "drain.budget-stale": (429, "still being processed"),
    "drain.budget-never": NEEDS_PODS,
    "drain.pod-unready": NEEDS_PODS,
    "drain.budget-exhausted": NEEDS_PODS,
    "drain.budget-paced": (429, "disruption budget"),
}
ACCEPTED = ("drain.clear", "drain.pod-terminating")


def random_budget(rng, name, namespace):
    def expression(operator, *values):
        return {"matchExpressions": [{"key": "tier", "operator": operator, "values": values}]}

    whole = [{"matchLabels": {"app": "web"}}] * 5
    parts = [expression("In", "a"), expression("NotIn", "a"), expression("Exists")]
    amount = rng.choice(
        [{"minAvailable": value} for value in (0, 1, 2, 2, 3, 5, "50%", "70%", "90%")]
        + [{"maxUnavailable": value} for value in (0, 1, 1, 1, 2, "30%")]
    )
    spec = {
        **amount,
        "selector": rng.choice([*whole, *parts, {}, None]),
        "unhealthyPodEvictionPolicy": rng.choice([None, None, "IfHealthyBudget", "AlwaysAllow"]),
    }
    return manifest("policy/v1", "PodDisruptionBudget", name, namespace, spec=spec)


def create_owner(cluster, rng, namespace, pod_spec, replicas):
    """Returns owner references. Only a scale lets a budget count in percent or from the top."""
    kind = rng.choices(["ReplicaSet", "lost", "none"], [10, 2, 1])[0]
    if kind == "none":
        return []
    uid = "lost"
    if kind == "ReplicaSet":
        template = {"metadata": {"labels": {"app": "web"}}, "spec": pod_spec}
        selector = {"matchLabels": {"app": "web"}}
        spec = {"replicas": replicas, "selector": selector, "template": template}
        uid = cluster.create(manifest("apps/v1", kind, "web", namespace, spec=spec))["metadata"][
            "uid"
        ]
    owner = {"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": "web", "uid": uid}
    return [{**owner, "controller": True}]


def fill_namespace(cluster, rng):
    """Returns what is to be done to it once the disruption controller has stopped."""
    namespace, count = cluster.new_namespace(), rng.randint(2, 5)
    fate = rng.choices(["none", "edit budget", "delete namespace"], [16, 2, 1])[0]
    pod_spec = {"containers": [workloads.container("app")], "terminationGracePeriodSeconds": 3600}
    owners = create_owner(cluster, rng, namespace, pod_spec, count + rng.choice([0, 0, 0, 1]))
    for index in range(count):
        phase = rng.choices(["Running", "Pending", "Succeeded", "Failed"], [24, 1, 1, 1])[0]
        ready = (
            rng.choices(["True", "False", "Unknown"], [8, 3, 1])[0]
            if phase == "Running"
            else "False"
        )
        labels = {"app": "web", **rng.choice([{}, {"tier": "a"}, {"tier": "b"}])}
        pod = manifest(
            "v1",
            "Pod",
            f"web-{index}",
            namespace,
            {"labels": labels, "ownerReferences": owners},
            spec={**pod_spec, "nodeName": f"{namespace}-{index}"},
            status={"phase": phase, "conditions": [{"type": "Ready", "status": ready}]},
        )
        cluster.create(pod)
        if rng.random() < 0.06 and fate != "delete namespace":
            cluster.delete(pod)
    budgets = [
        cluster.create(random_budget(rng, f"budget-{index}", namespace))
        for index in range(rng.choices([0, 1, 2], [1, 12, 2])[0])
    ]
    return fate, namespace, budgets


def compute_budgets(cluster, directory):
    """The controller starts with every Pod in its cache, so its first status is its last."""

    def computed(budget):
        return bool(budget["status"].get("conditions"))

    command = [
        tool("kube-controller-manager"),
        f"--kubeconfig={cluster.kubeconfig}",
        "--controllers=disruption",
        "--secure-port=0",
        "--leader-elect=false",
        "--kube-api-qps=1000",
        "--kube-api-burst=1000",
    ]
    with Process(command, directory / "kube-controller-manager.log") as controller:
        controller.wait_until(
            lambda: all(map(computed, cluster.list(*KINDS[1]))),
            "every budget to have a status",
            timeout=PATIENCE_SECONDS,
        )


def meet_fate(cluster, fate, namespace, budgets):
    def closed():
        try:
            cluster.create(manifest("v1", "ConfigMap", "probe", namespace), dry_run=True)
        except ApiError as error:
            return error.status == 403
        return False

    if fate == "edit budget" and budgets:
        cluster.patch(budgets[0], {"spec": {"minAvailable": "1%", "maxUnavailable": None}})
    if fate == "delete namespace":
        cluster.delete(manifest("v1", "Namespace", namespace))
        eventually(closed, f"admission to see that {namespace} is going", PATIENCE_SECONDS)


def drain_findings(objects):
    """Gives each Node of the Pods a Machine that is being deleted. Returns findings by Node."""
    added = []
    for name in sorted({obj["spec"]["nodeName"] for obj in objects if obj["kind"] == "Pod"}):
        machine = manifest(
            "cluster.x-k8s.io/v1beta2",
            "Machine",
            name,
            "fleet",
            {"deletionTimestamp": "2026-03-10T11:00:00Z"},
            spec={"clusterName": "prod"},
            status={"nodeRef": {"name": name}},
        )
        ready = {"conditions": [{"type": "Ready", "status": "True"}]}
        annotations = {"annotations": {"cluster.x-k8s.io/cluster-name": "prod"}}
        added += [machine, manifest("v1", "Node", name, metadata=annotations, status=ready)]
    results = explain(objects + added).json["results"]
    return {
        result["subject"]["name"]: [
            finding
            for finding in result["machinePhase"]["findings"]
            if finding["rule"].startswith("drain.")
        ]
        for result in results
    }


def check_eviction(cluster, pod, rule, dry_run):
    try:
        cluster.evict(pod, dry_run)
    except ApiError as error:
        assert rule in REFUSALS, f"{rule} for {json.dumps(pod)}, but {error}"
        status, words = REFUSALS[rule]
        assert error.status == status and words in str(error), f"{rule}, but {error}"
    else:
        assert rule in ACCEPTED, f"{rule}, but the server evicts {json.dumps(pod)}"


def rule_holding(pod, findings):
    """A spent budget also relates the Pods that are down, which it does not hold."""
    name, ready = pod["metadata"]["name"], pod["status"]["conditions"][0]["status"] == "True"
    down = not ready or "deletionTimestamp" in pod["metadata"]
    rules = [
        finding["rule"]
        for finding in findings
        if any(each["name"] == name for each in finding["relatedObjects"])
        and not (down and finding["rule"] == "drain.budget-exhausted")
    ]
    (rule,) = rules or ["drain.clear"]
    return rule


def test_the_api_server_evicts_exactly_the_pods_that_nothing_holds(tmp_path):
    with Cluster(tmp_path, []) as cluster:
        fates = [fill_namespace(cluster, random.Random(seed)) for seed in SEEDS]
        compute_budgets(cluster, tmp_path)
        for fate in fates:
            meet_fate(cluster, *fate)
        objects = [obj for kind in KINDS for obj in cluster.list(*kind)]
        pods = [obj for obj in objects if obj["kind"] == "Pod"]

        # A dry run spends no allowance, so here each Pod is alone on its Node.
        alone, findings = collections.Counter(), drain_findings(objects)
        for pod in pods:
            (finding,) = findings[pod["spec"]["nodeName"]]
            check_eviction(cluster, pod, finding["rule"], dry_run=True)
            alone[finding["rule"]] += 1

        # Real evictions do spend it: each namespace's Pods share a Node, and go in their order.
        crowded = copy.deepcopy(objects)
        for pod in (obj for obj in crowded if obj["kind"] == "Pod"):
            pod["spec"]["nodeName"] = pod["metadata"]["namespace"]
        together, findings = collections.Counter(), drain_findings(crowded)
        for pod in pods:
            rule = rule_holding(pod, findings[pod["metadata"]["namespace"]])
            check_eviction(cluster, pod, rule, dry_run=False)
            together[rule] += 1

    # Holding everything, or nothing, must not pass.
    print(len(pods), dict(alone), dict(together))
    assert len(pods) >= 300
    assert alone["drain.clear"] >= 100
    assert all(together[rule] >= 3 for rule in (*REFUSALS, *ACCEPTED))
