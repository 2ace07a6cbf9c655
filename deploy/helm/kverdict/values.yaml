image:
  # No image is published: build deploy/Containerfile and push it to a registry of yours.
  repository: localhost/kverdict
  # Empty: the chart's appVersion.
  tag: ""
  # Takes the place of the tag, as in sha256:...
  digest: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# Not used with autoscaling.
replicaCount: 2

# Write "[::]" on a cluster whose Pods have only IPv6 addresses.
listenHost: 0.0.0.0
ports:
  grpc: 50051
  metrics: 9464
  # Serves gRPC health alone, in plaintext, since the kubelet's probes cannot speak TLS.
  health: 50052

tls:
  # A Secret with tls.crt and tls.key. Empty: plaintext.
  secretName: ""
  # A Secret with ca.crt, which may be the same one. Callers then need a certificate from that CA.
  clientCASecretName: ""

drain:
  # How long a stopping replica still takes new calls, while clients learn that it is going.
  delaySeconds: 5
  # How long it then waits for the calls in flight.
  timeoutSeconds: 20

# Writes one JSON line a decision to the container's log.
decisionLog: false

# More flags of `kverdict serve`, such as --max-batch-items=5000.
extraArgs: []

resources:
  requests:
    cpu: 100m
    memory: 256Mi
  limits:
    # Covers the server's memory ceiling at its default limits. Raise it along with them.
    memory: 2Gi

podDisruptionBudget:
  enabled: true
  maxUnavailable: 1

autoscaling:
  enabled: false
  minReplicas: 2
  maxReplicas: 10
  targetCPUUtilizationPercentage: 80

# Allows the ingress below, and no egress: kverdict calls nothing.
networkPolicy:
  enabled: false
  # NetworkPolicy peers that may call. Empty: none.
  clients:
    - podSelector: {}
  # NetworkPolicy peers that may scrape. Empty: none.
  scrapers:
    - podSelector: {}

# Needs the Prometheus Operator.
serviceMonitor:
  enabled: false
  interval: 30s
  labels: {}

podAnnotations: {}
podLabels: {}
podSecurityContext:
  runAsNonRoot: true
  seccompProfile:
    type: RuntimeDefault
priorityClassName: ""
nodeSelector: {}
tolerations: []
# Empty: prefer to keep the replicas on different nodes.
affinity: {}
