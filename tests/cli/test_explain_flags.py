"""Time, filters, formats and exit statuses."""

import datetime

import pytest
import yaml

from support.command_line import (
    NOW,
    deployment,
    explain,
    health_check,
    limit_range,
    machine,
    node,
    recommendation,
    shoot,
)

WENT_DOWN = "2026-03-10T11:58:00Z"
POOL = [health_check(), machine("a"), node("a", "False", WENT_DOWN)]
EVERYTHING = [*POOL, shoot("s"), deployment("web"), recommendation("web"), limit_range()]


@pytest.mark.parametrize(
    ("now", "time", "action"),
    [
        ("2026-03-10T13:00:00+01:00", NOW, "NONE"),
        ("latest", WENT_DOWN, "NONE"),
        ("latest+5m", "2026-03-10T12:03:00Z", "NONE"),
        ("latest+5m1s", "2026-03-10T12:03:01Z", "DELETE_MACHINE"),
        ("latest-1h", "2026-03-10T10:58:00Z", "NONE"),
    ],
)
def test_now(now, time, action):
    outcome = explain(POOL, now=now)
    assert (outcome.json["evaluateTime"], outcome.warnings) == (time, [])
    assert outcome.actions("check") == {"a": action}


@pytest.mark.parametrize(("now", "hours"), [(None, 0), ("+2h", 2), ("-3h", -3)])
def test_the_clock_is_the_default_and_the_base_of_offsets(now, hours):
    before = datetime.datetime.now(datetime.timezone.utc).replace(microsecond=0)
    text = explain([shoot("s")], now=now).json["evaluateTime"]
    after = datetime.datetime.now(datetime.timezone.utc)
    time = datetime.datetime.strptime(text, "%Y-%m-%dT%H:%M:%S%z")
    assert before <= time - datetime.timedelta(hours=hours) <= after


@pytest.mark.parametrize(("minutes", "warnings"), [(50, []), (70, ["input.stale"])])
def test_input_over_an_hour_old_is_a_warning(minutes, warnings):
    then = datetime.datetime.now(datetime.timezone.utc) - datetime.timedelta(minutes=minutes)
    objects = [shoot("s"), node("a", since=then.strftime("%Y-%m-%dT%H:%M:%SZ"))]
    assert explain(objects, now=None).warning_rules == warnings


@pytest.mark.parametrize(
    "now", ["yesterday", "10m", "+10", "latest10m", "2026-03-10", "1970-01-01T00:00:00Z"]
)
def test_a_time_that_cannot_be_used_is_wrong_usage(now):
    outcome = explain([shoot("has-no-times")], now=now)
    assert (outcome.status, outcome.out) == (2, "")
    assert "--now" in outcome.err


@pytest.mark.parametrize(
    ("flags", "names"),
    [
        ([], ["web", "a", "check", "s"]),
        (["--decision", "remediation"], ["check"]),
        (["--decision", "mcm_replicas,machine-phase"], ["a", "s"]),
        (["--decision", "mcmReplicas", "--decision", "restrictions"], ["web", "s"]),
        (["-n", "pool"], ["a", "check"]),
        (["-n", "pool", "-n", "shop", "--name", "web", "--name", "s"], ["web"]),
    ],
)
def test_filters_select_subjects_but_not_companions(flags, names):
    whole, filtered = explain(EVERYTHING), explain(EVERYTHING, *flags)
    assert filtered.json["results"] == [whole.result(name) for name in names]


@pytest.mark.parametrize(
    ("pattern", "status"),
    [
        ("remediation.suspect", 3),  # A machine's rule.
        ("remediation.within-limit", 3),  # Never a finding.
        ("machine.running", 3),
        ("mcm.*", 3),
        ("*.limit-range", 3),
        ("machine.stuck,mcm.awake", 3),
        ("machine.stuck", 0),
        ("input.*", 0),
        ("limit-range", 2),
        ("remedation.*", 2),
    ],
)
def test_fail_on(pattern, status):
    outcome = explain(EVERYTHING, "--fail-on", pattern)
    assert outcome.status == status
    assert bool(outcome.out) == (status != 2)
    assert ("--fail-on" in outcome.err) == (status != 0)


def test_a_fired_rule_outranks_a_subject_without_an_answer():
    objects = [health_check(max_unhealthy="many"), machine("${NAME}")]
    assert explain(objects).status == 1
    assert explain(objects, "--fail-on", "input.template").status == 3


@pytest.mark.parametrize("zone", ["no", "1e3", "0x10", "12:30", "~", "a: b", " a", "a\nb", "é\x1b"])
def test_yaml_output_holds_what_json_output_does(zone):
    objects = [*EVERYTHING, machine("odd", zone=zone), node("odd")]
    text = explain(objects, output="yaml").out
    assert text.startswith("results:\n")
    assert yaml.safe_load(text) == explain(objects).json
