package fleet

import (
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"kverdict.dev/clients/go/kverdict"
	pb "kverdict.dev/clients/go/kverdictv1"
	"kverdict.dev/exporter/internal/kube"
	"kverdict.dev/exporter/internal/series"
)

const (
	// Objects name these kinds, so whoever writes objects could otherwise start any number of watches.
	mostReferencedKinds = 32
	// For the lists that a decision makes itself, which keep a worker from other scopes.
	listTimeout = 20 * time.Second
)

// tracked is what is remembered of a scope.
type tracked struct {
	// Guarded by Fleet.mu.
	report  report
	touched bool

	// Only for the worker that has the scope.
	families     family
	referenced   []plannedKind
	decided      outline   // Of the evidence that was last asked about.
	due          time.Time // When to ask again although nothing has changed.
	drains       drains
	drainObjects []*kube.Object
	drainsListed time.Time
	logged       string
}

// Evidence with the same outline gets the same answer at the same time.
type outline struct {
	caches *caches
	digest uint64
	stale  reason
}

// visit decides a scope if that is called for. It returns when to come back, unless the scope has gone.
func (f *Fleet) visit(ctx context.Context, s scope) (time.Duration, bool) {
	f.mu.Lock()
	t, c, offline := f.scopes[s], f.caches, f.kverdict.down()
	if t != nil {
		t.touched = false
	}
	f.mu.Unlock()
	if t == nil {
		return 0, false
	}
	families := c.familiesIn(s)
	if families == 0 {
		return f.retryInterval(), !f.forget(s, t, c)
	}
	t.families = families
	e := c.gather(s, families, t.referenced)
	if offline {
		t.due = time.Time{}
		f.markStale(t, kverdictUnreachable)
		return f.Refresh, true
	}
	if e.loading {
		return f.retryInterval(), true
	}
	if t.decided.caches != c { // They were cut down for a server that read less.
		t.drains, t.drainObjects = nil, nil
	}
	trigger := "time"
	if seen := (outline{c, e.digest, e.stale}); seen != t.decided {
		trigger, t.decided = "change", seen
	} else if time.Now().Before(t.due) {
		return time.Until(t.due), true
	}
	pause, err := f.decide(ctx, s, t, c, e)
	if err != nil {
		pause = f.retryInterval()
		f.fail(ctx, s, t, err)
		f.evaluations.WithLabelValues(trigger, "error").Inc()
	} else {
		t.logged = ""
		f.evaluations.WithLabelValues(trigger, "ok").Inc()
	}
	t.due = time.Now().Add(pause)
	return pause, true
}

// forget drops a scope that has no subjects, unless they may only be out of sight.
func (f *Fleet) forget(s scope, t *tracked, c *caches) bool {
	if why := c.staleRoots(t.families); why != fresh {
		t.due = time.Time{}
		f.markStale(t, why)
		return false
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if t.touched {
		return false
	}
	delete(f.scopes, s)
	return true
}

func (f *Fleet) markStale(t *tracked, why reason) {
	f.mu.Lock()
	defer f.mu.Unlock()
	t.report.stale = why
}

func (f *Fleet) fail(ctx context.Context, s scope, t *tracked, err error) {
	switch code := status.Code(err); {
	case errors.Is(err, kverdict.ErrNeedsMoreFields): // The next probe has everything listed again.
		f.markStale(t, loading)
		return
	case code == codes.Unavailable || code == codes.DeadlineExceeded || code == codes.Canceled:
		f.markStale(t, kverdictUnreachable)
	default:
		f.markStale(t, kverdictRefused)
	}
	if ctx.Err() == nil && err.Error() != t.logged {
		t.logged = err.Error()
		f.Log.Warn("no answer", "object_namespace", s.Namespace, "cluster_name", s.Cluster, "error", err)
	}
}

// decide asks about a scope, publishes the answer, and returns for how long that holds. An answer
// that shows further objects to be worth reading is not published, and holds for no time.
func (f *Fleet) decide(ctx context.Context, s scope, t *tracked, c *caches, e *evidence) (time.Duration, error) {
	query := f.queryFor(s, c)
	lists, cancel := context.WithTimeout(ctx, listTimeout)
	query.NodesComplete = c.confirmNodes(lists, e)
	cancel()
	answer, results, err := f.ask(ctx, query, e, t.drainObjects)
	if err != nil {
		return 0, err
	}
	if t.learnKinds(answer.ReferencedKinds, c.plan) {
		return 0, nil
	}
	wanted := drainsIn(results, e)
	// Half the interval, so that each refresh lists again.
	outdated := len(wanted) > 0 && time.Since(t.drainsListed) > f.Refresh/2
	// What last held a drain still stands then.
	cutOff := e.nodesFrom == nil && e.stale != fresh
	if !cutOff && (outdated || !maps.Equal(wanted, t.drains)) {
		lists, cancel := context.WithTimeout(ctx, listTimeout)
		t.drains, t.drainObjects, t.drainsListed = wanted, c.listForDrains(lists, e.nodesFrom, wanted), time.Now()
		cancel()
		if answer, results, err = f.ask(ctx, query, e, t.drainObjects); err != nil {
			return 0, err
		}
	}
	built := series.Builder{Cluster: s.Cluster, EvaluateTime: answer.EvaluateTime, McmReplicas: e.mcmReplicas}
	// Up to a tenth early, so that the scopes drift apart.
	pause := f.Refresh - rand.N(f.Refresh/10)
	for _, result := range results {
		built.Add(result)
		if change, comes := f.nextChange(result, answer.EvaluateTime); comes {
			pause = min(pause, max(change, time.Second))
		}
	}
	f.Log.Debug("decided", "object_namespace", s.Namespace, "cluster_name", s.Cluster,
		"objects", len(e.documents), "nodes_complete", query.NodesComplete, "stale", e.stale, "next", pause.String())
	f.publish(t, built.Samples, e, results)
	return pause, nil
}

func (f *Fleet) publish(t *tracked, samples []series.Sample, e *evidence, results []*pb.DecisionResult) {
	f.mu.Lock()
	next := t.report // Only the scope's worker writes it.
	f.mu.Unlock()
	if next.stale = e.stale; e.stale == fresh {
		next.samples, next.lastFresh = samples, time.Now()
	} else {
		next.samples = series.KeepTrouble(next.samples, samples, e.gone(results))
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	t.report = next
}

func (f *Fleet) queryFor(s scope, c *caches) kverdict.Query {
	return kverdict.Query{
		Decisions: slices.DeleteFunc(slices.Clone(f.Decisions), func(decision pb.Decision) bool {
			return (decision == pb.Decision_DECISION_RESTRICTIONS) != s.workloads
		}),
		AllSubjects: true, DescribeInput: true, ReducedFor: c.input,
		StuckAfter: f.StuckAfter, DeletionStuckAfter: f.DeletionStuckAfter,
	}
}

// ask also returns the results that are the scope's own.
func (f *Fleet) ask(
	ctx context.Context, query kverdict.Query, e *evidence, more []*kube.Object,
) (*kverdict.Answer, []*pb.DecisionResult, error) {
	all := evidence{documents: slices.Clip(e.documents)}
	all.add(more...)
	answer, err := f.Kverdict.DecideObjects(ctx, query, all.documents...)
	if err != nil {
		return nil, nil, err
	}
	var results []*pb.DecisionResult
	for _, result := range answer.Results {
		if !e.borrowed[idOf(result.Subject())] {
			results = append(results, messageOf(result))
		}
	}
	return answer, results, nil
}

// messageOf undoes the client's separation of answers from errors, since both become series.
func messageOf(result kverdict.Result) *pb.DecisionResult {
	message := &pb.DecisionResult{Subject: result.Subject(), Decision: result.Decision()}
	if err := result.Err(); err != nil {
		message.Result = &pb.DecisionResult_Error{Error: &pb.Error{Code: int32(status.Code(err))}}
		return message
	}
	switch result.Decision() { // Without an error, the decision's own accessor cannot fail.
	case pb.Decision_DECISION_REMEDIATION:
		answer, _ := result.Remediation()
		message.Result = &pb.DecisionResult_Remediation{Remediation: answer}
	case pb.Decision_DECISION_MACHINE_PHASE:
		answer, _ := result.MachinePhase()
		message.Result = &pb.DecisionResult_MachinePhase{MachinePhase: answer}
	case pb.Decision_DECISION_MCM_REPLICAS:
		answer, _ := result.McmReplicas()
		message.Result = &pb.DecisionResult_McmReplicas{McmReplicas: answer}
	case pb.Decision_DECISION_RESTRICTIONS:
		answer, _ := result.Restrictions()
		message.Result = &pb.DecisionResult_Restrictions{Restrictions: answer}
	}
	return message
}

// learnKinds reports whether the scope's objects name a kind that it was not sent.
func (t *tracked) learnKinds(named []*pb.InputKind, plan []plannedKind) (news bool) {
	for _, each := range named {
		kind := schema.GroupKind{Group: each.Group, Kind: each.Kind}
		isSent := func(other plannedKind) bool { return other.GroupKind == kind && other.readBy&t.families != 0 }
		// The core group has no name, so no object can have Secrets listed.
		if nameOrNone(kind.Group) == "" || len(t.referenced) >= mostReferencedKinds ||
			slices.ContainsFunc(plan, isSent) || slices.ContainsFunc(t.referenced, isSent) {
			continue
		}
		added := plannedKind{GroupKind: kind, namespaced: each.Namespaced, readBy: t.families}
		t.referenced, news = append(t.referenced, added), true
	}
	return news
}

// nextChange returns how soon time alone is known to change a result. The refresh finds the rest.
func (f *Fleet) nextChange(result *pb.DecisionResult, now time.Time) (time.Duration, bool) {
	if change := result.GetRemediation().GetNextChange(); change != nil {
		return change.AsDuration(), true
	}
	if eligible := result.GetRestrictions().GetNextEligibleTime(); eligible != nil {
		return eligible.AsTime().Sub(now), eligible.AsTime().After(now)
	}
	phase := result.GetMachinePhase()
	if phase.GetWaitingDuration() == nil || phase.Stuck {
		return 0, false
	}
	limit := f.StuckAfter
	if phase.Phase == pb.MachinePhase_MACHINE_PHASE_DELETING {
		limit = f.DeletionStuckAfter
	}
	left := limit - phase.WaitingDuration.AsDuration()
	return left, left > 0
}
