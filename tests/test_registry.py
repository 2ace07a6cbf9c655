"""Every decision is known to every entry point, metric and format.

The decisions come from the protos and the formats from `--help`, so a new one is tested unasked.
"""

import json
import re

import pytest

from kverdict.v1 import service_pb2
from support.answers import connect, decide_objects
from support.cases import all_cases
from support.command_line import explain, kverdict
from support.server import Server

DECISIONS = service_pb2.Decision.keys()[1:]
# A decision's payload is the one whose place in the oneof is the decision's number.
PAYLOADS = [
    field
    for field in service_pb2.DecisionResult.DESCRIPTOR.oneofs_by_name["result"].fields
    if field.name != "error"
]
TYPED = {field.name for field in service_pb2.DecisionRequest.DESCRIPTOR.fields}
each_decision = pytest.mark.parametrize("decision", DECISIONS)


def label(decision):
    return decision.removeprefix("DECISION_").lower()


def payload(decision):
    return PAYLOADS[DECISIONS.index(decision)]


def only(decision):
    return ["--decision", label(decision).replace("_", "-")]


def findings(answer):
    """Everything in an answer that has a rule."""
    if isinstance(answer, dict):
        if "rule" in answer and "message" in answer:
            yield answer
        answer = list(answer.values())
    if isinstance(answer, list):
        for item in answer:
            yield from findings(item)


@pytest.fixture(scope="module")
def samples(server):
    """For each decision, a case in which it answers with a warning or worse, and that finding."""
    found = {}
    with connect(server) as channel:
        for decision in DECISIONS:
            key = payload(decision).json_name
            for case in all_cases():
                if "objects" not in case or not any(key in result for result in case["expect"]):
                    continue
                narrowed = {**case, "args": only(decision)}
                results = decide_objects(channel, narrowed, case["objects"]).get("results", [])
                grave = [f for f in findings(results) if f["severity"] != "SEVERITY_NOTE"]
                if grave and all(key in result for result in results):
                    found[decision] = (narrowed, grave[0])
                    break
    return found


def run(case, *flags, **options):
    return explain(case["objects"], *case["args"], *flags, now=case["now"], **options)


def test_there_is_a_payload_for_each_decision():
    assert len(PAYLOADS) == len(DECISIONS)


@each_decision
def test_the_command_line_and_the_server_agree(decision, samples, server):
    case, _ = samples[decision]
    local = run(case).json["results"]
    assert {result["decision"] for result in local} == {decision}
    assert run(case, "--server", server.address).json["results"] == local


@each_decision
def test_it_can_fail_a_run(decision, samples):
    case, finding = samples[decision]
    assert run(case).status == 0
    assert run(case, "--fail-on", finding["rule"]).status == 3
    assert run(case, "--fail-on-severity", "warning").status == 3
    assert kverdict("rules", finding["rule"], "-o", "json").json[0]["severity"]


@each_decision
def test_every_format_shows_its_findings(decision, samples):
    case, finding = samples[decision]
    help_text = " ".join(kverdict("explain", "--help").out.split())
    formats = re.search(r"FORMAT One of ([a-z, ]+) \(", help_text)[1].split(", ")
    assert len(formats) >= 3
    for output in formats:
        assert finding["rule"] in run(case, output=output).out, output


@each_decision
def test_the_metrics_and_the_log_count_it(decision, samples, binary, tmp_path):
    case, finding = samples[decision]
    log = tmp_path / "decisions"
    with Server(binary, f"--decision-log={log}") as server:
        count = len(run(case, "--server", server.address).json["results"])
        assert server.metric("kverdict_decisions_total", decision=label(decision)) == count
        assert server.metric("kverdict_decisions_total") == count
        assert server.metric("kverdict_rule_hits_total", rule=finding["rule"]) >= 1
    lines = [json.loads(line) for line in log.read_text().splitlines()]
    assert [line["decision"] for line in lines] == [label(decision)] * count


@pytest.mark.parametrize("decision", [d for d in DECISIONS if payload(d).name in TYPED])
def test_a_typed_one_has_an_rpc_and_a_place_in_a_batch(decision, server):
    field = payload(decision)
    methods = service_pb2.DESCRIPTOR.services_by_name["DecisionService"].methods
    [rpc] = [method.name for method in methods if method.output_type is field.message_type]
    case = next(c for c in all_cases() if c.get("rpc") == rpc and "error" not in c["expect"])
    request = {"now": "2026-03-10T12:00:00Z", **case["request"]}
    batch = json.dumps({"requests": [{field.json_name: request}]})
    for where in [], ["--server", server.address]:
        alone = kverdict("call", rpc, "-f", "-", *where, stdin=json.dumps(request)).json
        [result] = kverdict("call", "BatchDecide", "-f", "-", *where, stdin=batch).json["results"]
        assert result == {"decision": decision, field.json_name: alone}
