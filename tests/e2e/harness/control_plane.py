"""An API server with the real workload, quota and disruption controllers and the real scheduler."""

import contextlib
import itertools
import time

import workloads
from kube import Cluster, manifest
from kubelet import Kubelet
from processes import Process, eventually, tool

PATIENCE_SECONDS = 600
# Not the Node lifecycle controller, which would notice that no kubelet renews a lease.
CONTROLLERS = (
    "deployment",
    "replicaset",
    "statefulset",
    "daemonset",
    "resourcequota",
    "disruption",
)
HEARTBEAT = "heartbeat"


class ControlPlane(Cluster):
    """Workloads get Pods, which run on the Nodes of `add_node`. Call `settle`, then look.

    The namespace and the Node named `heartbeat` are its own. Nothing collects garbage.
    """

    def __enter__(self):
        super().__enter__()
        with contextlib.ExitStack() as stack:
            stack.enter_context(self._stack)
            self._programs = [self._start_controllers(), self._start("kube-scheduler")]
            for program in self._programs:
                stack.callback(program.stop, grace=0)
            self._kubelet = stack.enter_context(Kubelet(self))
            self._beats = itertools.count(1)
            self._create_heartbeat()
            self._stack = stack.pop_all()
        return self

    def add_node(self, name, allocatable, labels=None, taints=()):
        room = {"pods": "1000", **allocatable}
        ready = [{"type": "Ready", "status": "True"}]
        status = {"capacity": room, "allocatable": room, "conditions": ready}
        metadata = {"labels": {"kubernetes.io/hostname": name, **(labels or {})}}
        node = self.create(manifest("v1", "Node", name, metadata=metadata, status=status))
        # Admission taints every new Node as not ready.
        return self.patch(node, {"spec": {"taints": list(taints)}})

    def settle(self):
        """Returns once the controllers and the scheduler have done all that they can.

        A rollout that is stuck looks like one that is slow, so no delay could tell them apart.
        But each controller has one worker, which takes its queue in order: when a heartbeat has
        passed through them all and nothing else has changed, nothing else was waiting.
        """
        deadline = time.monotonic() + PATIENCE_SECONDS
        state, quiet_beats = None, 0
        while quiet_beats < 2:
            assert time.monotonic() < deadline, "the cluster does not come to rest"
            self._beat()
            previous, state = state, self._observe_and_retry()
            quiet_beats = quiet_beats + 1 if state == previous else 0

    def _observe_and_retry(self):
        """A controller that was refused a Pod backs off for ever longer. Any write ends that."""
        state = {}
        for kind in ("ReplicaSet", "StatefulSet", "DaemonSet"):
            for owner in self._others("apps/v1", kind):
                wanted, status = workloads.wanted_pods(owner), owner["status"]
                state[owner["metadata"]["uid"]] = wanted, status
                if status.get("replicas", status.get("currentNumberScheduled")) != wanted or (
                    kind == "DaemonSet" and status.get("updatedNumberScheduled", 0) != wanted
                ):
                    annotations = {"example.com/retry": str(next(self._beats))}
                    self.patch(owner, {"metadata": {"annotations": annotations}})
        for kind in ("Pod", "ResourceQuota"):
            state.update({o["metadata"]["uid"]: o["status"] for o in self._others("v1", kind)})
        return state

    def _others(self, api_version, kind):
        return [o for o in self.list(api_version, kind) if o["metadata"]["namespace"] != HEARTBEAT]

    def _create_heartbeat(self):
        self.request("POST", "/api/v1/namespaces", manifest("v1", "Namespace", HEARTBEAT))
        taint = {"key": HEARTBEAT, "effect": "NoSchedule"}
        self.add_node(HEARTBEAT, {"cpu": "1m", "memory": "1Mi"}, {HEARTBEAT: "yes"}, [taint])
        # `add_node` leaves it to `remove_cluster_scoped`, but it has to outlive each test.
        self._cluster_scoped.clear()
        idle = {"containers": [workloads.container("app")], "nodeSelector": {HEARTBEAT: "yes"}}
        pod_spec = {**idle, "tolerations": [taint], "terminationGracePeriodSeconds": 0}
        self._pulse = self.create(workloads.workload("Deployment", "pulse", HEARTBEAT, pod_spec, 0))
        self._idlers = [
            self.create(workloads.workload(kind, "idle", HEARTBEAT, idle, replicas=0))
            for kind in ("StatefulSet", "DaemonSet")
        ]
        selector = {"selector": self._pulse["spec"]["selector"], "minAvailable": 1}
        self._budget = self.create(
            manifest("policy/v1", "PodDisruptionBudget", "pulse", HEARTBEAT, spec=selector)
        )
        self._quota = self.create(workloads.quota(HEARTBEAT, {"pods": "1"}, {"pods": "0"}))

    def _beat(self):
        """One Pod comes and goes. The quota admits it only once it has let go of the last."""
        self.patch(self._pulse, {"spec": {"replicas": 1}})
        self._wait_for_status(self._pulse, availableReplicas=1)
        self._wait_for_status(self._budget, currentHealthy=1)
        self.patch(self._pulse, {"spec": {"replicas": 0}})
        self._wait_for_status(self._pulse, availableReplicas=None)
        self._wait_for_status(self._budget, currentHealthy=0)
        self._wait_for_status(self._quota, used={"pods": "0"})
        for idler in self._idlers:
            changed = self.patch(idler, {"spec": {"minReadySeconds": next(self._beats)}})
            self._wait_for_status(idler, observedGeneration=changed["metadata"]["generation"])

    def _wait_for_status(self, obj, **fields):
        def reached():
            self._kubelet.check()
            for program in self._programs:
                program.check()
            status = self.get(obj)["status"]
            return all(status.get(key) == value for key, value in fields.items())

        eventually(reached, f"the heartbeat's {obj['kind']} to have {fields}", PATIENCE_SECONDS)

    def _start_controllers(self):
        return self._start(
            "kube-controller-manager",
            f"--controllers={','.join(CONTROLLERS)}",
            *(
                f"--concurrent-{queue}-syncs=1"
                for queue in ("deployment", "replicaset", "statefulset", "daemonset")
            ),
            "--concurrent-resource-quota-syncs=1",
        )

    def _start(self, name, *flags):
        command = [
            tool(name),
            f"--kubeconfig={self.kubeconfig}",
            # It listens on no port.
            "--secure-port=0",
            "--leader-elect=false",
            "--kube-api-qps=1000",
            "--kube-api-burst=1000",
            *flags,
        ]
        return Process(command, self._directory / f"{name}.log")
