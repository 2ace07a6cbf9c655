"""A case's whole answer from a running server, without a process for each."""

import argparse
import importlib
import json

import grpc
from google.protobuf import json_format

from kverdict.v1 import service_pb2, service_pb2_grpc
from support.cases import checker
from support.server import PATIENCE_SECONDS


def connect(server):
    return grpc.insecure_channel(server.address, [("grpc.enable_http_proxy", 0)])


_FLAGS = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
_FLAGS.add_argument("--nodes-complete", action="store_true")
_FLAGS.add_argument("--all-subjects", action="store_true")
_FLAGS.add_argument("--name", action="append", dest="names")
_FLAGS.add_argument("--namespace", "-n", action="append", dest="namespaces")
_FLAGS.add_argument(
    "--decision",
    action="append",
    dest="decisions",
    type=lambda name: "DECISION_" + name.upper().replace("-", "_"),
)


def needs_the_command_line(case):
    """It has a flag that no field stands for, or a refusal, which `call` words or makes itself."""
    if "rpc" in case:
        return case["rpc"] == "DecideObjects" or "error" in json.dumps(case["expect"])
    return bool(_FLAGS.parse_known_args(case.get("args", []))[1]) or not case["now"][0].isdigit()


def decide_objects(channel, case, objects):
    """The merged responses, as protobuf JSON."""
    flags, _ = _FLAGS.parse_known_args(case.get("args", []))
    fields = {name: value for name, value in vars(flags).items() if value}
    request = service_pb2.DecideObjectsRequest(documents=map(json.dumps, objects), **fields)
    request.now.FromJsonString(case["now"])
    merged = service_pb2.DecideObjectsResponse()
    stub = service_pb2_grpc.DecisionServiceStub(channel)
    for response in stub.DecideObjects(iter([request]), timeout=PATIENCE_SECONDS):
        merged.MergeFrom(response)
    return json_format.MessageToDict(merged)


def answer_to(channel, case):
    """As protobuf JSON. Not for a case that `needs_the_command_line`."""
    if "rpc" not in case:
        return decide_objects(channel, case, case["objects"])
    method = service_pb2.DESCRIPTOR.services_by_name["DecisionService"].methods_by_name[case["rpc"]]
    module = method.input_type.file.name.removesuffix(".proto").replace("/", ".") + "_pb2"
    request = getattr(importlib.import_module(module), method.input_type.name)()
    call = getattr(service_pb2_grpc.DecisionServiceStub(channel), case["rpc"])
    response = call(json_format.ParseDict(case["request"], request), timeout=PATIENCE_SECONDS)
    return json_format.MessageToDict(response)


def problems_through(channel, case):
    """How the answer differs from what the case expects."""
    answer = answer_to(channel, case)
    if "rpc" in case:
        problems = list(checker.differences(case["expect"], answer, case["rpc"]))
    else:
        results = answer.get("results", [])
        problems = [p for want in case["expect"] for p in checker.result_differences(want, results)]
        # A call has no exit status, so the checker is given the one that it expects.
        status = int(not results or any("error" in result for result in results))
        problems += checker.broken_promises(case, results, status)
    return problems
