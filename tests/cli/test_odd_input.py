"""Flags spelt as for kubectl, and names and sizes that no API server would give."""

import json
import subprocess

import pytest

from support.command_line import (
    NOW,
    as_list,
    deployment,
    explain,
    health_check,
    kverdict,
    limit_range,
    machine,
    node,
    recommendation,
    shoot,
)

BREAKS = ["\n", "\r", "\x0b", "\x85", "\u2028", "'\n"]


@pytest.mark.parametrize(
    "flags",
    [
        ["-f=-", "-n=a", "-o=json"],
        ["-f", "-", "-na", "-ojson"],
        ["-f-", "-vn=a,c=d", "-v=false", "-vo", "json"],
    ],
)
def test_short_flags_take_an_equals_sign(flags):
    objects = json.dumps(as_list([shoot("in", "a"), shoot("out", "b")]))
    assert kverdict("explain", "--now", NOW, *flags, stdin=objects).names == ["in"]


def test_short_flags_of_every_command():
    assert kverdict("rules", "-o=json", "mcm.awake").json[0]["id"] == "mcm.awake"
    assert kverdict("call", "ComputeMcmReplicas", "-f=-", stdin="{}").json["replicas"] == 1


def test_a_value_that_looks_like_a_flag_is_left_alone():
    assert explain([shoot("-n=a")], "--name", "-n=a").names == ["-n=a"]


def test_an_equals_sign_needs_a_value():
    outcome = explain([shoot("a")], "-n=")
    assert outcome.status == 2 and "empty" in outcome.err


def remedies(value):
    if isinstance(value, dict):
        yield from [value["remedy"]] if "remedy" in value else []
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from remedies(item)


@pytest.mark.parametrize("line_break", BREAKS)
def test_no_name_adds_a_line_to_a_remedy(line_break):
    name = f"shop{line_break}forged"
    asleep = shoot("a", hibernating=True)
    asleep["status"] = {
        "technicalID": name,
        "hibernated": True,
        "lastOperation": {"type": "Create"},
    }
    floor = limit_range()
    floor["metadata"]["name"] = name
    objects = [recommendation("lost", name), asleep, deployment("d"), recommendation("d"), floor]
    objects += [{**health_check(namespace=name), "status": {"expectedMachines": 2}}]
    objects += [machine("m", name)]
    answer = explain(objects).json
    for subject in ("lost", "a", "d", "check"):
        result = next(r for r in answer["results"] if r["subject"]["name"] == subject)
        assert any("forged" in remedy for remedy in remedies(result)), subject
    lines = "\n".join([*remedies(answer), explain(objects, output="text").out]).splitlines()
    assert not [line for line in lines if line.strip().startswith("forged")]


@pytest.mark.parametrize("name", ["a\n'; echo b", "it's  " + "a long name " * 15, "caf\u00e9 $x"])
def test_a_printed_command_gives_a_shell_the_name(name):
    text = explain([recommendation("lost", name)], output="text").out
    command = text[text.index("  kubectl get") :]
    script = "kubectl() { printf '%s\\0' \"$@\"; }\n" + command
    words = subprocess.run(["bash", "-c", script], capture_output=True, check=True).stdout
    assert words.decode().split("\0")[2:] == ["-n", name, "-o", "yaml", ""]


def test_a_long_name_is_cut_alike_in_every_answer():
    long = machine("m")
    long["metadata"]["name"] = "m" * 10000
    outcome = explain([long, node("m"), health_check()])
    assert outcome.names == ["m" * 256, "check"]
    assert list(outcome.actions("check")) == ["m" * 256]


def test_a_node_with_many_conditions_is_judged_by_the_first_of_each_type():
    crowded = node("m", "False")
    others = [{"type": f"Other{i}", "status": "True"} for i in range(100)]
    repeat = node("m")["status"]["conditions"]
    crowded["status"]["conditions"] = others + crowded["status"]["conditions"] + repeat
    calm = health_check("calm")
    calm["spec"]["unhealthyConditions"][0]["status"] = "True"
    outcome = explain([machine("m"), crowded, health_check(), calm])
    assert outcome.actions("check") == {"m": "DELETE_MACHINE"}
    assert outcome.actions("calm") == {"m": "NONE"}


def test_health_checks_share_an_error_only_if_it_is_their_own():
    zone = "machine.openshift.io/zone"
    checks = [health_check(name) for name in ("a1", "a2", "b", "c")]
    for check in checks:
        check["spec"]["selector"] = {"matchLabels": {zone: check["metadata"]["name"][0]}}
    checks[1]["spec"]["maxUnhealthy"] = 1
    objects = [*(machine(f"in-{name}", zone=name) for name in "abc"), node("in-c")]
    together = explain(objects + checks)
    for check in checks:
        name = check["metadata"]["name"]
        assert together.result(name) == explain([*objects, check]).result(name)
        assert ("error" in together.result(name)) == (name != "c")
