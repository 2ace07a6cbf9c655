# situation: A health check names a MachineSet with a typo, and a Node of that set is down.
# right: Name the label with both values.
# names: cluster-api-machineset, demo-wroker-a, demo-worker-a
# verdict: problem
apiVersion: machine.openshift.io/v1beta1
kind: MachineHealthCheck
metadata: {name: workers, namespace: openshift-machine-api}
spec:
  selector:
    matchExpressions:
    - {key: machine.openshift.io/cluster-api-machineset, operator: In, values: [demo-wroker-a]}
  unhealthyConditions: [{type: Ready, status: Unknown, timeout: 5m}]
---
apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata:
  name: worker-a
  namespace: openshift-machine-api
  labels:
    machine.openshift.io/cluster-api-cluster: demo
    machine.openshift.io/cluster-api-machineset: demo-worker-a
spec: {providerID: 'aws:///a', providerSpec: {value: {}}}
status: {phase: Running, nodeRef: {name: node-a}}
---
apiVersion: v1
kind: Node
metadata: {name: node-a}
status: {conditions: [{type: Ready, status: Unknown, lastTransitionTime: '2026-03-10T09:00:00Z'}]}
