# Every key of kverdict.dev/v1. Users keep such files, so this one never changes.
apiVersion: kverdict.dev/v1
kind: Recommendation
metadata: {name: web, namespace: shop}
spec:
  targetRef: {kind: Deployment, name: web}
  containers:
    - name: app
      requests: {cpu: 250m, memory: 256Mi}
      limits: {memory: 512Mi}
      removeCpuLimit: true
      original: {requests: {cpu: "1"}, limits: {memory: 1Gi}}
      observed:
        usage: {cpu: 180m, memory: 200Mi}
        cpuThrottledPercent: 12
        cpuLimitRemovedAt: "2026-03-01T08:00:00Z"
  observed:
    monthlyWasteUSD: 41.5
    resiliencyRisk: Low
    changes:
      - {time: "2026-03-10T09:00:00Z", container: app, resource: memoryLimit, direction: Increase}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec:
  template:
    spec:
      containers:
        - name: app
          resources: {requests: {cpu: "1", memory: 1Gi}, limits: {cpu: "2", memory: 1Gi}}
