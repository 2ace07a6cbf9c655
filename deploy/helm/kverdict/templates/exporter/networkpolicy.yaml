{{- if and (.Values.exporter).enabled .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "exporter.metadata" . | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "exporter.selector" . | nindent 6 }}
  policyTypes: [Ingress, Egress]
  {{- with .Values.networkPolicy.scrapers }}
  ingress:
    - ports:
        - port: {{ $.Values.exporter.port }}
      from:
        {{- toYaml . | nindent 8 }}
  {{- end }}
  egress:
    - ports:
        - port: {{ .Values.ports.grpc }}
      to:
        - podSelector:
            matchLabels:
              {{- include "kverdict.selector" . | nindent 14 }}
    {{- with .Values.exporter.egress }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
{{- end }}
