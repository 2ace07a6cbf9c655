package fleet

import (
	"context"
	"maps"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"kverdict.dev/clients/go/kverdict"
	"kverdict.dev/exporter/internal/kube"
)

// caches holds objects as one description of the server's input cuts them down. A kind or a workload
// cluster is watched from when a scope first asks for it until none has for a while.
type caches struct {
	fleet  *Fleet
	ctx    context.Context
	stop   context.CancelFunc
	input  *kverdict.Input
	plan   []plannedKind
	reduce kube.Reducer

	mu       sync.Mutex
	kinds    map[schema.GroupKind]*source
	clusters map[kube.Place]*source
}

// A source is a store, and the API server that fills it.
type source struct {
	*kube.Store
	stop     context.CancelFunc
	lastUsed time.Time // Guarded by caches.mu.

	mu     sync.Mutex
	client *kube.Client // Nil while a workload cluster has no usable kubeconfig.
}

func (s *source) api() *kube.Client {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.client
}

func newCaches(ctx context.Context, fleet *Fleet, input *kverdict.Input) *caches {
	ctx, stop := context.WithCancel(ctx)
	return &caches{
		fleet: fleet, ctx: ctx, stop: stop, input: input,
		plan: planFor(input.Kinds(), fleet.Decisions), reduce: reducerFor(input),
		kinds: map[schema.GroupKind]*source{}, clusters: map[kube.Place]*source{},
	}
}

// of returns the own cluster's objects of a kind.
func (c *caches) of(kind plannedKind) *source {
	c.mu.Lock()
	defer c.mu.Unlock()
	found := c.kinds[kind.GroupKind]
	if found == nil {
		ctx, stop := context.WithCancel(c.ctx)
		found = &source{Store: kube.NewStore(c.listenerFor(kind)), stop: stop, client: c.fleet.Cluster}
		c.kinds[kind.GroupKind] = found
		informer := c.informer(c.fleet.Cluster, kind.GroupKind, found.Store)
		// Dozens of watches renewed more often would use up the rate limit, and this server is probed.
		informer.Renew = max(informer.Renew, time.Minute)
		if kind.GroupKind == eventKind {
			informer.Selection.Fields = "involvedObject.kind=Machine"
		}
		go informer.Run(ctx)
	}
	found.lastUsed = time.Now()
	return found
}

func (c *caches) listenerFor(kind plannedKind) func(kube.Place) {
	return func(place kube.Place) {
		if kind.rootOf != 0 && place.Namespace != "" {
			c.fleet.touch(scope{place, kind.rootOf == workloads})
		}
		if kind.GroupKind == nodeKind {
			place = kube.Place{} // OpenShift and workloads read it, whichever cluster it names.
		}
		c.fleet.touchReaders(place)
	}
}

// nodesOf returns the Nodes of a Cluster API workload cluster.
func (c *caches) nodesOf(cluster kube.Place) *source {
	c.mu.Lock()
	defer c.mu.Unlock()
	found := c.clusters[cluster]
	if found == nil {
		ctx, stop := context.WithCancel(c.ctx)
		changed := func(kube.Place) { c.fleet.touch(scope{Place: cluster}) }
		found = &source{Store: kube.NewStore(changed), stop: stop}
		c.clusters[cluster] = found
		go (&connection{caches: c, cluster: cluster, nodes: found}).run(ctx)
	}
	found.lastUsed = time.Now()
	return found
}

func (c *caches) informer(client *kube.Client, kind schema.GroupKind, store *kube.Store) *kube.Informer {
	return &kube.Informer{
		Client: client, Kind: kind, Reduce: c.reduce, Store: store,
		Retry: c.fleet.retryInterval(), Poll: c.fleet.Refresh, Renew: c.fleet.Refresh, Log: c.fleet.Log,
	}
}

// tend watches the kinds that bring subjects, and lets go of what no scope has asked for lately.
func (c *caches) tend() {
	for _, kind := range c.plan {
		if kind.rootOf != 0 {
			c.of(kind)
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	dropUnused(c.kinds, c.fleet.patience())
	dropUnused(c.clusters, c.fleet.patience())
}

func dropUnused[Key comparable](sources map[Key]*source, patience time.Duration) {
	for key, each := range sources {
		if time.Since(each.lastUsed) > patience {
			each.stop()
			delete(sources, key)
		}
	}
}

func (c *caches) watched() (map[schema.GroupKind]*source, map[kube.Place]*source) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return maps.Clone(c.kinds), maps.Clone(c.clusters)
}
