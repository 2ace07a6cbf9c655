# A VerticalPodAutoscaler that recommends more CPU and never applies it: there is only one replica.
apiVersion: apps/v1
kind: Deployment
metadata: {name: mailer, namespace: shop}
spec:
  replicas: 1
  selector: {matchLabels: {app: mailer}}
  template:
    metadata: {labels: {app: mailer}}
    spec:
      containers:
        - {name: app, image: example.com/mailer:1, resources: {requests: {cpu: 100m}}}
---
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: mailer, namespace: shop}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: mailer}
  updatePolicy: {updateMode: Recreate}
status:
  recommendation:
    containerRecommendations:
      - {containerName: app, target: {cpu: 600m}, lowerBound: {cpu: 500m}, upperBound: {cpu: "1"}}
---
apiVersion: v1
kind: Node
metadata: {name: node-a}
status: {allocatable: {cpu: "8", memory: 32Gi}}
