"""The example Go controller, with the rights of its manifest, on a real API server."""

import contextlib
import time

import pytest

import certificates
from api_proxy import HEALTHCHECK_RBAC, ApiProxy, grant
from golang import CLIENT, build
from kube import manifest
from pools import NAMES, OPENSHIFT, REBOOT, TIMEOUT_SECONDS, Pool, condition, timestamp
from processes import Process, eventually, free_ports
from support.server import Server


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return build(CLIENT / "examples" / "healthcheck", tmp_path_factory)


@pytest.fixture
def api(cluster, namespace, tmp_path):
    with ApiProxy(cluster, grant(cluster, HEALTHCHECK_RBAC, namespace), tmp_path) as proxy:
        yield proxy


@pytest.fixture
def start_controller(program, api, namespace, tmp_path):
    def start(address, *flags):
        where = ["--kubeconfig", api.kubeconfig, "--namespace", namespace]
        command = [program, "--kverdict", address, *where, *flags]
        return stack.enter_context(Process(command, tmp_path / "controller.log"))

    with contextlib.ExitStack() as stack:
        yield start


def test_a_machine_is_marked_then_the_gate_closes_and_opens(
    cluster, namespace, server, start_controller
):
    pool = Pool(cluster, namespace)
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
    pool = Pool(cluster, namespace)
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
        ({"metadata": {"annotations": {"cluster.x-k8s.io/paused": ""}}}, 'because="paused"'),
        ({"spec": {"remediation": {"triggerIf": {"unhealthyInRange": "5-2"}}}}, "InvalidArgument"),
        ({"spec": {"clusterName": "absent"}}, "FailedPrecondition"),
    ],
    ids=["paused", "invalid", "no-cluster"],
)
def test_nothing_changes_without_a_verdict(
    cluster, namespace, server, start_controller, patch, logged
):
    pool = Pool(cluster, namespace)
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
    controller.wait_until(lambda: 'because="advice"' in controller.log, "an advisory answer")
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
    pool = Pool(cluster, namespace, strategy="request")
    controller = start_controller(server.address)
    pool.set_ready("m1", "False")
    (request,) = controller.wait_until(pool.requests, "the request")
    assert (request["metadata"]["name"], request["spec"]) == ("m1", REBOOT)
    (owner,) = request["metadata"]["ownerReferences"]
    assert owner["uid"] == pool.machines()["m1"]["metadata"]["uid"]

    pool.set_ready("m1", "True")
    controller.wait_until(lambda: not pool.requests(), "the request's deletion")
    assert pool.marked() == {}


def test_an_openshift_machine_is_deleted(cluster, namespace, server, start_controller):
    pool = Pool(cluster, namespace, api=OPENSHIFT)
    pool.set_ready("m1", "False")
    controller = start_controller(server.address)
    controller.wait_until(lambda: pool.status().get("expectedMachines") == 4, "the deletion")
    assert list(pool.machines()) == ["m0", "m2", "m3", "m4"]


def test_a_dry_run_logs_the_action_and_only_reads(
    cluster, namespace, api, server, start_controller
):
    Pool(cluster, namespace).set_ready("m1", "False")
    controller = start_controller(server.address, "--dry-run")
    controller.wait_until(lambda: f"mark-for-owner Machine {namespace}/m1" in controller.log, "it")
    assert api.writes() == []


@pytest.mark.parametrize("recreated", [False, True], ids=["annotated", "re-created"])
def test_a_machine_that_changes_after_it_was_listed_gets_no_request(
    cluster, namespace, api, server, start_controller, recreated
):
    pool = Pool(cluster, namespace, strategy="request")
    pool.set_ready("m1", "False")
    machine = pool.machines()["m1"]
    # With this condition in place, the controller has nothing new to write.
    failed = condition("HealthCheckSucceeded", "False")
    failed |= {"reason": "UnhealthyNode", "observedGeneration": 1}
    cluster.set_status(machine, {"conditions": [failed]})

    def change():
        if recreated:
            cluster.delete(machine)
            cluster.create(pool.ref("Machine", "m1"))
        else:
            pool.annotate("Machine", "m1", "cluster.x-k8s.io/skip-remediation")

    api.before("^PATCH .*/machinehealthchecks/w/status", change)
    controller = start_controller(server.address)
    controller.wait_until(lambda: pool.status().get("expectedMachines") == 4, "the next verdict")
    assert "Machine m1 has changed" in controller.log
    assert pool.requests() == []


def quiet(api):
    """Waits until the controller has stopped making requests."""

    def still():
        count = len(api.seen)
        time.sleep(0.5)
        return len(api.seen) == count

    eventually(still, "the controller to come to rest")
    api.seen.clear()


def test_a_heartbeat_costs_nothing_and_an_idle_change_no_list(
    cluster, namespace, api, server, start_controller
):
    pool = Pool(cluster, namespace)
    controller = start_controller(server.address)
    controller.wait_until(pool.all_healthy, "five healthy Machines")
    quiet(api)
    for second in range(10):
        pool.set_ready("m0", "True", lastHeartbeatTime=timestamp(second))
    time.sleep(0.5)
    assert api.seen == []

    cluster.patch(manifest("v1", "Node", "m0"), {"metadata": {"labels": {"rack": "7"}}})
    controller.wait_until(lambda: api.seen, "a pass")
    time.sleep(0.5)
    assert api.lists("nodes") == api.lists("machines") == api.writes() == []


def test_a_node_that_the_cache_lacks_is_not_taken_as_deleted(
    cluster, namespace, api, server, start_controller
):
    pool = Pool(cluster, namespace)
    controller = start_controller(server.address)
    controller.wait_until(pool.all_healthy, "five healthy Machines")
    api.node_events.clear()
    pool.add_node("m5")
    pool.add_machine("m5")
    controller.wait_until(
        lambda: "m5" in pool.having("HealthCheckSucceeded", "True"), "its verdict"
    )
    assert pool.marked() == {}


def test_the_controller_calls_over_mutual_tls(
    binary, cluster, namespace, start_controller, tmp_path
):
    own, client = certificates.issue(tmp_path)
    given = {"ca": "ca.crt", "cert": "tls.crt", "key": "tls.key"}
    flags = [f"--tls-{flag}={client / name}" for flag, name in given.items()]
    pool = Pool(cluster, namespace)
    with Server(binary, *certificates.server_flags(own)) as server:
        controller = start_controller(server.address, *flags)
        controller.wait_until(pool.all_healthy, "five healthy Machines")
    assert pool.status()["currentHealthy"] == 5
