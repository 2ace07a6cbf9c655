# What the real controllers derive from other fields than the obvious ones.
- shared:
    now: &now "2026-03-10T12:00:00Z"
    shoot: &shoot
      apiVersion: core.gardener.cloud/v1beta1
      kind: Shoot
      spec: {seedName: new}
      status: &status {seedName: old, lastOperation: {type: Reconcile, state: Succeeded}}
    machine: &machine
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: Machine
      spec: {clusterName: c, providerID: "box://1"}
      status: &running
        phase: Running
        nodeRef: {name: node}
        initialization: {bootstrapDataSecretCreated: true, infrastructureProvisioned: true}
    deleted: &deleted {deletionTimestamp: "2026-03-10T11:50:00Z"}

- name: mcm-seed-names-and-migration
  why: Differing seeds mean a migration, unless Gardener deletes, migrates live or waits for the new seed.
  now: *now
  objects:
    - {<<: *shoot, metadata: {name: moves}}
    - {<<: *shoot, metadata: {name: stays}, spec: {seedName: old}}
    - {<<: *shoot, metadata: {name: masked}, spec: {seedName: xxxxxxxx}}
    - {<<: *shoot, metadata: {name: deleted, <<: *deleted}}
    - {<<: *shoot, metadata: {name: arrives}, status: {lastOperation: {type: Migrate, state: Succeeded}}}
    - {<<: *shoot, metadata: {name: live}, status: {<<: *status, lastOperation: {type: LiveMigrate}}}
    - {<<: *shoot, metadata: {name: live-status}, status: {<<: *status, liveMigration: {}}}
    - <<: *shoot
      metadata: {name: refused}
      status: {<<: *status, constraints: [{type: ReadyForMigration, status: "False"}]}
  expect:
    - subject: {name: moves}
      mcmReplicas:
        replicas: 0
        findings: [{rule: mcm.migrating, message: {$contains: migrates next}}]
    - {subject: {name: stays}, mcmReplicas: &awake {replicas: 1, decidedBy: mcm.awake}}
    - {subject: {name: masked}, mcmReplicas: *awake}
    - {subject: {name: deleted}, mcmReplicas: {replicas: 1, decidedBy: mcm.deleting}}
    - {subject: {name: arrives}, mcmReplicas: {operation: SHOOT_OPERATION_RESTORE}}
    - {subject: {name: live}, mcmReplicas: *awake}
    - {subject: {name: live-status}, mcmReplicas: *awake}
    - {subject: {name: refused}, mcmReplicas: *awake}

- name: mcm-typed-migration-due
  why: A typed request can say that a migration is next.
  rpc: ComputeMcmReplicas
  request: {migrationDue: true, lastOperationType: SHOOT_OPERATION_RECONCILE}
  expect: {replicas: 0, operation: SHOOT_OPERATION_MIGRATE}

- name: mcm-typed-self-hosted-has-no-watchdog
  why: Nobody is told to look for a hold that cannot exist.
  rpc: ComputeMcmReplicas
  request: {selfHosted: true, lastOperationType: SHOOT_OPERATION_RECONCILE}
  expect: {replicas: 1, findings: {$lacks: [{rule: mcm.meltdown-unchecked}]}}

- name: phase-updating-follows-annotations
  why: A pending UpdateMachine hook is an update; a condition alone is stale; v1beta1 has no such phase.
  now: *now
  objects:
    - <<: *machine
      metadata: {name: hook, annotations: &hook {runtime.cluster.x-k8s.io/pending-hooks: "Other,UpdateMachine"}}
    - <<: *machine
      metadata: {name: other, annotations: {runtime.cluster.x-k8s.io/pending-hooks: CanUpdateMachineSet}}
    - <<: *machine
      metadata: {name: stale}
      status: {<<: *running, phase: Updating, conditions: [{type: Updating, status: "True"}]}
    - <<: *machine
      apiVersion: cluster.x-k8s.io/v1beta1
      metadata: {name: older, annotations: *hook}
      status: {phase: Running, nodeRef: {name: node}, infrastructureReady: true}
  expect:
    - {subject: {name: hook}, machinePhase: {phaseName: Updating}}
    - {subject: {name: other}, machinePhase: {phaseName: Running}}
    - {subject: {name: stale}, machinePhase: {phaseName: Running, drifted: true, transitionLegal: true}}
    - {subject: {name: older}, machinePhase: {phaseName: Running, drifted: false}}

- name: phase-bootstrap-data-needs-config-and-secret
  why: Only the two together make the controller record bootstrap data, in either version.
  now: *now
  objects:
    - &new
      apiVersion: cluster.x-k8s.io/v1beta1
      kind: Machine
      metadata: {name: both}
      spec: {bootstrap: {configRef: {name: c}, dataSecretName: s}}
    - {<<: *new, metadata: {name: config}, spec: {bootstrap: {configRef: {name: c}}}}
    - {<<: *new, metadata: {name: secret}, spec: {bootstrap: {dataSecretName: s}}}
  expect:
    - {subject: {name: both}, machinePhase: {phaseName: Provisioning}}
    - {subject: {name: config}, machinePhase: {phaseName: Pending}}
    - {subject: {name: secret}, machinePhase: {phaseName: Pending}}

- name: phase-volumes-hold-a-deletion
  why: VolumeDetachSucceeded=False is a wait, even after a drain that timed out, until the controller moves on.
  now: *now
  objects:
    - &detaching
      apiVersion: cluster.x-k8s.io/v1beta1
      kind: Machine
      metadata: {name: waits, <<: *deleted}
      status: &waits
        nodeRef: {name: node}
        conditions:
          - &drained {type: DrainingSucceeded, status: "True"}
          - &attached {type: VolumeDetachSucceeded, status: "False"}
    - <<: *detaching
      metadata: {name: drain-timed-out, <<: *deleted}
      status: {<<: *waits, conditions: [{<<: *drained, status: "False"}, *attached]}
    - <<: *detaching
      metadata: {name: moved-on, <<: *deleted}
      status:
        <<: *waits
        conditions: [*drained, *attached, {type: PreTerminateDeleteHookSucceeded, status: "True"}]
    - <<: *detaching
      metadata:
        <<: *deleted
        name: excluded
        annotations: {machine.cluster.x-k8s.io/exclude-wait-for-node-volume-detach: ""}
    - <<: *machine
      metadata: {name: deprecated, <<: *deleted}
      status: {<<: *running, deprecated: {v1beta1: {conditions: [*drained, *attached]}}}
  expect:
    - {subject: {name: waits}, machinePhase: &volumes {waitingFor: WAITING_FOR_VOLUME_DETACH}}
    - {subject: {name: drain-timed-out}, machinePhase: *volumes}
    - {subject: {name: moved-on}, machinePhase: &instance {waitingFor: WAITING_FOR_INSTANCE_REMOVAL}}
    - {subject: {name: excluded}, machinePhase: *instance}
    - {subject: {name: deprecated}, machinePhase: *volumes}

- name: phase-typed-nothing-drains-after-terminate-wait
  why: Once that wait has begun, neither the drain nor the volumes hold the Machine.
  rpc: DeriveMachinePhase
  request:
    deleteTime: "2026-03-10T11:50:00Z"
    nodeName: node
    clusterApi: {preTerminateWaitStarted: true, volumesDetaching: true}
  expect: *instance

- name: remediation-typed-percentage-with-plus-sign
  why: Go reads +50% as 50%.
  rpc: EvaluateRemediation
  request: {policy: {maxUnhealthy: "+50%"}, counts: {total: 10, unhealthy: 3}}
  expect: {allowed: true, status: {remediationsAllowed: 2}}
