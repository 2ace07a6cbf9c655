package kverdict

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
)

func TestItemsStayInTheirListsOnlyWhenSomeListIsNotWhole(t *testing.T) {
	list := func(kind, token string) runtime.Object {
		l := &unstructured.UnstructuredList{Object: map[string]any{"apiVersion": "v1", "kind": kind}}
		l.SetResourceVersion("7")
		l.SetContinue(token)
		l.Items = []unstructured.Unstructured{{Object: map[string]any{"apiVersion": "v1", "kind": "Node"}}}
		return l
	}
	const node = `{"apiVersion":"v1","kind":"Node"}`
	const opening = `{"apiVersion":"v1","kind":"NodeList","metadata":{"resourceVersion":"7"`
	for want, lists := range map[string][]runtime.Object{
		node + node: {list("NodeList", ""), list("NodeList", noContinue)},
		opening + `,"continue":"next"},"items":[` + node + `]}` + opening + `},"items":[` + node + `]}`: {
			list("NodeList", "next"), list("NodeList", ""),
		},
		`{"apiVersion":"v1","metadata":{"resourceVersion":"7"},"items":[` + node + `]}`: {list("", "")},
	} {
		documents, err := encode(runtime.NewScheme(), lists)
		if got := strings.Join(documents, ""); err != nil || got != want {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	}
}
