# Troubles that examples/ lacks, so that every panel of the fleet's dashboard has something to show.
apiVersion: machine.openshift.io/v1beta1
kind: MachineHealthCheck
metadata: {name: closed, namespace: broken}
spec:
  selector: {matchLabels: {pool: a}}
  maxUnhealthy: 0
  unhealthyConditions: [{type: Ready, status: Unknown, timeout: 300s}]
---
apiVersion: machine.openshift.io/v1beta1
kind: MachineHealthCheck
metadata: {name: invalid, namespace: default}
spec:
  selector: {matchLabels: {pool: b}}
  maxUnhealthy: many
  unhealthyConditions: [{type: Ready, status: Unknown, timeout: 300s}]
---
apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata: {name: lost, namespace: broken, labels: {pool: a}}
spec: {providerID: "example:///lost"}
status: {phase: Running, nodeRef: {kind: Node, name: lost}}
---
apiVersion: v1
kind: Node
metadata: {name: lost}
spec: {providerID: "example:///lost"}
status:
  conditions: [{type: Ready, status: Unknown, lastTransitionTime: "2026-03-10T11:00:00Z"}]
---
apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata: {name: unwatched, namespace: broken}
spec: {providerID: "example:///unwatched"}
status: {phase: Running, nodeRef: {kind: Node, name: unwatched}}
---
apiVersion: v1
kind: Node
metadata: {name: unwatched}
spec: {providerID: "example:///unwatched"}
status:
  conditions: [{type: Ready, status: Unknown, lastTransitionTime: "2026-03-10T11:00:00Z"}]
---
# Its Nodes are in another cluster, which the exporter has no kubeconfig for.
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: remote, namespace: broken}
status:
  conditions:
    - {type: InfrastructureReady, status: "True", lastTransitionTime: "2026-02-02T09:00:00Z"}
    - {type: ControlPlaneInitialized, status: "True", lastTransitionTime: "2026-02-02T09:06:00Z"}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineHealthCheck
metadata: {name: remote, namespace: broken}
spec:
  clusterName: remote
  selector: {matchLabels: {cluster.x-k8s.io/cluster-name: remote}}
  checks:
    unhealthyNodeConditions: [{type: Ready, status: Unknown, timeoutSeconds: 300}]
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata: {name: far, namespace: broken, labels: {cluster.x-k8s.io/cluster-name: remote}}
spec: {clusterName: remote, providerID: "example:///far"}
status:
  phase: Running
  nodeRef: {name: far}
  conditions: [{type: NodeReady, status: "True", lastTransitionTime: "2026-02-02T09:11:00Z"}]
