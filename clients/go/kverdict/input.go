package kverdict

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"kverdict.dev/clients/go/internal/reduce"
	pb "kverdict.dev/clients/go/kverdictv1"
)

// ErrNeedsMoreFields is the error of [Client.DecideObjects] when the server reads more than
// [Query.ReducedFor] has kept. [Client.Input] then gives one that suffices: list the objects again.
var ErrNeedsMoreFields = errors.New("kverdict: the server reads more than the objects were reduced to")

// No server has this id, so one that has been upgraded asks for its own fields.
const undescribedID = "release-0.1"

// The kinds of the core group that release 0.1 reads.
var undescribedCoreKinds = []string{"Event", "LimitRange", "Node", "Pod", "ResourceQuota"}

// A server puts all in doubt for a longer apiVersion and kind.
const maxTypeBytes = 512

var (
	wholeFields    = &pb.FieldSelection{Whole: true}
	identityFields = &pb.FieldSelection{Members: map[string]*pb.FieldSelection{"metadata": {
		Members: map[string]*pb.FieldSelection{"name": {}, "namespace": {}, "uid": {}, "resourceVersion": {}},
	}}}
	wholeObject = reduce.OfObject(wholeFields)
	identity    = reduce.OfObject(identityFields)
	// A stated doubt is no object of a cluster, so no description has it.
	doubtKind = schema.GroupKind{Group: "kverdict.dev", Kind: "Doubt"}
)

// An Input is what the servers that a client has met read of Kubernetes objects. It never changes,
// and is safe for concurrent use.
type Input struct {
	scheme       runtime.ObjectTyper
	descriptions []*pb.InputDescription // Empty: the server is of release 0.1.
	kinds        []*pb.InputKind
	selections   map[schema.GroupKind]*reduce.Selection
	others       *reduce.Selection
}

// Input returns what the server reads. It asks once and keeps the answer, which widens when a call
// meets a server that reads more. A server of release 0.1, which does not say, is asked each time.
func (c *Client) Input(ctx context.Context) (*Input, error) {
	if known := c.input.Load(); known != nil && len(known.descriptions) > 0 {
		return known, nil
	}
	answer, err := c.call(ctx, split(&pb.DecideObjectsRequest{DescribeInput: true}, nil))
	if err != nil {
		return nil, err
	}
	return c.learn(answer.description)
}

// learn adds to what is known, so that a mix of releases behind one name is served by one Input.
func (c *Client) learn(description *pb.InputDescription) (*Input, error) {
	for {
		known := c.input.Load()
		var descriptions []*pb.InputDescription
		if known != nil {
			if description == nil || slices.Contains(known.IDs(), description.Id) {
				return known, nil
			}
			descriptions = slices.Clone(known.descriptions)
		}
		if description != nil {
			if description.Id == "" || len(description.Kinds) == 0 {
				return nil, asCallError(status.Error(codes.Internal, "kverdict: the input description is empty"))
			}
			descriptions = append(descriptions, description)
		}
		if wider := newInput(c.scheme, descriptions); c.input.CompareAndSwap(known, wider) {
			return wider, nil
		}
	}
}

func newInput(scheme runtime.ObjectTyper, descriptions []*pb.InputDescription) *Input {
	in := &Input{scheme, descriptions, mergeKinds(descriptions), map[schema.GroupKind]*reduce.Selection{}, nil}
	in.selections[doubtKind] = wholeObject
	if len(descriptions) == 0 {
		in.others = wholeObject
		for _, kind := range undescribedCoreKinds {
			in.selections[schema.GroupKind{Kind: kind}] = in.others
		}
		return in
	}
	selection := func(kind schema.GroupKind) *reduce.Selection {
		sources := []*pb.FieldSelection{identityFields}
		for _, description := range descriptions {
			if i := indexOf(description.Kinds, kind); i >= 0 {
				sources = append(sources, description.Kinds[i].Fields)
			} else if kind.Group != "" {
				sources = append(sources, description.OtherFields)
			}
		}
		return reduce.OfObject(sources...)
	}
	for _, kind := range in.kinds {
		in.selections[groupKind(kind)] = selection(groupKind(kind))
	}
	in.others = selection(schema.GroupKind{Group: "*"})
	return in
}

func mergeKinds(descriptions []*pb.InputDescription) (kinds []*pb.InputKind) {
	joined := func(a, b []string) []string {
		return append(a, slices.DeleteFunc(slices.Clone(b), func(s string) bool { return slices.Contains(a, s) })...)
	}
	for _, description := range descriptions {
		for _, kind := range description.Kinds {
			if i := indexOf(kinds, groupKind(kind)); i >= 0 {
				kinds[i].NeededBy = joined(kinds[i].NeededBy, kind.NeededBy)
				kinds[i].SubjectOf = joined(kinds[i].SubjectOf, kind.SubjectOf)
				continue
			}
			kinds = append(kinds, proto.Clone(kind).(*pb.InputKind))
			kinds[len(kinds)-1].Fields = nil
		}
	}
	place := func(kind *pb.InputKind) int {
		if groupKind(kind) == (schema.GroupKind{Kind: "Node"}) {
			return 2
		}
		return 1 - min(1, len(kind.SubjectOf))
	}
	slices.SortStableFunc(kinds, func(a, b *pb.InputKind) int { return place(a) - place(b) })
	return kinds
}

func groupKind(kind *pb.InputKind) schema.GroupKind {
	return schema.GroupKind{Group: kind.Group, Kind: kind.Kind}
}

func indexOf(kinds []*pb.InputKind, wanted schema.GroupKind) int {
	return slices.IndexFunc(kinds, func(kind *pb.InputKind) bool { return groupKind(kind) == wanted })
}

// Kinds returns the kinds that are read, in an order in which they are safe to list: subjects, their
// companions, and Nodes last. Their Fields are unset; [Input.Reduce] applies those. It is empty for
// a server of release 0.1.
func (in *Input) Kinds() []*pb.InputKind {
	kinds := make([]*pb.InputKind, len(in.kinds))
	for i, kind := range in.kinds {
		kinds[i] = proto.Clone(kind).(*pb.InputKind)
	}
	return kinds
}

// IDs returns the ids of the descriptions that it covers, as a request's reduced_for takes them.
func (in *Input) IDs() []string {
	if len(in.descriptions) == 0 {
		return []string{undescribedID}
	}
	ids := make([]string, len(in.descriptions))
	for i, description := range in.descriptions {
		ids[i] = description.Id
	}
	return ids
}

// Reduce returns a copy of one object with only the fields that are read, and its name, namespace,
// uid and resourceVersion. Never write the copy to a cluster. To decide about it, set
// [Query.ReducedFor].
func (in *Input) Reduce(object runtime.Object) (*unstructured.Unstructured, error) {
	kind, err := kindOf(in.scheme, object, schema.GroupVersionKind{})
	if err == nil && meta.IsListType(object) {
		err = errors.New("a list must be reduced item by item")
	}
	if err == nil {
		err = checkSendable(object, kind)
	}
	if err != nil {
		return nil, fmt.Errorf("kverdict: %w", err)
	}
	selection := in.selectionOf(kind.GroupKind())
	if selection == nil {
		selection = identity
	}
	content, err := in.copy(object, kind, selection)
	if err != nil {
		return nil, fmt.Errorf("kverdict: a %s: %w", kind.Kind, err)
	}
	return &unstructured.Unstructured{Object: content}, nil
}

// Transform is [Input.Reduce] as the transform of an informer of unstructured objects. Anything
// else, such as a tombstone or a typed object, is returned as it is.
func (in *Input) Transform(value any) (any, error) {
	if object, ok := value.(*unstructured.Unstructured); ok {
		return in.Reduce(object)
	}
	return value, nil
}

// selectionOf returns nil if nothing is read of the kind.
func (in *Input) selectionOf(kind schema.GroupKind) *reduce.Selection {
	if selection := in.selections[kind]; selection != nil || kind.Group == "" {
		return selection
	}
	return in.others
}

// isMisspelt reports whether a server must see an unread kind to raise a doubt: left out quietly, a
// "node" would look like a deleted Node.
func (in *Input) isMisspelt(kind schema.GroupVersionKind) bool {
	for read := range in.selections {
		if read.Group == "" && strings.EqualFold(read.Kind, kind.Kind) {
			return true
		}
	}
	return len(kind.Version)+len(kind.Kind) > maxTypeBytes
}

func (in *Input) copy(
	object runtime.Object, kind schema.GroupVersionKind, selection *reduce.Selection,
) (map[string]any, error) {
	copied, err := selection.Copy(contentOf(object))
	if err != nil {
		return nil, err
	}
	content, ok := copied.(map[string]any)
	if !ok {
		return nil, fmt.Errorf("a %T is no JSON object", object)
	}
	if len(in.descriptions) == 0 {
		reduce.ScrubAnywhere(content)
	}
	content["apiVersion"], content["kind"] = kind.ToAPIVersionAndKind()
	return content, nil
}

func contentOf(object runtime.Object) any {
	if content, ok := object.(runtime.Unstructured); ok {
		return content.UnstructuredContent()
	}
	return object
}

func checkSendable(object runtime.Object, kind schema.GroupVersionKind) error {
	if _, partial := object.(*metav1.PartialObjectMetadata); partial {
		// A Machine sent this way would look as if it had never joined, and be remediated.
		return errors.New("PartialObjectMetadata would read as an empty spec and status; pass the whole object")
	}
	if kind.Group == "" && kind.Kind == "Secret" {
		return ErrSecret
	}
	return nil
}
