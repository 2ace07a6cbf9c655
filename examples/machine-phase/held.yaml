# w-1 is unhealthy, but its MachineSet is still replacing w-0, whose drain a budget holds.
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: prod, namespace: fleet}
status:
  initialization: {infrastructureProvisioned: true, controlPlaneInitialized: true}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: md
  namespace: fleet
  annotations: {machinedeployment.clusters.x-k8s.io/revision: "1"}
spec: {clusterName: prod, replicas: 2, remediation: {maxInFlight: 1}}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineSet
metadata:
  name: md-0
  namespace: fleet
  labels: {cluster.x-k8s.io/deployment-name: md}
  annotations: {machinedeployment.clusters.x-k8s.io/revision: "1"}
spec: {clusterName: prod, replicas: 2}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: w-0
  namespace: fleet
  creationTimestamp: "2026-03-01T09:00:00Z"
  deletionTimestamp: "2026-03-10T09:00:00Z"
  ownerReferences:
    - {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineSet, name: md-0, controller: true}
spec: {clusterName: prod, providerID: "example://w-0"}
status:
  phase: Deleting
  nodeRef: {name: w-0}
  initialization: {bootstrapDataSecretCreated: true, infrastructureProvisioned: true}
  deletion: {nodeDrainStartTime: "2026-03-10T09:00:00Z"}
  conditions:
    - {type: OwnerRemediated, status: "False", reason: MachineDeleting}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: w-1
  namespace: fleet
  creationTimestamp: "2026-03-01T09:00:00Z"
  ownerReferences:
    - {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineSet, name: md-0, controller: true}
spec: {clusterName: prod, providerID: "example://w-1"}
status:
  phase: Running
  nodeRef: {name: w-1}
  initialization: {bootstrapDataSecretCreated: true, infrastructureProvisioned: true}
  conditions:
    - type: HealthCheckSucceeded
      status: "False"
      reason: UnhealthyNode
      lastTransitionTime: "2026-03-10T11:00:00Z"
    - type: OwnerRemediated
      status: "False"
      reason: RemediationDeferred
      lastTransitionTime: "2026-03-10T11:00:00Z"
---
apiVersion: v1
kind: Node
metadata: {name: w-0}
spec: {providerID: "example://w-0", unschedulable: true}
status:
  conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-03-10T09:02:00Z"}]
---
apiVersion: v1
kind: Pod
metadata: {name: postgres-0, namespace: shop, labels: {app: postgres}}
spec: {nodeName: w-0}
status:
  phase: Running
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: postgres, namespace: shop, generation: 1}
spec: {minAvailable: 1, selector: {matchLabels: {app: postgres}}}
status: {observedGeneration: 1, expectedPods: 1, currentHealthy: 1, desiredHealthy: 1}
