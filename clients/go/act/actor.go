// Package act lists what a decision needs, asks kverdict, and carries out the answer.
//
// Every write is conditional on the object that was judged, and advice is never acted on. The
// package holds no rule: what to do is kverdict's answer alone.
package act

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"kverdict.dev/clients/go/kverdict"
	"kverdict.dev/clients/go/kverdictv1"
)

// Options adjust an [Actor]. The zero value acts on one cluster, and reads past every cache.
type Options struct {
	// DryRun reports what would be done, and sends the API server nothing but reads.
	DryRun bool
	// Component is the source of the Events. Empty: "kverdict".
	Component string
	// MaxAge is how long after its decision a verdict may be acted on. Zero: a minute. It must not
	// be negative.
	MaxAge time.Duration
	// WithoutHistory patches workloads even if the cluster stores no Recommendations. No limit on
	// frequency then holds, and the original values are lost.
	WithoutHistory bool
	// NodeConfig is the cluster that has the Nodes. Nil: the same cluster.
	NodeConfig *rest.Config
	// Cache, such as a manager's, lets [Actor.Decide] find without listing that a health check
	// needs no write. Nothing is ever written on its word. Nil: always list.
	Cache client.Reader
	// NodeCache is the same for the cluster of NodeConfig. Nil: its Nodes are always listed.
	NodeCache client.Reader
}

// An Actor acts on one cluster. It is safe for concurrent use.
type Actor struct {
	decider        *kverdict.Client
	cluster, nodes *cluster
	options        Options
}

// New returns an Actor for the cluster of config. It makes no request.
func New(decider *kverdict.Client, config *rest.Config, options Options) (*Actor, error) {
	if options.MaxAge < 0 {
		return nil, fmt.Errorf("MaxAge: %s is negative; leave it out for a minute", options.MaxAge)
	}
	options.Component = cmp.Or(options.Component, "kverdict")
	options.MaxAge = cmp.Or(options.MaxAge, time.Minute)
	own, err := connect(config, options.Cache)
	if err != nil {
		return nil, err
	}
	nodes := own
	if options.NodeConfig != nil {
		if nodes, err = connect(options.NodeConfig, options.NodeCache); err != nil {
			return nil, err
		}
	}
	return &Actor{decider: decider, cluster: own, nodes: nodes, options: options}, nil
}

// A Scope says which subjects to decide.
type Scope struct {
	// Decision is the question. Required.
	Decision kverdictv1.Decision
	// Namespace is that of the subjects. Empty: all.
	Namespace string
	// Names are those of the subjects. Empty: all.
	Names []string
}

// A Judgement is all that [Actor.Decide] found.
type Judgement struct {
	// Verdicts has one entry for each subject.
	Verdicts []Verdict
	// Warnings say what was odd about the input.
	Warnings []*kverdictv1.Finding
	// Doubts say what could not be listed. An answer that this could change is only advice, so
	// decide again soon.
	Doubts []string
}

// A Verdict is the result for one subject, with the objects that it was made from.
type Verdict struct {
	kverdict.Result

	evidence *Evidence
	decided  time.Time
}

// Decide lists what the decision needs, as [Actor.List] does, and asks kverdict. The extra objects,
// such as KRR's report, are sent too but never written; with any, no Node is taken as deleted
// merely because it is absent.
func (a *Actor) Decide(ctx context.Context, scope Scope, extra ...runtime.Object) (*Judgement, error) {
	if a.options.Cache != nil && scope.Decision == kverdictv1.Decision_DECISION_REMEDIATION {
		// A cache may lack a Node that has joined, or hold one that has recovered since.
		judgement, err := a.judge(ctx, scope, fromCache, extra)
		if err != nil || !slices.ContainsFunc(judgement.Verdicts, needsWrite) {
			return judgement, err
		}
	}
	return a.judge(ctx, scope, fromAPIServer, extra)
}

func (a *Actor) judge(ctx context.Context, scope Scope, from source, extra []runtime.Object) (*Judgement, error) {
	for range 3 {
		evidence, err := a.gather(ctx, scope, from)
		if err != nil {
			return nil, err
		}
		query := kverdict.Query{
			NodesComplete: evidence.NodesComplete && len(extra) == 0,
			Decisions:     []kverdictv1.Decision{scope.Decision},
			Names:         scope.Names,
		}
		if scope.Namespace != "" {
			query.Namespaces = []string{scope.Namespace}
		}
		answer, err := a.decider.DecideObjects(ctx, query, slices.Concat(extra, evidence.Objects)...)
		if err != nil {
			return nil, err
		}
		input, err := a.decider.Input(ctx)
		if err != nil {
			return nil, err
		}
		if !slices.Equal(input.IDs(), evidence.inputIDs) {
			continue // Another build answered, which may need kinds that were not listed.
		}
		judgement := &Judgement{Warnings: answer.Warnings, Doubts: evidence.Doubts}
		for _, result := range answer.Results {
			judgement.Verdicts = append(judgement.Verdicts, Verdict{result, evidence, time.Now()})
		}
		return judgement, nil
	}
	return nil, errors.New("kverdict keeps changing what it reads")
}
