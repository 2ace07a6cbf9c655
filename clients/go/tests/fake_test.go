package tests

import (
	"errors"
	"strings"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"kverdict.dev/clients/go/kverdict"
	"kverdict.dev/clients/go/kverdicttest"
	pb "kverdict.dev/clients/go/kverdictv1"
)

func shoot() *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "core.gardener.cloud/v1beta1", "kind": "Shoot",
		"metadata": map[string]any{"namespace": "garden-dev", "name": "a", "uid": "u", "resourceVersion": "7"},
		"spec":     map[string]any{"region": "north", "provider": map[string]any{"workers": []any{map[string]any{"name": "pool"}}}},
	}}
}

func TestTheFakeGivesWhatATestBuilds(t *testing.T) {
	shoot := shoot()
	fake := kverdicttest.New(t)
	fake.Answer(kverdicttest.Result(shoot, &pb.ComputeMcmReplicasResponse{Replicas: proto.Int32(1)}))
	answer, err := fake.Client.DecideObjects(t.Context(), kverdict.Query{}, shoot)
	check(t, err)
	mcm, err := answer.For(shoot).McmReplicas()
	check(t, err)
	same(t, mcm.GetReplicas(), int32(1))
	same(t, answer.For(shoot).Versions()[0].ResourceVersion, "7")
	mcm, err = fake.Client.ComputeMcmReplicas(t.Context(), &pb.ComputeMcmReplicasRequest{Deleting: true})
	check(t, err)
	same(t, mcm.GetReplicas(), int32(1))
	requests := fake.Requests()
	same(t, len(requests), 2)
	same(t, len(requests[0].(*pb.DecideObjectsRequest).Documents), 1)
	_, err = fake.Client.EvaluateRemediation(t.Context(), &pb.EvaluateRemediationRequest{})
	same(t, status.Code(err), codes.Unimplemented)

	fake.Answer(kverdicttest.Result(nil, &pb.Error{Code: int32(codes.FailedPrecondition)}))
	results, err := fake.Client.BatchDecide(t.Context(), &pb.DecisionRequest{})
	check(t, err)
	same(t, status.Code(results[0].Err()), codes.FailedPrecondition)

	fake.Fail(status.Error(codes.Unavailable, "down"))
	_, err = fake.Client.DecideObjects(t.Context(), kverdict.Query{}, shoot)
	same(t, status.Code(err), codes.Unavailable)
	_, err = kverdicttest.New(t).Client.DecideObjects(t.Context(), kverdict.Query{}, shoot)
	same(t, status.Code(err), codes.Unimplemented)
}

func TestObjectsThatWereReducedBeforeAnUpgradeAreNotDecided(t *testing.T) {
	fake := kverdicttest.New(t)
	fake.Answer()
	shoots := &pb.InputKind{Group: "core.gardener.cloud", Kind: "Shoot", Fields: &pb.FieldSelection{}, SubjectOf: []string{"A"}}
	fake.Describe(&pb.InputDescription{Id: "old", Kinds: []*pb.InputKind{shoots, {Kind: "Node"}}})
	decide := func(input *kverdict.Input) error {
		reduced, err := input.Reduce(shoot())
		check(t, err)
		_, err = fake.Client.DecideObjects(t.Context(), kverdict.Query{ReducedFor: input}, reduced)
		return err
	}
	old, err := fake.Client.Input(t.Context())
	check(t, err)
	check(t, decide(old))

	shoots.Fields, shoots.SubjectOf = nil, []string{"A", "B"}
	fake.Describe(&pb.InputDescription{Id: "new", Kinds: []*pb.InputKind{shoots, {Kind: "Pod"}}})
	same(t, errors.Is(decide(old), kverdict.ErrNeedsMoreFields), true)
	wider, err := fake.Client.Input(t.Context())
	check(t, err)
	same(t, wider.IDs(), []string{"old", "new"})
	kinds := wider.Kinds()
	same(t, []any{kinds[0].SubjectOf, kinds[1].Kind, kinds[2].Kind}, []any{[]string{"A", "B"}, "Pod", "Node"})
	check(t, decide(wider))
	same(t, errors.Is(decide(old), kverdict.ErrNeedsMoreFields), true)

	same(t, len(fake.Requests()), 2)
	for i, request := range fake.Requests() {
		same(t, strings.Contains(request.(*pb.DecideObjectsRequest).Documents[0], "north"), i == 1)
	}
}

func TestKindsThatObjectsNameAreGivenOnRequest(t *testing.T) {
	healthCheck := &unstructured.Unstructured{}
	check(t, healthCheck.UnmarshalJSON([]byte(`{"apiVersion": "cluster.x-k8s.io/v1beta1", "kind": "MachineHealthCheck",
		"metadata": {"namespace": "a", "name": "b"}, "spec": {"clusterName": "c", "selector": {"matchLabels": {"e": "f"}},
		"remediationTemplate": {"apiVersion": "example.com/v1", "kind": "RebootTemplate", "name": "d"}}}`)))
	answer, err := connect(t).DecideObjects(t.Context(), kverdict.Query{DescribeInput: true}, healthCheck)
	check(t, err)
	same(t, len(answer.ReferencedKinds), 1)
	same(t, answer.ReferencedKinds[0].Kind, "Reboot")
}
