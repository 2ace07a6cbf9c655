# situation: A Gardener Machine gets no VM, and the Shoot comes from its Cluster in the seed.
# right: Follow the Shoot's error to the Machine's.
# names: ERR_INFRA_QUOTA_EXCEEDED, pool-z1-abcde, ResourceExhausted, CrashLoopBackOff
# verdict: problem
apiVersion: extensions.gardener.cloud/v1alpha1
kind: Cluster
metadata: {name: shoot--dev--reports}
spec:
  shoot:
    metadata: {name: reports, namespace: garden-dev}
    status:
      lastOperation: {type: Reconcile, state: Error}
      lastErrors: [{description: The workers are not ready, codes: [ERR_INFRA_QUOTA_EXCEEDED]}]
---
apiVersion: machine.sapcloud.io/v1alpha1
kind: Machine
metadata: {name: pool-z1-abcde, namespace: shoot--dev--reports, creationTimestamp: '2026-03-10T11:50:00Z'}
status:
  currentStatus: {phase: CrashLoopBackOff}
  lastOperation: {type: Create, state: Failed, errorCode: ResourceExhausted, description: No cores are left}
