"""Runs each snippet of docs/python.md, and compares its output with the block that follows it."""

import os
import re
import sys

import pytest

import certificates
import samples
from kube import manifest
from processes import run
from support.binary import ROOT
from support.server import Server

PAGE = (ROOT / "docs/python.md").read_text()
SNIPPETS = re.findall(r"```python\n(.*?)```\n\n```text\n(.*?)```", PAGE, re.DOTALL)


def test_every_snippet_shows_its_output():
    assert len(SNIPPETS) == PAGE.count("```python") > 0


@pytest.mark.parametrize(("code", "output"), SNIPPETS, ids=range(len(SNIPPETS)))
def test_snippet(binary, cluster, namespace, tmp_path, code, output):
    machine = cluster.create(samples.machine("worker-a", namespace, phase="Provisioned"))
    cluster.create(manifest("v1", "Node", "worker-a", spec=machine["spec"]))
    server_files, client_files = certificates.issue(tmp_path)
    flags = certificates.server_flags(server_files) if "kverdict.Tls" in code else []
    with Server(binary, *flags) as server:
        code = code.replace("127.0.0.1:50051", server.address)
        code = code.replace("openshift-machine-api", namespace)
        environment = {**os.environ, "KUBECONFIG": str(cluster.kubeconfig)}
        assert run(sys.executable, "-c", code, cwd=client_files, env=environment) == output
