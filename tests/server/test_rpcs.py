"""The transport: what goes in and comes out of each RPC. The rules have tests of their own."""

import time

import grpc
import pytest
from calls import (
    AWAKE,
    MIB,
    SERVICE,
    SERVING,
    Batch,
    Client,
    Code,
    Part,
    batch,
    fails,
    filler,
    health_checks,
    log_lines,
    machines,
    names,
    numbered,
    remediation,
)

UNARY_METHODS = [
    "EvaluateRemediation",
    "ComputeMcmReplicas",
    "DeriveMachinePhase",
    "ExplainRestrictions",
    "BatchDecide",
]
MALFORMED = b"\x0a\x7f"  # A field that claims 127 bytes and has none.


@pytest.fixture
def client(server):
    with Client(server.address) as connected:
        yield connected


def test_an_unset_now_is_the_servers_clock(client):
    before = int(time.time())
    assert before <= client.ComputeMcmReplicas(AWAKE).evaluate_time.seconds <= time.time()
    assert before <= client.decide(machines("a"))[0].evaluate_time.seconds <= time.time()


def test_a_bad_fact_is_named(client):
    request = remediation(1, node_state="NODE_STATE_UNSPECIFIED")
    message = fails(Code.INVALID_ARGUMENT, client.EvaluateRemediation, request)
    assert message.startswith("machines[0].node_state: ")


def test_a_bad_item_fails_alone(client):
    response = client.BatchDecide(Batch(requests=[{"mcm_replicas": {}}, {}, {"mcm_replicas": {}}]))
    kinds = [result.WhichOneof("result") for result in response.results]
    assert kinds == ["mcm_replicas", "error", "mcm_replicas"]


def test_large_typed_calls_are_answered(client):
    assert len(client.EvaluateRemediation(remediation(10_000)).machines) == 10_000
    assert len(client.BatchDecide(batch(1000)).results) == 1000


@pytest.mark.parametrize("padding", [0, MIB])
@pytest.mark.parametrize("method", UNARY_METHODS)
def test_malformed_bytes_get_a_status(client, method, padding):
    message = fails(Code.INVALID_ARGUMENT, client.raw, method, MALFORMED + b"\xff" * padding)
    assert message.startswith(f"request: not a kverdict.v1.{method}Request")


def test_a_string_that_is_not_utf8_gets_a_status_and_the_log_stays_json(server, client):
    assert "UTF-8" in fails(
        Code.INVALID_ARGUMENT, client.raw, "ExplainRestrictions", b"\x1a\x01\xff"
    )
    assert log_lines(server.log(), "serving")


def test_no_message_is_not_an_empty_request(client):
    with pytest.raises(grpc.RpcError):
        client.raw_stream("ComputeMcmReplicas")
    assert client.answers()


def test_a_malformed_message_does_not_pass_for_the_end_of_a_dump(client):
    first = machines("a").SerializeToString()
    message = fails(Code.INVALID_ARGUMENT, client.raw_stream, "DecideObjects", first, MALFORMED)
    assert message.startswith("request: not a kverdict.v1.DecideObjectsRequest")


def test_a_compressed_request_is_refused(client):
    compressed = {"compression": grpc.Compression.Gzip}
    assert "gzip" in fails(Code.UNIMPLEMENTED, client.BatchDecide, batch(500), **compressed)


def test_an_unknown_method_is_unimplemented(client):
    fails(Code.UNIMPLEMENTED, client.raw, "DecideEverything", b"")


def test_health_knows_the_server_and_the_service(client):
    assert client.health() == client.health(SERVICE) == SERVING
    fails(Code.NOT_FOUND, client.health, "other")


def test_an_empty_dump_gets_one_message(client):
    (response,) = client.decide()
    assert response.evaluate_time.seconds > 0 and not response.results


def test_the_first_messages_options_hold_for_the_whole_dump(client):
    first = Part(now={"seconds": 1_800_000_000}, names=["a", "c"])
    (response,) = client.decide(first, machines("c", "b"), filler(MIB), machines("a"))
    assert names([response]) == ["a", "c"]
    assert response.evaluate_time.seconds == 1_800_000_000


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("now", {"seconds": 1}),
        ("now", {"nanos": 1}),
        ("nodes_complete", True),
        ("decisions", ["DECISION_REMEDIATION"]),
        ("namespaces", ["pool"]),
        ("names", ["a"]),
    ],
)
def test_a_later_message_may_not_set_options(client, field, value):
    message = fails(Code.INVALID_ARGUMENT, client.decide, machines("a"), Part(**{field: value}))
    assert message.startswith(f"{field}: is set in message 2")


@pytest.mark.parametrize("stated_in", [0, 1])
def test_a_dump_that_lost_documents_is_not_decided(client, stated_in):
    parts = [machines("a"), machines("b", "c")]
    parts[stated_in].document_count = 3
    assert names(client.decide(*parts)) == ["a", "b", "c"]
    for wrong in (0, 2, 4):
        parts[stated_in].document_count = wrong
        assert fails(Code.DATA_LOSS, client.decide, *parts).startswith("document_count: ")


def test_a_zero_time_in_a_later_message_is_unset(client):
    assert names(client.decide(machines("a"), Part(now={"seconds": -62135596800}))) == ["a"]


def test_a_document_that_is_not_json_is_named_by_its_place_in_the_dump(client):
    parts = machines("a", "b"), Part(documents=["{}", "{"])
    assert fails(Code.INVALID_ARGUMENT, client.decide, *parts).startswith("documents[3]: ")


def test_a_bad_filter_fails_the_call(client):
    assert fails(Code.INVALID_ARGUMENT, client.decide, Part(decisions=[9])).startswith(
        "decisions[0]"
    )


def test_a_long_answer_is_split_and_keeps_its_order(client):
    expected = numbered(8000)
    changed = Part(
        documents=[machines(expected[0]).documents[0][:-1] + ', "status": {"phase": "Running"}}']
    )
    responses = client.decide(machines(*expected[4000:]), machines(*expected[:4000]), changed)
    assert sum(response.ByteSize() for response in responses) > 4 * MIB
    assert names(responses) == expected
    assert len({response.evaluate_time.ToNanoseconds() for response in responses}) == 1
    assert [w.rule for response in responses for w in response.warnings] == [
        "input.duplicate-object"
    ]


def test_a_small_dump_may_have_a_large_answer(client):
    responses = client.decide(machines(*numbered(60)), health_checks(60))
    results = [result for response in responses for result in response.results]
    assert [len(r.remediation.machines) for r in results if r.HasField("remediation")] == [60] * 60
