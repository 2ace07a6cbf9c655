# Three masters, two of them in one zone, and two workers. All are healthy. What if a zone fails?
#
#   kverdict what-if -f examples/remediation/zones.yaml --fail-zone east-b --now 2026-03-10T12:00:00Z
apiVersion: machine.openshift.io/v1beta1
kind: MachineHealthCheck
metadata: {name: masters, namespace: pool}
spec:
  selector:
    matchLabels: {role: master}
  maxUnhealthy: 1
  unhealthyConditions:
    - {type: Ready, status: Unknown, timeout: 10m}
---
apiVersion: machine.openshift.io/v1beta1
kind: MachineHealthCheck
metadata: {name: workers, namespace: pool}
spec:
  selector:
    matchLabels: {role: worker}
  maxUnhealthy: 1
  unhealthyConditions:
    - {type: Ready, status: Unknown, timeout: 10m}
---
apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata:
  name: master-0
  namespace: pool
  labels: {role: master, machine.openshift.io/cluster-api-cluster: demo}
  ownerReferences: [{kind: ControlPlaneMachineSet, name: masters, controller: true}]
spec: {providerID: "example://master-0", providerSpec: {value: {}}}
status: {phase: Running, nodeRef: {name: master-0}}
---
apiVersion: v1
kind: Node
metadata:
  name: master-0
  labels: {topology.kubernetes.io/zone: east-a}
status:
  conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-02-02T09:11:00Z"}]
---
apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata:
  name: master-1
  namespace: pool
  labels: {role: master, machine.openshift.io/cluster-api-cluster: demo}
  ownerReferences: [{kind: ControlPlaneMachineSet, name: masters, controller: true}]
spec: {providerID: "example://master-1", providerSpec: {value: {}}}
status: {phase: Running, nodeRef: {name: master-1}}
---
apiVersion: v1
kind: Node
metadata:
  name: master-1
  labels: {topology.kubernetes.io/zone: east-b}
status:
  conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-02-02T09:11:00Z"}]
---
apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata:
  name: master-2
  namespace: pool
  labels: {role: master, machine.openshift.io/cluster-api-cluster: demo}
  ownerReferences: [{kind: ControlPlaneMachineSet, name: masters, controller: true}]
spec: {providerID: "example://master-2", providerSpec: {value: {}}}
status: {phase: Running, nodeRef: {name: master-2}}
---
apiVersion: v1
kind: Node
metadata:
  name: master-2
  labels: {topology.kubernetes.io/zone: east-b}
status:
  conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-02-02T09:11:00Z"}]
---
apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata:
  name: worker-0
  namespace: pool
  labels: {role: worker, machine.openshift.io/cluster-api-cluster: demo}
  ownerReferences: [{kind: MachineSet, name: workers, controller: true}]
spec: {providerID: "example://worker-0", providerSpec: {value: {}}}
status: {phase: Running, nodeRef: {name: worker-0}}
---
apiVersion: v1
kind: Node
metadata:
  name: worker-0
  labels: {topology.kubernetes.io/zone: east-a}
status:
  conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-02-02T09:11:00Z"}]
---
apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata:
  name: worker-1
  namespace: pool
  labels: {role: worker, machine.openshift.io/cluster-api-cluster: demo}
  ownerReferences: [{kind: MachineSet, name: workers, controller: true}]
spec: {providerID: "example://worker-1", providerSpec: {value: {}}}
status: {phase: Running, nodeRef: {name: worker-1}}
---
apiVersion: v1
kind: Node
metadata:
  name: worker-1
  labels: {topology.kubernetes.io/zone: east-b}
status:
  conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-02-02T09:11:00Z"}]
