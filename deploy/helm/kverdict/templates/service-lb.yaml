{{- if (.Values.service).type }}
# Beside the headless Service, which cannot be given an address later. It leaves out the metrics,
# which are open and in plaintext.
apiVersion: v1
kind: Service
metadata:
  name: {{ include "kverdict.suffixed" (list . "lb") | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "kverdict.labels" . | nindent 4 }}
  {{- with .Values.service.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  type: {{ .Values.service.type }}
  {{- with .Values.service.loadBalancerSourceRanges }}
  loadBalancerSourceRanges: {{ toJson . }}
  {{- end }}
  selector:
    {{- include "kverdict.selector" . | nindent 4 }}
  ports:
    {{- include "kverdict.servicePorts" . | nindent 4 }}
{{- end }}
