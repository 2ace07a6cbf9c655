# situation: The Machine only says that its infrastructure is not ready; the provider's object says why.
# right: Quote the OpenStackMachine.
# names: OpenStackMachine/m-x7, Quota exceeded for cores
# verdict: problem
apiVersion: cluster.x-k8s.io/v1beta1
kind: Machine
metadata: {name: m, namespace: ns, creationTimestamp: '2026-03-10T11:40:00Z'}
spec:
  clusterName: c
  infrastructureRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: OpenStackMachine, name: m-x7}
status:
  phase: Provisioning
  bootstrapReady: true
  conditions:
  - {type: InfrastructureReady, status: 'False', severity: Info, reason: WaitingForInfrastructure}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: OpenStackMachine
metadata: {name: m-x7, namespace: ns}
status:
  conditions:
  - {type: InstanceReady, status: 'False', severity: Error, reason: InstanceCreateFailed, message: Quota exceeded for cores}
