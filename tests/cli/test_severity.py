"""Severities, commands and related objects, as data and in exit statuses."""

import pytest

from support.command_line import explain, health_check, kverdict, machine, node, shoot

HEALTHY = [health_check(), machine("a"), node("a")]
UNHEALTHY = [health_check(), machine("a"), node("a", "False")]
BLOCKED = [health_check(max_unhealthy=0), machine("a"), node("a", "False")]


@pytest.mark.parametrize(
    ("objects", "failing"),
    [
        (HEALTHY, ["note"]),
        (UNHEALTHY, ["note", "warning"]),
        (BLOCKED, ["note", "warning", "error"]),
    ],
)
def test_a_run_fails_at_a_level_or_worse(objects, failing):
    for level in "note", "warning", "error":
        outcome = explain(objects, "--fail-on-severity", level)
        assert outcome.status == (3 if level in failing else 0), level
        assert ("--fail-on-severity: " in outcome.err) == (level in failing)


def test_a_warning_about_the_input_counts():
    objects = [*HEALTHY, {"metadata": {"name": "kindless"}}]
    assert explain(objects, "--fail-on-severity", "warning").status == 3


def test_an_unknown_level_is_refused():
    outcome = explain(HEALTHY, "--fail-on-severity", "fatal")
    assert outcome.status == 2
    assert '--fail-on-severity: "fatal" is not one of note, warning, error' in outcome.err


def test_every_rule_has_a_severity():
    rules = kverdict("rules", "-o", "json").json
    assert {rule["severity"] for rule in rules} == {"note", "warning", "error"}


def test_a_command_is_data_and_says_where_it_runs():
    findings = explain([shoot("a", "garden-x")]).result("a")["mcmReplicas"]["findings"]
    [finding] = [f for f in findings if f["rule"] == "mcm.meltdown-unchecked"]
    [command] = finding["commands"]
    assert command["cluster"] == "TARGET_CLUSTER_SEED"
    assert command["line"].startswith("kubectl get deployment machine-controller-manager -n ")
    assert finding["remedy"].endswith(": " + command["line"])


def test_missing_evidence_comes_with_its_commands():
    error = explain([health_check(), machine("a")]).result("check")["error"]
    assert error["commands"] == [
        {"line": "kubectl get nodes -o yaml", "cluster": "TARGET_CLUSTER_OWN"}
    ]


def test_a_finding_names_the_objects_that_it_is_about():
    findings = explain([*HEALTHY, health_check("other")]).result("check")["remediation"]["findings"]
    [overlap] = [f for f in findings if f["rule"] == "remediation.overlap"]
    assert [(o["kind"], o["name"]) for o in overlap["relatedObjects"]] == [
        ("MachineHealthCheck", "other")
    ]


def test_the_time_until_stuck_can_be_set():
    waiting = [machine("b", joined=False)]
    assert explain(waiting).result("b")["machinePhase"]["stuck"]
    assert "stuck" not in explain(waiting, "--stuck-after", "100h").result("b")["machinePhase"]
    assert '--stuck-after: "0s"' in explain(waiting, "--stuck-after", "0s").err
