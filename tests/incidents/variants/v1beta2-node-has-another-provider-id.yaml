# situation: The cloud controller spells the provider ID without the region.
# right: Name the Node and both IDs.
# names: host-7, openstack:///0b1c2d3e, openstack://north/0b1c2d3e
# verdict: problem
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata: {name: m, namespace: ns, creationTimestamp: '2026-03-10T11:30:00Z'}
spec: {clusterName: c, providerID: 'openstack://north/0b1c2d3e'}
status:
  phase: Provisioned
  initialization: {bootstrapDataSecretCreated: true, infrastructureProvisioned: true}
---
apiVersion: v1
kind: Node
metadata: {name: host-7, creationTimestamp: '2026-03-10T11:34:00Z'}
spec: {providerID: 'openstack:///0b1c2d3e'}
status: {conditions: [{type: Ready, status: 'True'}]}
