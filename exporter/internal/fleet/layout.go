package fleet

import (
	"encoding/json"
	"hash/maphash"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"

	"kverdict.dev/clients/go/kverdict"
	"kverdict.dev/exporter/internal/kube"
)

// This file says where objects belong. What is read of them, and what follows, is the server's to say.

const (
	clusterAPIGroup = "cluster.x-k8s.io"
	clusterNameKey  = "cluster.x-k8s.io/cluster-name"
)

var (
	nodeKind        = schema.GroupKind{Kind: "Node"}
	eventKind       = schema.GroupKind{Kind: "Event"}
	deploymentKind  = schema.GroupKind{Group: "apps", Kind: "Deployment"}
	clusterKind     = schema.GroupKind{Group: clusterAPIGroup, Kind: "Cluster"}
	shootKind       = schema.GroupKind{Group: "core.gardener.cloud", Kind: "Shoot"}
	seedClusterKind = schema.GroupKind{Group: "extensions.gardener.cloud", Kind: "Cluster"}
)

// The kinds that bring only the further subjects of `all_subjects`, which no description marks.
var furtherRoots = []schema.GroupKind{
	clusterKind,
	{Group: "machine.openshift.io", Kind: "MachineSet"},
	{Group: "machine.sapcloud.io", Kind: "Machine"},
}

// A family is a set of APIs whose objects are judged together. Values can be or-ed.
type family int

const (
	clusterAPI family = 1 << iota
	openShift
	gardener
	workloads
)

// familyOf returns 0 for a group that several share.
func familyOf(group string) family {
	switch {
	case group == clusterAPIGroup || strings.HasSuffix(group, "."+clusterAPIGroup):
		return clusterAPI
	case group == "machine.openshift.io" || group == "certificates.k8s.io":
		return openShift
	case group == "machine.sapcloud.io" || strings.HasSuffix(group, ".gardener.cloud"):
		return gardener
	}
	return 0
}

// A scope is what one call decides: a cluster's machines, those of a namespace that name no cluster,
// or a namespace's workloads.
type scope struct {
	kube.Place
	workloads bool
}

func (s scope) labels() []string {
	if s.workloads {
		return []string{s.Namespace, s.Cluster, "workloads"}
	}
	return []string{s.Namespace, s.Cluster, "machines"}
}

func (s scope) mayRead(place kube.Place) bool {
	return place.Namespace == "" || place.Namespace == s.Namespace && (place.Cluster == "" || place.Cluster == s.Cluster)
}

var digestSeed = maphash.MakeSeed()

func reducerFor(input *kverdict.Input) kube.Reducer {
	return func(whole *unstructured.Unstructured) (*kube.Object, error) {
		reduced, err := input.Reduce(whole)
		if err != nil {
			return nil, err
		}
		reduced.SetResourceVersion("")
		text, err := json.Marshal(reduced.Object)
		if err != nil {
			return nil, err
		}
		about := textAt(whole, "status", "nodeRef", "name")
		if whole.GroupVersionKind().GroupKind() == eventKind {
			about = textAt(whole, "involvedObject", "name")
		}
		return &kube.Object{
			NamespacedName: types.NamespacedName{Namespace: whole.GetNamespace(), Name: whole.GetName()},
			Place:          placeOf(whole),
			JSON:           text,
			Digest:         maphash.Bytes(digestSeed, text),
			About:          about,
			ProviderID:     textAt(whole, "spec", "providerID"),
		}, nil
	}
}

func placeOf(object *unstructured.Unstructured) kube.Place {
	kind, namespace := object.GroupVersionKind().GroupKind(), object.GetNamespace()
	switch {
	case kind == nodeKind:
		cluster := textAt(object, "metadata", "annotations", clusterNameKey)
		if cluster == "" {
			return kube.Place{}
		}
		home := textAt(object, "metadata", "annotations", "cluster.x-k8s.io/cluster-namespace")
		return kube.Place{Namespace: home, Cluster: cluster}
	case familyOf(kind.Group) == clusterAPI:
		return kube.Place{Namespace: namespace, Cluster: nameOrNone(clusterOf(object))}
	case familyOf(kind.Group) == gardener:
		// A Shoot's technical id is the name of its Cluster, and the namespace of its control plane.
		id := namespace
		if kind == shootKind {
			id = nameOrNone(textAt(object, "status", "technicalID"))
		} else if kind == seedClusterKind {
			id = object.GetName()
		}
		if id != "" {
			return kube.Place{Namespace: id, Cluster: id}
		}
	}
	return kube.Place{Namespace: namespace}
}

// clusterOf returns "" for an object that several Cluster API clusters may use.
func clusterOf(object *unstructured.Unstructured) string {
	kind := object.GroupVersionKind().GroupKind()
	if kind == clusterKind {
		return object.GetName()
	}
	if strings.HasSuffix(kind.Kind, "Template") || slices.Contains([]string{"ClusterClass", "MachineDrainRule"}, kind.Kind) {
		return ""
	}
	// A provider's spec.clusterName may be the cloud's name for it.
	if name := textAt(object, "spec", "clusterName"); name != "" && kind.Group == clusterAPIGroup {
		return name
	}
	if name := textAt(object, "metadata", "labels", clusterNameKey); name != "" {
		return name
	}
	for _, owner := range object.GetOwnerReferences() {
		if schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind).GroupKind() == clusterKind {
			return owner.Name
		}
	}
	return ""
}

// nameOrNone keeps what is no object's name out of labels and paths.
func nameOrNone(text string) string {
	if len(validation.IsDNS1123Subdomain(text)) > 0 {
		return ""
	}
	return text
}

func textAt(object *unstructured.Unstructured, path ...string) string {
	text, _, _ := unstructured.NestedString(object.Object, path...)
	return text
}
