# Health checks in dumps. Their Machines are a and b, whose Nodes are n-a and n-b.
- shared:
    - &now "2026-03-10T12:00:00Z"
    - &old "2026-03-09T12:00:00Z"
    - &subject {kind: MachineHealthCheck, name: workers}
    - &cluster
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: Cluster
      metadata: {name: prod, namespace: shop}
      status:
        conditions:
          - &initialized {type: ControlPlaneInitialized, status: "True", lastTransitionTime: *old}
          - {type: InfrastructureReady, status: "True", lastTransitionTime: *old}
    - &check
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachineHealthCheck
      metadata: {name: workers, namespace: shop, generation: 2}
      spec: &spec
        clusterName: prod
        selector: {matchLabels: {pool: web}}
        checks:
          unhealthyNodeConditions: [{type: Ready, status: "False", timeoutSeconds: 300}]
    - &a
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: Machine
      metadata: &a-meta
        name: a
        namespace: shop
        labels: {cluster.x-k8s.io/cluster-name: prod, pool: web}
        ownerReferences: [{kind: MachineSet, name: web, controller: true}]
      spec: {clusterName: prod, providerID: "example://a"}
      status: {nodeRef: {name: n-a}}
    - &b
      <<: *a
      metadata: &b-meta {<<: *a-meta, name: b}
      spec: {clusterName: prod, providerID: "example://b"}
      status: {nodeRef: {name: n-b}}
    - &node-a
      apiVersion: v1
      kind: Node
      metadata: {name: n-a}
      status: {conditions: [{type: Ready, status: "True", lastTransitionTime: *old}]}
    - &node-b
      <<: *node-a
      metadata: {name: n-b}
      status: {conditions: [{type: Ready, status: "False", lastTransitionTime: *old}]}
    - &mirrors-ready {type: NodeReady, status: "True", lastTransitionTime: *old}
    - &mirrors-not-ready {type: NodeReady, status: "False", lastTransitionTime: *old}
    - &mirroring-a {<<: *a, status: {nodeRef: {name: n-a}, conditions: [*mirrors-ready]}}
    - &mirroring-b {<<: *b, status: {nodeRef: {name: n-b}, conditions: [*mirrors-not-ready]}}
    - &openshift-check
      apiVersion: machine.openshift.io/v1beta1
      kind: MachineHealthCheck
      metadata: {name: workers, namespace: shop}
      spec: {unhealthyConditions: [{type: Ready, status: "False", timeout: 5m}]}
    - &lacks-node [{subject: *subject, error: {code: 9, message: {$contains: Node}}}]
    - &masked [{subject: *subject, error: {code: 9, message: {$contains: masked}}}]
    - &nothing-found [{subject: *subject, remediation: {allowed: true, findings: []}}]

# The health check's own status.

- name: mhc-status-that-agrees
  why: A status with our numbers is no finding, whatever its targets' order or condition's reason.
  now: *now
  objects:
    - <<: *check
      status:
        expectedMachines: 2
        currentHealthy: 1
        remediationsAllowed: 1
        targets: [b, a]
        conditions: [{type: RemediationAllowed, status: "True"}]
    - *cluster
    - *a
    - *b
    - *node-a
    - *node-b
  expect: *nothing-found

- name: mhc-status-omits-zeros
  why: An omitted count is 0, so it agrees with our 0.
  now: *now
  objects: [{<<: *check, status: {expectedMachines: 1}}, *cluster, *b, *node-b]
  expect: *nothing-found

- name: mhc-status-empty
  why: An empty status is no status, and so no difference.
  now: *now
  objects: [{<<: *check, status: {}}, *cluster, *a, *node-a]
  expect: *nothing-found

- name: mhc-status-differs-in-counts
  why: Each differing count is given both ways, an omitted one as 0, with the stale generation.
  now: *now
  objects:
    - {<<: *check, status: {expectedMachines: 1, currentHealthy: 1, observedGeneration: 1}}
    - *cluster
    - *a
    - *node-a
  expect:
    - subject: *subject
      remediation:
        findings:
          - rule: remediation.status-differs
            message: {$contains: "answer: remediationsAllowed is 0 there and 1 here."}
          - message: {$contains: of generation 1 and the spec of 2}

- name: mhc-status-differs-in-condition
  why: A controller that holds remediation back where we would not is reported, and changes nothing.
  now: *now
  objects:
    - <<: *openshift-check
      status: {expectedMachines: 1, conditions: [{type: RemediationAllowed, status: "False"}]}
    - {<<: *b, apiVersion: machine.openshift.io/v1beta1}
    - *node-b
  expect:
    - subject: *subject
      remediation:
        allowed: true
        machines: [{name: b, action: REMEDIATION_ACTION_DELETE_MACHINE}]
        findings:
          - rule: remediation.status-differs
            message: {$contains: RemediationAllowed is False there and True here}

- name: mhc-status-differs-in-targets
  why: Equal counts over other machines are a difference.
  now: *now
  objects: [{<<: *check, status: {expectedMachines: 1, targets: [gone]}}, *cluster, *b, *node-b]
  expect:
    - subject: *subject
      remediation:
        findings:
          - rule: remediation.status-differs
            message: {$contains: "has gone among its targets; its targets lack b"}

- name: mhc-status-that-cannot-be-read
  why: What is only compared fails nothing; expectedMachines, which shows a partial dump, does.
  now: *now
  objects:
    - {<<: *check, status: {expectedMachines: 1, targets: a}}
    - {<<: *check, metadata: {name: odd, namespace: shop}, status: {expectedMachines: "1"}}
    - *cluster
    - *a
    - *node-a
  expect:
    - subject: *subject
      remediation:
        allowed: true
        findings: [{rule: remediation.status-differs, message: {$contains: "status.targets: must be"}}]
    - {subject: {name: odd}, error: {code: 3, field: status.expectedMachines}}

# A dump without the workload cluster's Nodes.

- name: mhc-no-nodes-is-advisory
  why: NodeReady stands in for the Nodes, and the answer gives nothing to act on or to write.
  now: *now
  objects: [*check, *cluster, *mirroring-a, *mirroring-b]
  expect: &advisory
    - subject: *subject
      remediation:
        advisory: true
        counts: {total: 2, unhealthy: 1, pending: 0}
        machines:
          - {name: a, health: MACHINE_HEALTH_HEALTHY, action: REMEDIATION_ACTION_NONE, reason: ""}
          - {name: b, health: MACHINE_HEALTH_UNHEALTHY, action: REMEDIATION_ACTION_NONE, reason: ""}
        findings: [{rule: remediation.nodes-unobserved}]

- name: mhc-no-nodes-but-the-management-clusters
  why: Another cluster's Nodes, even all of them, are none of this one's.
  now: *now
  args: [--nodes-complete]
  objects: [*check, *cluster, *mirroring-a, *mirroring-b, {<<: *node-a, metadata: {name: mgmt}}]
  expect: *advisory

- name: mhc-no-nodes-v1beta1
  why: A v1beta1 Machine has NodeReady among its v1beta2 conditions.
  now: *now
  objects:
    - *check
    - *cluster
    - *mirroring-a
    - <<: *b
      apiVersion: cluster.x-k8s.io/v1beta1
      status: {nodeRef: {name: n-b}, v1beta2: {conditions: [*mirrors-not-ready]}}
  expect: *advisory

- name: mhc-no-nodes-spares-a-deleted-nodes-machine-too
  why: A Node that its Machine reports deleted is deleted, but no action is taken for any machine.
  now: *now
  objects:
    - *check
    - *cluster
    - *mirroring-a
    - <<: *b
      status:
        nodeRef: {name: n-b}
        conditions: [*mirrors-ready, {type: NodeHealthy, status: "False", reason: NodeDeleted}]
  expect: *advisory

- name: mhc-no-nodes-keeps-external-requests
  why: An advisory answer neither starts an external repair nor calls one off.
  now: *now
  objects:
    - &external-check
      <<: *check
      spec:
        <<: *spec
        remediation: {templateRef: {apiVersion: example.com/v1, kind: RebootTemplate, name: t}}
    - *cluster
    - *mirroring-a
    - *mirroring-b
    - {apiVersion: example.com/v1, kind: Reboot, metadata: {name: a, namespace: shop}}
  expect: *advisory

- name: mhc-no-nodes-needs-every-mirror
  why: One joined target without NodeReady leaves the answer unknown.
  now: *now
  objects: [*check, *cluster, *a, *mirroring-b]
  expect: *lacks-node

- name: mhc-no-nodes-needs-ready-checks
  why: NodeReady says nothing about a check of another type.
  now: *now
  objects:
    - <<: *check
      spec:
        <<: *spec
        checks: {unhealthyNodeConditions: [{type: DiskPressure, status: "True", timeoutSeconds: 1}]}
    - *cluster
    - *mirroring-a
  expect: *lacks-node

- name: mhc-some-nodes-is-not-no-nodes
  why: A dump with some of the cluster's Nodes is incomplete, not a management cluster's.
  now: *now
  objects: [*check, *cluster, *mirroring-a, *mirroring-b, *node-a]
  expect: *lacks-node

- name: typed-remediation-nodes-unobserved
  why: A typed caller that could not read the Nodes gets the same advisory answer.
  rpc: EvaluateRemediation
  request:
    dialect: REMEDIATION_DIALECT_OPENSHIFT
    policy: {}
    nodesUnobserved: true
    machines: [{name: a, owned: true, nodeState: NODE_STATE_DELETED}]
  expect:
    advisory: true
    machines: [{health: MACHINE_HEALTH_UNHEALTHY, action: REMEDIATION_ACTION_NONE, reason: ""}]

# Missing evidence.

- name: mhc-alone
  why: One error names the Cluster, the Machines and the Nodes, with the commands that fetch them.
  now: *now
  objects: [*check]
  expect:
    - subject: *subject
      error:
        code: 9
        message: {$contains: "Cluster shop/prod, which may be paused or not ready. It also lacks Machines"}
        remedy: |-
          kubectl get clusters.cluster.x-k8s.io,machines.cluster.x-k8s.io -n shop -o yaml
          kubectl get nodes -o yaml --kubeconfig WORKLOAD_KUBECONFIG

- name: mhc-without-cluster-and-nodes
  why: The missing Nodes are named along with the missing Cluster.
  now: *now
  objects: [*check, *a, *b]
  expect:
    - subject: *subject
      error: {code: 9, message: {$contains: "not ready. The input lacks the Nodes n-a and n-b."}}

- name: mhc-without-only-its-cluster
  why: Nothing is asked for that the dump already has.
  now: *now
  objects: [*check, *a, *node-a]
  expect:
    - subject: *subject
      error: {code: 9, remedy: kubectl get clusters.cluster.x-k8s.io -n shop -o yaml}

- name: mhc-namespace-stays-text-in-the-command
  why: The command is safe to paste, whatever the namespace is called.
  now: *now
  objects: [{<<: *check, metadata: {name: workers, namespace: "a;b"}}]
  expect: [{subject: *subject, error: {code: 9, remedy: {$contains: "-n 'a;b' -o yaml"}}}]

- name: mhc-masked-node-reference
  why: A masked name finds no Node, and its absence from a complete list proves nothing.
  now: *now
  args: [--nodes-complete]
  objects: [*check, *cluster, *a, *node-a, {<<: *b, status: {nodeRef: {name: xxxxxxxx}}}]
  expect: *masked

- name: mhc-masked-node-name
  why: A Node with a masked name could be the absent one.
  now: *now
  args: [--nodes-complete]
  objects: [*check, *cluster, *a, *b, *node-a, {<<: *node-b, metadata: {name: xxxxxxxx}}]
  expect: *lacks-node

- name: mhc-masked-cluster-annotation
  why: A Node whose cluster is masked is neither used nor taken as another cluster's.
  now: *now
  args: [--nodes-complete]
  objects:
    - *check
    - *cluster
    - *a
    - *b
    - *node-a
    - {<<: *node-b, metadata: {name: n-b, annotations: {cluster.x-k8s.io/cluster-name: xxxxxxxx}}}
  expect: *masked

- name: mhc-masked-namespace
  why: Two masked namespaces need not have been the same, so the Machine may be nobody's target.
  now: *now
  objects:
    - {<<: *openshift-check, metadata: {name: workers, namespace: xxxxxxxx}}
    - {<<: *b, apiVersion: machine.openshift.io/v1beta1, metadata: {<<: *b-meta, namespace: xxxxxxxx}}
    - *node-b
  expect: *masked

- name: mhc-masked-selector
  why: Two masked label values need not have been equal.
  now: *now
  objects:
    - {<<: *openshift-check, spec: {selector: {matchLabels: {pool: xxxxxxxx}}}}
    - <<: *b
      apiVersion: machine.openshift.io/v1beta1
      metadata: {<<: *b-meta, labels: {pool: xxxxxxxx}}
    - *node-b
  expect: *masked

- name: mhc-masked-machine-with-external-request
  why: A masked name cannot show whether the machine's request exists already.
  now: *now
  objects: [*external-check, *cluster, {<<: *b, metadata: {<<: *b-meta, name: xxxxxxxx}}, *node-b]
  expect: *masked

- name: mhc-masked-provider-id
  why: A masked provider ID is no sign of another instance.
  now: *now
  objects: [*check, *cluster, *a, {<<: *node-a, spec: {providerID: xxxxxxxx}}]
  expect: *nothing-found

# Which Node is a Machine's.

- name: mhc-provider-id-tells-namesakes-apart
  why: Of two unannotated Nodes of one name, the one on the Machine's instance is its own.
  now: *now
  objects:
    - *check
    - *cluster
    - *a
    - {<<: *node-a, metadata: {name: n-a, uid: u1}, spec: {providerID: "example://a"}}
    - {<<: *node-b, metadata: {name: n-a, uid: u2}, spec: {providerID: "example://other"}}
  expect: &a-is-healthy
    - {subject: *subject, remediation: {machines: [{name: a, health: MACHINE_HEALTH_HEALTHY}]}}

- name: mhc-annotated-node-comes-first
  why: A Node that names the cluster wins over a namesake that does not.
  now: *now
  objects:
    - *check
    - *cluster
    - *a
    - <<: *node-a
      metadata: {name: n-a, uid: u1, annotations: {cluster.x-k8s.io/cluster-name: prod}}
    - {<<: *node-b, metadata: {name: n-a, uid: u2}}
  expect: *a-is-healthy

- name: mhc-node-of-a-namesake-cluster
  why: A cluster of the same name in another namespace is another cluster.
  now: *now
  args: [--nodes-complete]
  objects:
    - *check
    - *cluster
    - *b
    - <<: *node-b
      metadata:
        name: n-b
        annotations: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/cluster-namespace: lab}
  expect: *lacks-node

- name: mhc-node-reused-by-another-machine
  why: A Node that has passed to another instance is not the old Machine's, even a deleting one's.
  now: *now
  objects:
    - *check
    - *cluster
    - *a
    - {<<: *node-a, spec: {providerID: "example://a"}}
    - {<<: *b, metadata: {<<: *b-meta, deletionTimestamp: *old}, status: {nodeRef: {name: n-a}}}
  expect: [{subject: *subject, error: {code: 9, message: {$contains: provider ID}}}]

- name: mhc-machines-that-share-a-node
  why: Each Machine that names a Node gets its timers, one without a start included.
  now: *now
  objects:
    - <<: *check
      spec:
        <<: *spec
        checks:
          unhealthyNodeConditions:
            - {type: Ready, status: "False", timeoutSeconds: 300}
            - {type: DiskPressure, status: "True", timeoutSeconds: 900}
    - *cluster
    - *a
    - {<<: *b, status: {nodeRef: {name: n-a}}}
    - <<: *node-a
      status:
        conditions:
          - {type: DiskPressure, status: "True"}
          - {type: Ready, status: "False", lastTransitionTime: "2026-03-10T11:59:00Z"}
  expect:
    - subject: *subject
      remediation:
        machines: [{name: a, nextCheck: 241s}, {name: b, nextCheck: 241s}]
        findings: [{rule: remediation.start-time-unknown, message: {$contains: a and b}}]

# Overlap.

- name: mhc-overlap-ignores-paused-and-invalid-checks
  why: A health check that cannot act overlaps with none.
  now: *now
  objects:
    - *check
    - {<<: *check, metadata: {name: p, namespace: shop, annotations: {cluster.x-k8s.io/paused: ""}}}
    - {<<: *check, metadata: {name: invalid, namespace: shop}, spec: {<<: *spec, maxUnhealthy: 1}}
    - *cluster
    - *a
    - *node-a
  expect:
    - {subject: *subject, remediation: {allowed: true, findings: []}}
    - {subject: {name: invalid}, error: {code: 3}}

- name: mhc-overlap-names-five
  why: Of many overlapping health checks, each names the first five others.
  now: *now
  objects:
    - *check
    - {<<: *check, metadata: {name: c1, namespace: shop}}
    - {<<: *check, metadata: {name: c2, namespace: shop}}
    - {<<: *check, metadata: {name: c3, namespace: shop}}
    - {<<: *check, metadata: {name: c4, namespace: shop}}
    - {<<: *check, metadata: {name: c5, namespace: shop}}
    - {<<: *check, metadata: {name: c6, namespace: shop}}
    - {<<: *check, metadata: {name: c7, namespace: shop}}
    - *cluster
    - *a
    - *node-a
  expect:
    - subject: *subject
      remediation: {findings: [{message: {$contains: "c1, c2, c3, c4 and c5, among others"}}]}
    - subject: {name: c2}
      remediation: {findings: [{message: {$contains: "c1, c3, c4, c5 and c6, among others"}}]}

# Bad objects fail only the health checks that need them.

- name: mhc-times-that-are-not-needed
  why: An unreadable time from which no timer starts does no harm.
  now: *now
  objects:
    - *check
    - &cluster-with-bad-time
      <<: *cluster
      status:
        conditions:
          - *initialized
          - {type: InfrastructureReady, status: "True", lastTransitionTime: soon}
    - {<<: *a, metadata: {<<: *a-meta, creationTimestamp: soon}}
    - {<<: *node-a, status: {conditions: [{type: Ready, status: "True", lastTransitionTime: soon}]}}
  expect: *nothing-found

- name: mhc-cluster-time-that-is-needed
  why: A startup timer needs the Cluster's times, and the error names the Cluster.
  now: *now
  objects: [*check, *cluster-with-bad-time, {<<: *a, status: {}}]
  expect:
    - subject: *subject
      error:
        code: 3
        field: status.conditions[1].lastTransitionTime
        message: {$contains: Cluster shop/prod}

- name: mhc-bad-machine-of-another-pool
  why: A Machine of an unread version fails the health check that selects it, and no other.
  now: *now
  objects:
    - *check
    - <<: *check
      metadata: {name: db, namespace: shop}
      spec: {<<: *spec, selector: {matchLabels: {pool: db}}}
    - *cluster
    - *a
    - *node-a
    - <<: *b
      apiVersion: cluster.x-k8s.io/v1alpha3
      metadata: {<<: *b-meta, labels: {cluster.x-k8s.io/cluster-name: prod, pool: db}}
  expect:
    - {subject: *subject, remediation: {allowed: true}}
    - {subject: {name: db}, error: {code: 3, field: apiVersion}}

- name: mhc-machine-with-unreadable-labels
  why: A Machine that might be selected is never silently left out of the counts.
  now: *now
  objects: [*check, *cluster, *a, *node-a, {<<: *b, metadata: {<<: *b-meta, labels: [web]}}]
  expect: [{subject: *subject, error: {code: 3, field: metadata.labels}}]

- name: mhc-unreadable-labels-in-another-cluster
  why: Another cluster's Machine is not needed.
  now: *now
  objects:
    - *check
    - *cluster
    - *a
    - *node-a
    - {<<: *b, metadata: {<<: *b-meta, labels: [web]}, spec: {clusterName: lab}}
  expect: *a-is-healthy

- name: mhc-node-with-unquoted-status
  why: A status that YAML made a boolean is an error, not a healthy Node.
  now: *now
  objects: [*check, *cluster, *a, {<<: *node-a, status: {conditions: [{type: Ready, status: false}]}}]
  expect: [{subject: *subject, error: {code: 3, field: "status.conditions[0].status"}}]

- name: mhc-old-layout-gives-the-new-paths
  why: One error says where each misplaced setting belongs.
  now: *now
  objects: [{<<: *check, spec: {<<: *spec, maxUnhealthy: 1, nodeStartupTimeout: 5m}}]
  expect:
    - subject: *subject
      error:
        code: 3
        field: spec.maxUnhealthy
        message:
          $contains: >-
            move it to spec.remediation.triggerIf.unhealthyLessThanOrEqualTo,
            spec.nodeStartupTimeout to spec.checks.nodeStartupTimeoutSeconds

- name: mhc-empty-template-reference
  why: Cluster API takes an empty reference as none; OpenShift, which would delete, refuses it.
  now: *now
  objects:
    - {<<: *check, spec: {<<: *spec, remediation: {templateRef: {}}}}
    - {<<: *openshift-check, metadata: {name: metal}, spec: {remediationTemplate: {}}}
    - *cluster
    - *b
    - *node-b
  expect:
    - {subject: *subject, remediation: {machines: [{action: REMEDIATION_ACTION_MARK_FOR_OWNER}]}}
    - {subject: {name: metal}, error: {code: 3, field: spec.remediationTemplate.apiVersion}}

- name: mhc-null-annotations
  why: An annotation whose value is null can hold remediation back, but cannot ask for it.
  now: *now
  objects:
    - *check
    - *cluster
    - {<<: *a, metadata: {<<: *a-meta, annotations: {cluster.x-k8s.io/remediate-machine: null}}}
    - {<<: *b, metadata: {<<: *b-meta, annotations: {cluster.x-k8s.io/skip-remediation: null}}}
    - *node-a
    - *node-b
  expect:
    - subject: *subject
      remediation:
        machines: [{name: a, health: MACHINE_HEALTH_HEALTHY}, {name: b, health: MACHINE_HEALTH_SKIPPED}]

- name: mhc-null-control-plane-label
  why: A label whose value is null does not start the timers that the Cluster suspends.
  now: *now
  objects:
    - *check
    - {<<: *cluster, status: {conditions: [{type: InfrastructureReady, status: "True"}]}}
    - <<: *a
      metadata:
        <<: *a-meta
        creationTimestamp: *old
        labels: {cluster.x-k8s.io/cluster-name: prod, pool: web, cluster.x-k8s.io/control-plane: null}
  expect: [{subject: *subject, remediation: {machines: [{health: MACHINE_HEALTH_NOT_STARTED}]}}]

- name: typed-closed-by-pending-gives-the-sum
  why: The finding has the number that the gate judged, which the condition's message lacks.
  rpc: EvaluateRemediation
  request: {policy: {maxUnhealthy: "40"}, counts: {total: 100, unhealthy: 30, pending: 25}}
  expect: {findings: [{rule: remediation.closed-by-pending, message: {$contains: "55"}}]}
