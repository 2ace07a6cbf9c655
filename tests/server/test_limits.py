"""Each limit, just below and just above, and what becomes of calls that nobody waits for."""

import contextlib
import os

import pytest
from calls import (
    KIB,
    MIB,
    SERVICE,
    Batch,
    Client,
    Code,
    OpenDump,
    Part,
    batch,
    fails,
    filler,
    handled,
    health_checks,
    machines,
    names,
    numbered,
    peak_memory,
    pool_threads,
    remediation,
    wait_for_calls,
    wait_until,
)

from support.server import Server

LARGE = 200 * KIB
# A client that takes in little more than it has been asked for.
SLOW_READER = [("grpc.http2.bdp_probe", 0), ("grpc.http2.lookahead_bytes", 1024)]


@pytest.fixture
def start(binary):
    """Starts a server and a client. Once the test is over, nothing may be left in flight."""
    with contextlib.ExitStack() as stack:

        def check_nothing_is_held(server):
            wait_for_calls(server)
            assert server.metric("kverdict_bytes_in_flight") == 0

        def started(*flags, options=()):
            server = stack.enter_context(Server(binary, *flags))
            stack.callback(check_nothing_is_held, server)
            return server, stack.enter_context(Client(server.address, options=options))

        yield started


def assert_refused(server, limit, call, *arguments):
    before = server.metric("kverdict_refusals_total", limit=limit)
    message = fails(Code.RESOURCE_EXHAUSTED, call, *arguments)
    assert message.startswith(f"{limit}: ")
    assert server.metric("kverdict_refusals_total", limit=limit) == before + 1
    return message


def padded(size):
    """Any request, of exactly this size: one unknown field, number 100."""
    length = size - 6
    varint = [length & 0x7F | 0x80, length >> 7 & 0x7F | 0x80, length >> 14 & 0x7F | 0x80]
    return b"\xa2\x06" + bytes([*varint, length >> 21]) + b"x" * length


def test_message_bytes(start):
    server, client = start()
    assert client.raw("ComputeMcmReplicas", padded(4 * MIB))
    assert client.raw_stream("DecideObjects", padded(4 * MIB))
    assert_refused(server, "max-message-bytes", client.raw, "BatchDecide", padded(4 * MIB + 1))
    assert_refused(
        server, "max-message-bytes", client.raw_stream, "DecideObjects", padded(4 * MIB + 1)
    )


def test_a_message_far_past_the_limit_does_not_pass_for_the_end_of_a_dump(start):
    _, client = start("--max-message-bytes", "1KiB")
    fails(Code.RESOURCE_EXHAUSTED, client.raw, "BatchDecide", padded(3 * KIB))
    for _ in range(8):
        with OpenDump(client, machines("a"), filler(3 * KIB)) as dump:
            fails(Code.RESOURCE_EXHAUSTED, next, dump.call)


def test_batch_items(start):
    server, client = start()
    assert len(client.BatchDecide(batch(1000)).results) == 1000
    message = assert_refused(server, "max-batch-items", client.BatchDecide, batch(1001))
    assert message == "max-batch-items: the batch has 1001 items; the limit is 1000"


def test_dump_bytes(start):
    server, client = start("--max-dump-bytes", "1MiB")
    half = filler(MIB // 2)
    assert client.decide(half, half)
    assert_refused(server, "max-dump-bytes", client.decide, half, filler(MIB // 2 + 1))


def unread_call(client, method, request):
    """Makes a unary call as a stream, so that the library does not read the answer by itself."""
    return client.channel.unary_stream(f"/{SERVICE}/{method}")(request.SerializeToString())


def test_calls_in_flight(start):
    server, client = start("--max-calls", 1, options=SLOW_READER)
    call = unread_call(client, "BatchDecide", batch(1000))
    wait_until(lambda: handled(server, "BatchDecide", "OK") == 1)
    assert_refused(server, "max-calls", client.answers)
    assert client.health()
    assert next(call)
    wait_for_calls(server)
    assert client.answers()


def test_a_brief_answer_that_has_yet_to_leave_keeps_no_call_out(start):
    server, client = start("--max-calls", 1, options=SLOW_READER)
    unread = []
    for _ in range(3):
        unread.append(unread_call(client, "BatchDecide", batch(50)))
        wait_until(lambda: handled(server, "BatchDecide", "OK") == len(unread))
    assert client.answers()
    assert all(2 * KIB < len(next(call)) < 8 * KIB for call in unread)


def test_streams_leave_half_of_the_calls_to_typed_ones(start):
    server, client = start("--max-calls", 4)
    with OpenDump(client, machines("a")) as first, OpenDump(client):
        wait_for_calls(server, small=2)
        assert_refused(server, "max-calls", client.decide)
        assert client.answers()
        assert first.finish() == ["a"]
        wait_for_calls(server, small=1)
        assert client.decide()


def test_large_calls_are_counted_apart_from_small_ones(start):
    server, client = start("--max-calls", 4, "--max-large-calls", 2)
    with OpenDump(client, filler(LARGE)), OpenDump(client, filler(LARGE)):
        wait_for_calls(server, large=2)
        assert_refused(server, "max-large-calls", client.decide, filler(LARGE))
        assert_refused(server, "max-large-calls", client.raw, "BatchDecide", padded(LARGE))
        wait_for_calls(server, large=2)
        assert client.answers()
        assert names(client.decide(machines("a"))) == ["a"]


def test_bytes_in_flight_are_summed_over_streams(start):
    server, client = start("--max-bytes-in-flight", "3MiB")
    with OpenDump(client, filler(2 * MIB)) as first:
        wait_until(lambda: server.metric("kverdict_bytes_in_flight") >= 2 * MIB)
        message = assert_refused(server, "max-bytes-in-flight", client.decide, filler(2 * MIB))
        assert message.endswith("try again later")
        assert client.answers()
        first.finish()
    wait_for_calls(server)
    assert client.decide(filler(2 * MIB))


def test_a_message_counts_what_it_would_take_once_parsed(start):
    server, client = start()
    empty_machines = b"\x3a\x00" * (2 * MIB)
    message = assert_refused(
        server, "max-bytes-in-flight", client.raw, "EvaluateRemediation", empty_machines
    )
    assert "try again" not in message


def test_a_dump_counts_its_objects_when_they_outweigh_its_text(start):
    server, client = start("--max-bytes-in-flight", "1MiB")
    items = ",".join(["{}"] * 9000)
    text = f'{{"apiVersion": "v1", "kind": "NodeList", "items": [{items}]}}'
    assert_refused(server, "max-bytes-in-flight", client.decide, Part(documents=[text]))


def test_a_document_is_refused_before_it_takes_the_memory(start):
    server, client = start()
    items = ",".join(["{}"] * MIB)
    text = f'{{"apiVersion": "example.com/v1", "kind": "{"K" * 400}List", "items": [{items}]}}'
    before = peak_memory(server)
    assert_refused(server, "max-bytes-in-flight", client.decide, Part(documents=[text]))
    assert peak_memory(server) - before < 100 * MIB  # Parsed, it takes 800.


def test_a_dump_counts_its_answer(start):
    server, client = start("--max-bytes-in-flight", "4MiB")
    parts = machines(*numbered(300)), health_checks(300)
    assert_refused(server, "max-bytes-in-flight", client.decide, *parts)
    assert server.metric("kverdict_decisions_total") == 0


def test_a_batch_counts_its_answer(start):
    server, client = start("--max-bytes-in-flight", "1MiB")
    # The answer would fit on the wire, but not in memory.
    request = Batch(requests=[{"remediation": remediation(40)}] * 100)
    assert request.ByteSize() < 128 * KIB
    assert_refused(server, "max-bytes-in-flight", client.BatchDecide, request)
    assert server.metric("kverdict_decisions_total") == 0
    del request.requests[30:]
    assert len(client.BatchDecide(request).results) == 30


def test_a_result_that_fits_no_message_fails_alone(start):
    _, client = start()
    many = numbered(9000, prefix="m" * 240)
    only_checks = Part(decisions=["DECISION_REMEDIATION"])
    other = Part(documents=[health_checks(1).documents[0].replace('"pool"', '"spare"')])
    parts = only_checks, health_checks(1), other, machines(*many[:4500]), machines(*many[4500:])
    too_large, fine = [result for part in client.decide(*parts) for result in part.results]
    assert too_large.error.code == Code.RESOURCE_EXHAUSTED.value[0]
    assert too_large.error.message.startswith("max-message-bytes: ")
    assert fine.HasField("remediation")


@pytest.mark.parametrize(
    "parts", [[], [machines("a")], [filler(LARGE)]], ids=["none", "small", "large"]
)
def test_a_silent_stream_times_out(start, parts):
    server, client = start("--idle-timeout", "200ms")
    with OpenDump(client, *parts) as dump:
        assert fails(Code.DEADLINE_EXCEEDED, list, dump.call).startswith("idle-timeout: ")
    assert server.metric("kverdict_refusals_total", limit="idle-timeout") == 1
    assert server.metric("kverdict_decisions_total") == 0


def test_a_client_that_does_not_read_is_cut_off(start):
    server, client = start("--idle-timeout", "1s", options=SLOW_READER)
    with OpenDump(client, machines(*numbered(5000))) as dump:
        dump.close()
        wait_until(lambda: server.metric("kverdict_refusals_total", limit="idle-timeout") == 1)
        wait_for_calls(server)
        fails(Code.CANCELLED, list, dump.call)


@pytest.mark.parametrize("count", [500, 5000], ids=["small", "large"])
def test_a_client_that_does_not_read_a_long_typed_answer_is_cut_off(start, count):
    server, client = start("--idle-timeout", "1s", options=SLOW_READER)
    call = unread_call(client, "EvaluateRemediation", remediation(count))
    wait_until(lambda: server.metric("kverdict_refusals_total", limit="idle-timeout") == 1)
    wait_for_calls(server)
    call.cancel()


@pytest.mark.parametrize("size", [KIB, LARGE])
def test_a_cancelled_dump_is_not_decided(start, size):
    server, client = start()
    with OpenDump(client, machines("a"), filler(size)):
        wait_for_calls(server, small=int(size == KIB), large=int(size == LARGE))
    wait_until(lambda: handled(server, "DecideObjects", "Canceled") == 1)
    assert server.metric("kverdict_decisions_total") == 0


def test_a_deadline_that_has_passed_is_not_counted_as_ok(start):
    server, client = start()
    with OpenDump(client, machines("a"), timeout=1) as dump:
        fails(Code.DEADLINE_EXCEEDED, list, dump.call)
    wait_until(lambda: handled(server, "DecideObjects", "DeadlineExceeded") == 1)
    assert server.metric("kverdict_decisions_total") == 0


def test_workers_yield_to_the_threads_of_small_calls(start):
    server, _ = start("--workers", 3)
    niceness = os.getpriority(os.PRIO_PROCESS, server.process.pid)
    wait_until(lambda: len(pool_threads(server)) == 3)
    found = [os.getpriority(os.PRIO_PROCESS, int(thread.name)) for thread in pool_threads(server)]
    assert found == [min(niceness + 10, 19)] * 3


def test_a_busy_pool_delays_only_large_calls_and_stops_when_cancelled(start):
    server, client = start("--workers", 1, "--max-bytes-in-flight", "1024GiB")
    # Three million verdicts: more than this test lasts.
    parts = [Part(decisions=["DECISION_REMEDIATION"])]
    documents = [*machines(*numbered(400)).documents, *health_checks(400).documents]
    for namespace in numbered(20):
        parts.append(Part(documents=[text.replace("pool", namespace) for text in documents]))
    with OpenDump(client, *parts) as dump:
        dump.close()
        wait_until(lambda: server.metric("kverdict_bytes_in_flight") > 16 * MIB)
        assert client.answers()
        assert names(client.decide(machines("a"))) == ["a"]
        fails(Code.DEADLINE_EXCEEDED, client.EvaluateRemediation, remediation(10_000), timeout=0.5)
    wait_for_calls(server)
    assert handled(server, "DecideObjects", "Canceled") == 1
    assert handled(server, "EvaluateRemediation", "DeadlineExceeded") == 1
    assert server.metric("kverdict_decisions_total", decision="remediation") == 0
