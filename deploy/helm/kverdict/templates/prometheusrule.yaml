{{- if (.Values.prometheusRule).enabled }}
{{- $page := "docs/troubleshooting.md" }}
{{- $files := list "files/alerts.yaml" }}
{{- if (.Values.exporter).enabled }}
{{- $files = append $files "files/fleet-alerts.yaml" }}
{{- end }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ include "kverdict.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- merge (include "kverdict.labels" . | fromYaml) (.Values.prometheusRule.labels | default dict) | toYaml | nindent 4 }}
spec:
  groups:
    {{- range $files }}
    {{- range ($.Files.Get . | fromYaml).groups }}
    {{- range .rules }}
    {{- $url := .annotations.runbook_url | replace $page ($.Values.prometheusRule.runbookUrl | default $page) }}
    {{- $_ := set .annotations "runbook_url" $url }}
    {{- end }}
    {{- list . | toYaml | nindent 4 }}
    {{- end }}
    {{- end }}
{{- end }}
