"""A health check with its Machines and Nodes, in each dialect."""

import time

from kube import manifest

CAPI = "cluster.x-k8s.io/v1beta2"
OLD_CAPI = "cluster.x-k8s.io/v1beta1"
OPENSHIFT = "machine.openshift.io/v1beta1"
METAL3 = "infrastructure.cluster.x-k8s.io/v1beta1"
NAMES = ["m0", "m1", "m2", "m3", "m4"]
TIMEOUT_SECONDS = 4
LONG_AGO = "2020-01-01T00:00:00Z"
REBOOT = {"strategy": {"type": "Reboot"}}


def timestamp(seconds):
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


def condition(kind, status, since=LONG_AGO):
    return {"type": kind, "status": status, "reason": "Test", "lastTransitionTime": since}


def condition_of(obj, kind):
    return next((c for c in obj.get("status", {}).get("conditions", []) if c["type"] == kind), {})


class Pool:
    """Five healthy Machines, of which `limit` may be unhealthy, and in Cluster API a ready Cluster.

    `strategy` is None for the built-in one, "request" or "annotation".
    """

    def __init__(self, cluster, namespace, nodes_in=None, api=CAPI, strategy=None, limit="20%"):
        self.cluster, self.namespace, self.api = cluster, namespace, api
        self._nodes_in = nodes_in or cluster
        if api != OPENSHIFT:
            ready = [
                condition(c, "True") for c in ("ControlPlaneInitialized", "InfrastructureReady")
            ]
            cluster.create(self.ref("Cluster", "harbor", spec={}, status={"conditions": ready}))
        for name in NAMES:
            self.add_node(name)
            self.add_machine(name)
        template = {"apiVersion": METAL3, "kind": "Metal3RemediationTemplate", "name": "reboot"}
        self.template = manifest(*template.values(), namespace)
        if strategy == "request":
            content = {"metadata": {"labels": {"from": "template"}}, "spec": REBOOT}
            cluster.create({**self.template, "spec": {"template": content}})
        spec = self._spec(limit, template if strategy == "request" else None)
        external = {"machine.openshift.io/remediation-strategy": "external-baremetal"}
        metadata = {"annotations": external} if strategy == "annotation" else {}
        self.check = cluster.create(self.ref("MachineHealthCheck", "w", metadata, spec=spec))

    def _spec(self, limit, template):
        spec = {"selector": {"matchLabels": {"pool": "workers"}}}
        spec |= {} if self.api == OPENSHIFT else {"clusterName": "harbor"}
        not_ready = {"type": "Ready", "status": "False"}
        if self.api != CAPI:
            spec["unhealthyConditions"] = [{**not_ready, "timeout": f"{TIMEOUT_SECONDS}s"}]
            spec["maxUnhealthy"] = limit
            return spec | ({"remediationTemplate": template} if template else {})
        spec["checks"] = {
            "unhealthyNodeConditions": [not_ready | {"timeoutSeconds": TIMEOUT_SECONDS}]
        }
        spec["remediation"] = {"triggerIf": {"unhealthyLessThanOrEqualTo": limit}}
        spec["remediation"] |= {"templateRef": template} if template else {}
        return spec

    def ref(self, kind, name, metadata=None, **fields):
        return manifest(self.api, kind, name, self.namespace, metadata, **fields)

    def add_node(self, name):
        status = {"conditions": [condition("Ready", "True")]}
        self._nodes_in.create(manifest("v1", "Node", name, status=status))

    def add_machine(self, name):
        owner = {"apiVersion": self.api, "kind": "MachineSet", "name": "workers", "uid": "1"}
        metadata = {
            "labels": {"cluster.x-k8s.io/cluster-name": "harbor", "pool": "workers"},
            "ownerReferences": [{**owner, "controller": True}],
        }
        status = {"nodeRef": {"name": name}, "conditions": [condition("Foreign", "True")]}
        self.cluster.create(self.ref("Machine", name, metadata, status=status))

    def set_ready(self, name, status, since=LONG_AGO, **more):
        conditions = [condition("Ready", status, since) | more]
        self._nodes_in.set_status(manifest("v1", "Node", name), {"conditions": conditions})

    def annotate(self, kind, name, key):
        self.cluster.patch(self.ref(kind, name), {"metadata": {"annotations": {key: ""}}})

    def recreate(self, obj):
        """Replaces an object by one that differs only in its uid and resourceVersion."""
        again = self.cluster.get(obj)
        self.cluster.delete(again)
        del again["metadata"]["uid"], again["metadata"]["resourceVersion"]
        self.cluster.create(again)

    def list(self, kind, api_version=None):
        return self.cluster.list(api_version or self.api, kind, self.namespace)

    def machines(self):
        return {machine["metadata"]["name"]: machine for machine in self.list("Machine")}

    def requests(self):
        return self.list("Metal3Remediation", METAL3)

    def status(self):
        return self.cluster.get(self.check).get("status", {})

    def gate(self):
        return condition_of(self.cluster.get(self.check), "RemediationAllowed")

    def having(self, kind, status):
        """By name, the Machines' conditions of this type and status."""
        found = {name: condition_of(machine, kind) for name, machine in self.machines().items()}
        return {name: c for name, c in found.items() if c.get("status") == status}

    def marked(self):
        return self.having("OwnerRemediated", "False")

    def all_healthy(self):
        return list(self.having("HealthCheckSucceeded", "True")) == NAMES

    def events(self, about="MachineHealthCheck"):
        found = (e for e in self.list("Event", "v1") if e["involvedObject"]["kind"] == about)
        return [(event["type"], event["reason"], event["message"]) for event in found]

    def everything(self):
        return self.list("MachineHealthCheck"), self.machines(), self.list("Event", "v1")
