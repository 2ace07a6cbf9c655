# The defaults of the chart of 0.1.0, and what it rendered. Later charts must render the same.
defaults:
  image: {repository: localhost/kverdict, tag: '', digest: '', pullPolicy: IfNotPresent}
  imagePullSecrets: []
  replicaCount: 2
  listenHost: 0.0.0.0
  ports: {grpc: 50051, metrics: 9464, health: 50052}
  tls: {secretName: '', clientCASecretName: ''}
  drain: {delaySeconds: 5, timeoutSeconds: 20}
  decisionLog: false
  extraArgs: []
  resources:
    requests: {cpu: 100m, memory: 256Mi}
    limits: {memory: 2Gi}
  podDisruptionBudget: {enabled: true, maxUnavailable: 1}
  autoscaling: {enabled: false, minReplicas: 2, maxReplicas: 10, targetCPUUtilizationPercentage: 80}
  networkPolicy:
    enabled: false
    clients:
    - podSelector: {}
    scrapers:
    - podSelector: {}
  serviceMonitor:
    enabled: false
    interval: 30s
    labels: {}
  podAnnotations: {}
  podLabels: {}
  podSecurityContext:
    runAsNonRoot: true
    seccompProfile: {type: RuntimeDefault}
  priorityClassName: ''
  nodeSelector: {}
  tolerations: []
  affinity: {}
cases:
- name: defaults
  values: {}
  objects:
    PodDisruptionBudget/kverdict:
      apiVersion: policy/v1
      kind: PodDisruptionBudget
      metadata:
        name: kverdict
        namespace: default
        labels: {app.kubernetes.io/name: kverdict, app.kubernetes.io/instance: kverdict, app.kubernetes.io/version: 0.1.0,
          app.kubernetes.io/managed-by: Helm}
      spec:
        maxUnavailable: 1
        unhealthyPodEvictionPolicy: AlwaysAllow
        selector:
          matchLabels: {app.kubernetes.io/name: kverdict, app.kubernetes.io/instance: kverdict}
    Service/kverdict:
      apiVersion: v1
      kind: Service
      metadata:
        name: kverdict
        namespace: default
        labels: {app.kubernetes.io/name: kverdict, app.kubernetes.io/instance: kverdict, app.kubernetes.io/version: 0.1.0,
          app.kubernetes.io/managed-by: Helm}
      spec:
        clusterIP: None
        selector: {app.kubernetes.io/name: kverdict, app.kubernetes.io/instance: kverdict}
        ports:
        - {name: grpc, port: 50051, targetPort: grpc, appProtocol: grpc}
        - {name: metrics, port: 9464, targetPort: metrics, appProtocol: http}
    Deployment/kverdict:
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: kverdict
        namespace: default
        labels: {app.kubernetes.io/name: kverdict, app.kubernetes.io/instance: kverdict, app.kubernetes.io/version: 0.1.0,
          app.kubernetes.io/managed-by: Helm}
      spec:
        replicas: 2
        strategy:
          rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
        selector:
          matchLabels: {app.kubernetes.io/name: kverdict, app.kubernetes.io/instance: kverdict}
        template:
          metadata:
            labels: {app.kubernetes.io/instance: kverdict, app.kubernetes.io/managed-by: Helm, app.kubernetes.io/name: kverdict,
              app.kubernetes.io/version: 0.1.0}
          spec:
            automountServiceAccountToken: false
            enableServiceLinks: false
            terminationGracePeriodSeconds: 30
            securityContext:
              runAsNonRoot: true
              seccompProfile: {type: RuntimeDefault}
            containers:
            - name: kverdict
              image: localhost/kverdict:0.1.0
              imagePullPolicy: IfNotPresent
              args: [serve, '--listen=0.0.0.0:50051', '--metrics-listen=0.0.0.0:9464', '--health-listen=0.0.0.0:50052',
                --drain-delay=5s, --drain-timeout=20s, --insecure]
              ports:
              - {name: grpc, containerPort: 50051}
              - {name: health, containerPort: 50052}
              - {name: metrics, containerPort: 9464}
              readinessProbe:
                grpc: {port: 50052}
                periodSeconds: 5
                timeoutSeconds: 3
              livenessProbe:
                grpc: {port: 50052}
                timeoutSeconds: 5
                failureThreshold: 6
              resources:
                limits: {memory: 2Gi}
                requests: {cpu: 100m, memory: 256Mi}
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities:
                  drop: [ALL]
            affinity:
              podAntiAffinity:
                preferredDuringSchedulingIgnoredDuringExecution:
                - weight: 100
                  podAffinityTerm:
                    topologyKey: kubernetes.io/hostname
                    labelSelector:
                      matchLabels: {app.kubernetes.io/name: kverdict, app.kubernetes.io/instance: kverdict}
- name: every value
  values:
    image: {repository: registry.example.com/kverdict, digest: 'sha256:0000000000000000000000000000000000000000000000000000000000000000',
      pullPolicy: Always}
    imagePullSecrets:
    - {name: pull}
    listenHost: '[::]'
    ports: {grpc: 8080, metrics: 8081, health: 8082}
    tls: {secretName: serving, clientCASecretName: ca}
    drain: {delaySeconds: 1, timeoutSeconds: 2}
    decisionLog: true
    extraArgs: [--max-batch-items=5000]
    resources:
      limits: {memory: 1Gi}
    podDisruptionBudget: {maxUnavailable: 50%}
    autoscaling: {enabled: true, maxReplicas: 4}
    networkPolicy:
      enabled: true
      scrapers:
      - namespaceSelector: {}
    serviceMonitor:
      enabled: true
      interval: 1m
      labels: {release: monitoring}
    podAnnotations: {example.com/team: platform}
    podLabels: {tier: control}
    podSecurityContext: {runAsUser: 1000}
    priorityClassName: system-cluster-critical
    nodeSelector: {kubernetes.io/os: linux}
    tolerations:
    - {key: dedicated, operator: Exists}
    affinity:
      podAntiAffinity: {}
  objects:
    NetworkPolicy/kverdict:
      apiVersion: networking.k8s.io/v1
      kind: NetworkPolicy
      metadata:
        name: kverdict
        namespace: default
        labels: {app.kubernetes.io/name: kverdict, app.kubernetes.io/instance: kverdict, app.kubernetes.io/version: 0.1.0,
          app.kubernetes.io/managed-by: Helm}
      spec:
        podSelector:
          matchLabels: {app.kubernetes.io/name: kverdict, app.kubernetes.io/instance: kverdict}
        policyTypes: [Ingress, Egress]
        ingress:
        - ports:
          - {port: 8080}
          from:
          - podSelector: {}
        - ports:
          - {port: 8081}
          from:
          - namespaceSelector: {}
    PodDisruptionBudget/kverdict:
      apiVersion: policy/v1
      kind: PodDisruptionBudget
      metadata:
        name: kverdict
        namespace: default
        labels: {app.kubernetes.io/name: kverdict, app.kubernetes.io/instance: kverdict, app.kubernetes.io/version: 0.1.0,
          app.kubernetes.io/managed-by: Helm}
      spec:
        maxUnavailable: 50%
        unhealthyPodEvictionPolicy: AlwaysAllow
        selector:
          matchLabels: {app.kubernetes.io/name: kverdict, app.kubernetes.io/instance: kverdict}
    Service/kverdict:
      apiVersion: v1
      kind: Service
      metadata:
        name: kverdict
        namespace: default
        labels: {app.kubernetes.io/name: kverdict, app.kubernetes.io/instance: kverdict, app.kubernetes.io/version: 0.1.0,
          app.kubernetes.io/managed-by: Helm}
      spec:
        clusterIP: None
        selector: {app.kubernetes.io/name: kverdict, app.kubernetes.io/instance: kverdict}
        ports:
        - {name: grpc, port: 8080, targetPort: grpc, appProtocol: tls}
        - {name: metrics, port: 8081, targetPort: metrics, appProtocol: http}
    Deployment/kverdict:
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: kverdict
        namespace: default
        labels: {app.kubernetes.io/name: kverdict, app.kubernetes.io/instance: kverdict, app.kubernetes.io/version: 0.1.0,
          app.kubernetes.io/managed-by: Helm}
      spec:
        strategy:
          rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
        selector:
          matchLabels: {app.kubernetes.io/name: kverdict, app.kubernetes.io/instance: kverdict}
        template:
          metadata:
            labels: {app.kubernetes.io/instance: kverdict, app.kubernetes.io/managed-by: Helm, app.kubernetes.io/name: kverdict,
              app.kubernetes.io/version: 0.1.0, tier: control}
            annotations: {example.com/team: platform}
          spec:
            automountServiceAccountToken: false
            enableServiceLinks: false
            terminationGracePeriodSeconds: 8
            securityContext:
              runAsNonRoot: true
              runAsUser: 1000
              seccompProfile: {type: RuntimeDefault}
            containers:
            - name: kverdict
              image: registry.example.com/kverdict@sha256:0000000000000000000000000000000000000000000000000000000000000000
              imagePullPolicy: Always
              args: [serve, '--listen=[::]:8080', '--metrics-listen=[::]:8081', '--health-listen=[::]:8082',
                --drain-delay=1s, --drain-timeout=2s, --tls-cert=/etc/kverdict/tls/tls.crt, --tls-key=/etc/kverdict/tls/tls.key,
                --tls-client-ca=/etc/kverdict/client-ca/ca.crt, --decision-log=stderr, --max-batch-items=5000]
              ports:
              - {name: grpc, containerPort: 8080}
              - {name: health, containerPort: 8082}
              - {name: metrics, containerPort: 8081}
              readinessProbe:
                grpc: {port: 8082}
                periodSeconds: 5
                timeoutSeconds: 3
              livenessProbe:
                grpc: {port: 8082}
                timeoutSeconds: 5
                failureThreshold: 6
              resources:
                limits: {memory: 1Gi}
                requests: {cpu: 100m, memory: 256Mi}
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities:
                  drop: [ALL]
              volumeMounts:
              - {name: tls, mountPath: /etc/kverdict/tls, readOnly: true}
              - {name: client-ca, mountPath: /etc/kverdict/client-ca, readOnly: true}
            volumes:
            - name: tls
              secret: {secretName: serving}
            - name: client-ca
              secret:
                secretName: ca
                items:
                - {key: ca.crt, path: ca.crt}
            affinity:
              podAntiAffinity: {}
            imagePullSecrets:
            - {name: pull}
            nodeSelector: {kubernetes.io/os: linux}
            priorityClassName: system-cluster-critical
            tolerations:
            - {key: dedicated, operator: Exists}
    HorizontalPodAutoscaler/kverdict:
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata:
        name: kverdict
        namespace: default
        labels: {app.kubernetes.io/name: kverdict, app.kubernetes.io/instance: kverdict, app.kubernetes.io/version: 0.1.0,
          app.kubernetes.io/managed-by: Helm}
      spec:
        scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: kverdict}
        minReplicas: 2
        maxReplicas: 4
        metrics:
        - type: Resource
          resource:
            name: cpu
            target: {type: Utilization, averageUtilization: 80}
    ServiceMonitor/kverdict:
      apiVersion: monitoring.coreos.com/v1
      kind: ServiceMonitor
      metadata:
        name: kverdict
        namespace: default
        labels: {app.kubernetes.io/instance: kverdict, app.kubernetes.io/managed-by: Helm, app.kubernetes.io/name: kverdict,
          app.kubernetes.io/version: 0.1.0, release: monitoring}
      spec:
        selector:
          matchLabels: {app.kubernetes.io/name: kverdict, app.kubernetes.io/instance: kverdict}
        endpoints:
        - {port: metrics, interval: 1m}
