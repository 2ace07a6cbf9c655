# What its owner does with a marked Machine. test_owner_versions.py also runs these as v1beta1.
- shared:
    now: &now "2026-03-10T12:00:00Z"
    cluster: &cluster
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: Cluster
      metadata: &cluster-meta {name: c, namespace: fleet}
      spec: &cluster-spec
        controlPlaneEndpoint: {host: 10.0.0.1, port: 6443}
        controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: KubeadmControlPlane, name: cp}
      status:
        initialization: {infrastructureProvisioned: true}
        conditions:
          - {type: InfrastructureReady, status: "True", lastTransitionTime: "2026-03-01T00:00:00Z"}
          - {type: ControlPlaneInitialized, status: "True", lastTransitionTime: "2026-03-01T00:00:00Z"}
    managed: &managed {<<: *cluster, spec: {<<: *cluster-spec, topology: {version: v1.33.4}}}
    upgrading: &upgrading {<<: *cluster, spec: {<<: *cluster-spec, topology: {version: v1.35.0}}}
    kcp: &kcp
      apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlane
      metadata: &kcp-meta {name: cp, namespace: fleet}
      spec: {version: v1.33.4}
      status: &kcp-status
        initialization: {controlPlaneInitialized: true}
        version: v1.33.4
        conditions: [{type: EtcdClusterHealthy, status: "True"}]
    conditions:
      - &failed {type: HealthCheckSucceeded, status: "False"}
      - &mark {type: OwnerRemediated, status: "False", reason: WaitingForRemediation}
      - &member {type: EtcdMemberHealthy, status: "True"}
      - &alarm {type: EtcdMemberHealthy, status: "False", reason: NotHealthy, message: NOSPACE}
      - &etcd {type: EtcdPodHealthy, status: "True"}
      - &api {type: APIServerPodHealthy, status: "True"}
      - &manager {type: ControllerManagerPodHealthy, status: "True"}
      - &scheduler {type: SchedulerPodHealthy, status: "True"}
    statuses:
      - &sound {nodeRef: {name: node}, conditions: [*member, *etcd, *api, *manager, *scheduler]}
      - &alarmed {nodeRef: {name: node}, conditions: [*alarm, *etcd, *api, *manager, *scheduler]}
      - &marked {nodeRef: {name: node}, conditions: [*failed, *mark]}
      - &never-joined {conditions: [*failed, *mark]}
    ages:
      - &old {creationTimestamp: "2026-03-01T00:00:00Z"}
      - &young {creationTimestamp: "2026-03-10T11:00:00Z"}
    deleted: &deleted {deletionTimestamp: "2026-03-10T09:00:00Z"}
    requested: &requested {annotations: {cluster.x-k8s.io/remediate-machine: ""}}
    paused: &paused {annotations: {cluster.x-k8s.io/paused: ""}}
    machine: &machine {apiVersion: cluster.x-k8s.io/v1beta2, kind: Machine, spec: {clusterName: c}, status: *marked}
    of-kcp: &of-kcp
      <<: *old
      namespace: fleet
      labels: {cluster.x-k8s.io/control-plane: ""}
      ownerReferences:
        - {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlane, name: cp, controller: true}
    control-plane-machines:
      - &a {<<: *machine, metadata: {<<: *of-kcp, name: cp-a}}
      - &b {<<: *machine, metadata: {<<: *of-kcp, name: cp-b}, status: *sound}
      - &c {<<: *machine, metadata: {<<: *of-kcp, name: cp-c}, status: *sound}
      - &d {<<: *machine, metadata: {<<: *of-kcp, name: cp-d}, status: *sound}
      - &e {<<: *machine, metadata: {<<: *of-kcp, name: cp-e}, status: *sound}
      - &retried
        <<: *machine
        metadata:
          <<: *of-kcp
          name: cp-a
          annotations:
            controlplane.cluster.x-k8s.io/remediation-for: '{"machine":"cp-z","timestamp":"2026-03-10T11:30:00Z","retryCount":2}'
    deployment: &md
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachineDeployment
      metadata: &md-meta {name: md, namespace: fleet, annotations: {machinedeployment.clusters.x-k8s.io/revision: "2"}}
      spec: {replicas: 3}
    one-at-a-time: &md-of-one {<<: *md, spec: {remediation: {maxInFlight: 1}}}
    set: &ms
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachineSet
      metadata: &ms-meta {<<: *md-meta, name: md-0, labels: {cluster.x-k8s.io/deployment-name: md}}
      spec: {template: {spec: {version: v1.33.4}}}
    bare-set: &bare-ms {<<: *ms, metadata: &bare-meta {name: md-0, namespace: fleet}}
    kubeadm: &kubeadm {configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfigTemplate, name: join}}
    of-set: &of-ms
      <<: *old
      namespace: fleet
      labels: {cluster.x-k8s.io/cluster-name: c}
      ownerReferences: [{apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineSet, name: md-0, controller: true}]
    workers:
      - &w0 {<<: *machine, metadata: {<<: *of-ms, name: w-0}}
      - &w1 {<<: *machine, metadata: {<<: *of-ms, name: w-1}}
      - &w2 {<<: *machine, metadata: {<<: *of-ms, name: w-2}}
      - &in-flight
        <<: *machine
        metadata: {<<: [*of-ms, *deleted], name: w-9}
        status: {conditions: [*failed, {<<: *mark, reason: MachineDeleting}]}
    unexplained: &unexplained {findings: {$lacks: [{rule: {$contains: owner.}}]}}

# Every owner.

- name: owner-needs-both-conditions
  why: One condition is no mark, and a Machine that is being deleted gets no finding.
  now: *now
  objects:
    - *cluster
    - *kcp
    - *bare-ms
    - {<<: *w0, status: {conditions: [*failed]}}
    - {<<: *w1, status: {conditions: [*mark]}}
    - *in-flight
  expect:
    - {subject: {name: w-0}, machinePhase: *unexplained}
    - {subject: {name: w-1}, machinePhase: *unexplained}
    - {subject: {name: w-9}, machinePhase: *unexplained}

- name: owner-none
  why: An owner that is no controller does not count.
  now: *now
  objects:
    - *cluster
    - {<<: *machine, metadata: {name: m, namespace: fleet, ownerReferences: [{kind: MachineSet, name: md-0}]}}
  expect:
    - {subject: {name: m}, machinePhase: {findings: [{rule: owner.none, severity: SEVERITY_ERROR}]}}

- name: owner-paused-cluster
  why: A paused Cluster is the cause even if the owner is missing.
  now: *now
  objects: [{<<: *cluster, spec: {paused: true}}, *w0]
  expect:
    - subject: {name: w-0}
      machinePhase:
        findings:
          - rule: owner.paused
            message: {$contains: spec.paused of Cluster/c}
            severity: SEVERITY_ERROR
            commands: [{line: {$contains: "{\"spec\":{\"paused\":false}}"}}]
            relatedObjects: [{name: c}, {name: md-0}]

- name: owner-paused-control-plane
  why: The annotation pauses, whatever its value.
  now: *now
  objects: [*cluster, {<<: *kcp, metadata: {<<: [*kcp-meta, *paused]}}, *a, *b, *c]
  expect:
    - subject: {name: cp-a}
      machinePhase:
        findings:
          - rule: owner.paused
            message: {$contains: KubeadmControlPlane/cp}
            commands: [{line: {$contains: cp -n fleet cluster.x-k8s.io/paused-}}]

- name: owner-paused-machine-holds-nothing
  why: Neither a paused Machine nor a paused MachineDeployment stops the MachineSet.
  now: *now
  objects:
    - *cluster
    - *kcp
    - {<<: *md, spec: {paused: true}}
    - *ms
    - {<<: *machine, metadata: {<<: [*paused, *of-ms], name: w-0}}
  expect:
    - subject: {name: w-0}
      machinePhase:
        findings:
          - rule: owner.replace
            message: {$contains: MachineSet/md-0}
            severity: SEVERITY_NOTE

- name: owner-unsupported
  why: Another kind or group is not guessed at, though its pause is seen.
  now: *now
  objects:
    - <<: *machine
      metadata: {name: m, ownerReferences: [{apiVersion: example.com/v1, kind: MachineSet, name: m, controller: true}]}
    - <<: *machine
      metadata: {name: held, ownerReferences: [{apiVersion: example.com/v1, kind: Herd, name: held, controller: true}]}
    - {apiVersion: example.com/v1, kind: Herd, metadata: {<<: *paused, name: held}}
  expect:
    - {subject: {name: m}, machinePhase: {findings: [{rule: owner.unsupported, severity: SEVERITY_WARNING}]}}
    - {subject: {name: held}, machinePhase: {findings: [{rule: owner.paused, message: {$contains: Herd/held}}]}}

- name: owner-missing
  why: The finding says what to export.
  now: *now
  objects: [*cluster, *w0]
  expect:
    - subject: {name: w-0}
      machinePhase:
        findings:
          - rule: owner.unobserved
            message: {$contains: lacks MachineSet/md-0}
            severity: SEVERITY_WARNING
            commands: [{line: {$contains: machinedeployments.cluster.x-k8s.io -n fleet}}]

- name: owner-cluster-missing
  why: The Cluster may be paused.
  now: *now
  objects: [*bare-ms, *w0]
  expect:
    - subject: {name: w-0}
      machinePhase:
        findings:
          - rule: owner.unobserved
            message: {$contains: lacks Cluster/c}

- name: owner-one-peer-missing
  why: One Machine fewer than the owner reports is too few.
  now: *now
  objects: [*cluster, *kcp, {<<: *bare-ms, status: {replicas: 3}}, *w0, *in-flight]
  expect:
    - subject: {name: w-0}
      machinePhase:
        findings:
          - rule: owner.unobserved
            message: {$contains: only 2 of the 3}

- name: owner-all-peers-given
  why: A deleting Machine counts towards what the owner reports.
  now: *now
  objects: [*cluster, *kcp, {<<: *bare-ms, status: {replicas: 2}}, *w0, *in-flight]
  expect:
    - {subject: {name: w-0}, machinePhase: {findings: [{rule: owner.replace}]}}

- name: owner-deleting
  why: The Machines of a deleted owner are not replaced.
  now: *now
  objects: [*cluster, {<<: *ms, metadata: {<<: [*ms-meta, *deleted]}}, *w0]
  expect:
    - {subject: {name: w-0}, machinePhase: {findings: [{rule: owner.deleting, severity: SEVERITY_WARNING}]}}

- name: owner-refusal-is-quoted
  why: With the owner missing, its own words are the cause.
  now: *now
  objects:
    - *cluster
    - {<<: *w0, status: {conditions: [*failed, {<<: *mark, reason: CannotBeRemediated, message: not today}]}}
  expect:
    - subject: {name: w-0}
      machinePhase:
        findings:
          - rule: owner.unobserved
            message: {$contains: "\"not today\""}

- name: owner-refusal-without-visible-cause
  why: A refusal that no row explains is no reassurance.
  now: *now
  objects:
    - *cluster
    - *kcp
    - *bare-ms
    - {<<: *w0, status: {conditions: [*failed, {<<: *mark, reason: RemediationDeferred, message: not today}]}}
  expect:
    - subject: {name: w-0}
      machinePhase:
        findings:
          - rule: owner.replace
            message: {$contains: "\"not today\""}
            severity: SEVERITY_WARNING

- name: owner-overdue
  why: An owner that nothing holds should have acted within 5 minutes.
  now: *now
  objects:
    - *cluster
    - *kcp
    - *bare-ms
    - {<<: *w0, status: {conditions: [*failed, {<<: *mark, lastTransitionTime: "2026-03-10T11:55:00Z"}]}}
    - {<<: *w1, status: {conditions: [*failed, {<<: *mark, lastTransitionTime: "2026-03-10T11:54:59Z"}]}}
  expect:
    - {subject: {name: w-0}, machinePhase: {findings: [{rule: owner.replace, severity: SEVERITY_NOTE}]}}
    - subject: {name: w-1}
      machinePhase:
        findings:
          - rule: owner.replace
            message: {$contains: still there 5m}
            severity: SEVERITY_WARNING

# KubeadmControlPlane.

- name: owner-cluster-not-provisioned
  why: Nothing happens without infrastructure.
  now: *now
  objects: [{<<: *cluster, status: {initialization: {infrastructureProvisioned: false}}}, *kcp, *a, *b, *c]
  expect:
    - subject: {name: cp-a}
      machinePhase:
        findings:
          - rule: owner.cluster-not-ready
            message: {$contains: infrastructure}
            severity: SEVERITY_WARNING

- name: owner-endpoint-without-port
  why: An endpoint needs a host and a port.
  now: *now
  objects: [{<<: *cluster, spec: {controlPlaneEndpoint: {host: api, port: 0}}}, *kcp, *a, *b, *c]
  expect:
    - subject: {name: cp-a}
      machinePhase:
        findings:
          - rule: owner.cluster-not-ready
            message: {$contains: controlPlaneEndpoint}

- name: owner-cluster-without-spec
  why: A trimmed Cluster does not show that it lacks an endpoint.
  now: *now
  objects: [{<<: *cluster, spec: null}, *kcp, *a, *b, *c]
  expect:
    - subject: {name: cp-a}
      machinePhase:
        findings:
          - rule: owner.unobserved
            message: {$contains: "spec: is missing"}

- name: owner-control-plane-without-status
  why: A manifest does not show that the control plane is uninitialized.
  now: *now
  objects: [*cluster, {<<: *kcp, status: null}, *a]
  expect:
    - subject: {name: cp-a}
      machinePhase:
        findings:
          - rule: owner.unobserved
            message: {$contains: "status: is missing"}

- name: owner-foreign-machine
  why: A worker with the control plane's label stops the controller.
  now: *now
  objects:
    - *cluster
    - *kcp
    - *a
    - *b
    - *c
    - {<<: *machine, metadata: {<<: *of-ms, name: w-0, labels: {cluster.x-k8s.io/control-plane: ""}}, status: *sound}
  expect:
    - subject: {name: cp-a}
      machinePhase:
        findings:
          - rule: owner.foreign-machine
            message: {$contains: w-0}
            severity: SEVERITY_ERROR
            relatedObjects: [{name: w-0}, {name: cp}]

- name: owner-not-foreign
  why: An orphan is adopted, and another Cluster's Machine is not looked at.
  now: *now
  objects:
    - *cluster
    - *kcp
    - *a
    - *b
    - *c
    - {<<: *machine, metadata: {<<: *of-kcp, name: cp-x, ownerReferences: []}, status: *sound}
    - <<: *machine
      metadata: {<<: *of-ms, name: w-0, labels: {cluster.x-k8s.io/control-plane: ""}}
      spec: {clusterName: other}
      status: *sound
  expect:
    - {subject: {name: cp-a}, machinePhase: {findings: [{rule: owner.replace}]}}

- name: owner-connection-down-etcd
  why: EtcdClusterHealthy can show that the connection is down.
  now: *now
  objects:
    - *cluster
    - <<: *kcp
      status: {<<: *kcp-status, conditions: [{type: EtcdClusterHealthy, status: Unknown, reason: ConnectionDown}]}
    - *a
    - *b
    - *c
  expect:
    - subject: {name: cp-a}
      machinePhase:
        findings:
          - rule: owner.connection-down
            message: {$contains: EtcdClusterHealthy}
            severity: SEVERITY_ERROR
            commands: [{cluster: TARGET_CLUSTER_WORKLOAD, clusterName: c}]

- name: owner-connection-down-components
  why: ControlPlaneComponentsHealthy can show that the connection is down.
  now: *now
  objects:
    - *cluster
    - <<: *kcp
      status: {<<: *kcp-status, conditions: [{type: ControlPlaneComponentsHealthy, status: Unknown, reason: ConnectionDown}]}
    - *a
    - *b
    - *c
  expect:
    - subject: {name: cp-a}
      machinePhase:
        findings:
          - rule: owner.connection-down
            message: {$contains: ControlPlaneComponentsHealthy}
            severity: SEVERITY_ERROR
            commands: [{cluster: TARGET_CLUSTER_WORKLOAD, clusterName: c}]

- name: owner-peer-deleting
  why: Any deletion holds the control plane.
  now: *now
  objects: [*cluster, *kcp, *a, *b, *c, {<<: *machine, metadata: {<<: [*deleted, *of-kcp], name: cp-d}, status: *sound}]
  expect:
    - subject: {name: cp-a}
      machinePhase:
        findings:
          - rule: owner.peer-deleting
            message: {$contains: cp-d has been deleting for 3h}
            relatedObjects: [{name: cp-d}]

- name: owner-bad-record-empty
  why: An empty annotation is not JSON.
  now: *now
  objects:
    - *cluster
    - {<<: *kcp, metadata: {<<: *kcp-meta, annotations: {controlplane.cluster.x-k8s.io/remediation-in-progress: ''}}}
    - *a
    - *b
    - *c
  expect:
    - subject: {name: cp-a}
      machinePhase:
        findings:
          - rule: owner.bad-record
            message: {$contains: remediation-in-progress}
            severity: SEVERITY_ERROR

- name: owner-bad-record-count
  why: A count must be a number.
  now: *now
  objects:
    - *cluster
    - <<: *kcp
      metadata: {<<: *kcp-meta, annotations: {controlplane.cluster.x-k8s.io/remediation-in-progress: '{"retryCount":"1"}'}}
    - *a
    - *b
    - *c
  expect:
    - subject: {name: cp-a}
      machinePhase:
        findings:
          - rule: owner.bad-record
            message: {$contains: remediation-in-progress}
            severity: SEVERITY_ERROR

- name: owner-bad-record-time
  why: A timestamp must be RFC 3339.
  now: *now
  objects:
    - *cluster
    - <<: *kcp
      metadata: {<<: *kcp-meta, annotations: {controlplane.cluster.x-k8s.io/remediation-in-progress: '{"timestamp":"noon"}'}}
    - *a
    - *b
    - *c
  expect:
    - subject: {name: cp-a}
      machinePhase:
        findings:
          - rule: owner.bad-record
            message: {$contains: remediation-in-progress}
            severity: SEVERITY_ERROR

- name: owner-masked-record
  why: An anonymiser's work is not a fault of the cluster.
  now: *now
  objects:
    - *cluster
    - <<: *kcp
      metadata: {<<: *kcp-meta, annotations: {controlplane.cluster.x-k8s.io/remediation-in-progress: 'xxxxxxxx'}}
    - *a
    - *b
    - *c
  expect:
    - {subject: {name: cp-a}, machinePhase: {findings: [{rule: owner.unobserved, message: {$contains: is masked}}]}}

- name: owner-in-progress
  why: A peer of the same second is not the replacement.
  now: *now
  objects:
    - *cluster
    - <<: *kcp
      metadata: {<<: *kcp-meta, annotations: {controlplane.cluster.x-k8s.io/remediation-in-progress: '{"machine":"cp-z","timestamp":"2026-03-01T00:00:00Z"}'}}
    - *a
    - *b
    - *c
  expect:
    - subject: {name: cp-a}
      machinePhase:
        findings:
          - rule: owner.in-progress
            message: {$contains: "deleted cp-z at 2026-03-01T00:00:00Z"}

- name: owner-record-is-stale
  why: A peer that is one second newer is the replacement.
  now: *now
  objects:
    - *cluster
    - <<: *kcp
      metadata: {<<: *kcp-meta, annotations: {controlplane.cluster.x-k8s.io/remediation-in-progress: '{"timestamp":"2026-02-28T23:59:59Z"}'}}
    - *a
    - *b
    - *c
  expect:
    - {subject: {name: cp-a}, machinePhase: {findings: [{rule: owner.replace}]}}

- name: owner-record-without-time
  why: A missing timestamp is long ago.
  now: *now
  objects:
    - *cluster
    - <<: *kcp
      metadata: {<<: *kcp-meta, annotations: {controlplane.cluster.x-k8s.io/remediation-in-progress: '{"machine":"cp-z"}'}}
    - *a
    - *b
    - *c
  expect:
    - {subject: {name: cp-a}, machinePhase: {findings: [{rule: owner.replace}]}}

- name: owner-first-on-request
  why: A request outranks a missing Node.
  now: *now
  objects:
    - *cluster
    - *kcp
    - {<<: *a, status: *never-joined}
    - {<<: *machine, metadata: {<<: [*requested, *of-kcp], name: cp-b}}
  expect:
    - subject: {name: cp-a}
      machinePhase:
        findings:
          - rule: owner.not-first
            message: {$contains: cp-b comes first}
            relatedObjects: [{name: cp-b}]

- name: owner-first-without-node
  why: A missing Node outranks every condition.
  now: *now
  objects: [*cluster, *kcp, *a, {<<: *b, status: {conditions: [*failed, *mark, *member]}}]
  expect:
    - subject: {name: cp-a}
      machinePhase:
        findings:
          - rule: owner.not-first
            message: {$contains: cp-b comes first}
            relatedObjects: [{name: cp-b}]

- name: owner-first-by-etcd-member
  why: The etcd member outranks all later conditions together.
  now: *now
  objects:
    - *cluster
    - *kcp
    - {<<: *a, status: {nodeRef: {name: node}, conditions: [*failed, *mark, *member]}}
    - {<<: *b, status: {nodeRef: {name: node}, conditions: [*failed, *mark, *etcd, *api, *manager, *scheduler]}}
  expect:
    - subject: {name: cp-a}
      machinePhase:
        findings:
          - rule: owner.not-first
            message: {$contains: cp-b comes first}
            relatedObjects: [{name: cp-b}]

- name: owner-first-by-api-server
  why: The API server outranks the controller manager and the scheduler.
  now: *now
  objects:
    - *cluster
    - *kcp
    - {<<: *a, status: {nodeRef: {name: node}, conditions: [*failed, *mark, *api]}}
    - {<<: *b, status: {nodeRef: {name: node}, conditions: [*failed, *mark, *manager, *scheduler]}}
  expect:
    - subject: {name: cp-a}
      machinePhase:
        findings:
          - rule: owner.not-first
            message: {$contains: cp-b comes first}
            relatedObjects: [{name: cp-b}]

- name: owner-first-by-labels-and-taints
  why: The last condition still outranks age and name.
  now: *now
  objects:
    - *cluster
    - *kcp
    - <<: *a
      status: {nodeRef: {name: node}, conditions: [*failed, *mark, {type: NodeKubeadmLabelsAndTaintsSet, status: "True"}]}
    - {<<: *machine, metadata: {<<: [*young, *of-kcp], name: cp-b}}
  expect:
    - subject: {name: cp-a}
      machinePhase:
        findings:
          - rule: owner.not-first
            message: {$contains: cp-b comes first}
            relatedObjects: [{name: cp-b}]

- name: owner-first-with-external-etcd
  why: With external etcd its two conditions rank nothing.
  now: *now
  objects:
    - *cluster
    - <<: *kcp
      spec: {version: v1.33.4, kubeadmConfigSpec: {clusterConfiguration: {etcd: {external: {endpoints: [etcd]}}}}}
    - {<<: *a, status: {nodeRef: {name: node}, conditions: [*failed, *mark, *api]}}
    - {<<: *b, status: {nodeRef: {name: node}, conditions: [*failed, *mark, *member, *etcd]}}
  expect:
    - subject: {name: cp-a}
      machinePhase:
        findings:
          - rule: owner.not-first
            message: {$contains: cp-b comes first}
            relatedObjects: [{name: cp-b}]

- name: owner-first-by-age
  why: Age outranks the name.
  now: *now
  objects:
    - *cluster
    - *kcp
    - {<<: *machine, metadata: {<<: [*young, *of-kcp], name: cp-a}}
    - {<<: *machine, metadata: {<<: *of-kcp, name: cp-b}}
  expect:
    - subject: {name: cp-a}
      machinePhase:
        findings:
          - rule: owner.not-first
            message: {$contains: cp-b comes first}
            relatedObjects: [{name: cp-b}]

- name: owner-first-by-name
  why: The name decides last, and a held first Machine lets no other through.
  now: *now
  objects: [*cluster, *kcp, *a, {<<: *machine, metadata: {<<: *of-kcp, name: cp-b}}]
  expect:
    - {subject: {name: cp-a}, machinePhase: {findings: [{rule: owner.etcd-unreadable}]}}
    - {subject: {name: cp-b}, machinePhase: {findings: [{rule: owner.not-first, message: {$contains: cp-a}}]}}

- name: owner-first-unknown
  why: Without its age a Machine has no place in the order.
  now: *now
  objects: [*cluster, *kcp, *a, {<<: *machine, metadata: {<<: *of-kcp, name: cp-b, creationTimestamp: null}}]
  expect:
    - subject: {name: cp-a}
      machinePhase:
        findings:
          - rule: owner.unobserved
            message: {$contains: creationTimestamp}

- name: owner-upgrade-pending
  why: The topology's version has not reached the control plane.
  now: *now
  objects: [*upgrading, *kcp, *a, *b, *c]
  expect:
    - {subject: {name: cp-a}, machinePhase: {findings: [{rule: owner.upgrade-pending, message: {$contains: v1.35.0}}]}}

- name: owner-upgrade-step-reached
  why: A control plane at the current step may remediate, and so may its workers.
  now: *now
  objects:
    - <<: *upgrading
      metadata: {<<: *cluster-meta, annotations: {topology.internal.cluster.x-k8s.io/upgrade-step: v1.33.4}}
    - *kcp
    - *a
    - *b
    - *c
    - *bare-ms
    - *w0
  expect:
    - {subject: {name: cp-a}, machinePhase: {findings: [{rule: owner.replace}]}}
    - {subject: {name: w-0}, machinePhase: {findings: [{rule: owner.replace}]}}

- name: owner-bad-record-of-machine
  why: The chosen Machine's own record must be JSON too.
  now: *now
  objects:
    - *cluster
    - *kcp
    - <<: *machine
      metadata: {<<: *of-kcp, name: cp-a, annotations: {controlplane.cluster.x-k8s.io/remediation-for: '{'}}
    - *b
    - *c
  expect:
    - subject: {name: cp-a}
      machinePhase:
        findings:
          - rule: owner.bad-record
            commands: [{line: {$contains: cp-a -n fleet controlplane.cluster.x-k8s.io/remediation-for-}}]

- name: owner-retry-period-last-second
  why: The period holds until its end.
  now: "2026-03-10T11:39:59Z"
  objects: [*cluster, {<<: *kcp, spec: {version: v1.33.4, remediation: {retryPeriodSeconds: 600}}}, *retried, *b, *c]
  expect:
    - subject: {name: cp-a}
      machinePhase:
        findings:
          - rule: owner.retry-period
            message: {$contains: "until 2026-03-10T11:40:00Z"}

- name: owner-retry-period-over
  why: At its end the period holds nothing.
  now: "2026-03-10T11:40:00Z"
  objects: [*cluster, {<<: *kcp, spec: {version: v1.33.4, remediation: {retryPeriodSeconds: 600}}}, *retried, *b, *c]
  expect:
    - {subject: {name: cp-a}, machinePhase: {findings: [{rule: owner.replace}]}}

- name: owner-retry-period-cut-short
  why: The healthy period ends a longer retry period.
  now: *now
  objects:
    - *cluster
    - {<<: *kcp, spec: {version: v1.33.4, remediation: {retryPeriodSeconds: 7200, minHealthyPeriodSeconds: 2400}}}
    - *retried
    - *b
    - *c
  expect:
    - subject: {name: cp-a}
      machinePhase:
        findings:
          - rule: owner.retry-period
            message: {$contains: "until 2026-03-10T12:10:00Z"}

- name: owner-retry-left
  why: A count below maxRetry allows another.
  now: *now
  objects: [*cluster, {<<: *kcp, spec: {version: v1.33.4, remediation: {maxRetry: 3}}}, *retried, *b, *c]
  expect:
    - {subject: {name: cp-a}, machinePhase: {findings: [{rule: owner.replace}]}}

- name: owner-max-retry-last-second
  why: A count at maxRetry holds for the default hour.
  now: "2026-03-10T12:29:59Z"
  objects: [*cluster, {<<: *kcp, spec: {version: v1.33.4, remediation: {maxRetry: 2}}}, *retried, *b, *c]
  expect:
    - subject: {name: cp-a}
      machinePhase:
        findings:
          - rule: owner.max-retry
            message: {$contains: "until 2026-03-10T12:30:00Z"}

- name: owner-max-retry-over
  why: After the healthy period it is no retry.
  now: "2026-03-10T12:30:00Z"
  objects: [*cluster, {<<: *kcp, spec: {version: v1.33.4, remediation: {maxRetry: 2}}}, *retried, *b, *c]
  expect:
    - {subject: {name: cp-a}, machinePhase: {findings: [{rule: owner.replace}]}}

- name: owner-no-healthy-period
  why: A healthy period of 0 is not the default.
  now: *now
  objects:
    - *cluster
    - {<<: *kcp, spec: {version: v1.33.4, remediation: {maxRetry: 0, minHealthyPeriodSeconds: 0}}}
    - *retried
    - *b
    - *c
  expect:
    - {subject: {name: cp-a}, machinePhase: {findings: [{rule: owner.replace}]}}

- name: owner-retry-limit-unreadable
  why: A bad setting is no error of the Machine.
  now: *now
  objects: [*cluster, {<<: *kcp, spec: {version: v1.33.4, remediation: {maxRetry: many}}}, *retried, *b, *c]
  expect:
    - {subject: {name: cp-a}, machinePhase: {findings: [{rule: owner.unobserved, message: {$contains: maxRetry}}]}}

- name: owner-unread-setting-is-not-needed
  why: Without a record the retry limits decide nothing.
  now: *now
  objects: [*cluster, {<<: *kcp, spec: {version: v1.33.4, remediation: {maxRetry: many}}}, *a, *b, *c]
  expect:
    - {subject: {name: cp-a}, machinePhase: {findings: [{rule: owner.replace}]}}

- name: owner-uninitialized
  why: Before initialization nothing protects the only Machine.
  now: *now
  objects: [*cluster, {<<: *kcp, status: {<<: *kcp-status, initialization: {controlPlaneInitialized: false}}}, *a]
  expect:
    - {subject: {name: cp-a}, machinePhase: {findings: [{rule: owner.replace}]}}

- name: owner-only-machine
  why: The Machines count, and spec.replicas does not.
  now: *now
  objects: [*cluster, {<<: *kcp, spec: {version: v1.33.4, replicas: 3}}, *a]
  expect:
    - {subject: {name: cp-a}, machinePhase: {findings: [{rule: owner.only-machine, severity: SEVERITY_ERROR}]}}

- name: owner-peer-provisioning
  why: A peer that may still join is waited for.
  now: *now
  objects: [*cluster, *kcp, *a, *b, *c, {<<: *machine, metadata: {<<: [*young, *of-kcp], name: cp-d}, status: {}}]
  expect:
    - subject: {name: cp-a}
      machinePhase:
        findings:
          - rule: owner.peer-provisioning
            message: {$contains: "cp-d, created 1h ago"}

- name: owner-failed-peer-is-not-provisioning
  why: A peer that failed its check is neither awaited nor a member.
  now: *now
  objects: [*cluster, *kcp, *a, *b, {<<: *c, status: {conditions: [*failed]}}]
  expect:
    - {subject: {name: cp-a}, machinePhase: {findings: [{rule: owner.replace}]}}

- name: owner-external-etcd
  why: The release decides.
  now: *now
  objects:
    - *cluster
    - <<: *kcp
      spec: {version: v1.33.4, kubeadmConfigSpec: {clusterConfiguration: {etcd: {external: {endpoints: [etcd]}}}}}
    - *a
    - *b
    - *c
  expect:
    - {subject: {name: cp-a}, machinePhase: {findings: [{rule: owner.external-etcd, severity: SEVERITY_WARNING}]}}

- name: owner-empty-external-etcd
  why: An empty setting is none.
  now: *now
  objects:
    - *cluster
    - {<<: *kcp, spec: {version: v1.33.4, kubeadmConfigSpec: {clusterConfiguration: {etcd: {external: {}}}}}}
    - *a
    - *b
    - *c
  expect:
    - {subject: {name: cp-a}, machinePhase: {findings: [{rule: owner.replace}]}}

- name: owner-etcd-unreadable
  why: No member's health is known.
  now: *now
  objects:
    - *cluster
    - *kcp
    - <<: *a
      status: {nodeRef: {name: node}, conditions: [*failed, *mark, {type: EtcdMemberHealthy, status: Unknown, message: no route}]}
    - {<<: *b, status: {nodeRef: {name: node}, conditions: [*api]}}
  expect:
    - subject: {name: cp-a}
      machinePhase:
        findings:
          - rule: owner.etcd-unreadable
            message: {$contains: no route}
            severity: SEVERITY_ERROR

- name: owner-no-healthy-peer
  why: One peer must have all four Pods healthy.
  now: *now
  objects:
    - *cluster
    - *kcp
    - *a
    - {<<: *b, status: {nodeRef: {name: node}, conditions: [*member, *etcd, *api, *manager]}}
    - {<<: *c, status: {nodeRef: {name: node}, conditions: [*member, *api, *manager, *scheduler]}}
  expect:
    - subject: {name: cp-a}
      machinePhase:
        findings:
          - rule: owner.no-healthy-peer
            message: {$contains: cp-b and cp-c}
            severity: SEVERITY_ERROR

- name: owner-quorum-one-of-two
  why: One healthy member of two is no majority.
  now: *now
  objects: [*cluster, *kcp, *a, *b, {<<: *c, status: *alarmed}]
  expect:
    - subject: {name: cp-a}
      machinePhase:
        findings:
          - rule: owner.quorum
            message: {$contains: NOSPACE}
            severity: SEVERITY_ERROR
            relatedObjects: [{name: cp-c}, {name: cp}]
            commands: [{line: {$contains: etcd-node -- etcdctl}}]

- name: owner-quorum-two-of-three
  why: Two healthy members of three are a majority.
  now: *now
  objects: [*cluster, *kcp, *a, *b, *c, {<<: *d, status: *alarmed}]
  expect:
    - {subject: {name: cp-a}, machinePhase: {findings: [{rule: owner.replace}]}}

- name: owner-quorum-two-of-four
  why: Two of four are not.
  now: *now
  objects: [*cluster, *kcp, *a, *b, *c, {<<: *d, status: *alarmed}, {<<: *e, status: *alarmed}]
  expect:
    - {subject: {name: cp-a}, machinePhase: {findings: [{rule: owner.quorum, message: {$contains: cp-d and cp-e}}]}}

- name: owner-quorum-three-of-four
  why: Three of four are.
  now: *now
  objects: [*cluster, *kcp, *a, *b, *c, *d, {<<: *e, status: *alarmed}]
  expect:
    - {subject: {name: cp-a}, machinePhase: {findings: [{rule: owner.replace}]}}

- name: owner-quorum-without-node
  why: A Machine without a Node has no member to lose.
  now: *now
  objects: [*cluster, *kcp, {<<: *a, status: *never-joined}, *b, {<<: *c, status: *alarmed}]
  expect:
    - {subject: {name: cp-a}, machinePhase: {findings: [{rule: owner.replace}]}}

- name: owner-peer-unreadable
  why: A status that is no string is not taken for a sick member.
  now: *now
  objects:
    - *cluster
    - *kcp
    - *a
    - *b
    - {<<: *c, status: {nodeRef: {name: node}, conditions: [{type: EtcdMemberHealthy, status: true}]}}
  expect:
    - {subject: {name: cp-a}, machinePhase: {findings: [{rule: owner.unobserved, message: {$contains: cp-c}}]}}

- name: owner-etcd-unconfirmed
  why: Only EtcdClusterHealthy confirms the member list.
  now: *now
  objects: [*cluster, {<<: *kcp, status: {<<: *kcp-status, conditions: []}}, *a, *b, *c]
  expect:
    - subject: {name: cp-a}
      machinePhase:
        findings:
          - rule: owner.etcd-unconfirmed
            severity: SEVERITY_WARNING
            commands: [{line: {$contains: member list}}]

# MachineSet.

- name: owner-deployment-missing
  why: The MachineDeployment has the revision and the limit.
  now: *now
  objects: [*cluster, *kcp, *ms, *w0]
  expect:
    - subject: {name: w-0}
      machinePhase:
        findings:
          - rule: owner.unobserved
            message: {$contains: lacks MachineDeployment/md}

- name: owner-revision-differs
  why: A missing revision differs too.
  now: *now
  objects: [*cluster, *kcp, *md, {<<: *ms, metadata: {<<: *ms-meta, annotations: {}}}, *w0]
  expect:
    - subject: {name: w-0}
      machinePhase:
        findings:
          - rule: owner.old-revision
            message: {$contains: revision 2}
            relatedObjects: [{name: md}, {name: md-0}]

- name: owner-no-limit
  why: Without maxInFlight all go at once.
  now: *now
  objects: [*cluster, *kcp, *md, *ms, *w0, *w1, *w2, *in-flight]
  expect:
    - {subject: {name: w-2}, machinePhase: {findings: [{rule: owner.replace}]}}

- name: owner-queue-order
  why: A request comes first, then the newest, then the name.
  now: *now
  objects:
    - *cluster
    - *kcp
    - *md-of-one
    - *ms
    - *w0
    - *w1
    - {<<: *machine, metadata: {<<: [*young, *of-ms], name: w-2}}
    - {<<: *machine, metadata: {<<: [*requested, *of-ms], name: w-3}}
  expect:
    - {subject: {name: w-3}, machinePhase: {findings: [{rule: owner.replace}]}}
    - subject: {name: w-1}
      machinePhase:
        findings:
          - rule: owner.max-in-flight
            message: {$contains: "allows 1 replacement at a time (maxInFlight), and w-3 has that place, with w-2 and w-0 next in line."}
            severity: SEVERITY_WARNING
            relatedObjects: [{name: w-3}, {name: md}, {name: md-0}]

- name: owner-in-flight-takes-a-place
  why: A remediated Machine keeps its place until it is gone.
  now: *now
  objects: [*cluster, *kcp, {<<: *md, spec: {remediation: {maxInFlight: 2}}}, *ms, *w0, *w1, *in-flight]
  expect:
    - {subject: {name: w-0}, machinePhase: {findings: [{rule: owner.replace}]}}
    - subject: {name: w-1}
      machinePhase:
        findings:
          - rule: owner.max-in-flight
            message: {$contains: w-9 and w-0 have those places. w-9 has been deleting for 3h}

- name: owner-other-deletion-takes-none
  why: A marked Machine that somebody else deleted is neither in flight nor in the queue.
  now: *now
  objects: [*cluster, *kcp, *md-of-one, *ms, {<<: *machine, metadata: {<<: [*deleted, *of-ms], name: w-0}}, *w1]
  expect:
    - {subject: {name: w-1}, machinePhase: {findings: [{rule: owner.replace}]}}

- name: owner-percentage-exact
  why: 25% of 4 is 1.
  now: *now
  objects: [*cluster, *kcp, {<<: *md, spec: {replicas: 4, remediation: {maxInFlight: 25%}}}, *ms, *w0, *w1, *w2]
  expect:
    - {subject: {name: w-0}, machinePhase: {findings: [{rule: owner.replace}]}}
    - {subject: {name: w-1}, machinePhase: {findings: [{rule: owner.max-in-flight}]}}

- name: owner-percentage-rounds-up
  why: 26% of 4 is 2.
  now: *now
  objects: [*cluster, *kcp, {<<: *md, spec: {replicas: 4, remediation: {maxInFlight: 26%}}}, *ms, *w0, *w1, *w2]
  expect:
    - {subject: {name: w-1}, machinePhase: {findings: [{rule: owner.replace}]}}
    - {subject: {name: w-2}, machinePhase: {findings: [{rule: owner.max-in-flight}]}}

- name: owner-percentage-of-default
  why: Without spec.replicas the percentage is of 1.
  now: *now
  objects: [*cluster, *kcp, {<<: *md, spec: {remediation: {maxInFlight: 100%}}}, *ms, *w0, *w1, *w2]
  expect:
    - {subject: {name: w-0}, machinePhase: {findings: [{rule: owner.replace}]}}
    - {subject: {name: w-1}, machinePhase: {findings: [{rule: owner.max-in-flight}]}}

- name: owner-limit-of-zero
  why: Nothing ever frees a place.
  now: *now
  objects: [*cluster, *kcp, {<<: *md, spec: {remediation: {maxInFlight: 0}}}, *ms, *w0]
  expect:
    - subject: {name: w-0}
      machinePhase:
        findings:
          - rule: owner.max-in-flight
            severity: SEVERITY_ERROR
            commands: [{line: {$contains: "\"remediation\":{\"maxInFlight\":1}"}}]

- name: owner-limit-of-zero-in-topology
  why: A patch of a managed MachineDeployment would be undone.
  now: *now
  objects: [*managed, *kcp, {<<: *md, spec: {remediation: {maxInFlight: 0}}}, *ms, *w0]
  expect:
    - subject: {name: w-0}
      machinePhase:
        findings:
          - rule: owner.max-in-flight
            commands: [{line: {$contains: kubectl edit cluster.cluster.x-k8s.io/c}}]

- name: owner-limit-unreadable
  why: A bad limit is no error of the Machine.
  now: *now
  objects: [*cluster, *kcp, {<<: *md, spec: {remediation: {maxInFlight: few}}}, *ms, *w0]
  expect:
    - {subject: {name: w-0}, machinePhase: {findings: [{rule: owner.unobserved, message: {$contains: maxInFlight}}]}}

- name: owner-forecast-under-a-filter
  why: A Machine that a hidden health check is about to mark takes its place.
  now: *now
  args: [--name, w-1]
  objects:
    - *cluster
    - *kcp
    - *md-of-one
    - *ms
    - apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachineHealthCheck
      metadata: {name: mhc, namespace: fleet}
      spec: {clusterName: c, selector: {matchLabels: {cluster.x-k8s.io/cluster-name: c}}}
    - {<<: *w0, status: {}}
    - {<<: *w1, status: {}}
  expect:
    - subject: {name: w-1}
      machinePhase:
        findings:
          - rule: owner.max-in-flight
            message: {$contains: not marked yet}

- name: owner-control-plane-missing
  why: The checks need the control plane.
  now: *now
  objects: [*cluster, *bare-ms, *w0]
  expect:
    - subject: {name: w-0}
      machinePhase:
        findings:
          - rule: owner.unobserved
            message: {$contains: lacks KubeadmControlPlane/cp}

- name: owner-no-control-plane
  why: No check runs without a reference.
  now: *now
  objects: [{<<: *cluster, spec: {paused: false}}, *bare-ms, *w0]
  expect:
    - {subject: {name: w-0}, machinePhase: {findings: [{rule: owner.replace}]}}

- name: owner-control-plane-without-version
  why: No check runs without its version.
  now: *now
  objects: [*cluster, {<<: *kcp, spec: {}}, {<<: *bare-ms, spec: {template: {spec: {version: v1.99.0}}}}, *w0]
  expect:
    - {subject: {name: w-0}, machinePhase: {findings: [{rule: owner.replace}]}}

- name: owner-control-plane-of-any-kind
  why: Another provider's control plane is read by the same fields.
  now: *now
  objects:
    - {<<: *cluster, spec: {controlPlaneRef: {apiGroup: example.com, kind: Hosted, name: cp}}}
    - apiVersion: example.com/v1
      kind: Hosted
      metadata: *kcp-meta
      spec: {version: v1.33.4}
      status: {version: v1.33.3}
    - *bare-ms
    - *w0
  expect:
    - subject: {name: w-0}
      machinePhase:
        findings:
          - rule: owner.preflight
            message: {$contains: Hosted/cp has not finished its upgrade from v1.33.3}

- name: owner-stable-needs-a-version
  why: A control plane that reports none is provisioning.
  now: *now
  objects: [*cluster, {<<: *kcp, status: {<<: *kcp-status, version: null}}, *bare-ms, *w0]
  expect:
    - subject: {name: w-0}
      machinePhase:
        findings:
          - rule: owner.preflight
            message: {$contains: reports no version}
            severity: SEVERITY_WARNING
            relatedObjects: [{name: cp}]

- name: owner-stable-pending-upgrade
  why: A pending upgrade holds the workers too.
  now: *now
  objects: [*upgrading, *kcp, *bare-ms, *w0]
  expect:
    - subject: {name: w-0}
      machinePhase:
        findings:
          - rule: owner.preflight
            message: {$contains: ControlPlaneIsStable}
            commands: [{line: {$contains: describe cluster.cluster.x-k8s.io/c}}]

- name: owner-stable-every-version
  why: The list of versions outranks the single one.
  now: *now
  objects:
    - *cluster
    - {<<: *kcp, status: {<<: *kcp-status, versions: [{version: v1.33.4}, {version: v1.32.9}]}}
    - *bare-ms
    - *w0
  expect:
    - {subject: {name: w-0}, machinePhase: {findings: [{rule: owner.preflight, message: {$contains: from v1.32.9}}]}}

- name: owner-stable-downgrade
  why: Versions compare by number, and a lower one is no upgrade.
  now: *now
  objects: [*cluster, {<<: *kcp, spec: {version: v1.33.4}, status: {version: v1.33.10}}, *bare-ms, *w0]
  expect:
    - {subject: {name: w-0}, machinePhase: {findings: [{rule: owner.replace}]}}

- name: owner-stable-without-v
  why: The v is optional.
  now: *now
  objects: [*cluster, {<<: *kcp, spec: {version: 1.33.4}, status: {version: v1.33.4}}, *bare-ms, *w0]
  expect:
    - {subject: {name: w-0}, machinePhase: {findings: [{rule: owner.replace}]}}

- name: owner-stable-release
  why: A release is above its candidate.
  now: *now
  objects: [*cluster, {<<: *kcp, spec: {version: v1.33.4}, status: {version: v1.33.4-rc.1}}, *bare-ms, *w0]
  expect:
    - {subject: {name: w-0}, machinePhase: {findings: [{rule: owner.preflight}]}}

- name: owner-stable-candidate
  why: Candidates compare by number.
  now: *now
  objects: [*cluster, {<<: *kcp, spec: {version: v1.33.4-rc.2}, status: {version: v1.33.4-rc.10}}, *bare-ms, *w0]
  expect:
    - {subject: {name: w-0}, machinePhase: {findings: [{rule: owner.replace}]}}

- name: owner-stable-build-word
  why: Any other word in a build tag is an upgrade.
  now: *now
  objects: [*cluster, {<<: *kcp, spec: {version: v1.33.4+r1}, status: {version: v1.33.4+r2}}, *bare-ms, *w0]
  expect:
    - {subject: {name: w-0}, machinePhase: {findings: [{rule: owner.preflight}]}}

- name: owner-stable-build-number-up
  why: A higher number in a build tag is an upgrade.
  now: *now
  objects: [*cluster, {<<: *kcp, spec: {version: v1.33.4+x.10}, status: {version: v1.33.4+x.9}}, *bare-ms, *w0]
  expect:
    - {subject: {name: w-0}, machinePhase: {findings: [{rule: owner.preflight}]}}

- name: owner-stable-build-number-down
  why: A lower one is not.
  now: *now
  objects: [*cluster, {<<: *kcp, spec: {version: v1.33.4+x.9}, status: {version: v1.33.4+x.10}}, *bare-ms, *w0]
  expect:
    - {subject: {name: w-0}, machinePhase: {findings: [{rule: owner.replace}]}}

- name: owner-stable-build-only-reported
  why: Nor is a build tag that only the status has.
  now: *now
  objects: [*cluster, {<<: *kcp, spec: {version: v1.33.4}, status: {version: v1.33.4+eks}}, *bare-ms, *w0]
  expect:
    - {subject: {name: w-0}, machinePhase: {findings: [{rule: owner.replace}]}}

- name: owner-stable-unreadable
  why: What is no version decides nothing.
  now: *now
  objects: [*cluster, {<<: *kcp, spec: {version: latest}, status: {version: v1.33.4}}, *bare-ms, *w0]
  expect:
    - {subject: {name: w-0}, machinePhase: {findings: [{rule: owner.unobserved}]}}

- name: owner-skew-newer-patch
  why: Only minor versions count.
  now: *now
  objects: [*cluster, *kcp, {<<: *bare-ms, spec: {template: {spec: {version: v1.33.9, bootstrap: *kubeadm}}}}, *w0]
  expect:
    - {subject: {name: w-0}, machinePhase: {findings: [{rule: owner.replace}]}}

- name: owner-skew-ahead
  why: Workers may not be a minor version ahead.
  now: *now
  objects: [*cluster, *kcp, {<<: *bare-ms, spec: {template: {spec: {version: v1.34.0}}}}, *w0]
  expect:
    - subject: {name: w-0}
      machinePhase:
        findings:
          - rule: owner.preflight
            message: {$contains: KubernetesVersionSkew}

- name: owner-skew-three-behind
  why: Without kubeadm they may be three behind.
  now: *now
  objects: [*cluster, *kcp, {<<: *bare-ms, spec: {template: {spec: {version: v1.30.0}}}}, *w0]
  expect:
    - {subject: {name: w-0}, machinePhase: {findings: [{rule: owner.replace}]}}

- name: owner-skew-four-behind
  why: They may not be four behind.
  now: *now
  objects: [*cluster, *kcp, {<<: *bare-ms, spec: {template: {spec: {version: v1.29.9}}}}, *w0]
  expect:
    - subject: {name: w-0}
      machinePhase:
        findings:
          - rule: owner.preflight
            message: {$contains: KubernetesVersionSkew}

- name: owner-skew-kubeadm
  why: With kubeadm the minor versions must be equal.
  now: *now
  objects: [*cluster, *kcp, {<<: *bare-ms, spec: {template: {spec: {version: v1.32.9, bootstrap: *kubeadm}}}}, *w0]
  expect:
    - subject: {name: w-0}
      machinePhase:
        findings:
          - rule: owner.preflight
            message: {$contains: check KubeadmVersionSkew}
            commands: [{line: {$contains: kubectl edit machineset.cluster.x-k8s.io/md-0}}]

- name: owner-skew-topology
  why: Under a topology the versions must be the same text.
  now: *now
  objects: [*managed, *kcp, {<<: *bare-ms, spec: {template: {spec: {version: 1.33.4}}}}, *w0]
  expect:
    - subject: {name: w-0}
      machinePhase:
        findings:
          - rule: owner.preflight
            message: {$contains: check ControlPlaneVersionSkew}

- name: owner-every-failing-check
  why: The finding lists them all.
  now: *now
  objects: [*managed, *kcp, {<<: *bare-ms, spec: {template: {spec: {version: v1.34.0, bootstrap: *kubeadm}}}}, *w0]
  expect:
    - subject: {name: w-0}
      machinePhase:
        findings:
          - rule: owner.preflight
            message: {$contains: ) and KubeadmVersionSkew (}

- name: owner-skip-some
  why: Skipped checks are trimmed, and the others still run.
  now: *now
  objects:
    - *managed
    - *kcp
    - <<: *bare-ms
      spec: {template: {spec: {version: v1.34.0, bootstrap: *kubeadm}}}
      metadata: {<<: *bare-meta, annotations: {machineset.cluster.x-k8s.io/skip-preflight-checks: "KubernetesVersionSkew , KubeadmVersionSkew"}}
    - *w0
  expect:
    - subject: {name: w-0}
      machinePhase:
        findings:
          - rule: owner.preflight
            message: {$contains: check ControlPlaneVersionSkew}

- name: owner-skip-all
  why: With All the control plane is not even needed.
  now: *now
  objects:
    - *cluster
    - <<: *bare-ms
      spec: {template: {spec: {version: v1.34.0, bootstrap: *kubeadm}}}
      metadata: {<<: *bare-meta, annotations: {machineset.cluster.x-k8s.io/skip-preflight-checks: All}}
    - *w0
  expect:
    - {subject: {name: w-0}, machinePhase: {findings: [{rule: owner.replace}]}}

- name: owner-skip-from-template
  why: The bootstrap template can skip checks.
  now: *now
  objects:
    - *cluster
    - *kcp
    - apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
      kind: KubeadmConfigTemplate
      metadata: {name: join, namespace: fleet, annotations: {machineset.cluster.x-k8s.io/skip-preflight-checks: All}}
    - {<<: *bare-ms, spec: {template: {spec: {version: v1.34.0, bootstrap: *kubeadm}}}}
    - *w0
  expect:
    - {subject: {name: w-0}, machinePhase: {findings: [{rule: owner.replace}]}}

- name: owner-skip-of-set-wins
  why: The MachineSet's own list replaces the template's.
  now: *now
  objects:
    - *cluster
    - *kcp
    - apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
      kind: KubeadmConfigTemplate
      metadata: {name: join, namespace: fleet, annotations: {machineset.cluster.x-k8s.io/skip-preflight-checks: All}}
    - <<: *bare-ms
      spec: {template: {spec: {version: v1.34.0, bootstrap: *kubeadm}}}
      metadata: {<<: *bare-meta, annotations: {machineset.cluster.x-k8s.io/skip-preflight-checks: ControlPlaneIsStable}}
    - *w0
  expect:
    - {subject: {name: w-0}, machinePhase: {findings: [{rule: owner.preflight}]}}

# What only v1beta1 has.

- name: owner-v1beta1-in-flight
  why: The old condition turns True when the MachineSet deletes the Machine.
  now: *now
  objects:
    - *cluster
    - *kcp
    - *md-of-one
    - *ms
    - *w0
    - <<: *in-flight
      apiVersion: cluster.x-k8s.io/v1beta1
      status: {conditions: [{type: OwnerRemediated, status: "True"}]}
  expect:
    - subject: {name: w-0}
      machinePhase:
        findings:
          - rule: owner.max-in-flight
            message: {$contains: w-9 has that place}

- name: owner-v1beta1-newer-conditions-win
  why: Each condition comes from status.v1beta2 if that has it.
  now: *now
  objects:
    - *cluster
    - *kcp
    - *bare-ms
    - <<: *w0
      apiVersion: cluster.x-k8s.io/v1beta1
      status: {conditions: [*failed, *mark], v1beta2: {conditions: [{<<: *failed, status: "True"}]}}
    - {<<: *w1, apiVersion: cluster.x-k8s.io/v1beta1, status: {conditions: [*failed], v1beta2: {conditions: [*mark]}}}
  expect:
    - {subject: {name: w-0}, machinePhase: *unexplained}
    - {subject: {name: w-1}, machinePhase: {findings: [{rule: owner.replace}]}}

- name: owner-v1beta1-limit-of-zero
  why: The patch has the path of the object's own version.
  now: *now
  objects:
    - *cluster
    - *kcp
    - {<<: *md, apiVersion: cluster.x-k8s.io/v1beta1, spec: {strategy: {remediation: {maxInFlight: 0}}}}
    - *ms
    - *w0
  expect:
    - subject: {name: w-0}
      machinePhase:
        findings:
          - rule: owner.max-in-flight
            commands: [{line: {$contains: "{\"spec\":{\"strategy\":{\"remediation\""}}]

- name: owner-older-version
  why: The settings of another version are not guessed at.
  now: *now
  objects: [*cluster, *kcp, {<<: *md, apiVersion: cluster.x-k8s.io/v1alpha4}, *ms, *w0]
  expect:
    - {subject: {name: w-0}, machinePhase: {findings: [{rule: owner.unobserved, message: {$contains: v1alpha4}}]}}
