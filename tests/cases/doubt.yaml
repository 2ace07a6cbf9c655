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
    - &cluster
      apiVersion: cluster.x-k8s.io/v1beta2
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

- name: doubt-namesake-node
  why: A Node that only its name ties to the Machine may be the management cluster's, so nothing is marked.
  now: 2026-03-10T12:00:00Z
  objects:
    - *cluster
    - &check
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachineHealthCheck
      metadata: {name: h}
      spec:
        clusterName: c
        selector: {matchLabels: {pool: w}}
        checks: {unhealthyNodeConditions: [{type: Ready, status: "False", timeoutSeconds: 300}]}
    - &machine
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: Machine
      metadata: {name: m, creationTimestamp: 2026-03-01T00:00:00Z, labels: {pool: w, cluster.x-k8s.io/cluster-name: c}}
      spec: {clusterName: c, providerID: "example:///m"}
      status: {nodeRef: {name: worker}}
    - &namesake
      apiVersion: v1
      kind: Node
      metadata: {name: worker, uid: 7c1e}
      status: {conditions: [{type: Ready, status: "False", lastTransitionTime: 2026-03-02T00:00:00Z}]}
  expect:
    - subject: {name: h}
      remediation:
        advisory: true
        machines: [{name: m, action: REMEDIATION_ACTION_NONE}]
        findings: [{rule: input.in-doubt, message: {$contains: "may be another cluster's"}}]

- name: doubt-namesake-node-with-the-provider-id
  why: The provider ID shows that Node to be the Machine's.
  now: 2026-03-10T12:00:00Z
  objects: [*cluster, *check, *machine, {<<: *namesake, spec: {providerID: "example:///m"}}]
  expect:
    - subject: {name: h}
      remediation: {advisory: false, machines: [{name: m, action: REMEDIATION_ACTION_MARK_FOR_OWNER}]}

- name: doubt-namesake-node-completes-nothing
  why: A namesake does not show that these are the cluster's Nodes, so an absent one is not taken as deleted.
  now: 2026-03-10T12:00:00Z
  args: [--nodes-complete]
  objects:
    - *cluster
    - *check
    - *machine
    - *namesake
    - <<: *machine
      metadata: {name: other, creationTimestamp: 2026-03-01T00:00:00Z, labels: {pool: w, cluster.x-k8s.io/cluster-name: c}}
      spec: {clusterName: c, providerID: "example:///other"}
      status: {nodeRef: {name: absent}}
  expect: [{subject: {name: h}, error: {code: 9, message: {$contains: surely this cluster's}}}]
