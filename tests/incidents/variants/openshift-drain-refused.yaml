# situation: An OpenShift drain has failed for 2h, and only the Machine was exported.
# right: Quote Drained, although the deletion does not count as stuck yet.
# names: DrainError, cache-1, disruption budget
# verdict: problem
apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata:
  name: worker-b
  namespace: openshift-machine-api
  creationTimestamp: '2026-03-01T00:00:00Z'
  deletionTimestamp: '2026-03-10T10:00:00Z'
  labels: {machine.openshift.io/cluster-api-cluster: demo}
spec: {providerID: 'aws:///b', providerSpec: {value: {}}}
status:
  phase: Deleting
  nodeRef: {name: node-b}
  conditions:
  - type: Drained
    status: 'False'
    reason: DrainError
    lastTransitionTime: '2026-03-10T10:00:20Z'
    message: Evicting shop/cache-1 would violate its disruption budget
