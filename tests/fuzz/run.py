"""Runs fuzzers from seeds that it makes of the cases and the examples.

Usage: run.py BUILD [FUZZER...] [libFuzzer options, such as -runs=5000 or -max_total_time=600]
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

BUILD = Path(sys.argv[1]).resolve()
sys.path += [str(Path(__file__).resolve().parents[1]), str(BUILD / "python")]

from google.protobuf import json_format  # noqa: E402

from kverdict.v1 import service_pb2  # noqa: E402
from support.binary import ROOT  # noqa: E402
from support.cases import all_cases, load_yaml  # noqa: E402
from support.examples import RPCS  # noqa: E402
from support.krr import sample_report  # noqa: E402

ITEM_FIELDS = {
    "EvaluateRemediation": "remediation",
    "ComputeMcmReplicas": "mcmReplicas",
    "DeriveMachinePhase": "machinePhase",
    "ExplainRestrictions": "restrictions",
}


def values():
    texts = [
        "1.5Gi",
        "250m",
        "1e-3",
        "40%",
        "1h30.5m",
        "22:00-02:00",
        "2026-03-10T12:00:00.5+01:00",
    ]
    return [text.encode() for text in texts]


def files():
    dumps = [path.read_text() for path in sorted(ROOT.glob("examples/*/*.yaml"))]
    anchors = (ROOT / "tests/cases/input.yaml").read_text()
    edges = json.dumps({"text": "\U0001f3d4\0", "numbers": [2**64, -(2**63), 1e308, 5e-324]})
    texts = [*dumps, edges, f"--- {edges}", "a: &a {b: [1]}\nc: {<<: *a, d: !!int '0x1F'}\n"]
    return [*(text.encode() for text in texts), anchors.encode("utf-16"), *objects()[::40]]


def yaml():
    texts = [
        "a:\n- b: {}\n  c: []\n- - 1\n  -\n    d:\n--- # next\n? e\n  f\n: g: h # i\n",
        "a: b\n  c\n\n  d\n'e''f': 'g \n\n  h'\r\n",
        '"a": "\\t\\x41\\u00e9\\U0001F3D4 \\\n  \\ \u00e9\n  b"\n',
        "a: |\n\n  b\n   c\n\nd: |2-\n    e\nf:\n- |+\n  g\n\n",
    ]
    dumps = [path.read_bytes()[:2000] for path in sorted(ROOT.glob("examples/*/*.yaml"))]
    return [*(text.encode() for text in texts), *dumps]


def objects():
    return [json.dumps(case["objects"]).encode() for case in all_cases() if "objects" in case]


def krr():
    scans = [json.dumps(scan) for scan in sample_report()["scans"]]
    return [text.encode() for text in (*scans, ",".join(scans[:3]))]


def decisions():
    requests = [(case["rpc"], case["request"]) for case in all_cases() if "rpc" in case]
    for example, rpc in RPCS.items():
        requests.append(
            (rpc, load_yaml((ROOT / "examples" / example / "request.yaml").read_text()))
        )
    return [
        json_format.ParseDict(
            {ITEM_FIELDS[rpc]: {"now": "2026-03-10T12:00:00Z", **request}},
            service_pb2.DecisionRequest(),
        ).SerializeToString()
        for rpc, request in requests
        if rpc in ITEM_FIELDS
    ]


def json_texts():
    """Requests as text, an answer, and serialized requests for the writer."""
    serialized = decisions()
    requests = map(service_pb2.DecisionRequest.FromString, serialized)
    finding = {"rule": "r", "message": "<a>\n\u00e9", "severity": "SEVERITY_NOTE"}
    answer = {
        "results": [{"restrictions": {"podPatches": {"a": "{}", "b": ""}}}],
        "warnings": [finding],
        "evaluateTime": "2026-03-10T12:00:00.5+01:00",
        "totals": {"pods": "3"},
    }
    options = {"documents": ["{}"], "decisions": ["DECISION_POLICY"], "stuck_after": "1.5s"}
    messages = [*map(json_format.MessageToDict, requests), answer, options]
    return [*(json.dumps(message).encode() for message in messages), *serialized[::10]]


def http():
    def post(path, content_type, body, framing=None):
        lines = [f"POST {path} HTTP/1.1", "Host: localhost", f"Content-Type: {content_type}"]
        lines += [framing or f"Content-Length: {len(body)}", "", ""]
        return "\r\n".join(lines).encode() + body

    service = "/kverdict.v1.DecisionService"
    seeds = [b"GET /healthz HTTP/1.0\r\nHost: [::1]:80\r\nConnection: keep-alive\r\n\r\n"]
    for request in decisions()[::10]:
        batch = service_pb2.BatchDecideRequest()
        batch.requests.add().ParseFromString(request)
        text = json_format.MessageToJson(batch, indent=None).encode()
        seeds.append(post(f"{service}/BatchDecide", "application/json", text))
        seeds.append(post(f"{service}/BatchDecide", "application/proto", batch.SerializeToString()))
    query = "now=latest+1h&nodes_complete&decision=remediation,policy&name=%61&stuck_after=1m"
    for name, body in zip(
        ("text", "json", "markdown", "sarif", "html", "yaml"), objects()[::40], strict=False
    ):
        seeds.append(post(f"/v1/explain?format={name}", "application/json", body))
    seeds.append(post(f"/v1/explain?{query}", "application/yaml", b"kind: &a Node\nb: *a\n"))
    framing = "Transfer-Encoding: chunked\r\nExpect: 100-continue\r\nConnect-Protocol-Version: 1"
    chunks = b"1;a=b\r\n{\r\n1\r\n}\r\n0\r\nA: b\r\n\r\n"
    return [*seeds, 2 * post(f"{service}/ComputeMcmReplicas", "application/json", chunks, framing)]


SEEDS = {seeds.__name__: seeds for seeds in (values, files, yaml, objects, krr, decisions, http)}
SEEDS["json"] = json_texts


def fuzz(name, options):
    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(SEEDS[name]()):
            Path(corpus, str(number)).write_bytes(seed)
        command = [BUILD / "tests" / f"{name}_fuzzer", corpus, "-seed=1", "-max_len=16384"]
        command += ["-timeout=60", f"-artifact_prefix={BUILD}/{name}-", *options]
        done = subprocess.run(
            command, capture_output=True, text=True, errors="replace", check=False
        )
    lines = done.stderr.splitlines()
    print(
        f"{name}:", *(lines[-1:] if done.returncode == 0 else lines[-150:]), sep="\n  ", flush=True
    )
    return done.returncode == 0


if __name__ == "__main__":
    options = [word for word in sys.argv[2:] if word.startswith("-")]
    names = [word for word in sys.argv[2:] if word not in options] or SEEDS
    results = [fuzz(name, options) for name in names]
    sys.exit(0 if all(results) else 1)
