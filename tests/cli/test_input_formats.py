"""One file, in every shape and encoding, whole or broken."""

import gzip
import json
import lzma

import pytest
import yaml

from support.command_line import (
    OPENSHIFT,
    as_list,
    explain,
    health_check,
    machine,
    node,
    without_kind,
    write_files,
)

OBJECTS = [health_check(), machine("a", zone="zürich-🏔"), node("a")]
JSON = json.dumps(as_list(OBJECTS), indent=4, ensure_ascii=False)
YAML = yaml.safe_dump_all(OBJECTS, allow_unicode=True)
LINES = [json.dumps(obj, ensure_ascii=False) for obj in OBJECTS]
BOM = "\ufeff"

SAME_OBJECTS = {
    "documents": YAML,
    "yaml list": yaml.safe_dump(as_list(OBJECTS)),
    "bare sequence": yaml.safe_dump(OBJECTS),
    "bare array": json.dumps(OBJECTS),
    "flow yaml": yaml.safe_dump(as_list(OBJECTS), default_flow_style=True),
    "flow sequence": yaml.safe_dump(OBJECTS, default_flow_style=True),
    "empty documents": f"# head\n---\n---\n{YAML}---\n# only a comment\n---\nnull\n...\n",
    "json lines": "\n".join(LINES) + "\n\n",
    "concatenated json": "".join(LINES),
    "json between dashes": "\n---\n".join(LINES),
    "null items": JSON + json.dumps({"apiVersion": "v1", "kind": "NodeList", "items": None}),
    "typed lists": "".join(
        json.dumps(
            {"items": [without_kind(o)], "apiVersion": o["apiVersion"], "kind": o["kind"] + "List"}
        )
        for o in OBJECTS
    ),
    "crlf yaml": YAML.replace("\n", "\r\n"),
    "crlf json": JSON.replace("\n", "\r\n"),
    "bom yaml": BOM + YAML,
    "bom json": BOM + JSON,
    "a bom on each joined file": "".join(f"{BOM}---\n{yaml.safe_dump(o)}" for o in OBJECTS),
    "powershell yaml": (BOM + YAML.replace("\n", "\r\n")).encode("utf-16-le"),
    "powershell json": (BOM + JSON).encode("utf-16-le"),
    "big-endian utf-16": (BOM + YAML).encode("utf-16-be"),
    "utf-16 without a bom": JSON.encode("utf-16-le"),
    "escaped json": json.dumps(as_list(OBJECTS)),
    "gzip": gzip.compress(YAML.encode()),
    "xz": lzma.compress(JSON.encode()),
}


@pytest.fixture(scope="module")
def reference():
    outcome = explain(JSON)
    assert outcome.result("a")["machinePhase"]["zone"] == "zürich-🏔"
    assert outcome.result("check")["remediation"]["status"]["currentHealthy"] == 1
    return outcome


@pytest.mark.parametrize("shape", SAME_OBJECTS)
def test_every_shape_gives_the_same_answer(reference, shape):
    assert explain(SAME_OBJECTS[shape]) == reference


@pytest.mark.parametrize("text", [JSON, YAML, BOM + JSON], ids=["json", "yaml", "bom"])
def test_a_file_large_enough_to_be_mapped_gives_the_same_answer(reference, tmp_path, text):
    # A whole number of pages, so that reading past the end would fault.
    (tmp_path / "dump").write_bytes(text.encode().ljust(5 << 20, b"\n"))
    assert explain(tmp_path / "dump") == reference


def test_the_content_decides_the_format_not_the_name(reference, tmp_path):
    write_files(tmp_path, {"yaml.json": YAML, "dump": JSON})
    assert explain(tmp_path / "yaml.json") == explain(tmp_path / "dump") == reference


@pytest.mark.parametrize("wrap", ["list", "typed list", "array"])
def test_a_long_list_loses_no_item(wrap):
    machines = [machine(f"m-{i:04}") for i in range(1500)]
    typed = {
        "items": [*map(without_kind, machines)],
        "apiVersion": OPENSHIFT,
        "kind": "MachineList",
    }
    value = {"list": as_list(machines), "typed list": typed, "array": machines}[wrap]
    outcome = explain(json.dumps(value, indent=2))
    assert outcome.names == [m["metadata"]["name"] for m in machines]
    assert outcome.warnings == []


@pytest.mark.parametrize("prefix", ["", "--- "], ids=["json", "yaml"])
def test_keys_that_redaction_made_equal_do_no_harm(prefix):
    text = json.dumps({**machine("a"), "peers": {"IP:80": 1, "ip:80": 2}})
    redacted = text.replace("IP:", "***HIDDEN***:").replace("ip:", "***HIDDEN***:")
    assert explain(prefix + redacted).names == ["a"]


@pytest.mark.parametrize("prefix", ["", "--- "], ids=["json", "yaml"])
@pytest.mark.parametrize(
    "number", [18446744073709552000, -(2**63) - 1, 10**308], ids=["above", "below", "longest"]
)
def test_an_integer_beyond_64_bits_matters_only_where_it_is_read(prefix, number):
    check = health_check()
    check["spec"]["maxUnhealthy"] = number
    text = f'" {2**64}'
    unread = {**machine("a", zone=text), "maximum": number}
    outcome = explain(prefix + json.dumps(as_list([check, unread])))
    assert outcome.result("a")["machinePhase"]["zone"] == text
    assert outcome.result("check")["error"]["field"] == "spec.maxUnhealthy"


def test_anchors_and_merge_keys():
    text = f"""
    - &first
      apiVersion: {OPENSHIFT}
      kind: Machine
      metadata: &meta {{name: a, namespace: pool}}
    - <<: *first
      metadata: {{<<: *meta, name: b}}
    """
    subjects = [result["subject"] for result in explain(text).json["results"]]
    assert [(s["namespace"], s["name"]) for s in subjects] == [("pool", "a"), ("pool", "b")]


def test_an_unquoted_false_is_a_bool_as_it_is_to_kubectl():
    text = yaml.safe_dump(health_check()).replace("'False'", "False")
    error = explain(text).result("check")["error"]
    assert error["code"] == 3
    assert "unhealthyConditions[0].status" in error["message"]


ALIAS_BOMB = "a0: &a0 [lol]\n" + "".join(
    f"a{i}: &a{i} [{', '.join([f'*a{i - 1}'] * 9)}]\n" for i in range(1, 30)
)

BROKEN = {
    "yaml syntax": ("a: 1\nb: [\nc: 2\nd: }\n", "line 4: invalid YAML"),
    "redacted yaml": ("a:\n  b: ***HIDDEN***:80\n", "line 2: invalid YAML"),
    "tab": ("a:\n\tb: 1\n", "indent with spaces"),
    "forgotten dashes": ("kind: Node\nx: 1\nkind: Pod\n", 'line 3: the key "kind" is given twice'),
    "jinja": ("kind: Node\nname: {{ NAME }}\n", "line 2: a mapping or a list is used as a key"),
    "helm": ("{{- if .Values.on }}\nkind: Node\n{{- end }}\n", "render the template"),
    "markdown": ("```yaml\nkind: Node\n```\n", "Markdown fence"),
    "no-break space": ("apiVersion:\u00a0v1\nkind: Node\n", "no-break spaces"),
    "no-break indent": ("spec:\n\u00a0\u00a0maxUnhealthy: 1\n", "line 2: a key holds a no-break"),
    "leading comment": ('// a Node\n{\n"kind": "Node"}', "neither JSON nor YAML has comments"),
    "json comment": ('{"a": 1 // one\n}', "line 1: invalid JSON: it has no comments"),
    "json last comma": ('{"a": [\n1,\n]}', "line 2: invalid JSON: remove the comma"),
    "unknown alias": ("a: 1\nb: *gone\n", "line 2: the alias *gone"),
    "latin-1 yaml": ("a: 1\nb: zürich\n".encode("latin-1"), "line 2: invalid"),
    "json comma": ('{\n"a": 1\n"b": 2}', "line 3: invalid JSON"),
    "json literal": ('{\n"a":\ntru}', "line 3: invalid JSON"),
    "json infinity": ('{\n"a": 1e999}', "line 2: the number 1e999 is too large"),
    "json endless integer": ('{\n"a": ' + "9" * 309 + "}", "line 2: the number 999"),
    "json high surrogate": ('{\n"a": "\\ud83cx"}', "line 2: invalid JSON: a \\u escape is half"),
    "json low surrogate": ('{\n"a": "\\udfd4"}', "line 2: invalid JSON: a \\u escape is half"),
    "json cut off": (JSON[:300], "cut off"),
    "json line": ("\n".join([*LINES, "{]"]), "line 4: invalid JSON"),
    "json key twice": ('{"b": 1,\n"a": 2,\n"b": 3}', 'line 3: the key "b" is given twice'),
    "latin-1 json": ('{\n"a": "zürich"}'.encode("latin-1"), "line 2: invalid UTF-8"),
    "half a utf-16 pair": ("a: 1\nb: ".encode("utf-16") + b"\x00\xd8", "line 2: invalid UTF-16"),
    "binary": (b"\x7fELF\x02\x01\x01\x00\x00\x00", "not UTF-8 or UTF-16 text"),
    "kubectl get": ("NAME   PHASE     AGE\na      Running   3d\n", "use -o yaml"),
    "kubectl get -A": ("$ oc get machine -A\nNAMESPACE   NAME\npool        a\n", "use -o yaml"),
    "kubectl describe": ("Name:         a\nNamespace:    pool\nKind:   Machine\n", "use -o yaml"),
    "deep json": ("[" * 100_000, "nesting limit of 128"),
    "deep flow yaml": ("a: " + "[" * 100_000, "nesting limit of 128"),
    "deep block yaml": ("- " * 100_000, "nesting limit of 128"),
    "alias bomb": (ALIAS_BOMB, "alias expansion limit"),
}


@pytest.mark.parametrize("fault", BROKEN)
def test_a_broken_file_fails_when_named_and_is_a_warning_when_found(tmp_path, fault):
    content, expected = BROKEN[fault]
    write_files(tmp_path, {"broken.yaml": content, "good.json": machine("good")})

    named = explain(tmp_path / "broken.yaml")
    assert (named.status, named.out) == (2, "")
    assert "broken.yaml: " in named.err
    assert expected in named.err

    found = explain(tmp_path)
    assert (found.status, found.names) == (0, ["good"])
    [(rule, message)] = found.warnings
    assert rule == "input.unreadable-file"
    assert "broken.yaml: " in message
    assert expected in message


@pytest.mark.parametrize("prefix", ["", "--- "], ids=["json", "yaml"])
@pytest.mark.parametrize(("depth", "status"), [(128, 0), (129, 2)])
def test_the_nesting_limit_is_exact(prefix, depth, status):
    nested = "[" * (depth - 1) + "1" + "]" * (depth - 1)
    text = json.dumps({**machine("a"), "extra": None}).replace("null", nested)
    assert explain(prefix + text).status == status


@pytest.mark.parametrize("text", ["", "\n", "# nothing\n", "42", "error: You must be logged in\n"])
def test_a_named_file_without_objects_is_a_warning(text):
    outcome = explain(text)
    assert (outcome.status, outcome.warning_rules) == (1, ["input.not-an-object"])


def test_a_placeholder_is_a_warning_only_in_an_object_that_is_read():
    other = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "${NAME}"}}
    assert explain([machine("a"), other]).warnings == []
    assert explain([machine("${NAME}"), other]).warning_rules == ["input.template"]
