"""How the text leads with causes, and which subjects there are."""

import re

from support.binary import ROOT
from support.command_line import explain, health_check, machine, node

OLD = "2026-03-10T09:00:00Z"


def out_of_capacity(name, message, since=OLD):
    condition = {"type": "InfrastructureReady", "status": "False", "lastTransitionTime": since}
    return {
        "apiVersion": "cluster.x-k8s.io/v1beta2",
        "kind": "Machine",
        "metadata": {"name": name, "namespace": "fleet", "creationTimestamp": since},
        "spec": {"infrastructureRef": {"apiGroup": "example.com", "kind": "Box", "name": name}},
        "status": {
            "phase": "Provisioning",
            "initialization": {"bootstrapDataSecretCreated": True},
            "conditions": [{**condition, "reason": "Failed", "message": message}],
        },
    }


def machine_set(replicas):
    return {
        "apiVersion": "machine.openshift.io/v1beta1",
        "kind": "MachineSet",
        "metadata": {"name": "set", "namespace": "pool"},
        "spec": {"replicas": 2},
        "status": {"replicas": replicas, "readyReplicas": replicas},
    }


def text(objects, *flags):
    """With each wrapped paragraph's white space made single."""
    return " ".join(explain(objects, *flags, output="text").out.split())


def test_one_cause_is_told_once_and_first_whatever_the_ages_and_request_ids():
    many = [
        out_of_capacity(
            f"w-{i:02}", f"No room for w-{i:02}, id {i:032x}", f"2026-03-10T09:{i:02}:00Z"
        )
        for i in range(40)
    ]
    out = text([out_of_capacity("a", "No such image"), *many])
    assert out.count("No room") == 1
    assert out.index("One cause for 40 Machines") < out.index("No such image") < out.index("NAME")
    assert "likewise w-01, w-02, w-03, w-04, w-05 and 34 more" in out


def test_a_known_cause_replaces_the_advice_to_go_and_look_unless_verbose():
    objects = [out_of_capacity("a", "No room")]
    assert "machine.stuck" not in text(objects) and "If this lasts" not in text(objects)
    assert "machine.stuck" in text(objects, "-v") and "If this lasts" in text(objects, "-v")


def test_causes_past_the_tenth_stay_in_the_table():
    out = text([out_of_capacity(f"w-{i}", f"Fault {chr(65 + i)}") for i in range(12)])
    assert out.count("Next:") == 10 and "2 further causes" in out
    assert sorted(re.findall(r"Fault (\w)", out)) == list("ABCDEFGHIJKL")


def test_a_quote_is_bounded_keeps_its_end_and_stays_text():
    message = "\x1b[2Jstart\r\n" + "é" * 100_000 + " the root"
    outcome = explain([out_of_capacity("a", message)])
    quote = outcome.result("a")["machinePhase"]["findings"][-1]["message"]
    assert len(quote.encode()) < 800 and "start" in quote and 'the root"' in quote
    assert not re.search(r"[\x00-\x1f]", quote)


def test_a_running_machine_with_a_dead_node_is_not_fine():
    objects = [machine("a"), node("a", "False"), machine("b"), node("b"), health_check()]
    out = text(objects, "--decision", "machine-phase")
    assert "1 to look at, 1 fine" in out and "a Running (unhealthy)" in out
    assert "It is due to be deleted" in out
    assert explain(objects, "--name", "b", "--fail-on-severity", "warning").status == 0


def test_further_subjects_and_node_names_need_all_subjects():
    by_node = machine("a")
    by_node["status"]["nodeRef"]["name"] = "host"
    objects = [by_node, machine_set(1)]
    assert explain(objects).names == ["a"]
    assert explain(objects, "--all-subjects").names == ["a", "set"]
    assert explain(objects, "--name", "host").names == []
    assert explain(objects, "--name", "host", "--all-subjects").names == ["a"]
    assert explain(objects, "--all-subjects", "--decision", "remediation").names == []


def test_a_set_that_waits_for_a_machine_gives_that_machines_cause_once():
    waiting = machine_set(2)
    waiting["status"]["readyReplicas"] = 1
    objects = [waiting, machine("a"), node("a", "False"), machine("b"), node("b")]
    assert text(objects).count("Node/a reports Ready=False") == 1
    assert "Node/a reports Ready=False" in text(objects, "--name", "set")
    assert "It waits for a." in text(objects)
    del waiting["status"]["readyReplicas"]
    assert explain(objects, "--all-subjects").names == ["a", "b"]


def test_nothing_to_decide_says_what_would_work():
    assert "--all-subjects" in explain([machine_set(1)]).err
    complete = explain([machine_set(2)], output="text")
    assert complete.status == 1
    assert "kubectl get machines.machine.openshift.io -A -o yaml" in complete.err


def test_a_machine_that_waits_for_another_is_followed_by_its_cause_even_alone():
    for flags in [], ["--name", "w-1"]:
        out = text(ROOT / "examples/machine-phase/held.yaml", *flags)
        assert out.count("PodDisruptionBudget shop/postgres allows no eviction") == 1
        order = ["w-1 is unhealthy, but not replaced", "w-0 has been in deletion", "Next: Add rep"]
        assert sorted(order, key=out.index) == order
