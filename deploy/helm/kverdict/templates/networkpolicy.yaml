{{- if .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "kverdict.metadata" . | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "kverdict.selector" . | nindent 6 }}
  policyTypes: [Ingress, Egress]
  # A rule without peers would admit everyone, so it is left out. Probes come from the Pod's own
  # node, which no policy keeps out.
  ingress:
    {{- with .Values.networkPolicy.clients }}
    - ports:
        {{- range include "kverdict.callPorts" $ | fromYaml }}
        - port: {{ . }}
        {{- end }}
      from:
        {{- toYaml . | nindent 8 }}
    {{- end }}
    {{- with .Values.networkPolicy.scrapers }}
    - ports:
        - port: {{ $.Values.ports.metrics }}
      from:
        {{- toYaml . | nindent 8 }}
    {{- end }}
    {{- if (.Values.exporter).enabled }}
    - ports:
        - port: {{ .Values.ports.grpc }}
      from:
        - podSelector:
            matchLabels:
              {{- include "exporter.selector" . | nindent 14 }}
    {{- end }}
{{- end }}
