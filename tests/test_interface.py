"""No rule id, flag or metric of a release disappears, and what users stored still opens."""

import json
import re
import subprocess

import pytest

from support.binary import ROOT

INTERFACE = ROOT / "tests/interface"


def printed(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def rule_names(binary, _server):
    return {rule["id"] for rule in json.loads(printed(binary, "rules", "-o", "json"))}


def flag_names(binary, _server):
    commands = ("serve", "explain", "lint", "diff", "what-if", "call", "rules", "version")
    helps = {name: [binary, name] for name in commands}
    helps["kubectl"] = [binary.with_name("kubectl-kverdict")]
    helps["kubectl-what-if"] = [*helps["kubectl"], "what-if"]
    names = set()
    for command, words in helps.items():
        text = printed(*words, "--help")
        labels = " ".join(re.findall(r"^  (-\S+(?: -\S+)?)", text, re.M))
        flags = re.findall(r"-[\w-]+", labels) + re.findall(r"\[(KVERDICT_\w+)\]", text)
        names |= {f"{command} {flag}" for flag in flags}
    return names


def metric_names(_binary, server):
    series = re.findall(r"^(\w+)(?:\{(.*)\})? ", server.metrics_text(), re.M)
    return {" ".join([name, *sorted(re.findall(r'(\w+)="', labels))]) for name, labels in series}


@pytest.mark.parametrize(
    ("file", "names"),
    [("rules.txt", rule_names), ("flags.txt", flag_names), ("metrics.txt", metric_names)],
)
def test_every_released_name_is_still_there(file, names, binary, server):
    released = set((INTERFACE / file).read_text().splitlines())
    assert released
    assert released - names(binary, server) == set()


def test_stored_requests_of_every_rpc_still_open(binary):
    batch = printed(binary, "call", "BatchDecide", "-f", INTERFACE / "stored-v1-requests.yaml")
    results = json.loads(batch)["results"]
    assert [result for result in results if "error" in result] == []
    assert len({result["decision"] for result in results}) == 4


def test_a_stored_recommendation_with_every_key_still_opens(binary):
    stored = INTERFACE / "stored-v1-recommendation.yaml"
    answer = printed(binary, "explain", "-f", stored, "--now", "2026-03-10T12:00:00Z", "-o", "json")
    (result,) = json.loads(answer)["results"]
    assert result["restrictions"]["containers"][0]["recommended"] == {
        "cpuRequest": "250m",
        "memoryRequest": "256Mi",
        "memoryLimit": "512Mi",
    }
