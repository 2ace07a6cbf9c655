"""The Go client's own tests, which start real servers, and the snippets of its manual."""

import re
import shutil

import pytest

from golang import CLIENT, PATIENCE_SECONDS, environment, go
from processes import run, tool
from support.binary import ROOT
from support.server import Server

BLOCKS = re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / "docs" / "go.md").read_text(), re.M | re.S)
FIRST, OBJECTS, BATCH, TLS, TRACING, FAKE = (text for language, text in BLOCKS if language == "go")
OUTPUTS = [text for language, text in BLOCKS if language == "text"]
INSTALL, INSTALL_FROM_GIT = (text for language, text in BLOCKS if language == "sh")


def test_the_clients_tests_pass():
    output = go(CLIENT, "test", "-count=1", "-v", "./...")
    assert "--- PASS: TestAllSixCallsWithARestartBeforeEach" in output
    assert "--- SKIP" not in output


def test_the_tests_with_further_libraries_pass_and_hold_the_pages_snippets():
    output = go(CLIENT / "tests", "test", "-count=1", "-v", ".")
    assert "--- PASS: TestTheCallersSpanHasTheRule" in output
    assert "--- SKIP" not in output
    for snippet, file in ((TRACING, "trace_test.go"), (FAKE, "fake_test.go")):
        assert "".join(snippet.split()) in "".join((CLIENT / "tests" / file).read_text().split())


def run_in_a_new_module(directory, program, server, install=INSTALL, **variables):
    assert not directory.is_relative_to(ROOT)
    (directory / "main.go").write_text(program.replace("127.0.0.1:50051", server.address))
    env = environment(CHECKOUT=str(ROOT), **variables)
    return run("sh", "-ec", install, cwd=directory, env=env, timeout=PATIENCE_SECONDS)


def test_the_first_decision(tmp_path, server):
    assert run_in_a_new_module(tmp_path, FIRST, server) == OUTPUTS[0]
    assert "controller-runtime" not in go(tmp_path, "list", "-m", "all")


def test_the_module_is_taken_from_a_git_url(tmp_path, server):
    # A repository of its own holds uncommitted changes too. With a fixed date, the same files are
    # the same version in Go's cache.
    repository, program = tmp_path / "kverdict", tmp_path / "program"
    shutil.copytree(CLIENT, repository / "clients/go")
    program.mkdir()
    dated = environment(
        **dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), "1773144000 +0000")
    )
    git = [tool("git"), "-C", repository, "-c", "user.name=test", "-c", "user.email=test@invalid"]
    run(*git, "init", "--initial-branch", "main")
    run(*git, "add", ".")
    run(*git, "commit", "--no-gpg-sign", "--message", "The client", env=dated)
    only_that_repository = {
        "GIT_CONFIG_COUNT": "1",
        "GIT_CONFIG_KEY_0": f"url.file://{repository}.insteadOf",
        "GIT_CONFIG_VALUE_0": "https://git.example.com/you/kverdict",
        "GIT_ALLOW_PROTOCOL": "file:https",
    }
    output = run_in_a_new_module(program, FIRST, server, INSTALL_FROM_GIT, **only_that_repository)
    assert output == OUTPUTS[0]
    assert run(*git, "rev-parse", "HEAD")[:12] in (program / "go.mod").read_text()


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
