package kverdict

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"kverdict.dev/clients/go/kverdictv1"
)

// Well below a server's default limit of 4 MiB. A larger object travels alone.
const messageBytes = 1 << 20

// Each release behind one name may ask once for more fields.
const maxWidenings = 4

// A Query says what to decide among the objects. The zero value decides every subject, as of now.
// The filters select subjects; the objects that a decision consults are never filtered.
type Query struct {
	// Now is the evaluation time. Zero: the server's clock.
	Now time.Time
	// NodesComplete promises that the objects hold every Node of their cluster, so that a Machine
	// whose Node is absent is unhealthy at once. List the Nodes after the Machines, and not from a
	// cache, which may not yet hold a new Machine's Node.
	NodesComplete bool
	// Decisions are the questions to answer. Empty: all but the policy review.
	Decisions []kverdictv1.Decision
	// Namespaces are those of the subjects. Empty: all.
	Namespaces []string
	// Names are those of the subjects. Empty: all.
	Names []string
	// AllSubjects also decides the kinds that are passed over by default, such as a MachineSet that
	// is short of replicas. Later releases may add to them.
	AllSubjects bool
	// StuckAfter is how long a Machine may wait before it is stuck. Zero: an hour.
	StuckAfter time.Duration
	// DeletionStuckAfter is the same for a deletion. Zero: six hours.
	DeletionStuckAfter time.Duration
	// DescribeInput asks for [Answer.ReferencedKinds].
	DescribeInput bool
	// ReducedFor says that some of the objects have been through this Input's Reduce or Transform.
	// If the server reads more, the error is [ErrNeedsMoreFields]. Nil: all objects are whole.
	ReducedFor *Input
}

// An Answer holds all that [Client.DecideObjects] decided.
type Answer struct {
	// Results has one entry for each subject, sorted by kind, namespace, name and API version.
	Results []Result
	// Warnings say what was odd about the input.
	Warnings []*kverdictv1.Finding
	// EvaluateTime is the time that the results hold for.
	EvaluateTime time.Time
	// NamespaceTotals add up the workloads' requests, sorted by namespace.
	NamespaceTotals []*kverdictv1.NamespaceTotals
	// Totals is their sum. Nil: no workload has an answer.
	Totals *kverdictv1.RequestTotals
	// ReferencedKinds are further kinds that are read because the objects name them, such as that of
	// an external remediation request. They are given only with [Query.DescribeInput].
	ReferencedKinds []*kverdictv1.InputKind

	description     *kverdictv1.InputDescription
	needsMoreFields bool
	scheme          runtime.ObjectTyper
	bySubject       map[subjectKey]Result
}

type subjectKey struct{ apiVersion, kind, namespace, name string }

// For returns the result about an object. If there is none, its error is [ErrNotDecided].
func (a *Answer) For(object runtime.Object) Result {
	kind, err := kindOf(a.scheme, object, schema.GroupVersionKind{})
	if err != nil {
		return Result{err: fmt.Errorf("%w: %w", ErrNotDecided, err)}
	}
	named, err := meta.Accessor(object)
	if err != nil {
		return Result{err: fmt.Errorf("%w: %T: %w", ErrNotDecided, object, err)}
	}
	subject := &kverdictv1.Subject{
		ApiVersion: kind.GroupVersion().String(), Kind: kind.Kind,
		Namespace: named.GetNamespace(), Name: named.GetName(),
	}
	if result, found := a.bySubject[keyOf(subject)]; found {
		return result
	}
	return Result{message: &kverdictv1.DecisionResult{Subject: subject}}
}

// DecideObjects decides every subject among objects, which may be typed, unstructured or lists of
// either, and are not changed. Only the fields that the server reads are sent; the first call asks
// which those are. If an object is a Secret nothing is sent, and the error is [ErrSecret].
//
// KRR's report may be among them, as a [runtime.Unknown] with its JSON. Only its scans are sent.
func (c *Client) DecideObjects(ctx context.Context, query Query, objects ...runtime.Object) (*Answer, error) {
	dump, err := newDump(c.scheme, objects)
	if err != nil {
		return nil, err
	}
	input := cmp.Or(query.ReducedFor, c.input.Load())
	if input == nil {
		if input, err = c.Input(ctx); err != nil {
			return nil, err
		}
	}
	for range maxWidenings + 1 {
		documents, err := dump.documents(input)
		if err != nil {
			return nil, err
		}
		answer, err := c.call(ctx, split(query.request(input), documents))
		if err != nil {
			return nil, err
		}
		if !answer.needsMoreFields {
			c.annotate(ctx, answer.Results)
			return answer, nil
		}
		if input, err = c.learn(answer.description); err != nil {
			return nil, err
		}
		if query.ReducedFor != nil {
			return nil, ErrNeedsMoreFields
		}
	}
	return nil, asCallError(status.Error(codes.Internal, "kverdict: the server keeps asking for more fields"))
}

func (c *Client) call(ctx context.Context, requests []*kverdictv1.DecideObjectsRequest) (*Answer, error) {
	answer, header, err := c.exchange(ctx, requests)
	if cutOff(header, err) {
		answer, _, err = c.exchange(ctx, requests)
	}
	return answer, asCallError(err)
}

func (q Query) request(input *Input) *kverdictv1.DecideObjectsRequest {
	request := &kverdictv1.DecideObjectsRequest{
		NodesComplete: q.NodesComplete, Decisions: q.Decisions,
		Namespaces: q.Namespaces, Names: q.Names, AllSubjects: q.AllSubjects,
		DescribeInput: q.DescribeInput, ReducedFor: input.IDs(),
	}
	if !q.Now.IsZero() {
		request.Now = timestamppb.New(q.Now)
	}
	if q.StuckAfter != 0 {
		request.StuckAfter = durationpb.New(q.StuckAfter)
	}
	if q.DeletionStuckAfter != 0 {
		request.DeletionStuckAfter = durationpb.New(q.DeletionStuckAfter)
	}
	return request
}

// split puts the documents in first, and in further messages when that is full.
func split(first *kverdictv1.DecideObjectsRequest, documents []string) []*kverdictv1.DecideObjectsRequest {
	// With the count in every message, the server notices a lost one instead of deciding without it.
	count := proto.Int64(int64(len(documents)))
	last := first
	last.DocumentCount = count
	requests, size := []*kverdictv1.DecideObjectsRequest{last}, 0
	for _, document := range documents {
		if size > 0 && size+len(document) > messageBytes {
			last, size = &kverdictv1.DecideObjectsRequest{DocumentCount: count}, 0
			requests = append(requests, last)
		}
		last.Documents = append(last.Documents, document)
		size += len(document)
	}
	return requests
}

// exchange returns a whole answer or none, and the header if the server had begun to answer.
func (c *Client) exchange(
	ctx context.Context, requests []*kverdictv1.DecideObjectsRequest,
) (*Answer, metadata.MD, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := c.stub.DecideObjects(ctx, grpc.ForceCodec(unpooledCodec{}))
	if err != nil {
		return nil, nil, err
	}
	for _, request := range requests {
		if err := stream.Send(request); errors.Is(err, io.EOF) {
			break // The server has ended the call, and Recv says why.
		} else if err != nil {
			return nil, nil, err
		}
	}
	if err := stream.CloseSend(); err != nil {
		return nil, nil, err
	}
	answer, err := merge(c.scheme, stream.Recv)
	header, _ := stream.Header() // Its only error is the call's, which err already holds.
	return answer, header, err
}

// For a message above 32 KiB, gRPC's own codec can take a buffer of 1 MiB from its pool and clear all
// of it, which is an eighth of the client's work on a small dump.
type unpooledCodec struct{}

func (unpooledCodec) Name() string { return "proto" }

func (unpooledCodec) Marshal(message any) ([]byte, error) {
	return proto.Marshal(message.(proto.Message))
}

func (unpooledCodec) Unmarshal(data []byte, message any) error {
	return proto.Unmarshal(data, message.(proto.Message))
}

func merge(scheme runtime.ObjectTyper, receive func() (*kverdictv1.DecideObjectsResponse, error)) (*Answer, error) {
	answer := &Answer{scheme: scheme, bySubject: map[subjectKey]Result{}}
	for {
		response, err := receive()
		if err == io.EOF { // Only the bare value means success; a broken connection may wrap it.
			break
		} else if err != nil {
			return nil, err
		}
		answer.Results = appendResults(answer.Results, response.Results)
		answer.Warnings = append(answer.Warnings, response.Warnings...)
		answer.NamespaceTotals = append(answer.NamespaceTotals, response.NamespaceTotals...)
		answer.Totals = response.Totals // Only the last message has them.
		answer.description = response.InputDescription
		answer.ReferencedKinds = response.InputDescription.GetReferencedKinds()
		answer.needsMoreFields = answer.needsMoreFields || response.NeedsMoreFields
		answer.EvaluateTime = response.EvaluateTime.AsTime()
	}
	if answer.EvaluateTime.IsZero() {
		return nil, status.Error(codes.Internal, "kverdict: the call ended without a response")
	}
	for _, result := range answer.Results {
		answer.bySubject[keyOf(result.Subject())] = result
	}
	return answer, nil
}

func keyOf(s *kverdictv1.Subject) subjectKey {
	return subjectKey{s.GetApiVersion(), s.GetKind(), s.GetNamespace(), s.GetName()}
}
