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
    {{- range $port, $peers := dict "grpc" .Values.networkPolicy.clients "metrics" .Values.networkPolicy.scrapers }}
    {{- if $peers }}
    - ports:
        - port: {{ get $.Values.ports $port }}
      from:
        {{- toYaml $peers | nindent 8 }}
    {{- end }}
    {{- end }}
{{- end }}
