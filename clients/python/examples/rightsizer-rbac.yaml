# The rights of rightsizer.py, for the namespace `default`. Change each `namespace` for another.
apiVersion: v1
kind: ServiceAccount
metadata: {name: kverdict-rightsizer, namespace: default}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: kverdict-rightsizer, namespace: default}
rules:
  # What restricts a change. A dry run needs only the verb `list`, here and below.
  - {apiGroups: [""], resources: [limitranges, pods, resourcequotas], verbs: [list]}
  - {apiGroups: [apps], resources: [replicasets], verbs: [list]}
  - {apiGroups: [autoscaling], resources: [horizontalpodautoscalers], verbs: [list]}
  - {apiGroups: [autoscaling.k8s.io], resources: [verticalpodautoscalers], verbs: [list]}
  - {apiGroups: [metrics.k8s.io], resources: [pods], verbs: [list]}
  - apiGroups: [perfectscale.io]
    resources: [namespaceautomationconfigs, workloadautomationconfigs]
    verbs: [list]
  # What is resized.
  - {apiGroups: [apps], resources: [daemonsets, deployments, statefulsets], verbs: [list, patch]}
  - {apiGroups: [argoproj.io], resources: [rollouts], verbs: [list, patch]}
  - {apiGroups: [batch], resources: [cronjobs, jobs], verbs: [list, patch]}
  - {apiGroups: [""], resources: [pods/resize], verbs: [patch]}
  # The history, and the restrictions.
  - {apiGroups: [kverdict.dev], resources: [recommendations], verbs: [list, create, patch]}
  - {apiGroups: [""], resources: [events], verbs: [create, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: kverdict-rightsizer, namespace: default}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: kverdict-rightsizer}
subjects:
  - {kind: ServiceAccount, name: kverdict-rightsizer, namespace: default}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: kverdict-rightsizer}
rules:
  - {apiGroups: [""], resources: [nodes], verbs: [list]}
  - {apiGroups: [node.k8s.io], resources: [runtimeclasses], verbs: [list]}
  - {apiGroups: [perfectscale.io], resources: [clusterautomationconfigs], verbs: [list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: kverdict-rightsizer}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: kverdict-rightsizer}
subjects:
  - {kind: ServiceAccount, name: kverdict-rightsizer, namespace: default}
