package kube

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
)

// A stub stands in for metrics-server, as a custom resource can always be watched.
func TestAKindThatCannotBeWatchedIsPolled(t *testing.T) {
	var pod atomic.Value // The one Pod's name. Empty: the API is down.
	pod.Store("a")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch name := pod.Load(); {
		case r.URL.Path == "/apis/metrics.k8s.io":
			fmt.Fprint(w, `{"preferredVersion": {"version": "v1beta1"}}`)
		case name == "" || r.FormValue("watch") != "":
			w.WriteHeader(http.StatusServiceUnavailable)
		case r.URL.Path == "/apis/metrics.k8s.io/v1beta1":
			fmt.Fprint(w, `{"resources": [{"name": "pods", "kind": "PodMetrics", "verbs": ["get", "list"]}]}`)
		default:
			fmt.Fprintf(w, `{"items": [{"metadata": {"name": %q}}]}`, name)
		}
	}))
	t.Cleanup(server.Close)
	client, err := NewClient(&rest.Config{Host: server.URL})
	if err != nil {
		t.Fatal(err)
	}
	changed := make(chan struct{}, 100)
	store := NewStore(func(Place) { changed <- struct{}{} })
	informer := Informer{
		Client: client, Kind: schema.GroupKind{Group: "metrics.k8s.io", Kind: "PodMetrics"}, Store: store,
		Retry: time.Millisecond, Poll: time.Millisecond, Log: slog.New(slog.DiscardHandler),
		Reduce: func(whole *unstructured.Unstructured) (*Object, error) {
			return &Object{NamespacedName: types.NamespacedName{Name: whole.GetName()}}, nil
		},
	}
	go informer.Run(t.Context())
	for _, step := range []struct {
		served, cached string
		state          State
	}{{"a", "a", Current}, {"", "a", Broken}, {"b", "b", Current}} {
		pod.Store(step.served)
		for {
			state, _ := store.State()
			if all := store.All(); state == step.state && len(all) == 1 && all[0].Name == step.cached {
				break
			}
			select {
			case <-changed:
			case <-time.After(time.Minute):
				t.Fatalf("never reached %+v", step)
			}
		}
	}
}
