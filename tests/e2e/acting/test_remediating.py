"""Listing for a health check, and carrying out its verdict."""

import time

import pytest

from actors import another_release
from api_proxy import refusal
from kube import manifest
from pools import (
    CAPI,
    LONG_AGO,
    METAL3,
    NAMES,
    OLD_CAPI,
    OPENSHIFT,
    REBOOT,
    Pool,
    condition,
    timestamp,
)

PAUSED = "cluster.x-k8s.io/paused"
SKIP = "cluster.x-k8s.io/skip-remediation"
EXTERNAL = "host.metal3.io/external-remediation"
# By the action that an unhealthy Machine gets, the dialect and the strategy.
WAYS = {
    "mark-for-owner": (CAPI, None),
    "create-request": (CAPI, "request"),
    "delete-machine": (OPENSHIFT, None),
    "annotate-machine": (OPENSHIFT, "annotation"),
}


@pytest.fixture
def broken(cluster, namespace, remediator):
    """Gives a pool whose m1 is unhealthy, and an operator for it."""

    def make(api=CAPI, strategy=None, **options):
        pool = Pool(cluster, namespace, api=api, strategy=strategy, **options)
        pool.set_ready("m1", "False")
        return pool, remediator(cluster, namespace)

    return make


def harmed(pool):
    """The Machines that are marked, annotated, gone or have a request."""
    machines = pool.machines()
    annotated = [n for n, m in machines.items() if EXTERNAL in m["metadata"].get("annotations", {})]
    requested = [request["metadata"]["name"] for request in pool.requests()]
    return sorted([*pool.marked(), *annotated, *requested, *(set(NAMES) - set(machines))])


def test_cluster_api_gets_status_conditions_and_a_mark_once(broken):
    pool, operator = broken()
    outcome = operator.once()
    assert outcome.did() == [
        *("write-status w", "write-status m0", "mark-for-owner m1", "record-event m1"),
        *("write-status m2", "write-status m3", "write-status m4"),
    ]
    status = pool.status()
    (gate,) = status.pop("conditions")
    counts = {"expectedMachines": 5, "currentHealthy": 4, "remediationsAllowed": 0}
    assert status == {**counts, "targets": NAMES, "observedGeneration": 1}
    assert gate.pop("lastTransitionTime") > LONG_AGO
    allowed = {"type": "RemediationAllowed", "status": "True", "reason": "RemediationAllowed"}
    assert gate == {**allowed, "message": "", "observedGeneration": 1}
    failed = pool.having("HealthCheckSucceeded", "False")
    assert list(failed) == list(pool.marked()) == ["m1"]
    assert failed["m1"]["reason"] == "UnhealthyNode" and "Ready" in failed["m1"]["message"]
    assert pool.marked()["m1"]["reason"] == "WaitingForRemediation"
    assert pool.events("Machine") == [("Normal", "MachineMarkedUnhealthy", failed["m1"]["message"])]
    assert list(pool.having("Foreign", "True")) == NAMES

    operator.api.seen.clear()
    assert operator.once().steps == operator.api.writes() == []


def test_v1beta1_gets_conditions_of_its_own_shape(sparse_cluster, remediator):
    namespace = sparse_cluster.new_namespace()
    pool = Pool(sparse_cluster, namespace, api=OLD_CAPI)
    pool.set_ready("m1", "False")
    operator = remediator(sparse_cluster, namespace)
    outcome = operator.once()
    assert (outcome.error, outcome.doubts) == ("", [])
    mark = pool.marked()["m1"]
    assert set(mark) == {"type", "status", "severity", "reason", "lastTransitionTime"}
    assert set(pool.gate()) == {"type", "status", "lastTransitionTime"}
    assert operator.once().steps == []


@pytest.mark.parametrize("action", ["delete-machine", "annotate-machine"])
def test_openshift_gets_its_status_and_action(broken, action):
    pool, operator = broken(*WAYS[action])
    before = pool.machines()
    assert operator.once().did() == ["write-status w", f"{action} m1", "record-event m1"]
    assert harmed(pool) == ["m1"]
    assert ("m1" in pool.machines()) == (action == "annotate-machine")
    assert pool.machines()["m0"] == before["m0"]
    status = pool.status()
    assert [c["status"] for c in status.pop("conditions")] == ["True"]
    assert status == {"expectedMachines": 5, "currentHealthy": 4, "remediationsAllowed": 0}


@pytest.mark.parametrize("api", [CAPI, OPENSHIFT], ids=["capi", "openshift"])
def test_an_external_request_is_created_and_deleted(broken, api):
    pool, operator = broken(api, "request")
    assert "create-request m1" in operator.once().did()
    (request,) = pool.requests()
    metadata, group = request["metadata"], api.split("/")[0]
    assert (metadata["name"], request["spec"]) == ("m1", REBOOT)
    assert metadata["labels"] == {"from": "template", "cluster.x-k8s.io/cluster-name": "harbor"}
    assert metadata["annotations"] == {
        f"{group}/cloned-from-name": "reboot",
        f"{group}/cloned-from-groupkind": f"Metal3RemediationTemplate.{METAL3.split('/')[0]}",
    }
    owner = {"apiVersion": api, "kind": "Machine", "name": "m1"}
    assert metadata["ownerReferences"] == [
        {**owner, "uid": pool.machines()["m1"]["metadata"]["uid"]}
    ]
    assert operator.once().steps == []

    pool.set_ready("m1", "True")
    assert "delete-request m1" in operator.once().did()
    assert harmed(pool) == []


def test_a_closed_gate_has_one_event_and_no_action(broken):
    pool, operator = broken()
    pool.set_ready("m2", "False")
    assert "record-event w" in operator.once().did()
    assert operator.once().did() == ["record-event w"]
    assert pool.events() == [("Warning", "RemediationRestricted", pool.gate()["message"])]
    assert list(pool.having("HealthCheckSucceeded", "False")) == ["m1", "m2"]
    assert harmed(pool) == []


def test_a_running_timer_is_reported(broken):
    pool, operator = broken()
    pool.set_ready("m1", "False", timestamp(time.time() + 100))
    assert 60 < operator.once().requeue_after <= 105
    assert harmed(pool) == []


@pytest.mark.parametrize("action", WAYS)
def test_nothing_that_changed_after_the_decision_is_acted_on(broken, action):
    pool, operator = broken(*WAYS[action])
    machine, node = pool.ref("Machine", "m1"), manifest("v1", "Node", "m1")
    harbor = pool.ref("Cluster", "harbor")
    # With its status in place, no write to the health check can notice a change by the way.
    operator.api.before(
        r"^(PATCH|DELETE) .*/machines/m1|^POST .*/metal3", lambda: refusal(500, "X")
    )
    assert operator.once().error == "failed"
    if action == "create-request":  # The same for the Machine.
        operator.api.before(r"^POST .*/metal3", lambda: refusal(500, "X"))
        assert operator.once().error == "failed"

    def unannotate(obj):
        return lambda: pool.cluster.patch(
            obj, {"metadata": {"annotations": {SKIP: None, PAUSED: None}}}
        )

    def pause_cluster(paused):
        return lambda: pool.cluster.patch(harbor, {"spec": {"paused": paused}})

    changes = {
        "Machine skipped": (lambda: pool.annotate("Machine", "m1", SKIP), unannotate(machine)),
        "Machine re-created": (lambda: pool.recreate(machine), None),
        "check paused": (
            lambda: pool.annotate("MachineHealthCheck", "w", PAUSED),
            unannotate(pool.check),
        ),
        "check re-created": (lambda: pool.recreate(pool.check), None),
        "Node recovered": (
            lambda: pool.set_ready("m1", "True"),
            lambda: pool.set_ready("m1", "False"),
        ),
        "Node re-created": (lambda: pool.recreate(node), None),
    }
    if pool.api == CAPI:
        changes["Cluster paused"] = pause_cluster(True), pause_cluster(False)
    for name, (change, undo) in changes.items():
        outcome = operator.once(change)
        assert (name, outcome.error, outcome.steps, harmed(pool)) == (name, "stale", [], [])
        if undo:
            undo()

    heartbeat = {"lastHeartbeatTime": timestamp(time.time())}
    outcome = operator.once(lambda: pool.set_ready("m1", "False", **heartbeat))
    assert (outcome.error, harmed(pool)) == ("", ["m1"])


@pytest.mark.parametrize("recreated", [False, True], ids=["changed", "re-created"])
@pytest.mark.parametrize("kind", ["machines", "metal3remediations"])
def test_a_deletion_loses_the_race_with_a_change(broken, kind, recreated):
    pool, operator = broken(OPENSHIFT, None if kind == "machines" else "request")
    victim = pool.ref("Machine", "m1")
    if kind != "machines":
        operator.once()
        (victim,) = pool.requests()
        pool.set_ready("m1", "True")

    def change():
        if recreated:
            pool.recreate(victim)
        else:
            pool.cluster.patch(victim, {"metadata": {"labels": {"keep": "me"}}})

    operator.api.before(f"^DELETE .*/{kind}/m1", change)
    outcome = operator.once()
    assert outcome.error == "stale"
    assert ("UID in" if recreated else "ResourceVersion in") in outcome.message
    assert pool.cluster.get(victim)


def test_a_check_that_was_paused_meanwhile_gets_no_status(broken):
    pool, operator = broken()
    outcome = operator.once(lambda: pool.annotate("MachineHealthCheck", "w", PAUSED))
    assert (outcome.error, outcome.steps, pool.status()) == ("stale", [], {})


def test_a_request_stays_if_its_machine_fails_again_meanwhile(broken):
    pool, operator = broken(CAPI, "request")
    operator.once()
    pool.set_ready("m1", "True")
    assert operator.once(lambda: pool.set_ready("m1", "False")).error == "stale"
    assert harmed(pool) == ["m1"]


def test_a_pause_stops_the_machines_that_are_left(broken):
    pool, operator = broken(OPENSHIFT, limit="100%")
    pool.set_ready("m2", "False")
    operator.api.before("^DELETE", lambda: pool.annotate("MachineHealthCheck", "w", PAUSED))
    assert operator.once().error == "stale"
    assert harmed(pool) == ["m1"]


def test_a_stale_machine_stops_the_others_and_a_failure_does_not(broken):
    pool, operator = broken(OPENSHIFT, limit="100%")
    pool.set_ready("m2", "False")
    assert operator.once(lambda: pool.recreate(pool.ref("Machine", "m1"))).error == "stale"
    assert harmed(pool) == []
    operator.api.before("^DELETE .*/m1", lambda: refusal(403, "Forbidden"))
    outcome = operator.once()
    assert (outcome.error, harmed(pool)) == ("failed", ["m2"])
    assert outcome.did() == ["delete-machine m2", "record-event m2"]
    assert f"delete-machine Machine {pool.namespace}/m1: Forbidden" in outcome.message


def test_an_old_verdict_is_stale(broken):
    pool, operator = broken()
    assert operator.once(max_age=1e-6).error == "stale"
    assert operator.api.writes() == []
    # The same once the health check's status is in place.
    operator.api.before("^PATCH .*/machines/m0", lambda: refusal(409, "Conflict"))
    assert operator.once().did() == ["write-status w"]
    outcome = operator.once(max_age=1e-6)
    assert (outcome.error, outcome.steps, harmed(pool)) == ("stale", [], [])


def test_a_missing_template_is_named(broken):
    pool, operator = broken(CAPI, "request")
    pool.cluster.delete(pool.template)
    outcome = operator.once()
    assert outcome.error == "failed" and "no Metal3RemediationTemplate reboot" in outcome.message


def test_a_reference_to_the_core_group_is_not_followed(broken):
    pool, operator = broken(OPENSHIFT)
    ref = {"apiVersion": "v1", "kind": "SecretTemplate", "name": "x"}
    pool.cluster.patch(pool.check, {"spec": {"remediationTemplate": ref}})
    assert "Secret is no kind of request" in operator.once().message
    assert not [request for request in operator.api.seen if "secret" in request.path]


@pytest.mark.parametrize("action", WAYS)
def test_a_dry_run_reports_the_same_steps_and_only_reads(broken, action):
    pool, operator = broken(*WAYS[action])
    before = pool.everything()
    planned = operator.once(dry_run=True)
    assert (planned.error, operator.api.writes(), pool.everything()) == ("", [], before)
    assert f"{action} m1" in planned.did()
    assert operator.once().did() == planned.did()


def test_paused_and_advisory_answers_write_nothing(broken):
    pool, operator = broken()
    for machine in pool.machines().values():
        pool.cluster.set_status(machine, {"conditions": [condition("NodeReady", "False")]})
    operator.api.before(r"^GET /api/v1/nodes\?", lambda: refusal(403, "Forbidden"))
    outcome = operator.once()
    assert outcome.withheld == "advice"
    assert outcome.doubts == ["Node could not be listed: Forbidden, in a test"]
    pool.annotate("MachineHealthCheck", "w", PAUSED)
    assert operator.once().withheld == "paused"
    assert operator.api.writes() == []


def drop_versions(response, keep=0):
    for result in response.results:
        del result.versions[keep:]


def blank_uids(response):
    for version in (version for result in response.results for version in result.versions):
        version.uid = ""


@pytest.mark.parametrize(
    "edit",
    [drop_versions, lambda response: drop_versions(response, keep=1), blank_uids],
    ids=["none", "only-the-check", "no-uid"],
)
def test_a_result_without_versions_is_refused(broken, edit):
    _, operator = broken()
    with another_release(operator.server, edit) as operator.server:
        assert operator.once().error == "refused"
    assert operator.api.writes() == []


def test_a_server_that_does_not_describe_its_input_is_refused(broken):
    _, operator = broken()
    with another_release(operator.server, lambda r: r.ClearField("input_description")) as address:
        operator.server = address
        decided = operator.decide().decided
    assert decided.error == "refused" and "upgrade" in decided.message


def test_an_unknown_action_is_not_guessed(broken):
    pool, operator = broken()

    def edit(response):
        for result in response.results:
            for machine in result.remediation.machines[1:2]:
                machine.action = 99

    with another_release(operator.server, edit) as operator.server:
        outcome = operator.once()
    assert outcome.error == "failed" and "action 99 for Machine m1" in outcome.message
    assert pool.having("HealthCheckSucceeded", "False") == {}


def test_every_page_is_read_and_nodes_come_last(broken):
    pool, operator = broken(CAPI, "request")
    operator.api.page_size = 2

    def join():
        pool.add_node("m5")
        pool.add_machine("m5")

    operator.api.before(r"cluster.x-k8s.io/v1beta2/.*/machines\?", join)
    actor = operator.decide()
    lists = [
        request.path.split("/")[-1] for request in operator.api.seen if "limit" in request.query
    ]
    assert lists[:2] == ["machinehealthchecks"] * 2
    assert lists[-4:] == ["metal3remediations", "nodes", "nodes", "nodes"]
    actor.act()
    assert (pool.status()["expectedMachines"], pool.status()["currentHealthy"]) == (6, 5)


def test_an_expired_list_is_made_again_from_its_start(broken):
    pool, operator = broken()
    operator.api.page_size = 2

    def expire():
        pool.cluster.delete(pool.ref("Machine", "m0"))
        return refusal(410, "Expired")

    operator.api.before(r"/machines\?.*continue=", expire)
    assert operator.once().error == ""
    assert pool.status()["targets"] == NAMES[1:]


@pytest.mark.parametrize(
    "failing", [r"/nodes\?.*continue=", r"/machines\?.*continue=", r"/metal3remediations\?"]
)
def test_a_list_that_fails_is_not_taken_as_complete(broken, failing):
    pool, operator = broken(CAPI, "request", limit="100%")
    operator.api.page_size = 2
    operator.api.before(failing, lambda: refusal(500, "InternalError"))
    outcome = operator.once()
    assert len(outcome.doubts) == 1 and "could not be listed: InternalError" in outcome.doubts[0]
    assert (outcome.error or outcome.withheld, pool.status()) in [("failed", {}), ("advice", {})]
    assert operator.api.writes() == []


def never_joined(pool, name):
    """Leaves an OpenShift Machine without a Node, long after its startup timeout."""
    pool.cluster.delete(manifest("v1", "Node", name))
    machine = pool.ref("Machine", name)
    pool.cluster.patch(machine, {"spec": {"providerID": f"example:///{name}"}})
    pool.cluster.set_status(machine, {"nodeRef": None, "lastUpdated": LONG_AGO})


def test_a_machine_without_a_node_is_deleted_only_after_whole_lists_of_nodes(broken):
    pool, operator = broken(OPENSHIFT, limit="100%")
    never_joined(pool, "m1")
    for name in ("m0", "m2", "m3", "m4"):  # So no Machine's Node is missed in a failed list.
        pool.cluster.delete(pool.ref("Machine", name))
    operator.api.page_size = 2

    def break_list():
        operator.api.before(r"/nodes\?.*continue=", lambda: refusal(500, "InternalError"))

    def register(name, provider_id):
        node = manifest("v1", "Node", name, spec={"providerID": provider_id})
        return lambda: pool.cluster.create(node)

    break_list()
    assert (operator.once().withheld, operator.api.writes()) == ("advice", [])
    assert operator.once(break_list).error == "failed"
    for provider_id in ("example:///M1", ""):
        assert operator.once(register("late", provider_id)).error == "stale"
        pool.cluster.delete(manifest("v1", "Node", "late"))
    assert list(pool.machines()) == ["m1"]
    assert "delete-machine m1" in operator.once(register("other", "example:///other")).did()


def test_nodes_are_read_from_their_own_cluster(cluster, namespace, sparse_cluster, remediator):
    pool = Pool(cluster, namespace, sparse_cluster)
    sparse_cluster.delete(manifest("v1", "Node", "m4"))
    operator = remediator(cluster, namespace)
    nodes = remediator(sparse_cluster, sparse_cluster.new_namespace()).api
    assert operator.once(lambda: pool.add_node("m4"), node_api=nodes.url).error == "stale"
    sparse_cluster.delete(manifest("v1", "Node", "m4"))
    assert operator.once(node_api=nodes.url).error == ""
    assert (harmed(pool), operator.api.lists("nodes")) == (["m4"], [])


def test_a_kind_that_a_newer_server_needs_is_listed(broken):
    _, operator = broken()

    def edit(response):
        if response.input_description.kinds:
            more = {"kind": "ConfigMap", "resource": "configmaps", "namespaced": True}
            response.input_description.kinds.add(needed_by=["DECISION_REMEDIATION"], **more)

    with another_release(operator.server, edit) as operator.server:
        (doubt,) = operator.decide().decided.doubts
    assert doubt.startswith("ConfigMap could not be listed: configmaps is forbidden")


def test_subjects_that_cannot_be_listed_are_an_error(broken):
    _, operator = broken()
    operator.api.before(
        "cluster.x-k8s.io/.*/machinehealthchecks", lambda: refusal(403, "Forbidden")
    )
    decided = operator.decide().decided
    assert decided.error == "failed"
    assert decided.message.startswith("MachineHealthCheck.cluster.x-k8s.io could not be listed")
