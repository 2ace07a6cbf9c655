package fleet

import (
	"cmp"
	"strings"
	"testing"

	dto "github.com/prometheus/client_model/go"
	"k8s.io/apimachinery/pkg/runtime/schema"

	pb "kverdict.dev/clients/go/kverdictv1"
	"kverdict.dev/exporter/internal/kube"
	"kverdict.dev/exporter/internal/series"
)

func checkResult(health pb.MachineHealth) *pb.DecisionResult {
	answer := &pb.EvaluateRemediationResponse{Machines: []*pb.RemediationVerdict{{Name: "m", Health: health}}}
	return &pb.DecisionResult{
		Subject: &pb.Subject{Kind: "MachineHealthCheck", Name: "w"}, Result: &pb.DecisionResult_Remediation{Remediation: answer},
	}
}

func healthsShown(t *testing.T, r report) (healths []string) {
	for _, sample := range r.samples {
		var metric dto.Metric
		if err := sample.Metric().Write(&metric); err != nil {
			t.Fatal(err)
		}
		labels := map[string]string{}
		for _, label := range metric.Label {
			labels[label.GetName()] = label.GetValue()
		}
		if labels["kind"] == "Machine" {
			healths = append(healths, labels["health"])
		}
	}
	return healths
}

func TestAStaleAnswerEndsNoTrouble(t *testing.T) {
	healthy := checkResult(pb.MachineHealth_MACHINE_HEALTH_HEALTHY)
	suspect := checkResult(pb.MachineHealth_MACHINE_HEALTH_SUSPECT)
	unhealthy := checkResult(pb.MachineHealth_MACHINE_HEALTH_UNHEALTHY)
	failed := &pb.DecisionResult{Subject: healthy.Subject, Result: &pb.DecisionResult_Error{Error: &pb.Error{}}}
	for name, each := range map[string]struct {
		before, after *pb.DecisionResult
		lacking       string // A kind whose trusted cache is empty.
		stale         reason
		want          string
	}{
		"an error":             {before: unhealthy, after: failed, want: "unhealthy"},
		"good news":            {before: suspect, after: healthy, want: "suspect"},
		"lesser trouble":       {before: unhealthy, after: suspect, want: "unhealthy"},
		"worse trouble":        {before: suspect, after: unhealthy, want: "unhealthy"},
		"health is not kept":   {before: healthy, after: failed},
		"a deleted Machine":    {before: unhealthy, after: failed, lacking: "Machine"},
		"a deleted check":      {before: unhealthy, after: &pb.DecisionResult{}, lacking: "MachineHealthCheck"},
		"a subject is present": {before: unhealthy, after: failed, lacking: "MachineHealthCheck", want: "unhealthy"},
		"a fresh answer":       {before: unhealthy, after: healthy, stale: fresh, want: "healthy"},
	} {
		f, scope := New(Settings{}), &tracked{}
		publish := func(result *pb.DecisionResult, stale reason) {
			var built series.Builder
			built.Add(result)
			e := &evidence{stale: stale, whole: map[schema.GroupKind][]*kube.Object{{Kind: each.lacking}: nil}}
			f.publish(scope, built.Samples, e, []*pb.DecisionResult{result})
		}
		publish(each.before, fresh)
		for range 2 {
			publish(each.after, cmp.Or(each.stale, clusterUnreachable))
		}
		if got := strings.Join(healthsShown(t, scope.report), " "); got != each.want {
			t.Errorf("%s: got %q, want %q", name, got, each.want)
		}
	}
}
