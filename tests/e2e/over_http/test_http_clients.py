"""--http-listen as clients that are not ours see it. tests/load calls it with connect-go."""

import json
import re
import subprocess

import jsonschema
import pytest
import yaml

from processes import run, tool
from support.binary import ROOT
from support.examples import RPCS
from support.server import Server

SERVICE = "kverdict.v1.DecisionService"
NOW = "2026-03-10T12:00:00Z"


@pytest.fixture(scope="module")
def url(binary):
    with Server(binary, "--http-listen", "127.0.0.1:0") as server:
        yield "http://" + server.started["http_listen"]


def curl(*arguments, **options):
    return run(tool("curl"), "-sS", "--noproxy", "*", "--fail-with-body", *arguments, **options)


def buf_curl(url, method):
    return [tool("buf"), "curl", "--schema", ROOT, "-d", "@-", f"{url}/{SERVICE}/{method}"]


def check_schema(url, path, answer, request=None):
    document = json.loads(curl(f"{url}/openapi.json"))
    for schema in document["components"]["schemas"].values():
        jsonschema.Draft202012Validator.check_schema(schema)
        schema["additionalProperties"] = False
    operation = document["paths"][path]["post"]
    for part, value in (operation["responses"]["200"], answer), (operation["requestBody"], request):
        schema = part["content"]["application/json"]["schema"]
        jsonschema.Draft202012Validator({**document, **schema}).validate(value)


@pytest.mark.parametrize(("example", "method"), RPCS.items())
def test_curl_and_buf_get_the_command_lines_answer(binary, url, example, method):
    facts = yaml.safe_load((ROOT / "examples" / example / "request.yaml").read_text())
    request = json.dumps({"now": NOW, **facts}, default=lambda time: time.isoformat())
    expected = json.loads(run(binary, "call", method, "-f", "-", input=request))
    assert json.loads(curl("--json", "@-", f"{url}/{SERVICE}/{method}", input=request)) == expected
    assert json.loads(run(*buf_curl(url, method), input=request)) == expected
    check_schema(url, f"/{SERVICE}/{method}", expected, json.loads(request))


def test_buf_reads_a_batch_and_an_error_with_its_details(url):
    batch = json.loads(
        run(*buf_curl(url, "BatchDecide"), input='{"requests":[{"mcmReplicas":{}}]}')
    )
    assert batch["results"][0]["mcmReplicas"]["replicas"] == 1
    command = buf_curl(url, "EvaluateRemediation")
    failed = subprocess.run(command, input="{}", capture_output=True, text=True, check=False)
    error = json.loads(failed.stderr)
    assert failed.returncode == 3 << 3  # That is how it gives INVALID_ARGUMENT.
    assert (error["code"], error["details"][0]["type"]) == ("invalid_argument", "kverdict.v1.Error")


@pytest.mark.parametrize("example", RPCS)
def test_curl_sends_a_file_or_a_pipe(url, example):
    dump = ROOT / "examples" / example / "dump.yaml"
    common = "-H", "Content-Type: application/yaml", f"{url}/v1/explain?now={NOW}"
    answer = json.loads(curl("--data-binary", f"@{dump}", *common))
    assert answer["results"]
    assert json.loads(curl("-X", "POST", "-T", "-", *common, input=dump.read_text())) == answer
    check_schema(url, "/v1/explain", answer)


def test_the_manuals_commands_work(url, tmp_path):
    objects = yaml.safe_load_all((ROOT / "examples/remediation/dump.yaml").read_text())
    dump = json.dumps(list(objects), default=lambda time: time.isoformat())
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/http.md").read_text(), re.S)
    script = "".join(block for block in blocks if "curl" in block).replace("localhost:8080", url)
    printed = run("bash", "-ec", "kubectl() { cat; }\n" + script, input=dump, cwd=tmp_path)
    assert "MachineHealthCheck/workers" in printed
    assert '"decidedBy":"mcm.' in printed
