"""A must-gather of a small cluster: logs, and YAML that is mostly of kinds that nothing reads.

The sizes follow a real one of six Machines: about 90 MiB in 3,500 files, of which 40 MB are YAML
in 670,000 lines, and 4 MB after xz. How well it compresses decides what xz costs.
"""

import base64
import io
import tarfile
from collections.abc import Iterator
from pathlib import Path

from . import fleets, workloads
from .dice import HOUR, Dice, Json, ago
from .dumps import yaml_document
from .objects import stored

NAMESPACES = 56
MACHINES = 6

_WORDS = (  # noqa: SIM905
    "the operator will sync each resource when its status has changed and report whether this "
    "field is available for that cluster, or else retry with a default value"
).split()
_EMPTY_LISTS = [f"Widget{number}" for number in range(26)]

Files = Iterator[tuple[str, str]]


def _sentence(dice: Dice, words: int) -> str:
    return " ".join(dice.one_of(*_WORDS) for _ in range(words))


def _base64(dice: Dice, size: int) -> str:
    return base64.b64encode(bytes.fromhex(dice.hex(2 * size))).decode()


def _object(dice: Dice, kind: str, name: str, namespace: str, **body: Json | str) -> Json:
    return stored(dice, "v1", kind, {"name": name, "namespace": namespace}) | body


def _list(kind: str, items: list[Json]) -> str:
    metadata = {"resourceVersion": "40000"}
    return yaml_document(
        {"apiVersion": "v1", "items": items, "kind": f"{kind}List", "metadata": metadata}
    )


def _schema(dice: Dice, texts: list[str], depth: int) -> Json:
    described = {"description": dice.one_of(*texts)}
    if depth == 0:
        return described | {"type": "string"}
    fields = {f"field{number}": _schema(dice, texts, depth - 1) for number in range(4)}
    return described | {"properties": fields, "type": "object"}


class _Gather:
    def __init__(self) -> None:
        self._dice = dice = Dice(1)
        self._texts = [_sentence(dice, dice.between(5, 16)) for _ in range(400)]
        self._bundle = "".join(_base64(dice, 48) + "\n" for _ in range(150))
        self._script = "".join(f"# {text}\n" for text in self._texts[:200])

    def _log(self) -> str:
        dice, second = self._dice, 0
        texts = [dice.one_of(*self._texts) for _ in range(8)]
        lines = []
        for _ in range(250):
            second += dice.between(0, 9)
            time = f"{ago(HOUR - second)[:-1]}.{dice.between(0, 999):03}000Z"
            lines.append(f"{time} I0310 {time[11:26]} 1 sync.go:71] {dice.one_of(*texts)}\n")
        return "".join(lines)

    def _core_lists(self, namespace: str) -> Iterator[tuple[str, list[Json]]]:
        dice = self._dice
        bundle = base64.b64encode(self._bundle.encode()).decode()
        secrets = ({"ca.crt": bundle, "token": _base64(dice, 600)} for _ in range(17))
        files = ({"ca.crt": self._bundle, "run.sh": self._script} for _ in range(8))
        for kind, contents in (("Secret", secrets), ("ConfigMap", files)):
            yield (
                kind,
                [_object(dice, kind, dice.hex(8), namespace, data=data) for data in contents],
            )
        events = [
            _object(
                dice,
                "Event",
                dice.hex(16),
                namespace,
                involvedObject={"kind": "Pod", "name": "service-0-6c9d4-0", "namespace": namespace},
                lastTimestamp=ago(dice.between(0, HOUR)),
                message=dice.one_of(*self._texts),
                reason="Synced",
                type="Normal",
            )
            for _ in range(90)
        ]
        yield "Event", events

    def _namespace(self, namespace: str) -> Files:
        dice, folder = self._dice, f"namespaces/{namespace}"
        for kind, items in self._core_lists(namespace):
            yield f"{folder}/core/{kind.lower()}s.yaml", _list(kind, items)
        for kind in _EMPTY_LISTS:
            yield f"{folder}/example.com/{kind.lower()}s.yaml", _list(kind, [])
        pods = [item for item in workloads.workloads(dice, 2) if item["kind"] == "Pod"]
        for pod in pods:
            pod["metadata"]["namespace"] = namespace
            name = pod["metadata"]["name"]
            yield f"{folder}/pods/{name}/{name}.yaml", yaml_document(pod)
            for number in range(4):
                yield f"{folder}/pods/{name}/app-{number}/logs/current.log", self._log()
        yield f"{folder}/core/pods.yaml", _list("Pod", pods)
        for number in range(2):
            name = f"kind{number}.{namespace}.example.com"
            definition = stored(
                dice, "apiextensions.k8s.io/v1", "CustomResourceDefinition", {"name": name}
            )
            definition["spec"] = {"schema": _schema(dice, self._texts, 4)}
            yield f"cluster-scoped-resources/crds/{name}.yaml", yaml_document(definition)

    def files(self, namespace_count: int) -> Files:
        for item in fleets.machines(self._dice, MACHINES):
            yield f"fleet/{item['kind']}/{item['metadata']['name']}.yaml", yaml_document(item)
        for number in range(namespace_count):
            yield from self._namespace(f"platform-{number}")


def write(path: Path, namespace_count: int = NAMESPACES) -> None:
    with tarfile.open(path, "w:xz", format=tarfile.GNU_FORMAT) as archive:
        for name, text in _Gather().files(namespace_count):
            content = text.encode()
            member = tarfile.TarInfo(f"must-gather/registry-example-com-sha256-{'0' * 64}/{name}")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
