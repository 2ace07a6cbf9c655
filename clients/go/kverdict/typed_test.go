package kverdict

import (
	"slices"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// These stand for the types of k8s.io/api, which every user would have to download if this module's
// tests imported it. The module in ../tests has the tests with the real ones.
type typed[Spec any] struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              Spec `json:"spec"`
}

type typedList[Spec any] struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata"`
	Items           []typed[Spec] `json:"items"`
}

type (
	limitRangeSpec struct {
		Limits []string `json:"limits"`
	}
	nodeSpec   struct{}
	secretSpec struct{}
)

func (o *typed[Spec]) DeepCopyObject() runtime.Object {
	return &typed[Spec]{o.TypeMeta, *o.ObjectMeta.DeepCopy(), o.Spec}
}

func (l *typedList[Spec]) DeepCopyObject() runtime.Object {
	items := slices.Clone(l.Items)
	for i := range items {
		items[i].ObjectMeta = *items[i].ObjectMeta.DeepCopy()
	}
	return &typedList[Spec]{l.TypeMeta, l.ListMeta, items}
}

func register[Spec any](scheme *runtime.Scheme, kind string) {
	core := schema.GroupVersion{Version: "v1"}
	scheme.AddKnownTypeWithName(core.WithKind(kind), &typed[Spec]{})
	scheme.AddKnownTypeWithName(core.WithKind(kind+"List"), &typedList[Spec]{})
}

func coreScheme(t *testing.T) *runtime.Scheme {
	t.Helper()
	scheme := runtime.NewScheme()
	register[limitRangeSpec](scheme, "LimitRange")
	register[nodeSpec](scheme, "Node")
	register[secretSpec](scheme, "Secret")
	return scheme
}
