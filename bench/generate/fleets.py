"""Dumps of machines: a Cluster API cluster with its Nodes, and a Gardener landscape."""

from collections.abc import Iterator

from .dice import Dice, Json
from .objects import (
    addresses,
    condition,
    controlled_by,
    node,
    node_info,
    node_name,
    provider_id,
    stored,
)

CAPI = "cluster.x-k8s.io/v1beta2"
MCM = "machine.sapcloud.io/v1alpha1"
POOL_LABEL = "cluster.x-k8s.io/deployment-name"
MACHINE_CONDITIONS = (
    "Available",
    "Ready",
    "UpToDate",
    "BootstrapConfigReady",
    "InfrastructureReady",
    "NodeHealthy",
    "NodeReady",
    "HealthCheckSucceeded",
)


def _health_check(dice: Dice, pool: str) -> Json:
    spec = {
        "checks": {
            "nodeStartupTimeoutSeconds": 600,
            "unhealthyNodeConditions": [
                {"status": status, "timeoutSeconds": 300, "type": "Ready"}
                for status in ("False", "Unknown")
            ],
        },
        "clusterName": "prod",
        "remediation": {"triggerIf": {"unhealthyLessThanOrEqualTo": "40%"}},
        "selector": {"matchLabels": {POOL_LABEL: pool}},
    }
    return stored(dice, CAPI, "MachineHealthCheck", {"name": pool, "namespace": "fleet"}, spec=spec)


def _machine_and_node(dice: Dice, index: int, pool: str) -> tuple[Json, Json]:
    name, instance, created = f"{pool}-7d9f8-{index:05x}", provider_id(dice), dice.days_ago()
    metadata = {
        "creationTimestamp": created,
        "finalizers": ["machine.cluster.x-k8s.io"],
        "labels": {
            "cluster.x-k8s.io/cluster-name": "prod",
            POOL_LABEL: pool,
            "cluster.x-k8s.io/set-name": f"{pool}-7d9f8",
        },
        "name": name,
        "namespace": "fleet",
        "ownerReferences": controlled_by(dice, CAPI, "MachineSet", f"{pool}-7d9f8"),
    }
    bootstrap = {"apiGroup": "bootstrap.cluster.x-k8s.io", "kind": "KubeadmConfig", "name": name}
    infrastructure = {"apiGroup": "infrastructure.cluster.x-k8s.io", "kind": "AWSMachine"}
    spec = {
        "bootstrap": {"configRef": bootstrap, "dataSecretName": name},
        "clusterName": "prod",
        "infrastructureRef": infrastructure | {"name": name},
        "providerID": instance,
        "version": "v1.34.1",
    }
    status = {
        "addresses": addresses(index),
        "conditions": [
            condition(kind, "True", created, message="", observedGeneration=1)
            for kind in MACHINE_CONDITIONS
        ],
        "initialization": {"bootstrapDataSecretCreated": True, "infrastructureProvisioned": True},
        "lastUpdated": created,
        "nodeInfo": node_info(dice),
        "nodeRef": {"name": node_name(index)},
        "phase": "Running",
    }
    annotations = {
        "cluster.x-k8s.io/cluster-name": "prod",
        "cluster.x-k8s.io/cluster-namespace": "fleet",
        "cluster.x-k8s.io/machine": name,
    }
    machine = stored(dice, CAPI, "Machine", metadata, spec=spec, status=status)
    return machine, node(dice, index, instance, annotations)


def _cluster(dice: Dice, machine_count: int, pools: int) -> Iterator[Json]:
    conditions = [
        condition(kind, "True", dice.days_ago())
        for kind in ("InfrastructureReady", "ControlPlaneInitialized")
    ]
    metadata = {"name": "prod", "namespace": "fleet"}
    yield stored(dice, CAPI, "Cluster", metadata, status={"conditions": conditions})
    for pool in range(pools):
        yield _health_check(dice, f"pool-{pool}")
    for index in range(machine_count):
        yield from _machine_and_node(dice, index, f"pool-{index % pools}")


def machines(dice: Dice, count: int) -> Iterator[Json]:
    """Machines with their Nodes, under one health check."""
    return _cluster(dice, count, pools=1)


def health_checks(dice: Dice, count: int) -> Iterator[Json]:
    """Health checks in one namespace, each of ten Machines with their Nodes."""
    return _cluster(dice, 10 * count, pools=count)


def _control_plane(dice: Dice, namespace: str, machine_count: int) -> Iterator[Json]:
    def named(name: str) -> Json:
        return {"name": name, "namespace": namespace}

    replicas = {"replicas": machine_count}
    yield stored(dice, MCM, "MachineDeployment", named("pool-z1"), spec=replicas, status=replicas)
    for index in range(machine_count):
        spec = {"providerID": provider_id(dice)}
        status = {"currentStatus": {"phase": "Running"}}
        yield stored(dice, MCM, "Machine", named(f"pool-z1-{index}"), spec=spec, status=status)
    for name in ("machine-controller-manager", "kube-apiserver"):
        replicas = {"replicas": min(machine_count, 1)}
        yield stored(dice, "apps/v1", "Deployment", named(name), spec=replicas, status=replicas)


def shoots(dice: Dice, count: int) -> Iterator[Json]:
    """Shoots, each with the machines and Deployments of its control-plane namespace."""
    for index in range(count):
        project, name, enabled = f"team{index // 20}", f"s{index}", dice.chance(0.3)
        hibernated = enabled and dice.chance(0.9)
        worker = {"machine": {"type": "m6i.xlarge"}, "maximum": 6, "minimum": 1, "name": "pool"}
        spec = {
            "credentialsBindingName": "aws",
            "hibernation": {"enabled": enabled},
            "kubernetes": {"version": "1.34.1"},
            "provider": {"type": "aws", "workers": [worker]},
            "region": "us-east-1",
        }
        status = {
            "conditions": [
                condition(kind, "True", dice.days_ago())
                for kind in ("APIServerAvailable", "ControlPlaneHealthy", "EveryNodeReady")
            ],
            "hibernated": hibernated,
            "lastOperation": {"progress": 100, "state": "Succeeded", "type": "Reconcile"},
            "technicalID": f"shoot--{project}--{name}",
        }
        metadata = {"name": name, "namespace": f"garden-{project}"}
        yield stored(
            dice, "core.gardener.cloud/v1beta1", "Shoot", metadata, spec=spec, status=status
        )
        machine_count = 0 if hibernated else dice.between(1, 5)
        yield from _control_plane(dice, f"shoot--{project}--{name}", machine_count)
