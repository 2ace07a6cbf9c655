apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "kverdict.metadata" . | nindent 2 }}
spec:
  {{- if not .Values.autoscaling.enabled }}
  replicas: {{ .Values.replicaCount }}
  {{- end }}
  strategy:
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
  selector:
    matchLabels:
      {{- include "kverdict.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "kverdict.labels" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      {{- if (.Values.serviceAccount).name }}
      serviceAccountName: {{ .Values.serviceAccount.name | quote }}
      {{- else if (.Values.serviceAccount).create }}
      serviceAccountName: {{ include "kverdict.name" . }}
      {{- end }}
      automountServiceAccountToken: {{ (.Values.serviceAccount).automountToken | default false }}
      # Service links would add KVERDICT_... variables, the prefix of the server's flags.
      enableServiceLinks: false
      terminationGracePeriodSeconds: {{ add .Values.drain.delaySeconds .Values.drain.timeoutSeconds 5 }}
      securityContext:
        {{- toYaml .Values.podSecurityContext | nindent 8 }}
      containers:
        - name: kverdict
          image: {{ include "kverdict.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - serve
            - --listen={{ .Values.listenHost }}:{{ .Values.ports.grpc }}
            - --metrics-listen={{ .Values.listenHost }}:{{ .Values.ports.metrics }}
            - --health-listen={{ .Values.listenHost }}:{{ .Values.ports.health }}
            {{- if (.Values.http).enabled }}
            - --http-listen={{ .Values.listenHost }}:{{ .Values.http.port }}
            {{- end }}
            - --drain-delay={{ .Values.drain.delaySeconds }}s
            - --drain-timeout={{ .Values.drain.timeoutSeconds }}s
            {{- if .Values.tls.secretName }}
            - --tls-cert=/etc/kverdict/tls/tls.crt
            - --tls-key=/etc/kverdict/tls/tls.key
            {{- else }}
            - --insecure
            {{- end }}
            {{- if .Values.tls.clientCASecretName }}
            - --tls-client-ca=/etc/kverdict/client-ca/ca.crt
            {{- end }}
            {{- if .Values.decisionLog }}
            - --decision-log=stderr
            {{- end }}
            {{- range .Values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          {{- with .Values.env }}
          env:
            {{- toYaml . | nindent 12 }}
          {{- end }}
          ports:
            {{- range $name, $port := merge (include "kverdict.callPorts" . | fromYaml) .Values.ports }}
            - name: {{ $name }}
              containerPort: {{ $port }}
            {{- end }}
          readinessProbe:
            grpc:
              port: {{ .Values.ports.health }}
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            grpc:
              port: {{ .Values.ports.health }}
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            {{- include "kverdict.containerSecurity" . | nindent 12 }}
          {{- if or .Values.tls.secretName .Values.extraVolumeMounts }}
          # Whole directories, since a subPath mount would never see a rotation.
          volumeMounts:
            {{- if .Values.tls.secretName }}
            - name: tls
              mountPath: /etc/kverdict/tls
              readOnly: true
            {{- end }}
            {{- if .Values.tls.clientCASecretName }}
            - name: client-ca
              mountPath: /etc/kverdict/client-ca
              readOnly: true
            {{- end }}
            {{- with .Values.extraVolumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          {{- end }}
      {{- if or .Values.tls.secretName .Values.extraVolumes }}
      volumes:
        {{- with .Values.tls.secretName }}
        - name: tls
          secret:
            secretName: {{ quote . }}
        {{- end }}
        {{- with .Values.tls.clientCASecretName }}
        - name: client-ca
          secret:
            secretName: {{ quote . }}
            items:
              - {key: ca.crt, path: ca.crt}
        {{- end }}
        {{- with .Values.extraVolumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      {{- end }}
      {{- with .Values.topologySpreadConstraints }}
      topologySpreadConstraints:
        {{- $own := dict "matchLabels" (include "kverdict.selector" $ | fromYaml) }}
        {{- range . }}
        - {{ set (deepCopy .) "labelSelector" (ternary .labelSelector $own (hasKey . "labelSelector")) | toJson }}
        {{- end }}
      {{- end }}
      affinity:
        {{- if .Values.affinity }}
        {{- toYaml .Values.affinity | nindent 8 }}
        {{- else }}
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                labelSelector:
                  matchLabels:
                    {{- include "kverdict.selector" . | nindent 20 }}
        {{- end }}
      {{- range $key := list "imagePullSecrets" "nodeSelector" "priorityClassName" "tolerations" }}
      {{- with get $.Values $key }}
      {{ $key }}: {{ toJson . }}
      {{- end }}
      {{- end }}
