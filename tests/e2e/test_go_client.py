"""The Go client's own tests, which start real servers, and the snippets of its manual."""

import re

import pytest

from golang import CLIENT, PATIENCE_SECONDS, environment, go
from processes import run, tool
from support.binary import ROOT
from support.server import Server

BLOCKS = re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / "docs" / "go.md").read_text(), re.M | re.S)
FIRST, OBJECTS, BATCH, TLS = (text for language, text in BLOCKS if language == "go")
OUTPUTS = [text for language, text in BLOCKS if language == "text"]
INSTALL = next(text for language, text in BLOCKS if language == "sh")


def test_the_clients_tests_pass():
    output = go(CLIENT, "test", "-count=1", "-v", "./...")
    assert "--- PASS: TestAllSixCallsWithARestartBeforeEach" in output
    assert "--- SKIP" not in output


def run_in_a_new_module(directory, program, server):
    assert not directory.is_relative_to(ROOT)
    (directory / "main.go").write_text(program.replace("127.0.0.1:50051", server.address))
    env = environment(CHECKOUT=str(ROOT))
    return run("sh", "-ec", INSTALL, cwd=directory, env=env, timeout=PATIENCE_SECONDS)


def test_the_first_decision(tmp_path, server):
    assert run_in_a_new_module(tmp_path, FIRST, server) == OUTPUTS[0]
    assert "controller-runtime" not in go(tmp_path, "list", "-m", "all")


@pytest.mark.parametrize(
    ("snippet", "package", "output"),
    [
        (OBJECTS, "k8s.io/apimachinery/pkg/apis/meta/v1/unstructured", OUTPUTS[1]),
        (BATCH, "errors", OUTPUTS[2]),
    ],
    ids=["objects", "batch"],
)
def test_a_snippet_that_uses_the_client(tmp_path, server, snippet, package, output):
    start = FIRST[: FIRST.index("\tverdict, err")].replace("import (", f'import (\n"{package}"')
    program = f"{start}{snippet}}}\nvar _ pb.Subject\n"
    assert run_in_a_new_module(tmp_path, program, server) == output


def test_the_tls_snippet(tmp_path, binary):
    cert, key = tmp_path / "tls.crt", tmp_path / "tls.key"
    subject = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"]
    run(tool("openssl"), "req", "-x509", "-nodes", *subject, "-keyout", key, "-out", cert)
    (tmp_path / "ca.crt").symlink_to(cert)
    program, replaced = re.subn(r"\tclient, err := .*\n", TLS, FIRST)
    assert replaced == 1
    with Server(binary, "--tls-cert", cert, "--tls-key", key, "--tls-client-ca", cert) as server:
        assert run_in_a_new_module(tmp_path, program, server) == OUTPUTS[0]
