package main

import (
	"context"
	"errors"
	"time"

	ctrl "sigs.k8s.io/controller-runtime"

	"kverdict.dev/clients/go/act"
	"kverdict.dev/clients/go/kverdictv1"
)

const remediation = kverdictv1.Decision_DECISION_REMEDIATION

type reconciler struct{ actor *act.Actor }

// Reconcile deals with all health checks of a namespace: which of them select what is kverdict's
// business.
func (r reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	judgement, err := r.actor.Decide(ctx, act.Scope{Decision: remediation, Namespace: request.Namespace})
	if err != nil {
		return ctrl.Result{}, err // Nothing has been changed, and the request is tried again.
	}
	var failures []error
	for _, doubt := range judgement.Doubts {
		failures = append(failures, errors.New(doubt))
	}
	next := time.Minute // External requests are not watched.
	for _, verdict := range judgement.Verdicts {
		log := ctrl.LoggerFrom(ctx).WithValues("check", verdict.Subject().Name, "dryRun", *dryRun)
		if err := verdict.Err(); err != nil {
			log.Error(err, "no verdict") // Only a change of an object can mend this.
			continue
		}
		report, err := r.actor.Remediate(ctx, verdict)
		failures = append(failures, err)
		for _, step := range report.Steps {
			log.Info(step.String())
		}
		if report.Withheld != "" {
			log.Info("leaving it alone", "because", report.Withheld)
		}
		if report.RequeueAfter > 0 {
			next = min(next, report.RequeueAfter)
		}
	}
	if err := errors.Join(failures...); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{RequeueAfter: next}, nil
}
