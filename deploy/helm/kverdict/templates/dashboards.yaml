{{- if (.Values.dashboards).enabled }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "kverdict.suffixed" (list . "dashboards") | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- merge (include "kverdict.labels" . | fromYaml) (.Values.dashboards.labels | default dict) | toYaml | nindent 4 }}
data:
  kverdict.json: {{ .Files.Get "files/dashboard.json" | toJson }}
  {{- if (.Values.exporter).enabled }}
  kverdict-fleet.json: {{ .Files.Get "files/fleet-dashboard.json" | toJson }}
  {{- end }}
{{- end }}
