"""Refuses to time a peer that answers otherwise than kverdict."""

import json
import sys
from collections.abc import Iterable

import grpc
from google.protobuf import json_format
from google.protobuf.message_factory import GetMessageClass

from ..generate.dice import Json
from ..generate.typed import GATE, MCM, PHASE, Question
from .processes import BenchError, Server, open_url
from .setting import SERVICE, request_message

# What the peers work out. kverdict also validates the facts, and writes messages and remedies.
FIELDS = {
    GATE: ("allowed", "decidedBy", "limit"),
    MCM: ("replicas", "decidedBy", "operation", "machineEvidence"),
    PHASE: ("phase", "decidedBy", "waitingFor"),
}
# The rows of each table of rules, all of which the comparison must reach.
RULE_COUNTS = {GATE: 5, MCM: 13, PHASE: 11}


def _requests(question: Question) -> list[Json]:
    return question.requests(100) + question.requests(500, even=True)


def _ask(server: Server, question: Question) -> list[Json]:
    response_type = GetMessageClass(SERVICE.methods_by_name[question.rpc].output_type)
    answers = []
    with grpc.insecure_channel(server.address, [("grpc.enable_http_proxy", 0)]) as channel:
        method = f"/{SERVICE.full_name}/{question.rpc}"
        call: grpc.UnaryUnaryMultiCallable[bytes, bytes] = channel.unary_unary(method)
        for request in _requests(question):
            sent = request_message(question.rpc, request).SerializeToString()
            response = response_type.FromString(call(sent, timeout=30))
            # The second argument, whose name depends on the version, keeps fields that are zero.
            answer = json_format.MessageToDict(response, True)
            answers.append({field: answer.get(field) for field in FIELDS[question]})
    return answers


def _compare(peer: str, question: Question, ours: list[Json], theirs: Iterable[Json]) -> None:
    for request, our, their in zip(_requests(question), ours, theirs, strict=True):
        if our != their:
            raise BenchError(f"{peer} says {their} and kverdict {our} to {json.dumps(request)}")
    reached = {answer["decidedBy"] for answer in ours}
    if len(reached) != RULE_COUNTS[question]:
        raise BenchError(f"the comparison with {peer} reached only {sorted(reached)}")
    print(f"{peer} agrees on {len(ours)} {question.name} requests", file=sys.stderr)


def opa_path(question: Question, batch: bool) -> str:
    return f"v1/data/{question.name}/{'batch' if batch else 'single'}"


def check_opa(kverdict: Server, opa: Server, question: Question) -> None:
    def query(batch: bool, value: object) -> Json:
        url = f"http://{opa.address}/{opa_path(question, batch)}"
        with open_url(url, json.dumps({"input": value}).encode()) as response:
            return dict(json.load(response))

    ours, requests = _ask(kverdict, question), _requests(question)
    _compare("OPA", question, ours, (query(False, one).get("result", {}) for one in requests))
    _compare("OPA in one query", question, ours, query(True, requests)["result"])


def check_grpc_go(kverdict: Server, peer: Server) -> None:
    _compare("grpc-go", MCM, _ask(kverdict, MCM), _ask(peer, MCM))
