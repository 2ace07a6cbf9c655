# A ComputeMcmReplicas request: a Shoot that is to hibernate, whose creation failed after two
# machines had come up.
now: "2026-03-10T12:00:00Z"
hibernationEnabled: true
lastOperationType: SHOOT_OPERATION_CREATE
lastOperationState: SHOOT_OPERATION_STATE_ERROR
machines: {deploymentReplicas: 2, machineObjects: 2}
