- shared:
    - &shoot
      apiVersion: core.gardener.cloud/v1beta1
      kind: Shoot
      metadata: {name: s, namespace: garden-dev}
      spec: {hibernation: {enabled: true}}
      status: {hibernated: true, technicalID: shoot--dev--s, lastOperation: {type: Reconcile, state: Succeeded}}
    - &machines-unlisted
      apiVersion: kverdict.dev/v1
      kind: Doubt
      spec: {group: machine.sapcloud.io, kind: MachineDeployment, namespace: shoot--dev--s, reason: the list timed out}

- name: doubt-stated-keeps-mcm-up
  why: Machines that could not be listed may be stranded by 0 replicas.
  now: 2026-03-10T12:00:00Z
  objects: [*shoot, *machines-unlisted]
  expect:
    - subject: {name: s}
      mcmReplicas:
        replicas: 1
        findings: [{rule: input.in-doubt, message: {$contains: "the list timed out. So MCM stays up; otherwise it would get 0"}}]

- name: doubt-that-cannot-matter
  why: A page of Nodes says nothing about a Shoot.
  now: 2026-03-10T12:00:00Z
  objects: [*shoot, {apiVersion: v1, kind: NodeList, metadata: {continue: next}, items: []}]
  expect: [{subject: {name: s}, mcmReplicas: {replicas: 0, decidedBy: mcm.hibernated}}]

- name: doubt-in-a-restore
  why: In a restore 1 can do harm as well as 0, so a cut-off list leaves no answer.
  now: 2026-03-10T12:00:00Z
  objects:
    - {<<: *shoot, spec: {}, status: {technicalID: shoot--dev--s, lastOperation: {type: Restore, state: Processing}}}
    - {apiVersion: v1, items: []}
  expect: [{subject: {name: s}, error: {code: 9, message: {$contains: leave it as it is}}}]

- name: doubt-repeated-key
  why: Of a key given twice one value is lost, so the Shoot is not taken as hibernated.
  rpc: DecideObjects
  request:
    now: 2026-03-10T12:00:00Z
    documents:
      - >-
        {"apiVersion": "core.gardener.cloud/v1beta1", "kind": "Shoot", "metadata": {"name": "s"},
        "spec": {"hibernation": {"enabled": false, "enabled": true}},
        "status": {"hibernated": true, "lastOperation": {"type": "Reconcile", "state": "Succeeded"}}}
  expect:
    results: [{mcmReplicas: {replicas: 1, decidedBy: input.in-doubt}}]
    warnings: [{rule: input.repeated-key, message: {$contains: '"enabled" twice'}}]

- name: doubt-repeated-key-in-managed-fields
  why: The record of who set which field holds no value, so nothing is lost there.
  rpc: DecideObjects
  request:
    now: 2026-03-10T12:00:00Z
    documents:
      - >-
        {"apiVersion": "core.gardener.cloud/v1beta1", "kind": "Shoot",
        "metadata": {"name": "s", "managedFields": [{"fieldsV1": {"f:spec": {}, "f:spec": {}}}]},
        "spec": {"hibernation": {"enabled": true}},
        "status": {"hibernated": true, "lastOperation": {"type": "Reconcile", "state": "Succeeded"}}}
  expect:
    results: [{mcmReplicas: {replicas: 0}}]
    warnings: []

- name: doubt-unknown-trigger
  why: A misspelt limit would read as 100%, so the machine is not marked.
  now: 2026-03-10T12:00:00Z
  objects:
    - apiVersion: cluster.x-k8s.io/v1beta2
      kind: Cluster
      metadata: {name: c}
      status: {conditions: [{type: InfrastructureReady, status: "True"}, {type: ControlPlaneInitialized, status: "True"}]}
    - apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachineHealthCheck
      metadata: {name: h}
      spec: {clusterName: c, selector: {matchLabels: {pool: w}}, remediation: {triggerIf: {unhealthyAtMost: 0}}}
    - apiVersion: cluster.x-k8s.io/v1beta2
      kind: Machine
      metadata: {name: m, creationTimestamp: 2026-03-01T00:00:00Z, labels: {pool: w, cluster.x-k8s.io/cluster-name: c}}
      spec: {clusterName: c}
  expect:
    - subject: {name: h}
      remediation:
        advisory: true
        machines: [{name: m, action: REMEDIATION_ACTION_NONE}]
        findings: [{rule: input.in-doubt, message: {$contains: triggerIf.unhealthyAtMost}}]
