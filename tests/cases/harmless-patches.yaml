# Patches that would cost a workload its pods, beyond the acceptance cases.
- shared:
  - &at {now: "2026-03-11T12:00:00Z"}
  - &named {name: web, namespace: shop}
  - &web {kind: Deployment, name: web}
  - &Deployment {apiVersion: apps/v1, kind: Deployment, metadata: *named}
  - &Recommendation {apiVersion: kverdict.dev/v1, kind: Recommendation, metadata: *named}
  - &Vpa {apiVersion: autoscaling.k8s.io/v1, kind: VerticalPodAutoscaler}
  - &Pod {apiVersion: v1, kind: Pod}
  - &Quota {apiVersion: v1, kind: ResourceQuota, metadata: *named}
  - &Range {apiVersion: v1, kind: LimitRange, metadata: *named}
  - &labels {app: web}
  - &app {name: app, resources: {requests: {cpu: "1", memory: 1Gi}}}
  - &template {metadata: {labels: *labels}, spec: {containers: [*app]}}
  - &spec {replicas: 4, selector: {matchLabels: *labels}, template: *template}
  - &deployment {<<: *Deployment, spec: *spec}
  - &recreated {<<: *Deployment, spec: {<<: *spec, strategy: {type: Recreate}}}
  - &surging {<<: *spec, strategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}}
  - &halved [{name: app, requests: {cpu: 500m}}]
  - &halve {<<: *Recommendation, spec: {targetRef: *web, containers: *halved}}
  - &double
    {<<: *Recommendation, spec: {targetRef: *web, containers: [{name: app, requests: {cpu: "2"}}]}}
  - &less-memory
    <<: *Recommendation
    spec: {targetRef: *web, containers: [{name: app, requests: {memory: 512Mi}}]}
  - &node
    {apiVersion: v1, kind: Node, metadata: {name: a}, status: {allocatable: {cpu: "8", memory: 32Gi}}}
  - &small-node
    apiVersion: v1
    kind: Node
    metadata: {name: b, labels: {sandbox: "true"}}
    status: {allocatable: {cpu: 1500m, memory: 32Gi}}
  - &sandboxed
    <<: *Deployment
    spec: {<<: *spec, template: {<<: *template, spec: {containers: [*app], runtimeClassName: gvisor}}}
  - &killed
    containerStatuses:
    - {name: app, state: {terminated: {reason: OOMKilled, finishedAt: "2026-03-04T12:00:01Z"}}}
  - &falls {containers: [{name: app, effective: {cpuRequest: 500m}}]}
  - &free [{subject: *web, restrictions: {<<: *falls, restrictions: []}}]
  - &held-by-quota
    - subject: *web
      restrictions: {proposedPatch: null, restrictions: [{rule: system.resource-quota}]}
  - &held-by-range
    - subject: *web
      restrictions: {proposedPatch: null, restrictions: [{rule: system.limit-range}]}

# LimitRanges

- <<: *at
  name: harmless-pod-range-already-breached
  why: A Pod item that refuses the unchanged memory refuses every new pod.
  objects: [*deployment, *halve, {<<: *Range, spec: {limits: [{type: Pod, min: {memory: 2Gi}}]}}]
  expect: *held-by-range

- <<: *at
  name: harmless-default-limit-below-the-request
  why: A default limit below the unchanged request makes every new pod invalid.
  objects:
  - *deployment
  - *halve
  - {<<: *Range, spec: {limits: [{type: Container, default: {memory: 512Mi}}]}}
  expect: *held-by-range

- <<: *at
  name: harmless-range-on-another-resource
  why: A breach in ephemeral storage refuses the pod as one in memory does.
  objects:
  - <<: *Deployment
    spec:
      template:
        spec:
          containers: [{name: app, resources: {requests: {cpu: "1"}, limits: {ephemeral-storage: 2Gi}}}]
  - *halve
  - &storage-range {<<: *Range, spec: {limits: [{type: Container, max: {ephemeral-storage: 1Gi}}]}}
  expect: *held-by-range

- <<: *at
  name: harmless-another-resource-takes-its-default
  why: A container that states no ephemeral storage gets the range's maximum, and passes.
  objects: [*deployment, *halve, *storage-range]
  expect: *free

- <<: *at
  name: harmless-zero-limit-is-not-traded-for-a-default
  why: The patch would remove the limit of 0, and the default would then throttle the pod.
  objects:
  - <<: *Deployment
    spec: {template: {spec: {containers: [{name: app, resources: {limits: {cpu: "0"}}}]}}}
  - *halve
  - {<<: *Range, spec: {limits: [{type: Container, default: {cpu: 100m}}]}}
  expect: *held-by-range

# Quotas

- <<: *at
  name: harmless-overdrawn-quota-that-the-change-mends
  why: All four smaller pods fit once Recreate has removed the old ones.
  objects:
  - *recreated
  - *halve
  - &overdrawn {<<: *Quota, status: {hard: {cpu: "2"}, used: {cpu: "4"}}}
  expect: *free

- <<: *at
  name: harmless-overdrawn-quota-refuses-the-first-replacement
  why: A rolling update removes one pod, and the other three alone exceed the quota.
  objects: [*deployment, *halve, *overdrawn]
  expect: *held-by-quota

- <<: *at
  name: harmless-overdrawn-in-an-unchanged-resource
  why: A CPU patch replaces the pods too, and their memory does not fit.
  objects: [*recreated, *halve, {<<: *Quota, status: {hard: {memory: 3Gi}, used: {memory: 4Gi}}}]
  expect: *held-by-quota

- <<: *at
  name: harmless-overdrawn-pod-count
  why: Only three of the four pods would come back.
  objects: [*recreated, *halve, {<<: *Quota, status: {hard: {count/pods: "3"}, used: {count/pods: "4"}}}]
  expect: *held-by-quota

- <<: *at
  name: harmless-full-pod-count-stops-a-surge
  why: A rollout that may not remove a pod first would never start.
  objects:
  - {<<: *Deployment, spec: *surging}
  - *halve
  - &full {<<: *Quota, status: {hard: {pods: "4"}, used: {pods: "4"}}}
  expect: *held-by-quota

- <<: *at
  name: harmless-full-pod-count-slows-a-rollout
  why: A quarter of four pods may be unavailable, so the rollout goes on without its surge.
  objects: [*deployment, *halve, *full]
  expect:
  - subject: *web
    restrictions: {<<: *falls, restrictions: [{rule: system.quota-no-room-to-surge, threshold: "4"}]}

- <<: *at
  name: harmless-gpu-quota-counts-only-pods-with-gpus
  why: An overdrawn quota refuses no pod that takes nothing of it.
  objects:
  - *recreated
  - *halve
  - &gpus {<<: *Quota, status: {hard: {requests.nvidia.com/gpu: "2"}, used: {requests.nvidia.com/gpu: "4"}}}
  expect: *free

- <<: *at
  name: harmless-overdrawn-gpu-quota
  why: Only two of the four pods would get a GPU again.
  objects:
  - <<: *Deployment
    spec:
      replicas: 4
      template:
        spec: {containers: [{name: app, resources: {requests: {cpu: "1"}, limits: {nvidia.com/gpu: 1}}}]}
  - *halve
  - *gpus
  expect: *held-by-quota

- <<: *at
  name: harmless-cross-namespace-affinity-counts
  why: A preferred anti-affinity term with a namespace selector puts the pod in the scope.
  objects:
  - <<: *Deployment
    spec:
      template:
        spec:
          containers: [*app]
          affinity:
            podAntiAffinity:
              preferredDuringSchedulingIgnoredDuringExecution: [{podAffinityTerm: {namespaceSelector: {}}}]
  - *double
  - *node
  - {<<: *Quota, spec: {scopes: [CrossNamespacePodAffinity]}, status: {hard: {cpu: "1"}, used: {cpu: "1"}}}
  expect: *held-by-quota

- <<: *at
  name: harmless-later-claim-takes-the-room-to-surge
  why: A decrease claims nothing, so it is told when a later workload takes all the headroom.
  objects:
  - {<<: *Deployment, metadata: &api {name: api, namespace: shop}, spec: *surging}
  - {<<: *Recommendation, metadata: *api, spec: {targetRef: {kind: Deployment, name: api}, containers: *halved}}
  - *recreated
  - *double
  - *node
  - {<<: *Quota, status: {hard: {cpu: "12"}, used: {cpu: "8"}}}
  expect:
  - subject: {kind: Deployment, name: api}
    restrictions:
      <<: *falls
      quotaClaim: null
      restrictions: [{rule: system.quota-no-room-to-surge, message: {$contains: Deployment/web}}]
  - {subject: *web, restrictions: {quotaClaim: {cpuRequest: "4"}, restrictions: []}}

- name: harmless-typed-claims-and-memory
  why: A typed request gives other workloads' claims, the peak and the kill.
  rpc: ExplainRestrictions
  request:
    <<: *at
    kind: WORKLOAD_KIND_DEPLOYMENT
    replicas: 1
    nodes: [{cpu: "8", memory: 32Gi}]
    containers:
    - <<: *app
      recommended: {cpuRequest: "2", memoryRequest: 512Mi}
      peakMemory: 600Mi
      lastOomKill: {pod: web-1, time: "2026-03-12T00:00:00Z"}
    quotas: [{resource: RESOURCE_CPU_REQUEST, hard: "3", used: "1", claimed: 1001m, claimants: [a, b, c, d]}]
  expect:
    proposedPatch: null
    restrictions:
    - {rule: system.memory-in-use, threshold: 600Mi}
    - {rule: system.recent-oom-kill}
    - {rule: system.resource-quota, message: {$contains: "1001m claimed by a, b, c and others"}}

# Nodes

- <<: *at
  name: harmless-runtime-class-without-a-pod
  why: The RuntimeClass alone narrows the Nodes.
  objects:
  - *sandboxed
  - *double
  - *node
  - *small-node
  - apiVersion: node.k8s.io/v1
    kind: RuntimeClass
    metadata: {name: gvisor}
    scheduling: {nodeSelector: {sandbox: "true"}}
  expect: &too-large [{subject: *web, restrictions: {restrictions: [{rule: system.node-capacity}]}}]

- <<: *at
  name: harmless-pod-shows-its-runtime-class
  why: Without the RuntimeClass, the running Pod shows what it adds.
  objects:
  - *sandboxed
  - *double
  - *node
  - *small-node
  - <<: *Pod
    metadata: &pod {name: web-1, namespace: shop, labels: *labels}
    spec: {containers: [*app], runtimeClassName: gvisor, nodeSelector: {sandbox: "true"}}
  expect: *too-large

- <<: *at
  name: harmless-unseen-runtime-class
  why: With neither the RuntimeClass nor a Pod, no Node is known to be eligible.
  objects: [*sandboxed, *double, *node]
  expect: [{subject: *web, restrictions: {restrictions: [{rule: system.nodes-unknown}]}}]

- <<: *at
  name: harmless-node-name
  why: A template that names its Node can use no other.
  objects:
  - {<<: *Deployment, spec: {template: {spec: {containers: [*app], nodeName: b}}}}
  - *double
  - *node
  - *small-node
  expect: *too-large

# Pods

- <<: *at
  name: harmless-kill-in-a-failed-pod
  why: A Pod need not be live for its kill to count, up to the last second of the seventh day.
  objects:
  - *deployment
  - *less-memory
  - <<: *Pod
    metadata: {<<: *pod, ownerReferences: [{kind: ReplicaSet, name: web-5f6d, controller: true}]}
    status: {<<: *killed, phase: Failed}
  expect: [{subject: *web, restrictions: {restrictions: [{rule: system.recent-oom-kill}]}}]

- <<: *at
  name: harmless-pod-of-a-sibling-deployment
  why: The canary's Pod carries the labels, but neither its sidecar nor its kill is this workload's.
  objects:
  - *deployment
  - *less-memory
  - <<: *Pod
    metadata: {<<: *pod, ownerReferences: [{kind: ReplicaSet, name: web-canary-5f6d, controller: true}]}
    spec: {containers: [*app, {name: debug}]}
    status: *killed
  expect: [{subject: *web, restrictions: {containers: [{name: app}], restrictions: []}}]

# Autoscalers

- <<: *at
  name: harmless-hpa-v1-usage-and-tolerance
  why: Read as autoscaling/v1, an HPA has its measurement and its tolerance in annotations.
  objects:
  - *deployment
  - *halve
  - apiVersion: autoscaling/v1
    kind: HorizontalPodAutoscaler
    metadata:
      <<: *named
      annotations:
        autoscaling.alpha.kubernetes.io/behavior: '{"ScaleUp":{"Tolerance":"0"}}'
        autoscaling.alpha.kubernetes.io/current-metrics: '[{"resource":{"name":"cpu","currentAverageValue":"255m"}}]'
    spec: {scaleTargetRef: *web, targetCPUUtilizationPercentage: 50}
  expect: [{subject: *web, restrictions: {restrictions: [{rule: system.hpa-utilization}]}}]

- <<: *at
  name: harmless-hpa-v1-annotation-cut-off
  why: Targets that cannot be read are an error, not the default target.
  objects:
  - *deployment
  - *halve
  - apiVersion: autoscaling/v1
    kind: HorizontalPodAutoscaler
    metadata: {<<: *named, annotations: {autoscaling.alpha.kubernetes.io/metrics: '[{"type":'}}
    spec: {scaleTargetRef: *web}
  expect:
  - subject: *web
    error: {code: 3, field: metadata.annotations.autoscaling.alpha.kubernetes.io/metrics}

- <<: *at
  name: harmless-oldest-vpa-acts
  why: Of two VPAs that are not Off, the older gives the values, whatever their names.
  objects:
  - *deployment
  - <<: *Vpa
    metadata: {name: a, namespace: shop, creationTimestamp: "2026-02-01T00:00:00Z"}
    spec: {targetRef: *web}
    status: &target {recommendation: {containerRecommendations: [{containerName: app, target: {cpu: 500m}}]}}
  - <<: *Vpa
    metadata: {name: b, namespace: shop, creationTimestamp: "2026-01-01T00:00:00Z"}
    spec: {targetRef: *web}
    status: *target
  expect:
  - subject: *web
    restrictions: {restrictions: [{rule: vpa.applies-changes, origin: VerticalPodAutoscaler/b}]}

- <<: *at
  name: harmless-recommendation-for-another-group
  why: A Recommendation for OpenKruise's kind must not patch the apps/v1 workload of that name.
  objects:
  - <<: *Recommendation
    spec: {targetRef: {apiVersion: apps.kruise.io/v1beta1, kind: StatefulSet, name: web}, containers: *halved}
  expect: [{subject: {kind: Recommendation, name: web}, error: {code: 3, field: spec.targetRef.apiVersion}}]

# Notes

- <<: *at
  name: harmless-note-qos-class
  why: A request that falls below its limit costs the pod the Guaranteed class.
  objects:
  - {<<: *Deployment, spec: {template: {spec: {containers: [{name: app, resources: {limits: {cpu: "1", memory: 1Gi}}}]}}}}
  - *halve
  expect:
  - subject: *web
    restrictions:
      <<: *falls
      restrictions: [{rule: system.qos-class-changes, message: {$contains: from Guaranteed to Burstable}}]

- <<: *at
  name: harmless-note-paused
  why: A paused Deployment takes the patch but replaces no pod.
  objects: [{<<: *Deployment, spec: {<<: *spec, paused: true}}, *halve]
  expect: [{subject: *web, restrictions: {<<: *falls, restrictions: [{rule: system.rollout-paused}]}}]

- <<: *at
  name: harmless-note-partition
  why: The pods below the partition keep the old template.
  objects:
  - {<<: *Deployment, kind: StatefulSet, spec: {<<: *spec, updateStrategy: {rollingUpdate: {partition: 3}}}}
  - {<<: *Recommendation, spec: {targetRef: &set {kind: StatefulSet, name: web}, containers: *halved}}
  expect:
  - {subject: *set, restrictions: {<<: *falls, restrictions: [{rule: system.partition, threshold: "3"}]}}
