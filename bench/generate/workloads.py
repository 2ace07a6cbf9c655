"""Dumps of Deployments with their recommendations, Pods, quotas and Nodes."""

from collections.abc import Iterator

from .dice import Dice, Json
from .objects import condition, controlled_by, node, node_name, provider_id, stored

CONFIG = "perfectscale.io/v1"
REPLICAS = 3
WORKLOADS_PER_NAMESPACE = 20
WORKLOADS_PER_NODE = 4


def _container(dice: Dice, name: str) -> Json:
    memory = f"{256 * dice.between(1, 8)}Mi"
    return {
        "env": [{"name": "LOG_LEVEL", "value": "info"}],
        "image": f"registry.example.com/shop/{name}:{dice.hex(7)}",
        "name": name,
        "ports": [{"containerPort": dice.between(8000, 9000), "protocol": "TCP"}],
        "resources": {
            "limits": {"memory": memory},
            "requests": {"cpu": f"{100 * dice.between(1, 10)}m", "memory": memory},
        },
    }


def _workload(dice: Dice, name: str, namespace: str, node_count: int) -> Iterator[Json]:
    labels = {"app.kubernetes.io/name": name, "app.kubernetes.io/part-of": namespace}
    metadata = {"labels": labels, "name": name, "namespace": namespace}
    pod = {
        "containers": [_container(dice, "app"), _container(dice, "proxy")],
        "nodeSelector": {"kubernetes.io/os": "linux"},
    }
    spec = {
        "replicas": REPLICAS,
        "selector": {"matchLabels": labels},
        "template": {"metadata": {"labels": labels}, "spec": pod},
    }
    status = {"observedGeneration": 1, "replicas": REPLICAS, "updatedReplicas": REPLICAS}
    yield stored(dice, "apps/v1", "Deployment", metadata, spec=spec, status=status)

    requests = {"cpu": f"{dice.between(50, 900)}m", "memory": f"{dice.between(128, 1500)}Mi"}
    recommendation = {
        "containers": [{"name": "app", "requests": requests}],
        "observed": {"monthlyWasteUSD": dice.between(1, 300)},
        "targetRef": {"kind": "Deployment", "name": name},
    }
    yield stored(dice, "kverdict.dev/v1", "Recommendation", metadata, spec=recommendation)

    owners = controlled_by(dice, "apps/v1", "ReplicaSet", f"{name}-6c9d4")
    for replica in range(REPLICAS):
        conditions = [
            condition(kind, "True", dice.days_ago())
            for kind in ("Initialized", "Ready", "ContainersReady", "PodScheduled")
        ]
        yield stored(
            dice,
            "v1",
            "Pod",
            metadata | {"name": f"{name}-6c9d4-{replica}", "ownerReferences": owners},
            spec=pod | {"nodeName": node_name(dice.between(0, node_count - 1))},
            status={"conditions": conditions, "phase": "Running"},
        )


def workloads(dice: Dice, count: int) -> Iterator[Json]:
    """Automated Deployments of two containers, with their Pods, quotas and Nodes."""
    operational = {"automationMode": "Enabled", "stopAllAutomation": False}
    spec = {"automation": {"operational": operational}}
    yield stored(dice, CONFIG, "ClusterAutomationConfig", {"name": "all"}, spec=spec)
    node_count = max(1, count // WORKLOADS_PER_NODE)
    for index in range(node_count):
        yield node(dice, index, provider_id(dice), {})
    for index in range(count):
        namespace = f"team-{index // WORKLOADS_PER_NAMESPACE}"
        if index % WORKLOADS_PER_NAMESPACE == 0:
            hard = {"hard": {"requests.cpu": "100"}}
            used = {"used": {"requests.cpu": str(dice.between(70, 99))}}
            metadata = {"name": "compute", "namespace": namespace}
            yield stored(dice, "v1", "ResourceQuota", metadata, spec=hard, status=hard | used)
            yield stored(dice, CONFIG, "NamespaceAutomationConfig", metadata, spec=spec)
        yield from _workload(dice, f"service-{index}", namespace, node_count)
