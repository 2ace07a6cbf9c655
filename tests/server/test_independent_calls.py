"""A thread uses its message objects again, and no call may see anything of an earlier one."""

import random

import grpc
from calls import Batch, Client
from google.protobuf import json_format

from support.cases import all_cases

ITEM_FIELDS = {
    "EvaluateRemediation": "remediation",
    "ComputeMcmReplicas": "mcm_replicas",
    "DeriveMachinePhase": "machine_phase",
    "ExplainRestrictions": "restrictions",
}


def test_an_answer_is_the_same_after_any_other_call(server):
    cases = [case for case in all_cases() if case.get("rpc") in ITEM_FIELDS]
    batch = Batch()
    for case in cases:
        request = {**case["request"], "now": case["request"].get("now", "2026-03-10T12:00:00Z")}
        json_format.ParseDict({ITEM_FIELDS[case["rpc"]]: request}, batch.requests.add())
    with Client(server.address) as client:
        # The items of a batch have objects of their own.
        calls = 3 * list(zip(cases, batch.requests, client.BatchDecide(batch).results, strict=True))
        random.Random(1).shuffle(calls)
        for case, item, expected in calls:
            field = ITEM_FIELDS[case["rpc"]]
            try:
                answer = getattr(client, case["rpc"])(getattr(item, field))
            except grpc.RpcError as error:
                assert error.details() == expected.error.message, case["name"]
            else:
                assert answer == getattr(expected, field), case["name"]
