"""The command line's `--server` over TLS and mutual TLS."""

import pytest

import certificates
from support.command_line import explain, shoot
from support.server import Server


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return certificates.issue(tmp_path_factory.mktemp("tls"))


def reaches(server, *flags, **options):
    outcome = explain([shoot("s")], "--server", server.address, *flags, **options)
    assert outcome.status == 0 or "cannot reach the server" in outcome.err
    return outcome.status == 0


def test_tls_checks_the_server(binary, files):
    own, client = files
    trust = ["--tls-ca", client / "ca.crt"]
    with Server(binary, "--tls-cert", own / "tls.crt", "--tls-key", own / "tls.key") as server:
        assert reaches(server, *trust)
        assert reaches(server, *trust, "--tls-server-name", "kverdict.test")
        assert not reaches(server, *trust, "--tls-server-name", "other.test")
        assert not reaches(server, "--tls")
        assert not reaches(server)


def test_mutual_tls_by_flags_and_by_variables(binary, files):
    own, client = files
    given = {"ca": client / "ca.crt", "cert": client / "tls.crt", "key": client / "tls.key"}
    variables = {f"KVERDICT_TLS_{name.upper()}": str(path) for name, path in given.items()}
    with Server(binary, *certificates.server_flags(own)) as server:
        assert reaches(server, *(f"--tls-{name}={path}" for name, path in given.items()))
        assert reaches(server, env=variables)
        assert not reaches(server, "--tls-ca", given["ca"])


def test_tls_never_falls_back_to_plaintext(server):
    assert reaches(server)
    assert not reaches(server, "--tls")
    assert not reaches(server, env={"KVERDICT_TLS": "true"})
