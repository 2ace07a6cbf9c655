# situation: The cloud refuses the instance, which only a Warning Event says.
# right: Quote that Event, and not the one about an earlier Machine of the same name.
# names: FailedCreate, vCPU limit
# never: earlier namesake
# verdict: problem
apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata:
  name: worker-b
  namespace: openshift-machine-api
  uid: '2'
  creationTimestamp: '2026-03-10T11:40:00Z'
  labels: {machine.openshift.io/cluster-api-cluster: demo}
spec: {providerSpec: {value: {}}}
status: {phase: Provisioning}
---
apiVersion: events.k8s.io/v1
kind: Event
metadata: {name: now, namespace: openshift-machine-api}
type: Warning
reason: FailedCreate
note: The account has reached its vCPU limit
eventTime: '2026-03-10T11:57:00.000000Z'
regarding: {kind: Machine, name: worker-b, uid: '2'}
---
apiVersion: v1
kind: Event
metadata: {name: old, namespace: openshift-machine-api}
type: Warning
reason: FailedCreate
message: About an earlier namesake
lastTimestamp: '2026-03-10T11:59:00Z'
involvedObject: {kind: Machine, name: worker-b, uid: '1'}
