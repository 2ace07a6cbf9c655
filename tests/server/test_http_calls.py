"""What --http-listen answers."""

import base64
import json
import re
import subprocess
from urllib.parse import urlencode

import pytest
import yaml
from calls import SERVICE, batch, handled, log_lines, machines, manifest, remediation
from google.protobuf import json_format, symbol_database
from web import BATCH, EXPLAIN, JSON, MCM, PROTO, YAML, Web, Wire, as_list, head, serve

from kverdict.v1 import common_pb2, service_pb2
from support.binary import ROOT
from support.cases import all_cases, checker
from support.command_line import CREATED
from support.examples import RPCS

METHODS = service_pb2.DESCRIPTOR.services_by_name["DecisionService"].methods_by_name
CASES = all_cases()
NOW = "2026-03-10T12:00:00Z"
DUMP = (ROOT / "examples/remediation/dump.yaml").read_text()
PARAMETERS = {"--decision", "--namespace", "--name", "--stuck-after", "--deletion-stuck-after"}
SWITCHES = {"--nodes-complete", "--all-subjects"}


@pytest.fixture(scope="module")
def served(binary):
    with serve(binary) as server:
        yield server


@pytest.fixture(scope="module")
def web(served):
    with Web(served) as client:
        yield client


def query_of(case):
    pairs, flags = [("now", case["now"])], iter(case.get("args", []))
    for flag in flags:
        name = "--namespace" if flag == "-n" else flag
        assert name in PARAMETERS | SWITCHES, name
        pairs.append((name[2:].replace("-", "_"), "true" if name in SWITCHES else next(flags)))
    return urlencode(pairs)


def explained(binary, text, *flags):
    command = [binary, "explain", "-f", "-", *flags]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=False)


def test_every_case_of_objects_gets_its_answer(web):
    cases = [case for case in CASES if "objects" in case]
    assert len(cases) > 400
    for case in cases:
        body = json.dumps({"apiVersion": "v1", "kind": "List", "items": case["objects"]})
        results = web.post(f"{EXPLAIN}?{query_of(case)}", body).json().get("results", [])
        problems = [p for want in case["expect"] for p in checker.result_differences(want, results)]
        status = int(not results or any("error" in result for result in results))
        assert [*problems, *checker.broken_promises(case, results, status)] == [], case["name"]


def test_every_typed_case_gets_its_answer_in_json_and_in_protobuf(web):
    cases = [case for case in CASES if case.get("rpc") not in (None, "DecideObjects")]
    assert len(cases) > 20
    for case in cases:
        path, method = f"/{SERVICE}/{case['rpc']}", METHODS[case["rpc"]]
        reply = web.post(path, json.dumps(case["request"]))
        if reply.status != 200:
            error = json.loads(reply.body)["details"][0]["debug"]
            answers = [{"error": error}]
        else:
            request, response = (
                symbol_database.Default().GetSymbol(kind.full_name)()
                for kind in (method.input_type, method.output_type)
            )
            json_format.ParseDict(case["request"], request)
            response.ParseFromString(web.post(path, request.SerializeToString(), PROTO).body)
            answers = [reply.json(), json_format.MessageToDict(response)]
        for answer in answers:
            assert list(checker.differences(case["expect"], answer, "")) == [], case["name"]


@pytest.mark.parametrize("example", RPCS)
@pytest.mark.parametrize("now", [NOW, "latest+10m"])
def test_yaml_gets_the_command_lines_answer(binary, web, example, now):
    # Without a time in the input, `latest` is the clock, which moves between the two answers.
    dated = {"apiVersion": "v1", "kind": "Namespace"}
    dated["metadata"] = {"name": "unrelated", "creationTimestamp": CREATED}
    text = (ROOT / "examples" / example / "dump.yaml").read_text() + f"---\n{yaml.dump(dated)}"
    answer = web.post(f"{EXPLAIN}?now={now}&nodes_complete", text, YAML).json()
    printed = explained(binary, text, "-o", "json", "--now", now, "--nodes-complete").stdout
    assert answer["results"] and answer["evaluateTime"].startswith("2026-03-")
    assert answer == json.loads(printed.replace("standard input", "body"))


@pytest.mark.parametrize(
    ("name", "content_type"),
    [
        ("text", "text/plain; charset=utf-8"),
        ("yaml", YAML),
        ("markdown", "text/markdown; charset=utf-8"),
        ("html", "text/html; charset=utf-8"),
        ("sarif", "application/sarif+json"),
    ],
)
def test_each_format_is_the_command_lines(binary, web, name, content_type):
    reply = web.post(f"{EXPLAIN}?now=latest&format={name}&verbose=true", DUMP, YAML)
    printed = explained(binary, DUMP, "-o", name, "--now", "latest", "-v").stdout
    assert (reply.status, reply.headers["Content-Type"]) == (200, content_type)

    def messages(text):
        """Without where the input was read."""
        if name == "sarif":
            return [result["message"] for result in json.loads(text)["runs"][0]["results"]]
        return set(re.findall(r"[\w.-]+", text)) - {"Input", "standard", "input", "body", "-"}

    assert len(messages(printed)) > 1
    assert messages(reply.body.decode()) == messages(printed)


def test_an_old_dump_judged_by_the_clock_is_warned_of_in_every_format(web):
    for name in ("json", "yaml", "text", "markdown", "html", "sarif"):
        assert b"input.stale" in web.post(f"{EXPLAIN}?format={name}", DUMP, YAML).body, name


def test_nodes_complete_is_disregarded_for_a_list_that_goes_on(web):
    page = {"apiVersion": "v1", "kind": "NodeList", "metadata": {"continue": "x"}, "items": []}
    body = f"{DUMP}\n---\n{json.dumps(page)}\n"
    answer = web.post(f"{EXPLAIN}?now={NOW}&nodes_complete", body, YAML).json()
    assert "input.nodes-incomplete" in {warning["rule"] for warning in answer["warnings"]}


def test_filters_repeat_or_take_commas(web):
    body = as_list(machines("a", "b", "c", "d"))
    results = web.post(f"{EXPLAIN}?name=a,b&name=%64&namespace=pool", body).json()["results"]
    assert [result["subject"]["name"] for result in results] == ["a", "b", "d"]


@pytest.mark.parametrize(
    ("query", "field"),
    [
        ("nodes_complet=true", "nodes_complet"),
        ("%ff=1", "%ff"),
        ("=1", "query"),
        ("now=yesterday", "now"),
        ("now=1960-01-01T00:00:00Z", "now"),
        ("now=%ff", "now"),
        ("now=", "now"),
        ("now=latest&now=latest", "now"),
        ("format=pdf", "format"),
        ("decision=all", "decision"),
        ("namespace", "namespace"),
        ("name=a,", "name"),
        ("name=%a", "name"),
        ("nodes_complete=no", "nodes_complete"),
        ("nodes_complete=", "nodes_complete"),
        ("stuck_after=0", "stuck_after"),
        ("deletion_stuck_after=1d", "deletion_stuck_after"),
    ],
)
def test_a_bad_parameter_is_named(web, query, field):
    assert web.post(f"{EXPLAIN}?{query}", DUMP, YAML).bad_field() == field


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("", "is empty"),
        ("# only this\n", "is empty"),
        (manifest("Machine", "a")[:-9], "line 1"),
        ("a: 1\nb: [\n", "line 3"),
        ("NAME   STATUS\nnode-1   Ready\n", "use -o yaml"),
        (b"\x1f\x8b\x08\0\0\0\0\0", "not UTF-8"),
        ("hello", "no Kubernetes object"),
        ("{}", "no Kubernetes object"),
        ("{apiVersion: v1, kind: Status, code: 403}", "Status"),
    ],
)
def test_a_bad_body_is_refused(web, body, words):
    reply = web.post(EXPLAIN, body, YAML)
    assert reply.bad_field() == "body"
    assert words in reply.error(400, "invalid_argument")


def test_an_empty_list_is_an_answer_without_results(web):
    assert (
        "results" not in web.post(EXPLAIN, "{apiVersion: v1, kind: List, items: []}", YAML).json()
    )


def test_utf_16_as_powershell_saves_it_gives_the_same_answer(web):
    path = f"{EXPLAIN}?now={NOW}"
    assert web.post(path, DUMP.encode("utf-16"), YAML).json() == web.post(path, DUMP, YAML).json()


def test_a_bad_fact_is_named_in_details_that_are_protobuf(web):
    request = remediation(1, node_state="NODE_STATE_UNSPECIFIED").SerializeToString()
    reply = web.post(f"/{SERVICE}/EvaluateRemediation", request, PROTO)
    (detail,) = json.loads(reply.body)["details"]
    error = common_pb2.Error.FromString(base64.b64decode(detail["value"] + "=="))
    assert detail["type"] == "kverdict.v1.Error"
    assert error.field == reply.bad_field() == "machines[0].node_state"


@pytest.mark.parametrize(
    ("body", "content_type", "field"),
    [
        ('{"hibernated": 3}', JSON, "hibernated"),
        ('{"hibernate": true}', JSON, "hibernate"),
        ("{", JSON, "request"),
        ("", JSON, "request"),
        (b'{"\xff": 1}', JSON, "request"),
        (b"\xff", PROTO, "request"),
    ],
)
def test_what_is_not_the_request_is_refused(web, body, content_type, field):
    assert web.post(MCM, body, content_type).bad_field() == field


def test_connects_headers(web):
    assert web.answers(Connect_Protocol_Version="1", Connect_Timeout_Ms="60000")
    assert web.answers(Content_Encoding="identity", Accept_Encoding="gzip")
    assert web.post(MCM, content_type="Application/JSON; charset=UTF-8").json()
    assert web.post(MCM, Connect_Protocol_Version="2").bad_field() == "Connect-Protocol-Version"
    for timeout in ("", "-1", "+1", "1s", "12345678901"):
        assert web.post(MCM, Connect_Timeout_Ms=timeout).bad_field() == "Connect-Timeout-Ms"
    assert web.post(MCM, Connect_Timeout_Ms="0").error(504, "deadline_exceeded")
    packed = web.post(MCM, Content_Encoding="gzip")
    assert packed.bad_field(501, "unimplemented") == "Content-Encoding"
    assert packed.headers["Accept-Encoding"] == "identity"


def test_other_paths_and_methods(web):
    for path in ("/", "/metrics", f"/{SERVICE}/MadeUp", f"{EXPLAIN}/"):
        assert path in web.post(path).error(404, "unimplemented")
    assert EXPLAIN in web.post(f"/{SERVICE}/DecideObjects").error(501, "unimplemented")
    for path in (MCM, EXPLAIN):
        reply = web.send("GET", path)
        assert reply.error(405, "unimplemented") and reply.headers["Allow"] == "POST"
    assert web.send("HEAD", "/healthz").status == 200
    assert web.send("GET", "/healthz").json() == {"status": "SERVING"}


def test_requests_may_be_pipelined_chunked_or_sent_a_byte_at_a_time(served):
    chunked = head(MCM, None) + b"1\r\n{\r\n1;x=y\r\n}\r\n0\r\nContent-Encoding: gzip\r\n\r\n"
    whole_url = head(f"http://localhost{MCM}") + b"{}"
    with Wire(served, head() + b"{}\r\n" + chunked + whole_url) as wire:
        for byte in chunked:
            wire.send(bytes([byte]))
        assert [wire.reply().json()["replicas"] for _ in range(4)] == [1] * 4
        wire.send(head().replace(b"1.1", b"1.0") + b"{}")
        assert wire.reply().json() and wire.is_closed()


def test_a_client_that_asks_is_told_to_continue(served):
    with Wire(served, head(MCM, 2, "Expect: 100-continue")) as wire:
        assert wire.reply().status == 100
        wire.send(b"{}")
        assert wire.reply().json()["replicas"] == 1


def test_a_unix_socket(binary, tmp_path):
    path = tmp_path / "s"
    request = head().replace(b"localhost", b"any") + b"{}"
    with serve(binary, listen=f"unix:{path}") as server, Wire(server, request) as wire:
        assert wire.reply().json()["replicas"] == 1
    assert not path.exists()


def test_calls_are_counted_and_logged(binary):
    with serve(binary, "--decision-log") as server, Web(server) as web:
        assert web.answers(X_Request_Id="mine", X_Kverdict_Subject="Shoot/a/b")
        made = web.post(BATCH, batch(2).SerializeToString(), PROTO).headers["X-Request-Id"]
        web.post(EXPLAIN, as_list(machines("a"))).json()
        web.post(MCM, "{").bad_field()
        web.post(f"/{SERVICE}/MadeUp")
        assert handled(server, "ComputeMcmReplicas", "OK") == 1
        assert handled(server, "ComputeMcmReplicas", "InvalidArgument") == 1
        assert handled(server, "BatchDecide", "OK") == handled(server, "DecideObjects", "OK") == 1
        assert handled(server, "unknown", "Unimplemented") == 1
        assert server.metric("kverdict_decisions_total") == 4
        for code, count in {200: 3, 400: 1, 404: 1, 500: 0}.items():
            assert server.metric("kverdict_http_responses_total", code=code) == count
        server.stop()
        lines = log_lines(server.log(), "decision")
        assert [line["request_id"] for line in lines[:3]] == ["mine", made, made]
        assert (lines[0]["subject"], lines[3]["subject"]) == ("Shoot/a/b", "Machine/pool/a")
        assert re.fullmatch(r"ipv4:127\.0\.0\.1:\d+", lines[0]["peer"])


def test_the_openapi_document_has_every_call_field_and_parameter(web):
    reply = web.send("GET", "/openapi.json")
    document = reply.json()
    unary = {f"/{SERVICE}/{name}" for name in METHODS if name != "DecideObjects"}
    assert set(document["paths"]) == {*unary, EXPLAIN}
    schemas = document["components"]["schemas"]
    assert set(re.findall(r'"#/components/schemas/([^"]+)"', reply.body.decode())) == set(schemas)
    for name, schema in schemas.items():
        if "properties" in schema and name != "ConnectError":
            message = service_pb2.DESCRIPTOR.pool.FindMessageTypeByName(f"kverdict.v1.{name}")
            assert set(schema["properties"]) == {field.json_name for field in message.fields}
            assert all(field["description"] for field in schema["properties"].values()), name
    parameters = document["paths"][EXPLAIN]["post"]["parameters"]
    manual = (ROOT / "docs/http.md").read_text()
    assert [each["name"] for each in parameters if f"`{each['name']}`" not in manual] == []
