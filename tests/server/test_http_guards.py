"""What --http-listen refuses, and how it ends."""

import contextlib
import json
import signal
import socket
import time

import pytest
from calls import (
    INTERRUPTED_SECONDS,
    KIB,
    MIB,
    PATIENCE,
    SERVICE,
    Client,
    Code,
    batch,
    cannot_start,
    fails,
    filler,
    handled,
    health_checks,
    machines,
    numbered,
    peak_memory,
    pool_seconds,
    remediation,
    slow_subject,
    wait_for_calls,
    wait_until,
)
from google.protobuf import json_format
from web import BATCH, EXPLAIN, JSON, MCM, PROTO, YAML, Web, Wire, as_list, head, serve

REFUSED = (429, "resource_exhausted")
LATE = (504, "deadline_exceeded")


@pytest.fixture(scope="module")
def served(binary):
    flags = "--max-message-bytes", "256KiB", "--max-dump-bytes", "1MiB", "--max-batch-items", "5"
    with serve(binary, *flags) as server:
        yield server


@pytest.fixture(scope="module")
def slow():
    """A request that must be interrupted."""
    body = as_list(*slow_subject(20_000))
    return lambda *lines: head(EXPLAIN, len(body), *lines) + body


def refusals(server, limit):
    return server.metric("kverdict_refusals_total", limit=limit)


def is_idle(server):
    wait_for_calls(server)
    return server.metric("kverdict_bytes_in_flight") == 0


def trickle(wire, until):
    """Sends a space now and then, so that the connection is never silent."""
    wait_until(lambda: wire.send(b" ") or until(), longest_pause=0.02)


def test_it_is_off_by_default_and_not_plaintext_beyond_loopback(binary, server):
    assert "http_listen" not in server.started
    error = cannot_start(binary, "--http-listen", "0.0.0.0:0")
    assert "--http-listen" in error and "plaintext beyond loopback" in error
    assert "in use" in cannot_start(binary, "--http-listen", server.metrics_address)


@pytest.mark.parametrize("path", [MCM, EXPLAIN])
def test_what_a_page_may_send_unasked_is_refused(served, path):
    types = "text/plain", "application/x-www-form-urlencoded", "multipart/form-data; boundary=a"
    with Web(served) as web:
        replies = [web.post(path, "{}", each) for each in (*types, f"text/plain; {JSON}")]
        replies += [web.send("POST", path, b"{}"), web.post(path, "{}", f"{JSON}; charset=utf-7")]
        assert {reply.bad_field(415) for reply in replies} == {"Content-Type"}
        asking = {"Origin": "http://page.test", "Access-Control-Request-Method": "POST"}
        replies += [web.send("OPTIONS", path, None, asking)]
        assert replies[-1].status == 405
        replies += [web.post(path, Origin="http://page.test")]
        assert not [n for reply in replies for n in reply.headers if "access" in n.lower()]


def test_plaintext_on_loopback_answers_only_to_this_machines_names(served):
    with Web(served) as web:
        for host in ("localhost", "LOCALHOST:1", "127.0.0.1:8080", "127.8.8.8", "[::1]", "[::1]:2"):
            assert web.answers(Host=host)
        for host in ("page.test", "localhost.page.test", "127.0.0.1.page.test:80", "", "0.0.0.0"):
            assert web.post(MCM, Host=host).bad_field(403, "permission_denied") == "Host"
        assert web.send("GET", "/openapi.json", None, {"Host": "page.test"}).status == 403
    with Wire(served, head(f"http://page.test{MCM}") + b"{}") as wire:
        assert wire.reply().status == 403


def test_plaintext_beyond_loopback_takes_any_name_and_no_page(binary):
    with serve(binary, "--insecure", listen="0.0.0.0:0") as server, Web(server) as web:
        assert web.answers(Host="kverdict.test")
        reply = web.post(MCM, Origin="http://kverdict.test")
        assert reply.bad_field(403, "permission_denied") == "Origin"


@pytest.mark.parametrize(
    ("sent", "status"),
    [
        (b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n", 400),
        (b"\x16\x03\x01\x02\0\x01\0\r\n\r\n", 400),
        (head(MCM, 2, "Content-Length: 2"), 400),
        (head(MCM, 2, "Transfer-Encoding: chunked"), 400),
        (head(MCM, None).replace(b"chunked", b"gzip"), 400),
        (head(MCM, 2, "Host: page.test"), 400),
        (head(MCM, -1), 400),
        (head(MCM, None) + b"x\r\n", 400),
        (head(MCM, 2, "Long: " + "a" * 17 * KIB), 431),
        (head(MCM, 2, *["A: b"] * 3000), 431),
        (b"GET /" + b"a" * 40 * KIB, 431),
        (head(MCM, None) + b"1;" + b"a" * 40 * KIB, 400),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_what_is_not_http_ends_its_connection(served, sent, status):
    with Wire(served, sent) as wire:
        reply = wire.reply()
        assert reply.status == status and json.loads(reply.body)["message"]
        assert wire.is_closed()


def test_a_client_that_sends_a_long_line_to_its_end_still_gets_the_refusal(served):
    with Wire(served, b"GET /" + b"a" * 32 * MIB) as wire:
        assert wire.reply().status == 431


def test_the_body_of_a_refused_request_never_passes_for_a_request(served):
    inner = head() + b"{}"
    with Wire(served, head("/none", len(inner)) + inner) as wire:
        assert wire.reply().status == 404 and wire.is_closed()


@pytest.mark.parametrize(
    ("path", "limit", "size"),
    [(MCM, "max-message-bytes", 256 * KIB), (EXPLAIN, "max-dump-bytes", MIB)],
)
def test_a_size_is_refused_before_its_body_is_read(served, path, limit, size):
    before = refusals(served, limit)
    for announced in (size + 1, 2**64 - 1):
        with Wire(served, head(path, announced, "Expect: 100-continue")) as wire:
            assert wire.reply().error(*REFUSED).startswith(limit)
    with Wire(served, head(path, None) + b"ffffffff\r\n" + b" " * (size + 1)) as wire:
        assert wire.reply().error(*REFUSED).startswith(limit)
    with Web(served) as web:
        # This client reads nothing until it has sent all.
        assert web.post(path, "{}".ljust(8 * MIB)).error(*REFUSED).startswith(limit)
        assert web.post(path, ("{}" if path == MCM else "[]").ljust(size)).json()
    assert refusals(served, limit) == before + 4
    assert is_idle(served)


def test_a_batch_has_its_limit(served):
    with Web(served) as web:
        reply = web.post(BATCH, batch(6).SerializeToString(), PROTO)
        assert reply.error(*REFUSED).startswith("max-batch-items")


def test_both_ports_share_the_bytes_that_have_come_but_not_those_announced(binary):
    with serve(binary, "--max-bytes-in-flight", "4MiB") as server, Client(server.address) as client:
        with Wire(server, head(EXPLAIN, 3 * MIB // 2 + 1)) as wire:
            wait_for_calls(server, small=1)
            assert client.decide(filler(MIB + MIB // 2))
            wire.send(b" " * (3 * MIB // 2))
            wait_until(lambda: server.metric("kverdict_bytes_in_flight") == 3 * MIB)
            refusal = fails(Code.RESOURCE_EXHAUSTED, client.decide, filler(MIB + MIB // 2))
            assert refusal.startswith("max-bytes-in-flight")
            with Wire(server, head(MCM, 2 * MIB)) as other, Web(server) as web:
                assert other.reply().error(*REFUSED).startswith("max-bytes-in-flight")
                assert web.answers()
        assert is_idle(server)
        assert handled(server, "DecideObjects", "Canceled") == 1


@pytest.mark.parametrize("path", [MCM, EXPLAIN])
def test_a_call_is_large_by_what_has_come_and_not_by_what_it_announced(binary, path):
    with serve(binary, "--max-large-calls", "1") as server, Client(server.address) as client:
        with Wire(server, head(path, MIB)) as wire:
            wait_for_calls(server, small=1)
            assert client.decide(filler(MIB))
            wait_for_calls(server, small=1)
            wire.send(b" " * (MIB // 2))
            wait_for_calls(server, large=1)
            with Wire(server, head(path, MIB)) as other:
                assert other.reply().error(*REFUSED).startswith("max-large-calls")
        assert is_idle(server)


def test_calls_that_wait_for_their_bodies_leave_room_for_others(binary):
    with serve(binary, "--max-calls", "4") as server, Wire(server, head()), Wire(server, head()):
        wait_for_calls(server, small=2)
        with Wire(server, head()) as third, Wire(server, head() + b"{}") as prompt:
            assert third.reply().error(*REFUSED).startswith("max-calls")
            assert prompt.reply().json() and Client(server.address).answers()


def aliases(levels):
    lines = [f"a{i + 1}: &a{i + 1} [{', '.join([f'*a{i}'] * 8)}]" for i in range(levels)]
    return "\n".join(["apiVersion: v1", "kind: Thing", f"a0: &a0 {'x' * 100}", *lines, ""])


def test_yaml_aliases_count_against_the_limits(binary, served):
    with Web(served) as web:
        assert web.post(EXPLAIN, aliases(2), YAML).json()
        assert web.post(EXPLAIN, aliases(5), YAML).error(*REFUSED).startswith("max-dump-bytes")
        assert (
            "alias expansion limit"
            in json.loads(web.post(EXPLAIN, aliases(9), YAML).body)["message"]
        )
    with serve(binary, "--max-bytes-in-flight", "8MiB") as server, Web(server) as web:
        before = peak_memory(server)
        nested = "[&a " * 100 + "x" * 100_000 + "]" * 100
        for body in (aliases(9), aliases(9).encode("utf-16"), nested):
            assert web.post(EXPLAIN, body, YAML).error(*REFUSED).startswith("max-bytes-in-flight")
        assert peak_memory(server) - before < 32 * MIB
        unanchored = "apiVersion: v1\nkind: Role\nrun: a && b 2>&1\nurl: /?a=1&b=*c\n"
        assert web.post(EXPLAIN, unanchored, YAML).json()


def test_what_grows_when_it_is_parsed_or_answered_is_stopped(binary):
    many = ",".join(["{}"] * 200_000)
    with serve(binary, "--max-bytes-in-flight", "8MiB") as server, Web(server) as web:
        for path, body in [
            (BATCH, f'{{"requests": [{many}]}}'),
            (EXPLAIN, f"[{many}]"),
            (EXPLAIN, as_list(health_checks(300), machines(*numbered(300)))),
        ]:
            assert web.post(path, body).error(*REFUSED).startswith("max-bytes-in-flight")
        assert server.metric("kverdict_decisions_total") == 0
        assert is_idle(server)


def test_a_small_call_that_moves_to_the_pool_is_answered_whole_and_counted_once(binary):
    with serve(binary, "--http-request-timeout", "1h") as server, Web(server) as web:
        body = as_list(health_checks(100), machines(*numbered(300)))
        assert len(body) < 128 * KIB
        results = web.post(EXPLAIN, body).json()["results"]
        assert len(results) == server.metric("kverdict_decisions_total") == 400
        request = json_format.MessageToJson(remediation(10_000))
        answer = web.post(f"/{SERVICE}/EvaluateRemediation", request).json()
        assert len(answer["machines"]) == 10_000
        assert web.answers() and is_idle(server)


def test_work_ends_with_its_deadline_or_its_client(binary, slow):
    with serve(binary) as server:
        with Wire(server, slow("Connect-Timeout-Ms: 1500")) as wire:
            assert wire.reply().error(*LATE)
        with Wire(server, head(MCM, 2, "Connect-Timeout-Ms: 100")) as wire:
            assert wire.reply().error(*LATE)
        assert is_idle(server)
        with Wire(server, slow()) as wire:
            wire.socket.shutdown(socket.SHUT_WR)
            assert wire.reply().error(499, "canceled")
        assert is_idle(server)
        assert pool_seconds(server) < INTERRUPTED_SECONDS
        assert handled(server, "DecideObjects", "DeadlineExceeded") == 1
        assert handled(server, "DecideObjects", "Canceled") == 1
        assert server.metric("kverdict_decisions_total") == 0


def test_a_silent_or_slow_client_is_ended(binary):
    with serve(binary, "--idle-timeout", "500ms") as server, Web(server) as kept:
        assert kept.answers()
        with Wire(server) as mute, Wire(server, head()) as bodiless:
            with Wire(server, head()[:-4] + b"\r\nSlow:") as endless:
                trickle(endless, lambda: refusals(server, "idle-timeout") == 2)
                assert endless.reply().error(408, "deadline_exceeded").startswith("idle-timeout")
            assert bodiless.reply().error(*LATE).startswith("idle-timeout")
            assert mute.is_closed() and bodiless.is_closed()
        assert kept.answers()


def test_a_client_that_does_not_read_loses_its_answer_and_its_share(binary, tmp_path):
    # A Unix socket buffers some 200 KiB, and TCP several MiB, which are slow to decide.
    body = as_list(health_checks(20), machines(*numbered(250)))
    with (
        serve(binary, "--idle-timeout", "1s", listen=f"unix:{tmp_path}/s") as server,
        Wire(server, head(EXPLAIN, len(body)) + body),
    ):
        wait_until(lambda: refusals(server, "idle-timeout") == 1)
        assert handled(server, "DecideObjects", "OK") == 1
        assert is_idle(server)


def test_a_request_has_a_total_time(binary, slow):
    with serve(binary, "--http-request-timeout", "1s") as server:
        with Wire(server, head(MCM, 100_000)) as trickling, Wire(server, slow()) as working:
            trickle(trickling, lambda: refusals(server, "http-request-timeout") == 2)
            for wire in (trickling, working):
                assert wire.reply().error(*LATE).startswith("http-request-timeout")
        assert is_idle(server)
        assert pool_seconds(server) < INTERRUPTED_SECONDS


def test_connections_past_the_limit_wait_while_idle_ones_make_room(binary):
    flags = "--http-max-connections", "3", "--idle-timeout", "1h"
    with serve(binary, *flags) as server, contextlib.ExitStack() as stack:
        busy = [stack.enter_context(Wire(server, head())) for _ in range(3)]
        wait_for_calls(server, small=3)
        waiting = stack.enter_context(Wire(server, head() + b"{}"))
        time.sleep(0.3)
        assert server.metric("grpc_server_started_total") == 3
        assert server.metric("kverdict_http_connections") == 3
        for wire in busy:
            wire.send(b"{}")
            assert wire.reply().json()
        assert waiting.reply().json()
        for sent in (b"", b"POST /", b"\r\n", b""):
            stack.enter_context(Wire(server, sent))
        assert stack.enter_context(Web(server)).answers()


def test_an_old_connection_is_closed_after_an_answer(binary):
    with serve(binary, "--max-connection-age", "300ms") as server, Web(server) as web:
        wait_until(lambda: web.post(MCM).headers["Connection"] == "close")
        assert web.answers()


def test_a_drain_sends_clients_away_and_finishes_calls(binary):
    with serve(binary, "--drain-delay", "1h") as server, Web(server) as web:
        with Wire(server, head()) as under_way, Wire(server) as idle:
            wait_for_calls(server, small=1)
            server.process.send_signal(signal.SIGTERM)
            server.wait_for_log("draining")
            assert web.send("GET", "/healthz").error(503, "unavailable")
            assert web.answers() and web.post(MCM).headers["Connection"] == "close"
            server.process.send_signal(signal.SIGTERM)
            assert idle.is_closed()
            with pytest.raises(ConnectionRefusedError):
                Wire(server)
            under_way.send(b"{}")
            assert under_way.reply().json()["replicas"] == 1
        assert server.process.wait(PATIENCE) == 0


def test_what_outlasts_a_drain_is_unavailable(binary, slow):
    with (
        serve(binary, "--drain-timeout", "200ms") as server,
        Wire(server, head()) as waiting,
        Wire(server, slow()) as working,
    ):
        wait_for_calls(server, small=1, large=1)
        assert server.stop() == 0
        assert waiting.reply().error(503, "unavailable")
        assert working.reply().error(503, "unavailable")
