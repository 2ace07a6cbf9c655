"""A Machine of each dialect is walked through its life on the API server."""

import base64

from kubernetes import client, config

from kube import manifest
from kverdict import v1
from processes import run, tool

HOST = "worker-7.example.internal"
PROVIDER_ID = "example:///worker-7"
BOOTSTRAPPER = "system:serviceaccount:openshift-machine-config-operator:node-bootstrapper"


def step_of(decisions):
    (result,) = decisions.results
    answer = result.machine_phase
    waiting = v1.WaitingFor.Name(answer.waiting_for).removeprefix("WAITING_FOR_")
    return answer.phase_name, waiting, *answer.blocking_hooks


def conditions(**statuses):
    return {"conditions": [{"type": key, "status": value} for key, value in statuses.items()]}


def request_certificate(cluster, directory, host):
    """Files a kubelet's first CSR. The API server takes `spec.username` from the caller."""
    pem = run(
        *(tool("openssl"), "req", "-new", "-nodes", "-keyout", directory / "kubelet.key"),
        *("-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"),
        *("-subj", f"/O=system:nodes/CN=system:node:{host}"),
    )
    spec = {
        "signerName": "kubernetes.io/kube-apiserver-client-kubelet",
        "usages": ["digital signature", "client auth"],
        "request": base64.b64encode(pem.encode()).decode(),
    }
    csr = manifest("certificates.k8s.io/v1", "CertificateSigningRequest", host, spec=spec)
    with cluster.acting_as(BOOTSTRAPPER):
        cluster.create(csr)


def test_openshift_machine(cluster, namespace, verdicts, tmp_path):
    api = config.new_client_from_config(str(cluster.kubeconfig))
    machine = cluster.create(
        manifest(
            "machine.openshift.io/v1beta1",
            "Machine",
            "worker-7",
            namespace,
            metadata={
                "labels": {"machine.openshift.io/cluster-api-cluster": "quince"},
                "finalizers": ["machine.machine.openshift.io", "example.com/inventory"],
            },
            spec={
                "providerSpec": {"value": {"size": "small"}},
                "lifecycleHooks": {
                    "preDrain": [{"name": "move-leader", "owner": "test"}],
                    "preTerminate": [{"name": "back-up", "owner": "test"}],
                },
            },
        )
    )

    def step():
        # The items of the official client's lists are models with no kind.
        nodes = client.CoreV1Api(api).list_node().items
        csrs = client.CertificatesV1Api(api).list_certificate_signing_request().items
        return step_of(verdicts.decide_objects([cluster.get(machine), nodes, csrs]))

    assert step() == ("Provisioning", "INSTANCE")

    cluster.patch(machine, {"spec": {"providerID": PROVIDER_ID}})
    addresses = [{"type": "InternalDNS", "address": HOST}]
    cluster.set_status(machine, {"addresses": addresses, **conditions(InstanceExists="True")})
    assert step() == ("Provisioned", "NODE")

    # Another host's Node and CSR show that the lists were looked at.
    cluster.create(manifest("v1", "Node", "other"))
    request_certificate(cluster, tmp_path, "other.example.internal")
    assert step() == ("Provisioned", "IGNITION")
    request_certificate(cluster, tmp_path, HOST)
    assert step() == ("Provisioned", "CSR_APPROVAL")
    cluster.kubectl("certificate", "approve", HOST)
    assert step() == ("Provisioned", "NODE_REGISTRATION")
    node = cluster.create(manifest("v1", "Node", HOST, spec={"providerID": PROVIDER_ID}))
    assert step() == ("Provisioned", "NODE_LINK")
    cluster.set_status(machine, {"nodeRef": {"name": HOST}})
    assert step() == ("Running", "NOTHING")

    cluster.delete(machine)
    assert step() == ("Deleting", "PRE_DRAIN_HOOK", "move-leader")
    cluster.patch(machine, {"spec": {"lifecycleHooks": {"preDrain": None}}})
    assert step() == ("Deleting", "DRAIN")
    cluster.set_status(machine, conditions(InstanceExists="True", Drained="True"))
    assert step() == ("Deleting", "PRE_TERMINATE_HOOK", "back-up")
    cluster.patch(machine, {"spec": {"lifecycleHooks": None}})
    assert step() == ("Deleting", "INSTANCE_REMOVAL")
    gone = {"type": "InstanceExists", "status": "False", "reason": "InstanceMissing"}
    cluster.set_status(machine, {"conditions": [gone, {"type": "Drained", "status": "True"}]})
    assert step() == ("Deleting", "NODE_REMOVAL")
    cluster.delete(node)
    assert step() == ("Deleting", "FINALIZERS")


def test_cluster_api_machine(cluster, namespace, verdicts):
    hook = "pre-drain.delete.hook.machine.cluster.x-k8s.io/move-leader"
    metadata = {"finalizers": ["machine.cluster.x-k8s.io"], "annotations": {hook: "test"}}
    machine = cluster.create(
        manifest(
            "cluster.x-k8s.io/v1beta2",
            "Machine",
            "worker-7",
            namespace,
            metadata,
            spec={"clusterName": "quince"},
        )
    )

    def step():
        return step_of(verdicts.decide_objects(cluster.get(machine)))

    assert step() == ("Pending", "BOOTSTRAP_DATA")
    cluster.set_status(machine, {"initialization": {"bootstrapDataSecretCreated": True}})
    assert step() == ("Provisioning", "INSTANCE")
    cluster.patch(machine, {"spec": {"providerID": PROVIDER_ID}})
    assert step() == ("Provisioned", "INSTANCE")
    cluster.set_status(machine, {"initialization": {"infrastructureProvisioned": True}})
    assert step() == ("Provisioned", "NODE")
    cluster.set_status(machine, {"nodeRef": {"name": HOST}})
    assert step() == ("Running", "NOTHING")
    cluster.set_status(machine, conditions(Updating="True"))
    assert step() == ("Running", "NOTHING")  # Without the annotation, the condition is stale.
    updating = {"in-place-updates.internal.cluster.x-k8s.io/update-in-progress": ""}
    cluster.patch(machine, {"metadata": {"annotations": updating}})
    assert step() == ("Updating", "UPDATE")

    cluster.delete(machine)
    assert step() == ("Deleting", "PRE_DRAIN_HOOK", hook)
    cluster.patch(machine, {"metadata": {"annotations": None}})
    assert step() == ("Deleting", "DRAIN")
    for reason, waiting in [
        ("WaitingForVolumeDetach", "VOLUME_DETACH"),
        ("WaitingForInfrastructureDeletion", "INSTANCE_REMOVAL"),
        ("WaitingForBootstrapDeletion", "BOOTSTRAP_REMOVAL"),
        ("DeletingNode", "NODE_REMOVAL"),
        ("DeletionCompleted", "FINALIZERS"),
    ]:
        deleting = {"type": "Deleting", "status": "True", "reason": reason}
        cluster.set_status(machine, {"conditions": [deleting]})
        assert step() == ("Deleting", waiting)
