"""TLS, mutual TLS, and their rotation."""

import ssl
import tempfile
from pathlib import Path

import grpc
import pytest
from authority import Authority
from calls import SERVING, Client, Code, cannot_start, fails, load, log_lines, wait_until
from web import JSON, Web, Wire, head, serve

from support.server import Server

EXPIRY = "kverdict_tls_certificate_expiry_timestamp_seconds"
FAILURES = "kverdict_tls_reload_failures_total"


class Secret:
    """A directory that changes as a mounted Kubernetes Secret does: one symlink is swapped."""

    def __init__(self, directory, pair, ca):
        self.directory = directory
        self._files = {}
        self.update(cert=pair.cert, key=pair.key, ca=ca)
        for name in self._files:
            (directory / name).symlink_to(f"..data/{name}")
        self.tls = ["--tls-cert", directory / "cert", "--tls-key", directory / "key"]
        self.mtls = [*self.tls, "--tls-client-ca", directory / "ca"]

    def update(self, **files):
        """A file whose content is None is missing."""
        self._files |= files
        version = Path(tempfile.mkdtemp(dir=self.directory))
        for name, content in self._files.items():
            if content is not None:
                (version / name).write_bytes(content)
        (self.directory / "..next").symlink_to(version)
        (self.directory / "..next").rename(self.directory / "..data")


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    return Authority(tmp_path_factory.mktemp("ca") / "old", days=80)


@pytest.fixture(scope="module")
def new(tmp_path_factory):
    return Authority(tmp_path_factory.mktemp("ca") / "new", days=90)


@pytest.fixture
def secret(tmp_path, old):
    return Secret(tmp_path, old.issue("server"), old.cert)


def answers(server, roots, pair=None):
    """Makes a call on a new connection."""
    credentials = grpc.ssl_channel_credentials(roots, pair and pair.key, pair and pair.cert)
    with Client(server.address, credentials) as client:
        return client.answers()


def is_accepted(*arguments):
    try:
        return answers(*arguments)
    except grpc.RpcError as error:
        assert error.code() == Code.UNAVAILABLE
        return False


def test_tls_is_spoken_and_plaintext_only_to_probes(binary, secret, old, new):
    with Server(binary, *secret.tls, "--health-listen", "127.0.0.1:0") as server:
        assert answers(server, old.cert)
        assert not is_accepted(server, new.cert)
        fails(Code.UNAVAILABLE, Client(server.address).answers)
        assert Client(server.started["health_listen"]).health() == SERVING
        assert server.metric(EXPIRY, certificate="client_ca") == 0
        assert log_lines(server.log(), "serving")[0]["security"] == "tls"


def test_with_a_client_ca_only_its_certificates_are_accepted(binary, secret, old, new):
    with Server(binary, *secret.mtls, "--decision-log") as server:
        for pair in (None, new.issue("client"), old.issue("client", days=-1)):
            assert not is_accepted(server, old.cert, pair)
        assert server.metric("grpc_server_started_total") == 0
        assert answers(server, old.cert, old.issue("client"))
        assert server.wait_for_log("decision")["client"] == "spiffe://tests/controller"


def faults(authority, directory):
    """Changes that spoil a good Secret, each with the start of its error."""
    pair, expired, early = (authority.issue("server", days) for days in (30, -1, 101))
    return [
        ({"key": pair.key}, "--tls-key: is not the key of"),
        ({"key": b""}, "--tls-key: holds no PEM private key"),
        ({"key": authority.encrypt(pair.key)}, "--tls-key: is protected by a passphrase"),
        ({"cert": None}, "--tls-cert: cannot read"),
        ({"cert": b"text"}, "--tls-cert: holds no PEM certificate"),
        ({"cert": pair.cert + pair.cert[:200], "key": pair.key}, "--tls-cert: certificate 2 is"),
        ({"cert": expired.cert, "key": expired.key}, "--tls-cert: expired at"),
        ({"cert": early.cert, "key": early.key}, "--tls-cert: is not valid until"),
        ({"ca": b""}, "--tls-client-ca: holds no PEM certificate"),
        ({"ca": authority.cert + authority.cert[:200]}, "--tls-client-ca: certificate 2 is"),
        ({"ca": Authority(directory / "expired", days=-1).cert}, "--tls-client-ca: expired at"),
    ]


def test_bad_files_stop_the_start(binary, secret, old, tmp_path):
    good = old.issue("server")
    for change, error in faults(old, tmp_path):
        secret.update(**{"cert": good.cert, "key": good.key, "ca": old.cert, **change})
        assert error in cannot_start(binary, *secret.mtls)


def test_flags_that_do_not_fit_together(binary, secret):
    assert "both or neither" in cannot_start(binary, *secret.tls[:2])
    assert "both or neither" in cannot_start(binary, *secret.tls[2:])
    assert "needs --tls-cert" in cannot_start(binary, *secret.mtls[4:])
    assert "cannot be combined" in cannot_start(binary, *secret.tls, "--insecure")


def test_certificates_and_the_ca_rotate_under_load_with_no_failed_call(binary, secret, old, new):
    old_client, new_client, new_server = (
        old.issue("client"),
        new.issue("client"),
        new.issue("server", 60),
    )
    both = old.cert + new.cert
    with Server(binary, *secret.mtls) as server:
        lasting = Client(
            server.address, grpc.ssl_channel_credentials(both, old_client.key, old_client.cert)
        )
        with load(lasting.answers, threads=1):
            with load(lambda: answers(server, both, old_client)):
                secret.update(ca=both)
                wait_until(lambda: is_accepted(server, both, new_client))
            with load(lambda: answers(server, both, new_client)):
                secret.update(cert=new_server.cert, key=new_server.key)
                wait_until(lambda: is_accepted(server, new.cert, new_client))
                secret.update(ca=new.cert)
                wait_until(lambda: not is_accepted(server, both, old_client))
        assert server.metric(EXPIRY, certificate="server") == new_server.expiry
        assert server.metric(EXPIRY, certificate="client_ca") == new.expiry
        assert server.metric(FAILURES) == 0


def test_a_bad_rotation_keeps_the_last_good_files_until_it_is_mended(binary, secret, old, new):
    client, new_server = old.issue("client"), new.issue("server", 60)
    with Server(binary, *secret.mtls) as server:
        expiry = server.metric(EXPIRY)
        with load(lambda: answers(server, old.cert, client)):
            secret.update(cert=new_server.cert, ca=None)
            wait_until(lambda: server.metric(FAILURES) >= 4)
        assert server.metric(EXPIRY) == expiry
        errors = log_lines(server.log(), "TLS files are unusable; keeping the last good ones")
        assert sorted(line["error"].split(":")[0] for line in errors) == [
            "--tls-client-ca",
            "--tls-key",
        ]

        secret.update(key=new_server.key)  # The CA bundle is still missing.
        wait_until(lambda: is_accepted(server, new.cert, client))


def https(directory, roots, pair=None):
    context = ssl.create_default_context(cadata=roots.decode())
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    if pair:
        (directory / "client.pem").write_bytes(pair.cert + pair.key)
        context.load_cert_chain(directory / "client.pem")
    return context


def is_accepted_over_http(server, context):
    try:
        with Web(server, context) as web:
            return web.answers(Host="any.test")
    except (ssl.SSLError, ConnectionError):
        return False


def test_the_http_port_speaks_only_tls_and_bounds_a_handshake(binary, secret, old, new, tmp_path):
    with serve(binary, *secret.tls, "--idle-timeout", "1s") as server:
        assert is_accepted_over_http(server, https(tmp_path, old.cert))
        assert not is_accepted_over_http(server, https(tmp_path, new.cert))
        with Wire(server, head() + b"{}") as plaintext, Wire(server, b"\x16\x03") as unfinished:
            assert b"HTTP" not in plaintext.socket.recv(100)
            assert unfinished.is_closed()
        with Web(server, https(tmp_path, old.cert)) as web:
            assert web.post("/v1/explain?format=html", "[]".ljust(1 << 20)).status == 200
            assert web.post("/none", "[]".ljust(8 << 20)).status == 404
            late = web.send(
                "POST", "/v1/explain", None, {"Content-Type": JSON, "Content-Length": "2"}
            )
            assert late.error(504, "deadline_exceeded").startswith("idle-timeout")


def test_the_http_port_needs_a_certificate_and_follows_the_files(
    binary, secret, old, new, tmp_path
):
    both, new_server = old.cert + new.cert, new.issue("server")
    old_client, new_client = (https(tmp_path, both, ca.issue("client")) for ca in (old, new))
    with serve(binary, *secret.mtls, "--decision-log") as server:
        expired = https(tmp_path, both, old.issue("client", days=-1))
        for context in (https(tmp_path, both), new_client, expired):
            assert not is_accepted_over_http(server, context)
        assert server.metric("grpc_server_started_total") == 0
        with Web(server, old_client) as lasting:
            assert lasting.answers()
            assert not lasting.connection.sock.session.has_ticket
            assert server.wait_for_log("decision")["client"] == "spiffe://tests/controller"

            secret.update(cert=new_server.cert)
            wait_until(lambda: server.metric(FAILURES) > 0)
            assert is_accepted_over_http(server, old_client)

            secret.update(key=new_server.key, ca=new.cert)
            only_new = https(tmp_path, new.cert, new.issue("client"))
            wait_until(lambda: is_accepted_over_http(server, only_new))
            assert not is_accepted_over_http(server, old_client)
            assert lasting.answers()
