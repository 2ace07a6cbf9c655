# An automated Deployment whose configuration asks for its Pods to be resized in place.
apiVersion: apps/v1
kind: Deployment
metadata: {name: cache, namespace: shop}
spec:
  selector: {matchLabels: {app: cache}}
  template:
    metadata: {labels: {app: cache}}
    spec:
      containers:
        - {name: app, image: example.com/cache:1, resources: {requests: {cpu: "1"}}}
---
apiVersion: v1
kind: Pod
metadata: {name: cache-1, namespace: shop, labels: {app: cache}}
spec:
  containers:
    - {name: app, image: example.com/cache:1, resources: {requests: {cpu: "1"}}}
status:
  phase: Running
  containerStatuses:
    - {name: app, state: {running: {}}, resources: {requests: {cpu: "1"}}}
---
apiVersion: kverdict.dev/v1
kind: Recommendation
metadata: {name: cache, namespace: shop}
spec:
  targetRef: {kind: Deployment, name: cache}
  containers:
    - {name: app, requests: {cpu: 250m}}
---
apiVersion: perfectscale.io/v1
kind: ClusterAutomationConfig
metadata: {name: cluster}
spec:
  automation:
    workloadTypes:
      Deployment: {operational: {automationMode: Enabled, automationStrategy: inPlace}}
