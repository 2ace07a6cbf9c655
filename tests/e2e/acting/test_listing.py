"""Listing for the decisions that no helper carries out: MCM replicas and a Machine's phase."""

import pytest
import yaml

from api_proxy import refusal
from kube import manifest
from kverdict import v1
from pools import NAMES, Pool

SAPCLOUD = "machine.sapcloud.io/v1alpha1"
RBAC = "rbac.authorization.k8s.io"


@pytest.fixture
def reader(operator, cluster, namespace, tmp_path):
    """Gives an operator for a decision, who may list everything and write nothing."""
    name = "kverdict-reader"
    rule = {"apiGroups": ["*"], "resources": ["*"], "verbs": ["list"]}
    role = {"apiGroup": RBAC, "kind": "ClusterRole", "name": name}
    account = {"kind": "ServiceAccount", "name": name, "namespace": "default"}
    rights = [
        manifest("v1", "ServiceAccount", name, "default"),
        manifest(f"{RBAC}/v1", "ClusterRole", name, rules=[rule]),
        manifest(f"{RBAC}/v1", "ClusterRoleBinding", name, roleRef=role, subjects=[account]),
    ]
    file = tmp_path / "rbac.yaml"
    file.write_text(yaml.safe_dump_all(rights))
    return lambda decision: operator(decision, file, cluster, namespace)


@pytest.fixture
def hibernated_with_a_machine(cluster, namespace):
    """A Shoot whose one Machine, in another namespace, is all that keeps MCM up."""
    control_plane = cluster.new_namespace()
    spec = {"hibernation": {"enabled": True}, "provider": {"workers": [{"name": "pool"}]}}
    status = {"technicalID": control_plane, "lastOperation": {"type": "Create", "state": "Failed"}}
    shoot = ("core.gardener.cloud/v1beta1", "Shoot", "quince", namespace)
    cluster.create(manifest(*shoot, spec=spec, status=status))
    cluster.create(
        manifest(SAPCLOUD, "MachineDeployment", "pool", control_plane, status={"replicas": 0})
    )
    return cluster.create(manifest(SAPCLOUD, "Machine", "pool-a", control_plane))


def test_a_shoots_machines_are_found_in_its_control_plane(
    reader, cluster, hibernated_with_a_machine
):
    operator = reader(v1.DECISION_MCM_REPLICAS)
    decided = operator.decide().decided
    assert (decided.doubts, decided.rules["quince"][0]) == ([], "mcm.machines-exist")
    cluster.delete(hibernated_with_a_machine)
    assert operator.decide().decided.rules["quince"][0] == "mcm.created-hibernated"


def test_machines_that_cannot_be_listed_do_not_stop_mcm(reader, hibernated_with_a_machine):
    operator = reader(v1.DECISION_MCM_REPLICAS)
    machines = r"GET /apis/machine.sapcloud.io/v1alpha1/machines\b"
    operator.api.before(machines, lambda: refusal(403, "Forbidden"))
    decided = operator.decide().decided
    (doubt,) = decided.doubts
    assert "Machine" in doubt
    assert "mcm.created-hibernated" not in decided.rules.get("quince", [])


def test_a_machines_node_is_listed_last_and_its_trouble_named(reader, cluster, namespace):
    Pool(cluster, namespace).set_ready("m1", "False")
    operator = reader(v1.DECISION_MACHINE_PHASE)
    decided = operator.decide().decided
    assert (decided.doubts, sorted(decided.rules)) == ([], sorted(NAMES))
    # Without the health checks, it would seem that nothing is going to replace it.
    trouble = set(decided.rules["m1"]) - set(decided.rules["m2"])
    assert trouble == {"cause.node-unhealthy", "cause.unhealthy", "owner.unobserved"}
    assert operator.api.seen[-1] == operator.api.lists("nodes")[-1]
