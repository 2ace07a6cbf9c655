# Two workloads of a shop, and why neither shrinks as far as recommended.
#
# checkout is automated. Its CPU request falls, but its memory stops at the JVM's heap.
# search has only a VPA and gets advice. Its memory may fall, but with less CPU its HPA would add
# pods.
apiVersion: perfectscale.io/v1
kind: ClusterAutomationConfig
metadata: {name: cluster}
spec:
  automation:
    operational: {stopAllAutomation: false}
---
apiVersion: perfectscale.io/v1
kind: WorkloadAutomationConfig
metadata: {name: checkout, namespace: shop}
spec:
  targetRef: {kind: Deployment, name: checkout}
  automation:
    operational: {automationMode: Enabled}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: checkout, namespace: shop}
spec:
  replicas: 3
  selector:
    matchLabels: {app: checkout}
  template:
    metadata:
      labels: {app: checkout}
    spec:
      containers:
      - name: app
        image: example.com/shop/checkout:4.2
        env:
        - {name: JAVA_TOOL_OPTIONS, value: -Xmx1536m}
        resources:
          requests: {cpu: "2", memory: 4Gi}
          limits: {memory: 4Gi}
---
apiVersion: kverdict.dev/v1
kind: Recommendation
metadata: {name: checkout, namespace: shop}
spec:
  targetRef: {kind: Deployment, name: checkout}
  containers:
  - name: app
    requests: {cpu: 600m, memory: 1Gi}
  observed: {monthlyWasteUSD: 112}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: search, namespace: shop}
spec:
  replicas: 4
  selector:
    matchLabels: {app: search}
  template:
    metadata:
      labels: {app: search}
    spec:
      containers:
      - name: app
        image: example.com/shop/search:1.9
        resources:
          requests: {cpu: "1", memory: 2Gi}
---
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: search, namespace: shop}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: search}
  updatePolicy: {updateMode: "Off"}
status:
  recommendation:
    containerRecommendations:
    - containerName: app
      target: {cpu: 600m, memory: 768Mi}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: search, namespace: shop}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: search}
  minReplicas: 2
  maxReplicas: 12
  metrics:
  - type: Resource
    resource:
      name: cpu
      target: {type: Utilization, averageUtilization: 60}
status:
  currentMetrics:
  - type: Resource
    resource:
      name: cpu
      current: {averageUtilization: 54, averageValue: 540m}
