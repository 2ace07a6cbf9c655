# The checkout Deployment of dump.yaml, as the typed request that a controller would send.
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
