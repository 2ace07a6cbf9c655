"""KRR's report, with the Deployments that it is about."""

from collections.abc import Iterator

from .dice import Dice, Json
from .objects import stored

CONTAINERS = ("app", "proxy")
WORKLOADS_PER_NAMESPACE = 20
MEBIBYTE = 2**20


def _scan(dice: Dice, name: str, namespace: str, container: str) -> Json:
    def value(amount: float | None) -> Json:
        return {"value": amount, "severity": "WARNING"}

    memory = value(float(dice.between(100, 1500) * MEBIBYTE))
    current = {"cpu": 0.5, "memory": 1024.0 * MEBIBYTE}
    return {
        "object": {
            "cluster": "prod",
            "name": name,
            "container": container,
            "pods": [{"name": f"{name}-{dice.hex(5)}", "deleted": False} for _ in range(3)],
            "namespace": namespace,
            "kind": "Deployment",
            "allocations": {"requests": current, "limits": current, "info": {}},
        },
        "recommended": {
            "requests": {"cpu": value(dice.between(10, 900) / 1000), "memory": memory},
            "limits": {"cpu": value(None), "memory": memory},
            "info": {"cpu": None, "memory": None},
        },
        "severity": "WARNING",
    }


def containers(dice: Dice, count: int) -> Iterator[Json]:
    """KRR's report on this many containers, and their Deployments of two each."""
    scans = []
    for index in range(count // len(CONTAINERS)):
        name, namespace = f"service-{index}", f"team-{index // WORKLOADS_PER_NAMESPACE}"
        size = {"cpu": "500m", "memory": "1Gi"}
        resources = {"requests": size, "limits": size if dice.chance(0.5) else {}}
        pod = {"containers": [{"name": each, "resources": resources} for each in CONTAINERS]}
        labels = {"app": name}
        template = {"metadata": {"labels": labels}, "spec": pod}
        spec = {"replicas": 3, "selector": {"matchLabels": labels}, "template": template}
        metadata = {"name": name, "namespace": namespace}
        yield stored(dice, "apps/v1", "Deployment", metadata, spec=spec)
        scans += [_scan(dice, name, namespace, each) for each in CONTAINERS]
    yield {"scans": scans, "strategy": {"name": "simple"}}
