# Machines and their companions in a dump. The rules themselves are covered in tests/phase.
- name: phase-csr-name-ignores-case-and-dot
  why: A request is the Machine's if any InternalDNS address matches, without case or trailing dot.
  now: &now "2026-03-10T12:00:00Z"
  objects:
    - &joining
      apiVersion: machine.openshift.io/v1beta1
      kind: Machine
      metadata: &meta {name: a, namespace: ns, uid: u1, creationTimestamp: "2026-03-10T11:50:00Z"}
      spec: {providerID: "aws:///z/i-1"}
      status:
        addresses:
          - {type: InternalIP, address: 10.0.0.1}
          - {type: InternalIP, address: 10.0.0.2}
          - {type: InternalDNS, address: other.example}
          - {type: InternalDNS, address: HOST-A.example.}
    - &csr
      apiVersion: certificates.k8s.io/v1
      kind: CertificateSigningRequest
      metadata: {name: c}
      spec: &csr-spec
        signerName: kubernetes.io/kube-apiserver-client-kubelet
        username: system:serviceaccount:openshift-machine-config-operator:node-bootstrapper
        # O=system:nodes, CN=system:node:host-a.example
        request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHN01HOENBUUF3UERFVk1CTUdBMVVFQ2d3TWMzbHpkR1Z0T201dlpHVnpNU013SVFZRFZRUUREQnB6ZVhOMApaVzA2Ym05a1pUcG9iM04wTFdFdVpYaGhiWEJzWlRBcU1BVUdBeXRsY0FNaEFMZ25qb0QvTytiaUt2QTRmOUVHCi9ZN1FBbDNaa3REaGU5ZHVFNk11VUs4bm9BQXdCUVlESzJWd0EwRUFkTi85dEFBN1c3UFRYZU5GUmZSYkMwU3MKRFIyN1Q5NlczRWh2Y0gyRzBiUXorOE1UU0NqMXQxVWpXL3RqcVZwTFBJYUs1WmVGT05pTFJTaTVQMC9pQVE9PQotLS0tLUVORCBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0K
  expect:
    - &awaits-approval {subject: {name: a}, machinePhase: {waitingFor: WAITING_FOR_CSR_APPROVAL}}

- name: phase-csr-clock-skew
  why: A request counts if it is under 10 s older than the Machine; an older one lends no approval.
  now: *now
  objects:
    - *joining
    - {<<: *csr, metadata: {name: c, creationTimestamp: "2026-03-10T11:49:51Z"}}
    - <<: *csr
      metadata: {name: old, creationTimestamp: "2026-03-10T11:49:50Z"}
      status: {conditions: [{type: Approved, status: "True"}]}
  expect: [*awaits-approval]

- name: phase-csr-failed-after-approval
  why: A request that failed is denied, even though it was approved.
  now: *now
  objects:
    - *joining
    - {<<: *csr, status: {conditions: [{type: Approved, status: "True"}, {type: Failed, status: "True"}]}}
  expect:
    - {subject: {name: a}, machinePhase: {findings: [{rule: machine.csr-denied}]}}

- name: phase-csrs-of-others
  why: A request with another user, no node prefix, no common name or a broken PEM is not this Machine's.
  now: *now
  objects:
    - *joining
    - {<<: *csr, spec: {<<: *csr-spec, username: admin}}
    - <<: *csr
      metadata: {name: no-prefix}
      spec:
        <<: *csr-spec
        # CN=host-a.example
        request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHWU1Fd0NBUUF3R1RFWE1CVUdBMVVFQXd3T2FHOXpkQzFoTG1WNFlXMXdiR1V3S2pBRkJnTXJaWEFESVFDQwppbytyZXpQLzB1TUw4SlRUZFVjMDdnYU1nRUw4cEZhQ3lBRkdOSVFXdTZBQU1BVUdBeXRsY0FOQkFEYlpadzhQCnp1V0t0YzVTV3dqMG1LOHhBRllUc21ReVFPQ1pPL3IxRVZTZUlxUFRqc1huVjhFZWk3akVVMmV5RjNSengzOTcKRnVtOXJwaXRUSTdWdFFRPQotLS0tLUVORCBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0K
    - <<: *csr
      metadata: {name: no-common-name}
      spec:
        <<: *csr-spec
        # O=system:nodes
        request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHV01Fb0NBUUF3RnpFVk1CTUdBMVVFQ2d3TWMzbHpkR1Z0T201dlpHVnpNQ293QlFZREsyVndBeUVBTGdHMgpuUTRpVHRhdE5ta2tGK2FRMVhHcDNxTlRkQlVERyszVUkzdU1GNDJnQURBRkJnTXJaWEFEUVFBK1AxYWhYSjQrCmo1SG0ybnh3N3RxODEvTVVTWUpDb0lEYmFKSWlxSHpJenpiSjR1d0swVGR3NW1QWFQyY0JZYktzWFlWQ21yZ1EKWnZmYVVJNUh3NXdPCi0tLS0tRU5EIENFUlRJRklDQVRFIFJFUVVFU1QtLS0tLQo=
    - <<: *csr
      metadata: {name: truncated}
      spec:
        <<: *csr-spec
        # The first 100 bytes of this host's request.
        request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHN01HOENBUUF3UERFVk1CTUdBMVVFQ2d3TWMzbHpkR1Z0T201dlpHVnpNU013SVFZRFZRUUREQnB6ZVhOMFpXMDZibTlrWlRwbwpiM04wTFdFdVpYaGhiWEJzWlRBcU1BVUdBeXRsY0FNaEFMZ25qb0QvTytiaUt2QTRmOUVHL1k3UUFnPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUgUkVRVUVTVC0tLS0tCg==
    - <<: *csr
      metadata: {name: empty}
      spec:
        <<: *csr-spec
        # An empty sequence.
        request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUFBPQotLS0tLUVORCBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0K
    - <<: *csr
      metadata: {name: no-subject}
      spec:
        <<: *csr-spec
        # A sequence that holds a sequence of two numbers.
        request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUFnd0JnSUJBQUlCQUE9PQotLS0tLUVORCBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0K
    - <<: *csr
      metadata: {name: encrypted}
      spec:
        <<: *csr-spec
        # Its PEM header claims encryption; nobody may be asked for a password.
        request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KUHJvYy1UeXBlOiA0LEVOQ1JZUFRFRApERUstSW5mbzogQUVTLTEyOC1DQkMsMDAwMDAwMDAwMDAwMDAwMDAwMDAwMDAwMDAwMDAwMDAKCk1EQXdNREF3TURBd01EQXdNREF3TUE9PQotLS0tLUVORCBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0K
    - {<<: *csr, metadata: {name: not-pem}, spec: {<<: *csr-spec, request: aGVsbG8=}}
    - {<<: *csr, metadata: {name: not-base64}, spec: {<<: *csr-spec, request: "%%%"}}
  expect:
    - {subject: {name: a}, machinePhase: {waitingFor: WAITING_FOR_IGNITION}}

- name: phase-unreadable-csrs-show-nothing
  why: A summary without a spec, or one of the wrong shape, is skipped; the remedy fetches real ones.
  now: *now
  objects:
    - *joining
    - {apiVersion: certificates.k8s.io/v1, kind: CertificateSigningRequest, ObjectMeta: {name: s}, Spec: {}}
    - {<<: *csr, status: {conditions: none}}
  expect:
    - subject: {name: a}
      machinePhase:
        waitingFor: WAITING_FOR_NODE
        findings:
          - {rule: machine.provisioned, remedy: {$contains: "kubectl get nodes,certificatesigningrequests"}}

- name: phase-node-by-first-internal-ip
  why: Only the Machine's first InternalIP is looked for, among all of a Node's.
  now: *now
  objects:
    - *joining
    - <<: *joining
      metadata: {name: b}
      status: {addresses: [{type: InternalIP, address: 10.0.0.9}, {type: InternalIP, address: 10.0.0.1}]}
    - &node
      apiVersion: v1
      kind: Node
      metadata: {name: n1}
      status:
        addresses:
          - {type: ExternalIP, address: 10.0.0.9}
          - {type: InternalIP, address: 10.0.0.7}
          - {type: InternalIP, address: 10.0.0.1}
  expect:
    - {subject: {name: a}, machinePhase: {waitingFor: WAITING_FOR_NODE_LINK}}
    - {subject: {name: b}, machinePhase: {waitingFor: WAITING_FOR_NODE}}

- name: phase-masked-values-match-nothing
  why: Equal masks tie no Node or request to a Machine, and do not show that it has none.
  now: *now
  objects:
    - <<: *joining
      spec: {providerID: xxxxxxxx}
      status:
        addresses: [{type: InternalIP, address: xxxxxxxx}, {type: InternalDNS, address: xxxxxxxx}]
    - {<<: *joining, metadata: {name: b}, status: {nodeRef: {name: xxxxxxxx}}}
    - {<<: *node, spec: {providerID: xxxxxxxx}, status: {addresses: [{type: InternalIP, address: xxxxxxxx}]}}
    - <<: *csr
      spec:
        <<: *csr-spec
        # CN=system:node:xxxxxxxx
        request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHZU1GSUNBUUF3SHpFZE1Cc0dBMVVFQXd3VWMzbHpkR1Z0T201dlpHVTZlSGg0ZUhoNGVIZ3dLakFGQmdNcgpaWEFESVFBRS9JNVlFT2xjclllaVdQc1RaZktQUTk5dVQwcXpHTjhxTHQwVHhnYnVzNkFBTUFVR0F5dGxjQU5CCkFHN1hXSktmVjl6QjlzOVY4bnJ2NUxLUUxQeGNCdmRrNXVrRHBsbkF1cDRTdzBQOWZFdnZlUXFsakFRL01ZV1oKS3pSZHpVTkNsSEpvbXlDamNJdlR1ZzA9Ci0tLS0tRU5EIENFUlRJRklDQVRFIFJFUVVFU1QtLS0tLQo=
  expect:
    - {subject: {name: a}, machinePhase: {phaseName: Provisioned, waitingFor: WAITING_FOR_NODE}}
    - subject: {name: b}
      machinePhase: &node-not-missing {phaseName: Running, findings: {$lacks: [{rule: machine.node-missing}]}}

- name: phase-masked-node-may-be-ours
  why: A Node whose name is masked may be this Machine's.
  now: *now
  objects:
    - &running {<<: *joining, status: {nodeRef: {name: n1}}}
    - {<<: *node, metadata: {name: xxxxxxxx}}
  expect:
    - {subject: {name: a}, machinePhase: *node-not-missing}

- name: phase-unreadable-node-still-exists
  why: A Node with a bad field fails no Machine, and is not reported as missing.
  now: *now
  objects:
    - *running
    - {<<: *node, spec: {providerID: 7, taints: 7}}
    - {<<: *node, metadata: {name: n2}}
  expect:
    - {subject: {name: a}, machinePhase: *node-not-missing}

- name: phase-events-of-both-apis
  why: An Event counts by kind, namespace, name, and uid where both have one.
  now: *now
  objects:
    - {<<: *running, metadata: &deleted {<<: *meta, deletionTimestamp: *now}}
    - {<<: *running, metadata: {<<: *deleted, name: reborn}}
    - {<<: *running, metadata: {<<: *deleted, name: no-uid, uid: null}}
    - {<<: *running, metadata: {<<: *deleted, name: elsewhere}}
    - apiVersion: events.k8s.io/v1
      kind: Event
      metadata: {name: e1, namespace: ns}
      reason: MachineDeleted
      regarding: {kind: Machine, namespace: ns, name: a}
    - &event
      apiVersion: v1
      kind: Event
      metadata: {name: e2, namespace: ns}
      reason: MachineDeleted
      involvedObject: {kind: Machine, namespace: ns, name: reborn, uid: u0}
    - {<<: *event, metadata: {name: e3}, involvedObject: {kind: Machine, namespace: ns, name: no-uid, uid: u0}}
    - {<<: *event, metadata: {name: e4}, involvedObject: {kind: Machine, namespace: other, name: elsewhere}}
    - {<<: *event, metadata: {name: e5}, involvedObject: {kind: Node, namespace: ns, name: elsewhere}}
    - {<<: *event, metadata: {name: e6}, involvedObject: null}
    - {<<: *event, metadata: {name: e7}, involvedObject: 7}
  expect:
    - {subject: {name: a}, machinePhase: &remediated {deletionCause: DELETION_CAUSE_HEALTH_CHECK}}
    - {subject: {name: no-uid}, machinePhase: *remediated}
    - {subject: {name: reborn}, machinePhase: &no-cause {phaseName: Deleting, deletionCause: null}}
    - {subject: {name: elsewhere}, machinePhase: *no-cause}

- name: phase-older-delete-annotation
  why: Of the two delete annotations, a non-empty one wins.
  now: *now
  objects:
    - <<: *running
      metadata:
        name: a
        annotations: {machine.openshift.io/delete-machine: "", machine.openshift.io/cluster-api-delete-machine: "1"}
    - {<<: *running, metadata: {name: b, annotations: {machine.openshift.io/cluster-api-delete-machine: ""}}}
  expect:
    - {subject: {name: a}, machinePhase: {findings: [{rule: machine.marked-for-deletion}]}}
    - {subject: {name: b}, machinePhase: {findings: [{rule: machine.delete-annotation-empty}]}}

- name: phase-bad-openshift-fields
  why: Each bad field is named by its path, and none is guessed.
  now: *now
  objects:
    - {<<: *joining, metadata: {name: version}, apiVersion: machine.openshift.io/v1}
    - {<<: *joining, metadata: {name: phase}, status: {phase: running}}
    - {<<: *joining, metadata: {name: updated}, status: {lastUpdated: "2026-03-10"}}
    - {<<: *joining, metadata: {name: authority}, spec: {authoritativeAPI: x}, status: {authoritativeAPI: MachineAPI}}
    - {<<: *joining, metadata: {name: instance}, status: {conditions: [{type: Drained}, {type: InstanceExists}]}}
    - {<<: *joining, metadata: {name: hook}, spec: {lifecycleHooks: {preTerminate: [{name: ""}]}}}
    - {<<: *joining, metadata: {name: addresses}, status: {addresses: [10.0.0.1]}}
    - {<<: *joining, metadata: {name: node-ref}, status: {nodeRef: n1}}
    - {<<: *joining, metadata: {name: finalizers, finalizers: [machine.machine.openshift.io, 7]}}
    - {<<: *joining, metadata: {name: owners, ownerReferences: {kind: MachineSet}}}
  expect:
    - {subject: {name: version}, error: {code: 3, field: apiVersion, message: {$contains: v1beta1}}}
    - {subject: {name: phase}, error: {code: 3, field: status.phase}}
    - {subject: {name: updated}, error: {code: 3, field: status.lastUpdated}}
    - {subject: {name: authority}, error: {code: 3, field: spec.authoritativeAPI}}
    - {subject: {name: instance}, error: {code: 3, field: "status.conditions[1].status"}}
    - {subject: {name: hook}, error: {code: 3, field: "spec.lifecycleHooks.preTerminate[0].name"}}
    - {subject: {name: addresses}, error: {code: 3, field: "status.addresses[0]"}}
    - {subject: {name: node-ref}, error: {code: 3, field: status.nodeRef}}
    - {subject: {name: finalizers}, error: {code: 3, field: "metadata.finalizers[1]"}}
    - {subject: {name: owners}, error: {code: 3, field: metadata.ownerReferences}}

- name: capi-phase-cluster-outranks-condition
  why: A readable Cluster in the Machine's namespace overrules a stale Paused condition.
  now: *now
  objects:
    - &capi
      apiVersion: cluster.x-k8s.io/v1beta1
      kind: Machine
      metadata: {name: a, namespace: ns}
      spec: {clusterName: c, failureDomain: wished}
      status: {failureDomain: actual, v1beta2: {conditions: [{type: Paused, status: "True"}]}}
    - {<<: *capi, metadata: {name: b, namespace: other}}
    - {<<: *capi, metadata: {name: c, namespace: broken}}
    - &cluster {apiVersion: cluster.x-k8s.io/v1beta1, kind: Cluster, metadata: {name: c, namespace: ns}}
    - {<<: *cluster, metadata: {name: c, namespace: broken}, spec: {paused: "false"}}
  expect:
    - {subject: {name: a}, machinePhase: {decidedBy: machine.pending, zone: actual}}
    - {subject: {name: b}, machinePhase: {decidedBy: machine.paused}}
    - {subject: {name: c}, machinePhase: {decidedBy: machine.paused}}

- name: capi-phase-drain-evidence
  why: Each version has its own place for DrainingSucceeded, and a dying Cluster drains nothing.
  now: *now
  objects:
    - <<: *capi
      metadata: {<<: *deleted, name: v1beta1}
      status: {nodeRef: {name: n1}, conditions: &drained [{type: DrainingSucceeded, status: "True"}]}
    - &v1beta2
      <<: *capi
      apiVersion: cluster.x-k8s.io/v1beta2
      metadata: {<<: *deleted, name: v1beta2}
      status: {nodeRef: {name: n1}, deprecated: {v1beta1: {conditions: *drained}}}
    - <<: *v1beta2
      metadata: {<<: *deleted, name: misplaced}
      status: {nodeRef: {name: n1}, conditions: *drained}
    - {<<: *v1beta2, metadata: {<<: *deleted, name: dying, namespace: gone}, status: {nodeRef: {name: n1}}}
    - {<<: *cluster, metadata: {name: c, namespace: gone, deletionTimestamp: *now}}
  expect:
    - {subject: {name: v1beta1}, machinePhase: &past-drain {waitingFor: WAITING_FOR_INSTANCE_REMOVAL}}
    - {subject: {name: v1beta2}, machinePhase: *past-drain}
    - {subject: {name: dying}, machinePhase: *past-drain}
    - {subject: {name: misplaced}, machinePhase: {waitingFor: WAITING_FOR_DRAIN, zone: wished}}

- name: capi-phase-bad-fields
  why: An old version is told which ones are read, and a flag must be a boolean.
  now: *now
  objects:
    - {<<: *capi, apiVersion: cluster.x-k8s.io/v1alpha3}
    - {<<: *v1beta2, status: {initialization: {infrastructureProvisioned: "true"}}}
  expect:
    - {subject: {name: a}, error: {code: 3, field: apiVersion, message: {$contains: v1beta2}}}
    - {subject: {name: v1beta2}, error: {code: 3, field: status.initialization.infrastructureProvisioned}}
