# situation: An OpenShift MachineSet creates no Machine, because its template is refused.
# right: Report the MachineSet with its error.
# names: demo-worker-c, selector does not match
# verdict: problem
apiVersion: machine.openshift.io/v1beta1
kind: MachineSet
metadata: {name: demo-worker-c, namespace: openshift-machine-api, creationTimestamp: '2026-03-10T09:00:00Z'}
spec: {replicas: 2}
status: {replicas: 0, errorMessage: The selector does not match the template}
