{{- define "exporter.name" -}}
{{ include "kverdict.suffixed" (list . "exporter") | quote }}
{{- end }}

{{/* For objects outside the release's namespace, which another release must not claim. */}}
{{- define "exporter.globalName" -}}
{{ printf "%s:%s" .Release.Namespace (include "kverdict.suffixed" (list . "exporter")) | quote }}
{{- end }}

{{- define "exporter.serviceAccountName" -}}
{{- with .Values.exporter.serviceAccount }}
{{- if .name }}{{ quote .name }}
{{- else if .create }}{{ include "exporter.name" $ }}
{{- else }}{{ fail "exporter.serviceAccount needs create or a name: the exporter's rights must not go to the default account" }}
{{- end }}
{{- end }}
{{- end }}

{{- define "exporter.selector" -}}
app.kubernetes.io/name: kverdict-exporter
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "exporter.labels" -}}
{{ merge (include "exporter.selector" . | fromYaml) (include "kverdict.labels" . | fromYaml) | toYaml }}
{{- end }}

{{- define "exporter.metadata" -}}
name: {{ include "exporter.name" . }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "exporter.labels" . | nindent 2 }}
{{- end }}

{{/* The Secret with the exporter's own certificate. Empty: the server asks for none. */}}
{{- define "exporter.tlsSecretName" -}}
{{- if .Values.tls.clientCASecretName }}
{{- if .Values.exporter.tls.secretName }}{{ .Values.exporter.tls.secretName }}
{{- else if (.Values.certificate).enabled }}{{ include "kverdict.suffixed" (list . "exporter-tls") }}
{{- else }}{{ fail "with tls.clientCASecretName the exporter needs a certificate: set exporter.tls.secretName or certificate.enabled" }}
{{- end }}
{{- end }}
{{- end }}
