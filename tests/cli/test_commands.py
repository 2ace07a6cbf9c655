"""Usage, `call`, `rules` and `version`."""

import json
import subprocess

import pytest

from support.binary import ROOT
from support.command_line import NOW, explain, kverdict, shoot


@pytest.mark.parametrize("command", ["", "serve", "explain", "call", "rules", "version"])
def test_every_command_has_help_that_fits_a_terminal(command):
    outcome = kverdict(*command.split(), "--help")
    assert (outcome.status, outcome.err) == (0, "")
    assert f"kverdict {command}" in outcome.out
    assert max(map(len, outcome.out.splitlines())) <= 100


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ([], "explain"),
        (["explian"], "explian"),
        (["explain"], "--filename"),
        (["explain", "dump.yaml"], "--filename"),
        (["explain", "-f", "-", "--nope"], "--nope"),
        (["explain", "-f", "-", "-o", "xml"], "xml"),
        (["explain", "-f", "-", "--decision", "phases"], "machine-phase"),
        (["explain", "-f", "-", "--now", ""], "--now"),
        (["explain", "-f", "-", "--server", ""], "--server"),
        (["call", "Remediate", "-f", "-"], "EvaluateRemediation"),
        (["rules", "awake"], "mcm.awake"),
    ],
)
def test_wrong_usage(arguments, named):
    outcome = kverdict(*arguments)
    assert (outcome.status, outcome.out) == (2, "")
    assert named in outcome.err


def test_version():
    expected = f"kverdict {(ROOT / 'VERSION').read_text().strip()}\n"
    assert kverdict("version").out == kverdict("--version").out == expected


def test_a_result_that_cannot_be_written_is_a_failure(binary):
    with open("/dev/full", "w") as full:
        done = subprocess.run([binary, "rules"], stdout=full, stderr=subprocess.PIPE, check=False)
    assert (done.returncode, done.stderr) == (2, b"kverdict: the result could not be written\n")


def test_every_format_of_the_catalogue_has_every_rule():
    rules = kverdict("rules", "-o", "json").json
    text, markdown = kverdict("rules").out, kverdict("rules", "-o", "markdown").out
    assert len(rules) > 100
    assert max(map(len, text.splitlines())) <= 100
    flowed = " ".join(text.split())
    for rule in rules:
        assert list(rule) == ["id", "severity", "summary", "remedy"]
        assert "{id} ({severity}) {summary} Remedy: {remedy}".format(**rule) in flowed
        assert markdown.count(f"\n| `{rule['id']}` | ") == 1


def test_rules_by_id_and_by_pattern():
    def ids(pattern):
        return [rule["id"] for rule in kverdict("rules", pattern, "-o", "json").json]

    assert ids("mcm.awake") == ["mcm.awake"]
    assert ids("mcm.legacy-*") == ["mcm.legacy-stuck", "mcm.legacy-differs"]


def call(rpc, request):
    return kverdict("call", rpc, "-f", "-", stdin=request)


@pytest.mark.parametrize(
    "rpc",
    [
        "ComputeMcmReplicas",
        "compute-mcm-replicas",
        "kverdict.v1.DecisionService/ComputeMcmReplicas",
    ],
)
def test_call_takes_yaml_and_either_spelling_of_a_field(rpc):
    outcome = call(rpc, f"now: {NOW}\nhibernation_enabled: yes\nmachines: {{machineObjects: 2}}\n")
    assert outcome.status == 0
    assert (outcome.json["decidedBy"], outcome.json["evaluateTime"]) == ("mcm.machines-exist", NOW)


def test_call_decides_objects_as_explain_does():
    request = {"now": NOW, "documents": [json.dumps(shoot("s"))]}
    assert call("DecideObjects", json.dumps(request)) == explain([shoot("s")])


BAD_REQUESTS = [
    ("ComputeMcmReplicas", "hibernate: true", "hibernate: unknown field; "),
    ("ComputeMcmReplicas", "hibernated: 'true'", 'hibernated: expected true or false, not "true"'),
    ("ComputeMcmReplicas", "machines: 3", "machines: expected an object, not 3"),
    ("ComputeMcmReplicas", "deployment: {replicas: 1.5}", "deployment.replicas: expected a 32-bit"),
    ("ComputeMcmReplicas", "deployment: {replicas: 2147483648}", "deployment.replicas: expected"),
    ("EvaluateRemediation", '{"generation": 18446744073709552000}', "generation: expected a 64"),
    ("ComputeMcmReplicas", "lastOperationType: Create", "lastOperationType: expected one of SHOOT"),
    ("ComputeMcmReplicas", "{neverStarted: no, never_started: yes}", "never_started: cannot be"),
    ("ComputeMcmReplicas", "[1]", "request: expected an object, not a list"),
    ("DeriveMachinePhase", "{openshift: {}, clusterApi: {}}", "clusterApi: cannot be given"),
    ("DeriveMachinePhase", "now: today", "now: expected an RFC 3339 time"),
    ("DeriveMachinePhase", "preDrainHooks: hook", "preDrainHooks: expected a list"),
    ("DeriveMachinePhase", "preDrainHooks: [a, null]", "preDrainHooks[1]: expected a string"),
    ("EvaluateRemediation", "policy: {maxUnhealthy: 3}", "policy.maxUnhealthy: expected a string"),
    (
        "EvaluateRemediation",
        "policy: {nodeChecks: [{timeout: 300s}, {timeout: 5m}]}",
        'policy.nodeChecks[1].timeout: expected a number of seconds such as "300s", not "5m"',
    ),
    ("ExplainRestrictions", "labels: {tier: 1}", "labels.tier: expected a string"),
    ("BatchDecide", "requests: [{}, {mcmReplicas: {x: 1}}]", "requests[1].mcmReplicas.x: unknown"),
    ("DecideObjects", "decisions: [remediation]", "decisions[0]: expected one of DECISION_"),
    ("DecideObjects", "documents: ['{}', '{']", "documents[1]: "),
]


@pytest.mark.parametrize(("rpc", "request_text", "message"), BAD_REQUESTS)
def test_call_names_the_field_of_a_bad_request(rpc, request_text, message):
    outcome = call(rpc, request_text)
    assert (outcome.status, outcome.json["error"]["code"]) == (1, 3)
    assert outcome.json["error"]["message"].startswith(message)
    assert outcome.json["error"]["field"] == message.split(": ")[0]


def test_call_checks_the_stated_number_of_documents():
    outcome = call("DecideObjects", "{documents: ['{}'], documentCount: 2}")
    assert (outcome.status, outcome.json["error"]["code"]) == (1, 15)


@pytest.mark.parametrize(
    ("text", "message"), [("", "found 0"), ("{}\n{}", "found 2"), ('{\n"a" 1}', "line 2")]
)
def test_call_needs_one_readable_document(text, message):
    outcome = call("ComputeMcmReplicas", text)
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err


@pytest.mark.parametrize(
    ("requests", "status"), [("[{mcmReplicas: {}}]", 0), ("[{mcmReplicas: {}}, {}]", 1), ("[]", 1)]
)
def test_the_exit_status_of_a_batch(requests, status):
    assert call("BatchDecide", f"requests: {requests}").status == status
