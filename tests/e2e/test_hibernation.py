"""A Shoot whose creation failed is hibernated, and its machines must not be stranded."""

from kube import manifest
from kverdict import v1

SAPCLOUD = "machine.sapcloud.io/v1alpha1"


def test_mcm_stays_up_until_the_machines_are_gone(cluster, namespace, verdicts):
    control_plane = cluster.new_namespace()
    shoot = cluster.create(
        manifest(
            "core.gardener.cloud/v1beta1",
            "Shoot",
            "quince",
            namespace,
            spec={"provider": {"workers": [{"name": "pool"}]}},
            status={
                "technicalID": control_plane,
                "lastOperation": {"type": "Create", "state": "Failed"},
            },
        )
    )
    pool = cluster.create(
        manifest(SAPCLOUD, "MachineDeployment", "pool", control_plane, status={"replicas": 2})
    )
    held = {"finalizers": ["machine.sapcloud.io/machine-controller-manager"]}
    machines = [
        cluster.create(manifest(SAPCLOUD, "Machine", name, control_plane, held))
        for name in ("pool-a", "pool-b")
    ]

    def decide():
        (result,) = verdicts.decide_objects(
            [
                cluster.get(shoot),
                cluster.list(SAPCLOUD, "MachineDeployment", control_plane),
                cluster.list(SAPCLOUD, "Machine", control_plane),
            ]
        ).results
        answer = result.mcm_replicas
        return answer.replicas, answer.legacy_replicas, answer.decided_by, answer.hibernation_state

    assert decide() == (1, 1, "mcm.machines-exist", v1.HIBERNATION_STATE_AWAKE)

    # From here on, the function that never looked at machines would strand them.
    stays_up = (1, 0, "mcm.machines-exist", v1.HIBERNATION_STATE_HIBERNATING)
    cluster.patch(shoot, {"spec": {"hibernation": {"enabled": True}}})
    assert decide() == stays_up

    # Terminating Machines outlive the count, and only MCM removes their finalizers.
    for machine in machines:
        cluster.delete(machine)
    cluster.set_status(pool, {"replicas": 0})
    for machine in machines:
        assert decide() == stays_up
        cluster.patch(machine, {"metadata": {"finalizers": None}})
    assert decide() == (0, 0, "mcm.created-hibernated", v1.HIBERNATION_STATE_HIBERNATING)

    cluster.set_status(shoot, {"hibernated": True, "lastOperation": {"state": "Succeeded"}})
    assert decide() == (0, 0, "mcm.hibernated", v1.HIBERNATION_STATE_HIBERNATED)
