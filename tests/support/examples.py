"""The directories of examples/, each with a dump.yaml and a request.yaml."""

RPCS = {
    "remediation": "EvaluateRemediation",
    "mcm-replicas": "ComputeMcmReplicas",
    "machine-phase": "DeriveMachinePhase",
    "restrictions": "ExplainRestrictions",
}
