- shared:
    case: &case
      now: 2026-03-10T12:00:00Z
      args: [--decision, policy]
    ready: &ready
      - {type: Ready, status: "False", timeout: 5m}
      - {type: Ready, status: Unknown, timeout: 5m}
    check: &check
      apiVersion: cluster.x-k8s.io/v1beta1
      kind: MachineHealthCheck
      metadata: {name: check, namespace: shop}
    spec: &spec
      clusterName: prod
      selector: {matchLabels: {tier: web}}
      maxUnhealthy: 1
      unhealthyConditions: *ready
    workers: &workers
      apiVersion: cluster.x-k8s.io/v1beta1
      kind: MachineDeployment
      metadata: {name: web, namespace: shop}
      spec: &pool
        clusterName: prod
        replicas: 5
        template: {metadata: {labels: {tier: web}}}
    cluster: &cluster
      apiVersion: cluster.x-k8s.io/v1beta1
      kind: Cluster
      metadata: {name: prod, namespace: shop}
    class: &class
      apiVersion: cluster.x-k8s.io/v1beta1
      kind: ClusterClass
      metadata: {name: standard, namespace: shop}
      spec:
        controlPlane:
          ref: {kind: KubeadmControlPlaneTemplate, name: cp}
          machineInfrastructure: {ref: {name: cp}}
          machineHealthCheck: {unhealthyConditions: *ready}
        workers:
          machineDeployments:
            - class: worker
              machineHealthCheck: {maxUnhealthy: 40%, unhealthyConditions: *ready}
            - class: bare
    openshift: &openshift
      apiVersion: machine.openshift.io/v1beta1
      kind: MachineHealthCheck
      metadata: {name: check, namespace: machines}

- <<: *case
  name: policy-pools-of-a-topology
  why: Five kubeadm machines keep their quorum with two down, and 40% of the smallest 5 workers is 2.
  objects:
    - *class
    - <<: *cluster
      spec:
        topology:
          class: standard
          controlPlane: {replicas: 5}
          workers:
            machineDeployments:
              - name: web
                class: worker
                metadata:
                  annotations:
                    cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "5"
                    cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "20"
              - {name: batch, class: bare, replicas: 2}
              - {name: idle, class: bare, replicas: 0}
  expect:
    - subject: {kind: Cluster}
      policyReview:
        pools:
          - {name: control-plane, size: 5, limit: 5, remediates: 2}
          - {name: web, size: 5, limit: 2, remediates: 2}
        findings:
          $has: [{rule: policy.uncovered-pool, message: {$contains: batch}}]
          $lacks: [{message: {$contains: idle}}, {severity: SEVERITY_WARNING}]

- <<: *case
  name: policy-pool-below-its-range
  why: Two machines can never reach a range that starts at 3.
  objects:
    - {<<: *workers, spec: {<<: *pool, replicas: 2}}
    - {<<: *check, spec: {<<: *spec, unhealthyRange: "[3-5]"}}
  expect:
    - subject: {name: check}
      policyReview: {pools: [{name: MachineDeployment/web, size: 2, limit: 5, remediates: 0}]}

- <<: *case
  name: policy-placeholders-in-settings
  why: A placeholder is never invalid, and it may be the missing Unknown or a workable limit.
  objects:
    - *workers
    - <<: *check
      spec:
        clusterName: prod
        selector: {matchLabels: {tier: web, cluster.x-k8s.io/cluster-name: "${CLUSTER}"}}
        maxUnhealthy: 0
        unhealthyRange: "${RANGE}"
        nodeStartupTimeout: "{{ .startup }}"
        unhealthyConditions:
          - {type: Ready, status: "False", timeout: "${TIMEOUT:=1s}"}
          - {type: Ready, status: "${STATUS}", timeout: 5m}
  expect:
    - subject: {name: check}
      policyReview:
        findings:
          $has: [{rule: policy.not-judged, message: {$contains: spec.unhealthyRange}}]
          $lacks: [{severity: SEVERITY_WARNING}, {severity: SEVERITY_ERROR}]

- <<: *case
  name: policy-selects-nothing-without-its-cluster
  why: Without the Cluster, the pool that it means may be in another file.
  objects:
    - *workers
    - {<<: *check, spec: {<<: *spec, selector: {matchLabels: {tier: db}}}}
  expect:
    - subject: {name: check}
      policyReview: {findings: [{rule: policy.selects-nothing, severity: SEVERITY_WARNING}]}

- <<: *case
  name: policy-pool-without-a-namespace
  why: The pool may land in any namespace, so it is neither watched nor missed.
  objects:
    - {<<: *workers, metadata: {name: web}, spec: {<<: *pool, replicas: 1}}
    - {<<: *check, spec: {<<: *spec, maxUnhealthy: 40%}}
  expect:
    - subject: {name: check}
      policyReview:
        pools: null
        findings:
          $has: [{rule: policy.not-judged, message: {$contains: MachineDeployment/web}}]
          $lacks: [{severity: SEVERITY_WARNING}, {severity: SEVERITY_ERROR}]

- <<: *case
  name: policy-generated-objects-are-left-to-their-topology
  why: In an export of a live cluster, a check does not overlap with what was made from it.
  objects:
    - *class
    - <<: *cluster
      spec:
        topology:
          class: standard
          workers:
            machineDeployments:
              - {name: web, class: worker, replicas: 5, metadata: {labels: {tier: web}}}
    - <<: *check
      metadata: {name: made, namespace: shop, labels: {topology.cluster.x-k8s.io/owned: ""}}
      spec: *spec
  expect:
    - subject: {kind: Cluster}
      policyReview: {findings: {$lacks: [{rule: policy.overlap}]}}

- <<: *case
  name: policy-invalid-entries-of-a-topology
  why: Each is refused by Cluster API's webhook, or dropped by the API server.
  objects:
    - *class
    - <<: *cluster
      spec:
        topology:
          class: standard
          controlPlane: {machineHealthCheck: {nodeStartupTimeout: 5s}}
          workers:
            machineDeployments:
              - {name: a, class: worker, healthCheck: {enabled: false}}
              - {name: b, class: worker, machineHealthCheck: {enabled: false}}
              - {name: c, class: bare, machineHealthCheck: {enable: true}}
              - {name: d, class: absent}
              - name: e
                class: worker
                replicas: 3
                metadata:
                  annotations: {cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "1"}
  expect:
    - subject: {kind: Cluster}
      policyReview:
        findings:
          - rule: policy.invalid
            message: {$contains: spec.topology.controlPlane.machineHealthCheck.nodeStartupTimeout}
          - {rule: policy.invalid, message: {$contains: "[0].healthCheck: "}}
          - {rule: policy.invalid, message: {$contains: "[1].machineHealthCheck.enabled: "}}
          - {rule: policy.invalid, message: {$contains: "[2].machineHealthCheck.enable: "}}
          - {rule: policy.invalid, message: {$contains: "[3].class: "}}
          - {rule: policy.invalid, message: {$contains: "[4].replicas: "}}

- <<: *case
  name: policy-class-missing
  why: A Cluster whose class is elsewhere is not called sound.
  objects:
    - {<<: *cluster, spec: {topology: {class: standard, controlPlane: {replicas: 3}}}}
  expect:
    - subject: {kind: Cluster}
      policyReview: {findings: [{rule: policy.not-judged, message: {$contains: standard}}]}

- <<: *case
  name: policy-foreign-control-plane
  why: Another provider's control plane gives its labels, but no size.
  objects:
    - <<: *cluster
      spec:
        controlPlaneRef:
          {apiVersion: controlplane.cluster.x-k8s.io/v1beta1, kind: RKE2ControlPlane, name: cp}
    - apiVersion: controlplane.cluster.x-k8s.io/v1beta1
      kind: RKE2ControlPlane
      metadata: {name: cp, namespace: shop}
      spec: {replicas: 5, machineTemplate: {metadata: {labels: {tier: web}}}}
    - {<<: *check, spec: {<<: *spec, maxUnhealthy: 30%}}
  expect:
    - subject: {name: check}
      policyReview:
        pools: [{name: RKE2ControlPlane/cp, size: null}]
        findings: [{rule: policy.zero-when-small}]

- <<: *case
  name: policy-openshift-schema
  why: OpenShift needs a condition, and takes at most 100%.
  objects:
    - {<<: *openshift, spec: {selector: {}}}
    - <<: *openshift
      metadata: {name: much, namespace: machines}
      spec: {selector: {}, maxUnhealthy: 101%, unhealthyConditions: *ready}
  expect:
    - subject: {name: check}
      policyReview: {findings: [{rule: policy.invalid, message: {$contains: unhealthyConditions}}]}
    - subject: {name: much}
      policyReview: {findings: [{rule: policy.invalid, message: {$contains: maxUnhealthy}}]}

- <<: *case
  name: policy-openshift-may-have-further-sets
  why: The installer's MachineSets may add to the total, so 40% of 2 is only a warning.
  objects:
    - apiVersion: machine.openshift.io/v1beta1
      kind: MachineSet
      metadata: {name: web, namespace: machines}
      spec: {replicas: 2, template: {metadata: {labels: {tier: web}}}}
    - <<: *openshift
      spec: {selector: {matchLabels: {tier: web}}, maxUnhealthy: 40%, unhealthyConditions: *ready}
  expect:
    - subject: {name: check}
      policyReview:
        findings:
          $has: [{rule: policy.zero-when-small}]
          $lacks: [{rule: policy.rounds-to-zero}]

- <<: *case
  name: policy-status-in-the-wrong-case
  why: It is reported once, and later rules read it as it was meant.
  objects:
    - <<: *check
      spec:
        <<: *spec
        unhealthyConditions:
          - {type: Ready, status: "False", timeout: 5m}
          - {type: Ready, status: unknown, timeout: 5m}
          - {type: Firmware, status: Old, timeout: 5m}
  expect:
    - subject: {name: check}
      policyReview:
        findings:
          $has: [{rule: policy.bad-status, message: {$contains: "[1].status"}}]
          $lacks: [{rule: policy.unreachable-ignored}, {message: {$contains: Firmware}}]
