package act

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"kverdict.dev/clients/go/kverdict"
	"kverdict.dev/clients/go/kverdictv1"
)

var nodeKind = schema.GroupVersionKind{Version: "v1", Kind: "Node"}

// Evidence is what a decision needs of a cluster.
type Evidence struct {
	// Objects are for [kverdict.Client.DecideObjects]. A Doubt among them stands for each kind that
	// could not be listed.
	Objects []runtime.Object
	// NodesComplete is for its Query: every Node was listed, after everything else.
	NodesComplete bool
	// Doubts say what could not be listed, and why.
	Doubts []string

	inputIDs []string
	listed   map[schema.GroupKind]schema.GroupVersionKind
	byPlace  map[place]map[string]*object // By name.
}

type place struct {
	kind      schema.GroupKind
	namespace string
}

type objectKey struct {
	kind            schema.GroupKind
	namespace, name string
}

// List reads from the API server every kind that kverdict says the decision needs: subjects first,
// Nodes last, and every page. A kind that is not served has no objects. If a kind of subject cannot
// be listed that is an error, and for any other kind a doubt.
func (a *Actor) List(ctx context.Context, scope Scope) (*Evidence, error) {
	return a.gather(ctx, scope, fromAPIServer)
}

// Kinds returns the kinds that the decision needs and that are served, for a controller to watch.
// Those that objects name, such as an external remediation request's, are not among them.
func (a *Actor) Kinds(ctx context.Context, decision kverdictv1.Decision) ([]schema.GroupVersionKind, error) {
	needed, err := a.needs(ctx, decision)
	if err != nil {
		return nil, err
	}
	var kinds []schema.GroupVersionKind
	served := newCatalog(a.cluster)
	for _, each := range slices.Concat(needed.subjects, needed.companions) {
		kind, err := served.find(ctx, groupKindOf(each))
		if err != nil {
			return nil, err
		}
		if !kind.Empty() {
			kinds = append(kinds, kind)
		}
	}
	if needed.nodes {
		kinds = append(kinds, nodeKind)
	}
	return kinds, nil
}

type needs struct {
	inputIDs             []string
	subjects, companions []*kverdictv1.InputKind
	nodes                bool
}

func (a *Actor) needs(ctx context.Context, decision kverdictv1.Decision) (needs, error) {
	input, err := a.decider.Input(ctx)
	if err != nil {
		return needs{}, err
	}
	if len(input.Kinds()) == 0 {
		return needs{}, fmt.Errorf("%w: the server does not say what it reads; upgrade it from 0.1", ErrRefused)
	}
	needed := needs{inputIDs: input.IDs()}
	for _, kind := range input.Kinds() {
		switch {
		case kind.Resource == "" || !slices.Contains(kind.NeededBy, decision.String()):
		case kind.Group == "events.k8s.io": // The core group serves the same Events.
		case groupKindOf(kind) == nodeKind.GroupKind():
			needed.nodes = true
		case slices.Contains(kind.SubjectOf, decision.String()):
			needed.subjects = append(needed.subjects, kind)
		default:
			needed.companions = append(needed.companions, kind)
		}
	}
	if len(needed.subjects) == 0 {
		return needs{}, fmt.Errorf("the server knows no subject of %s", decision)
	}
	return needed, nil
}

func (a *Actor) gather(ctx context.Context, scope Scope, from source) (*Evidence, error) {
	needed, err := a.needs(ctx, scope.Decision)
	if err != nil {
		return nil, err
	}
	e := &Evidence{
		inputIDs: needed.inputIDs,
		listed:   map[schema.GroupKind]schema.GroupVersionKind{},
		byPlace:  map[place]map[string]*object{},
	}
	served := newCatalog(a.cluster)
	for _, kind := range needed.subjects {
		// As a doubt, this would look like a cluster with nothing to decide.
		if err := e.add(ctx, served, kind, scope.Namespace, from); err != nil {
			return nil, err
		}
	}
	referenced, err := a.referencedBy(ctx, e.Objects, scope.Decision)
	if err != nil {
		return nil, err
	}
	namespace := scope.Namespace
	if scope.Decision == kverdictv1.Decision_DECISION_MCM_REPLICAS {
		namespace = "" // A Shoot's companions are in its control plane's namespace.
	}
	for _, kind := range needed.companions {
		e.addOrDoubt(ctx, served, kind, namespace, from)
	}
	for _, kind := range referenced {
		if kind.Group != "" { // No reference may lead to Secrets or the like.
			e.addOrDoubt(ctx, served, kind, scope.Namespace, fromAPIServer)
		}
	}
	// Last, so that a Node that joined between two lists does not look deleted.
	if needed.nodes {
		e.NodesComplete = e.addOrDoubt(ctx, newCatalog(a.nodes), &kverdictv1.InputKind{Kind: nodeKind.Kind}, "", from)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return e, nil
}

func (a *Actor) referencedBy(
	ctx context.Context, subjects []runtime.Object, decision kverdictv1.Decision,
) ([]*kverdictv1.InputKind, error) {
	query := kverdict.Query{DescribeInput: true, Decisions: []kverdictv1.Decision{decision}}
	answer, err := a.decider.DecideObjects(ctx, query, subjects...)
	if err != nil {
		return nil, err
	}
	return answer.ReferencedKinds, nil
}

func (e *Evidence) add(
	ctx context.Context, served *catalog, wanted *kverdictv1.InputKind, namespace string, from source,
) error {
	name := groupKindOf(wanted)
	if _, done := e.listed[name]; done {
		return nil
	}
	if !wanted.Namespaced {
		namespace = ""
	}
	kind, err := served.find(ctx, name)
	var items []object
	if err == nil && !kind.Empty() {
		items, err = served.cluster.list(ctx, kind, namespace, from)
	}
	if err != nil {
		return fmt.Errorf("%s could not be listed: %w", name, err)
	}
	e.listed[name] = kind
	for i := range items {
		item := &items[i]
		e.Objects = append(e.Objects, item)
		at := place{name, item.GetNamespace()}
		if e.byPlace[at] == nil {
			e.byPlace[at] = map[string]*object{}
		}
		e.byPlace[at][item.GetName()] = item
	}
	return nil
}

func (e *Evidence) addOrDoubt(
	ctx context.Context, served *catalog, wanted *kverdictv1.InputKind, namespace string, from source,
) (listed bool) {
	err := e.add(ctx, served, wanted, namespace, from)
	if err == nil {
		return true
	}
	e.Doubts = append(e.Doubts, err.Error())
	e.Objects = append(e.Objects, &object{Object: map[string]any{
		"apiVersion": "kverdict.dev/v1", "kind": "Doubt",
		"spec": map[string]any{
			"group": wanted.Group, "kind": wanted.Kind, "reason": err.Error(),
			"remedy": "Let the controller list that kind, or bring its API back.",
		},
	}})
	return false
}

// has says whether the kind is served, and was listed to its end.
func (e *Evidence) has(kind schema.GroupKind) bool {
	return !e.listed[kind].Empty()
}

// all returns the listed objects by name.
func (e *Evidence) all(kind schema.GroupKind, namespace string) map[string]*object {
	return e.byPlace[place{kind, namespace}]
}

// find returns nil if no such object was listed.
func (e *Evidence) find(kind schema.GroupKind, namespace, name string) *object {
	return e.all(kind, namespace)[name]
}

// judged gives the listed objects that a result vouches for.
type judged map[objectKey]*object

func (v Verdict) judged() judged {
	objects := judged{}
	for _, version := range v.Versions() {
		kind := schema.FromAPIVersionAndKind(version.ApiVersion, version.Kind).GroupKind()
		o := v.evidence.find(kind, version.Namespace, version.Name)
		if o != nil && version.Uid != "" && version.ResourceVersion != "" &&
			string(o.GetUID()) == version.Uid && o.GetResourceVersion() == version.ResourceVersion {
			objects[objectKey{kind, version.Namespace, version.Name}] = o
		}
	}
	return objects
}

func (j judged) require(kind schema.GroupKind, namespace, name string) (*object, error) {
	if o := j[objectKey{kind, namespace, name}]; o != nil {
		return o, nil
	}
	return nil, fmt.Errorf("%w: the result lacks the version of %s %s/%s that was listed",
		ErrRefused, kind.Kind, namespace, name)
}

func (j judged) subject(v Verdict) (*object, error) {
	s := v.Subject()
	return j.require(schema.FromAPIVersionAndKind(s.ApiVersion, s.Kind).GroupKind(), s.Namespace, s.Name)
}

func groupKindOf(kind *kverdictv1.InputKind) schema.GroupKind {
	return schema.GroupKind{Group: kind.Group, Kind: kind.Kind}
}
