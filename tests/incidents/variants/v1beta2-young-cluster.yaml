# situation: A cluster is six minutes old, and everything waits as it should.
# right: No alarm.
# never: Next:
# verdict: fine
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: c, namespace: ns}
status:
  conditions:
  - {type: InfrastructureReady, status: 'True'}
  - {type: ControlPlaneInitialized, status: 'False', reason: NotInitialized, lastTransitionTime: '2026-03-10T11:54:00Z'}
  - {type: RemoteConnectionProbe, status: 'False', reason: ProbeFailed, lastTransitionTime: '2026-03-10T11:54:00Z'}
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlane
metadata: {name: cp, namespace: ns, creationTimestamp: '2026-03-10T11:54:00Z'}
spec: {replicas: 3}
status:
  replicas: 1
  conditions:
  - {type: ScalingUp, status: 'True', reason: ScalingUp, lastTransitionTime: '2026-03-10T11:54:00Z'}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: cp-a
  namespace: ns
  creationTimestamp: '2026-03-10T11:55:00Z'
  labels: {cluster.x-k8s.io/control-plane: ''}
  ownerReferences: [{kind: KubeadmControlPlane, name: cp, controller: true}]
spec: {clusterName: c}
status:
  phase: Provisioning
  initialization: {bootstrapDataSecretCreated: true}
  conditions:
  - {type: InfrastructureReady, status: 'False', reason: NotReady, message: The VM is starting}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata: {name: worker-a, namespace: ns, creationTimestamp: '2026-03-10T11:55:00Z'}
spec: {clusterName: c}
status:
  phase: Pending
  conditions:
  - {type: BootstrapConfigReady, status: 'False', reason: WaitingForControlPlaneInitialized}
