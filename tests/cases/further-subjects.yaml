# The subjects that `all_subjects` adds.
- shared:
    now: &now "2026-03-10T12:00:00Z"
    old: &old "2026-03-10T09:00:00Z"
    young: &young "2026-03-10T11:58:00Z"
    machine: &machine {apiVersion: machine.sapcloud.io/v1alpha1, kind: Machine}
    set: &set {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineSet, spec: {replicas: 2}}
    pool: &pool {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachinePool, spec: {replicas: 2}}
    calm: &calm {$lacks: [{severity: SEVERITY_WARNING}]}

- name: gardener-machine-phases
  why: Each keeps its own phase name, and gets the nearest of the common phases.
  now: *now
  args: [--all-subjects]
  objects:
    - {<<: *machine, metadata: {name: new, creationTimestamp: *young}}
    - {<<: *machine, metadata: {name: pending, creationTimestamp: *young}, status: {currentStatus: {phase: Pending}}}
    - {<<: *machine, metadata: {name: running}, status: {currentStatus: {phase: Running}, lastOperation: {state: Failed}}}
    - {<<: *machine, metadata: {name: updating}, status: {currentStatus: {phase: InPlaceUpdating}}}
    - {<<: *machine, metadata: {name: unknown}, status: {currentStatus: {phase: Unknown}}}
    - {<<: *machine, metadata: {name: failed}, status: {currentStatus: {phase: Failed}, lastOperation: {state: Failed, description: No Node joined}}}
    - {<<: *machine, metadata: {name: going, deletionTimestamp: *young}, status: {currentStatus: {phase: Running}}}
    - {<<: *machine, metadata: {name: odd}, status: {currentStatus: {phase: [Running]}}}
  expect:
    - {subject: {name: new}, machinePhase: {decidedBy: gardener.creating, findings: *calm}}
    - subject: {name: pending}
      machinePhase: {decidedBy: gardener.pending, phase: MACHINE_PHASE_PROVISIONED, phaseName: Pending, waitingFor: WAITING_FOR_NODE, findings: *calm}
    - {subject: {name: running}, machinePhase: {decidedBy: gardener.running, findings: *calm}}
    - {subject: {name: updating}, machinePhase: {decidedBy: gardener.updating}}
    - {subject: {name: unknown}, machinePhase: {decidedBy: gardener.unhealthy}}
    - subject: {name: failed}
      machinePhase: {decidedBy: gardener.failed, findings: [{rule: gardener.operation-failed, message: {$contains: No Node joined}}]}
    - {subject: {name: going}, machinePhase: {decidedBy: gardener.terminating, phaseName: Terminating, findings: *calm}}
    - {subject: {name: odd}, machinePhase: {decidedBy: gardener.unobserved}}

- name: gardener-machine-timeouts
  why: It is overdue five minutes after the annotation's, else the spec's, else the default timeout.
  now: *now
  args: [--all-subjects]
  objects:
    - {<<: *machine, metadata: {name: at, creationTimestamp: "2026-03-10T11:35:00Z"}, status: &pending {currentStatus: {phase: Pending}}}
    - {<<: *machine, metadata: {name: past, creationTimestamp: "2026-03-10T11:34:59Z"}, status: *pending}
    - {<<: *machine, metadata: {name: patient, creationTimestamp: *old}, spec: {creationTimeout: 4h}, status: *pending}
    - <<: *machine
      metadata: {name: annotated, creationTimestamp: *old, annotations: {node.machine.sapcloud.io/effective-creation-timeout: 1h}}
      spec: {creationTimeout: 4h}
      status: *pending
    - {<<: *machine, metadata: {name: exempt}, spec: {disableHealthTimeout: true}, status: {currentStatus: {phase: Unknown, lastUpdateTime: *old}}}
  expect:
    - {subject: {name: at}, machinePhase: {stuck: false}}
    - {subject: {name: past}, machinePhase: {stuck: true, findings: [{rule: gardener.overdue, message: {$contains: 20m by default}}]}}
    - {subject: {name: patient}, machinePhase: {stuck: false}}
    - {subject: {name: annotated}, machinePhase: {stuck: true}}
    - {subject: {name: exempt}, machinePhase: {stuck: false}}

- name: gardener-replaces-one-at-a-time
  why: An unhealthy Machine waits for the one of its MachineDeployment that cannot be deleted.
  now: *now
  args: [--all-subjects, --name, node-b]
  objects:
    - <<: *machine
      metadata: {name: a, labels: {name: z1}, deletionTimestamp: *old}
      status: {lastOperation: {type: Delete, state: Failed, description: The VM is locked}}
    - {<<: *machine, metadata: {name: b, labels: {name: z1, node: node-b}}, status: {currentStatus: {phase: Unknown, lastUpdateTime: *old}}}
  expect:
    - subject: {name: b}
      machinePhase:
        findings:
          $has: [{rule: gardener.queued}, {rule: cause.held-by, message: {$contains: The VM is locked}}]
          $lacks: [{rule: gardener.overdue}]

- name: replicas-of-pools-sets-and-control-planes
  why: A shortage is a warning once it lasts, or the status tells of a failure.
  now: *now
  args: [--all-subjects]
  objects:
    - {<<: *pool, metadata: {name: full}, status: {phase: Running, replicas: 2, readyReplicas: 2}}
    - {<<: *pool, metadata: {name: odd}, status: {replicas: two}}
    - {<<: *set, metadata: {name: scaling}, status: {replicas: 1, conditions: [&up {type: ScalingUp, status: "True", lastTransitionTime: *young}]}}
    - {<<: *set, metadata: {name: held}, status: {replicas: 1, conditions: [{<<: *up, lastTransitionTime: *old, message: Preflight}]}}
    - apiVersion: cluster.x-k8s.io/v1beta2
      kind: Cluster
      metadata: {name: c}
      spec: {controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: OtherControlPlane, name: cp}}
    - apiVersion: controlplane.cluster.x-k8s.io/v1
      kind: OtherControlPlane
      metadata: {name: cp}
      spec: {replicas: 3}
      status: {replicas: 1, conditions: [{type: Resized, status: "False", reason: ScalingUp, lastTransitionTime: *old}]}
  expect:
    - {subject: {name: full}, machinePhase: {decidedBy: replicas.complete, phaseName: Running}}
    - {subject: {name: odd}, machinePhase: {decidedBy: replicas.unobserved}}
    - {subject: {name: scaling}, machinePhase: {decidedBy: replicas.short, findings: *calm}}
    - subject: {name: held}
      machinePhase: {stuck: true, waitingDuration: 10800s, findings: [{rule: replicas.reported, severity: SEVERITY_WARNING, message: {$contains: Preflight}}]}
    - {subject: {kind: OtherControlPlane}, machinePhase: {decidedBy: replicas.short, stuck: true}}
