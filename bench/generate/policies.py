"""Manifests for the policy review."""

from collections.abc import Iterator

from .dice import Dice, Json
from .fleets import CAPI, POOL_LABEL


def _manifest(kind: str, name: str, spec: Json) -> Json:
    metadata = {"name": name, "namespace": "fleet"}
    return {"apiVersion": CAPI, "kind": kind, "metadata": metadata, "spec": spec}


def policies(_dice: Dice, count: int) -> Iterator[Json]:
    """MachineDeployments of one cluster, each with a health check of its own."""
    conditions = [
        {"type": "Ready", "status": status, "timeoutSeconds": 300}
        for status in ("False", "Unknown")
    ]
    yield _manifest("Cluster", "prod", {})
    for index in range(count):
        name = f"pool-{index}"
        template = {"metadata": {"labels": {"tier": "web"}}}
        pool = {"clusterName": "prod", "replicas": 1 + index % 20, "template": template}
        check = {
            "clusterName": "prod",
            "selector": {"matchLabels": {"tier": "web", POOL_LABEL: name}},
            "checks": {"unhealthyNodeConditions": conditions},
            "remediation": {"triggerIf": {"unhealthyLessThanOrEqualTo": "40%"}},
        }
        yield _manifest("MachineDeployment", name, pool)
        yield _manifest("MachineHealthCheck", name, check)
