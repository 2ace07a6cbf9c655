"""A Cluster API cluster in which every Machine is being drained."""

from collections.abc import Iterator

from .dice import HOUR, MINUTE, Dice, Json, ago
from .objects import condition, controlled_by, node_name, provider_id

CAPI = "cluster.x-k8s.io/v1beta2"
PODS_PER_MACHINE = 10
PODS_PER_BUDGET = 25
# Few and large, so that trying each budget on each Pod of its namespace would show.
NAMESPACES = 4


def _object(api_version: str, kind: str, metadata: Json, **body: Json) -> Json:
    """Without managed fields, whose parsing would hide the cost of the rules."""
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **body}


def _machine_and_node(dice: Dice, index: int) -> Iterator[Json]:
    instance, deleted = provider_id(dice), ago(dice.between(MINUTE, 3 * HOUR))
    metadata = {"name": f"pool-{index:05x}", "namespace": "fleet", "deletionTimestamp": deleted}
    status = {
        "conditions": [condition("Deleting", "True", deleted, "DrainingNode")],
        "deletion": {"nodeDrainStartTime": deleted},
        "nodeRef": {"name": node_name(index)},
        "phase": "Deleting",
    }
    spec = {"clusterName": "prod", "providerID": instance}
    yield _object(CAPI, "Machine", metadata, spec=spec, status=status)
    yield _object(
        "v1",
        "Node",
        {"name": node_name(index), "annotations": {"cluster.x-k8s.io/cluster-name": "prod"}},
        spec={"providerID": instance, "unschedulable": True},
        status={"conditions": [condition("Ready", "True", dice.days_ago())]},
    )


def _application(dice: Dice, number: int, machine_count: int) -> Iterator[Json]:
    name, namespace = f"app-{number}", f"team-{number % NAMESPACES}"
    labels = {"app": name, "tier": dice.weighted({"web": 19, "storage": 1})}
    owners = controlled_by(dice, "apps/v1", "ReplicaSet", name)
    healthy = 0
    for index in range(PODS_PER_BUDGET):
        ready = dice.chance(0.96)
        healthy += ready
        metadata = {"name": f"{name}-{index}", "namespace": namespace, "labels": labels}
        conditions = [condition("Ready", str(ready), ago(HOUR))]
        yield _object(
            "v1",
            "Pod",
            metadata | {"ownerReferences": owners},
            spec={"nodeName": node_name((number * PODS_PER_BUDGET + index) % machine_count)},
            status={"phase": "Running", "conditions": conditions},
        )
    desired = PODS_PER_BUDGET - dice.weighted({0: 1, 1: 6, 3: 13})
    yield _object(
        "policy/v1",
        "PodDisruptionBudget",
        {"name": name, "namespace": namespace},
        spec={"minAvailable": desired, "selector": {"matchLabels": labels}},
        status={
            "currentHealthy": healthy,
            "desiredHealthy": desired,
            "disruptionsAllowed": max(healthy - desired, 0),
            "expectedPods": PODS_PER_BUDGET,
        },
    )


def drains(dice: Dice, count: int) -> Iterator[Json]:
    """Machines that are being drained, each of ten Pods, with a budget for every 25 Pods."""
    yield _object(CAPI, "Cluster", {"name": "prod", "namespace": "fleet"}, spec={})
    storage_last = {
        "drain": {"behavior": "Drain", "order": 10},
        "pods": [{"selector": {"matchLabels": {"tier": "storage"}}}],
    }
    metadata = {"name": "storage-last", "namespace": "fleet"}
    yield _object(CAPI, "MachineDrainRule", metadata, spec=storage_last)
    for index in range(count):
        yield from _machine_and_node(dice, index)
    for number in range(count * PODS_PER_MACHINE // PODS_PER_BUDGET):
        yield from _application(dice, number, count)
