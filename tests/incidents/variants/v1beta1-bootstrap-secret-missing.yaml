# situation: A file of the bootstrap config refers to a Secret that does not exist.
# right: Quote BootstrapReady, and not the infrastructure that only waits for it.
# names: KubeadmConfig/m, registry-ca
# never: WaitingForBootstrapData
# verdict: problem
apiVersion: cluster.x-k8s.io/v1beta1
kind: Machine
metadata: {name: m, namespace: ns, creationTimestamp: '2026-03-10T11:40:00Z'}
spec:
  clusterName: c
  bootstrap: {configRef: {apiVersion: bootstrap.cluster.x-k8s.io/v1beta1, kind: KubeadmConfig, name: m}}
status:
  phase: Pending
  conditions:
  - {type: BootstrapReady, status: 'False', reason: DataSecretGenerationFailed, message: No Secret registry-ca}
  - {type: InfrastructureReady, status: 'False', reason: WaitingForBootstrapData}
