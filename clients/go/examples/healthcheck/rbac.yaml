# The rights of the example controller, for the namespace `default`. Change each `namespace` for another.
apiVersion: v1
kind: ServiceAccount
metadata: {name: kverdict-healthcheck, namespace: default}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: kverdict-healthcheck, namespace: default}
rules:
  # A dry run needs only the verbs `get`, `list` and `watch`, here and below.
  - apiGroups: [cluster.x-k8s.io]
    resources: [clusters, machinehealthchecks, machines]
    verbs: [get, list, watch]
  - apiGroups: [cluster.x-k8s.io]
    resources: [machinehealthchecks/status, machines/status]
    verbs: [patch]
  - {apiGroups: [machine.openshift.io], resources: [machinehealthchecks], verbs: [get, list, watch]}
  - {apiGroups: [machine.openshift.io], resources: [machinehealthchecks/status], verbs: [patch]}
  - {apiGroups: [machine.openshift.io], resources: [machines], verbs: [get, list, watch, patch, delete]}
  - {apiGroups: [""], resources: [events], verbs: [create, patch]}
  # External remediation. Name the kinds of your own provider.
  - apiGroups: [infrastructure.cluster.x-k8s.io]
    resources: [metal3remediationtemplates]
    verbs: [get]
  - apiGroups: [infrastructure.cluster.x-k8s.io]
    resources: [metal3remediations]
    verbs: [list, create, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: kverdict-healthcheck, namespace: default}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: kverdict-healthcheck}
subjects:
  - {kind: ServiceAccount, name: kverdict-healthcheck, namespace: default}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: kverdict-healthcheck}
rules:
  # With --workload-kubeconfig, its user needs this in the workload cluster instead.
  - {apiGroups: [""], resources: [nodes], verbs: [get, list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: kverdict-healthcheck}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: kverdict-healthcheck}
subjects:
  - {kind: ServiceAccount, name: kverdict-healthcheck, namespace: default}
