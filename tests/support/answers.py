"""A case's whole answer from a running server, without a process for each."""

import json

import grpc
from google.protobuf import json_format

from kverdict.v1 import service_pb2, service_pb2_grpc


def connect(server):
    return grpc.insecure_channel(server.address, [("grpc.enable_http_proxy", 0)])


def decide_objects(channel, case, objects):
    """The merged responses, as protobuf JSON."""
    request = service_pb2.DecideObjectsRequest(
        documents=map(json.dumps, objects),
        nodes_complete="--nodes-complete" in case.get("args", []),
    )
    request.now.FromJsonString(case["now"])
    merged = service_pb2.DecideObjectsResponse()
    stub = service_pb2_grpc.DecisionServiceStub(channel)
    for response in stub.DecideObjects(iter([request]), timeout=60):
        merged.MergeFrom(response)
    return json_format.MessageToDict(merged)
