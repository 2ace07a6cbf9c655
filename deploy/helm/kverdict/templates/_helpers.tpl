{{/*
`helm upgrade --reuse-values` leaves out every value that the earlier chart lacked. So the templates
write (.Values.section).key, which is empty without the section.
*/}}

{{- define "kverdict.name" -}}
{{- $name := ternary .Release.Name (printf "%s-kverdict" .Release.Name) (contains "kverdict" .Release.Name) -}}
{{- .Values.fullnameOverride | default $name | replace "." "-" | trunc 63 | trimSuffix "-" | quote -}}
{{- end }}

{{/* Takes the root and a suffix, which survives the cut to 63 characters. */}}
{{- define "kverdict.suffixed" -}}
{{- $name := include "kverdict.name" (first .) | trimAll "\"" -}}
{{- printf "%s-%s" ($name | trunc (sub 62 (len (last .)) | int) | trimSuffix "-") (last .) -}}
{{- end }}

{{- define "kverdict.host" -}}
{{ include "kverdict.name" . | trimAll "\"" }}.{{ .Release.Namespace }}.svc
{{- end }}

{{- define "kverdict.selector" -}}
app.kubernetes.io/name: kverdict
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "kverdict.labels" -}}
{{ include "kverdict.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{- define "kverdict.metadata" -}}
name: {{ include "kverdict.name" . }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "kverdict.labels" . | nindent 2 }}
{{- end }}

{{/* The ports that answer decisions, by name. */}}
{{- define "kverdict.callPorts" -}}
grpc: {{ .Values.ports.grpc }}
{{- if (.Values.http).enabled }}
{{- if has (toString .Values.http.port) (values .Values.ports | toStrings) }}
{{- fail "http.port is one of the ports already in use; choose another" }}
{{- end }}
http: {{ .Values.http.port }}
{{- end }}
{{- end }}

{{- define "kverdict.servicePorts" -}}
- name: grpc
  port: {{ .Values.ports.grpc }}
  targetPort: grpc
  appProtocol: {{ if .Values.tls.secretName }}tls{{ else }}grpc{{ end }}
{{- if (.Values.http).enabled }}
- name: http
  port: {{ .Values.http.port }}
  targetPort: http
  appProtocol: {{ if .Values.tls.secretName }}https{{ else }}http{{ end }}
{{- end }}
{{- end }}

{{- define "kverdict.containerSecurity" -}}
allowPrivilegeEscalation: false
readOnlyRootFilesystem: true
capabilities:
  drop: [ALL]
{{- end }}

{{- define "kverdict.image" -}}
{{- with .Values.image -}}
{{- if .digest }}{{ .repository }}@{{ .digest }}
{{- else }}{{ .repository }}:{{ .tag | default $.Chart.AppVersion }}
{{- end -}}
{{- end -}}
{{- end }}
