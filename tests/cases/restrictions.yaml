# Typed requests to ExplainRestrictions: the notes, and the rules that read one way for an automated
# workload and another for advice.
- shared:
    - &advice {now: 2026-03-11T12:00:00Z, kind: WORKLOAD_KIND_DEPLOYMENT, replicas: 2}
    - &cluster
      level: AUTOMATION_LEVEL_CLUSTER
      origin: ClusterAutomationConfig/cluster
      settings:
        restrictions:
          cpuManagement: {request: {increaseEnabled: true}, limit: {keepLimit: false}}
    - &automated
      <<: *advice
      configs:
        - *cluster
        - {level: AUTOMATION_LEVEL_WORKLOAD, settings: {automationMode: Enabled}}
    - &in-place
      <<: *advice
      configs:
        - *cluster
        - level: AUTOMATION_LEVEL_WORKLOAD
          origin: WorkloadAutomationConfig/web
          settings: {automationMode: Enabled, automationStrategy: inPlace}
    - &app {name: app, resources: {requests: {cpu: "1", memory: 2Gi}, limits: {cpu: "4"}}}
    - &lowered {<<: *app, recommended: {cpuRequest: 500m}}
    - &raised {<<: *app, recommended: {cpuRequest: "3"}}
    - &unlimited {<<: *app, removeCpuLimit: true}
    - &proxy {name: proxy, injected: true, resources: {requests: {cpu: 100m}}, usage: {cpu: 300m}}

- name: wording-sidecar-automated
  why: An injected container keeps its values, worded for automation.
  rpc: ExplainRestrictions
  request:
    <<: *automated
    containers: [*app, {<<: *proxy, recommended: {cpuRequest: 400m}}]
  expect:
    restrictions:
      - rule: system.sidecar
        message:
          $contains: >-
            it allows CPU request 100m. The other containers are still handled.

- name: wording-sidecar-advice
  why: An injected container keeps its values, worded for advice.
  rpc: ExplainRestrictions
  request:
    <<: *advice
    containers: [*app, {<<: *proxy, recommended: {cpuRequest: 400m}}]
  expect:
    restrictions:
      - rule: system.sidecar
        message:
          $contains: >-
            the advice for container "proxy" is CPU request 100m instead of CPU request 400m.

- name: wording-jvm-heap-automated
  why: The heap holds the memory request up, worded for automation.
  rpc: ExplainRestrictions
  request:
    <<: *automated
    containers: [{<<: *app, args: [-Xmx1g], recommended: {memoryRequest: 512Mi}}]
  expect:
    restrictions:
      - rule: system.jvm-heap
        message:
          $contains: >-
            automation will not set the memory request of container "app" to 512Mi; it allows 1Gi.

- name: wording-jvm-heap-advice
  why: The heap holds the memory request up, worded for advice.
  rpc: ExplainRestrictions
  request:
    <<: *advice
    containers: [{<<: *app, args: [-Xmx1g], recommended: {memoryRequest: 512Mi}}]
  expect:
    restrictions:
      - rule: system.jvm-heap
        message:
          $contains: >-
            the advice for the memory request of container "app" is 1Gi instead of 512Mi.

- name: wording-limit-range-automated
  why: A LimitRange keeps the CPU, worded for automation.
  rpc: ExplainRestrictions
  request:
    <<: *automated
    containers: [*lowered]
    limitRanges: [{type: LIMIT_RANGE_TYPE_CONTAINER, min: {cpu: 600m}}]
  expect:
    restrictions:
      - rule: system.limit-range
        message:
          $contains: >-
            automation will not set the CPU of container "app" to request 500m and limit 4; it
            allows request 1 and limit 4.

- name: wording-limit-range-advice
  why: A LimitRange keeps the CPU, worded for advice.
  rpc: ExplainRestrictions
  request:
    <<: *advice
    containers: [*lowered]
    limitRanges: [{type: LIMIT_RANGE_TYPE_CONTAINER, min: {cpu: 600m}}]
  expect:
    restrictions:
      - rule: system.limit-range
        message:
          $contains: >-
            the advice for the CPU of container "app" is request 1 and limit 4 instead
            of request 500m and limit 4.

- name: wording-limit-range-removal-automated
  why: A default limit would come back, worded for automation.
  rpc: ExplainRestrictions
  request:
    <<: *automated
    containers: [*unlimited]
    limitRanges: [{type: LIMIT_RANGE_TYPE_CONTAINER, defaultLimit: {cpu: "2"}}]
  expect:
    restrictions:
      - rule: system.limit-range
        message:
          $contains: >-
            automation will not remove the CPU limit of container "app"; it stays 4.

- name: wording-limit-range-removal-advice
  why: A default limit would come back, worded for advice.
  rpc: ExplainRestrictions
  request:
    <<: *advice
    containers: [*unlimited]
    limitRanges: [{type: LIMIT_RANGE_TYPE_CONTAINER, defaultLimit: {cpu: "2"}}]
  expect:
    restrictions:
      - rule: system.limit-range
        message:
          $contains: >-
            the advice is not to remove the CPU limit of container "app"; it stays 4.

- name: wording-pod-limit-range-automated
  why: A Pod item keeps the CPU, worded for automation.
  rpc: ExplainRestrictions
  request:
    <<: *automated
    containers: [*lowered]
    limitRanges: [{type: LIMIT_RANGE_TYPE_POD, min: {cpu: 600m}}]
  expect:
    restrictions:
      - rule: system.limit-range
        message:
          $contains: >-
            automation will not set the CPU of the pod to request 500m and limit 4; it allows
            request 1 and limit 4.

- name: wording-pod-limit-range-advice
  why: A Pod item keeps the CPU, worded for advice.
  rpc: ExplainRestrictions
  request:
    <<: *advice
    containers: [*lowered]
    limitRanges: [{type: LIMIT_RANGE_TYPE_POD, min: {cpu: 600m}}]
  expect:
    restrictions:
      - rule: system.limit-range
        message:
          $contains: >-
            the advice for the CPU of the pod is request 1 and limit 4 instead of
            request 500m and limit 4.

- name: wording-quota-automated
  why: The message gives the headroom and the need, worded for automation.
  rpc: ExplainRestrictions
  request:
    <<: *automated
    containers: [*raised]
    quotas: [{resource: RESOURCE_CPU_REQUEST, hard: "5", used: "2"}]
  expect:
    restrictions:
      - rule: system.resource-quota
        message:
          $contains: >-
            has 3 left of its requests.cpu of 5, and the change needs 4 more, so automation will not

- name: wording-quota-advice
  why: The message gives the headroom and the need, worded for advice.
  rpc: ExplainRestrictions
  request:
    <<: *advice
    containers: [*raised]
    quotas: [{resource: RESOURCE_CPU_REQUEST, hard: "5", used: "2"}]
  expect:
    restrictions:
      - rule: system.resource-quota
        message:
          $contains: >-
            has 3 left of its requests.cpu of 5, and the change needs 4 more, so the advice

- name: wording-quota-removal-automated
  why: A quota on limits.cpu keeps the limit, worded for automation.
  rpc: ExplainRestrictions
  request:
    <<: *automated
    containers: [*unlimited]
    quotas: [{resource: RESOURCE_CPU_LIMIT, hard: "50", used: "8"}]
  expect:
    restrictions:
      - rule: system.resource-quota
        message:
          $contains: >-
            automation will not remove the CPU limit of container "app"; it stays 4.

- name: wording-quota-removal-advice
  why: A quota on limits.cpu keeps the limit, worded for advice.
  rpc: ExplainRestrictions
  request:
    <<: *advice
    containers: [*unlimited]
    quotas: [{resource: RESOURCE_CPU_LIMIT, hard: "50", used: "8"}]
  expect:
    restrictions:
      - rule: system.resource-quota
        message:
          $contains: >-
            the advice is not to remove the CPU limit of container "app"; it stays 4.

- name: wording-node-capacity-automated
  why: The message gives the largest node, worded for automation.
  rpc: ExplainRestrictions
  request:
    <<: *automated
    containers: [*raised]
    nodes: [{cpu: "2", memory: 8Gi}]
  expect:
    restrictions:
      - rule: system.node-capacity
        message:
          $contains: >-
            (the largest has 2 of allocatable CPU), so automation will not

- name: wording-node-capacity-advice
  why: The message gives the largest node, worded for advice.
  rpc: ExplainRestrictions
  request:
    <<: *advice
    containers: [*raised]
    nodes: [{cpu: "2", memory: 8Gi}]
  expect:
    restrictions:
      - rule: system.node-capacity
        message:
          $contains: >-
            (the largest has 2 of allocatable CPU), so the advice

- name: wording-nodes-unknown-automated
  why: No node vouches for the increase, worded for automation.
  rpc: ExplainRestrictions
  request:
    <<: *automated
    containers: [*raised]
  expect:
    restrictions:
      - rule: system.nodes-unknown
        message:
          $contains: >-
            a CPU request of 3, so automation will not

- name: wording-nodes-unknown-advice
  why: No node vouches for the increase, worded for advice.
  rpc: ExplainRestrictions
  request:
    <<: *advice
    containers: [*raised]
  expect:
    restrictions:
      - rule: system.nodes-unknown
        message:
          $contains: >-
            a CPU request of 3, so the advice to raise the pod's from 1 is unchecked.

- name: wording-hpa-sidecar-automated
  why: The message gives the utilisation and the sidecar, worded for automation.
  rpc: ExplainRestrictions
  request:
    <<: *automated
    containers: [{<<: *lowered, usage: {cpu: 300m}}, *proxy]
    hpaTargets: [{resource: RESOURCE_CPU, percent: 70}]
  expect:
    restrictions:
      - rule: system.hpa-sidecar
        message:
          $contains: >-
            100% with sidecar container "proxy" using 300m against a request of 100m, so automation

- name: wording-hpa-sidecar-advice
  why: The message gives the utilisation and the sidecar, worded for advice.
  rpc: ExplainRestrictions
  request:
    <<: *advice
    containers: [{<<: *lowered, usage: {cpu: 300m}}, *proxy]
    hpaTargets: [{resource: RESOURCE_CPU, percent: 70}]
  expect:
    restrictions:
      - rule: system.hpa-sidecar
        message:
          $contains: >-
            100% with sidecar container "proxy" using 300m against a request of 100m, so the advice

- name: note-vpa-applies-changes
  why: An autoscaler that resizes pods itself earns a note, which limits nothing.
  rpc: ExplainRestrictions
  request:
    <<: *automated
    containers: [*lowered]
    vpaOrigin: VerticalPodAutoscaler/web
    vpaAppliesChanges: true
  expect:
    status: AUTOMATION_STATUS_ACTIVE
    patch: {$contains: 500m}
    restrictions:
      - rule: vpa.applies-changes
        source: RESTRICTION_SOURCE_USER
        effect: RESTRICTION_EFFECT_NOTE
        origin: VerticalPodAutoscaler/web
        remedy: {$contains: updateMode}

- name: vpa-origin-defaults-to-that-of-the-values
  why: An autoscaler that gave the values is the origin of every rule that comes from it.
  rpc: ExplainRestrictions
  request:
    <<: *advice
    containers:
      - {<<: *lowered, vpaPolicy: {minAllowed: {cpu: 600m}}}
      - {<<: *lowered, name: worker, vpaPolicy: {disabled: true}}
    recommendationOrigin: VerticalPodAutoscaler/web
    vpaAppliesChanges: true
  expect:
    restrictions:
      - {rule: vpa.applies-changes, origin: VerticalPodAutoscaler/web}
      - {rule: vpa.min-allowed, origin: VerticalPodAutoscaler/web}
      - {rule: vpa.mode-off, origin: VerticalPodAutoscaler/web}

- name: vpa-origin-is-never-a-recommendation
  why: Values from elsewhere say nothing about the autoscaler behind a policy.
  rpc: ExplainRestrictions
  request:
    <<: *advice
    containers: [{<<: *lowered, vpaPolicy: {minAllowed: {cpu: 600m}}}]
    recommendationOrigin: Recommendation/web
  expect:
    restrictions: [{rule: vpa.min-allowed, origin: null}]

- name: note-in-place-restart
  why: A patch of the template restarts the pods, whatever the strategy says.
  rpc: ExplainRestrictions
  request: {<<: *in-place, containers: [*lowered]}
  expect:
    status: AUTOMATION_STATUS_ACTIVE
    patch: {$contains: 500m}
    restrictions:
      - rule: user.in-place-restart
        effect: RESTRICTION_EFFECT_NOTE
        origin: WorkloadAutomationConfig/web

- name: note-in-place-needs-a-patch
  why: Without a patch nothing restarts.
  rpc: ExplainRestrictions
  request: {<<: *in-place, containers: [*app]}
  expect: {status: AUTOMATION_STATUS_ACTIVE, restrictions: []}

- name: note-in-place-spares-a-cron-job
  why: A CronJob's patch reaches only its next run.
  rpc: ExplainRestrictions
  request: {<<: *in-place, kind: WORKLOAD_KIND_CRON_JOB, containers: [*lowered]}
  expect: {patch: {$contains: jobTemplate}, restrictions: []}

- name: remedy-names-the-key-the-object-and-the-time
  why: A person can act on a delay's remedy without looking anything up.
  rpc: ExplainRestrictions
  request:
    <<: *advice
    containers: [*lowered]
    configs:
      - *cluster
      - level: AUTOMATION_LEVEL_NAMESPACE
        origin: NamespaceAutomationConfig/shop
        settings:
          automationMode: Enabled
          timeConstraints: {maintenanceWindow: {friday: {windows: ["22:00-02:00"]}}}
  expect:
    status: AUTOMATION_STATUS_DELAYED
    nextEligibleTime: 2026-03-13T22:00:00Z
    restrictions:
      - rule: user.maintenance-window
        remedy: >-
          Wait, or widen timeConstraints.maintenanceWindow. See NamespaceAutomationConfig/shop.
          The wait ends at 2026-03-13T22:00:00Z.

- name: delay-past-the-last-timestamp
  why: A delay that ends after the year 9999 still gives an answer that JSON can hold.
  rpc: ExplainRestrictions
  request:
    <<: *automated
    containers: [*lowered]
    changes:
      - time: 9999-12-31T23:59:00Z
        container: app
        resource: RESOURCE_CPU_REQUEST
        direction: CHANGE_DIRECTION_DECREASE
  expect: {status: AUTOMATION_STATUS_DELAYED, nextEligibleTime: {$contains: "9999-12-31"}}

- name: placeholder-alone-is-a-sidecar
  why: A gateway whose only container is filled in by an injector is explained, not refused.
  rpc: ExplainRestrictions
  request:
    <<: *automated
    containers:
      - name: proxy
        injected: true
        placeholder: true
        notFound: true
        recommended: {cpuRequest: "1"}
  expect:
    status: AUTOMATION_STATUS_LIMITED_BY_SYSTEM
    patch: null
    restrictions: [{rule: system.sidecar, container: proxy}]
