{{- if (.Values.exporter).enabled }}
apiVersion: v1
kind: Service
metadata:
  {{- include "exporter.metadata" . | nindent 2 }}
spec:
  clusterIP: None
  selector:
    {{- include "exporter.selector" . | nindent 4 }}
  ports:
    - name: metrics
      port: {{ .Values.exporter.port }}
      targetPort: metrics
      appProtocol: http
{{- end }}
