"""What the server says that it reads, and the versions of what it has judged."""

import json
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from calls import Client, Code, Part, fails, machines, names

from kverdict.v1 import input_pb2, service_pb2_grpc
from support.cases import all_cases
from support.command_line import explain, health_check, machine, node, shoot

OPENSHIFT = "machine.openshift.io"


@pytest.fixture
def client(server):
    with Client(server.address) as connected:
        yield connected


@pytest.fixture
def description(client):
    [response] = client.decide(Part(describe_input=True))
    return response.input_description


def kind_in(description, group, name):
    [found] = [kind for kind in description.kinds if (kind.group, kind.kind) == (group, name)]
    return found


def test_it_is_given_only_when_asked_for(client):
    assert not client.decide(machines("a"))[0].HasField("input_description")


def test_subjects_are_listed_first_and_nodes_last(description):
    are_subjects = [bool(kind.subject_of) for kind in description.kinds]
    assert are_subjects == sorted(are_subjects, reverse=True)
    assert description.kinds[-1].kind == "Node"
    assert not description.kinds[-1].namespaced


def test_each_kind_says_who_needs_it(description):
    machine_kind = kind_in(description, OPENSHIFT, "Machine")
    assert machine_kind.resource == "machines"
    assert {"DECISION_REMEDIATION", "DECISION_MACHINE_PHASE"} <= set(machine_kind.needed_by)
    assert "DECISION_REMEDIATION" not in machine_kind.subject_of
    assert not kind_in(description, "policy", "PodDisruptionBudget").needed_by
    assert kind_in(description, "kverdict.dev", "KrrScan").resource == ""
    assert "Secret" not in {kind.kind for kind in description.kinds}


def test_the_fields_leave_out_heartbeats_and_environments(description):
    status = kind_in(description, "", "Node").fields.members["status"]
    assert "lastTransitionTime" in status.members["conditions"].members
    assert "images" not in status.members
    template = kind_in(description, "apps", "Deployment").fields.members["spec"].members["template"]
    containers = template.members["spec"].members["containers"]
    assert containers.filter == input_pb2.FieldSelection.FILTER_HEAP_FLAGS
    assert "resourceVersion" in description.other_fields.members["metadata"].members


def test_documents_cut_down_for_another_build_are_not_decided(client, description):
    [response] = client.decide(Part(reduced_for=["older"]), machines("a"))
    assert response.needs_more_fields and not response.results
    assert response.input_description == description

    responses = client.decide(Part(reduced_for=["older", description.id]), machines("a"))
    assert names(responses) == ["a"] and not responses[0].needs_more_fields


def test_a_caller_that_knows_the_kinds_learns_only_those_that_its_objects_name(client, description):
    check = health_check()
    check["apiVersion"] = "cluster.x-k8s.io/v1beta1"
    template = {"apiVersion": "example.com/v1", "kind": "RebootTemplate", "name": "reboot"}
    selector = {"matchLabels": {"pool": "a"}}
    check["spec"] |= {"clusterName": "demo", "selector": selector, "remediationTemplate": template}
    asking = Part(documents=[json.dumps(check)], describe_input=True, reduced_for=[description.id])
    assert client.decide(asking)[-1].input_description == input_pb2.InputDescription(
        id=description.id,
        referenced_kinds=[{"group": "example.com", "kind": "Reboot", "namespaced": True}],
    )


@pytest.mark.parametrize("option", [{"describe_input": True}, {"reduced_for": ["x"]}])
def test_only_the_first_message_may_ask(client, option):
    message = fails(Code.INVALID_ARGUMENT, client.decide, machines("a"), Part(**option))
    assert message.startswith(f"{next(iter(option))}: ")


def stamped(objects):
    """Gives each object a uid and a resourceVersion that show which it is."""
    for number, each in enumerate(objects, 1):
        metadata = each.setdefault("metadata", {})
        metadata.setdefault("uid", f"uid-{number}")
        metadata["resourceVersion"] = f"v{number}"
    return objects


def versions(result):
    return [(v["kind"], v["name"], v["uid"], v["resourceVersion"]) for v in result["versions"]]


@pytest.mark.parametrize("remote", [False, True])
def test_a_health_check_gives_its_own_version_and_its_machines(server, remote):
    objects = stamped([health_check(), machine("a"), machine("b", "other"), node("a"), node("b")])
    outcome = explain(objects, *(["--server", server.address] if remote else []))
    assert versions(outcome.result("check")) == [
        ("MachineHealthCheck", "check", "uid-1", "v1"),
        ("Machine", "a", "uid-2", "v2"),
    ]
    assert versions(outcome.result("b")) == [("Machine", "b", "uid-3", "v3")]
    assert "inputDescription" not in outcome.json


def test_a_shoot_gives_the_version_of_the_deployment_to_scale():
    metadata = {"name": "machine-controller-manager", "namespace": "shoot--dev--s"}
    manager = {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": metadata, "spec": {}}
    assert versions(explain(stamped([shoot("s"), manager])).result("s")) == [
        ("Shoot", "s", "uid-1", "v1"),
        ("Deployment", "machine-controller-manager", "uid-2", "v2"),
    ]


def test_every_pod_with_a_patch_has_a_version():
    case = next(c for c in all_cases() if '"podPatches": {"' in json.dumps(c["expect"]))
    outcome = explain(stamped(case["objects"]), *case.get("args", []), now=case["now"])
    [result] = [r for r in outcome.json["results"] if r.get("restrictions", {}).get("podPatches")]
    pods = [name for kind, name, *_ in versions(result) if kind == "Pod"]
    assert pods == sorted(result["restrictions"]["podPatches"])
    assert versions(result)[0][:2] == (result["subject"]["kind"], result["subject"]["name"])


def test_an_error_and_a_manifest_have_no_versions():
    broken = stamped([health_check(max_unhealthy="many")])
    assert "versions" not in explain(broken).result("check")
    assert "versions" not in explain([shoot("s")]).result("s")


def test_of_two_copies_the_one_that_counts_gives_its_version_and_no_warning():
    newer, older = machine("a"), machine("a")
    newer["metadata"] |= {"uid": "u", "resourceVersion": "12"}
    older["metadata"] |= {"uid": "u", "resourceVersion": "9"}
    outcome = explain([newer, older])
    assert versions(outcome.result("a")) == [("Machine", "a", "u", "12")]
    assert not outcome.warnings


@pytest.fixture
def newer_server(client):
    """The real server, which claims to read a further field of the kind in `further`."""

    class Newer(service_pb2_grpc.DecisionServiceServicer):
        further = None

        def DecideObjects(self, requests, context):
            responses = client.decide(*requests)
            kind = kind_in(responses[-1].input_description, *self.further)
            kind.fields.members["spec"].members["doNotTouch"].whole = True
            yield from responses

    newer, listener = Newer(), grpc.server(ThreadPoolExecutor(1))
    service_pb2_grpc.add_DecisionServiceServicer_to_server(newer, listener)
    newer.address = f"127.0.0.1:{listener.add_insecure_port('127.0.0.1:0')}"
    listener.start()
    yield newer
    listener.stop(0).wait()


@pytest.mark.parametrize(
    ("further", "action"),
    [((OPENSHIFT, "Machine"), "NONE"), (("policy", "PodDisruptionBudget"), "DELETE_MACHINE")],
)
def test_the_command_line_owns_up_to_what_a_newer_server_misses(newer_server, further, action):
    newer_server.further = further
    objects = [health_check(), machine("a"), node("a", ready="False")]
    outcome = explain(objects, "--server", newer_server.address)
    assert outcome.actions("check") == {"a": action}
    [(_, message)] = outcome.warnings
    assert f"the server reads more of each {further[1]}" in message
