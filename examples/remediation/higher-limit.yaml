# An edit of the health check in dump.yaml, for kverdict what-if --with.
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineHealthCheck
metadata: {name: workers, namespace: shop}
spec:
  remediation:
    triggerIf: {unhealthyLessThanOrEqualTo: 2}
