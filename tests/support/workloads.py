"""What the tests of the restrictions reader share."""

import json
import re

import grpc
from google.protobuf.json_format import MessageToDict, ParseDict

from kverdict.v1 import service_pb2, service_pb2_grpc
from support.server import PATIENCE_SECONDS

NOW = "2026-03-11T12:00:00Z"


def decide(server, objects):
    """The results for a dump, as JSON has them."""
    sent = {"now": NOW, "documents": [json.dumps(item) for item in objects]}
    request = ParseDict(sent, service_pb2.DecideObjectsRequest())
    with grpc.insecure_channel(server.address) as channel:
        stub = service_pb2_grpc.DecisionServiceStub(channel)
        responses = stub.DecideObjects(iter([request]), timeout=PATIENCE_SECONDS)
        return [MessageToDict(result) for part in responses for result in part.results]


def steps_of(path):
    return [int(step) if step.isdigit() else step for step in re.findall(r"[^.\[\]]+", path)]
