"""Both clients send only what a server reads, and get the answer that whole objects get."""

import argparse
import concurrent.futures
import copy
import datetime
import json
import random
import re
import subprocess

import grpc
import pytest
import yaml
from google.protobuf import json_format

import kverdict
from golang import CLIENT, build
from kube import manifest
from kverdict import v1
from kverdict.v1 import service_pb2_grpc
from support.answers import connect
from support.binary import ROOT
from support.cases import all_cases
from support.command_line import (
    deployment,
    explain,
    health_check,
    machine,
    node,
    recommendation,
)
from support.krr import report, scan

NOW = "2026-03-10T12:00:00Z"
LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
HEAP_FLAGS = v1.FieldSelection.FILTER_HEAP_FLAGS


def request_for(objects, now=NOW, **options):
    documents = [each if isinstance(each, str) else json.dumps(each) for each in objects]
    request = v1.DecideObjectsRequest(documents=documents, **options)
    request.now.FromJsonString(now)
    return request


class RefusedError(Exception):
    pass


@pytest.fixture(scope="module")
def go_client(tmp_path_factory):
    program = build(CLIENT / "tests/decide", tmp_path_factory)
    with subprocess.Popen(program, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:

        def decide(target, request):
            call = {"target": target, "request": json_format.MessageToDict(request)}
            process.stdin.write(json.dumps(call).encode() + b"\n")
            process.stdin.flush()
            answer = json.loads(process.stdout.readline())
            if "refused" in answer:
                raise RefusedError(answer["refused"])
            return json_format.ParseDict(answer, v1.DecideObjectsResponse())

        yield decide


@pytest.fixture(scope="module")
def python_client():
    clients = {}

    def decide(target, request):
        if target not in clients:
            clients[target] = kverdict.Client(target)
        names = ("nodes_complete", "all_subjects", "decisions", "namespaces", "names")
        options = {name: getattr(request, name) for name in names}
        for name in ("stuck_after", "deletion_stuck_after"):
            options[name] = getattr(request, name).ToTimedelta() or None
        now = request.now.ToDatetime(datetime.timezone.utc)
        objects = map(json.loads, request.documents)
        try:
            decided = clients[target].decide_objects(objects, now=now, **options)
        except (ValueError, TypeError, kverdict.CallError) as error:
            raise RefusedError(str(error)) from error
        response = v1.DecideObjectsResponse(
            results=[result._message for result in decided.results],
            warnings=decided.warnings,
            namespace_totals=decided.namespace_totals,
            totals=decided.totals,
        )
        response.evaluate_time.FromDatetime(decided.evaluate_time)
        return response

    yield decide
    for client in clients.values():
        client.close()


@pytest.fixture(params=["go_client", "python_client"])
def decide(request):
    """Takes a target and a request with whole objects, and keeps one client for each target."""
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="module")
def whole(server):
    with connect(server) as channel:

        def decide(request):
            merged = v1.DecideObjectsResponse()
            stub = service_pb2_grpc.DecisionServiceStub(channel)
            for response in stub.DecideObjects(iter([request]), timeout=60):
                merged.MergeFrom(response)
            return merged

        yield decide


class Front(service_pb2_grpc.DecisionServiceServicer):
    """Records what reaches the real server, and makes that look like another release.

    Attributes:
        releases: Descriptions that take the calls in turn. None stands for release 0.1.
    """

    def __init__(self, whole):
        self._whole = whole
        self.current = whole(v1.DecideObjectsRequest(describe_input=True)).input_description
        self.releases, self.calls = [self.current], []

    def DecideObjects(self, parts, context):
        request = v1.DecideObjectsRequest()
        for part in parts:
            request.MergeFrom(part)
        release = self.releases[len(self.calls) % len(self.releases)]
        self.calls.append(copy.deepcopy(request))
        describe, ids = request.describe_input, list(request.reduced_for)
        request.ClearField("describe_input")
        request.ClearField("reduced_for")
        if release and ids and release.id not in ids:
            response = self._whole(v1.DecideObjectsRequest())
            response.needs_more_fields = True
        else:
            response = self._whole(request)
        if release and (describe or response.needs_more_fields):
            response.input_description.CopyFrom(release)
        yield response

    def sent(self):
        """The objects of the last call."""
        return [json.loads(document) for document in self.calls[-1].documents]

    def reading(self, name, kind, group="example.com", **fields):
        """The description of a release that reads one kind otherwise."""
        release = copy.deepcopy(self.current)
        release.id = name
        release.kinds.add(group=group, kind=kind, fields=fields)
        return release


@pytest.fixture
def front(whole, tmp_path):
    front = Front(whole)
    # A path is never given out twice, as a port may be, so the client is a new one.
    front.address = f"unix:{tmp_path}/s"
    with concurrent.futures.ThreadPoolExecutor(2) as pool:
        listener = grpc.server(pool)
        service_pb2_grpc.add_DecisionServiceServicer_to_server(front, listener)
        listener.add_insecure_port(front.address)
        listener.start()
        yield front
        listener.stop(None).wait()


def options_in(words):
    flags = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    flags.add_argument("--nodes-complete", action="store_true")
    flags.add_argument("--name", action="append", dest="names")
    flags.add_argument("--namespace", "-n", action="append", dest="namespaces")
    return vars(flags.parse_known_args(words)[0])


def every_case():
    """Each asks for every decision about every subject, so that all that is read counts."""
    everything = {"all_subjects": True, "decisions": v1.Decision.values()[1:]}
    for case in all_cases():
        if "objects" in case:
            now = case["now"] if case["now"][0].isdigit() else NOW
            options = options_in(case.get("args", []))
            yield case["name"], request_for(case["objects"], now, **options, **everything)
    for incident in sorted((ROOT / "tests/incidents").glob("*/*.yaml")):
        text = incident.read_text()
        objects = [json.dumps(o, default=rfc3339) for o in yaml.safe_load_all(text) if o]
        options = options_in(" ".join(re.findall(r"^# args: (.*)$", text, re.M)).split())
        yield incident.stem, request_for(objects, **options, **everything)


def rfc3339(moment):
    return moment.isoformat().replace("+00:00", "Z")


@pytest.fixture(scope="module")
def cases(whole):
    return [(name, request, whole(request)) for name, request in every_case()]


def test_every_case_gets_the_answer_that_whole_objects_get(decide, server, cases):
    different, refused = [], []
    for name, request, expected in cases:
        try:
            if decide(server.address, request) != expected:
                different.append(name)
        except RefusedError as error:
            refused.append(name)
            # A client does not send a Secret, or what the server could only warn of.
            unusable = {"input.kind-missing", "input.not-an-object", "input.cut-off"}
            warned = unusable & {warning.rule for warning in expected.warnings}
            assert warned or "Secret" in str(error), (name, error)
    assert different == []
    assert len(cases) > 500 and len(refused) < 15, refused


FLEET = [health_check(), machine("a"), machine("b"), node("a", ready="False"), deployment("web")]


def page(kind, items, **metadata):
    metadata = {"resourceVersion": "5", **metadata}
    return {"apiVersion": "v1", "kind": kind, "metadata": metadata, "items": items}


def doubt(**spec):
    return {"apiVersion": "kverdict.dev/v1", "kind": "Doubt", "spec": spec}


SETTINGS = manifest("v1", "ConfigMap", "settings", "pool", data={"password": "hunter2"})
ODDITIES = {
    "a kind in the wrong case": node("b") | {"kind": "node"},
    "a group in the wrong case": machine("c") | {"apiVersion": "Machine.openshift.io/v1beta1"},
    "a kind that is too long": node("b") | {"kind": "N" * 600},
    "a first page": page("NodeList", [node("b")], **{"continue": "next"}),
    "a counted page": page("NodeList", [node("b")], remainingItemCount=3),
    "an empty page": page("NodeList", [], **{"continue": "next"}),
    "a page of null": page("NodeList", None, **{"continue": "next"}),
    "a page of an unread kind": page("List", [SETTINGS], **{"continue": "next"}),
    "a list that lost its kind": {"apiVersion": "v1", "items": [node("b")]},
    "a stated doubt": doubt(kind="Node", reason="a list failed", remedy="Try again."),
    "an object given twice": node("a"),
}
NODE_TEXT = json.dumps(node("b"))
REPEATED_KEYS = {
    "at the top": NODE_TEXT.replace("{", '{"status": {"phase": "hunter2"}, ', 1),
    "in a field that is not read": NODE_TEXT.replace("{", '{"x": [{"y": 1, "y": "hunter2"}], ', 1),
    "in a field that is read": json.dumps(machine("b")).replace('"name"', '"name": "b", "name"', 1),
    "in an item": json.dumps(page("List", ["?"])).replace(
        '"?"', NODE_TEXT[:-1] + ', "x": 1, "x": 2}'
    ),
    "in a list": json.dumps(page("List", [node("b")])).replace("{", '{"x": 1, "x": 2, ', 1),
    "in an unread kind": json.dumps(SETTINGS).replace("{", '{"data": {}, ', 1),
    "in a KRR report": '{"scans": [], "config": 1, "config": "hunter2"}',
    "in a KRR scan": json.dumps(report(scan())).replace('"value"', '"value": 9, "value"', 1),
}


def assert_the_oddity_counts(decide, front, whole, oddity):
    request = request_for([*FLEET, oddity], nodes_complete=True)
    expected = whole(request)
    assert expected != whole(request_for(FLEET, nodes_complete=True))
    # A message numbers the documents as they were sent.
    answers = (decide(front.address, request), expected)
    ours, theirs = (re.sub(r"documents\[\d+\]", "", str(answer)) for answer in answers)
    assert ours == theirs
    assert "hunter2" not in str(front.calls)


@pytest.mark.parametrize("oddity", ODDITIES)
def test_reducing_removes_no_doubt(decide, front, whole, oddity):
    assert_the_oddity_counts(decide, front, whole, ODDITIES[oddity])


@pytest.mark.parametrize("place", REPEATED_KEYS)
def test_a_key_that_raw_text_repeats_is_still_seen(go_client, front, whole, place):
    assert_the_oddity_counts(go_client, front, whole, REPEATED_KEYS[place])


def test_the_limits_for_being_stuck_reach_the_server(decide, server, whole):
    leaving = machine("b")
    leaving["metadata"]["deletionTimestamp"] = "2026-03-10T11:00:00Z"
    objects = [machine("a", joined=False), leaving]
    for limit in ({"stuck_after": {"seconds": 10**9}}, {"deletion_stuck_after": {"seconds": 60}}):
        request = request_for(objects, **limit)
        assert decide(server.address, request) == whole(request) != whole(request_for(objects))


def with_container(**fields):
    web = deployment("web")
    web["spec"]["template"]["spec"]["containers"][0] |= fields
    return web


@pytest.mark.parametrize("release", ["current", "0.1"])
def test_no_password_crosses_the_wire(decide, front, whole, release):
    env = {"DB_PASSWORD": "hunter2", "JAVA_OPTS": "-Dkey=hunter2 -Xmx900m"}
    web = with_container(
        env=[{"name": name, "value": value} for name, value in env.items()],
        args=["--password", "hunter2"],
    )
    template = web["spec"]["template"]
    template["metadata"]["labels"]["env"] = "prod"
    template["spec"]["initContainers"] = [{"name": "init", "command": ["login", "hunter2"]}]
    pod = manifest("v1", "Pod", "web-1", "shop", spec=template["spec"])
    custom = manifest("example.com/v1", "Database", "db", "shop", spec=template["spec"])
    objects = [web, pod, custom, SETTINGS | {"metadata": {"name": "c"}}, recommendation("web")]
    objects += copy.deepcopy(FLEET[:-1])
    for each in objects:
        each["metadata"]["annotations"] = {LAST_APPLIED: json.dumps(env)}
    front.releases = [front.current if release == "current" else None]

    answer = decide(front.address, request_for(objects))
    assert answer == whole(request_for(objects))
    assert "jvm" in str(answer)
    wire = str(front.calls)
    assert "-Xmx900m" in wire and "prod" in wire
    assert not [word for word in ("hunter2", "DB_PASSWORD", "ConfigMap") if word in wire]


def random_container(dice):
    names = ["A", "B", "a.b", "JAVA_OPTS", "_JAVA_OPTIONS", "", "ES_JAVA_OPTS"]
    pieces = [
        *("-Xmx", "-Xms", "-XX:MaxHeapSize=", "-XX:InitialHeapSize=", " -Xmx1g ", " -Xms2m "),
        *("1", "512", "g", "M", "x", "0" * 39, "9" * 41, "é" * 19, "٣", "\u212a"),
        *(" ", " ", "\n", ";", '"', "'", "\u00a0", "$", "$$", "(", ")", "{", "}"),
        *("$A", "$(A)", "${B}", "$(a.b)", "${a.b}", "$$(A)", "$(JAVA_OPTS)", "-Xmx$(A)"),
    ]

    def word():
        if dice.random() < 0.05:
            return dice.choice([None, 7, True, ["-Xmx1g"], {"a": "-Xmx1g"}])
        return "".join(dice.choices(pieces, k=dice.choice([1, 1, 2, 3, 8])))

    def variable():
        return word() if dice.random() < 0.05 else {"name": dice.choice(names), "value": word()}

    def some(make):
        return word() if dice.random() < 0.05 else [make() for _ in range(dice.randrange(6))]

    return {"name": "app", "env": some(variable), "command": some(word), "args": some(word)}


def test_heap_flags_are_cut_out_as_the_command_line_does_it(decide, front):
    dice = random.Random(1)
    web = deployment("web")
    web["spec"]["template"]["spec"]["containers"] = [random_container(dice) for _ in range(2000)]
    explain([web], "--server", front.address)
    (expected,) = front.sent()
    decide(front.address, request_for([web]))
    (sent,) = front.sent()
    containers = [each["spec"]["template"]["spec"]["containers"] for each in (sent, expected)]
    assert str(containers[1]).count("-Xm") > 1000
    for ours, theirs in zip(*containers, strict=True):
        assert ours == theirs


THING = manifest(
    *("example.com/v1", "Thing", "a", "shop"),
    spec={"old": 1, "new": 2, "x/a": {"b": 3, "c": 4, "d": 5}, "args": ["-Xmx1g", "-v"]},
)


def members(**selections):
    return {"members": selections}


def test_a_mix_of_releases_behind_one_name_converges(decide, front):
    old = front.reading("old", "Thing", **members(spec=members(old={})))
    new = front.reading("new", "Thing", **members(spec=members(new={})))
    front.releases = [old, new, None]
    for _ in range(6):
        assert decide(front.address, request_for([THING, machine("a")])).results
    # One call to ask, and one that the second release turned back.
    assert len(front.calls) == 6 + 2
    assert front.sent()[0]["spec"] == {"old": 1, "new": 2}
    assert front.calls[-1].reduced_for == ["old", "new"]


@pytest.mark.parametrize(
    ("first", "second", "sent"),
    [
        ({"filter": 99}, {}, THING["spec"]),
        ({"filter": HEAP_FLAGS}, members(old={}), {"old": 1, "args": ["-Xmx1g", ""]}),
        ({"filter": HEAP_FLAGS}, members(args={}), {"args": ["-Xmx1g", "-v"]}),
        ({"filter": HEAP_FLAGS}, {"whole": True}, THING["spec"]),
        ({"filter": HEAP_FLAGS, "whole": True}, {}, THING["spec"] | {"args": ["-Xmx1g", ""]}),
        (members(**{"x/a": members(b={})}), {"prefixes": {"x/": members(c={})}}, None),
        ({"prefixes": {"x": members(b={})}}, {"prefixes": {"x/": members(c={})}}, None),
    ],
)
def test_two_releases_both_get_what_they_read(decide, front, first, second, sent):
    for name, spec in (("first", first), ("second", second)):
        front.releases = [front.reading(name, "Thing", **members(spec=spec))]
        decide(front.address, request_for([THING]))
    assert front.sent()[0]["spec"] == (sent or {"x/a": {"b": 3, "c": 4}})


def test_an_upgrade_from_the_first_release_is_noticed_at_the_next_call(decide, front):
    front.releases = [None]
    decide(front.address, request_for([SETTINGS]))
    assert front.sent() == []
    front.releases = [front.reading("new", "ConfigMap", "", **members(data={"whole": True}))]
    decide(front.address, request_for([SETTINGS]))
    assert front.sent()[0]["data"] == SETTINGS["data"]


def test_a_server_that_is_never_content_gives_no_answer(decide, front):
    front.releases = [front.reading(str(number), "Thing") for number in range(20)]
    with pytest.raises(RefusedError, match="keeps asking for more fields"):
        decide(front.address, request_for([machine("a")]))
