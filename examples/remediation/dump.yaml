# Why is worker-b not replaced? Its Node has been unreachable for 42 minutes, and the health check
# may remediate 40% of its three machines, which is one. But worker-c, which was added four minutes
# ago and is still booting, counts against that limit too.
#
#   kverdict explain -f examples/remediation/dump.yaml --now 2026-03-10T12:00:00Z
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineHealthCheck
metadata: {name: workers, namespace: shop, generation: 1}
spec:
  clusterName: prod
  selector:
    matchLabels: {pool: workers}
  checks:
    nodeStartupTimeoutSeconds: 600
    unhealthyNodeConditions:
      - {type: Ready, status: "False", timeoutSeconds: 300}
      - {type: Ready, status: Unknown, timeoutSeconds: 300}
  remediation:
    triggerIf: {unhealthyLessThanOrEqualTo: 40%}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: prod, namespace: shop}
status:
  conditions:
    - {type: InfrastructureReady, status: "True", lastTransitionTime: "2026-02-02T09:00:00Z"}
    - {type: ControlPlaneInitialized, status: "True", lastTransitionTime: "2026-02-02T09:06:00Z"}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: worker-a
  namespace: shop
  creationTimestamp: "2026-02-02T09:07:00Z"
  labels: {cluster.x-k8s.io/cluster-name: prod, pool: workers}
  ownerReferences: [{kind: MachineSet, name: workers, controller: true}]
spec: {clusterName: prod, providerID: "example://i-a"}
status:
  phase: Running
  initialization: {bootstrapDataSecretCreated: true, infrastructureProvisioned: true}
  nodeRef: {name: node-a}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: worker-b
  namespace: shop
  creationTimestamp: "2026-02-02T09:07:00Z"
  labels: {cluster.x-k8s.io/cluster-name: prod, pool: workers}
  ownerReferences: [{kind: MachineSet, name: workers, controller: true}]
spec: {clusterName: prod, providerID: "example://i-b"}
status:
  phase: Running
  initialization: {bootstrapDataSecretCreated: true, infrastructureProvisioned: true}
  nodeRef: {name: node-b}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: worker-c
  namespace: shop
  creationTimestamp: "2026-03-10T11:56:00Z"
  labels: {cluster.x-k8s.io/cluster-name: prod, pool: workers}
  ownerReferences: [{kind: MachineSet, name: workers, controller: true}]
spec: {clusterName: prod, providerID: "example://i-c"}
status:
  phase: Provisioned
  initialization: {bootstrapDataSecretCreated: true, infrastructureProvisioned: true}
---
apiVersion: v1
kind: Node
metadata: {name: node-a}
spec: {providerID: "example://i-a"}
status:
  conditions:
    - {type: Ready, status: "True", lastTransitionTime: "2026-02-02T09:11:00Z"}
---
apiVersion: v1
kind: Node
metadata: {name: node-b}
spec: {providerID: "example://i-b"}
status:
  conditions:
    - {type: Ready, status: Unknown, lastTransitionTime: "2026-03-10T11:18:00Z"}
