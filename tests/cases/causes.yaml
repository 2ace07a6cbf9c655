# What controllers report, and what follows from joining a Machine to the objects around it.
- shared:
    now: &now "2026-03-10T12:00:00Z"
    old: &old "2026-03-10T09:00:00Z"
    fresh: &fresh "2026-03-10T11:55:01Z"
    warning: &warning SEVERITY_WARNING
    note: &note SEVERITY_NOTE
    cluster: &cluster
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: Cluster
      metadata: {name: c}
      status:
        conditions:
          - &infrastructure {type: InfrastructureReady, status: "True", lastTransitionTime: *old}
          - &initialized {type: ControlPlaneInitialized, status: "True", lastTransitionTime: *old}
    machine: &machine
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: Machine
      metadata: &m
        name: m
        labels: {cluster.x-k8s.io/cluster-name: c, pool: a}
        ownerReferences: [{kind: MachineSet, name: set, controller: true}]
      spec: &spec {clusterName: c, providerID: "box://instance-1"}
      status: &running
        phase: Running
        nodeRef: {name: node}
        initialization: &provisioned {bootstrapDataSecretCreated: true, infrastructureProvisioned: true}
    joining: &joining {phase: Provisioned, initialization: *provisioned}
    creating: &creating
      <<: *machine
      spec: {clusterName: c, infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: BoxMachine, name: box}}
      status: &provisioning {phase: Provisioning, initialization: {bootstrapDataSecretCreated: true}}
    dead: &dead
      apiVersion: v1
      kind: Node
      metadata: {name: node}
      status: {conditions: [{type: Ready, status: Unknown, lastTransitionTime: *old}]}
    check: &check
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachineHealthCheck
      metadata: {name: check}
      spec: &check-spec
        clusterName: c
        selector: {matchLabels: {pool: a}}
        checks: {unhealthyNodeConditions: [{type: Ready, status: Unknown, timeoutSeconds: 300}]}
    openshift: &openshift
      apiVersion: machine.openshift.io/v1beta1
      kind: Machine
      metadata: &o {name: o, creationTimestamp: *old, labels: {machine.openshift.io/cluster-api-cluster: c}}
      spec: {providerID: "box://instance-1", providerSpec: {value: {}}}
    shoot: &shoot
      apiVersion: core.gardener.cloud/v1beta1
      kind: Shoot
      metadata: {name: s}
    no-cause: &no-cause {findings: {$lacks: [{rule: {$contains: cause.}}]}}

- name: cause-health-check-hidden-by-filters
  why: A Machine gets its health check's verdict and gate though the filters hide that check.
  now: *now
  args: [--name, m, --decision, machine-phase]
  objects:
    - *cluster
    - *machine
    - *dead
    - {<<: *check, spec: {<<: *check-spec, remediation: {triggerIf: {unhealthyLessThanOrEqualTo: 0}}}}
  expect:
    - subject: {name: m}
      machinePhase:
        phase: MACHINE_PHASE_RUNNING
        findings:
          - {rule: cause.unhealthy, severity: *warning, relatedObjects: [{kind: MachineHealthCheck, name: check}]}
          - {rule: cause.remediation-blocked, message: {$contains: above the limit of 0}}
          - rule: cause.node-unhealthy
            message: {$contains: Ready=Unknown for 3h}
            commands: [{line: kubectl describe node/node, cluster: TARGET_CLUSTER_WORKLOAD, clusterName: c}]

- name: cause-node-trouble-is-a-note-for-five-minutes
  why: Just under five minutes it is a note, at five a warning; a condition that is good when False is none.
  now: *now
  objects:
    - {<<: *machine, metadata: {name: young}, status: {<<: *running, nodeRef: {name: young}}}
    - {<<: *machine, metadata: {name: due}, status: {<<: *running, nodeRef: {name: due}}}
    - {<<: *machine, metadata: {name: well}, status: {<<: *running, nodeRef: {name: well}}}
    - {<<: *dead, metadata: {name: young}, status: {conditions: [{type: Ready, status: "False", lastTransitionTime: *fresh}]}}
    - {<<: *dead, metadata: {name: due}, status: {conditions: [{type: DiskPressure, status: "True", lastTransitionTime: "2026-03-10T11:55:00Z"}]}}
    - {<<: *dead, metadata: {name: well}, status: {conditions: [{type: DiskPressure, status: "False"}, {type: Ready, status: "True"}, {type: VendorThing, status: "False"}]}}
  expect:
    - subject: {name: young}
      machinePhase: {findings: {$has: [{rule: cause.node-unhealthy, severity: *note}], $lacks: [{severity: *warning}]}}
    - subject: {name: due}
      machinePhase: {findings: [{rule: cause.node-unhealthy, severity: *warning}, {rule: cause.unwatched}]}
    - {subject: {name: well}, machinePhase: *no-cause}

- name: cause-absent-node-is-not-gone
  why: A Node that the dump lacks is gone only if the Machine says so.
  now: *now
  objects:
    - *machine
    - <<: *machine
      metadata: {name: bereft}
      status: {<<: *running, conditions: [{type: NodeHealthy, status: "False", reason: NodeDeleted}]}
  expect:
    - {subject: {name: m}, machinePhase: *no-cause}
    - {subject: {name: bereft}, machinePhase: {findings: [{rule: cause.node-gone, message: {$contains: NodeDeleted}}]}}

- name: cause-control-plane-machines
  why: A sick etcd member is not fine, and no advice to delete one omits the quorum.
  now: *now
  objects:
    - <<: *machine
      status: {<<: *running, conditions: [{type: EtcdMemberHealthy, status: "False", message: Out of space}]}
    - <<: *machine
      metadata: {name: bereft, labels: {cluster.x-k8s.io/control-plane: ""}}
      status: {<<: *running, conditions: [{type: NodeHealthy, status: "False", reason: NodeDeleted}]}
  expect:
    - {subject: {name: m}, machinePhase: {findings: [{rule: cause.component-unhealthy, message: {$contains: Out of space}}]}}
    - {subject: {name: bereft}, machinePhase: {findings: [{rule: cause.node-gone, remedy: {$contains: quorum}}]}}

- name: cause-undecided-health-check-still-selects
  why: Without its Cluster the check has no answer, but the Machine is not called unwatched.
  now: *now
  objects: [*machine, *dead, *check]
  expect:
    - subject: {name: m}
      machinePhase: {findings: {$has: [{rule: cause.unobserved}], $lacks: [{rule: cause.unwatched}]}}

- name: cause-paused-health-check
  why: A paused check selects the sick Machine, and does nothing.
  now: *now
  objects: [*cluster, *machine, *dead, {<<: *check, metadata: {name: check, annotations: {cluster.x-k8s.io/paused: ""}}}]
  expect:
    - {subject: {name: m}, machinePhase: {findings: [{rule: cause.unwatched, message: {$contains: is paused}}]}}

- name: cause-selector-misses-by-one-label-only
  why: One unmet label is a near miss, two are not, and a pool's name only earns a note.
  now: *now
  args: [--decision, remediation]
  objects:
    - *cluster
    - *machine
    - {<<: *check, metadata: {name: one}, spec: {<<: *check-spec, selector: {matchLabels: {pool: b}}}}
    - {<<: *check, metadata: {name: two}, spec: {<<: *check-spec, selector: {matchLabels: {pool: b, zone: x}}}}
    - {<<: *check, metadata: {name: pool}, spec: {<<: *check-spec, selector: {matchLabels: {cluster.x-k8s.io/deployment-name: gpu}}}}
  expect:
    - subject: {name: one}
      remediation: {findings: [{rule: cause.selector-misses, severity: *warning, message: {$contains: 'pool="b", and m has "a"'}}]}
    - {subject: {name: two}, remediation: *no-cause}
    - {subject: {name: pool}, remediation: {findings: [{rule: cause.selector-misses, severity: *note}]}}

- name: cause-owner-and-external-controller-are-quoted
  why: A refusal and an external request come with their reason and age.
  now: *now
  objects:
    - *cluster
    - *dead
    - <<: *check
      spec: {<<: *check-spec, remediation: {templateRef: {apiVersion: example.com/v1, kind: RebootTemplate, name: t}}}
    - *machine
    - {apiVersion: example.com/v1, kind: Reboot, metadata: {name: m, creationTimestamp: *old}, status: {retryCount: 2}}
    - <<: *machine
      metadata: {name: refused}
      status:
        <<: *running
        conditions: [{type: OwnerRemediated, status: "False", reason: CannotBeRemediated, message: "Not now:\n* first\n* second", lastTransitionTime: *old}]
  expect:
    - subject: {name: m}
      machinePhase: {findings: [{rule: cause.external-remediation, message: {$contains: "Reboot/m, made 3h ago, at retry 2."}}]}
    - subject: {name: refused}
      machinePhase: {findings: [{rule: cause.owner-reports, message: {$contains: 'for 3h (CannotBeRemediated): "Not now: first; second"'}}]}

- name: cause-workers-wait-for-the-first-control-plane-machine
  why: A worker gets the Cluster's condition, and the cause that holds the control plane.
  now: *now
  args: [--name, worker]
  objects:
    - {<<: *cluster, status: {conditions: [*infrastructure, {<<: *initialized, status: "False"}]}}
    - <<: *creating
      metadata: {name: cp, labels: {cluster.x-k8s.io/control-plane: ""}}
      status: {<<: *provisioning, conditions: [{type: InfrastructureReady, status: "False", message: Quota exceeded}]}
    - <<: *creating
      metadata: {name: worker, creationTimestamp: *old}
      status: {phase: Pending, conditions: [{type: BootstrapConfigReady, status: "False", reason: NotReady}]}
  expect:
    - subject: {name: worker}
      machinePhase:
        findings:
          - {rule: cause.cluster, severity: *warning, message: {$contains: ControlPlaneInitialized=False}}
          - {rule: cause.bootstrap}
          - {rule: cause.held-by, message: {$contains: Quota exceeded}, relatedObjects: [{name: cp}]}

- name: cause-infrastructure-at-work-is-a-note
  why: Only a failure, or a wait that is stuck, makes it a warning.
  now: *now
  objects:
    - <<: *creating
      status: &starting {<<: *provisioning, conditions: [{type: InfrastructureReady, status: "False", message: Booting}]}
    - {<<: *creating, metadata: {name: stuck, creationTimestamp: *old}, status: *starting}
  expect:
    - {subject: {name: m}, machinePhase: {findings: [{rule: cause.infrastructure, severity: *note}]}}
    - {subject: {name: stuck}, machinePhase: {findings: [{rule: cause.infrastructure, severity: *warning}]}}

- name: cause-odd-companions-are-no-error
  why: Values of the wrong type count as absent, and a reference may name any kind.
  now: *now
  objects:
    - *creating
    - {apiVersion: infrastructure.cluster.x-k8s.io/v1, kind: BoxMachine, metadata: {name: box}, status: {conditions: [7, {type: [], status: false}], failureMessage: {}}}
    - {<<: *creating, metadata: {name: astray}, spec: {infrastructureRef: {apiVersion: apps/v1, kind: Deployment, name: d}}}
    - {apiVersion: apps/v1, kind: Deployment, metadata: {name: d}, status: {}}
    - {apiVersion: v1, kind: Event, metadata: {name: e}, type: Warning, involvedObject: [m], message: 3}
  expect:
    - {subject: {name: m}, machinePhase: *no-cause}
    - {subject: {name: astray}, machinePhase: *no-cause}

- name: cause-unlinked-node-must-be-unclaimed-and-unique
  why: A Node that another Machine names, or an address that two Nodes have, is no match.
  now: *now
  objects:
    - {<<: *machine, metadata: {name: found}, status: {<<: *joining, addresses: [{address: 10.0.0.1}]}}
    - {<<: *machine, metadata: {name: taken}, status: {<<: *joining, addresses: [{address: 10.0.0.2}]}}
    - {<<: *machine, metadata: {name: twice}, status: {<<: *joining, addresses: [{address: 10.0.0.3}]}}
    - {<<: *machine, metadata: {name: holder}, spec: {providerID: "box://2"}, status: {<<: *running, nodeRef: {name: n2}}}
    - {<<: *dead, metadata: {name: n1}, status: {addresses: [{address: 10.0.0.1}]}}
    - {<<: *dead, metadata: {name: n2}, spec: {providerID: "box://2"}, status: {addresses: [{address: 10.0.0.2}]}}
    - {<<: *dead, metadata: {name: n3}, status: {addresses: [{address: 10.0.0.3}]}}
    - {<<: *dead, metadata: {name: n4}, status: {addresses: [{address: 10.0.0.3}]}}
  expect:
    - {subject: {name: found}, machinePhase: {findings: [{rule: cause.node-unlinked, relatedObjects: [{name: n1}]}]}}
    - {subject: {name: taken}, machinePhase: *no-cause}
    - {subject: {name: twice}, machinePhase: *no-cause}

- name: cause-certificate-request-is-named
  why: The command approves the request that is pending, and without one lists them.
  now: *now
  objects:
    - {<<: *openshift, status: {phase: Provisioned, addresses: [{type: InternalDNS, address: host-a.example}]}}
    - {<<: *openshift, metadata: {<<: *o, name: silent}, status: {phase: Provisioned}}
    - apiVersion: certificates.k8s.io/v1
      kind: CertificateSigningRequest
      metadata: {name: csr-x7k2p, creationTimestamp: "2026-03-10T11:30:00Z"}
      spec:
        signerName: kubernetes.io/kube-apiserver-client-kubelet
        username: system:serviceaccount:openshift-machine-config-operator:node-bootstrapper
        # O=system:nodes, CN=system:node:host-a.example
        request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHN01HOENBUUF3UERFVk1CTUdBMVVFQ2d3TWMzbHpkR1Z0T201dlpHVnpNU013SVFZRFZRUUREQnB6ZVhOMApaVzA2Ym05a1pUcG9iM04wTFdFdVpYaGhiWEJzWlRBcU1BVUdBeXRsY0FNaEFMZ25qb0QvTytiaUt2QTRmOUVHCi9ZN1FBbDNaa3REaGU5ZHVFNk11VUs4bm9BQXdCUVlESzJWd0EwRUFkTi85dEFBN1c3UFRYZU5GUmZSYkMwU3MKRFIyN1Q5NlczRWh2Y0gyRzBiUXorOE1UU0NqMXQxVWpXL3RqcVZwTFBJYUs1WmVGT05pTFJTaTVQMC9pQVE9PQotLS0tLUVORCBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0K
  expect:
    - subject: {name: o}
      machinePhase:
        findings:
          - {rule: cause.csr-pending, commands: &approve [{line: kubectl certificate approve csr-x7k2p}]}
          - {rule: machine.csr-window-closed, commands: *approve}
    - subject: {name: silent}
      machinePhase:
        findings:
          $has: [{rule: machine.no-internal-dns, commands: [{line: kubectl get csr}]}]
          $lacks: [{remedy: {$contains: NAME}}]

- name: cause-openshift-old-failures-do-not-count
  why: A provider's condition and an Event explain a wait, but not a Machine that has come up since.
  now: *now
  objects:
    - <<: *openshift
      spec: {providerSpec: {value: {}}}
      status:
        phase: Provisioning
        providerStatus: &failed {conditions: [{type: MachineCreation, status: "True", reason: MachineCreationFailed}]}
    - {<<: *openshift, metadata: {<<: *o, name: up}, status: {phase: Running, nodeRef: {name: up}, providerStatus: *failed}}
    - &event {apiVersion: v1, kind: Event, metadata: {name: a}, type: Warning, reason: FailedCreate, message: No subnet, involvedObject: {kind: Machine, name: o}}
    - {<<: *event, metadata: {name: b}, involvedObject: {kind: Machine, name: up}}
  expect:
    - subject: {name: o}
      machinePhase: {findings: [{rule: cause.provider, severity: *warning}, {rule: cause.event, severity: *warning}]}
    - {subject: {name: up}, machinePhase: *no-cause}

- name: cause-deletion-is-quoted
  why: A refused eviction is a note at first, and a warning once it lasts.
  now: *now
  objects:
    - <<: *machine
      metadata: {name: long, deletionTimestamp: *old}
      status: {<<: *running, phase: Deleting, conditions: [&draining {type: Deleting, status: "True", reason: DrainingNode, message: Cannot evict a/b, lastTransitionTime: *old}]}
    - <<: *machine
      metadata: {name: brief, deletionTimestamp: *fresh}
      status: {<<: *running, phase: Deleting, conditions: [{<<: *draining, lastTransitionTime: *fresh}]}
  expect:
    - {subject: {name: long}, machinePhase: {findings: [{rule: cause.deletion, severity: *warning, message: {$contains: a/b}}]}}
    - {subject: {name: brief}, machinePhase: {findings: [{rule: cause.deletion, severity: *note}]}}

- name: cause-shoot-errors-and-constraints
  why: They change no count, and a Shoot that never hibernates need not be able to.
  now: *now
  objects:
    - <<: *shoot
      status: {lastOperation: {type: Reconcile, state: Failed, description: No credentials}}
    - <<: *shoot
      metadata: {name: always-on}
      status: &webhook {constraints: [{type: HibernationPossible, status: "False", message: A webhook}]}
    - {<<: *shoot, metadata: {name: nightly}, spec: {hibernation: {schedules: [{start: 0 20 * * *}]}}, status: *webhook}
  expect:
    - subject: {name: s}
      mcmReplicas: {replicas: 1, findings: [{rule: cause.shoot-error, message: {$contains: No credentials}, remedy: {$contains: retry}}]}
    - {subject: {name: always-on}, mcmReplicas: {findings: [{rule: cause.shoot-condition, severity: *note}]}}
    - {subject: {name: nightly}, mcmReplicas: {findings: [{rule: cause.shoot-condition, severity: *warning}]}}
