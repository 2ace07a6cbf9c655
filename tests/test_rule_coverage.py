"""The catalogue holds exactly the rules that the cases fire."""

import json

from support.answers import answer_to, connect, needs_the_command_line
from support.binary import ROOT
from support.cases import all_cases
from support.command_line import explain, kverdict, run


def rule_ids(answer):
    if isinstance(answer, dict):
        yield from (answer[key] for key in ("rule", "decidedBy") if answer.get(key))
        answer = list(answer.values())
    if isinstance(answer, list):
        for item in answer:
            yield from rule_ids(item)


def scenario_answer(binary, scenario):
    """A directory holds a stand-in for kubectl, or else files and perhaps further `flags`."""
    if (scenario / "kubectl").exists():
        plugin = binary.parent / "kubectl-kverdict"
        return run([plugin, "-A", "-o", "json"], env={"PATH": str(scenario)}).json
    flags = (scenario / "flags").read_text().split() if (scenario / "flags").exists() else []
    return kverdict("explain", "-f", ".", "-o", "json", *flags, cwd=scenario).json


def answers(binary, channel):
    for case in all_cases():
        if not needs_the_command_line(case):
            yield answer_to(channel, case)
        elif "rpc" in case:
            yield kverdict("call", case["rpc"], "-f", "-", stdin=json.dumps(case["request"])).json
        else:
            yield explain(case["objects"], *case.get("args", []), now=case["now"]).json
    for scenario in sorted((ROOT / "tests/cli/scenarios").iterdir()):
        yield scenario_answer(binary, scenario)


def test_every_rule_is_fired_and_every_fired_rule_is_listed(binary, server):
    catalogue = [rule["id"] for rule in kverdict("rules", "-o", "json").json]
    with connect(server) as channel:
        fired = set(rule_ids(list(answers(binary, channel))))
    assert sorted(catalogue) == sorted(fired)
