apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata: {name: gpu, namespace: shop}
spec:
  clusterName: prod
  replicas: 2
  template:
    metadata:
      labels: {pool: gpu}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineHealthCheck
metadata: {name: gpu, namespace: shop}
spec:
  clusterName: prod
  selector:
    matchLabels: {pool: gpu}
  checks:
    unhealthyNodeConditions:
      - {type: Ready, status: "False", timeoutSeconds: 300}
      - {type: Ready, status: Unknown, timeoutSeconds: 300}
  remediation:
    triggerIf: {unhealthyLessThanOrEqualTo: 40%}
