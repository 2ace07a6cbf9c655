apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata: {name: "${NAME}", creationTimestamp: "2020-01-01T00:00:00Z"}
---
apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata: {name: "${NAME}", creationTimestamp: "2020-02-01T00:00:00Z"}
