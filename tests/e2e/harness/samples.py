"""One small typed request for each decision, and a Machine, with answers that are easy to check."""

import datetime

from kube import manifest
from kverdict import v1

NOW = datetime.datetime(2026, 5, 4, 12, 0, tzinfo=datetime.timezone.utc)

BLOCKED_REMEDIATION = v1.EvaluateRemediationRequest(
    policy=v1.RemediationPolicy(max_unhealthy="40%"),
    counts=v1.RemediationCounts(total=5, unhealthy=3),
)
HIBERNATING_SHOOT = v1.ComputeMcmReplicasRequest(
    hibernation_enabled=True, machines=v1.ShootMachines(deployment_replicas=2)
)
RUNNING_MACHINE = v1.DeriveMachinePhaseRequest(
    openshift=v1.OpenShiftPhaseFacts(), provider_id="example:///a", node_name="a"
)
OVERSIZED_WORKLOAD = v1.ExplainRestrictionsRequest(
    kind=v1.WORKLOAD_KIND_DEPLOYMENT,
    containers=[
        v1.WorkloadContainer(
            name="app",
            role=v1.CONTAINER_ROLE_ORDINARY,
            resources=v1.WorkloadContainer.Resources(requests={"cpu": "1"}),
            recommended=v1.ResourceValues(cpu_request="250m"),
        )
    ],
)
ALL = [BLOCKED_REMEDIATION, HIBERNATING_SHOOT, RUNNING_MACHINE, OVERSIZED_WORKLOAD]
NEGATIVE_COUNT = v1.ComputeMcmReplicasRequest(machines=v1.ShootMachines(machine_objects=-1))


def machine(name, namespace="fleet", padding=0, **status):
    """Returns a Provisioned Machine, unless `status` says more."""
    metadata = {"labels": {"example.com/padding": "x" * padding}}  # Labels are read, and so sent.
    spec = {"providerID": f"example:///{name}"}
    return manifest(
        "machine.openshift.io/v1beta1",
        "Machine",
        name,
        namespace,
        metadata,
        spec=spec,
        status=status,
    )
