"""Calls that cost far more than their size suggests."""

import pytest
from calls import (
    INTERRUPTED_SECONDS,
    KIB,
    MIB,
    Batch,
    Client,
    Code,
    OpenDump,
    fails,
    handled,
    peak_memory,
    pool_seconds,
    remediation,
    slow_subject,
    wait_for_calls,
    wait_until,
)

from kverdict.v1 import restrictions_pb2
from support.server import Server


def breaches(containers):
    """Each container breaks each of 24 LimitRanges, whose names are long."""
    bounds = [("min", 20, "G"), ("max", 90, "G"), ("max_limit_request_ratio", 2, "")]
    ranges = [
        {
            "type": "LIMIT_RANGE_TYPE_CONTAINER",
            "origin": f"LimitRange/{key}{i}".ljust(500, "a"),
            key: {"cpu": f"{base + i}", "memory": f"{base + i}{unit}"},
        }
        for i in range(8)
        for key, base, unit in bounds
    ]
    wanted = {"cpu_request": "1", "memory_request": "1G"}
    wanted |= {"cpu_limit": "200", "memory_limit": "200G"}
    return restrictions_pb2.ExplainRestrictionsRequest(
        now={"seconds": 1_800_000_000},
        kind="WORKLOAD_KIND_DEPLOYMENT",
        limit_ranges=ranges,
        containers=[{"name": f"{i:x}", "recommended": wanted} for i in range(containers)],
    )


@pytest.mark.parametrize("in_batch", [False, True])
def test_a_small_call_is_stopped_before_it_has_built_a_huge_answer(binary, in_batch):
    request = breaches(1000)
    assert request.ByteSize() < 128 * KIB
    with Server(binary, "--max-bytes-in-flight", "2MiB") as server:
        client = Client(server.address)
        call = client.BatchDecide if in_batch else client.ExplainRestrictions
        before = peak_memory(server)
        request = Batch(requests=[{"restrictions": request}]) if in_batch else request
        assert fails(Code.RESOURCE_EXHAUSTED, call, request).startswith("max-bytes-in-flight: ")
        # Whole, the answer takes over 100 MiB. ASan keeps what is freed.
        assert peak_memory(server) - before < 64 * MIB
        assert server.metric("kverdict_decisions_total") == 0


@pytest.mark.parametrize("in_batch", [False, True])
def test_a_small_call_that_moves_to_the_pool_is_answered_whole_and_counted_once(binary, in_batch):
    request = remediation(10_000, node_state="NODE_STATE_DELETED")
    for index, machine in enumerate(request.machines):
        machine.name = str(index)
    assert request.ByteSize() < 128 * KIB
    options = [("grpc.max_receive_message_length", -1)]
    with Server(binary) as server, Client(server.address, options=options) as client:
        if in_batch:
            (result,) = client.BatchDecide(Batch(requests=[{"remediation": request}])).results
            response = result.remediation
        else:
            response = client.EvaluateRemediation(request)
        assert len(response.machines) == response.counts.total == 10_000
        assert server.metric("kverdict_decisions_total") == 1
        wait_for_calls(server)
        assert server.metric("kverdict_bytes_in_flight") == 0


def test_one_subject_does_not_outlive_its_call(binary):
    with Server(binary) as server, Client(server.address) as client:
        with OpenDump(client, *slow_subject(20_000)) as dump:
            dump.close()
            wait_until(lambda: pool_seconds(server) > 3)
        wait_for_calls(server)
        assert pool_seconds(server) < INTERRUPTED_SECONDS
        assert handled(server, "DecideObjects", "Canceled") == 1
        assert server.metric("kverdict_decisions_total") == 0
