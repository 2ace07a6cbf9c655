# What holds a drain: docs/reference/drains.md.
- shared:
    - &now "2026-03-10T12:00:00Z"
    - &machine
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: Machine
      metadata: &meta {name: w-0, namespace: fleet, labels: {pool: a}, deletionTimestamp: "2026-03-10T09:00:00Z"}
      spec: &spec {clusterName: prod, providerID: "x://0"}
      status: &status
        phase: Deleting
        nodeRef: {name: n0}
        deletion: {nodeDrainStartTime: "2026-03-10T09:00:00Z"}
    - &fresh
      <<: *machine
      metadata: {<<: *meta, deletionTimestamp: "2026-03-10T11:45:01Z"}
      status: {<<: *status, deletion: {nodeDrainStartTime: "2026-03-10T11:45:01Z"}}
    - &marked
      <<: *machine
      metadata: {name: w-0, namespace: fleet, annotations: {cluster.x-k8s.io/delete-machine: ""}}
      spec: {<<: *spec, deletion: {nodeDrainTimeoutSeconds: 600}}
      status: {phase: Running, nodeRef: {name: n0}, initialization: {infrastructureProvisioned: true}}
    - &detaching
      <<: *machine
      status:
        <<: *status
        conditions: [{type: Deleting, status: "True", reason: WaitingForVolumeDetach}]
        deletion: {waitForNodeVolumeDetachStartTime: "2026-03-10T11:00:00Z"}
    - &openshift
      apiVersion: machine.openshift.io/v1beta1
      kind: Machine
      metadata: *meta
      spec: {providerID: "x://0"}
      status: {phase: Deleting, nodeRef: {name: n0}}
    - &node
      apiVersion: v1
      kind: Node
      metadata: {name: n0, annotations: {cluster.x-k8s.io/cluster-name: prod}}
      spec: {providerID: "x://0"}
      status: {conditions: [{type: Ready, status: "True"}]}
    - &unreachable {<<: *node, status: {conditions: [{type: Ready, status: Unknown}]}}
    - &pod
      apiVersion: v1
      kind: Pod
      metadata: &pod-meta {name: db-0, namespace: shop, labels: {app: db}}
      spec: {nodeName: n0, volumes: [{persistentVolumeClaim: {claimName: data}}]}
      status: {phase: Running, conditions: [{type: Ready, status: "True"}]}
    - &unready {phase: Running, conditions: [{type: Ready, status: "False"}]}
    - &daemon
      <<: *pod
      metadata: {<<: *pod-meta, ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: logs, controller: true}]}
    - &open
      apiVersion: policy/v1
      kind: PodDisruptionBudget
      metadata: &budget-meta {name: db, namespace: shop, generation: 1}
      spec: &budget-spec {minAvailable: 2, selector: {matchLabels: {app: db}}}
      status: &room {observedGeneration: 1, expectedPods: 3, desiredHealthy: 2, currentHealthy: 3, disruptionsAllowed: 1}
    - &spent {<<: *open, status: {<<: *room, currentHealthy: 2, disruptionsAllowed: 0}}
    - &closed {<<: *open, status: {<<: *room, expectedPods: 2, currentHealthy: 2, disruptionsAllowed: 0}}
    - &rule
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachineDrainRule
      metadata: {name: keep, namespace: fleet}
      spec: {drain: {behavior: Skip}}
    - &attachment
      apiVersion: storage.k8s.io/v1
      kind: VolumeAttachment
      metadata: {name: csi-1}
      spec: {nodeName: n0, source: {persistentVolumeName: pv-1}}
      status: {attached: true, detachError: {message: volume is busy}}
    - &volume
      apiVersion: v1
      kind: PersistentVolume
      metadata: {name: pv-1}
      spec: {claimRef: {kind: PersistentVolumeClaim, namespace: shop, name: data}}
    - &doubt {apiVersion: kverdict.dev/v1, kind: Doubt}
    - &w0 {kind: Machine, name: w-0}
    - &not-clear [{rule: drain.clear}]
    - &clear [{subject: *w0, machinePhase: {findings: [{rule: drain.clear, severity: SEVERITY_NOTE}]}}]
    - &never [{subject: *w0, machinePhase: {findings: [{rule: drain.budget-never}]}}]
    - &incomplete
      - subject: *w0
        machinePhase: {findings: {$has: [{rule: drain.incomplete}], $lacks: [{rule: drain.clear}, {rule: drain.budget-never}]}}

- name: drain-tells-cause-and-next-step
  why: A hold names its objects, and gives a command for the workload cluster.
  now: *now
  objects: [*machine, *node, *pod, *closed]
  expect:
    - subject: *w0
      machinePhase:
        findings:
          $has:
            - rule: drain.budget-never
              severity: SEVERITY_WARNING
              message: {$contains: "PodDisruptionBudget shop/db allows no eviction of shop/db-0"}
              relatedObjects: [{kind: PodDisruptionBudget, name: db}, {kind: Pod, namespace: shop, name: db-0}]
              commands: [{line: kubectl edit pdb/db -n shop, cluster: TARGET_CLUSTER_WORKLOAD, clusterName: {$contains: prod}}]

- name: drain-names-stay-words-in-commands
  why: A name from the input cannot add a command.
  now: *now
  objects: [*machine, *node, *pod, {<<: *closed, metadata: {name: "a; b", namespace: shop}}]
  expect:
    - subject: *w0
      machinePhase:
        findings:
          $has:
            - rule: drain.budget-never
              commands: [{line: "kubectl edit 'pdb/a; b' -n shop"}]

- name: drain-young-hold-is-a-note
  why: A spent budget is normal for the first 15 minutes.
  now: *now
  objects: [*fresh, *node, *pod, *spent]
  expect:
    - subject: *w0
      machinePhase:
        findings:
          $has:
            - rule: drain.budget-exhausted
              severity: SEVERITY_NOTE

- name: drain-lasting-hold-is-a-warning
  why: At 15 minutes it is not; a Pod that is being deleted elsewhere counts as down.
  now: *now
  objects:
    - {<<: *machine, status: {<<: *status, deletion: {nodeDrainStartTime: "2026-03-10T11:45:00Z"}}}
    - *node
    - *pod
    - *spent
    - {<<: *pod, metadata: {<<: *pod-meta, name: db-1, deletionTimestamp: *now}, spec: {nodeName: n1}}
  expect:
    - subject: *w0
      machinePhase:
        findings:
          $has:
            - rule: drain.budget-exhausted
              severity: SEVERITY_WARNING
              message: {$contains: "while shop/db-1 is down"}

- name: drain-patience-is-the-callers
  why: The threshold for a stuck deletion replaces the 15 minutes.
  now: *now
  args: [--deletion-stuck-after, 4h]
  objects: [*machine, *node, *pod, *spent]
  expect:
    - subject: *w0
      machinePhase:
        findings:
          $has:
            - rule: drain.budget-exhausted
              severity: SEVERITY_NOTE

- name: drain-hold-for-good-warns-at-once
  why: A budget that can never allow it is a warning from the start.
  now: *now
  objects: [*fresh, *node, *pod, *closed]
  expect:
    - subject: *w0
      machinePhase:
        findings:
          $has:
            - rule: drain.budget-never
              severity: SEVERITY_WARNING

- name: drain-forecast
  why: A marked Machine is told what would hold it, and for how long at most.
  now: *now
  objects: [*marked, *node, *pod, *closed]
  expect:
    - subject: *w0
      machinePhase:
        findings:
          $has:
            - rule: drain.budget-never
              severity: SEVERITY_WARNING
              message: {$contains: "If it is deleted"}
            - rule: drain.deadline
              message: {$contains: "10m after it starts"}

- name: drain-forecast-clear
  why: A forecast that nothing holds is a note.
  now: *now
  objects: [*marked, *node, *pod, *open]
  expect: *clear

- name: drain-forecast-needs-pods
  why: Without Pods on its Node a marked Machine gets no forecast.
  now: *now
  objects: [*marked, *node]
  expect:
    - subject: *w0
      machinePhase:
        findings:
          $lacks: [{rule: {$contains: drain.}}]

- name: drain-not-for-a-machine-that-stays
  why: A running Machine is not judged.
  now: *now
  objects: [{<<: *marked, metadata: {name: w-0, namespace: fleet}}, *node, *pod, *closed]
  expect:
    - subject: *w0
      machinePhase:
        findings:
          $lacks: [{rule: {$contains: drain.}}]

- name: drain-behind-a-hook
  why: A drain that has not started is told as ahead.
  now: *now
  objects:
    - {<<: *machine, metadata: {<<: *meta, annotations: {pre-drain.delete.hook.machine.cluster.x-k8s.io/a: b}}}
    - *node
    - *pod
    - *spent
  expect:
    - subject: *w0
      machinePhase:
        findings:
          $has:
            - rule: drain.budget-exhausted
              severity: SEVERITY_NOTE
              message: {$contains: "After the hooks"}

- name: drain-skipped-by-annotation
  why: The annotation skips the drain, whatever its value.
  now: *now
  objects:
    - {<<: *marked, metadata: {name: w-0, namespace: fleet, annotations: {cluster.x-k8s.io/delete-machine: "",
        machine.cluster.x-k8s.io/exclude-node-draining: ""}}}
    - *node
    - *pod
    - *closed
  expect:
    - subject: *w0
      machinePhase:
        findings:
          $has:
            - rule: drain.skipped
              message: {$contains: "exclude-node-draining"}
          $lacks: [{rule: drain.budget-never}]

- name: drain-skipped-for-a-gone-node
  why: Complete Nodes show that there is nothing to drain.
  now: *now
  args: [--nodes-complete]
  objects:
    - *machine
    - {<<: *node, metadata: {name: n1, annotations: {cluster.x-k8s.io/cluster-name: prod}}, spec: {providerID: "x://1"}}
  expect:
    - subject: *w0
      machinePhase:
        findings:
          $has:
            - rule: drain.skipped
              message: {$contains: "n0 is gone"}

- name: drain-skipped-with-the-control-plane
  why: No Node is drained while the control plane, of whatever kind, is being deleted.
  now: *now
  objects:
    - *machine
    - *node
    - *pod
    - *closed
    - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, metadata: {name: prod, namespace: fleet},
       spec: {controlPlaneRef: {apiGroup: cp.example.com, kind: Plane, name: p}}}
    - {apiVersion: cp.example.com/v1, kind: Plane, metadata: {name: p, namespace: fleet, deletionTimestamp: *now}}
  expect:
    - subject: *w0
      machinePhase:
        findings:
          $has:
            - rule: drain.skipped
              message: {$contains: "Plane fleet/p"}

- name: drain-v1beta1-timeout-one-second-ahead
  why: v1beta1 has its timeout as a duration.
  now: *now
  objects:
    - {<<: *machine, apiVersion: cluster.x-k8s.io/v1beta1, spec: {<<: *spec, nodeDrainTimeout: 3h0m1s}}
    - *node
    - *pod
    - *closed
  expect:
    - subject: *w0
      machinePhase:
        findings:
          $has:
            - rule: drain.deadline
              message: {$contains: "2026-03-10T12:00:01Z"}
          $lacks: [{rule: drain.timed-out}]

- name: drain-timed-out-needs-no-node
  why: The Machine alone shows that its timeout has run out.
  now: *now
  objects: [{<<: *machine, spec: {<<: *spec, deletion: {nodeDrainTimeoutSeconds: 10800}}}]
  expect:
    - subject: *w0
      machinePhase:
        findings:
          $has:
            - rule: drain.timed-out

- name: drain-unreadable-timeout
  why: A timeout that cannot be read is no error.
  now: *now
  objects: [{<<: *machine, spec: {<<: *spec, deletion: {nodeDrainTimeoutSeconds: soon}}}, *node, *pod, *open]
  expect: *incomplete

- name: drain-nodes-of-two-clusters
  why: Pods cannot be attributed among the Nodes of several clusters.
  now: *now
  objects:
    - *machine
    - *node
    - *pod
    - *closed
    - {<<: *node, metadata: {name: n1, annotations: {cluster.x-k8s.io/cluster-name: test}}, spec: {}}
  expect:
    - subject: *w0
      machinePhase:
        findings:
          $has:
            - rule: drain.unobserved
              message: {$contains: "several clusters"}
          $lacks: [{rule: drain.budget-never}]

- name: drain-node-without-pods
  why: A Node without any Pod was not exported whole.
  now: *now
  objects: [*machine, *node, *open]
  expect:
    - subject: *w0
      machinePhase:
        findings:
          $has:
            - rule: drain.unobserved
              message: {$contains: "no Pod on Node n0"}
          $lacks: *not-clear

- name: drain-openshift-one-control-plane-node-at-a-time
  why: Another cordoned control plane Node holds the drain before it starts.
  now: *now
  objects:
    - *openshift
    - {<<: *node, metadata: {name: n0, labels: {node-role.kubernetes.io/master: ""}}}
    - {<<: *node, metadata: {name: n1, labels: {node-role.kubernetes.io/control-plane: ""}}, spec: {unschedulable: true}}
    - *pod
    - *open
  expect:
    - subject: *w0
      machinePhase:
        findings:
          $has:
            - rule: drain.control-plane-cordoned
              severity: SEVERITY_WARNING
              message: {$contains: "Node n1"}
          $lacks: *not-clear

- name: drain-openshift-cordoned-node-goes-on
  why: A drain that has started is not held by it.
  now: *now
  objects:
    - *openshift
    - {<<: *node, metadata: {name: n0, labels: {node-role.kubernetes.io/master: ""}}, spec: {unschedulable: true}}
    - {<<: *node, metadata: {name: n1, labels: {node-role.kubernetes.io/control-plane: ""}}, spec: {unschedulable: true}}
    - *pod
    - *open
  expect: *clear

- name: drain-openshift-ignores-drain-rules
  why: MachineDrainRules are Cluster API's.
  now: *now
  objects: [*openshift, *node, *pod, *closed, *rule]
  expect: *never

- name: drain-pod-overdue
  why: At the end of its grace period a Pod is overdue; a second earlier it is terminating.
  now: *now
  objects:
    - *machine
    - *node
    - {<<: *pod, metadata: {<<: *pod-meta, deletionTimestamp: *now}}
    - {<<: *pod, metadata: {<<: *pod-meta, name: db-1, deletionTimestamp: "2026-03-10T12:00:01Z"}}
  expect:
    - subject: *w0
      machinePhase:
        findings:
          $has:
            - rule: drain.pod-overdue
              severity: SEVERITY_WARNING
              message: {$contains: "shop/db-0"}
            - rule: drain.pod-terminating
              severity: SEVERITY_NOTE
              message: {$contains: "shop/db-1"}

- name: drain-unreachable-for-two-seconds
  why: On an unreachable Node a deleted Pod holds for two more seconds.
  now: *now
  objects:
    - *machine
    - *unreachable
    - {<<: *pod, metadata: {<<: *pod-meta, deletionTimestamp: "2026-03-10T11:59:59Z"}}
    - {<<: *pod, metadata: {<<: *pod-meta, name: db-1, deletionTimestamp: "2026-03-10T11:59:58Z"}}
  expect:
    - subject: *w0
      machinePhase:
        findings:
          $has:
            - rule: drain.pod-terminating
              message: {$contains: "for shop/db-0 ends at 2026-03-10T12:00:01Z"}
          $lacks: [{message: {$contains: db-1}}]

- name: drain-awaited-though-finished
  why: An awaited Pod holds until its object is gone.
  now: *now
  objects:
    - *machine
    - *node
    - {<<: *pod, metadata: {<<: *pod-meta, labels: {cluster.x-k8s.io/drain: Wait-Completed}}, status: {phase: Succeeded}}
  expect:
    - subject: *w0
      machinePhase:
        findings:
          $has:
            - rule: drain.pod-awaited
              severity: SEVERITY_WARNING
              commands: [{line: kubectl delete pod/db-0 -n shop}]

- name: drain-negative-order-goes-first
  why: A terminating Pod of a lower order keeps the others waiting.
  now: *now
  objects:
    - *machine
    - *node
    - *pod
    - *closed
    - {<<: *pod, metadata: {<<: *pod-meta, name: first, labels: {go: first}, deletionTimestamp: "2026-03-10T12:01:00Z"}}
    - {<<: *rule, spec: {drain: {behavior: Drain, order: -1}, pods: [{selector: {matchLabels: {go: first}}}]}}
  expect:
    - subject: *w0
      machinePhase:
        findings:
          $has:
            - rule: drain.later
              severity: SEVERITY_NOTE
              message: {$contains: "shop/db-0"}
          $lacks: [{rule: drain.budget-never}]

- name: drain-namespace-terminating
  why: Even a finished Pod cannot be evicted from a Namespace that is going.
  now: *now
  objects:
    - *machine
    - *node
    - {<<: *pod, status: {phase: Failed}}
    - {apiVersion: v1, kind: Namespace, metadata: {name: shop, deletionTimestamp: *now}, spec: {}}
  expect:
    - subject: *w0
      machinePhase:
        findings:
          $has:
            - rule: drain.namespace-terminating
              message: {$contains: "Namespace shop"}

- name: drain-budget-failed
  why: The disruption controller's message is quoted.
  now: *now
  objects:
    - *machine
    - *node
    - *pod
    - {<<: *open, status: {conditions: [{type: DisruptionAllowed, reason: SyncFailed, message: no scale}]}}
  expect:
    - subject: *w0
      machinePhase:
        findings:
          $has:
            - rule: drain.budget-failed
              severity: SEVERITY_WARNING
              message: {$contains: "no scale"}
          $lacks: [{rule: drain.budget-stale}]

- name: drain-budget-paced
  why: The allowance goes to the first Pod by name.
  now: *now
  objects: [*machine, *node, {<<: *pod, metadata: {<<: *pod-meta, name: db-1}}, *pod, *open]
  expect:
    - subject: *w0
      machinePhase:
        findings:
          $has:
            - rule: drain.budget-paced
              severity: SEVERITY_NOTE
              message: {$contains: "so shop/db-1 must"}
          $lacks: [{message: {$contains: db-0}}]

- name: drain-unready-pod-uses-no-allowance
  why: A Pod that is not ready goes for free while enough others are.
  now: *now
  objects:
    - *machine
    - *node
    - {<<: *pod, status: *unready}
    - {<<: *pod, metadata: {<<: *pod-meta, name: db-1}}
    - *open
  expect: *clear

- name: drain-budget-without-selector
  why: An absent selector covers nothing.
  now: *now
  objects: [*machine, *node, *pod, {<<: *closed, spec: {minAvailable: 2}}]
  expect: *clear

- name: drain-budget-with-empty-selector
  why: An empty selector covers every Pod of its namespace.
  now: *now
  objects: [*machine, *node, *pod, {<<: *closed, spec: {minAvailable: 2, selector: {}}}]
  expect: *never

- name: drain-five-pods-are-named
  why: The rest are counted.
  now: *now
  objects:
    - *machine
    - *node
    - *closed
    - {<<: *pod, metadata: {<<: *pod-meta, name: db-0}}
    - {<<: *pod, metadata: {<<: *pod-meta, name: db-1}}
    - {<<: *pod, metadata: {<<: *pod-meta, name: db-2}}
    - {<<: *pod, metadata: {<<: *pod-meta, name: db-3}}
    - {<<: *pod, metadata: {<<: *pod-meta, name: db-4}}
    - {<<: *pod, metadata: {<<: *pod-meta, name: db-5}}
    - {<<: *pod, metadata: {<<: *pod-meta, name: db-6}}
  expect:
    - subject: *w0
      machinePhase:
        findings:
          $has:
            - rule: drain.budget-never
              message: {$contains: "likewise 2 more Pods"}
          $lacks: [{message: {$contains: db-5}}]

- name: drain-daemon-sets-not-exported
  why: A Pod is skipped as a DaemonSet's only on trust.
  now: *now
  objects: [*machine, *node, *daemon, *closed]
  expect: *incomplete

- name: drain-daemon-set-orphan
  why: With other DaemonSets in the input, its own is gone and the Pod is evicted.
  now: *now
  objects:
    - *machine
    - *node
    - *daemon
    - *closed
    - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: other, namespace: shop}}
  expect: *never

- name: drain-rule-asks-about-an-absent-cluster
  why: The Pod is left out.
  now: *now
  objects:
    - *machine
    - *node
    - *pod
    - *closed
    - {<<: *rule, spec: {drain: {behavior: Skip}, machines: [{clusterSelector: {matchLabels: {env: prod}}}]}}
  expect: *incomplete

- name: drain-rule-of-other-machines
  why: An absent Cluster does not matter if the Machine does not match.
  now: *now
  objects:
    - *machine
    - *node
    - *pod
    - *closed
    - {<<: *rule, spec: {drain: {behavior: Skip}, machines: [{selector: {matchLabels: {pool: b}}, clusterSelector: {matchLabels: {env: prod}}}]}}
  expect: *never

- name: drain-rule-knows-a-namespaces-name
  why: That label needs no Namespace object.
  now: *now
  objects:
    - *machine
    - *node
    - *pod
    - *closed
    - {<<: *rule, spec: {drain: {behavior: Skip}, pods: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: shop}}}]}}
  expect: *clear

- name: drain-rule-asks-about-an-absent-namespace
  why: Any other label does.
  now: *now
  objects:
    - *machine
    - *node
    - *pod
    - *closed
    - {<<: *rule, spec: {drain: {behavior: Skip}, pods: [{namespaceSelector: {matchExpressions: [{key: team, operator: DoesNotExist}]}}]}}
  expect: *incomplete

- name: drain-unreadable-rule
  why: An unknown behaviour leaves the rule's Pods out.
  now: *now
  objects: [*machine, *node, *pod, *closed, {<<: *rule, spec: {drain: {behavior: Ignore}}}]
  expect: *incomplete

- name: drain-unreadable-pod
  why: A malformed Pod is left out.
  now: *now
  objects: [*machine, *node, {<<: *pod, metadata: {<<: *pod-meta, finalizers: 3}}, *closed]
  expect: *incomplete

- name: drain-pod-of-an-unknown-node
  why: A Pod whose Node is masked may be on this one.
  now: *now
  objects:
    - *machine
    - *node
    - *pod
    - *open
    - {<<: *pod, metadata: {<<: *pod-meta, name: db-1}, spec: {nodeName: xxxxxxxxxx}}
  expect: *incomplete

- name: drain-masked-label
  why: A masked label may be the one that a budget selects.
  now: *now
  objects: [*machine, *node, {<<: *pod, metadata: {<<: *pod-meta, labels: {app: xxxxxxxx}}}, *closed]
  expect: *incomplete

- name: drain-unreadable-budget
  why: A malformed budget leaves its Pods out.
  now: *now
  objects: [*machine, *node, *pod, {<<: *open, status: {disruptionsAllowed: one}}]
  expect: *incomplete

- name: drain-unreadable-budget-of-others
  why: It does not matter to Pods that it does not select.
  now: *now
  objects:
    - *machine
    - *node
    - {<<: *pod, metadata: {<<: *pod-meta, labels: {app: web}}}
    - {<<: *open, status: {disruptionsAllowed: one}}
  expect: *clear

- name: drain-budget-of-v1beta1
  why: That version's selectors mean something else.
  now: *now
  objects: [*machine, *node, *pod, {<<: *closed, apiVersion: policy/v1beta1}]
  expect: *incomplete

- name: drain-pods-in-doubt
  why: Evidence in doubt never gives a clear drain.
  now: *now
  objects:
    - *machine
    - *node
    - *pod
    - *open
    - {<<: *doubt, spec: {kind: Pod, namespace: other, reason: the list timed out}}
  expect:
    - subject: *w0
      machinePhase:
        findings:
          $has:
            - rule: drain.incomplete
              message: {$contains: "the list timed out"}
          $lacks: *not-clear

- name: drain-budgets-in-doubt
  why: Evidence in doubt never gives a clear drain.
  now: *now
  objects:
    - *machine
    - *node
    - *pod
    - *open
    - {<<: *doubt, spec: {group: policy, kind: PodDisruptionBudget, reason: the list timed out}}
  expect:
    - subject: *w0
      machinePhase:
        findings:
          $has:
            - rule: drain.incomplete
              message: {$contains: "the list timed out"}
          $lacks: *not-clear

- name: drain-drain-rules-in-doubt
  why: Evidence in doubt never gives a clear drain.
  now: *now
  objects:
    - *machine
    - *node
    - *pod
    - *open
    - {<<: *doubt, spec: {group: cluster.x-k8s.io, kind: MachineDrainRule, reason: the list timed out}}
  expect:
    - subject: *w0
      machinePhase:
        findings:
          $has:
            - rule: drain.incomplete
              message: {$contains: "the list timed out"}
          $lacks: *not-clear

- name: drain-hold-stands-in-doubt
  why: A hold that the input shows is told despite a doubt.
  now: *now
  objects: [*machine, *node, *pod, *closed, {<<: *doubt, spec: {kind: Pod, reason: one page}}]
  expect: *never

- name: drain-volume-with-detach-error
  why: An attachment alone holds, and its error is quoted.
  now: *now
  objects: [*detaching, *node, *attachment, *volume]
  expect:
    - subject: *w0
      machinePhase:
        findings:
          $has:
            - rule: drain.volumes-attached
              severity: SEVERITY_WARNING
              message: {$contains: "claim shop/data"}
              relatedObjects: [{kind: VolumeAttachment, name: csi-1}]
            - rule: drain.volumes-attached
              message: {$contains: "volume is busy"}

- name: drain-volume-without-its-object
  why: A volume whose PersistentVolume is absent is not excused.
  now: *now
  objects: [*detaching, *node, *attachment, *pod, *rule]
  expect:
    - subject: *w0
      machinePhase:
        findings:
          $has:
            - rule: drain.volumes-attached
              message: {$contains: "pv-1"}

- name: drain-volume-of-a-skipped-pod
  why: A Pod that stays keeps its volume.
  now: *now
  objects: [*detaching, *node, *attachment, *volume, *pod, *rule]
  expect: *clear

- name: drain-volume-excused-on-trust
  why: An excuse that rests on an unseen DaemonSet does not clear the wait.
  now: *now
  objects: [*detaching, *node, *attachment, *volume, *daemon]
  expect: *incomplete

- name: drain-attachments-not-exported
  why: A Node that lists no volume does not show that none is attached.
  now: *now
  objects: [*detaching, *node]
  expect: *incomplete

- name: drain-volumes-of-an-unreachable-node
  why: Nothing could unmount them, so they are not waited for.
  now: *now
  objects: [*detaching, *unreachable, *attachment]
  expect:
    - subject: *w0
      machinePhase:
        findings:
          $has:
            - rule: drain.skipped
              message: {$contains: "unreachable"}
