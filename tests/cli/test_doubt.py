"""Damaged evidence gives no destructive answer that the whole dump lacks."""

import copy
import importlib
import json
import random
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
import yaml

from kverdict.v1 import service_pb2, service_pb2_grpc
from support.answers import connect, decide_objects
from support.binary import ROOT
from support.command_line import (
    CREATED,
    NOW,
    as_list,
    deployment,
    explain,
    health_check,
    limit_range,
    machine,
    node,
    recommendation,
    run,
    shoot,
    without_kind,
    write_files,
)

AUTOMATION = {
    "apiVersion": "perfectscale.io/v1",
    "kind": "ClusterAutomationConfig",
    "metadata": {"name": "all"},
    "spec": {
        "automation": {
            "workloadTypes": {"Deployment": {"operational": {"automationMode": "Enabled"}}}
        }
    },
}
WORKLOAD = [deployment("web"), recommendation("web"), AUTOMATION]


def exported(obj, version="900"):
    metadata = {"uid": obj["metadata"]["name"], "resourceVersion": version, **obj["metadata"]}
    return {**obj, "metadata": metadata}


def host(name, ready="True"):
    return exported({**node(name, ready), "spec": {"providerID": f"aws:///{name}"}})


def joined(name):
    result = exported(machine(name))
    result["status"]["lastUpdated"] = CREATED
    return result


def whole_dump(dice):
    """By file. The hibernated Shoot still has machines, and a LimitRange holds the patch back."""
    names = [f"m{i}" for i in range(dice.randint(4, 7))]
    down = dice.sample(names, dice.randint(0, 3))
    check = health_check(max_unhealthy=dice.choice([1, 2, "40%", "100%"]))
    check["status"] = {"expectedMachines": len(names)}
    asleep = shoot("s", hibernating=True)
    asleep["status"]["hibernated"] = True
    left = {"name": "left", "namespace": "shoot--dev--s"}
    return {
        "checks": [exported(check)],
        "machines": [joined(name) for name in names],
        "nodes": [host(name, "False" if name in down else "True") for name in names],
        "shoots": [exported(asleep)],
        "seed": [
            {"apiVersion": "machine.sapcloud.io/v1alpha1", "kind": "Machine", "metadata": left}
        ],
        "ranges": [limit_range()],
        "workload": copy.deepcopy(WORKLOAD),
    }


def destructive(answer):
    found = set()
    for result in answer.get("results", []):
        for verdict in result.get("remediation", {}).get("machines", []):
            if not verdict["action"].endswith(("_NONE", "_WAIT")):
                found.add((verdict["name"], verdict["action"]))
        if result.get("mcmReplicas", {}).get("replicas") == 0:
            found.add((result["subject"].get("name"), "MCM at 0"))
        if patch := result.get("restrictions", {}).get("patch"):
            found.add((result["subject"]["name"], patch))
    return found


def page(items, start, end, counted=True):
    metadata = {"resourceVersion": "1000"}
    if end < len(items):
        metadata["continue"] = f"from-{end}"
        metadata |= {"remainingItemCount": len(items) - end} if counted else {}
    kind = {"apiVersion": items[0]["apiVersion"], "kind": items[0]["kind"] + "List"}
    return {**kind, "metadata": metadata, "items": items[start:end]}


def some_list(dice):
    return dice.choice(["machines", "nodes", "seed", "ranges"])


def one_page(dump, dice):
    name = some_list(dice)
    dump[name] = page(dump[name], 0, dice.randrange(len(dump[name])), dice.random() < 0.5)


def middle_page_lost(dump, dice):
    name = dice.choice(["machines", "nodes"])
    dump[name] = [page(dump[name], 0, 1), page(dump[name], 3, 99)]


def cut_list(dump, dice):
    name = dice.choice(list(dump))
    lines = yaml.safe_dump(as_list(dump[name])).splitlines(keepends=True)
    dump[name] = "".join(lines[: dice.randrange(1, len(lines))])


def cut_object(dump, dice):
    name = dice.choice(["checks", "machines", "nodes", "shoots"])
    lines = yaml.safe_dump(dump[name].pop()).splitlines(keepends=True)
    dump["single"] = "".join(lines[: dice.randrange(1, len(lines))])


def status_lost(dump, dice):
    del dice.choice(dump["machines"])["status"]["nodeRef"]
    del dump["shoots"][0]["status"]


def foreign_node(dump, dice):
    own = dice.choice(dump["nodes"])
    other = {**node(own["metadata"]["name"], "False"), "spec": {"providerID": "aws:///other"}}
    dump["nodes"].insert(dice.randint(0, len(dump["nodes"])), other)
    if dice.random() < 0.5:
        dump["nodes"].remove(own)


def machines_lost(dump, dice):
    dump["machines"] = dice.sample(dump["machines"], dice.randint(1, 3))


def file_broken(dump, dice):
    name = some_list(dice)
    dump[name] = json.dumps(dump[name])[:-20]


def kind_lost(dump, dice):
    objects = dump[some_list(dice)]
    objects.append(without_kind(objects.pop()))


def older_copies(dump, dice):
    names = [each["metadata"]["name"] for each in dice.sample(dump["nodes"], 2)]
    dump["nodes.z"] = [host(name, dice.choice(["True", "False"])) for name in names]
    for each in dump["nodes.z"]:
        each["metadata"]["resourceVersion"] = "99"


DAMAGES = [one_page, middle_page_lost, cut_list, cut_object, status_lost, foreign_node]
DAMAGES += [machines_lost, file_broken, kind_lost, older_copies]


def decide(directory, dump, *flags):
    write_files(directory, {f"{name}.yaml": content for name, content in dump.items()})
    return explain(directory, "--nodes-complete", *flags).json


@pytest.mark.parametrize("damage", DAMAGES)
def test_damage_adds_no_destructive_answer(damage, tmp_path, server, channel):
    asked = {"now": NOW, "args": ["--nodes-complete"]}
    for seed in range(12):
        dice = random.Random(f"{damage.__name__} {seed}")
        dump = whole_dump(dice)
        whole = [each for objects in dump.values() for each in objects]
        allowed = destructive(decide_objects(channel, asked, whole))
        assert allowed, "the whole dump has at least its patch"
        damage(dump, dice)
        local = decide(tmp_path / str(seed), dump)
        assert destructive(local) <= allowed, seed
        if seed % 3 == 0:
            assert decide(tmp_path / str(seed), dump, "--server", server.address) == local, seed


def pool(limit, **check):
    """Of four machines, m0 is down."""
    names = ["m0", "m1", "m2", "m3"]
    nodes = [host(name, "False" if name == "m0" else "True") for name in names]
    return {**health_check(max_unhealthy=limit), **check}, [joined(name) for name in names], nodes


@pytest.mark.parametrize(
    ("kind", "rule"), [("MachineHealthCheck", "cause.unobserved"), ("Other", "cause.unwatched")]
)
def test_a_machine_is_not_called_unwatched_while_health_checks_may_be_missing(kind, rule):
    spec = {"group": "machine.openshift.io", "kind": kind, "reason": "a list failed"}
    doubt = {"apiVersion": "kverdict.dev/v1", "kind": "Doubt", "spec": spec}
    _, machines, nodes = pool(1)
    findings = explain([*machines, *nodes, doubt]).result("m0")["machinePhase"]["findings"]
    assert {each["rule"] for each in findings} & {"cause.unobserved", "cause.unwatched"} == {rule}


@pytest.mark.parametrize(("listed", "action"), [(4, "DELETE_MACHINE"), (2, "NONE")])
def test_a_machine_is_not_taken_as_unjoined_while_nodes_may_be_missing(listed, action):
    nodes = [host(f"m{i}") for i in range(4)]
    new = machine("new", joined=False)
    new["status"]["lastUpdated"] = CREATED
    outcome = explain([health_check(), new, page(nodes, 0, listed)])
    assert outcome.actions("check") == {"new": action}


def test_all_pages_together_are_complete():
    check, machines, nodes = pool(1)
    pages = [page(machines, 2, 3), page(machines, 0, 2), page(machines, 3, 4)]
    outcome = explain([check, *pages, page(nodes, 0, 1, False), page(nodes, 1, 4)])
    assert (outcome.actions("check")["m0"], outcome.warnings) == ("DELETE_MACHINE", [])


@pytest.mark.parametrize(("limit", "action"), [("100%", "DELETE_MACHINE"), (1, "NONE")])
def test_missing_machines_matter_only_if_they_could_close_the_gate(limit, action):
    check, machines, nodes = pool(limit)
    outcome = explain([check, page(machines, 0, 2), *nodes])
    assert (outcome.actions("check")["m0"], outcome.warning_rules) == (
        action,
        ["input.partial-list"],
    )


def test_a_controller_converges_after_a_scale_down():
    check, machines, nodes = pool(1, status={"expectedMachines": 6})
    first = explain([check, *machines, *nodes])
    answer = first.result("check")["remediation"]
    assert not destructive(first.json) and not answer.get("advisory")
    assert answer["requeueAfter"] == "10s"
    assert "DELETE_MACHINE for m0" in answer["findings"][0]["message"]
    second = explain([{**check, "status": answer["status"]}, *machines, *nodes])
    assert second.actions("check")["m0"] == "DELETE_MACHINE"


def test_a_future_time_is_not_the_latest():
    outcome = explain(
        [node("a", since="2020-01-01T00:00:00Z"), node("b", since="2999-01-01T00:00:00Z")],
        now="latest",
    )
    assert outcome.json["evaluateTime"] == "2020-01-01T00:00:00Z"
    assert outcome.warning_rules == ["input.future-time"]


def test_latest_takes_input_without_times_and_copies_count_once():
    outcome = explain([shoot("s"), shoot("s")], now="latest", output="text")
    assert outcome.status == 0
    assert "no past time): 1 Shoot" in " ".join(outcome.out.split())


def test_a_must_gather_says_that_it_has_no_limit_ranges(tmp_path):
    files = {"timestamp": "2026-03-10 12:00:00.1 +0000 UTC\n", "a.json": WORKLOAD[:2]}
    answer = explain(write_files(tmp_path, files)).result("web")["restrictions"]
    assert "must-gather holds no LimitRanges" in answer["restrictions"][0]["message"]


def test_an_insights_archive_has_no_noise_and_its_csrs_are_read(tmp_path):
    new = machine("new", joined=False)
    new["status"]["addresses"] = [{"type": "InternalDNS", "address": "new"}]
    bootstrapper = "system:serviceaccount:openshift-machine-config-operator:node-bootstrapper"
    request = {"Subject": {"CommonName": "system:node:new"}}
    files = {
        "config/machines/pool/new.json": without_kind(new),
        "config/clusteroperator/dns.json": {"metadata": {"name": "dns"}},
        "config/certificatesigningrequests/a.json": {
            "ObjectMeta": {"name": "a"},
            "Spec": {"Username": bootstrapper, "Request": request},
        },
    }
    outcome = explain(write_files(tmp_path, files), "--nodes-complete")
    assert outcome.warnings == []
    assert "CSR" in outcome.result("new")["machinePhase"]["waitingFor"]


def test_warnings_about_files_are_capped(tmp_path):
    outcome = explain(write_files(tmp_path, {f"{i}.yaml": "a: [" for i in range(130)}))
    assert len(outcome.warnings) == 101
    assert "30 more" in outcome.warnings[-1][1]


KUBECTL = """#!/bin/sh
case "$1 $2" in
  api-resources*)
    echo "deployments apps/v1 true Deployment"
    echo "horizontalpodautoscalers autoscaling/v2 true HorizontalPodAutoscaler"
    test -z "$DOWN" ;;
  "get apiservices"*) echo "{\\"items\\": [{\\"spec\\": {\\"group\\": \\"$DOWN\\"}}]}" ;;
  "get $FORBIDDEN"*) echo "Error from server (Forbidden): no" >&2; exit 1 ;;
  "get deployments"*) echo "$LIVE" ;;
  *) echo '{"kind": "List", "items": []}' ;;
esac
"""


@pytest.mark.parametrize(
    ("trouble", "patched"),
    [
        ({}, True),
        ({"FORBIDDEN": "horizontal"}, False),
        ({"DOWN": "metrics.k8s.io"}, False),
        ({"DOWN": "unread.example.com"}, True),
    ],
)
def test_the_plugin_gives_no_patch_without_a_kind_and_prefers_files(
    binary, tmp_path, trouble, patched
):
    live = exported(deployment("web"))
    live["spec"]["template"]["spec"]["containers"][0]["name"] = "live"
    write_files(tmp_path, {"kubectl": KUBECTL, "a.json": WORKLOAD})
    (tmp_path / "kubectl").chmod(0o755)
    env = {"PATH": str(tmp_path), "FORBIDDEN": "nothing", "LIVE": json.dumps(live), **trouble}
    plugin = binary.parent / "kubectl-kverdict"
    outcome = run([plugin, "-A", "-o", "json", "-f", tmp_path / "a.json"], env=env)
    answer = outcome.result("web")["restrictions"]
    assert answer["containers"][0]["name"] == "app"
    assert ("patch" in answer, "proposedPatch" in answer) == (patched, not patched)


def test_a_server_that_skips_doubts_gets_no_action_through(server, tmp_path):
    class Older(service_pb2_grpc.DecisionServiceServicer):
        def DecideObjects(self, requests, context):
            [request] = requests
            known = [text for text in request.documents if json.loads(text)["kind"] != "Doubt"]
            again = service_pb2.DecideObjectsRequest(documents=known, now=request.now)
            with connect(server) as channel:
                yield from service_pb2_grpc.DecisionServiceStub(channel).DecideObjects(
                    iter([again])
                )

    older = grpc.server(ThreadPoolExecutor(1))
    service_pb2_grpc.add_DecisionServiceServicer_to_server(Older(), older)
    flags = ["--server", f"127.0.0.1:{older.add_insecure_port('127.0.0.1:0')}"]
    older.start()
    try:
        check, machines, nodes = pool(1)
        write_files(tmp_path, {"a.json": [check, *machines, *nodes, *WORKLOAD]})
        assert len(destructive(explain(tmp_path, *flags).json)) == 2
        # Budgets only name a cause.
        spec = {"group": "policy", "kind": "PodDisruptionBudget"}
        stated = {"apiVersion": "kverdict.dev/v1", "kind": "Doubt", "spec": spec}
        assert (
            len(destructive(explain(write_files(tmp_path, {"c.json": stated}), *flags).json)) == 2
        )
        assert not destructive(explain(write_files(tmp_path, {"b.yaml": "a: ["}), *flags).json)
    finally:
        older.stop(None)


def test_the_python_client_keeps_what_shows_a_list_to_be_partial(monkeypatch):
    # Only its encoder: the client's own stubs need a newer protobuf than Debian's.
    source = str(ROOT / "clients/python/src/kverdict")
    package = importlib.import_module("kverdict")
    monkeypatch.setattr(package, "__path__", [*package.__path__, source])
    client = importlib.import_module("kverdict._objects")
    check, machines, nodes = pool(1)

    def action(*lists):
        documents = client.documents(client.entries([check, nodes, lists]), dict)
        return explain("\n".join(documents), now=NOW).actions("check")["m0"]

    assert action(page(machines, 0, 2)) == "NONE"
    assert action({"apiVersion": "v1", "items": machines}) == "NONE"
    assert action(page(machines, 0, 2), page(machines, 2, 4)) == "DELETE_MACHINE"
