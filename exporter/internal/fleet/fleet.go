// Package fleet keeps kverdict's answers about a cluster current, and shows them to Prometheus.
package fleet

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/client-go/util/workqueue"

	"kverdict.dev/clients/go/kverdict"
	pb "kverdict.dev/clients/go/kverdictv1"
	"kverdict.dev/exporter/internal/kube"
	"kverdict.dev/exporter/internal/series"
)

const (
	workers      = 4
	probeTimeout = 10 * time.Second
)

// Settings are all required, and every duration is positive.
type Settings struct {
	Kverdict  *kverdict.Client
	Cluster   *kube.Client
	Decisions []pb.Decision
	// WorkloadClusters allows reading Cluster API's kubeconfig Secrets, and the clusters behind them.
	WorkloadClusters bool
	// Debounce is how long changes are gathered, from the first one.
	Debounce time.Duration
	// Refresh is the longest time between two answers about a scope.
	Refresh                        time.Duration
	StuckAfter, DeletionStuckAfter time.Duration
	Log                            *slog.Logger
}

// A Fleet is a [prometheus.Collector].
type Fleet struct {
	Settings
	queue       workqueue.TypedDelayingInterface[scope]
	evaluations *prometheus.CounterVec

	mu                  sync.Mutex
	caches              *caches // Nil until kverdict has said what it reads.
	scopes              map[scope]*tracked
	kverdict, apiServer peer
}

type peer struct{ probed, up bool }

func (p peer) down() bool { return p.probed && !p.up }

// A report is what scrapes show of a scope.
type report struct {
	samples   []series.Sample
	stale     reason
	lastFresh time.Time
}

// New returns a fleet that shows nothing until it is run.
func New(settings Settings) *Fleet {
	return &Fleet{
		Settings:    settings,
		queue:       workqueue.NewTypedDelayingQueue[scope](),
		evaluations: newEvaluationCounter(),
		scopes:      map[scope]*tracked{},
	}
}

// Run returns when the context has ended.
func (f *Fleet) Run(ctx context.Context) {
	var running sync.WaitGroup
	for range workers {
		running.Go(func() { f.work(ctx) })
	}
	running.Go(func() { f.probe(ctx, "api_server", &f.apiServer, f.Cluster.Ping) })
	running.Go(func() { f.probe(ctx, "kverdict", &f.kverdict, f.askKverdict) })
	<-ctx.Done()
	f.queue.ShutDown()
	running.Wait()
}

// retryInterval is the pause between probes, and before trying again whatever has failed.
func (f *Fleet) retryInterval() time.Duration { return min(f.Refresh, 10*time.Second) }

// patience is a time in which every scope is certain to be looked at, unless the exporter is behind.
func (f *Fleet) patience() time.Duration { return 2*f.Refresh + time.Minute }

func (f *Fleet) work(ctx context.Context) {
	for {
		next, ended := f.queue.Get()
		if ended || ctx.Err() != nil {
			return
		}
		if pause, lasts := f.visit(ctx, next); lasts {
			f.queue.AddAfter(next, pause)
		}
		f.queue.Done(next)
	}
}

// touch has a scope looked at soon. It need not exist, and is decided only if its evidence differs.
func (f *Fleet) touch(s scope) {
	f.mu.Lock()
	if f.scopes[s] == nil {
		f.scopes[s] = &tracked{report: report{stale: loading}}
	}
	t := f.scopes[s]
	already := t.touched
	t.touched = true
	f.mu.Unlock()
	if !already {
		f.queue.AddAfter(s, f.Debounce)
	}
}

func (f *Fleet) touchReaders(place kube.Place) {
	var readers []scope
	f.mu.Lock()
	for s, t := range f.scopes {
		if !t.touched && s.mayRead(place) {
			readers = append(readers, s)
		}
	}
	f.mu.Unlock()
	for _, s := range readers {
		f.touch(s)
	}
}

func (f *Fleet) probe(ctx context.Context, name string, p *peer, ask func(context.Context) error) {
	for {
		err := ask(ctx)
		if ctx.Err() != nil {
			return
		}
		found := peer{probed: true, up: err == nil}
		f.mu.Lock()
		news := *p != found
		*p = found
		f.mu.Unlock()
		if news && err != nil {
			f.Log.Error("a peer does not answer", "peer", name, "error", err)
		} else if news {
			f.Log.Info("a peer answers", "peer", name)
			f.touchReaders(kube.Place{})
		}
		if !kube.Sleep(ctx, f.retryInterval()) {
			return
		}
	}
}

// askKverdict finds out whether the server answers, and whether the caches hold all that it reads.
func (f *Fleet) askKverdict(ctx context.Context) error {
	call, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	f.mu.Lock()
	current := f.caches
	f.mu.Unlock()
	if current != nil {
		current.tend()
		_, err := f.Kverdict.DecideObjects(call, kverdict.Query{ReducedFor: current.input})
		if err != nil && !errors.Is(err, kverdict.ErrNeedsMoreFields) {
			return err
		}
	}
	input, err := f.Kverdict.Input(call)
	if err != nil {
		return err
	}
	if len(input.Kinds()) == 0 {
		return errors.New("the server does not say what it reads; it must be newer than release 0.1")
	}
	if current != nil {
		if slices.Equal(input.IDs(), current.input.IDs()) {
			return nil
		}
		f.Log.Info("listing again, since the server reads further fields")
		current.stop()
	}
	next := newCaches(ctx, f, input)
	f.mu.Lock()
	f.caches = next
	f.mu.Unlock()
	next.tend()
	return nil
}
