# Two of three machines may be unhealthy. worker-b has been for long enough, so it is marked for its
# owner; worker-c has not, so the answer says when to ask again.
#
#   kverdict call EvaluateRemediation -f examples/remediation/request.yaml
now: "2026-03-10T12:00:00Z"
dialect: REMEDIATION_DIALECT_CLUSTER_API
policy:
  maxUnhealthy: "2"
  nodeChecks:
    - {type: Ready, status: "False", timeout: 300s}
cluster: {controlPlaneInitialized: true, infrastructureReady: true}
machines:
  - name: worker-a
    owned: true
    nodeState: NODE_STATE_PRESENT
    nodeConditions:
      - {type: Ready, status: "True", lastTransitionTime: "2026-02-02T09:11:00Z"}
  - name: worker-b
    owned: true
    nodeState: NODE_STATE_PRESENT
    nodeConditions:
      - {type: Ready, status: "False", lastTransitionTime: "2026-03-10T11:18:00Z"}
  - name: worker-c
    owned: true
    nodeState: NODE_STATE_PRESENT
    nodeConditions:
      - {type: Ready, status: "False", lastTransitionTime: "2026-03-10T11:58:00Z"}
