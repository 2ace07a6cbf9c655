# The Shoot "reports" was created with hibernation enabled. Its creation failed after two machines
# had come up, machine-controller-manager was scaled to 0, and now nothing deletes the machines.
# The Shoot "sandbox" hibernated as it should.
apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata: {name: reports, namespace: garden-dev}
spec:
  hibernation: {enabled: true}
  provider:
    type: aws
    workers: [{name: pool-a, minimum: 2, maximum: 4}]
status:
  technicalID: shoot--dev--reports
  hibernated: false
  lastOperation: {type: Create, state: Error, lastUpdateTime: "2026-03-10T11:40:00Z"}
---
apiVersion: machine.sapcloud.io/v1alpha1
kind: MachineDeployment
metadata: {name: shoot--dev--reports-pool-a-z1, namespace: shoot--dev--reports}
spec: {replicas: 0}
status: {replicas: 2}
---
apiVersion: machine.sapcloud.io/v1alpha1
kind: Machine
metadata: {name: shoot--dev--reports-pool-a-z1-6c9d4-h2k8w, namespace: shoot--dev--reports}
---
apiVersion: machine.sapcloud.io/v1alpha1
kind: Machine
metadata: {name: shoot--dev--reports-pool-a-z1-6c9d4-q7m3z, namespace: shoot--dev--reports}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: machine-controller-manager, namespace: shoot--dev--reports}
spec: {replicas: 0}
---
apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata: {name: sandbox, namespace: garden-dev}
spec:
  hibernation: {enabled: true}
  provider:
    type: aws
    workers: [{name: pool-a, minimum: 1, maximum: 2}]
status:
  technicalID: shoot--dev--sandbox
  hibernated: true
  lastOperation: {type: Reconcile, state: Succeeded, lastUpdateTime: "2026-03-10T11:05:00Z"}
---
apiVersion: machine.sapcloud.io/v1alpha1
kind: MachineDeployment
metadata: {name: shoot--dev--sandbox-pool-a-z1, namespace: shoot--dev--sandbox}
spec: {replicas: 0}
status: {replicas: 0}
