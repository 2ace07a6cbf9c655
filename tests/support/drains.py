"""A Machine that is being drained, and the objects that hold it."""

from support.command_line import CREATED

CAPI = "cluster.x-k8s.io/v1beta2"
DELETED = "2026-03-10T09:00:00Z"


def capi_machine(name, cluster, namespace="fleet"):
    """It has been draining the Node n0 for three hours."""
    metadata = {
        "name": name,
        "namespace": namespace,
        "labels": {"cluster.x-k8s.io/cluster-name": cluster},
        "creationTimestamp": CREATED,
        "deletionTimestamp": DELETED,
    }
    status = {"nodeRef": {"name": "n0"}, "deletion": {"nodeDrainStartTime": DELETED}}
    return {
        "apiVersion": CAPI,
        "kind": "Machine",
        "metadata": metadata,
        "spec": {"clusterName": cluster},
        "status": status,
    }


def pod(name, node, app, ready="True", namespace="shop"):
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": name, "namespace": namespace, "labels": {"app": app}},
        "spec": {"nodeName": node, "containers": [{"name": "app", "image": "app"}]},
        "status": {"phase": "Running", "conditions": [{"type": "Ready", "status": ready}]},
    }


def budget(name, app, namespace="shop"):
    """One of its two Pods is down, so it allows no eviction."""
    counts = {"expectedPods": 2, "desiredHealthy": 1, "currentHealthy": 1, "disruptionsAllowed": 0}
    return {
        "apiVersion": "policy/v1",
        "kind": "PodDisruptionBudget",
        "metadata": {"name": name, "namespace": namespace, "generation": 1},
        "spec": {"minAvailable": 1, "selector": {"matchLabels": {"app": app}}},
        "status": {"observedGeneration": 1, **counts},
    }


def drain_finding(outcome, machine):
    findings = outcome.result(machine)["machinePhase"]["findings"]
    return next(each for each in findings if each["rule"].startswith("drain."))
