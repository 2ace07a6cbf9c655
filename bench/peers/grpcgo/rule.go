package main

import pb "kverdict.dev/clients/go/kverdictv1"

const (
	creating    = pb.ShootOperation_SHOOT_OPERATION_CREATE
	reconciling = pb.ShootOperation_SHOOT_OPERATION_RECONCILE
	deleting    = pb.ShootOperation_SHOOT_OPERATION_DELETE
	migrating   = pb.ShootOperation_SHOOT_OPERATION_MIGRATE
	restoring   = pb.ShootOperation_SHOOT_OPERATION_RESTORE

	succeeded = pb.ShootOperationState_SHOOT_OPERATION_STATE_SUCCEEDED
	aborted   = pb.ShootOperationState_SHOOT_OPERATION_STATE_ABORTED

	unknown = pb.MachineEvidence_MACHINE_EVIDENCE_UNKNOWN
	none    = pb.MachineEvidence_MACHINE_EVIDENCE_NONE
	some    = pb.MachineEvidence_MACHINE_EVIDENCE_SOME
)

func operationOf(shoot *pb.ComputeMcmReplicasRequest) pb.ShootOperation {
	last, state := shoot.LastOperationType, shoot.LastOperationState
	switch {
	case shoot.Deleting:
		return deleting
	case last == pb.ShootOperation_SHOOT_OPERATION_UNSPECIFIED:
		return creating
	case (last == creating || last == restoring) && state == succeeded:
		return reconciling
	case last == migrating && (state == succeeded || state == aborted):
		return restoring
	}
	return last
}

func evidenceOf(shoot *pb.ComputeMcmReplicasRequest) pb.MachineEvidence {
	switch {
	case shoot.Machines.GetDeploymentReplicas() > 0 || shoot.Machines.GetMachineObjects() > 0:
		return some
	case shoot.Machines != nil || shoot.NeverStarted,
		shoot.Hibernated && shoot.LastOperationState == succeeded:
		return none
	}
	return unknown
}

func decide(
	shoot *pb.ComputeMcmReplicasRequest, operation pb.ShootOperation, evidence pb.MachineEvidence,
) (replicas int32, rule string) {
	enabled, hibernated := shoot.HibernationEnabled, shoot.Hibernated
	switch {
	case shoot.Workerless && evidence != some:
		return 0, "mcm.workerless"
	case operation == deleting && shoot.ForceDeletion:
		return 0, "mcm.force-deletion"
	case operation == deleting:
		return 1, "mcm.deleting"
	case operation == migrating:
		return 0, "mcm.migrating"
	case shoot.Deployment.GetMeltdownProtection() && !enabled && !hibernated &&
		operation == reconciling && evidence != none:
		return shoot.Deployment.GetReplicas(), "mcm.meltdown-protection"
	case shoot.Machines.GetDeploymentReplicas() > 0,
		shoot.Machines.GetMachineObjects() > 0 && operation != restoring:
		return 1, "mcm.machines-exist"
	case evidence == unknown && enabled && operation != restoring &&
		(hibernated || operation == creating):
		return 1, "mcm.machines-unknown"
	case enabled && hibernated:
		return 0, "mcm.hibernated"
	case enabled && operation == creating:
		return 0, "mcm.created-hibernated"
	case enabled:
		return 1, "mcm.hibernating"
	case hibernated:
		return 1, "mcm.waking-up"
	case operation == restoring:
		return 0, "mcm.restoring"
	}
	return 1, "mcm.awake"
}
