- shared:
    web: &web
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, namespace: shop}
      spec:
        replicas: 2
        template:
          spec:
            containers:
              - name: app
                resources: {requests: {cpu: "1", memory: 1Gi}, limits: {cpu: "2"}}
    app: &app {cluster: prod, namespace: shop, kind: Deployment, name: web, container: app}
    report: &report
      scans:
        - object: *app
          recommended: {requests: {cpu: {value: 0.009000000000000001}, memory: 314572800.4}}
    removal: &removal
      scans:
        - object: *app
          recommended: {requests: {cpu: 0.2, memory: 314572800}, limits: {cpu: {value: null}}}
    vpa: &vpa
      apiVersion: autoscaling.k8s.io/v1
      kind: VerticalPodAutoscaler
      metadata: {name: web, namespace: shop}
      spec: {targetRef: {kind: Deployment, name: web}, updatePolicy: {updateMode: "Off"}}
      status: {recommendation: {containerRecommendations: [{containerName: app, target: {cpu: 700m}}]}}
    recommendation: &recommendation
      apiVersion: kverdict.dev/v1
      kind: Recommendation
      metadata: {name: own, namespace: shop}

- name: krr-rounds-to-the-nearest
  why: KRR has rounded up already, and a bare value is as good as one with a severity.
  now: 2026-03-10T12:00:00Z
  objects: [*web, *report]
  expect:
    - subject: {kind: Deployment, name: web}
      restrictions:
        recommendationOrigin: KRR/web
        containers: [{effective: {cpuRequest: 9m, cpuLimit: "2", memoryRequest: 300Mi}}]

- name: krr-no-change
  why: A question mark and 0 change nothing, nor does a null limit beside no CPU request.
  now: 2026-03-10T12:00:00Z
  objects:
    - *web
    - scans:
        - object: *app
          recommended:
            requests: {cpu: "?", memory: 314572800}
            limits: {cpu: null, memory: {value: 0}}
  expect:
    - subject: {kind: Deployment, name: web}
      restrictions:
        containers:
          - recommended: {cpuRequest: "1", cpuLimit: "2", memoryRequest: 300Mi, memoryLimit: null}

- name: krr-cpu-limit-removal-holds-every-saving
  why: A null CPU limit removes it, which holds the decreases; the remedy names the way out.
  now: 2026-03-10T12:00:00Z
  objects: [*web, *removal]
  expect:
    - subject: {kind: Deployment, name: web}
      restrictions:
        containers: [{effective: {cpuRequest: "1", cpuLimit: null, memoryRequest: 1Gi}}]
        restrictions:
          - {rule: system.cpu-limit-removal-holds-cpu, remedy: {$contains: keepLimit}}
          - {rule: system.cpu-limit-removal-holds-memory, remedy: {$contains: keepLimit}}

- name: krr-keep-limit-frees-the-savings
  why: The setting that the remedy names is enough, without automation.
  now: 2026-03-10T12:00:00Z
  objects:
    - *web
    - *removal
    - apiVersion: perfectscale.io/v1
      kind: NamespaceAutomationConfig
      metadata: {name: keep, namespace: shop}
      spec: {automation: {operational: {restrictions: {cpuManagement: {limit: {keepLimit: true}}}}}}
  expect:
    - subject: {kind: Deployment, name: web}
      restrictions:
        automated: false
        containers: [{effective: {cpuRequest: 200m, cpuLimit: "2", memoryRequest: 300Mi}}]

- name: krr-outranks-a-vpa
  why: The report was given on purpose.
  now: 2026-03-10T12:00:00Z
  objects: [*web, *vpa, *report]
  expect:
    - subject: {kind: Deployment, name: web}
      restrictions: {recommendationOrigin: KRR/web, containers: [{recommended: {cpuRequest: 9m}}]}

- name: krr-yields-to-a-recommendation
  why: A Recommendation with values replaces all of the workload's scans.
  now: 2026-03-10T12:00:00Z
  objects:
    - *web
    - *report
    - <<: *recommendation
      spec:
        targetRef: {kind: Deployment, name: web}
        containers: [{name: app, requests: {cpu: 600m}}]
  expect:
    - subject: {kind: Deployment, name: web}
      restrictions:
        recommendationOrigin: Recommendation/own
        containers: [{recommended: {cpuRequest: 600m, memoryRequest: 1Gi}}]

- name: krr-borrows-observations
  why: A Recommendation without values lends what it has observed.
  now: 2026-03-10T12:00:00Z
  objects:
    - *web
    - *report
    - <<: *recommendation
      spec:
        targetRef: {kind: Deployment, name: web}
        containers: [{name: app, observed: {usage: {memory: 500Mi}}}]
  expect:
    - subject: {kind: Deployment, name: web}
      restrictions:
        recommendationOrigin: KRR/web
        containers: [{effective: {memoryRequest: 550Mi}}]

- name: krr-without-values-leaves-the-vpa
  why: A workload that KRR has no data for is skipped, and its VPA still counts.
  now: 2026-03-10T12:00:00Z
  objects:
    - *web
    - *vpa
    - scans: [{object: *app, recommended: {requests: {cpu: "?"}, info: {cpu: No data}}}]
  expect:
    - subject: {kind: Deployment, name: web}
      restrictions: {recommendationOrigin: VerticalPodAutoscaler/web}

- name: krr-without-the-workload
  why: The report's own copy of the current values is not enough to decide on.
  now: 2026-03-10T12:00:00Z
  objects: [*report]
  expect:
    - subject: {kind: Deployment, name: web}
      error: {code: 9, message: {$contains: KRR's report}}
