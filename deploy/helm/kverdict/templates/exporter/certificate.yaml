{{- if (.Values.exporter).enabled }}
{{- if and (include "exporter.tlsSecretName" .) (not .Values.exporter.tls.secretName) }}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  {{- include "exporter.metadata" . | nindent 2 }}
spec:
  secretName: {{ include "exporter.tlsSecretName" . | quote }}
  usages: [digital signature, client auth]
  # The server's decision log names its caller by this.
  commonName: {{ include "exporter.name" . }}
  {{- include "kverdict.issuance" .Values.certificate | nindent 2 }}
{{- end }}
{{- end }}
