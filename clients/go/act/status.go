package act

import (
	"slices"

	"kverdict.dev/clients/go/kverdictv1"
)

const openShiftGroup = "machine.openshift.io"

type condition struct {
	kind, status, reason, message string
	// The message may change with the clock, so it alone is no cause for a write.
	looseMessage bool
}

// checkStatus returns what to merge into a health check's status, or nil if it is all there.
func checkStatus(check *object, answer *kverdictv1.EvaluateRemediationResponse) map[string]any {
	gate, counts := answer.GetCondition(), answer.GetStatus()
	conditions, differs := withConditions(check, condition{
		kind: gate.GetType(), status: gate.GetStatus(), reason: gate.GetReason(), message: gate.GetMessage(),
	})
	status := map[string]any{"conditions": conditions}
	setNumber := func(key string, value int64) {
		stored, _ := field(check.Object, "status", key).(int64)
		status[key], differs = value, differs || stored != value
	}
	setNumber("expectedMachines", int64(counts.GetExpectedMachines()))
	setNumber("currentHealthy", int64(counts.GetCurrentHealthy()))
	setNumber("remediationsAllowed", int64(counts.GetRemediationsAllowed()))
	if !isOpenShift(check) {
		setNumber("observedGeneration", gate.GetObservedGeneration())
		stored, _ := field(check.Object, "status", "targets").([]any)
		status["targets"] = counts.GetTargets()
		differs = differs || !slices.EqualFunc(stored, counts.GetTargets(), func(a any, b string) bool { return a == b })
	}
	if !differs {
		return nil
	}
	return status
}

// machineStatus returns what to merge into a Machine's status, or nil if it is all there.
func machineStatus(machine *object, verdict *kverdictv1.RemediationVerdict) map[string]any {
	if isOpenShift(machine) {
		return nil
	}
	var wanted []condition
	if verdict.Reason != "" {
		succeeded := condition{kind: "HealthCheckSucceeded", status: "True", reason: verdict.Reason}
		if verdict.Health != kverdictv1.MachineHealth_MACHINE_HEALTH_HEALTHY {
			succeeded.status, succeeded.message, succeeded.looseMessage = "False", verdict.Message, true
		}
		wanted = append(wanted, succeeded)
	}
	marks := verdict.Action == kverdictv1.RemediationAction_REMEDIATION_ACTION_MARK_FOR_OWNER
	if marks {
		wanted = append(wanted, condition{kind: "OwnerRemediated", status: "False", reason: "WaitingForRemediation"})
	}
	conditions, differs := withConditions(machine, wanted...)
	if !differs && !marks {
		return nil
	}
	return map[string]any{"conditions": conditions}
}

// withConditions returns the object's conditions with these among them, and leaves it as it is.
func withConditions(o *object, wanted ...condition) (conditions []any, differs bool) {
	stored, _ := field(o.Object, "status", "conditions").([]any)
	conditions = slices.Clone(stored)
	for _, c := range wanted {
		entry := c.entryFor(o)
		at := slices.IndexFunc(conditions, func(each any) bool { return text(asMap(each), "type") == c.kind })
		if at < 0 {
			conditions, differs = append(conditions, entry), true
			continue
		}
		old := asMap(conditions[at])
		same := func(key string) bool { return text(old, key) == text(entry, key) }
		if since := text(old, "lastTransitionTime"); since != "" && same("status") {
			entry["lastTransitionTime"] = since
		}
		if !same("status") || !same("reason") || !(c.looseMessage || same("message")) ||
			old["observedGeneration"] != entry["observedGeneration"] {
			conditions[at], differs = entry, true
		}
	}
	return conditions, differs
}

// entryFor gives the condition the shape of the object's version. The API server would drop a key
// of the other shape, and the condition would then be written again on every pass.
func (c condition) entryFor(o *object) map[string]any {
	entry := map[string]any{"type": c.kind, "status": c.status, "lastTransitionTime": timestamp()}
	if o.GroupVersionKind().Version != "v1beta1" {
		entry["reason"], entry["message"], entry["observedGeneration"] = c.reason, c.message, o.GetGeneration()
	} else if c.status != "True" {
		entry["reason"], entry["severity"] = c.reason, "Warning"
		if c.message != "" {
			entry["message"] = c.message
		}
	}
	return entry
}

func isOpenShift(o *object) bool {
	return o.GroupVersionKind().Group == openShiftGroup
}

func asMap(value any) map[string]any {
	fields, _ := value.(map[string]any)
	return fields
}
