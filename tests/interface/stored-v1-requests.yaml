# A typed request for each decision, as users keep them. This file never changes.
requests:
  - remediation:
      now: "2026-03-10T12:00:00Z"
      dialect: REMEDIATION_DIALECT_CLUSTER_API
      policy:
        maxUnhealthy: "2"
        nodeChecks:
          - {type: Ready, status: "False", timeout: 300s}
      cluster: {controlPlaneInitialized: true, infrastructureReady: true}
      machines:
        - name: worker-a
          owned: true
          nodeState: NODE_STATE_PRESENT
          nodeConditions:
            - {type: Ready, status: "True", lastTransitionTime: "2026-02-02T09:11:00Z"}
        - name: worker-b
          owned: true
          nodeState: NODE_STATE_PRESENT
          nodeConditions:
            - {type: Ready, status: "False", lastTransitionTime: "2026-03-10T11:18:00Z"}
        - name: worker-c
          owned: true
          nodeState: NODE_STATE_PRESENT
          nodeConditions:
            - {type: Ready, status: "False", lastTransitionTime: "2026-03-10T11:58:00Z"}
  - mcmReplicas:
      now: "2026-03-10T12:00:00Z"
      hibernationEnabled: true
      lastOperationType: SHOOT_OPERATION_CREATE
      lastOperationState: SHOOT_OPERATION_STATE_ERROR
      machines: {deploymentReplicas: 2, machineObjects: 2}
  - machinePhase:
      now: "2026-03-10T12:00:00Z"
      reportedPhase: MACHINE_PHASE_RUNNING
      createTime: "2026-02-20T08:00:00Z"
      providerId: aws:///us-east-1a/i-0a
      nodeName: ip-10-0-3-12.ec2.internal
      openshift: {hasAddress: true, instance: INSTANCE_STATE_ABSENT}
  - restrictions:
      kind: WORKLOAD_KIND_DEPLOYMENT
      namespace: shop
      replicas: 3
      surge: 1
      containers:
      - name: app
        env:
        - {name: JAVA_TOOL_OPTIONS, value: -Xmx1536m}
        resources:
          requests: {cpu: "2", memory: 4Gi}
          limits: {memory: 4Gi}
        recommended: {cpuRequest: 600m, memoryRequest: 1Gi}
      monthlyWasteUsd: 112
      recommendationOrigin: Recommendation/checkout
      configs:
      - level: AUTOMATION_LEVEL_CLUSTER
        origin: ClusterAutomationConfig/cluster
        settings: {stopAllAutomation: false}
      - level: AUTOMATION_LEVEL_WORKLOAD
        origin: WorkloadAutomationConfig/checkout
        settings: {automationMode: Enabled}
