"""The example Go controller, between a real API server and a real kverdict."""

import contextlib
import time

import pytest

import certificates
from golang import CLIENT, build
from kube import manifest
from processes import Process, free_ports
from relay import Relay
from support.server import Server

CAPI = "cluster.x-k8s.io/v1beta2"
METAL3 = "infrastructure.cluster.x-k8s.io/v1beta1"
NAMES = ["m0", "m1", "m2", "m3", "m4"]
TIMEOUT_SECONDS = 4
LONG_AGO = "2020-01-01T00:00:00Z"


def timestamp(seconds):
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


def condition(kind, status, since=LONG_AGO):
    return {"type": kind, "status": status, "reason": "Test", "lastTransitionTime": since}


def condition_of(obj, kind):
    return next((c for c in obj.get("status", {}).get("conditions", []) if c["type"] == kind), {})


class Pool:
    """A ready Cluster with five healthy Machines, of which one may be unhealthy."""

    def __init__(self, cluster, namespace, nodes_in, remediation=None):
        self.cluster, self.namespace, self._nodes_in = cluster, namespace, nodes_in
        ready = [condition(c, "True") for c in ("ControlPlaneInitialized", "InfrastructureReady")]
        cluster.create(manifest(CAPI, "Cluster", "harbor", namespace, status={"conditions": ready}))
        labels = {"cluster.x-k8s.io/cluster-name": "harbor", "pool": "workers"}
        for name in NAMES:
            nodes_in.create(manifest("v1", "Node", name))
            self.set_ready(name, "True")
            status = {"nodeRef": {"name": name}, "conditions": [condition("Foreign", "True")]}
            cluster.create(
                manifest(CAPI, "Machine", name, namespace, {"labels": labels}, status=status)
            )
        not_ready = {"type": "Ready", "status": "False", "timeoutSeconds": TIMEOUT_SECONDS}
        gate = {"triggerIf": {"unhealthyLessThanOrEqualTo": "20%"}}
        spec = {
            "clusterName": "harbor",
            "selector": {"matchLabels": {"pool": "workers"}},
            "checks": {"unhealthyNodeConditions": [not_ready]},
            "remediation": {**gate, **(remediation or {})},
        }
        self.check = cluster.create(manifest(CAPI, "MachineHealthCheck", "w", namespace, spec=spec))

    def set_ready(self, name, status, since=LONG_AGO):
        conditions = [condition("Ready", status, since)]
        self._nodes_in.set_status(manifest("v1", "Node", name), {"conditions": conditions})

    def list(self, kind, api_version=CAPI):
        return self.cluster.list(api_version, kind, self.namespace)

    def status(self):
        return self.cluster.get(self.check).get("status", {})

    def gate(self):
        return condition_of(self.cluster.get(self.check), "RemediationAllowed")

    def having(self, kind, status):
        """By name, the Machines' conditions of this type and status."""
        found = {m["metadata"]["name"]: condition_of(m, kind) for m in self.list("Machine")}
        return {name: c for name, c in found.items() if c.get("status") == status}

    def marked(self):
        return self.having("OwnerRemediated", "False")

    def all_healthy(self):
        return list(self.having("HealthCheckSucceeded", "True")) == NAMES

    def events(self):
        return [(e["type"], e["reason"], e["message"]) for e in self.list("Event", "v1")]

    def everything(self):
        return self.list("MachineHealthCheck"), self.list("Machine"), self.events()


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return build(CLIENT / "examples" / "healthcheck", tmp_path_factory)


@pytest.fixture
def start_controller(program, cluster, namespace, tmp_path):
    def start(address, *flags):
        where = ["--kubeconfig", cluster.kubeconfig, "--namespace", namespace]
        command = [program, "--kverdict", address, *where, *flags]
        return stack.enter_context(Process(command, tmp_path / "controller.log"))

    with contextlib.ExitStack() as stack:
        yield start


def test_a_machine_is_marked_then_the_gate_closes_and_opens(
    cluster, namespace, server, start_controller
):
    pool = Pool(cluster, namespace, cluster)
    controller = start_controller(server.address)
    controller.wait_until(pool.all_healthy, "five healthy Machines")
    status = pool.status()
    assert (status["expectedMachines"], status["currentHealthy"]) == (5, 5)
    assert (status["remediationsAllowed"], status["targets"]) == (1, NAMES)
    assert pool.gate()["observedGeneration"] == status["observedGeneration"] == 1

    # Nothing changes after this write, so only the requeue can lead to the mark.
    failed_at = time.time()
    pool.set_ready("m0", "False", timestamp(failed_at))
    mark = controller.wait_until(pool.marked, "the mark")["m0"]
    assert mark["reason"] == "WaitingForRemediation"
    assert mark["lastTransitionTime"] >= timestamp(failed_at + TIMEOUT_SECONDS)
    assert pool.having("HealthCheckSucceeded", "False")["m0"]["reason"] == "UnhealthyNode"
    assert pool.events() == []

    for name in ("m1", "m2"):
        pool.set_ready(name, "False")
    # A mark would be in the same write as this condition.
    controller.wait_until(
        lambda: len(pool.having("HealthCheckSucceeded", "False")) == 3, "three unhealthy Machines"
    )
    assert list(pool.marked()) == ["m0"]
    message = (
        "Remediation is not allowed, the number of not started or unhealthy machines exceeds "
        "maxUnhealthy (total: 5, unhealthy: 3, maxUnhealthy: 20%)"
    )
    gate = pool.gate()
    assert (gate["status"], gate["reason"]) == ("False", "TooManyUnhealthy")
    assert gate["message"] == message
    assert pool.status()["remediationsAllowed"] == 0
    event = ("Warning", "RemediationRestricted", message)
    controller.wait_until(lambda: event in pool.events(), "the event")

    for name in ("m2", "m1", "m0"):
        pool.set_ready(name, "True")
    controller.wait_until(pool.all_healthy, "the recovery")
    assert (pool.gate()["status"], pool.gate()["message"]) == ("True", "")
    assert list(pool.marked()) == ["m0"]
    assert list(pool.having("Foreign", "True")) == NAMES


def test_nothing_changes_until_kverdict_is_reachable(cluster, namespace, binary, start_controller):
    pool = Pool(cluster, namespace, cluster)
    pool.set_ready("m3", "False")
    before = pool.everything()
    address = f"127.0.0.1:{free_ports(1)[0]}"
    controller = start_controller(address)
    controller.wait_until(lambda: controller.log.count("Unavailable") >= 2, "two failed attempts")
    assert pool.everything() == before

    with Server(binary, "--listen", address):
        assert list(controller.wait_until(pool.marked, "the mark")) == ["m3"]


@pytest.mark.parametrize(
    ("patch", "logged"),
    [
        ({"metadata": {"annotations": {"cluster.x-k8s.io/paused": ""}}}, "paused=true"),
        ({"spec": {"remediation": {"triggerIf": {"unhealthyInRange": "5-2"}}}}, "InvalidArgument"),
        ({"spec": {"clusterName": "absent"}}, "FailedPrecondition"),
    ],
    ids=["paused", "invalid", "no-cluster"],
)
def test_nothing_changes_without_a_verdict(
    cluster, namespace, server, start_controller, patch, logged
):
    pool = Pool(cluster, namespace, cluster)
    pool.set_ready("m3", "False")
    cluster.patch(pool.check, patch)
    before = pool.everything()
    controller = start_controller(server.address)
    controller.wait_until(lambda: logged in controller.log, logged)
    assert pool.everything() == before


def test_the_wrong_clusters_nodes_condemn_nothing(
    cluster, namespace, workload_cluster, server, start_controller
):
    pool = Pool(cluster, namespace, workload_cluster)
    for machine in pool.list("Machine"):
        cluster.set_status(machine, {"conditions": [condition("NodeReady", "False")]})
    before = pool.everything()
    controller = start_controller(server.address)
    controller.wait_until(lambda: "advisory=true" in controller.log, "an advisory answer")
    assert pool.everything() == before


def test_a_deleted_node_in_the_workload_cluster_is_remediated(
    cluster, namespace, workload_cluster, server, start_controller
):
    pool = Pool(cluster, namespace, workload_cluster)
    flags = ["--workload-kubeconfig", workload_cluster.kubeconfig]
    controller = start_controller(server.address, *flags)
    controller.wait_until(pool.all_healthy, "five healthy Machines")
    workload_cluster.delete(manifest("v1", "Node", "m4"))
    assert list(controller.wait_until(pool.marked, "the mark")) == ["m4"]
    assert pool.having("HealthCheckSucceeded", "False")["m4"]["reason"] == "NodeDeleted"


def test_an_external_request_is_created_and_deleted(cluster, namespace, server, start_controller):
    reboot = {"strategy": {"type": "Reboot"}}
    ref = {"apiVersion": METAL3, "kind": "Metal3RemediationTemplate", "name": "reboot"}
    cluster.create(manifest(*ref.values(), namespace, spec={"template": {"spec": reboot}}))
    pool = Pool(cluster, namespace, cluster, {"templateRef": ref})
    controller = start_controller(server.address)

    def requests():
        return pool.list("Metal3Remediation", METAL3)

    pool.set_ready("m1", "False")
    (request,) = controller.wait_until(requests, "the request")
    assert (request["metadata"]["name"], request["spec"]) == ("m1", reboot)
    (owner,) = request["metadata"]["ownerReferences"]
    assert owner["uid"] == pool.list("Machine")[1]["metadata"]["uid"]

    pool.set_ready("m1", "True")
    controller.wait_until(lambda: not requests(), "the request's deletion")
    assert pool.marked() == {}


@pytest.mark.parametrize("recreated", [False, True], ids=["annotated", "re-created"])
def test_a_machine_that_changes_after_it_was_listed_gets_no_request(
    cluster, namespace, server, start_controller, recreated
):
    ref = {"apiVersion": METAL3, "kind": "Metal3RemediationTemplate", "name": "reboot"}
    cluster.create(manifest(*ref.values(), namespace, spec={"template": {"spec": {}}}))
    pool = Pool(cluster, namespace, cluster, {"templateRef": ref})
    pool.set_ready("m1", "False")
    machine = pool.list("Machine")[1]
    # With this condition in place, the controller has nothing new to write.
    failed = condition("HealthCheckSucceeded", "False")
    failed |= {"reason": "UnhealthyNode", "observedGeneration": 1}
    cluster.set_status(machine, {"conditions": [failed]})

    def change():
        if recreated:
            cluster.delete(machine)
            cluster.create(manifest(CAPI, "Machine", "m1", namespace))
        else:
            skip = {"cluster.x-k8s.io/skip-remediation": ""}
            cluster.patch(machine, {"metadata": {"annotations": skip}})

    def requests():
        return pool.list("Metal3Remediation", METAL3)

    with Relay(server.address, b"MachineHealthCheck", change) as relay:
        controller = start_controller(relay.address)
        controller.wait_until(
            lambda: requests() or "updating Machine m1" in controller.log, "the attempt to act"
        )
        assert requests() == []


def test_the_controller_calls_over_mutual_tls(
    binary, cluster, namespace, start_controller, tmp_path
):
    own, client = certificates.issue(tmp_path)
    given = {"ca": "ca.crt", "cert": "tls.crt", "key": "tls.key"}
    flags = [f"--tls-{flag}={client / name}" for flag, name in given.items()]
    pool = Pool(cluster, namespace, cluster)
    with Server(binary, *certificates.server_flags(own)) as server:
        controller = start_controller(server.address, *flags)
        controller.wait_until(pool.all_healthy, "five healthy Machines")
    assert pool.status()["currentHealthy"] == 5
