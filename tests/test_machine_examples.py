"""The examples for Shoots and Machines tell the stories that their comments promise."""

from support.binary import ROOT
from support.command_line import explain, kverdict

SHOOTS = ROOT / "examples/mcm-replicas"
MACHINES = ROOT / "examples/machine-phase"


def rules(answer):
    return [finding["rule"] for finding in answer["findings"]]


def test_shoot_dump_shows_a_stuck_hibernation_beside_a_finished_one():
    outcome = explain(SHOOTS / "dump.yaml")
    assert (outcome.status, outcome.warnings) == (0, [])
    stuck = outcome.result("reports")["mcmReplicas"]
    assert stuck["replicas"] == 1
    assert rules(stuck) == ["mcm.machines-exist", "mcm.scaled-down", "mcm.legacy-stuck"]
    finished = outcome.result("sandbox")["mcmReplicas"]
    assert (finished["replicas"], rules(finished)) == (0, ["mcm.hibernated"])


def test_shoot_request_gets_the_replica_that_the_legacy_function_denied():
    answer = kverdict("call", "ComputeMcmReplicas", "-f", SHOOTS / "request.yaml").json
    assert (answer["replicas"], answer["legacyReplicas"]) == (1, 0)


def test_machine_dump_shows_what_each_worker_waits_for():
    outcome = explain(MACHINES / "dump.yaml")
    assert (outcome.status, outcome.warnings) == (0, [])
    running, joining, leaving = (result["machinePhase"] for result in outcome.json["results"])
    assert rules(running) == ["machine.running"]
    assert joining["waitingFor"] == "WAITING_FOR_CSR_APPROVAL"
    assert rules(joining) == [
        "machine.provisioned",
        "machine.stuck",
        "machine.csr-window-closed",
        "cause.csr-pending",
    ]
    assert leaving["blockingHooks"] == ["MoveDatabase"]
    assert leaving["deletionCause"] == "DELETION_CAUSE_AUTOSCALER"


def test_machine_request_fails_the_machine_that_lost_its_instance():
    answer = kverdict("call", "DeriveMachinePhase", "-f", MACHINES / "request.yaml").json
    assert answer["phaseName"] == "Failed"
    assert rules(answer) == ["machine.instance-missing", "machine.phase-drift"]
