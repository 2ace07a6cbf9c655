{{- define "kverdict.name" -}}
{{- $name := ternary .Release.Name (printf "%s-kverdict" .Release.Name) (contains "kverdict" .Release.Name) -}}
{{- $name | replace "." "-" | trunc 63 | trimSuffix "-" | quote -}}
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

{{- define "kverdict.image" -}}
{{- with .Values.image -}}
{{- if .digest }}{{ .repository }}@{{ .digest }}
{{- else }}{{ .repository }}:{{ .tag | default $.Chart.AppVersion }}
{{- end -}}
{{- end -}}
{{- end }}
