package kube

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
)

// listNames answers each continue token with its page. One that has none is redirected.
func listNames(t *testing.T, pages map[string]string) (names []string, err error) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if page, known := pages[r.FormValue("continue")]; known {
			fmt.Fprint(w, page)
		} else {
			http.Redirect(w, r, "?continue=elsewhere", http.StatusFound)
		}
	}))
	defer server.Close()
	client, err := NewClient(&rest.Config{Host: server.URL})
	if err != nil {
		t.Fatal(err)
	}
	nodes := Resource{GroupVersionKind: schema.GroupVersionKind{Version: "v1", Kind: "Node"}, Plural: "nodes"}
	_, err = client.List(t.Context(), nodes, Selection{}, func(node *unstructured.Unstructured) error {
		names = append(names, node.GetKind()+" "+node.GetName())
		return nil
	})
	return names, err
}

func TestAListHasEveryPage(t *testing.T) {
	names, err := listNames(t, map[string]string{
		"":  `{"kind": "NodeList", "metadata": {"continue": "2"}, "items": [{"metadata": {"name": "a"}}]}`,
		"2": `{"items": null, "metadata": {"continue": "3"}}`,
		"3": `{"items": [{"metadata": {"name": "b"}}], "metadata": {}}`,
	})
	if err != nil || !slices.Equal(names, []string{"Node a", "Node b"}) {
		t.Errorf("got %v, %v", names, err)
	}
}

func TestADamagedListIsNeverAShortOne(t *testing.T) {
	const page = `{"items": [{"metadata": {"name": "a"}}], "metadata": {}}`
	damaged := []string{`{}`, `[]`, `[{}]`, `<html>`, `{"items": 3}`, `{"items": {}}`}
	for length := range len(page) {
		damaged = append(damaged, page[:length])
	}
	for _, text := range damaged {
		if _, err := listNames(t, map[string]string{"": text}); err == nil {
			t.Errorf("%q was taken for a list", text)
		}
	}
}

func TestARedirectIsNotFollowed(t *testing.T) {
	if _, err := listNames(t, map[string]string{"elsewhere": `{"items": []}`}); err == nil {
		t.Error("it was followed")
	}
}
