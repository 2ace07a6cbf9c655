image:
  # No image is published: run `make image`, and push its archive to a registry of yours.
  repository: localhost/kverdict
  # Empty: the chart's appVersion.
  tag: ""
  # Takes the place of the tag, as in sha256:...
  digest: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# The name of the server's objects, and the start of the others'. Empty: made from the release's.
fullnameOverride: ""

# Not used with autoscaling.
replicaCount: 2

# Write "[::]" on a cluster whose Pods have only IPv6 addresses.
listenHost: 0.0.0.0
ports:
  grpc: 50051
  metrics: 9464
  # Serves gRPC health alone, in plaintext, since the kubelet's probes cannot speak TLS.
  health: 50052

# Also answers over HTTP, with the same TLS and the same network policy as gRPC.
http:
  enabled: false
  port: 8080

service:
  # ClusterIP, NodePort or LoadBalancer: adds the Service NAME-lb beside the headless one.
  type: ""
  # Both are for that Service.
  annotations: {}
  loadBalancerSourceRanges: []

tls:
  # A Secret with tls.crt and tls.key. Empty: plaintext.
  secretName: ""
  # A Secret with ca.crt, which may be the same one. Callers then need a certificate from that CA.
  clientCASecretName: ""

# Has cert-manager write tls.secretName, for the names of the Services.
certificate:
  enabled: false
  # The issuer's name, and its kind and group unless it is an Issuer.
  issuerRef: {}
  # Further names, such as a load balancer's.
  dnsNames: []
  clusterDomain: cluster.local
  # As in 2160h. Empty: cert-manager's defaults.
  duration: ""
  renewBefore: ""

drain:
  # How long a stopping replica still takes new calls, while clients learn that it is going.
  delaySeconds: 5
  # How long it then waits for the calls in flight.
  timeoutSeconds: 20

# Writes one JSON line a decision to the container's log.
decisionLog: false

# More flags of `kverdict serve`, such as --max-batch-items=5000.
extraArgs: []
# As in a Pod. A variable such as KVERDICT_MAX_CALLS sets a flag that the chart does not give.
env: []
extraVolumes: []
extraVolumeMounts: []

# The server calls no API, so it needs an account only for a mesh or an admission policy.
serviceAccount:
  create: false
  # Empty: the server's name if it is created, and else the namespace's default account.
  name: ""
  annotations: {}
  automountToken: false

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

# Allows the ingress below, and the server no egress: it calls nothing. See also exporter.egress.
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

# The server's alerts, and with the exporter the fleet's. Needs the Prometheus Operator.
prometheusRule:
  enabled: false
  labels: {}
  # Where your people read docs/troubleshooting.md. Each alert links to its section there.
  runbookUrl: ""

# A ConfigMap for Grafana's sidecar: the server's dashboard, and with the exporter the fleet's.
dashboards:
  enabled: false
  labels:
    grafana_dashboard: "1"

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
# One without a labelSelector gets that of the server's Pods.
topologySpreadConstraints: []

# kverdict-exporter, which turns the verdicts on this cluster's objects into metrics. It shares
# image, listenHost, podSecurityContext, networkPolicy and serviceMonitor with the server.
exporter:
  enabled: false
  # It gets the right to read only what these need.
  decisions: [remediation, machine-phase, mcm-replicas, restrictions]
  port: 9465
  # Reads the Nodes of Cluster API's workload clusters, through their kubeconfig Secrets.
  workloadClusters:
    enabled: false
    # For each namespace, the Clusters whose Secret it may get, as in `fleet: [prod, staging]`.
    # `fleet: all` lets it get every Secret there, since RBAC knows no patterns.
    namespaces: {}
  # Used when the server has TLS.
  tls:
    # A Secret whose ca.crt signed the server's certificate. Empty: tls.secretName.
    caSecretName: ""
    # A Secret with its own tls.crt and tls.key. Empty: certificate.enabled issues one.
    secretName: ""
    # The name in the server's certificate. Empty: NAME.NAMESPACE.svc.
    serverName: ""
  serviceAccount:
    create: true
    name: ""
    annotations: {}
  rbac:
    create: true
    # The kinds that Machines and health checks refer to, which differ by provider.
    providers:
      - {group: infrastructure.cluster.x-k8s.io, resources: ["*"]}
      - {group: bootstrap.cluster.x-k8s.io, resources: ["*"]}
      - {group: controlplane.cluster.x-k8s.io, resources: ["*"]}
  # With networkPolicy.enabled, where it may connect besides the server: to DNS, which is 5353 on
  # OpenShift, and to API servers. Add `to` if you know their addresses.
  egress:
    - ports:
        - {port: 53, protocol: UDP}
        - {port: 53, protocol: TCP}
        - {port: 5353, protocol: UDP}
        - {port: 5353, protocol: TCP}
    - ports:
        - {port: 443, protocol: TCP}
        - {port: 6443, protocol: TCP}
  # More flags, such as --stuck-after=30m.
  extraArgs: []
  env: []
  resources:
    requests:
      cpu: 50m
      memory: 128Mi
    limits:
      memory: 512Mi
  podAnnotations: {}
  podLabels: {}
  priorityClassName: ""
  nodeSelector: {}
  tolerations: []
  affinity: {}
