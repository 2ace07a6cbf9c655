"""What a remediation verdict adds to the status of a health check and of its Machines."""

from typing import NamedTuple

from kverdict import v1
from kverdict.act._cluster import Object, field
from kverdict.act._writer import timestamp


class _Condition(NamedTuple):
    type: str
    status: str
    reason: str
    message: str = ""
    # The message may change with the clock, so it alone is no cause for a write.
    loose_message: bool = False


def check_status(check: Object, answer: v1.EvaluateRemediationResponse) -> Object | None:
    """Returns what to merge into a health check's status, or None if it is all there."""
    gate, counts = answer.condition, answer.status
    wanted = _Condition(gate.type, gate.status, gate.reason, gate.message)
    conditions, differs = _with_conditions(check, [wanted])
    status: Object = {
        "expectedMachines": counts.expected_machines,
        "currentHealthy": counts.current_healthy,
        "remediationsAllowed": counts.remediations_allowed,
    }
    if not _is_openshift(check):
        status["observedGeneration"] = gate.observed_generation
        status["targets"] = list(counts.targets) or None
    if differs or any((field(check, "status", k) or 0) != (v or 0) for k, v in status.items()):
        return status | {"conditions": conditions}
    return None


def machine_status(machine: Object, verdict: v1.RemediationVerdict) -> Object | None:
    """Returns what to merge into a Machine's status, or None if it is all there."""
    if _is_openshift(machine):
        return None
    wanted = []
    if verdict.reason:
        succeeded = _Condition("HealthCheckSucceeded", "True", verdict.reason)
        if verdict.health != v1.MACHINE_HEALTH_HEALTHY:
            succeeded = succeeded._replace(
                status="False", message=verdict.message, loose_message=True
            )
        wanted.append(succeeded)
    if marks := verdict.action == v1.REMEDIATION_ACTION_MARK_FOR_OWNER:
        wanted.append(_Condition("OwnerRemediated", "False", "WaitingForRemediation"))
    conditions, differs = _with_conditions(machine, wanted)
    return {"conditions": conditions} if differs or marks else None


def _with_conditions(obj: Object, wanted: list[_Condition]) -> tuple[list[Object], bool]:
    """Returns the object's conditions with these among them, and whether that is a change."""
    stored = field(obj, "status", "conditions") or []
    conditions = list(stored)
    for condition in wanted:
        entry = _entry(condition, obj)
        types = [field(each, "type") for each in conditions]
        if condition.type not in types:
            conditions.append(entry)
            continue
        at = types.index(condition.type)
        old = conditions[at]
        if old.get("status") == condition.status and old.get("lastTransitionTime"):
            entry["lastTransitionTime"] = old["lastTransitionTime"]
        keys = ["status", "reason", "observedGeneration"]
        keys += [] if condition.loose_message else ["message"]
        if any((old.get(key) or "") != (entry.get(key) or "") for key in keys):
            conditions[at] = entry
    return conditions, conditions != stored


def _entry(condition: _Condition, obj: Object) -> Object:
    """Gives the condition the shape of the object's version.

    The API server would drop a key of the other shape, and the condition would then be written
    again on every pass.
    """
    entry = {"type": condition.type, "status": condition.status, "lastTransitionTime": timestamp()}
    words = {"reason": condition.reason, "message": condition.message}
    if not obj["apiVersion"].endswith("/v1beta1"):
        return entry | words | {"observedGeneration": obj["metadata"].get("generation", 0)}
    if condition.status == "True":
        return entry
    return entry | {"severity": "Warning"} | {key: text for key, text in words.items() if text}


def _is_openshift(obj: Object) -> bool:
    return bool(obj["apiVersion"].startswith("machine.openshift.io/"))
