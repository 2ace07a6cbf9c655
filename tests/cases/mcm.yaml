# Shoots and their companions in a dump. The rules themselves are covered in tests/mcm.
- name: mcm-nameless-copy-takes-the-cluster-name
  why: A Shoot inside a Cluster that has no name of its own is still told apart from the others.
  now: &now "2026-03-10T12:00:00Z"
  objects:
    - &cluster
      apiVersion: extensions.gardener.cloud/v1alpha1
      kind: Cluster
      metadata: {name: shoot--dev--a}
      spec: {shoot: {status: {lastOperation: {state: Succeeded}}}}
    - {<<: *cluster, metadata: {name: shoot--dev--b}}
    - &machine
      apiVersion: machine.sapcloud.io/v1alpha1
      kind: Machine
      metadata: {name: m, namespace: shoot--dev--a}
  expect:
    - subject: {apiVersion: core.gardener.cloud/v1beta1, kind: Shoot, name: shoot--dev--a}
      mcmReplicas: {replicas: 1, decidedBy: mcm.machines-exist}
    - subject: {name: shoot--dev--b}
      mcmReplicas: {replicas: 1, decidedBy: mcm.awake}

- name: mcm-plain-shoot-borrows-the-cluster-name
  why: Without a technical ID, the Cluster that embeds a Shoot still gives its namespace.
  now: *now
  objects:
    - &asleep
      apiVersion: core.gardener.cloud/v1beta1
      kind: Shoot
      metadata: &a {name: a, namespace: garden-dev}
      spec: {hibernation: {enabled: true}}
      status: {hibernated: true, lastOperation: {type: Reconcile, state: Error}}
    - &embeds-a {<<: *cluster, spec: {shoot: {metadata: *a}}}
    - *machine
  expect:
    - subject: {name: a}
      mcmReplicas: {decidedBy: mcm.machines-exist, hibernationState: HIBERNATION_STATE_HIBERNATED}

- name: mcm-two-clusters-give-no-namespace
  why: When two Clusters embed one Shoot, neither name is guessed to be its namespace.
  now: *now
  objects:
    - *asleep
    - *embeds-a
    - {<<: *embeds-a, metadata: {name: shoot--dev--z}}
    - &emptied
      apiVersion: machine.sapcloud.io/v1alpha1
      kind: MachineDeployment
      metadata: {name: pool, namespace: shoot--dev--a}
  expect:
    - subject: {name: a}
      mcmReplicas: &unknown {replicas: 1, decidedBy: mcm.machines-unknown}

- name: mcm-masked-namespace-matches-nothing
  why: Another Shoot's empty MachineDeployment under the same mask must not scale this one down.
  now: *now
  objects:
    - <<: *asleep
      status: {technicalID: xxxxxxxx, hibernated: true, lastOperation: {type: Reconcile, state: Error}}
    - {<<: *emptied, metadata: {name: pool, namespace: xxxxxxxx}}
  expect:
    - {subject: {name: a}, mcmReplicas: *unknown}

- name: mcm-remedy-fetches-the-machines
  why: The remedy is the command that fetches the missing evidence from the right namespace.
  now: *now
  objects:
    - &placed
      <<: *asleep
      status: {technicalID: shoot--dev--a, hibernated: true, lastOperation: {type: Reconcile, state: Error}}
  expect:
    - subject: {name: a}
      mcmReplicas:
        findings:
          - rule: mcm.machines-unknown
            remedy:
              $contains: kubectl get machinedeployments.machine.sapcloud.io,machines.machine.sapcloud.io -n shoot--dev--a

- name: mcm-huge-counts-do-not-wrap
  why: A sum past 32 bits still means that there are machines.
  now: *now
  objects:
    - *placed
    - &huge {<<: *emptied, status: {replicas: 2147483647}}
    - {<<: *huge, metadata: {name: second, namespace: shoot--dev--a}}
    - {<<: *emptied, metadata: {name: third, namespace: shoot--dev--a}, status: {replicas: 2}}
  expect:
    - {subject: {name: a}, mcmReplicas: {replicas: 1, decidedBy: mcm.machines-exist}}

- name: mcm-absent-replicas
  why: An absent count is 0 for MCM's Deployment, but does not show that the API server is down.
  now: *now
  objects:
    - *placed
    - *machine
    - &manager
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: machine-controller-manager, namespace: shoot--dev--a}
    - &api-server {<<: *manager, metadata: {name: kube-apiserver, namespace: shoot--dev--a}}
  expect:
    - subject: {name: a}
      mcmReplicas:
        findings: {$has: [{rule: mcm.scaled-down}], $lacks: [{rule: mcm.api-server-down}]}

- name: mcm-bad-companion-fails-its-own-shoot
  why: The error names the companion, and another Shoot is decided all the same.
  now: *now
  objects:
    - *placed
    - {<<: *api-server, spec: {replicas: -1}}
    - {<<: *asleep, metadata: {name: b, namespace: garden-dev}}
  expect:
    - {subject: {name: a}, error: {code: 3, field: spec.replicas, message: {$contains: kube-apiserver}}}
    - {subject: {name: b}, mcmReplicas: *unknown}

- name: mcm-live-migration-is-a-reconcile
  why: A live migration keeps MCM running.
  now: *now
  objects:
    - {<<: *asleep, spec: {}, status: {lastOperation: {type: LiveMigrate, state: Processing}}}
  expect:
    - {subject: {name: a}, mcmReplicas: {replicas: 1, operation: SHOOT_OPERATION_RECONCILE}}

- name: mcm-pending-reconcile-has-started
  why: Only a pending creation shows that nothing ever ran.
  now: *now
  objects:
    - {<<: *asleep, status: {hibernated: true, lastOperation: {type: Reconcile, state: Pending}}}
    - {<<: *asleep, metadata: {name: b}, status: {lastOperation: {type: "", state: Pending}}}
  expect:
    - {subject: {name: a}, mcmReplicas: *unknown}
    - {subject: {name: b}, mcmReplicas: {replicas: 0, decidedBy: mcm.created-hibernated}}

- name: mcm-self-hosted-needs-credentials
  why: Without infrastructure credentials Gardener manages no machines of a self-hosted Shoot.
  now: *now
  objects:
    - {<<: *asleep, status: null, spec: {provider: &self-hosted {workers: [{name: w}, {controlPlane: {}}]}}}
    - {<<: *asleep, status: null, metadata: {name: b}, spec: {provider: *self-hosted, secretBindingName: s}}
    - {<<: *asleep, status: null, metadata: {name: c}, spec: {provider: *self-hosted, credentialsBindingName: c}}
  expect:
    - {subject: {name: a}, mcmReplicas: {decidedBy: mcm.workerless}}
    - {subject: {name: b}, mcmReplicas: {decidedBy: mcm.awake}}
    - {subject: {name: c}, mcmReplicas: {decidedBy: mcm.awake}}

- name: mcm-bad-shoot-fields
  why: Each bad field is named by its path, and none is guessed.
  now: *now
  objects:
    - {<<: *asleep, metadata: {name: version}, apiVersion: core.gardener.cloud/v1}
    - {<<: *asleep, metadata: {name: state}, status: {lastOperation: {state: succeeded}}}
    - {<<: *asleep, metadata: {name: hibernated}, status: {hibernated: "true"}}
    - {<<: *asleep, metadata: {name: technical-id}, status: {technicalID: 7}}
    - {<<: *asleep, metadata: {name: workers}, spec: {provider: {workers: {}}}}
    - {<<: *asleep, metadata: {name: provider}, spec: {provider: aws}}
    - {<<: *asleep, metadata: {name: binding}, spec: {secretBindingName: []}}
    - {<<: *asleep, metadata: {name: deleted, deletionTimestamp: yesterday}}
    - {<<: *asleep, metadata: {name: forced, annotations: {confirmation.gardener.cloud/force-deletion: true}}}
    - {<<: *cluster, metadata: {name: copy-type}, spec: {shoot: cut}}
    - {<<: *cluster, metadata: {name: copy-version}, spec: {shoot: {apiVersion: core.gardener.cloud/v1alpha1}}}
    - {<<: *cluster, metadata: {name: cluster-version}, apiVersion: extensions.gardener.cloud/v2}
  expect:
    - {subject: {name: version}, error: {code: 3, field: apiVersion, message: {$contains: v1beta1}}}
    - {subject: {name: state}, error: {code: 3, field: status.lastOperation.state}}
    - {subject: {name: hibernated}, error: {code: 3, field: status.hibernated}}
    - {subject: {name: technical-id}, error: {code: 3, field: status.technicalID}}
    - {subject: {name: workers}, error: {code: 3, field: spec.provider.workers}}
    - {subject: {name: provider}, error: {code: 3, field: spec.provider}}
    - {subject: {name: binding}, error: {code: 3, field: spec.secretBindingName}}
    - {subject: {name: deleted}, error: {code: 3, field: metadata.deletionTimestamp}}
    - {subject: {name: forced}, error: {code: 3, message: {$contains: force-deletion}}}
    - {subject: {name: copy-type}, error: {code: 3, field: spec.shoot}}
    - {subject: {name: copy-version}, error: {code: 3, field: spec.shoot.apiVersion}}
    - {subject: {name: cluster-version}, error: {code: 3, field: apiVersion}}
