"""`kverdict lint`, and that the kinds which only it reads leave other answers alone."""

import shlex

import pytest
import yaml

from support.binary import ROOT
from support.command_line import kverdict

POOL = """\
apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineDeployment
metadata: {name: web}
spec: {clusterName: prod, replicas: REPLICAS, template: {metadata: {labels: {tier: web}}}}
"""
CHECK = """\
apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineHealthCheck
metadata: {name: web}
spec:
  clusterName: prod
  selector: {matchLabels: {tier: web}}
  maxUnhealthy: 40%
  unhealthyConditions: [{type: Ready, status: Unknown, timeout: TIMEOUT}]
"""
CLASS = """\
apiVersion: cluster.x-k8s.io/v1beta1
kind: ClusterClass
metadata: {name: standard}
spec: {workers: {machineDeployments: [{class: "${CLASS}"}]}}
"""


def write(folder, replicas="5", timeout="5m"):
    text = f"{POOL}---\n{CHECK}".replace("REPLICAS", replicas).replace("TIMEOUT", timeout)
    (folder / "prod.yaml").write_text(text)


@pytest.fixture(params=["local", "server"])
def lint(request, tmp_path, server):
    where = ["--server", server.address] if request.param == "server" else []
    return lambda *flags: kverdict("lint", "-f", "prod.yaml", *flags, *where, cwd=tmp_path)


def test_an_error_fails_it_and_gives_its_file_and_line(lint, tmp_path):
    write(tmp_path, replicas="2")
    text = lint()
    assert text.status == 3
    assert "policy.rounds-to-zero" in text.out
    assert "prod.yaml:6" in text.out
    [result] = lint("-o", "json").json["results"]
    assert result["policyReview"]["source"] == {"file": "prod.yaml", "line": "6"}


def test_a_warning_fails_it_only_on_request(lint, tmp_path):
    write(tmp_path, timeout="1m")
    assert lint().status == 0
    assert lint("--fail-on-severity", "warning").status == 3


def test_the_table_has_size_limit_and_failures_remediated(lint, tmp_path):
    write(tmp_path)
    rows = [line.split() for line in lint().out.splitlines()]
    assert ["MachineHealthCheck/web", "sound", "MachineDeployment/web", "5", "2", "2"] in rows


def test_placeholders_are_expected(lint, tmp_path):
    write(tmp_path, timeout='"${TIME}"')
    assert not lint("-o", "json").json.get("warnings")
    assert "Policy review: 1 not judged\n" in lint().out
    assert "input.template" in kverdict("explain", "-f", tmp_path).err


def test_what_only_it_reads_raises_no_warning_elsewhere(lint, tmp_path):
    other_labels = POOL.replace("tier: web", 'tier: "${TIER}"')
    documents = [POOL, other_labels, CLASS, CLASS.replace("CLASS", "OTHER")]
    (tmp_path / "prod.yaml").write_text("---\n".join(documents).replace("REPLICAS", "1"))
    assert not kverdict("explain", "-f", tmp_path, "-o", "json").json.get("warnings")
    rules = [warning["rule"] for warning in lint("-o", "json").json["warnings"]]
    assert rules == ["input.duplicate-object"] * 2


def test_the_hook_runs_as_it_is_defined(tmp_path):
    [hook] = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    program, *words = [*shlex.split(hook["entry"]), *hook["args"]]
    assert program == "kverdict"
    for replicas, status in ("5", 0), ("2", 3):
        write(tmp_path, replicas=replicas)
        assert kverdict(*words, cwd=tmp_path).status == status
