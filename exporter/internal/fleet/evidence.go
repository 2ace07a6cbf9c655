package fleet

import (
	"encoding/json"
	"hash/maphash"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	pb "kverdict.dev/clients/go/kverdictv1"
	"kverdict.dev/exporter/internal/kube"
	"kverdict.dev/exporter/internal/series"
)

// A reason says why a scope's series are stale.
type reason string

const (
	fresh               reason = "none"
	loading             reason = "loading"
	kverdictUnreachable reason = "kverdict_unreachable"
	kverdictRefused     reason = "kverdict_refused"
	kindUnreadable      reason = "kind_unreadable"
	clusterUnreachable  reason = "cluster_unreachable"
	kubeconfigRefused   reason = "kubeconfig_refused"
)

type objectID struct {
	schema.GroupKind
	types.NamespacedName
}

func idOf(subject *pb.Subject) objectID {
	return objectID{
		schema.FromAPIVersionAndKind(subject.GetApiVersion(), subject.GetKind()).GroupKind(),
		types.NamespacedName{Namespace: subject.GetNamespace(), Name: subject.GetName()},
	}
}

// evidence is what the caches hold for one scope.
type evidence struct {
	documents []runtime.Object
	digest    uint64 // Stands for the documents, in any order.
	loading   bool
	stale     reason

	machines    []*kube.Object
	borrowed    map[objectID]bool // Objects that another scope reports on.
	mcmReplicas *int32
	whole       map[schema.GroupKind][]*kube.Object // The scope's own, of the kinds whose caches are trusted.

	nodes     []*kube.Object
	nodesFrom *source // Set if nodes are all those of the machines' cluster, as far as a cache can tell.
}

// familiesIn returns those that have something to decide in a scope.
func (c *caches) familiesIn(s scope) (present family) {
	for _, kind := range c.plan {
		if kind.rootOf != 0 && (kind.rootOf == workloads) == s.workloads && len(c.of(kind).In(s.Place)) > 0 {
			present |= kind.rootOf
		}
	}
	return present
}

// staleRoots says why an absence of these families' subjects cannot be believed.
func (c *caches) staleRoots(families family) reason {
	for _, kind := range c.plan {
		if kind.rootOf&families == 0 {
			continue
		}
		switch state, _ := c.of(kind).State(); state {
		case kube.Loading:
			return loading
		case kube.Broken:
			return kindUnreadable
		}
	}
	return fresh
}

func (c *caches) gather(s scope, families family, referenced []plannedKind) *evidence {
	e := &evidence{stale: fresh, borrowed: map[objectID]bool{}, whole: map[schema.GroupKind][]*kube.Object{}}
	var events, nodes *plannedKind
	for _, kind := range slices.Concat(c.plan, referenced) {
		switch {
		case kind.readBy&families == 0:
		case kind.GroupKind == eventKind:
			events = &kind
		case kind.GroupKind == nodeKind:
			nodes = &kind
		default:
			e.addKind(s, kind, c.of(kind))
		}
	}
	if events != nil {
		e.addEvents(s, *events, c.of(*events))
	}
	// Nodes come last: one that joined meanwhile must not look deleted.
	if nodes != nil {
		c.addNodes(e, s, families, *nodes)
	}
	return e
}

func (e *evidence) addKind(s scope, kind plannedKind, from *source) {
	trusted := e.weigh(kind, from)
	own := from.In(s.Place)
	e.add(own...)
	if trusted {
		e.whole[kind.GroupKind] = own
	}
	if kind.Kind == "Machine" {
		e.machines = append(e.machines, own...)
	}
	var common kube.Place
	if kind.namespaced {
		common.Namespace = s.Namespace
	}
	if common == s.Place {
		return
	}
	for _, object := range from.In(common) {
		e.add(object)
		if !s.workloads {
			e.borrowed[objectID{kind.GroupKind, object.NamespacedName}] = true
		}
		if kind.GroupKind == deploymentKind && object.Name == "machine-controller-manager" {
			var deployment struct{ Spec struct{ Replicas *int32 } }
			if json.Unmarshal(object.JSON, &deployment) == nil {
				e.mcmReplicas = deployment.Spec.Replicas
			}
		}
	}
}

func (e *evidence) addEvents(s scope, kind plannedKind, from *source) {
	e.weigh(kind, from)
	names := make(map[string]bool, len(e.machines))
	for _, machine := range e.machines {
		names[machine.Name] = true
	}
	for _, event := range from.In(kube.Place{Namespace: s.Namespace}) {
		if names[event.About] {
			e.add(event)
		}
	}
}

// weigh notes what is wrong with a kind's cache. Call it before reading from that.
func (e *evidence) weigh(kind plannedKind, from *source) (trusted bool) {
	switch state, _ := from.State(); state {
	case kube.Loading:
		e.loading = true
	case kube.Broken:
		e.add(doubtAbout(kind.GroupKind))
		if kind.needed {
			e.stale = kindUnreadable
		}
	default:
		return true
	}
	return false
}

// gone knows the objects that a trusted cache lacks, and that are no subject of these results either.
func (e *evidence) gone(results []*pb.DecisionResult) series.Gone {
	present := map[objectID]bool{}
	for kind, objects := range e.whole {
		for _, object := range objects {
			present[objectID{kind, object.NamespacedName}] = true
		}
	}
	for _, result := range results {
		present[idOf(result.Subject)] = true
	}
	return func(kind schema.GroupKind, namespace, name string) bool {
		_, trusted := e.whole[kind]
		return trusted && !present[objectID{kind, types.NamespacedName{Namespace: namespace, Name: name}}]
	}
}

func (e *evidence) add(objects ...*kube.Object) {
	for _, object := range objects {
		e.documents = append(e.documents, &runtime.Unknown{Raw: object.JSON})
		e.digest += object.Digest
	}
}

// doubtAbout returns the document that tells the server that objects of a kind may be missing.
func doubtAbout(kind schema.GroupKind) *kube.Object {
	text, _ := json.Marshal(map[string]any{ // Strings always encode.
		"apiVersion": "kverdict.dev/v1", "kind": "Doubt",
		"spec": map[string]string{
			"group": kind.Group, "kind": kind.Kind,
			"reason": "the exporter cannot read " + kind.String(), "remedy": "See the exporter's log.",
		},
	})
	return &kube.Object{JSON: text, Digest: maphash.Bytes(digestSeed, text)}
}
