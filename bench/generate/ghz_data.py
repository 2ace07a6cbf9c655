"""The data files that the configs in bench/ghz name. ghz takes their entries in turn."""

import json
from pathlib import Path

from . import dumps
from .dice import NOW, Json
from .typed import DECISIONS

BATCH_SIZE = 100
DUMP_MACHINES = 10


def _mixed_batch(seed: int) -> Json:
    count = BATCH_SIZE // len(DECISIONS)
    parts = [question.batch(question.requests(count, seed)) for question in DECISIONS]
    return {"requests": [item for part in parts for item in part["requests"]]}


def write(directory: Path) -> None:
    data = {question.rpc: question.requests(200) for question in DECISIONS}
    data["BatchDecide"] = [_mixed_batch(seed) for seed in range(8)]
    # On a stream, ghz sends all entries in every call.
    documents = [dumps.compact(item) for item in dumps.objects("machines", DUMP_MACHINES)]
    data["DecideObjects"] = [{"now": NOW, "nodesComplete": True, "documents": documents}]
    directory.mkdir(parents=True, exist_ok=True)
    for rpc, requests in data.items():
        (directory / f"{rpc}.json").write_text(json.dumps(requests))
