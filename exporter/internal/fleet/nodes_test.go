package fleet

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"

	"kverdict.dev/exporter/internal/kube"
)

func named(name string) *kube.Object {
	return &kube.Object{NamespacedName: types.NamespacedName{Name: name}}
}

// No real API server lets a test hold one watch back, so a stub answers here.
func TestANodeThatTheCacheLacksIsNotTakenAsDeleted(t *testing.T) {
	for _, each := range []struct {
		node      string
		complete  bool
		documents int
		stale     reason
	}{
		{node: "cached", complete: true, stale: fresh},
		{node: "just-joined", complete: true, documents: 1, stale: fresh},
		{node: "deleted", complete: true, stale: fresh},
		{node: "unknown", documents: 1, stale: clusterUnreachable}, // The document is a doubt.
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch r.FormValue("fieldSelector") {
			case "metadata.name=just-joined":
				fmt.Fprint(w, `{"items": [{"metadata": {"name": "just-joined"}}]}`)
			case "metadata.name=deleted":
				fmt.Fprint(w, `{"items": []}`)
			default:
				w.WriteHeader(http.StatusServiceUnavailable)
			}
		}))
		defer server.Close()
		client, err := kube.NewClient(&rest.Config{Host: server.URL})
		if err != nil {
			t.Fatal(err)
		}
		c := &caches{
			fleet:  New(Settings{Log: slog.New(slog.DiscardHandler)}),
			reduce: func(node *unstructured.Unstructured) (*kube.Object, error) { return named(node.GetName()), nil },
		}
		e := &evidence{
			machines: []*kube.Object{{About: each.node}, {}}, nodes: []*kube.Object{named("cached")},
			nodesFrom: &source{client: client}, stale: fresh,
		}
		complete := c.confirmNodes(t.Context(), e)
		if complete != each.complete || len(e.documents) != each.documents || e.stale != each.stale {
			t.Errorf("%s: complete %v, %d documents, stale %s", each.node, complete, len(e.documents), e.stale)
		}
	}
}

func TestAnotherClustersNodeOfTheSameNameIsNoSignOfSelfManagement(t *testing.T) {
	for _, each := range []struct {
		machineID, nodeID, nodeCluster string
		want                           bool
	}{
		{machineID: "example:///a", nodeID: "example:///a", want: true},
		{machineID: "example:///a", nodeID: "example:///b"},
		{machineID: "example:///a"},
		{machineID: "example:///a", nodeCluster: "harbor", want: true},
		{want: true},
	} {
		node := named("ip-10-0-0-1")
		node.ProviderID, node.Place.Cluster = each.nodeID, each.nodeCluster
		if runsOn([]*kube.Object{{About: node.Name, ProviderID: each.machineID}}, []*kube.Object{node}) != each.want {
			t.Errorf("%+v does not hold", each)
		}
	}
}
