package main

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/stats"

	"kverdict.dev/clients/go/internal/testserver"
	"kverdict.dev/clients/go/kverdict"
)

// traffic is a steady stream of questions, in order. It ends at the first failed or wrong call.
type traffic struct {
	started, answered atomic.Int64
	stopped           atomic.Bool
	failure           atomic.Pointer[error]
	callers           sync.WaitGroup
}

// startTraffic makes at most limit calls.
func startTraffic(ctx context.Context, client *caller, callers int, limit int64) *traffic {
	t := &traffic{}
	for range callers {
		t.callers.Go(func() {
			for !t.stopped.Load() && t.err() == nil {
				n := t.started.Add(1) - 1
				if n >= limit {
					return
				}
				q := questions[n%int64(len(questions))]
				if err := q.ask(ctx, client); err != nil {
					failure := fmt.Errorf("call %d, %s: %w", n, q.method, err)
					t.failure.CompareAndSwap(nil, &failure)
					return
				}
				t.answered.Add(1)
			}
		})
	}
	return t
}

func (t *traffic) err() error {
	if failure := t.failure.Load(); failure != nil {
		return *failure
	}
	return nil
}

// await waits until total calls have been answered. It gives up after a minute without any.
func (t *traffic) await(total int64) error {
	for seen := t.answered.Load(); seen < total; seen = t.answered.Load() {
		progressed := func() (bool, error) { return t.answered.Load() > seen, t.err() }
		if err := testserver.Await("answers", progressed); err != nil {
			return err
		}
		time.Sleep(20 * time.Millisecond)
	}
	return t.err()
}

func (t *traffic) awaitMore(calls int64) error {
	return t.await(t.answered.Load() + calls)
}

// stop lets the calls in flight finish.
func (t *traffic) stop() error {
	t.stopped.Store(true)
	t.callers.Wait()
	return t.err()
}

// A watcher counts what the client hides: its connections, and the attempts that it made.
type watcher struct {
	connections, attempts atomic.Int64
}

func (w *watcher) option() kverdict.Option {
	return kverdict.WithDialOptions(grpc.WithStatsHandler(w))
}

func (w *watcher) HandleRPC(_ context.Context, event stats.RPCStats) {
	if _, began := event.(*stats.Begin); began {
		w.attempts.Add(1)
	}
}

func (w *watcher) HandleConn(_ context.Context, event stats.ConnStats) {
	if _, began := event.(*stats.ConnBegin); began {
		w.connections.Add(1)
	}
}

func (*watcher) TagRPC(ctx context.Context, _ *stats.RPCTagInfo) context.Context { return ctx }

func (*watcher) TagConn(ctx context.Context, _ *stats.ConnTagInfo) context.Context { return ctx }

// withTraffic runs disturb under a steady load, and reports on the calls made meanwhile.
func withTraffic(ctx context.Context, client *caller, w *watcher, disturb func(*traffic) error) error {
	const callers, mostCalls = 32, 20_000_000
	attemptsBefore := w.attempts.Load()
	t := startTraffic(ctx, client, callers, mostCalls)
	if err := errors.Join(disturb(t), t.stop()); err != nil {
		return err
	}
	fmt.Printf("  %d calls, all answered rightly; %d retries\n",
		t.answered.Load(), w.attempts.Load()-attemptsBefore-t.answered.Load())
	return nil
}
