package fleet

import (
	"context"
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/fields"

	"kverdict.dev/exporter/internal/kube"
)

// Past this many, one list of all Nodes is cheaper than a request for each.
const mostNodesAskedFor = 20

var nodeResource = kube.Resource{GroupVersionKind: nodeKind.WithVersion("v1"), Plural: "nodes"}

func (c *caches) addNodes(e *evidence, s scope, families family, kind plannedKind) {
	own := c.of(kind)
	if families != clusterAPI {
		e.weigh(kind, own)
		e.setNodes(own, own.All)
		return
	}
	// A cluster that manages itself has its Nodes here. They name it, or no cluster yet.
	places := []kube.Place{{}}
	if s.Cluster != "" {
		places = append(places, s.Place, kube.Place{Cluster: s.Cluster})
	}
	candidates := func() []*kube.Object { return own.In(places...) }
	state, _ := own.State()
	switch {
	case state == kube.Loading:
		e.loading = true
	case runsOn(e.machines, candidates()):
		e.weigh(kind, own)
		e.setNodes(own, candidates)
	case c.fleet.WorkloadClusters && s.Cluster != "":
		// Until a Machine has joined there may be no API server, and no Node is missed.
		if slices.ContainsFunc(e.machines, func(machine *kube.Object) bool { return machine.About != "" }) {
			e.addWorkloadNodes(c.nodesOf(s.Place))
		} else if len(e.machines) > 0 {
			e.addFirstNodes(c.nodesOf(s.Place))
		}
	default:
		e.weigh(kind, own)
	}
}

// runsOn is not deceived by another cluster's Node of the same name. Cluster API links a Machine to
// its Node by the provider ID, so a Node without one counts only if it names the cluster.
func runsOn(machines, nodes []*kube.Object) bool {
	byName := make(map[string]*kube.Object, len(nodes))
	for _, node := range nodes {
		byName[node.Name] = node
	}
	return slices.ContainsFunc(machines, func(machine *kube.Object) bool {
		node := byName[machine.About]
		return node != nil && (machine.ProviderID == "" || node.ProviderID == machine.ProviderID ||
			node.ProviderID == "" && node.Place.Cluster != "")
	})
}

func (e *evidence) addWorkloadNodes(from *source) {
	switch state, problem := from.State(); state {
	case kube.Current:
	case kube.Loading:
		e.loading = true
	default:
		e.add(doubtAbout(nodeKind))
		e.stale = clusterUnreachable
		if errors.Is(problem, kube.ErrRefused) {
			e.stale = kubeconfigRefused
		}
	}
	e.setNodes(from, from.All)
}

// addFirstNodes adds those that have registered before any Machine names one, if they can be read.
func (e *evidence) addFirstNodes(from *source) {
	if state, _ := from.State(); state == kube.Current {
		e.setNodes(from, from.All)
	}
}

func (e *evidence) setNodes(from *source, read func() []*kube.Object) {
	if state, _ := from.State(); state == kube.Current {
		e.nodesFrom = from
	}
	e.nodes = read()
	e.add(e.nodes...)
}

// confirmNodes reports whether every Node that a Machine names is in the evidence, or is really gone.
// The Nodes' cache may lag behind the Machines', so the API server is asked for those that it lacks.
func (c *caches) confirmNodes(ctx context.Context, e *evidence) bool {
	if e.nodesFrom == nil || len(e.machines) == 0 {
		return false
	}
	absent := map[string]bool{}
	for _, machine := range e.machines {
		absent[machine.About] = true
	}
	delete(absent, "")
	for _, node := range e.nodes {
		delete(absent, node.Name)
	}
	var selections []kube.Selection
	for name := range absent {
		selections = append(selections, kube.Selection{Fields: fields.OneTermEqualSelector("metadata.name", name).String()})
	}
	if len(selections) > mostNodesAskedFor {
		selections = []kube.Selection{{}}
	}
	for _, selection := range selections {
		found, err := c.collect(ctx, e.nodesFrom, nodeResource, selection)
		if err != nil {
			e.add(doubtAbout(nodeKind))
			e.stale = clusterUnreachable
			return false
		}
		e.add(slices.DeleteFunc(found, func(node *kube.Object) bool { return !absent[node.Name] })...)
	}
	return true
}

// collect lists from the API server behind a source, and not from its cache.
func (c *caches) collect(
	ctx context.Context, beside *source, resource kube.Resource, selection kube.Selection,
) ([]*kube.Object, error) {
	client := beside.api()
	if client == nil {
		return nil, errors.New("the connection has been dropped")
	}
	objects, _, err := client.Collect(ctx, resource, selection, c.reduce)
	if err != nil {
		c.fleet.Log.Warn("cannot list a kind", "kind", resource.GroupKind().String(), "error", err)
	}
	return objects, err
}
