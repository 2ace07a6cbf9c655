# A DeriveMachinePhase request: an OpenShift Machine that still reports Running, although its
# instance was deleted at the provider.
now: "2026-03-10T12:00:00Z"
reportedPhase: MACHINE_PHASE_RUNNING
createTime: "2026-02-20T08:00:00Z"
providerId: aws:///us-east-1a/i-0a
nodeName: ip-10-0-3-12.ec2.internal
openshift: {hasAddress: true, instance: INSTANCE_STATE_ABSENT}
