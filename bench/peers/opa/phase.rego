# The phase of an OpenShift Machine, and what it waits for.
package phase

single := decide(input)

batch := [decide(request) | some request in input]

decide(machine) := {"phase": phase, "decidedBy": rule, "waitingFor": step} if {
	[phase, rule, step] := verdict(machine)
}

provisioned(machine) if machine.providerId

provisioned(machine) if machine.openshift.hasAddress

failed(rule) := ["MACHINE_PHASE_FAILED", rule, "WAITING_FOR_DELETE_REQUEST"]

verdict(machine) := [machine.reportedPhase, "machine.paused", "WAITING_FOR_UNPAUSE"] if {
	machine.paused
} else := ["MACHINE_PHASE_DELETING", "machine.deleting", deletion_step(machine)] if {
	machine.deleteTime
} else := failed("machine.failed-terminal") if {
	machine.reportedPhase == "MACHINE_PHASE_FAILED"
} else := [machine.reportedPhase, "machine.provider-check-failed", "WAITING_FOR_PROVIDER_CHECK"] if {
	machine.openshift.instance == "INSTANCE_STATE_CHECK_FAILED"
} else := failed("machine.instance-missing") if {
	machine.openshift.instance == "INSTANCE_STATE_ABSENT"
	provisioned(machine)
} else := ["MACHINE_PHASE_RUNNING", "machine.running", "WAITING_FOR_NOTHING"] if {
	machine.nodeName
	provisioned(machine)
} else := ["MACHINE_PHASE_PROVISIONED", "machine.provisioned", joining_step(machine.openshift)] if {
	provisioned(machine)
} else := [machine.reportedPhase, "machine.provider-id-missing", "WAITING_FOR_PROVIDER_ID"] if {
	machine.openshift.instance == "INSTANCE_STATE_EXISTS"
} else := failed("machine.invalid-configuration") if {
	machine.errorReason == "InvalidConfiguration"
} else := [machine.reportedPhase, "machine.evidence-missing", "WAITING_FOR_UNSPECIFIED"] if {
	machine.reportedPhase in {"MACHINE_PHASE_PROVISIONED", "MACHINE_PHASE_RUNNING", "MACHINE_PHASE_DELETING"}
} else := ["MACHINE_PHASE_PROVISIONING", "machine.provisioning", "WAITING_FOR_INSTANCE"]

step_by_csr := {
	"CSR_STATE_APPROVED": "WAITING_FOR_NODE_REGISTRATION",
	"CSR_STATE_PENDING": "WAITING_FOR_CSR_APPROVAL",
	"CSR_STATE_DENIED": "WAITING_FOR_CSR_APPROVAL",
	"CSR_STATE_NONE": "WAITING_FOR_IGNITION",
}

joining_step(facts) := "WAITING_FOR_NODE_LINK" if {
	facts.node == "NODE_PRESENCE_PRESENT"
} else := step if {
	step := step_by_csr[facts.csr]
} else := "WAITING_FOR_NODE"

drain_due(machine) if {
	machine.nodeName
	not machine.drained
	not machine.skipDrain
}

deletion_step(machine) := "WAITING_FOR_FINALIZERS" if {
	machine.openshift.finalizerRemoved
} else := "WAITING_FOR_PRE_DRAIN_HOOK" if {
	count(machine.preDrainHooks) > 0
	drain_due(machine)
} else := "WAITING_FOR_DRAIN" if {
	drain_due(machine)
} else := "WAITING_FOR_PRE_TERMINATE_HOOK" if {
	count(machine.preTerminateHooks) > 0
} else := "WAITING_FOR_INSTANCE_REMOVAL" if {
	not machine.openshift.instance == "INSTANCE_STATE_ABSENT"
} else := "WAITING_FOR_NODE_REMOVAL" if {
	machine.nodeName
	not machine.openshift.node == "NODE_PRESENCE_ABSENT"
} else := "WAITING_FOR_FINALIZERS"
