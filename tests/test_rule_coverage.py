"""The catalogue holds exactly the rules that the cases fire."""

import json
import subprocess

from support.answers import connect, decide_objects
from support.binary import ROOT
from support.cases import all_cases


def rule_ids(answer):
    if isinstance(answer, dict):
        yield from (answer[key] for key in ("rule", "decidedBy") if answer.get(key))
        answer = list(answer.values())
    if isinstance(answer, list):
        for item in answer:
            yield from rule_ids(item)


def printed(*command, sent=""):
    done = subprocess.run(command, input=sent, capture_output=True, text=True, check=False)
    assert done.stdout, done.stderr
    return json.loads(done.stdout)


def answers(binary, channel):
    for case in all_cases():
        if "rpc" in case:
            yield printed(binary, "call", case["rpc"], "-f", "-", sent=json.dumps(case["request"]))
        else:
            yield decide_objects(channel, case, case["objects"])
    for scenario in sorted((ROOT / "tests/cli/scenarios").iterdir()):
        yield printed(binary, "explain", "-f", scenario, "-o", "json")


def test_every_rule_is_fired_and_every_fired_rule_is_listed(binary, server):
    catalogue = [rule["id"] for rule in printed(binary, "rules", "-o", "json")]
    with connect(server) as channel:
        fired = set(rule_ids(list(answers(binary, channel))))
    assert sorted(catalogue) == sorted(fired)
