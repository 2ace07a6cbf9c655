"""What Markdown, SARIF and HTML say. e2e/reports/ gives them to real readers."""

import json
import re

import pytest

from support.binary import ROOT
from support.command_line import health_check, machine
from support.reports import (
    DUMPS,
    EXAMPLES,
    NOW,
    dump,
    fleet,
    marked_up_dump,
    recovery_and_failures,
    report,
    zone_failure,
)

FORMATS = ["markdown", "sarif", "html"]
each_format = pytest.mark.parametrize("output", FORMATS)


def sarif_run(*paths, **options):
    [run] = report("sarif", *paths, **options).json["runs"]
    return run


@each_format
def test_it_names_the_cluster_the_time_and_the_version(output, tmp_path):
    out = report(output, dump(tmp_path, fleet(1))).out
    assert re.search(r"Cluster\W.{0,10}demo", out)
    assert NOW in out
    assert "kverdict " + (ROOT / "VERSION").read_text().strip() in out


@each_format
@pytest.mark.parametrize("path", DUMPS, ids=lambda path: path.parent.name)
def test_it_has_the_rules_and_the_exit_status_of_the_text(output, path):
    flags = ["--fail-on-severity", "warning"]
    text, other = (report(name, path, flags=flags) for name in ("text", output))
    assert (other.status, other.err) == (text.status, text.err)
    rules = set(re.findall(r"^  ([a-z]+\.[a-z-]+):", text.out, re.M))
    rules |= set(re.findall(r"\[([a-z]+\.[a-z-]+)\]", text.out))
    assert rules
    assert {rule for rule in rules if rule not in other.out} == set()


@each_format
def test_it_carries_the_warnings_about_the_input(output, tmp_path):
    (tmp_path / "empty.yaml").touch()
    out = report(output, dump(tmp_path, fleet(1)), tmp_path / "empty.yaml").out
    assert "1 warning about the input" in out
    assert "empty.yaml is empty" in out.replace("`", "")


@each_format
def test_no_subject_does_not_read_as_fine(output, tmp_path):
    secret = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "s"}}
    assert "Nothing to decide" in report(output, dump(tmp_path, [secret])).out


@each_format
def test_it_says_how_to_fetch_missing_evidence(output, tmp_path):
    outcome = report(output, dump(tmp_path, [health_check(), machine("w")]))
    assert "without an answer" in outcome.out
    assert "kubectl get nodes" in outcome.out


@each_format
def test_control_characters_and_invalid_bytes_become_escapes(output, tmp_path):
    out = report(output, marked_up_dump(tmp_path)).out
    assert not re.search("[\x00-\x09\x0b-\x1f\u202e]", out)
    assert "\\x1b[2J" in out and "\\xff.json" in out


def test_markdown_abridges_only_what_is_fine(tmp_path):
    path = dump(tmp_path, fleet(60, down=30))
    rows = re.findall(r"^\| `(w-\d+)`", report("markdown", path).out, re.M)
    assert rows == [f"w-{i:04}" for i in [*range(30, 60), *range(20)]]
    assert report("markdown", path, flags=["-v"]).out.count("\n| `w-") == 60


def test_sarif_has_every_finding_where_the_text_abridges(tmp_path):
    results = sarif_run(dump(tmp_path, fleet(40, down=30)))["results"]
    assert [r["ruleId"] for r in results].count("remediation.node-condition") == 30
    levels = [["error", "warning", "note"].index(r["level"]) for r in results]
    assert levels == sorted(levels)


def test_sarif_gives_the_file_the_line_and_the_help(tmp_path):
    check = json.dumps(health_check(max_unhealthy=0))
    (tmp_path / "my #1.yaml").write_text(f"# A comment.\n---\n{check}\n")
    run = sarif_run("./my #1.yaml", command="lint", cwd=tmp_path)
    assert run["results"]
    rules = {rule["id"]: rule for rule in run["tool"]["driver"]["rules"]}
    for result in run["results"]:
        assert result["locations"][0]["physicalLocation"] == {
            "artifactLocation": {"uri": "my%20%231.yaml"},
            "region": {"startLine": 3},
        }
        assert rules[result["ruleId"]]["help"]["text"]


def test_sarif_takes_standard_input_for_no_file():
    run = sarif_run("-", stdin=(EXAMPLES / "remediation/dump.yaml").read_text())
    assert {tuple(r["locations"][0]) for r in run["results"]} == {("logicalLocations",)}


def test_sarif_calls_a_run_with_an_unanswered_subject_unsuccessful(tmp_path):
    [broken] = sarif_run(dump(tmp_path, [health_check(), machine("w")]))["invocations"]
    [whole] = sarif_run(dump(tmp_path, fleet(1)))["invocations"]
    assert (broken["executionSuccessful"], whole["executionSuccessful"]) == (False, True)


@each_format
def test_a_what_if_says_first_that_it_is_hypothetical(output, tmp_path):
    out = zone_failure(output, tmp_path).out
    if output == "sarif":
        messages = [r["message"]["text"] for r in json.loads(out)["runs"][0]["results"]]
        assert all(message.startswith("Hypothetical") for message in messages)
    else:
        assert out.index("Hypothetical") < out.index("eu-west-1a")
    assert "remediation.too-many-unhealthy" in out
    assert re.search(r"Cluster\W.{0,10}demo", out)


@each_format
def test_a_diff_shows_new_and_resolved_findings(output, tmp_path):
    out = recovery_and_failures(output, tmp_path).out
    assert "Hypothetical" not in out
    assert "machine.failed" in out
    assert re.search(r"Resolved.{0,40}remediation.too-many-unhealthy", out)


def test_sarif_does_not_raise_a_resolved_finding(tmp_path):
    [run] = recovery_and_failures("sarif", tmp_path).json["runs"]
    assert "remediation.too-many-unhealthy" not in {result["ruleId"] for result in run["results"]}
