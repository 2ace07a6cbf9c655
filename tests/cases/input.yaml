- shared:
    shoot: &shoot
      apiVersion: core.gardener.cloud/v1beta1
      kind: Shoot
      metadata: {name: a, namespace: garden-dev}

- name: input-later-duplicate-counts
  why: Of two copies of a Shoot, the later is decided.
  now: 2026-03-10T12:00:00Z
  objects:
    - <<: *shoot
      spec: {provider: {}}
    - *shoot
  expect:
    - subject: {kind: Shoot, name: a}
      mcmReplicas: {decidedBy: mcm.awake}

- name: input-odd-values-do-not-stop-the-rest
  why: A placeholder and a value that is no object are warnings, not failures.
  now: 2026-03-10T12:00:00Z
  objects:
    - 42
    - <<: *shoot
      metadata: {name: "${NAME}", namespace: garden-dev}
  expect:
    - subject: {kind: Shoot}
      mcmReplicas: {replicas: 1}

- name: input-kindless-node-is-not-a-deleted-node
  why: A Node that was skipped for lack of a kind must not condemn its Machine.
  now: 2026-03-10T12:00:00Z
  args: [--nodes-complete]
  objects:
    - apiVersion: machine.openshift.io/v1beta1
      kind: MachineHealthCheck
      metadata: {name: workers, namespace: machines}
      spec: {selector: {}}
    - apiVersion: machine.openshift.io/v1beta1
      kind: Machine
      metadata: {name: a, namespace: machines}
      status: {nodeRef: {name: a}}
    - apiVersion: machine.openshift.io/v1beta1
      kind: Machine
      metadata: {name: b, namespace: machines}
      status: {nodeRef: {name: b}}
    - {apiVersion: v1, kind: Node, metadata: {name: a}}
    - {metadata: {name: b}}
  expect:
    - subject: {kind: MachineHealthCheck, name: workers}
      error: {code: 9, message: {$contains: Node}}
