# How the objects of a dump become a restrictions request. Bad fields: test_workloads_input.py.
- shared:
  - &at {now: "2026-03-11T12:00:00Z"}
  - &named {name: web, namespace: shop}
  - &web {kind: Deployment, name: web}
  - &Deployment {apiVersion: apps/v1, kind: Deployment, metadata: *named}
  - &Recommendation {apiVersion: kverdict.dev/v1, kind: Recommendation, metadata: *named}
  - &Vpa {apiVersion: autoscaling.k8s.io/v1, kind: VerticalPodAutoscaler, metadata: *named}
  - &Hpa {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: *named}
  - &Pod {apiVersion: v1, kind: Pod}
  - &PodMetrics {apiVersion: metrics.k8s.io/v1beta1, kind: PodMetrics}
  - &Quota {apiVersion: v1, kind: ResourceQuota, metadata: *named}
  - &Rollout {apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: *named}
  - &ClusterConfig
    {apiVersion: perfectscale.io/v1, kind: ClusterAutomationConfig, metadata: {name: cluster}}
  - &NamespaceConfig
    {apiVersion: perfectscale.io/v1, kind: NamespaceAutomationConfig, metadata: *named}
  - &WorkloadConfig
    {apiVersion: perfectscale.io/v1, kind: WorkloadAutomationConfig, metadata: *named}
  - &labels {app: web}
  - &selector {matchLabels: *labels}
  - &pod-1 {name: web-1, namespace: shop, labels: *labels}
  - &pod-2 {name: web-2, namespace: shop, labels: *labels}
  - &app {name: app, resources: {requests: {cpu: "1", memory: 1Gi}}}
  - &proxy {name: proxy, resources: {requests: {cpu: 100m}}}
  - &template {metadata: {labels: *labels}, spec: {containers: [*app]}}
  - &deployment {<<: *Deployment, spec: {selector: *selector, template: *template}}
  - &halved [{name: app, requests: {cpu: 500m}}]
  - &doubled [{name: app, requests: {cpu: "2"}}]
  - &halve {<<: *Recommendation, spec: {targetRef: *web, containers: *halved}}
  - &double {<<: *Recommendation, spec: {targetRef: *web, containers: *doubled}}
  - &vpa-off {targetRef: *web, updatePolicy: {updateMode: "Off"}}
  - &vpa-status
    recommendation:
      containerRecommendations: [{containerName: app, target: {cpu: 500m, memory: 512Mi}}]
  - &vpa {<<: *Vpa, spec: *vpa-off, status: *vpa-status}
  - &cpu-at-50
    scaleTargetRef: *web
    metrics: [{type: Resource, resource: {name: cpu, target: {averageUtilization: 50}}}]
  - &hpa {<<: *Hpa, spec: *cpu-at-50}
  - &hpa-measuring-400m
    <<: *hpa
    status: {currentMetrics: [{resource: {name: cpu, current: {averageValue: 400m}}}]}
  - &enabled {automationMode: Enabled}
  - &automate {<<: *ClusterConfig, spec: {automation: {workloadTypes: {Deployment: {operational: *enabled}}}}}
  - &cpu-falls {containers: [{name: app, effective: {cpuRequest: 500m}}]}
  - &cpu-stays {containers: [{name: app, effective: {cpuRequest: "1"}}]}
  - &cpu-rises {containers: [{name: app, effective: {cpuRequest: "2"}}]}
  - &halved-freely [{subject: *web, restrictions: {<<: *cpu-falls, restrictions: []}}]
  - &held-by-hpa
    - subject: *web
      restrictions: {<<: *cpu-stays, restrictions: [{rule: system.hpa-utilization}]}
  - &usage-unknown
    - subject: *web
      restrictions: {<<: *cpu-stays, restrictions: [{rule: system.hpa-usage-unknown}]}
  - &held-by-quota {<<: *cpu-stays, restrictions: [{rule: system.resource-quota}]}
  - &spare-2-cpus {hard: {cpu: "10"}, used: {cpu: "8"}}
  - &spare-3-cpus {hard: {cpu: "10"}, used: {cpu: "7"}}
  - &spent {hard: {cpu: "10"}, used: {cpu: "10"}}

# Subjects

- <<: *at
  name: workloads-no-namespace-is-default
  why: A manifest without a namespace belongs with objects that say `default`.
  objects:
  - {<<: *deployment, metadata: {name: web}}
  - {<<: *halve, metadata: {name: web, namespace: default}}
  expect: *halved-freely

- <<: *at
  name: workloads-first-recommendation-by-name
  why: Of two Recommendations for one workload, the first by name counts wherever it stands.
  objects: [*deployment, {<<: *double, metadata: {name: zz, namespace: shop}}, *halve]
  expect: *halved-freely

- <<: *at
  name: workloads-recommendation-outranks-vpa
  why: With values of its own, a Recommendation takes neither the VPA's values nor its policy.
  objects:
  - *deployment
  - *halve
  - <<: *vpa
    spec: {<<: *vpa-off, resourcePolicy: {containerPolicies: [{containerName: "*", mode: "Off"}]}}
  expect:
  - subject: *web
    restrictions:
      recommendationOrigin: Recommendation/web
      containers: [{name: app, effective: {cpuRequest: 500m, memoryRequest: 1Gi}}]

- <<: *at
  name: workloads-empty-vpa-is-skipped
  why: A VPA that has recommended nothing yet does not hide a later one that has.
  objects: [*deployment, {<<: *Vpa, metadata: {name: aa, namespace: shop}, spec: *vpa-off}, *vpa]
  expect: [{subject: *web, restrictions: {recommendationOrigin: VerticalPodAutoscaler/web}}]

- <<: *at
  name: workloads-target-of-another-kind
  why: Without a workload to name, the error's subject is the Recommendation.
  objects: [{<<: *Recommendation, spec: {targetRef: {kind: ReplicaSet, name: web}}}]
  expect: [{subject: {kind: Recommendation, name: web}, error: {code: 3, field: spec.targetRef.kind}}]

- <<: *at
  name: workloads-target-without-name
  why: A target needs a name.
  objects: [{<<: *Recommendation, spec: {targetRef: {kind: Deployment}}}]
  expect: [{subject: {kind: Recommendation, name: web}, error: {code: 3, field: spec.targetRef.name}}]

- <<: *at
  name: workloads-no-values-anywhere
  why: Observations alone recommend nothing, so the VPA is what is missing.
  objects:
  - *deployment
  - {<<: *Recommendation, spec: {targetRef: *web, containers: [{name: app, removeCpuLimit: false}]}}
  expect: [{subject: *web, error: {code: 9, message: {$contains: VerticalPodAutoscaler}}}]

- <<: *at
  name: workloads-all-gaps-at-once
  why: One command fetches the workload, the VPA and the kill switch.
  objects:
  - {<<: *Recommendation, spec: {targetRef: *web}}
  - {<<: *NamespaceConfig, spec: {automation: {operational: *enabled}}}
  expect:
  - subject: {<<: *web, apiVersion: apps/v1, namespace: shop}
    error:
      code: 9
      remedy: "kubectl get deployments.apps,verticalpodautoscalers.autoscaling.k8s.io,\
        clusterautomationconfigs.perfectscale.io -n shop -o yaml"

- <<: *at
  name: workloads-bad-objects-of-others
  why: Malformed objects that a workload does not need do not fail it.
  objects:
  - *deployment
  - *halve
  - {<<: *Pod, metadata: {name: db, namespace: shop, labels: {app: db}}, spec: {containers: 7}}
  - {<<: *PodMetrics, metadata: *pod-1, containers: 7}
  - {<<: *Hpa, spec: {scaleTargetRef: {kind: Deployment, name: db}, metrics: 7}}
  - {<<: *Quota, spec: {scopes: [Terminating], hard: {cpu: lots}}}
  - {<<: *ClusterConfig, spec: {automation: {workloadTypes: {Job: {operational: {automationMode: 7}}}}}}
  - {<<: *WorkloadConfig, spec: {targetRef: *web, automation: {containers: {gone: {operational: 7}}}}}
  - apiVersion: v1
    kind: Node
    metadata: {name: gpu}
    spec: {taints: [{key: gpu, effect: NoSchedule}]}
    status: {allocatable: {cpu: lots, memory: 1Gi}}
  expect: *halved-freely

- <<: *at
  name: workloads-rollout-with-workload-ref
  why: Such a Rollout has no template to patch.
  objects:
  - {<<: *Rollout, spec: {workloadRef: *web}}
  - &halve-rollout
    {<<: *Recommendation, spec: {targetRef: &rollout {kind: Rollout, name: web}, containers: *halved}}
  expect:
  - subject: *rollout
    error: {code: 3, field: spec.template.spec.containers, message: {$contains: workloadRef}}

# The VPA

- <<: *at
  name: workloads-vpa-controlled-resources
  why: A resource that the VPA does not control is not recommended.
  objects:
  - *deployment
  - <<: *vpa
    spec:
      <<: *vpa-off
      resourcePolicy:
        containerPolicies:
        - {containerName: app, controlledResources: [memory]}
        - {containerName: app, mode: "Off"}
  expect:
  - subject: *web
    restrictions: &only-memory-falls
      containers: [{name: app, effective: {cpuRequest: "1", memoryRequest: 512Mi}}]
      restrictions: []

- <<: *at
  name: workloads-vpa-zero-target
  why: A target of 0 recommends nothing, where a Recommendation's 0 is an error.
  objects:
  - *deployment
  - <<: *vpa
    status:
      recommendation:
        containerRecommendations: [{containerName: app, target: {cpu: 0, memory: 512Mi}}]
  expect: [{subject: *web, restrictions: *only-memory-falls}]

- <<: *at
  name: workloads-vpa-applies-by-default
  why: A VPA without an updateMode resizes pods itself, also when its values are not the ones used.
  objects: [*deployment, *halve, {<<: *vpa, spec: {targetRef: *web}}]
  expect:
  - subject: *web
    restrictions:
      <<: *cpu-falls
      restrictions: [{effect: RESTRICTION_EFFECT_NOTE, origin: VerticalPodAutoscaler/web}]

# The sample Pod and injected containers

- <<: *at
  name: workloads-sample-is-newest-live-pod
  why: Finished and terminating Pods are passed over, and the greater name breaks a tie.
  objects:
  - *deployment
  - *halve
  - <<: *Pod
    metadata: {<<: *pod-1, creationTimestamp: "2026-03-02T00:00:00Z"}
    spec: &stale {containers: [*app, {name: stale}]}
  - <<: *Pod
    metadata: {<<: *pod-2, creationTimestamp: "2026-03-02T00:00:00Z"}
    spec: {containers: [*app, *proxy]}
  - {<<: *Pod, metadata: {<<: *pod-1, name: web-3, creationTimestamp: "2026-03-01T00:00:00Z"}, spec: *stale}
  - <<: *Pod
    metadata: {<<: *pod-1, name: web-4, creationTimestamp: &later "2026-03-03T00:00:00Z"}
    spec: *stale
    status: {phase: Failed}
  - <<: *Pod
    metadata: {<<: *pod-1, name: web-5, creationTimestamp: *later, deletionTimestamp: *later}
    spec: *stale
  expect:
  - subject: *web
    restrictions: {containers: {$has: [{name: proxy, injected: true}], $lacks: [{name: stale}]}}

- <<: *at
  name: workloads-empty-selector-selects-no-pod
  why: Otherwise any Pod of the namespace would lend its containers.
  objects:
  - {<<: *Deployment, spec: {selector: {}, template: *template}}
  - *halve
  - &pod-with-proxy {<<: *Pod, metadata: *pod-1, spec: {containers: [*app, *proxy]}}
  expect: &no-proxy [{subject: *web, restrictions: {containers: {$lacks: [{name: proxy}]}}}]

- <<: *at
  name: workloads-masked-selector-selects-no-pod
  why: Two masked labels may be equal though the originals were not.
  objects:
  - {<<: *Deployment, spec: {selector: {matchLabels: {app: xxxxxxxx}}, template: *template}}
  - *halve
  - {<<: *pod-with-proxy, metadata: {<<: *pod-1, labels: {app: xxxxxxxx}}}
  expect: *no-proxy

- <<: *at
  name: workloads-cron-job-pods-by-template-labels
  why: A CronJob has no selector.
  objects:
  - {apiVersion: batch/v1, kind: CronJob, metadata: *named, spec: {jobTemplate: {spec: {template: *template}}}}
  - {<<: *Recommendation, spec: {targetRef: {kind: CronJob, name: web}, containers: *halved}}
  - *pod-with-proxy
  expect: [{subject: {kind: CronJob}, restrictions: {containers: [{name: proxy, injected: true}]}}]

- <<: *at
  name: workloads-pod-overhead-counts
  why: Only a Pod shows its runtime's overhead, which must fit the Node too.
  objects:
  - *deployment
  - *double
  - {<<: *Pod, metadata: *pod-1, spec: {overhead: {cpu: 250m}, containers: [*app]}}
  - {apiVersion: v1, kind: Node, metadata: {name: a}, status: {allocatable: {cpu: 2, memory: 8Gi}}}
  expect: [{subject: *web, restrictions: {<<: *cpu-stays, restrictions: [{rule: system.node-capacity}]}}]

- <<: *at
  name: workloads-container-found-nowhere
  why: A recommended container that no pod has is injected, and has no current values.
  objects:
  - *deployment
  - {<<: *Recommendation, spec: {targetRef: *web, containers: [{name: ghost, requests: {cpu: 1}}]}}
  expect:
  - subject: *web
    restrictions:
      containers: [{name: ghost, injected: true, current: {cpuRequest: null}}]
      restrictions: [{rule: system.sidecar, container: ghost}]

- <<: *at
  name: workloads-placeholder-sized-by-annotations
  why: "`image: auto` is Istio's sidecar; what the container itself sets outranks an annotation."
  objects:
  - &meshed
    <<: *Deployment
    spec:
      selector: *selector
      template:
        metadata:
          annotations:
            sidecar.istio.io/proxyCPU: 200m
            sidecar.istio.io/proxyCPULimit: "2"
            sidecar.istio.io/proxyMemory: 128Mi
            sidecar.istio.io/proxyMemoryLimit: 1Gi
        spec:
          containers: [{name: istio-proxy, image: auto, resources: {limits: {cpu: 3}}}, *app]
  - &resize-proxy
    {<<: *Recommendation, spec: {targetRef: *web, containers: [{name: istio-proxy, requests: {cpu: 1}}]}}
  expect:
  - subject: *web
    restrictions:
      containers:
      - name: istio-proxy
        injected: true
        effective: {cpuRequest: 200m, cpuLimit: "3", memoryRequest: 128Mi, memoryLimit: 1Gi}
      restrictions: [{rule: system.sidecar, container: istio-proxy}]

- <<: *at
  name: workloads-placeholder-sized-by-pod
  why: A Pod shows what the injector really set.
  objects:
  - *meshed
  - *resize-proxy
  - {<<: *Pod, metadata: *pod-1, spec: {containers: [*app, {<<: *proxy, name: istio-proxy}]}}
  expect:
  - subject: *web
    restrictions: {containers: [{name: istio-proxy, current: {cpuRequest: 100m, cpuLimit: null}}]}

- <<: *at
  name: workloads-placeholder-keeps-its-index
  why: The placeholder stands first in the template, so a JSON patch finds `app` at 1.
  objects:
  - <<: *Rollout
    spec: &unsized {template: {spec: {containers: [&auto {name: istio-proxy, image: auto}, *app]}}}
  - *halve-rollout
  expect:
  - subject: *rollout
    restrictions:
      proposedPatch: {$contains: '"path":"/spec/template/spec/containers/1/name","value":"app"'}

- <<: *at
  name: workloads-unsized-placeholder-keeps-hpa-guard
  why: Counted as a container without requests, it would let the HPA's guard lapse.
  objects: [{<<: *Deployment, spec: *unsized}, *halve, *hpa]
  expect: *usage-unknown

- <<: *at
  name: workloads-only-a-placeholder
  why: An Istio gateway has no other container, and is explained rather than refused.
  objects: [{<<: *Deployment, spec: {template: {spec: {containers: [*auto]}}}}, *resize-proxy]
  expect: [{subject: *web, restrictions: {proposedPatch: null, restrictions: [{rule: system.sidecar}]}}]

- <<: *at
  name: workloads-heap-from-literal-env-only
  why: A later variable from a ConfigMap replaces the literal one, and another variable's smaller heap lowers nothing.
  objects:
  - <<: *Deployment
    spec:
      template:
        spec:
          containers:
          - <<: *app
            env:
            - {name: JAVA_TOOL_OPTIONS, value: -Xmx768m}
            - {name: JAVA_OPTS, value: -Xmx900m}
            - {name: JAVA_OPTS, valueFrom: {configMapKeyRef: {name: jvm, key: options}}}
            - {name: OTHER_OPTS, value: -Xmx600m}
  - *vpa
  expect: [{subject: *web, restrictions: {restrictions: [{rule: system.jvm-heap, threshold: 768Mi}]}}]

# HPAs and usage. At 500m and a target of 50%, 279m is the most usage that the tolerance allows.

- <<: *at
  name: workloads-usage-from-hpa-status
  why: The HPA's own measurement serves when nothing else gives usage.
  objects: [*deployment, *halve, *hpa-measuring-400m]
  expect: *held-by-hpa

- <<: *at
  name: workloads-hpa-usage-is-not-split
  why: A pod's 300m is tested against all its 600m of requests, whichever container uses it.
  objects:
  - *deployment
  - *halve
  - *pod-with-proxy
  - {<<: *hpa, status: {currentMetrics: [{resource: {name: cpu, current: {averageValue: 300m}}}]}}
  expect: *halved-freely

- <<: *at
  name: workloads-hpa-percentage-is-no-usage
  why: It is a share of the running Pods' requests, which need not be the template's.
  objects:
  - *deployment
  - *halve
  - {<<: *hpa, status: {currentMetrics: [{resource: {name: cpu, current: {averageUtilization: 5}}}]}}
  expect: *usage-unknown

- <<: *at
  name: workloads-hpa-container-metric
  why: A container's target takes that container's measurement, not another's.
  objects:
  - *deployment
  - *halve
  - <<: *Hpa
    spec: &app-cpu-at-50
      scaleTargetRef: *web
      metrics: [{containerResource: {name: cpu, container: app, target: {averageUtilization: 50}}}]
    status:
      currentMetrics:
      - {containerResource: {name: cpu, container: proxy, current: {averageValue: 1m}}}
      - {containerResource: {name: cpu, container: app, current: {averageValue: 280m}}}
  expect: *held-by-hpa

- <<: *at
  name: workloads-pod-metrics-mean-outranks-hpa
  why: PodMetrics are found by their labels when there are no Pods, and their mean here is 279m.
  objects:
  - *deployment
  - *halve
  - *hpa-measuring-400m
  - &idle-1 {<<: *PodMetrics, metadata: *pod-1, containers: [{name: app, usage: {cpu: 100000000n}}]}
  - {<<: *PodMetrics, metadata: *pod-2, containers: [{name: app, usage: {cpu: 458m}}]}
  expect: *halved-freely

- <<: *at
  name: workloads-pod-metrics-mean-rounds-up
  why: 279.5m counts as 280m.
  objects:
  - *deployment
  - *halve
  - *hpa
  - *idle-1
  - &busy-2 {<<: *PodMetrics, metadata: *pod-2, containers: [{name: app, usage: {cpu: 459m}}]}
  expect: *held-by-hpa

- <<: *at
  name: workloads-pod-metrics-of-live-pods
  why: A Pod that is draining does not lower the mean, and a live Pod's metrics need no labels.
  objects:
  - *deployment
  - *halve
  - *hpa
  - {<<: *Pod, metadata: {<<: *pod-1, deletionTimestamp: *later}}
  - {<<: *Pod, metadata: *pod-2}
  - *idle-1
  - <<: *PodMetrics
    metadata: {name: web-2, namespace: shop}
    containers: [{name: app, usage: {cpu: 300m}}]
  expect: *held-by-hpa

- <<: *at
  name: workloads-sidecar-seen-only-in-metrics
  why: Without a Pod its request is unknown, but the HPA counts its usage all the same.
  objects:
  - *deployment
  - *halve
  - *hpa
  - &busy-proxy
    <<: *PodMetrics
    metadata: *pod-1
    containers: [{name: app, usage: {cpu: 100m}}, {name: proxy, usage: {cpu: 300m}}]
  expect: *held-by-hpa

- <<: *at
  name: workloads-container-target-ignores-that-sidecar
  why: A target that names a container takes only that container's usage.
  objects: [*deployment, *halve, *busy-proxy, {<<: *Hpa, spec: *app-cpu-at-50}]
  expect: *halved-freely

- <<: *at
  name: workloads-observed-usage-outranks-pod-metrics
  why: A Recommendation's usage covers more than one moment.
  objects:
  - *deployment
  - *hpa
  - *busy-2
  - <<: *Recommendation
    spec:
      targetRef: *web
      containers: [{name: app, requests: {cpu: 500m}, observed: {usage: {cpu: 100m}}}]
  expect: *halved-freely

- <<: *at
  name: workloads-hpa-spellings
  why: v1 and v2beta1 spell the percentage otherwise, and without metrics it is 80.
  objects:
  - *deployment
  - *halve
  - {<<: *Hpa, apiVersion: autoscaling/v1, spec: {scaleTargetRef: *web, targetCPUUtilizationPercentage: 60}}
  - {<<: *Hpa, metadata: {name: bare, namespace: shop}, spec: {scaleTargetRef: *web}}
  - <<: *Hpa
    apiVersion: autoscaling/v2beta1
    metadata: {name: beta, namespace: shop}
    spec: {scaleTargetRef: *web, metrics: [{resource: {name: cpu, targetAverageUtilization: 70}}]}
  expect:
  - subject: *web
    restrictions:
      restrictions:
      - {origin: HorizontalPodAutoscaler/web, threshold: "60"}
      - {origin: HorizontalPodAutoscaler/beta, threshold: "70"}
      - {origin: HorizontalPodAutoscaler/bare, threshold: "80"}

- <<: *at
  name: workloads-hpa-on-other-metrics
  why: A request plays no part in an absolute or an external target.
  objects:
  - *deployment
  - *halve
  - <<: *Hpa
    spec:
      scaleTargetRef: *web
      metrics:
      - {type: Resource, resource: {name: cpu, target: {averageValue: 400m}}}
      - {type: External, external: {metric: {name: queue}}}
  expect: *halved-freely

# Quotas. Doubling needs one CPU for each replica and one for each surge pod.

- <<: *at
  name: workloads-quota-scopes
  why: A template with a deadline and a priority class is counted by exactly these quotas.
  objects:
  - <<: *Deployment
    spec: {template: {spec: {activeDeadlineSeconds: 60, priorityClassName: high, containers: [*app]}}}
  - *double
  - {<<: *Quota, metadata: {<<: *named, name: a}, spec: {scopes: [Terminating, NotBestEffort]}, status: *spent}
  - {<<: *Quota, metadata: {<<: *named, name: b}, spec: {scopes: [NotTerminating]}, status: *spent}
  - {<<: *Quota, metadata: {<<: *named, name: c}, spec: {scopes: [Terminating, BestEffort]}, status: *spent}
  - &quota-for-high
    <<: *Quota
    metadata: {<<: *named, name: d}
    spec: {scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [high]}]}}
    status: *spent
  - <<: *quota-for-high
    metadata: {<<: *named, name: e}
    spec: {scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: DoesNotExist}]}}
  expect:
  - subject: *web
    restrictions:
      restrictions:
        $has: [{origin: ResourceQuota/a}, {origin: ResourceQuota/d}]
        $lacks: [{origin: ResourceQuota/b}, {origin: ResourceQuota/c}, {origin: ResourceQuota/e}]

- <<: *at
  name: workloads-priority-class-from-pod
  why: A default priority class shows only in the Pod.
  objects:
  - *deployment
  - *double
  - *quota-for-high
  - {<<: *Pod, metadata: *pod-1, spec: {priorityClassName: high}}
  expect: [{subject: *web, restrictions: *held-by-quota}]

- <<: *at
  name: workloads-quota-status-outranks-spec
  why: Admission enforces `status.hard`, and a quota above 2^53 is as good as none.
  objects:
  - *deployment
  - *double
  - <<: *Quota
    spec: {hard: {cpu: "8"}}
    status: {hard: {cpu: "10", memory: 1Ei}, used: {cpu: "8", memory: 1Gi}}
  expect: [{subject: *web, restrictions: *cpu-rises}]

- <<: *at
  name: workloads-surge-is-capped-at-replicas
  why: One replica surges by one pod however large maxSurge is.
  objects:
  - {<<: *Deployment, spec: {strategy: {rollingUpdate: {maxSurge: 500%}}, template: *template}}
  - *double
  - {<<: *Quota, status: *spare-2-cpus}
  expect: [{subject: *web, restrictions: *cpu-rises}]

- <<: *at
  name: workloads-canary-surges-a-quarter
  why: Two replicas and one surge pod fit three CPUs.
  objects:
  - {<<: *Rollout, spec: {replicas: 2, strategy: {canary: {}}, template: *template}}
  - &double-rollout {<<: *Recommendation, spec: {targetRef: *rollout, containers: *doubled}}
  - &three-spare {<<: *Quota, status: *spare-3-cpus}
  expect: [{subject: *rollout, restrictions: *cpu-rises}]

- <<: *at
  name: workloads-blue-green-surges-in-full
  why: Two replicas and a whole second set do not fit three CPUs.
  objects:
  - {<<: *Rollout, spec: {replicas: 2, strategy: {blueGreen: {}}, template: *template}}
  - *double-rollout
  - *three-spare
  expect: [{subject: *rollout, restrictions: *held-by-quota}]

- <<: *at
  name: workloads-routed-canary-surges-in-full
  why: With traffic routing the stable set keeps its size, whatever maxSurge says.
  objects:
  - <<: *Rollout
    spec: {replicas: 2, strategy: {canary: {maxSurge: 0, trafficRouting: {nginx: {}}}}, template: *template}
  - *double-rollout
  - *three-spare
  expect: [{subject: *rollout, restrictions: *held-by-quota}]

- <<: *at
  name: workloads-daemon-set-pod-count
  why: Three scheduled pods and one surge pod do not fit three CPUs.
  objects:
  - apiVersion: apps/v1
    kind: DaemonSet
    metadata: *named
    spec: {updateStrategy: {rollingUpdate: {maxSurge: 10%}}, template: *template}
    status: {desiredNumberScheduled: 3}
  - {<<: *Recommendation, spec: {targetRef: {kind: DaemonSet, name: web}, containers: *doubled}}
  - *three-spare
  expect: [{subject: {kind: DaemonSet}, restrictions: *held-by-quota}]

- <<: *at
  name: workloads-job-parallelism
  why: Two new pods of two CPUs do not fit three.
  objects:
  - {apiVersion: batch/v1, kind: Job, metadata: *named, spec: {parallelism: 2, template: *template}}
  - {<<: *Recommendation, spec: {targetRef: {kind: Job, name: web}, containers: *doubled}}
  - *three-spare
  expect: [{subject: {kind: Job}, restrictions: *held-by-quota}]

# Configuration

- <<: *at
  name: workloads-replica-sets-of-other-owners
  why: An owner is a kind and a name, and a ReplicaSet counts once.
  objects:
  - *deployment
  - *halve
  - *automate
  - &replica-set
    apiVersion: apps/v1
    kind: ReplicaSet
    metadata: {name: a, namespace: shop, ownerReferences: [*web, *web]}
    spec: {replicas: 1}
  - {<<: *replica-set, metadata: {name: b, namespace: shop, ownerReferences: [*rollout]}}
  - {<<: *replica-set, metadata: {name: c, namespace: other, ownerReferences: [*web]}}
  expect: *halved-freely

- <<: *at
  name: workloads-keys-outside-their-layer
  why: Layer 1 has no mode, only layer 1 has the kill switch, and layer 6 has only sizes.
  objects:
  - *deployment
  - *halve
  - {<<: *ClusterConfig, spec: {automation: {operational: {automationMode: Sometimes}}}}
  - <<: *WorkloadConfig
    spec:
      targetRef: *web
      automation:
        operational: {<<: *enabled, stopAllAutomation: true, someNewKey: 7}
        containers:
          app: {operational: {automationMode: 7, restrictions: {workloadMinWasteUSDPerMonth: -7}}}
  expect: [{subject: *web, restrictions: {<<: *cpu-falls, status: AUTOMATION_STATUS_ACTIVE}}]

- <<: *at
  name: workloads-old-frequency-fills-the-gap
  why: The old key sets the waste frequency, which its layer lacks.
  objects:
  - *deployment
  - *automate
  - <<: *Recommendation
    spec:
      targetRef: *web
      containers: *halved
      observed: &just-decreased
        changes: [{time: "2026-03-11T11:50:00Z", container: app, resource: cpuRequest, direction: Decrease}]
  - <<: *NamespaceConfig
    spec:
      automation:
        operational:
          timeConstraints: {maxAutomationFrequency: 2h, fixResiliencyMaxAutomationFrequency: 5m}
  expect: [{subject: *web, restrictions: {nextEligibleTime: "2026-03-11T13:50:00Z"}}]

- <<: *at
  name: workloads-new-spellings-win
  why: Within a layer today's key outranks the old one, and a frequency of 0 needs no quotes.
  objects:
  - *deployment
  - *automate
  - *vpa
  - {<<: *Recommendation, spec: {targetRef: *web, observed: *just-decreased}}
  - <<: *NamespaceConfig
    spec:
      automation:
        operational:
          timeConstraints: {maxAutomationFrequency: 2h, wasteMaxAutomationFrequency: 0}
          restrictions: {memoryManagement: {request: {minimumGib: 0.875, minimumGiB: 0.75}}}
  expect:
  - subject: *web
    restrictions: {containers: [{name: app, effective: {cpuRequest: 500m, memoryRequest: 768Mi}}]}

- <<: *at
  name: workloads-empty-list-is-set-and-empty-window-is-not
  why: "`[]` lifts the lower layer's selectors, but `{}` leaves its window in force."
  objects:
  - *deployment
  - *halve
  - <<: *ClusterConfig
    spec:
      automation:
        operational:
          workloadLabelSelectors: [{key: team, value: a, allowAutomation: true}]
          timeConstraints: {maintenanceWindow: {thursday: ["01:00-02:00"]}}
  - <<: *NamespaceConfig
    spec:
      automation:
        operational: {<<: *enabled, workloadLabelSelectors: [], timeConstraints: {maintenanceWindow: {}}}
  expect: [{subject: *web, restrictions: {automated: true, nextEligibleTime: "2026-03-12T01:00:00Z"}}]

- <<: *at
  name: workloads-in-place-strategy-earns-a-note
  why: The patch restarts the Pods although the configuration asks for a resize in place.
  objects:
  - *deployment
  - *halve
  - *automate
  - {<<: *NamespaceConfig, spec: {automation: {operational: {automationStrategy: inPlace}}}}
  expect:
  - subject: *web
    restrictions:
      <<: *cpu-falls
      restrictions: [{effect: RESTRICTION_EFFECT_NOTE, origin: NamespaceAutomationConfig/web}]

- <<: *at
  name: workloads-two-cluster-configs
  why: Neither outranks the other, and one may hold the kill switch.
  objects: [*deployment, *halve, *automate, {<<: *ClusterConfig, metadata: {name: other}}]
  expect: &ambiguous [{subject: *web, error: {code: 3, field: metadata.name}}]

- <<: *at
  name: workloads-two-namespace-configs
  why: Neither outranks the other.
  objects: [*deployment, *halve, *NamespaceConfig, {<<: *NamespaceConfig, metadata: *pod-1}]
  expect: *ambiguous

- <<: *at
  name: workloads-two-workload-configs
  why: Neither outranks the other.
  objects:
  - *deployment
  - *halve
  - &for-web {<<: *WorkloadConfig, spec: {targetRef: *web}}
  - {<<: *for-web, metadata: *pod-1}
  expect: *ambiguous
