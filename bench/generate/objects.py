"""What the objects of every dump share: the metadata that an API server adds, and Nodes."""

from typing import Any

from .dice import MINUTE, Dice, Json, ago

_IMAGE_DICE = Dice(0)
_IMAGES = [
    {
        "names": [
            f"registry.example.com/platform/component-{index}@sha256:{_IMAGE_DICE.hex(64)}",
            f"registry.example.com/platform/component-{index}:v1.{index % 31}.{index % 7}",
        ],
        "sizeBytes": _IMAGE_DICE.between(10**7, 10**9),
    }
    for index in range(200)
]


def _field_set(value: Any) -> Json:
    if isinstance(value, dict):
        return {f"f:{key}": _field_set(item) for key, item in value.items()}
    if isinstance(value, list) and value and isinstance(value[0], dict):
        for key in ("type", "uid", "name"):
            if key in value[0]:
                return {
                    f'k:{{"{key}":"{item[key]}"}}': {".": {}} | _field_set(item) for item in value
                }
    return {}


def stored(dice: Dice, api_version: str, kind: str, metadata: Json, **body: Json) -> Json:
    """An object as `kubectl get --show-managed-fields` returns it."""
    created = metadata.get("creationTimestamp") or dice.days_ago()
    written = {key: value for key, value in metadata.items() if not isinstance(value, str)}
    managers = {
        "controller-manager": {"metadata": written, "spec": body.get("spec")},
        "status-updater": {"status": body.get("status")},
    }
    managed_fields = [
        {
            "apiVersion": api_version,
            "fieldsType": "FieldsV1",
            "fieldsV1": _field_set(fields),
            "manager": manager,
            "operation": "Update",
            "time": created,
        }
        for manager, fields in managers.items()
    ]
    added = {
        "creationTimestamp": created,
        "generation": 1,
        "managedFields": managed_fields,
        "resourceVersion": str(dice.between(10**6, 10**8)),
        "uid": dice.uid(),
    }
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata | added, **body}


def condition(kind: str, status: str, since: str, reason: str = "", **more: Any) -> Json:
    fields = {"lastTransitionTime": since, "reason": reason or kind, "status": status, "type": kind}
    return fields | more


def controlled_by(dice: Dice, api_version: str, kind: str, name: str) -> list[Json]:
    owner = {"apiVersion": api_version, "kind": kind, "name": name, "uid": dice.uid()}
    return [owner | {"blockOwnerDeletion": True, "controller": True}]


def node_name(index: int) -> str:
    return f"ip-10-{index >> 16}-{index >> 8 & 255}-{index & 255}.ec2.internal"


def addresses(index: int) -> list[Json]:
    return [
        {"address": f"10.{index >> 16}.{index >> 8 & 255}.{index & 255}", "type": "InternalIP"},
        {"address": node_name(index), "type": "InternalDNS"},
        {"address": node_name(index), "type": "Hostname"},
    ]


def node_info(dice: Dice) -> Json:
    return {
        "architecture": "amd64",
        "bootID": dice.uid(),
        "containerRuntimeVersion": "containerd://2.1.4",
        "kernelVersion": "6.8.0-1031-aws",
        "kubeletVersion": "v1.34.1",
        "machineID": "ec2" + dice.hex(29),
        "operatingSystem": "linux",
        "osImage": "Ubuntu 24.04.3 LTS",
        "systemUUID": dice.uid(),
    }


def _node_conditions(dice: Dice, created: str) -> list[Json]:
    beat = ago(dice.between(1, 5 * MINUTE))
    conditions = [
        condition(kind, "False", created, reason, lastHeartbeatTime=beat, message=message)
        for kind, reason, message in (
            ("MemoryPressure", "KubeletHasSufficientMemory", "kubelet has sufficient memory"),
            ("DiskPressure", "KubeletHasNoDiskPressure", "kubelet has no disk pressure"),
            ("PIDPressure", "KubeletHasSufficientPID", "kubelet has sufficient PID available"),
        )
    ]
    ready = dice.weighted({"True": 96, "False": 2, "Unknown": 2})
    since = created if ready == "True" else ago(dice.between(MINUTE, 30 * MINUTE))
    return [*conditions, condition("Ready", ready, since, lastHeartbeatTime=beat)]


def node(dice: Dice, index: int, provider_id: str, annotations: Json) -> Json:
    created = dice.days_ago()
    cores = dice.one_of(4, 8, 16)
    capacity = {
        "cpu": str(cores),
        "ephemeral-storage": "125293548Ki",
        "hugepages-1Gi": "0",
        "hugepages-2Mi": "0",
        "memory": f"{cores * 4_020_000 + 4 * dice.between(0, 9)}Ki",
        "pods": "110",
    }
    metadata = {
        "annotations": annotations
        | {
            "csi.volume.kubernetes.io/nodeid": f'{{"ebs.csi.aws.com":"{provider_id[-19:]}"}}',
            "node.alpha.kubernetes.io/ttl": "0",
            "volumes.kubernetes.io/controller-managed-attach-detach": "true",
        },
        "creationTimestamp": created,
        "labels": {
            "kubernetes.io/arch": "amd64",
            "kubernetes.io/hostname": node_name(index),
            "kubernetes.io/os": "linux",
            "node-role.kubernetes.io/worker": "",
            "node.kubernetes.io/instance-type": f"m6i.{cores // 4}xlarge",
            "topology.kubernetes.io/region": "us-east-1",
            "topology.kubernetes.io/zone": provider_id.split("/")[3],
        },
        "name": node_name(index),
    }
    first_image = dice.between(0, 150)
    status = {
        "addresses": addresses(index),
        "allocatable": capacity | {"cpu": f"{cores * 1000 - 100}m"},
        "capacity": capacity,
        "conditions": _node_conditions(dice, created),
        "daemonEndpoints": {"kubeletEndpoint": {"Port": 10250}},
        "images": _IMAGES[first_image : first_image + dice.between(20, 40)],
        "nodeInfo": node_info(dice),
    }
    return stored(dice, "v1", "Node", metadata, spec={"providerID": provider_id}, status=status)


def provider_id(dice: Dice) -> str:
    return f"aws:///us-east-1{dice.one_of('a', 'b', 'c')}/i-{dice.hex(17)}"
