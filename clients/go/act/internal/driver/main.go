// Driver lets tests/e2e/acting change a cluster between a decision and the act. It decides and
// prints a line of JSON, waits for a line, and then acts and prints another.
package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"log"
	"os"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"

	"kverdict.dev/clients/go/act"
	"kverdict.dev/clients/go/kverdict"
	"kverdict.dev/clients/go/kverdictv1"
)

func main() {
	var options act.Options
	var scope act.Scope
	api, server, decision := flag.String("api", "", ""), flag.String("server", "", ""), flag.Int("decision", 0, "")
	flag.StringVar(&scope.Namespace, "namespace", "", "")
	flag.BoolVar(&options.DryRun, "dry-run", false, "")
	flag.BoolVar(&options.WithoutHistory, "without-history", false, "")
	flag.DurationVar(&options.MaxAge, "max-age", 0, "")
	flag.Func("node-api", "", func(host string) error {
		options.NodeConfig = &rest.Config{Host: host, QPS: -1}
		return nil
	})
	var extra []runtime.Object
	flag.Func("extra", "", func(document string) error {
		extra = append(extra, &runtime.Unknown{Raw: []byte(document)})
		return nil
	})
	flag.Parse()
	scope.Decision = kverdictv1.Decision(*decision)

	decider, err := kverdict.New(*server)
	check(err)
	actor, err := act.New(decider, &rest.Config{Host: *api, QPS: -1}, options)
	check(err)
	ctx, out := context.Background(), json.NewEncoder(os.Stdout)
	judgement, err := actor.Decide(ctx, scope, extra...)
	if err != nil {
		check(out.Encode(withError(map[string]any{}, err)))
		return
	}
	doubts := append([]string{}, judgement.Doubts...)
	check(out.Encode(map[string]any{"doubts": doubts, "rules": rulesBySubject(judgement.Verdicts)}))
	if !bufio.NewScanner(os.Stdin).Scan() {
		return
	}

	carryOut := actor.Resize
	if scope.Decision == kverdictv1.Decision_DECISION_REMEDIATION {
		carryOut = actor.Remediate
	}
	outcomes := []any{}
	for _, verdict := range judgement.Verdicts {
		report, err := carryOut(ctx, verdict)
		steps := []string{}
		for _, step := range report.Steps {
			steps = append(steps, step.String())
		}
		outcomes = append(outcomes, withError(map[string]any{
			"steps": steps, "withheld": report.Withheld, "requeue_after": report.RequeueAfter.Seconds(),
		}, err))
	}
	check(out.Encode(outcomes))
}

// rulesBySubject is for the decisions that no helper carries out.
func rulesBySubject(verdicts []act.Verdict) map[string][]string {
	rules := map[string][]string{}
	for _, verdict := range verdicts {
		var answer interface {
			GetDecidedBy() string
			GetFindings() []*kverdictv1.Finding
		}
		if replicas, err := verdict.McmReplicas(); err == nil {
			answer = replicas
		} else if phase, err := verdict.MachinePhase(); err == nil {
			answer = phase
		} else {
			continue
		}
		fired := []string{answer.GetDecidedBy()}
		for _, finding := range answer.GetFindings() {
			fired = append(fired, finding.GetRule())
		}
		rules[verdict.Subject().GetName()] = fired
	}
	return rules
}

func withError(outcome map[string]any, err error) map[string]any {
	switch {
	case err == nil:
		return outcome
	case errors.Is(err, act.ErrStale):
		outcome["error"] = "stale"
	case errors.Is(err, act.ErrRefused):
		outcome["error"] = "refused"
	default:
		outcome["error"] = "failed"
	}
	outcome["message"] = err.Error()
	return outcome
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
