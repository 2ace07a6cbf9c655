{{- if (.Values.exporter).enabled }}
{{- $exporter := .Values.exporter }}
{{- $ownSecret := include "exporter.tlsSecretName" . }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "exporter.metadata" . | nindent 2 }}
spec:
  # A second replica would only repeat every series.
  replicas: 1
  selector:
    matchLabels:
      {{- include "exporter.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "exporter.labels" . | fromYaml) $exporter.podLabels | toYaml | nindent 8 }}
      {{- with $exporter.podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ include "exporter.serviceAccountName" . }}
      automountServiceAccountToken: true
      enableServiceLinks: false
      securityContext:
        {{- toYaml .Values.podSecurityContext | nindent 8 }}
      containers:
        - name: exporter
          image: {{ include "kverdict.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          command: [kverdict-exporter]
          args:
            - --server={{ include "kverdict.host" . }}:{{ .Values.ports.grpc }}
            - --metrics-listen={{ .Values.listenHost }}:{{ $exporter.port }}
            - --decisions={{ join "," $exporter.decisions }}
            {{- if .Values.tls.secretName }}
            - --tls-ca=/etc/kverdict/server-ca/ca.crt
            {{- with $exporter.tls.serverName }}
            - {{ printf "--tls-server-name=%s" . | quote }}
            {{- end }}
            {{- end }}
            {{- if $ownSecret }}
            - --tls-cert=/etc/kverdict/tls/tls.crt
            - --tls-key=/etc/kverdict/tls/tls.key
            {{- end }}
            {{- if $exporter.workloadClusters.enabled }}
            - --workload-clusters
            {{- end }}
            {{- range $exporter.extraArgs }}
            - {{ quote . }}
            {{- end }}
          {{- with $exporter.env }}
          env:
            {{- toYaml . | nindent 12 }}
          {{- end }}
          ports:
            - name: metrics
              containerPort: {{ $exporter.port }}
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            {{- toYaml $exporter.resources | nindent 12 }}
          securityContext:
            {{- include "kverdict.containerSecurity" . | nindent 12 }}
          {{- if .Values.tls.secretName }}
          volumeMounts:
            - name: server-ca
              mountPath: /etc/kverdict/server-ca
              readOnly: true
            {{- if $ownSecret }}
            - name: tls
              mountPath: /etc/kverdict/tls
              readOnly: true
            {{- end }}
      volumes:
        # This key alone, so that the exporter never holds the server's private key.
        - name: server-ca
          secret:
            secretName: {{ $exporter.tls.caSecretName | default .Values.tls.secretName | quote }}
            items:
              - {key: ca.crt, path: ca.crt}
        {{- with $ownSecret }}
        - name: tls
          secret:
            secretName: {{ quote . }}
        {{- end }}
          {{- end }}
      {{- range $key := list "imagePullSecrets" "affinity" "nodeSelector" "priorityClassName" "tolerations" }}
      {{- with get (ternary $.Values $exporter (eq $key "imagePullSecrets")) $key }}
      {{ $key }}: {{ toJson . }}
      {{- end }}
      {{- end }}
{{- end }}
