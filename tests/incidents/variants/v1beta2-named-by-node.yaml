# situation: An alert names a Node, and only the management cluster was exported.
# right: Find its Machine, and quote what that says of the Node.
# args: --name ip-10-0-0-7
# names: worker-b, DiskPressure
# verdict: problem
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata: {name: worker-b, namespace: ns}
spec: {clusterName: c, providerID: 'aws:///b'}
status:
  phase: Running
  nodeRef: {name: ip-10-0-0-7}
  initialization: {bootstrapDataSecretCreated: true, infrastructureProvisioned: true}
  conditions:
  - type: NodeHealthy
    status: 'False'
    reason: NodeNotHealthy
    lastTransitionTime: '2026-03-10T11:00:00Z'
    message: '* Node.DiskPressure: the kubelet is short of disk space'
