{{- if (.Values.serviceAccount).create }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ with .Values.serviceAccount.name }}{{ quote . }}{{ else }}{{ include "kverdict.name" . }}{{ end }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "kverdict.labels" . | nindent 4 }}
  {{- with .Values.serviceAccount.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
