"""Typed requests in protobuf's JSON form, as a controller of a mostly healthy fleet sends them."""

from collections.abc import Callable
from dataclasses import dataclass

from .dice import DAY, HOUR, MINUTE, NOW, Dice, Json, ago

ZONES = ("us-east-1a", "us-east-1b", "us-east-1c")


def _watched_machine(dice: Dice) -> Json:
    machine: Json = {"name": f"prod-workers-7d9f8-{dice.hex(5)}", "owned": True}
    ready = dice.weighted({"True": 85, "False": 5, "Unknown": 5, "booting": 5})
    if ready == "booting":
        created = ago(dice.between(MINUTE, 15 * MINUTE))
        return machine | {"createTime": created, "nodeState": "NODE_STATE_NOT_JOINED"}
    created = dice.days_ago()
    since = created if ready == "True" else ago(dice.between(MINUTE, 15 * MINUTE))
    return machine | {
        "createTime": created,
        "nodeState": "NODE_STATE_PRESENT",
        "nodeConditions": [{"type": "Ready", "status": ready, "lastTransitionTime": since}],
    }


def remediation(dice: Dice) -> Json:
    """Ten machines, each with the one Node condition that the policy checks."""
    return {
        "now": NOW,
        "dialect": "REMEDIATION_DIALECT_CLUSTER_API",
        "generation": dice.between(1, 9),
        "policy": {
            "maxUnhealthy": dice.one_of("40%", "20%", "2", "100%"),
            "nodeStartupTimeout": "600s",
            "nodeChecks": [
                {"type": "Ready", "status": status, "timeout": "300s"}
                for status in ("False", "Unknown")
            ],
        },
        "cluster": {"controlPlaneInitialized": True, "infrastructureReady": True},
        "machines": [_watched_machine(dice) for _ in range(10)],
    }


def gate(dice: Dice) -> Json:
    """The remediation gate alone, from counts."""
    total = 0 if dice.chance(0.01) else dice.between(3, 60)
    unhealthy = dice.between(0, total // 2) if dice.chance(0.3) else 0
    pending = dice.between(0, total // 3) if dice.chance(0.2) else 0
    policy = {"maxUnhealthy": dice.one_of("40%", "20%", "100%", "3")}
    if dice.chance(0.1):
        policy = {"unhealthyRange": f"[{dice.between(0, 2)}-{dice.between(2, 8)}]"}
    return {
        "now": NOW,
        "dialect": "REMEDIATION_DIALECT_CLUSTER_API",
        "policy": policy,
        "counts": {"total": total, "unhealthy": unhealthy, "pending": pending},
    }


def shoot(dice: Dice) -> Json:
    enabled = dice.chance(0.3)
    hibernated = enabled != dice.chance(0.15)
    operation = dice.weighted(
        {"RECONCILE": 85, "CREATE": 8, "DELETE": 3, "MIGRATE": 2, "RESTORE": 2}
    )
    state = dice.weighted({"SUCCEEDED": 70, "PROCESSING": 20, "ERROR": 9, "ABORTED": 1})
    request: Json = {
        "now": NOW,
        "hibernationEnabled": enabled,
        "hibernated": hibernated,
        "lastOperationType": f"SHOOT_OPERATION_{operation}",
        "lastOperationState": f"SHOOT_OPERATION_STATE_{state}",
    }
    for rare in ("deleting", "forceDeletion", "workerless", "neverStarted"):
        if dice.chance(0.02):
            request[rare] = True
    if dice.chance(0.95):
        count = 0 if hibernated != dice.chance(0.05) else dice.between(1, 40)
        replicas = 0 if dice.chance(0.03) else count
        request["machines"] = {"deploymentReplicas": replicas, "machineObjects": count}
    if dice.chance(0.95):
        request["deployment"] = {
            "replicas": int(hibernated == dice.chance(0.02)),
            "meltdownProtection": dice.chance(0.01),
        }
    return request


def machine(dice: Dice) -> Json:
    """An OpenShift Machine."""
    phase = dice.weighted(
        {"RUNNING": 75, "PROVISIONED": 10, "PROVISIONING": 6, "DELETING": 6, "FAILED": 3}
    )
    joined = (phase in ("RUNNING", "DELETING")) != dice.chance(0.02)
    provisioned = (phase != "PROVISIONING") != dice.chance(0.02)
    instance = "EXISTS" if provisioned else "ABSENT"
    if dice.chance(0.03):
        instance = dice.one_of("EXISTS", "ABSENT", "CHECK_FAILED")
    zone = dice.one_of(*ZONES)
    facts: Json = {
        "hasAddress": provisioned,
        "instance": f"INSTANCE_STATE_{instance}",
        "node": "NODE_PRESENCE_" + ("PRESENT" if joined != dice.chance(0.03) else "ABSENT"),
    }
    request: Json = {
        "now": NOW,
        "openshift": facts,
        "reportedPhase": f"MACHINE_PHASE_{phase}",
        "createTime": dice.days_ago() if joined else ago(dice.between(MINUTE, 2 * HOUR)),
        "instanceType": dice.one_of("m6i.xlarge", "m6i.2xlarge", "r6i.xlarge"),
        "region": "us-east-1",
        "zone": zone,
    }
    if provisioned:
        request["providerId"] = f"aws:///{zone}/i-{dice.hex(17)}"
    if joined:
        request["nodeName"] = f"ip-10-0-{dice.between(0, 255)}-{dice.between(1, 254)}.ec2.internal"
    else:
        facts["csr"] = "CSR_STATE_" + dice.one_of("UNSPECIFIED", "NONE", "PENDING", "APPROVED")
    if phase == "DELETING":
        request["deleteTime"] = ago(dice.between(MINUTE, HOUR))
        request["drained"] = dice.chance(0.5)
        for hooks in ("preDrainHooks", "preTerminateHooks"):
            if dice.chance(0.2):
                request[hooks] = ["MoveDatabase"]
    if dice.chance(0.01):
        request["paused"] = True
    if dice.chance(0.02):
        request["errorReason"] = "InvalidConfiguration"
    return request


def _container(dice: Dice, name: str) -> Json:
    millicores, mebibytes = 250 * dice.between(1, 8), 256 * dice.between(2, 16)
    return {
        "name": name,
        "resources": {
            "requests": {"cpu": f"{millicores}m", "memory": f"{mebibytes}Mi"},
            "limits": {"memory": f"{mebibytes}Mi"},
        },
        "recommended": {
            "cpuRequest": f"{millicores * dice.between(20, 130) // 100}m",
            "memoryRequest": f"{mebibytes * dice.between(30, 110) // 100}Mi",
        },
    }


def workload(dice: Dice) -> Json:
    """Two containers with a config, a quota and 20 nodes. The cluster allows automation."""
    app = _container(dice, "app")
    if dice.chance(0.3):
        app["env"] = [{"name": "JAVA_TOOL_OPTIONS", "value": "-Xmx384m"}]
    sizes = (("3920m", "14720Mi"), ("7910m", "30300Mi"), ("15890m", "61400Mi"))
    nodes = [dice.one_of(*sizes) for _ in range(20)]
    settings = {
        "automationMode": "Enabled",
        "restrictions": {"cpuManagement": {"request": {"minimumCores": dice.one_of(0.1, 0.5)}}},
    }
    return {
        "now": NOW,
        "kind": "WORKLOAD_KIND_DEPLOYMENT",
        "namespace": "shop",
        "replicas": dice.between(2, 12),
        "surge": 1,
        "containers": [app, _container(dice, "proxy")],
        "monthlyWasteUsd": dice.between(10, 400),
        "recommendationOrigin": f"Recommendation/service-{dice.hex(4)}",
        "changes": [
            {
                "time": ago(dice.between(HOUR, 7 * DAY)),
                "container": "app",
                "resource": "RESOURCE_CPU_REQUEST",
                "direction": "CHANGE_DIRECTION_DECREASE",
            }
        ],
        "configs": [
            {
                "level": "AUTOMATION_LEVEL_CLUSTER",
                "origin": "ClusterAutomationConfig/cluster",
            },
            {
                "level": "AUTOMATION_LEVEL_NAMESPACE",
                "origin": "NamespaceAutomationConfig/shop",
                "settings": settings,
            },
        ],
        "quotas": [
            {
                "origin": "ResourceQuota/compute",
                "resource": "RESOURCE_CPU_REQUEST",
                "hard": "200",
                "used": f"{dice.between(100, 199)}",
            }
        ],
        "nodes": [{"cpu": cpu, "memory": memory} for cpu, memory in nodes],
    }


@dataclass(frozen=True)
class Question:
    name: str
    rpc: str
    batch_field: str
    generate: Callable[[Dice], Json]

    def requests(self, count: int, seed: int = 1, even: bool = False) -> list[Json]:
        dice = Dice(seed, even)
        return [self.generate(dice) for _ in range(count)]

    def batch(self, requests: list[Json]) -> Json:
        return {"requests": [{self.batch_field: request} for request in requests]}


REMEDIATION = Question("remediation", "EvaluateRemediation", "remediation", remediation)
GATE = Question("gate", "EvaluateRemediation", "remediation", gate)
MCM = Question("mcm", "ComputeMcmReplicas", "mcmReplicas", shoot)
PHASE = Question("phase", "DeriveMachinePhase", "machinePhase", machine)
RESTRICTIONS = Question("restrictions", "ExplainRestrictions", "restrictions", workload)
DECISIONS = (REMEDIATION, MCM, PHASE, RESTRICTIONS)
