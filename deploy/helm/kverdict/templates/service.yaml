apiVersion: v1
kind: Service
metadata:
  {{- include "kverdict.metadata" . | nindent 2 }}
spec:
  # Headless: a client learns every replica's address, and spreads its calls over them.
  clusterIP: None
  selector:
    {{- include "kverdict.selector" . | nindent 4 }}
  ports:
    {{- include "kverdict.servicePorts" . | nindent 4 }}
    - name: metrics
      port: {{ .Values.ports.metrics }}
      targetPort: metrics
      appProtocol: http
