package fleet

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	pb "kverdict.dev/clients/go/kverdictv1"
)

// Exported has the decisions that have series.
var Exported = []pb.Decision{
	pb.Decision_DECISION_REMEDIATION, pb.Decision_DECISION_MACHINE_PHASE,
	pb.Decision_DECISION_MCM_REPLICAS, pb.Decision_DECISION_RESTRICTIONS,
}

// A plannedKind is a kind of the server's description, with the use that the exporter has for it.
type plannedKind struct {
	schema.GroupKind
	namespaced bool
	readBy     family // The families whose scopes are sent it.
	rootOf     family // The family that has something to decide where there is one.
	needed     bool   // An answer is stale without it. Other kinds only help to name causes.
}

func planFor(described []*pb.InputKind, decisions []pb.Decision) (plan []plannedKind) {
	wanted := func(names []string, among ...pb.Decision) bool {
		return slices.ContainsFunc(among, func(decision pb.Decision) bool {
			return slices.Contains(decisions, decision) && slices.Contains(names, decision.String())
		})
	}
	withCauses := slices.Contains(decisions, pb.Decision_DECISION_MACHINE_PHASE)
	for _, each := range described {
		// The core group serves the same Events.
		if each.Resource == "" || each.Group == "events.k8s.io" {
			continue
		}
		kind := plannedKind{
			GroupKind:  schema.GroupKind{Group: each.Group, Kind: each.Kind},
			namespaced: each.Namespaced,
			needed:     wanted(each.NeededBy, decisions...),
		}
		own := familyOf(each.Group)
		switch {
		case own != 0:
			if kind.needed || withCauses {
				kind.readBy = own
			}
		case wanted(each.NeededBy, pb.Decision_DECISION_MCM_REPLICAS):
			kind.readBy = gardener
		case wanted(each.NeededBy, pb.Decision_DECISION_REMEDIATION, pb.Decision_DECISION_MACHINE_PHASE),
			withCauses && len(each.NeededBy) == 0 && !isListedForDrains(kind.GroupKind):
			kind.readBy = clusterAPI | openShift
		}
		if wanted(each.SubjectOf, pb.Decision_DECISION_RESTRICTIONS) {
			kind.rootOf = workloads
		} else if wanted(each.SubjectOf, decisions...) || withCauses && slices.Contains(furtherRoots, kind.GroupKind) {
			kind.rootOf = kind.readBy
		}
		if wanted(each.NeededBy, pb.Decision_DECISION_RESTRICTIONS) {
			kind.readBy |= workloads
		}
		if kind.readBy != 0 {
			plan = append(plan, kind)
		}
	}
	return plan
}
