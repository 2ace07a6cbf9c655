package fleet

import (
	"slices"
	"testing"

	"google.golang.org/protobuf/proto"

	"kverdict.dev/clients/go/kverdict"
	"kverdict.dev/clients/go/kverdicttest"
	pb "kverdict.dev/clients/go/kverdictv1"
	"kverdict.dev/exporter/internal/series"
)

// The review is of manifests, and not of a running cluster.
var notExported = []pb.Decision{pb.Decision_DECISION_UNSPECIFIED, pb.Decision_DECISION_POLICY}

func TestEveryDecisionIsPlannedAndAskedFor(t *testing.T) {
	for number, name := range pb.Decision_name {
		decision := pb.Decision(number)
		if slices.Contains(notExported, decision) {
			continue
		}
		if !slices.Contains(Exported, decision) {
			t.Errorf("%s is not exported", name)
		}
		only := []pb.Decision{decision}
		kind := &pb.InputKind{
			Group: "example.com", Kind: "Thing", Resource: "things", NeededBy: []string{name}, SubjectOf: []string{name},
		}
		plan := planFor([]*pb.InputKind{kind}, only)
		if len(plan) != 1 || plan[0].rootOf == 0 {
			t.Errorf("the subjects of %s are not watched", name)
			continue
		}
		query := New(Settings{Decisions: only}).queryFor(scope{workloads: plan[0].rootOf == workloads}, &caches{})
		if !slices.Equal(query.Decisions, only) {
			t.Errorf("the scope of its subjects does not ask for %s", name)
		}
	}
}

func TestEveryKindOfResultHasSeries(t *testing.T) {
	fake := kverdicttest.New(t)
	message := (&pb.DecisionResult{}).ProtoReflect()
	choices := message.Descriptor().Oneofs().ByName("result").Fields()
	for i := range choices.Len() {
		answer := message.NewField(choices.Get(i)).Message().Interface()
		if restrictions, is := answer.(*pb.ExplainRestrictionsResponse); is { // It has no series of its own.
			restrictions.Restrictions = []*pb.Restriction{{}}
		}
		sent := kverdicttest.Result(nil, answer)
		if sent.GetError() == nil && slices.Contains(notExported, sent.Decision) {
			continue
		}
		sent.Subject = &pb.Subject{Kind: "Machine"}
		fake.Answer(sent)
		received, err := fake.Client.DecideObjects(t.Context(), kverdict.Query{})
		if err != nil {
			t.Fatal(err)
		}
		result, built := messageOf(received.Results[0]), series.Builder{}
		if built.Add(result); !proto.Equal(result, sent) || len(built.Samples) == 0 {
			t.Errorf("%s became %v, with %d samples", choices.Get(i).Name(), result, len(built.Samples))
		}
	}
}
