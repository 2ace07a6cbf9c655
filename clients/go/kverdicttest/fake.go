// Package kverdicttest has a fake kverdict for the tests of a controller. It decides nothing: a test
// builds its answers.
package kverdicttest

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"slices"
	"sync"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/grpc/test/bufconn"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"

	"kverdict.dev/clients/go/kverdict"
	pb "kverdict.dev/clients/go/kverdictv1"
)

// A Fake gives every call the answer that was set last. Until one is, calls fail with Unimplemented.
// It is safe for concurrent use.
type Fake struct {
	// Client is a real client, which reaches the fake through memory and makes no retries.
	Client *kverdict.Client

	mutex       sync.Mutex
	response    *pb.DecideObjectsResponse
	err         error
	description *pb.InputDescription
	requests    []proto.Message
}

// New returns a fake that lasts until the test ends. The options, such as a scheme, are its Client's.
func New(t testing.TB, options ...kverdict.Option) *Fake {
	t.Helper()
	f := &Fake{err: status.Error(codes.Unimplemented, "kverdicttest: no answer has been set")}
	listener, server := bufconn.Listen(1<<20), grpc.NewServer()
	pb.RegisterDecisionServiceServer(server, service{fake: f})
	go server.Serve(listener)
	t.Cleanup(server.Stop)

	dial := func(ctx context.Context, _ string) (net.Conn, error) { return listener.DialContext(ctx) }
	inMemory := kverdict.WithDialOptions(grpc.WithContextDialer(dial), grpc.WithDisableRetry())
	client, err := kverdict.New("passthrough:///kverdicttest", append(slices.Clip(options), inMemory)...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { client.Close() })
	f.Client = client
	return f
}

// Answer sets the results of DecideObjects and BatchDecide. A typed call gets the first result for
// its decision.
func (f *Fake) Answer(results ...*pb.DecisionResult) {
	f.Respond(&pb.DecideObjectsResponse{Results: results})
}

// Respond is [Fake.Answer] with warnings, totals or an evaluation time.
func (f *Fake) Respond(response *pb.DecideObjectsResponse) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.response, f.err = proto.Clone(response).(*pb.DecideObjectsResponse), nil
}

// Fail has calls fail with err, such as status.Error(codes.Unavailable, "down").
func (f *Fake) Fail(err error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.err = err
}

// Describe sets what the fake says that it reads; a kind without Fields is read whole. Until then it
// says nothing, as release 0.1 does. A description with another Id stands for an upgrade.
func (f *Fake) Describe(description *pb.InputDescription) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.description = proto.Clone(description).(*pb.InputDescription)
	if f.description.Id == "" {
		f.description.Id = "kverdicttest"
	}
	for _, kind := range f.description.Kinds {
		if kind.Fields == nil {
			kind.Fields = &pb.FieldSelection{Whole: true}
		}
	}
}

// Requests returns the requests for decisions so far, with the messages of a dump merged into one.
func (f *Fake) Requests() []proto.Message {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return slices.Clone(f.requests)
}

// Result builds a result. The answer is one of the four typed responses, a [pb.PolicyReview] or a
// [pb.Error]. The subject, which is nil in a batch, and the further objects that were judged give
// the result's versions, and must have their apiVersion and kind set. It panics on anything else.
func Result(subject runtime.Object, answer proto.Message, judged ...runtime.Object) *pb.DecisionResult {
	r := &pb.DecisionResult{}
	switch a := answer.(type) {
	case *pb.EvaluateRemediationResponse:
		r.Decision, r.Result = pb.Decision_DECISION_REMEDIATION, &pb.DecisionResult_Remediation{Remediation: a}
	case *pb.ComputeMcmReplicasResponse:
		r.Decision, r.Result = pb.Decision_DECISION_MCM_REPLICAS, &pb.DecisionResult_McmReplicas{McmReplicas: a}
	case *pb.DeriveMachinePhaseResponse:
		r.Decision, r.Result = pb.Decision_DECISION_MACHINE_PHASE, &pb.DecisionResult_MachinePhase{MachinePhase: a}
	case *pb.ExplainRestrictionsResponse:
		r.Decision, r.Result = pb.Decision_DECISION_RESTRICTIONS, &pb.DecisionResult_Restrictions{Restrictions: a}
	case *pb.PolicyReview:
		r.Decision, r.Result = pb.Decision_DECISION_POLICY, &pb.DecisionResult_PolicyReview{PolicyReview: a}
	case *pb.Error:
		r.Result = &pb.DecisionResult_Error{Error: a}
	default:
		panic(fmt.Sprintf("kverdicttest: a %T is no answer", answer))
	}
	if subject == nil {
		return r
	}
	v := versionOf(subject)
	r.Subject = &pb.Subject{ApiVersion: v.ApiVersion, Kind: v.Kind, Namespace: v.Namespace, Name: v.Name}
	for _, object := range append([]runtime.Object{subject}, judged...) {
		if v := versionOf(object); r.GetError() == nil && v.Uid+v.ResourceVersion != "" {
			r.Versions = append(r.Versions, v)
		}
	}
	return r
}

func versionOf(object runtime.Object) *pb.ObjectVersion {
	apiVersion, kind := object.GetObjectKind().GroupVersionKind().ToAPIVersionAndKind()
	named, err := meta.Accessor(object)
	if err != nil || kind == "" {
		panic(fmt.Sprintf("kverdicttest: the %T needs an apiVersion, a kind and metadata", object))
	}
	return &pb.ObjectVersion{
		ApiVersion: apiVersion, Kind: kind, Namespace: named.GetNamespace(), Name: named.GetName(),
		Uid: string(named.GetUID()), ResourceVersion: named.GetResourceVersion(),
	}
}

func (f *Fake) answer(request proto.Message) (*pb.DecideObjectsResponse, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.requests = append(f.requests, request)
	if f.err != nil {
		return nil, f.err
	}
	return proto.Clone(f.response).(*pb.DecideObjectsResponse), nil
}

type service struct {
	pb.UnimplementedDecisionServiceServer
	fake *Fake
}

func typed[Response any](f *Fake, request proto.Message, of func(*pb.DecisionResult) *Response) (*Response, error) {
	response, err := f.answer(request)
	if err != nil {
		return nil, err
	}
	for _, result := range response.Results {
		if answer := of(result); answer != nil {
			return answer, nil
		}
	}
	return nil, status.Errorf(codes.Unimplemented, "kverdicttest: no result answers a %T", request)
}

func (s service) EvaluateRemediation(
	_ context.Context, request *pb.EvaluateRemediationRequest,
) (*pb.EvaluateRemediationResponse, error) {
	return typed(s.fake, request, (*pb.DecisionResult).GetRemediation)
}

func (s service) ComputeMcmReplicas(
	_ context.Context, request *pb.ComputeMcmReplicasRequest,
) (*pb.ComputeMcmReplicasResponse, error) {
	return typed(s.fake, request, (*pb.DecisionResult).GetMcmReplicas)
}

func (s service) DeriveMachinePhase(
	_ context.Context, request *pb.DeriveMachinePhaseRequest,
) (*pb.DeriveMachinePhaseResponse, error) {
	return typed(s.fake, request, (*pb.DecisionResult).GetMachinePhase)
}

func (s service) ExplainRestrictions(
	_ context.Context, request *pb.ExplainRestrictionsRequest,
) (*pb.ExplainRestrictionsResponse, error) {
	return typed(s.fake, request, (*pb.DecisionResult).GetRestrictions)
}

func (s service) BatchDecide(_ context.Context, request *pb.BatchDecideRequest) (*pb.BatchDecideResponse, error) {
	response, err := s.fake.answer(request)
	if err != nil {
		return nil, err
	}
	return &pb.BatchDecideResponse{Results: response.Results, EvaluateTime: timestamppb.Now()}, nil
}

func (s service) DecideObjects(stream pb.DecisionService_DecideObjectsServer) error {
	request := &pb.DecideObjectsRequest{}
	for {
		part, err := stream.Recv()
		if err == io.EOF {
			break
		} else if err != nil {
			return err
		}
		proto.Merge(request, part)
	}
	s.fake.mutex.Lock()
	description := s.fake.description
	s.fake.mutex.Unlock()

	// The client names what it has reduced for in every call but the one that asks for it.
	reduced := len(request.ReducedFor) > 0
	response := &pb.DecideObjectsResponse{
		NeedsMoreFields: reduced && description != nil && !slices.Contains(request.ReducedFor, description.Id),
	}
	if reduced && !response.NeedsMoreFields {
		var err error
		if response, err = s.fake.answer(request); err != nil {
			return err
		}
	}
	if request.DescribeInput || response.NeedsMoreFields {
		response.InputDescription = description
	}
	if response.EvaluateTime == nil {
		response.EvaluateTime = cmp.Or(request.Now, timestamppb.Now())
	}
	return stream.Send(response)
}
