{{- define "kverdict.issuance" -}}
issuerRef: {{ toJson .issuerRef }}
privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Always}
{{- with .duration }}
duration: {{ . }}
{{- end }}
{{- with .renewBefore }}
renewBefore: {{ . }}
{{- end }}
{{- end }}

{{- if (.Values.certificate).enabled }}
{{- $services := list (include "kverdict.name" . | trimAll "\"") }}
{{- if (.Values.service).type }}
{{- $services = append $services (include "kverdict.suffixed" (list . "lb")) }}
{{- end }}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  {{- include "kverdict.metadata" . | nindent 2 }}
spec:
  secretName: {{ required "certificate.enabled needs tls.secretName, the Secret that cert-manager is to write" .Values.tls.secretName | quote }}
  usages: [digital signature, server auth]
  dnsNames:
    {{- range $services }}
    - {{ . }}.{{ $.Release.Namespace }}.svc
    - {{ . }}.{{ $.Release.Namespace }}.svc.{{ $.Values.certificate.clusterDomain | default "cluster.local" }}
    - {{ . }}.{{ $.Release.Namespace }}
    - {{ quote . }}
    {{- end }}
    {{- range .Values.certificate.dnsNames }}
    - {{ quote . }}
    {{- end }}
  {{- include "kverdict.issuance" .Values.certificate | nindent 2 }}
{{- end }}
