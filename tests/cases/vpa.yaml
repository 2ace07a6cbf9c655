# What the VerticalPodAutoscaler does by itself, beyond the acceptance cases.
- shared:
  - &at {now: "2026-03-10T12:00:00Z"}
  - &named {name: web, namespace: shop}
  - &web {kind: Deployment, name: web}
  - &labels {app: web}
  - &app {name: app, resources: {requests: {cpu: "1", memory: 1Gi}}}
  - &spec
    replicas: 2
    selector: {matchLabels: *labels}
    template: {metadata: {labels: *labels}, spec: {containers: [*app]}}
  - &deployment {apiVersion: apps/v1, kind: Deployment, metadata: *named, spec: *spec}
  - &single {<<: *deployment, spec: {<<: *spec, replicas: 1}}
  - &young {startTime: "2026-03-10T00:00:01Z"}
  - &old {startTime: "2026-03-10T00:00:00Z"}
  - &pod
    apiVersion: v1
    kind: Pod
    metadata: {name: web-1, namespace: shop, labels: *labels}
    spec: {containers: [*app]}
    status: *young
  - &other-pod {<<: *pod, metadata: {name: web-2, namespace: shop, labels: *labels}}
  - &wide {containerName: app, target: {cpu: 500m}, lowerBound: {cpu: 100m}, upperBound: {cpu: "1"}}
  - &vpa
    apiVersion: autoscaling.k8s.io/v1
    kind: VerticalPodAutoscaler
    metadata: *named
    spec: {targetRef: *web}
    status: {recommendation: {containerRecommendations: [*wide]}}
  - &only-up
    <<: *vpa
    spec:
      targetRef: *web
      updatePolicy:
        evictionRequirements: [{resources: [cpu], changeRequirement: TargetHigherThanRequests}]
  - &failing
    <<: *vpa
    status:
      conditions:
      - {type: NoPodsMatched, status: "True", reason: NoPodsMatched, message: No pods match}
      - {type: ConfigUnsupported, status: "True", message: Cannot read targetRef}
      - {type: RecommendationProvided, status: "False"}
  - &recommendation
    apiVersion: kverdict.dev/v1
    kind: Recommendation
    metadata: *named
    spec: {targetRef: *web, containers: [{name: app, requests: {cpu: 600m}}]}
  - &settled [{subject: *web, restrictions: {restrictions: [{rule: vpa.within-bounds}]}}]
  - &unsettled
    - subject: *web
      restrictions:
        restrictions: {$has: [{rule: vpa.applies-changes}], $lacks: [{rule: vpa.within-bounds}]}
  - &admitted
    - subject: *web
      restrictions:
        restrictions:
          {$has: [{rule: vpa.applies-changes}], $lacks: [{rule: vpa.eviction-requirements}]}

- <<: *at
  name: vpa-initial-mode
  why: Mode Initial touches no running pod, so the updater's rules have no bearing.
  objects: [*single, *pod, {<<: *vpa, spec: {targetRef: *web, updatePolicy: {updateMode: Initial}}}]
  expect:
  - subject: *web
    restrictions:
      restrictions:
        $has: [{rule: vpa.initial-only, origin: VerticalPodAutoscaler/web, severity: SEVERITY_NOTE}]
        $lacks:
        - {rule: vpa.too-few-replicas}
        - {rule: vpa.within-bounds}
        - {message: {$contains: running ones may}}

- <<: *at
  name: vpa-mode-off-earns-no-updater-note
  why: A VPA that only recommends updates nothing, whatever the replicas.
  objects: [*single, *pod, {<<: *vpa, spec: {targetRef: *web, updatePolicy: {updateMode: "Off"}}}]
  expect: [{subject: *web, restrictions: {restrictions: []}}]

- <<: *at
  name: vpa-own-min-replicas
  why: The VPA's minReplicas replaces the updater's default.
  objects: [*deployment, {<<: *vpa, spec: {targetRef: *web, updatePolicy: {minReplicas: 3}}}]
  expect:
  - subject: *web
    restrictions:
      restrictions: [{rule: vpa.too-few-replicas, threshold: "3", severity: SEVERITY_WARNING}]

- <<: *at
  name: vpa-min-replicas-of-one
  why: With minReplicas 1 a single pod may be updated.
  objects: [*single, {<<: *vpa, spec: {targetRef: *web, updatePolicy: {minReplicas: 1}}}]
  expect: &enough
  - {subject: *web, restrictions: {restrictions: {$lacks: [{rule: vpa.too-few-replicas}]}}}

- <<: *at
  name: vpa-no-replicas
  why: A workload that wants no pods has none to update.
  objects: [{<<: *deployment, spec: {<<: *spec, replicas: 0}}, *vpa]
  expect: *enough

- <<: *at
  name: vpa-updater-notes-beside-a-recommendation
  why: The updater acts on its own target, wherever the advised values come from.
  objects: [*deployment, *pod, *vpa, *recommendation]
  expect: *settled

- <<: *at
  name: vpa-bounds-are-inclusive
  why: A request at the upper bound, in a pod a second short of 12 hours, is left alone.
  objects: [*deployment, *pod, *vpa]
  expect: *settled

- <<: *at
  name: vpa-one-old-pod-is-enough
  why: The note speaks for every pod, so one that is due removes it.
  objects: [*deployment, *pod, {<<: *other-pod, status: *old}, *vpa]
  expect: *unsettled

- <<: *at
  name: vpa-old-pod-near-its-target
  why: Under a tenth from the target, a pod of any age is left alone.
  objects:
  - *deployment
  - {<<: *pod, status: *old}
  - {<<: *vpa, status: {recommendation: {containerRecommendations: [{<<: *wide, target: {cpu: 901m}}]}}}
  expect: *settled

- <<: *at
  name: vpa-distance-adds-both-resources
  why: 5% of the CPU and 6% of the memory make more than a tenth.
  objects:
  - *deployment
  - {<<: *pod, status: *old}
  - <<: *vpa
    status:
      recommendation: {containerRecommendations: [{<<: *wide, target: {cpu: 950m, memory: 960Mi}}]}
  expect: *unsettled

- <<: *at
  name: vpa-reads-the-requests-in-force
  why: The updater judges the status, and that is outside the bounds.
  objects:
  - *deployment
  - {<<: *pod, status: {containerStatuses: [{name: app, resources: {requests: {cpu: 1001m}}}]}}
  - *vpa
  expect: *unsettled

- <<: *at
  name: vpa-killed-pod-is-not-settled
  why: The updater may replace a killed pod although it is within the bounds.
  objects:
  - *deployment
  - <<: *pod
    status: {containerStatuses: [{name: app, lastState: {terminated: {reason: OOMKilled}}}]}
  - *vpa
  expect: *unsettled

- <<: *at
  name: vpa-pods-on-target
  why: Pods that have the target leave nothing to explain.
  objects:
  - *deployment
  - {<<: *pod, spec: {containers: [{name: app, resources: {requests: {cpu: 500m, memory: 1Gi}}}]}}
  - *only-up
  expect:
  - subject: *web
    restrictions:
      restrictions: {$lacks: [{rule: vpa.within-bounds}, {rule: vpa.eviction-requirements}]}

- <<: *at
  name: vpa-one-pod-meets-the-requirements
  why: A pod below the target may be raised.
  objects:
  - *deployment
  - *pod
  - <<: *other-pod
    spec: {containers: [{name: app, resources: {requests: {cpu: 499m, memory: 1Gi}}}]}
  - *only-up
  expect: *admitted

- <<: *at
  name: vpa-missing-request-is-admitted
  why: A container without a memory request passes any requirement.
  objects:
  - *deployment
  - {<<: *pod, spec: {containers: [{name: app, resources: {requests: {cpu: "1"}}}]}}
  - *only-up
  expect: *admitted

- <<: *at
  name: vpa-capped-by-something-else
  why: Without a maxAllowed that equals the target, the cap is not blamed on one.
  objects:
  - *deployment
  - <<: *vpa
    status: {recommendation: {containerRecommendations: [{<<: *wide, uncappedTarget: {cpu: "3"}}]}}
  expect:
  - subject: *web
    restrictions:
      restrictions:
        $has: [{rule: vpa.target-capped, resource: RESOURCE_CPU_REQUEST, threshold: 500m}]
        $lacks: [{message: {$contains: maxAllowed}}]

- <<: *at
  name: vpa-cap-of-unused-values
  why: A cap on values that the answer does not use is no note.
  objects:
  - *deployment
  - *recommendation
  - <<: *vpa
    status: {recommendation: {containerRecommendations: [{<<: *wide, uncappedTarget: {cpu: "3"}}]}}
  expect: [{subject: *web, restrictions: {restrictions: {$lacks: [{rule: vpa.target-capped}]}}}]

- <<: *at
  name: vpa-named-policy-repeats-the-wildcard
  why: A policy that sets each key of the wildcard, mode aside, loses nothing.
  objects:
  - *deployment
  - <<: *vpa
    spec:
      targetRef: *web
      resourcePolicy:
        containerPolicies:
        - {containerName: "*", mode: "Off", controlledValues: RequestsOnly}
        - {containerName: app, controlledValues: RequestsAndLimits}
  expect: [{subject: *web, restrictions: {restrictions: {$lacks: [{rule: vpa.named-policy}]}}}]

- <<: *at
  name: vpa-last-wildcard-counts
  why: Of two policies for `*` the VPA follows the last, so a container that it turns off is left alone.
  objects:
  - *deployment
  - <<: *vpa
    spec:
      targetRef: *web
      resourcePolicy:
        containerPolicies:
        - {containerName: "*", mode: Auto}
        - {containerName: "*", mode: "Off"}
  expect: [{subject: *web, restrictions: {proposedPatch: null, containers: [{name: app, effective: {cpuRequest: "1"}}]}}]

- <<: *at
  name: vpa-low-confidence
  why: A recommender's doubt is quoted, and a condition that reports no fault is not.
  objects:
  - *deployment
  - <<: *vpa
    status:
      recommendation: {containerRecommendations: [*wide]}
      conditions:
      - {type: LowConfidence, status: "True", message: Only 2 hours of history}
      - {type: NoPodsMatched, status: "False"}
      - {type: RecommendationProvided, status: "True"}
  expect:
  - subject: *web
    restrictions:
      restrictions:
        $has: [{rule: vpa.low-confidence, message: {$contains: Only 2 hours of history}}]
        $lacks: [{rule: vpa.no-pods-matched}, {rule: vpa.no-recommendation}]

- <<: *at
  name: vpa-failing-beside-a-recommendation
  why: A workload that is a subject anyway gets the conditions' notes, and no others.
  objects: [*single, *recommendation, *failing]
  expect:
  - subject: *web
    restrictions:
      recommendationOrigin: Recommendation/web
      restrictions:
        $has:
        - {rule: vpa.no-pods-matched, origin: VerticalPodAutoscaler/web}
        - {rule: vpa.config-unsupported, message: {$contains: Cannot read targetRef}}
        - {rule: vpa.no-recommendation}
        $lacks: [{rule: vpa.applies-changes}, {rule: vpa.too-few-replicas}]

- <<: *at
  name: vpa-failing-is-no-subject-by-default
  why: A program that asks for no further subjects gets none.
  objects: [*deployment, *failing]
  expect: []

- <<: *at
  name: vpa-failing-without-its-workload
  why: A further subject has to be in the dump.
  args: [--all-subjects]
  objects: [*failing]
  expect: []

- <<: *at
  name: vpa-failing-yields-to-one-that-recommends
  why: Another VPA has the workload, so the failing one is skipped.
  args: [--all-subjects]
  objects: [*deployment, *vpa, {<<: *failing, metadata: {name: zombie, namespace: shop}}]
  expect:
  - {subject: *web, restrictions: {restrictions: {$lacks: [{rule: vpa.no-recommendation}]}}}

- <<: *at
  name: vpa-malformed-bound
  why: A bound that is no quantity is an error that names it.
  objects:
  - *deployment
  - <<: *vpa
    status: {recommendation: {containerRecommendations: [{<<: *wide, lowerBound: {cpu: little}}]}}
  expect: [{subject: *web, error: {code: 3, message: {$contains: lowerBound.cpu}}}]
