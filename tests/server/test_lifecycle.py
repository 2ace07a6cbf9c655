"""Starting, listening, flags, connections and stopping."""

import re
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import grpc
import pytest
from calls import (
    NOT_SERVING,
    SERVICE,
    SERVING,
    Client,
    Code,
    OpenDump,
    batch,
    cannot_start,
    fails,
    load,
    log_lines,
    machines,
    wait_for_calls,
    wait_until,
)

from support.binary import ROOT
from support.server import PATIENCE_SECONDS, Server


@pytest.fixture
def socket_path():
    # pytest's own directories can be too long for a socket.
    with tempfile.TemporaryDirectory() as directory:
        yield Path(directory, "grpc")


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_ends_it_cleanly(binary, how):
    with Server(binary) as server, Client(server.address) as client:
        assert client.answers()
        assert server.stop(how) == 0
        assert log_lines(server.log(), "stopped")


def test_only_an_old_grpc_is_warned_of(binary):
    with Server(binary) as server:
        server.stop()
        is_old = int(server.started["grpc_version"].split(".")[1]) < 60
        assert ("CVE-2023-44487" in server.log()) == is_old


@pytest.mark.parametrize("flag", ["--listen", "--metrics-listen", "--health-listen"])
def test_a_port_that_is_taken(binary, server, flag):
    for taken in (server.address, server.metrics_address):
        expected = f"{flag}: cannot listen on {taken}: Address already in use"
        assert log_lines(cannot_start(binary, flag, taken), expected)


@pytest.mark.parametrize(
    ("flag", "value", "problem"),
    [
        ("--listen", "50051", "HOST:PORT"),
        ("--listen", "127.0.0.1:65536", "HOST:PORT"),
        ("--listen", "unix:", "a path"),
        ("--listen", "unix:/no/such/directory/grpc", "No such file"),
        ("--listen", "0.0.0.0:0", "--insecure"),
        ("--listen", ":0", "--insecure"),
        ("--listen", "[::]:0", "--insecure"),
        ("--metrics-listen", "unix:metrics", "HOST:PORT"),
        ("--decision-log", "/no/such/directory/log", "No such file"),
        ("--tls-client-ca", "", "not empty"),
        ("--max-calls", "0", "from 1"),
        ("--max-calls", "many", "from 1"),
        ("--max-message-bytes", "4 floppies", "4MiB"),
        ("--max-message-bytes", "1GiB", "512MiB"),
        ("--drain-delay", "5", "30s"),
        ("--idle-timeout", "0s", "100ms"),
    ],
)
def test_a_bad_value_is_named(binary, flag, value, problem):
    error = cannot_start(binary, flag, value)
    assert flag in error and problem in error


def test_insecure_allows_plaintext_beyond_loopback(binary):
    with Server(binary, "--listen", "0.0.0.0:0", "--insecure") as server:
        host, port = server.address.split(":")
        assert host == "0.0.0.0"
        with Client(f"127.0.0.1:{port}") as client:
            assert client.answers()


def test_localhost_is_loopback(binary):
    with Server(binary, "--listen", "localhost:0") as server:
        assert server.address.startswith("127.0.0.1:")


def test_a_unix_socket_is_taken_over_only_from_a_dead_server(binary, socket_path):
    address = f"unix:{socket_path}"
    with Server(binary, "--listen", address) as first:
        assert first.address == address
        assert "already in use" in cannot_start(binary, "--listen", address)
        with Client(address) as client:
            assert client.answers()
        first.stop(signal.SIGKILL)
    assert socket_path.is_socket()
    with Server(binary, "--listen", address), Client(address) as client:
        assert client.answers()


def test_a_file_is_not_replaced_by_a_socket(binary, socket_path):
    socket_path.write_text("keep")
    assert "not a socket" in cannot_start(binary, "--listen", f"unix:{socket_path}")
    assert socket_path.read_text() == "keep"


def test_every_flag_has_a_variable_and_is_in_the_manual(binary):
    text = subprocess.run([binary, "serve", "--help"], capture_output=True, text=True).stdout
    flags = set(re.findall(r"--[a-z][a-z-]+[a-z]", text)) - {"--help"}
    manual = (ROOT / "docs" / "operating.md").read_text()
    assert flags == set(re.findall(r"^\| `(--[a-z-]+)` \| [^|]+ \| [A-Zg]", manual, re.MULTILINE))
    variables = {"KVERDICT_" + flag[2:].upper().replace("-", "_") for flag in flags}
    assert variables == set(re.findall(r"KVERDICT_\w+", text))


def test_a_variable_sets_a_flag_and_the_flag_wins(binary):
    env = {"KVERDICT_MAX_BATCH_ITEMS": "1", "KVERDICT_LISTEN": "nowhere"}
    with Server(binary, env=env) as server, Client(server.address) as client:
        fails(Code.RESOURCE_EXHAUSTED, client.BatchDecide, batch(2))


def test_a_bad_variable_is_not_ignored(binary):
    assert "KVERDICT_MAX_DUMP_BYTES" in cannot_start(binary, env={"KVERDICT_MAX_DUMP_BYTES": "x"})
    assert "--insecure" in cannot_start(
        binary, "--listen", ":0", env={"KVERDICT_INSECURE": "false"}
    )


def test_the_variables_of_service_links_are_ignored(binary):
    env = {}
    for service in ("KVERDICT", "KVERDICT_METRICS", "KVERDICT_HEALTH"):
        env[f"{service}_SERVICE_HOST"] = "127.0.0.1"
        env[f"{service}_PORT"] = env[f"{service}_PORT_50051_TCP"] = "tcp://127.0.0.1:50051"
    with Server(binary, env=env) as server, Client(server.address) as client:
        assert client.answers()


def test_the_health_listener_serves_nothing_else(binary):
    with Server(binary, "--health-listen", "127.0.0.1:0") as server:
        probe = Client(server.started["health_listen"])
        assert probe.health() == probe.health(SERVICE) == SERVING
        fails(Code.UNIMPLEMENTED, probe.answers)
        reflection = "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo"
        fails(Code.UNIMPLEMENTED, list, probe.channel.stream_stream(reflection)(iter([])))


def test_during_the_drain_delay_it_is_unhealthy_and_still_answers(binary):
    with Server(binary, "--drain-delay", "1h", "--health-listen", "127.0.0.1:0") as server:
        client, probe = Client(server.address), Client(server.started["health_listen"])
        watch = client.watch_health()
        assert next(watch) == SERVING
        server.process.terminate()
        assert next(watch) == NOT_SERVING
        server.wait_for_log("draining")
        assert client.health(SERVICE) == probe.health() == probe.health(SERVICE) == NOT_SERVING
        assert Client(server.address).answers()
        assert server.stop() == 0  # The second signal ends the delay.


def test_a_call_in_flight_is_finished(binary):
    with Server(binary, "--drain-timeout", "1h") as server, Client(server.address) as client:
        dump = OpenDump(client, machines("a"))
        wait_for_calls(server, small=1)
        server.process.terminate()
        time.sleep(1.5)  # Longer than the server waits once nothing is in flight.
        fails(Code.UNAVAILABLE, Client(server.address).answers)
        dump.send(machines("b"))
        assert dump.finish() == ["a", "b"]
        assert server.process.wait(PATIENCE_SECONDS) == 0


def test_a_call_that_outlasts_the_drain_timeout_may_be_retried(binary):
    with (
        Server(binary, "--drain-timeout", "200ms") as server,
        OpenDump(Client(server.address), machines("a")) as dump,
    ):
        wait_for_calls(server, small=1)
        assert server.stop() == 0
        fails(Code.UNAVAILABLE, list, dump.call)


def test_a_health_watch_and_a_mute_connection_do_not_hold_up_the_exit(binary):
    with Server(binary, "--drain-timeout", "1h") as server:
        client = Client(server.address)
        watch = client.watch_health()
        assert next(watch) == SERVING
        with socket.create_connection(tuple(server.address.split(":"))):
            assert server.stop() == 0


def test_old_connections_are_replaced_without_a_failed_call(binary):
    with Server(binary, "--max-connection-age", "300ms", "--decision-log") as server:
        client = Client(server.address)
        with OpenDump(client, machines("a")) as dump, load(client.answers):
            wait_until(lambda: len({d["peer"] for d in log_lines(server.log(), "decision")}) >= 4)
            assert dump.finish() == ["a"]


def test_a_client_may_ping_every_second_without_a_call(server):
    options = [
        ("grpc.keepalive_time_ms", 1000),
        ("grpc.keepalive_permit_without_calls", 1),
        ("grpc.http2.max_pings_without_data", 0),
        ("grpc.http2.min_time_between_pings_ms", 1000),
    ]
    with Client(server.address, options=options) as client:
        assert client.answers()
        states = []
        client.channel.subscribe(states.append)
        time.sleep(5.5)  # By default gRPC hangs up at the fourth ping.
        client.channel.unsubscribe(states.append)
        assert states == [grpc.ChannelConnectivity.READY]


def test_sighup_ends_neither_the_server_nor_its_drain_delay(binary):
    with Server(binary, "--drain-delay", "1h") as server, Client(server.address) as client:
        server.process.send_signal(signal.SIGHUP)
        server.wait_for_log("hangup")
        assert client.health() == SERVING
        server.process.terminate()
        server.wait_for_log("draining")
        server.process.send_signal(signal.SIGHUP)
        wait_until(lambda: len(log_lines(server.log(), "hangup")) == 2)
        assert Client(server.address).answers()


def test_sighup_opens_the_decision_log_again_or_keeps_the_old_file(binary, tmp_path):
    path = tmp_path / "decisions"
    with Server(binary, "--decision-log", path) as server, Client(server.address) as client:
        for count, blocked in [(1, True), (2, False)]:
            if blocked:
                old = path.rename(tmp_path / "old")
                path.mkdir()
            else:
                path.rmdir()
            server.process.send_signal(signal.SIGHUP)
            wait_until(lambda count=count: len(log_lines(server.log(), "hangup")) == count)
            assert client.answers()
            written = old if blocked else path
            wait_until(lambda written=written: log_lines(written.read_text(), "decision"))
        assert server.log().count("keeping the old file") == 1
    assert len(log_lines(old.read_text(), "decision")) == 1
