# Patches for a Pod's resize subresource, and the notes on running pods.
- shared:
  - &at {now: "2026-03-10T12:00:00Z"}
  - &named {name: web, namespace: shop}
  - &web {kind: Deployment, name: web}
  - &labels {app: web}
  - &size {requests: {cpu: "1", memory: 1Gi}, limits: {cpu: "2"}}
  - &app {name: app, resources: *size}
  - &spec
    replicas: 2
    selector: {matchLabels: *labels}
    template: {metadata: {labels: *labels}, spec: {containers: [*app]}}
  - &deployment {apiVersion: apps/v1, kind: Deployment, metadata: *named, spec: *spec}
  - &halve
    apiVersion: kverdict.dev/v1
    kind: Recommendation
    metadata: *named
    spec: {targetRef: *web, containers: [{name: app, requests: {cpu: 500m}}]}
  - &cluster
    apiVersion: perfectscale.io/v1
    kind: ClusterAutomationConfig
    metadata: {name: cluster}
    spec: {automation: {operational: {}}}
  - &enabled {automationMode: Enabled, automationStrategy: inPlace}
  - &in-place
    apiVersion: perfectscale.io/v1
    kind: NamespaceAutomationConfig
    metadata: *named
    spec: {automation: {operational: *enabled}}
  - &meta {namespace: shop, labels: *labels}
  - &pod {apiVersion: v1, kind: Pod, metadata: {<<: *meta, name: web-1}, spec: {containers: [*app]}}
  - &Range {apiVersion: v1, kind: LimitRange, metadata: *named}
  - &body >-
    {"spec":{"containers":[{"name":"app","resources":{"limits":{"cpu":"2"},"requests":{"cpu":"500m"}}}]}}
  - &typed
    now: "2026-03-10T12:00:00Z"
    kind: WORKLOAD_KIND_DEPLOYMENT
    containers: [{name: app, resources: *size, recommended: {cpuRequest: 500m}}]
    configs:
    - {level: AUTOMATION_LEVEL_CLUSTER}
    - {level: AUTOMATION_LEVEL_WORKLOAD, settings: *enabled}

- <<: *at
  name: in-place-patches-the-pods-that-differ
  why: A pod that has the effective values, or has finished, needs no resize.
  objects:
  - *deployment
  - *halve
  - *cluster
  - *in-place
  - *pod
  - <<: *pod
    metadata: {<<: *meta, name: web-2}
    spec: {containers: [{name: app, resources: {requests: {cpu: 500m}, limits: {cpu: "2"}}}]}
  - {<<: *pod, metadata: {<<: *meta, name: web-3}, status: {phase: Failed}}
  expect:
  - subject: *web
    restrictions:
      patch: {$contains: 500m}
      podPatches: {web-1: *body, web-2: null, web-3: null}
      proposedPodPatches: null
      restrictions: {$lacks: [{rule: system.in-place-refused}, {rule: system.in-place-restarts}]}

- <<: *at
  name: in-place-needs-the-strategy
  why: Without inPlace only the template is patched.
  objects:
  - *deployment
  - *halve
  - *cluster
  - {<<: *in-place, spec: {automation: {operational: {automationMode: Enabled}}}}
  - *pod
  expect: [{subject: *web, restrictions: {patch: {$contains: 500m}, podPatches: null}}]

- <<: *at
  name: in-place-under-the-kill-switch
  why: Advice has nothing that a controller would apply or store.
  objects:
  - *deployment
  - *halve
  - {<<: *cluster, spec: {automation: {operational: {stopAllAutomation: true}}}}
  - *in-place
  - *pod
  expect: &only-proposed
  - subject: *web
    restrictions: {patch: null, podPatches: null, history: null, proposedPodPatches: {web-1: *body}}

- <<: *at
  name: in-place-is-withheld-in-doubt
  why: A page of LimitRanges is missing, so nothing is given to apply or to store.
  objects:
  - *deployment
  - *halve
  - *cluster
  - *in-place
  - *pod
  - {apiVersion: v1, kind: LimitRangeList, metadata: {continue: more}, items: []}
  expect: *only-proposed

- <<: *at
  name: in-place-waits-with-the-patch
  why: A delayed change is only proposed for the pods too.
  objects:
  - *deployment
  - <<: *halve
    spec:
      targetRef: *web
      containers: [{name: app, requests: {cpu: 500m}}]
      observed:
        changes:
        - {time: "2026-03-10T11:59:00Z", container: app, resource: cpuRequest, direction: Decrease}
  - *cluster
  - *in-place
  - *pod
  expect: *only-proposed

- <<: *at
  name: in-place-follows-the-order-of-the-pod
  why: The API server refuses a patch that would reorder the containers. Sidecars may be resized.
  objects:
  - <<: *deployment
    spec:
      <<: *spec
      template:
        spec:
          initContainers: [&proxy {name: proxy, restartPolicy: Always, resources: &small {requests: {cpu: "1"}}}]
          containers: [&a {name: a, resources: *small}, &b {name: b, resources: *small}]
  - <<: *halve
    spec:
      targetRef: *web
      containers:
      - {name: a, requests: {cpu: 100m}}
      - {name: b, requests: {cpu: 200m}}
      - {name: proxy, requests: {cpu: 300m}}
  - *cluster
  - *in-place
  - {<<: *pod, spec: {initContainers: [*proxy], containers: [*b, *a]}}
  expect:
  - subject: *web
    restrictions:
      podPatches:
        web-1: '{"spec":{"containers":[{"name":"b","resources":{"requests":{"cpu":"200m"}}},{"name":"a","resources":{"requests":{"cpu":"100m"}}}],"initContainers":[{"name":"proxy","resources":{"requests":{"cpu":"300m"}}}]}}'

- <<: *at
  name: in-place-refusals-are-listed-once
  why: The note names three pods, each with its reason, and counts the rest.
  objects:
  - *deployment
  - *halve
  - *cluster
  - *in-place
  - {<<: *pod, spec: {containers: [*app], os: {name: windows}}}
  - <<: *pod
    metadata: {<<: *meta, name: web-2}
    status: {containerStatuses: [{name: app, state: {running: {}}}]}
  - <<: *pod
    metadata: {<<: *meta, name: web-3}
    spec: {containers: [{name: app, resources: {limits: {cpu: "2", memory: 1Gi}}}]}
  - <<: *pod
    metadata: {<<: *meta, name: web-4}
    spec: {containers: [*app], resources: {limits: {cpu: "4"}}}
  expect:
  - subject: *web
    restrictions:
      status: AUTOMATION_STATUS_ACTIVE
      patch: {$contains: 500m}
      podPatches: null
      restrictions:
      - {rule: system.in-place-refused, effect: RESTRICTION_EFFECT_NOTE, message: {$contains: 4 pods}}
      - {message: {$contains: web-1 (it is a Windows pod)}}
      - {message: {$contains: does not support resizing}}
      - {message: {$contains: from Guaranteed to Burstable) and 1 more}}

- <<: *at
  name: in-place-cannot-remove-a-limit
  why: The pod has a memory limit that the template lacks.
  objects:
  - *deployment
  - &less-memory
    <<: *halve
    spec:
      targetRef: *web
      containers: [{name: app, requests: {memory: 512Mi}}]
  - *cluster
  - *in-place
  - {<<: *pod, spec: {containers: [{name: app, resources: {limits: {memory: 1Gi}}}]}}
  expect:
  - subject: *web
    restrictions:
      podPatches: null
      restrictions: [{rule: system.in-place-refused, message: {$contains: cannot remove}}]

- <<: *at
  name: in-place-breach-in-an-untouched-field
  why: Admission tests the whole pod again, and this one's memory is below the LimitRange.
  objects:
  - *deployment
  - *halve
  - *cluster
  - *in-place
  - {<<: *Range, spec: {limits: [{type: Container, min: {memory: 1Gi}}]}}
  - <<: *pod
    spec: {containers: [{name: app, resources: {<<: *size, requests: {cpu: "1", memory: 1023Mi}}}]}
  expect:
  - subject: *web
    restrictions:
      podPatches: null
      restrictions: [{rule: system.in-place-refused, message: {$contains: LimitRange/web}}]

- <<: *at
  name: in-place-memory-falls-from-the-pod
  why: The template's memory rises, but that of a pod that was enlarged would fall below its use.
  objects:
  - *deployment
  - <<: *halve
    spec:
      targetRef: *web
      containers:
      - name: app
        requests: {memory: 2Gi}
        original: {requests: {memory: 2Gi}}
        observed: {usage: {memory: 3Gi}}
  - *cluster
  - *in-place
  - {apiVersion: v1, kind: Node, metadata: {name: a}, status: {allocatable: {cpu: "8", memory: 8Gi}}}
  - {<<: *pod, spec: {containers: [{name: app, resources: {requests: {memory: 4Gi}}}]}}
  - {<<: *pod, metadata: {<<: *meta, name: web-2}}
  expect:
  - subject: *web
    restrictions:
      podPatches: {web-1: null, web-2: {$contains: 2Gi}}
      restrictions: [{rule: system.in-place-refused, message: {$contains: uses up to 3Gi}}]

- <<: *at
  name: in-place-restart-follows-the-changed-resource
  why: Only the resizePolicy of a resource that changes restarts a container.
  objects:
  - *deployment
  - *halve
  - *cluster
  - *in-place
  - <<: *pod
    spec:
      containers: [{<<: *app, resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]}]
  - <<: *pod
    metadata: {<<: *meta, name: web-2}
    spec:
      containers:
      - {<<: *app, resizePolicy: [{resourceName: memory, restartPolicy: RestartContainer}]}
  expect:
  - subject: *web
    restrictions:
      podPatches: {web-1: *body, web-2: *body}
      restrictions:
        $has: [{rule: system.in-place-restarts, message: {$contains: web-1}}]
        $lacks: [{message: {$contains: web-2}}]

- <<: *at
  name: in-place-pending-and-differing-pods
  why: With any strategy, a resize that waits and values that a replacement would lose are noted.
  objects:
  - *deployment
  - *halve
  - &resized
    <<: *pod
    status:
      conditions:
      - {type: PodResizePending, status: "True", reason: Infeasible, message: The node is too small}
      containerStatuses: [{name: app, resources: {requests: {cpu: 1500m}}}]
  expect:
  - subject: *web
    restrictions:
      proposedPodPatches: null
      restrictions:
      - {rule: system.resize-pending, message: {$contains: 'Infeasible: "The node is too small"'}}
      - {rule: system.pods-differ, message: {$contains: 1500m}}

- <<: *at
  name: in-place-differing-pods-without-a-patch
  why: Without a patch no pod is replaced.
  objects:
  - *deployment
  - {<<: *halve, spec: {targetRef: *web, containers: [{name: app, requests: {cpu: "1"}}]}}
  - *resized
  expect:
  - subject: *web
    restrictions:
      restrictions: {$has: [{rule: system.resize-pending}], $lacks: [{rule: system.pods-differ}]}

- name: in-place-typed-pods
  why: A typed request gives its pods, and gets the same patches and notes.
  rpc: ExplainRestrictions
  request:
    <<: *typed
    pods:
    - {name: web-2, containers: [{<<: *app, running: true}]}
    - name: web-1
      containers: [{<<: *app, running: true, inForce: {cpuRequest: "1"}, restartsForCpu: true}]
      pendingResize: {reason: Deferred}
  expect:
    podPatches: {web-1: *body, web-2: null}
    history:
      containers: [{name: app, original: {cpuRequest: "1", cpuLimit: null}}]
      changes: [{resource: RESOURCE_CPU_REQUEST, direction: CHANGE_DIRECTION_DECREASE}]
      recommendation: null
    restrictions:
      $has:
      - {rule: system.in-place-refused, message: {$contains: web-2}}
      - {rule: system.in-place-restarts}
      - {rule: system.resize-pending, message: {$contains: Deferred}}
      $lacks: [{rule: system.pods-differ}]

- name: in-place-typed-pod-given-twice
  why: Patches are keyed by name.
  rpc: ExplainRestrictions
  request: {<<: *typed, pods: [{name: web-1}, {name: web-1}]}
  expect: {error: {code: 3, field: "pods[1].name"}}

- name: in-place-typed-bad-quantity
  why: The error names the pod's field.
  rpc: ExplainRestrictions
  request: {<<: *typed, pods: [{name: web-1, containers: [{name: app, inForce: {cpuLimit: lots}}]}]}
  expect: {error: {code: 3, field: "pods[0].containers[0].in_force.cpu_limit"}}
