{{- define "exporter.binding" -}}
subjects:
  - kind: ServiceAccount
    name: {{ include "exporter.serviceAccountName" (first .) }}
    namespace: {{ (first .).Release.Namespace | quote }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ last . }}
  name: {{ include "exporter.globalName" (first .) }}
{{- end }}

{{- if and (.Values.exporter).enabled .Values.exporter.rbac.create }}
{{- $exporter := .Values.exporter }}
{{- $machines := or (has "remediation" $exporter.decisions) (has "machine-phase" $exporter.decisions) }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "exporter.globalName" . }}
  labels:
    {{- include "exporter.labels" . | nindent 4 }}
rules:
  {{- if $machines }}
  - apiGroups: [cluster.x-k8s.io]
    resources:
      - clusterclasses
      - clusters
      - machinedeployments
      - machinedrainrules
      - machinehealthchecks
      - machinepools
      - machines
      - machinesets
    verbs: [list, watch]
  - apiGroups: [machine.openshift.io]
    resources: [controlplanemachinesets, machinehealthchecks, machines, machinesets]
    verbs: [list, watch]
  - {apiGroups: [machine.sapcloud.io], resources: [machines], verbs: [list, watch]}
  - {apiGroups: [""], resources: [events, nodes], verbs: [list, watch]}
  - {apiGroups: [certificates.k8s.io], resources: [certificatesigningrequests], verbs: [list, watch]}
  {{- range $exporter.rbac.providers }}
  - {apiGroups: [{{ quote .group }}], resources: {{ toJson .resources }}, verbs: [list, watch]}
  {{- end }}
  # What can hold a drain, which is listed only during one.
  - {apiGroups: [""], resources: [namespaces, persistentvolumes, pods], verbs: [list]}
  - {apiGroups: [apps], resources: [daemonsets], verbs: [list]}
  - {apiGroups: [policy], resources: [poddisruptionbudgets], verbs: [list]}
  - {apiGroups: [storage.k8s.io], resources: [volumeattachments], verbs: [list]}
  {{- end }}
  {{- if has "mcm-replicas" $exporter.decisions }}
  - {apiGroups: [core.gardener.cloud], resources: [shoots], verbs: [list, watch]}
  - {apiGroups: [extensions.gardener.cloud], resources: [clusters], verbs: [list, watch]}
  - {apiGroups: [machine.sapcloud.io], resources: [machinedeployments, machines], verbs: [list, watch]}
  - {apiGroups: [apps], resources: [deployments], verbs: [list, watch]}
  {{- end }}
  {{- if has "restrictions" $exporter.decisions }}
  - {apiGroups: [kverdict.dev], resources: [recommendations], verbs: [list, watch]}
  - {apiGroups: [autoscaling.k8s.io], resources: [verticalpodautoscalers], verbs: [list, watch]}
  - {apiGroups: [autoscaling], resources: [horizontalpodautoscalers], verbs: [list, watch]}
  - apiGroups: [apps]
    resources: [daemonsets, deployments, replicasets, statefulsets]
    verbs: [list, watch]
  - {apiGroups: [batch], resources: [cronjobs, jobs], verbs: [list, watch]}
  - {apiGroups: [argoproj.io], resources: [rollouts], verbs: [list, watch]}
  - {apiGroups: [metrics.k8s.io], resources: [pods], verbs: [list, watch]}
  - apiGroups: [""]
    resources: [limitranges, nodes, pods, resourcequotas]
    verbs: [list, watch]
  - {apiGroups: [node.k8s.io], resources: [runtimeclasses], verbs: [list, watch]}
  - apiGroups: [perfectscale.io]
    resources: [clusterautomationconfigs, namespaceautomationconfigs, workloadautomationconfigs]
    verbs: [list, watch]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ include "exporter.globalName" . }}
  labels:
    {{- include "exporter.labels" . | nindent 4 }}
{{ include "exporter.binding" (list . "ClusterRole") }}
{{- if $exporter.workloadClusters.enabled }}
{{- if not $exporter.workloadClusters.namespaces }}
{{- fail "exporter.workloadClusters.enabled needs exporter.workloadClusters.namespaces, which says whose kubeconfig Secrets may be read" }}
{{- end }}
{{- range $namespace, $clusters := $exporter.workloadClusters.namespaces }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ include "exporter.globalName" $ }}
  namespace: {{ quote $namespace }}
  labels:
    {{- include "exporter.labels" $ | nindent 4 }}
rules:
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get]
    {{- if kindIs "slice" $clusters }}
    resourceNames:
      {{- range $clusters }}
      - {{ printf "%s-kubeconfig" . | quote }}
      {{- end }}
    {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ include "exporter.globalName" $ }}
  namespace: {{ quote $namespace }}
  labels:
    {{- include "exporter.labels" $ | nindent 4 }}
{{ include "exporter.binding" (list $ "Role") }}
{{- end }}
{{- end }}
{{- end }}
