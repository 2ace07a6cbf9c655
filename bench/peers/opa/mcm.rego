# The replicas of a Shoot's machine-controller-manager.
package mcm

single := decide(input)

batch := [decide(request) | some request in input]

decide(shoot) := {
	"replicas": replicas,
	"decidedBy": rule,
	"operation": op,
	"machineEvidence": found,
} if {
	op := operation(shoot)
	found := evidence(shoot)
	[replicas, rule] := verdict(shoot, op, found)
}

operation(shoot) := "SHOOT_OPERATION_DELETE" if {
	shoot.deleting
} else := "SHOOT_OPERATION_CREATE" if {
	not shoot.lastOperationType
} else := "SHOOT_OPERATION_RECONCILE" if {
	shoot.lastOperationType in {"SHOOT_OPERATION_CREATE", "SHOOT_OPERATION_RESTORE"}
	shoot.lastOperationState == "SHOOT_OPERATION_STATE_SUCCEEDED"
} else := "SHOOT_OPERATION_RESTORE" if {
	shoot.lastOperationType == "SHOOT_OPERATION_MIGRATE"
	shoot.lastOperationState in {"SHOOT_OPERATION_STATE_SUCCEEDED", "SHOOT_OPERATION_STATE_ABORTED"}
} else := shoot.lastOperationType

evidence(shoot) := "MACHINE_EVIDENCE_SOME" if {
	shoot.machines.deploymentReplicas + shoot.machines.machineObjects > 0
} else := "MACHINE_EVIDENCE_NONE" if {
	no_machines(shoot)
} else := "MACHINE_EVIDENCE_UNKNOWN"

no_machines(shoot) if shoot.machines

no_machines(shoot) if shoot.neverStarted

no_machines(shoot) if {
	shoot.hibernated
	shoot.lastOperationState == "SHOOT_OPERATION_STATE_SUCCEEDED"
}

machines_exist(shoot, _) if shoot.machines.deploymentReplicas > 0

machines_exist(shoot, op) if {
	shoot.machines.machineObjects > 0
	op != "SHOOT_OPERATION_RESTORE"
}

would_sleep(shoot, _) if shoot.hibernated

would_sleep(_, "SHOOT_OPERATION_CREATE")

verdict(shoot, op, found) := [0, "mcm.workerless"] if {
	shoot.workerless
	found != "MACHINE_EVIDENCE_SOME"
} else := [0, "mcm.force-deletion"] if {
	op == "SHOOT_OPERATION_DELETE"
	shoot.forceDeletion
} else := [1, "mcm.deleting"] if {
	op == "SHOOT_OPERATION_DELETE"
} else := [0, "mcm.migrating"] if {
	op == "SHOOT_OPERATION_MIGRATE"
} else := [shoot.deployment.replicas, "mcm.meltdown-protection"] if {
	shoot.deployment.meltdownProtection
	not shoot.hibernationEnabled
	not shoot.hibernated
	op == "SHOOT_OPERATION_RECONCILE"
	found != "MACHINE_EVIDENCE_NONE"
} else := [1, "mcm.machines-exist"] if {
	machines_exist(shoot, op)
} else := [1, "mcm.machines-unknown"] if {
	found == "MACHINE_EVIDENCE_UNKNOWN"
	shoot.hibernationEnabled
	op != "SHOOT_OPERATION_RESTORE"
	would_sleep(shoot, op)
} else := [0, "mcm.hibernated"] if {
	shoot.hibernationEnabled
	shoot.hibernated
} else := [0, "mcm.created-hibernated"] if {
	shoot.hibernationEnabled
	op == "SHOOT_OPERATION_CREATE"
} else := [1, "mcm.hibernating"] if {
	shoot.hibernationEnabled
} else := [1, "mcm.waking-up"] if {
	shoot.hibernated
} else := [0, "mcm.restoring"] if {
	op == "SHOOT_OPERATION_RESTORE"
} else := [1, "mcm.awake"]
