"""The quick JSON codec equals protobuf's on the request and the answer of every case."""

import json
import subprocess

from support.cases import all_cases


def _call(case):
    if "rpc" in case:
        return case["rpc"], case["request"]
    return "DecideObjects", {
        "now": case["now"] if case["now"][0].isdigit() else "2026-03-10T12:00:00Z",
        "documents": [json.dumps(item, ensure_ascii=False) for item in case["objects"]],
        "nodesComplete": "--nodes-complete" in case.get("args", []),
        "decisions": ["DECISION_POLICY"] if "policy" in case.get("args", []) else [],
        "allSubjects": True,
    }


def test_every_case(binary):
    cases = all_cases()
    lines = "".join(f"{rpc} {json.dumps(request)}\n" for rpc, request in map(_call, cases))
    program = binary.parent / "tests" / "compare_codecs"
    done = subprocess.run([program], input=lines, capture_output=True, text=True, check=True)
    outcomes = done.stdout.splitlines()
    wrong = {
        case["name"]: outcome
        for case, outcome in zip(cases, outcomes, strict=True)
        if outcome not in ("quick", "general")
        and not (outcome == "refused" and "error" in json.dumps(case["expect"]))
    }
    assert wrong == {}
    # Otherwise protobuf's reader would be compared with itself.
    assert outcomes.count("quick") > 0.95 * len(cases)
