package kverdict

import (
	"errors"
	"fmt"
	"path"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"kverdict.dev/clients/go/kverdictv1"
)

// ErrNotDecided is in the error of a [Result] that lacks the decision asked of it: the object was
// not a subject, a filter left it out, or it is the subject of another decision.
var ErrNotDecided = errors.New("kverdict: not decided")

// An ItemError says why one item of a batch, or one subject of a dump, has no answer.
type ItemError struct {
	// Subject is nil in a batch.
	Subject *kverdictv1.Subject
	// Code is InvalidArgument for a bad fact, and FailedPrecondition for missing evidence.
	Code codes.Code
	// Message says what is wrong, starting with Field.
	Message string
	// Field is the path of the bad field. Empty: no single field is at fault.
	Field string
	// Remedy says how to supply missing evidence. Empty: Message says all.
	Remedy string

	// A slice of commands here would stop programs from comparing these structs.
	sent *kverdictv1.Error
}

// Commands are those among the lines of Remedy, for a person to read and then run.
func (e *ItemError) Commands() []*kverdictv1.Command {
	return e.sent.GetCommands()
}

func (e *ItemError) Error() string {
	return fmt.Sprintf("kverdict: %s: %s: %s", describe(e.Subject), e.Code, e.Message)
}

// GRPCStatus lets [status.Code] read an item's error as it reads a call's.
func (e *ItemError) GRPCStatus() *status.Status {
	return status.New(e.Code, e.Message)
}

// A Result is the outcome for one item of a batch or one subject of a dump. Its decision comes only
// together with an error, so that a failure cannot be read as "0 replicas".
type Result struct {
	message *kverdictv1.DecisionResult
	err     error
}

// Subject is the object that was decided about. It is nil in a batch.
func (r Result) Subject() *kverdictv1.Subject {
	return r.message.GetSubject()
}

// Decision is the question that was asked, also when it failed.
func (r Result) Decision() kverdictv1.Decision {
	return r.message.GetDecision()
}

// Versions are the uid and resourceVersion that were judged: the subject's, and then those of each
// other object that the decision may have a caller write. Make a write conditional on them. It is
// empty in a batch, with an error, and from a server of release 0.1.
func (r Result) Versions() []*kverdictv1.ObjectVersion {
	return r.message.GetVersions()
}

// Err is nil if there is a decision, and an [*ItemError] if the server could not make it.
func (r Result) Err() error {
	if r.err != nil {
		return r.err
	}
	if e := r.message.GetError(); e != nil {
		failure := &ItemError{r.Subject(), codes.Code(e.Code), e.Message, e.Field, e.Remedy, nil}
		if len(e.Commands) > 0 { // Otherwise it equals one that a caller has built.
			failure.sent = e
		}
		return failure
	}
	if r.message.GetResult() == nil {
		return fmt.Errorf("%w: %s", ErrNotDecided, describe(r.Subject()))
	}
	return nil
}

// Remediation returns the decision about a MachineHealthCheck.
func (r Result) Remediation() (*kverdictv1.EvaluateRemediationResponse, error) {
	return decided(r, r.message.GetRemediation())
}

// McmReplicas returns the decision about a Shoot.
func (r Result) McmReplicas() (*kverdictv1.ComputeMcmReplicasResponse, error) {
	return decided(r, r.message.GetMcmReplicas())
}

// MachinePhase returns the decision about a Machine.
func (r Result) MachinePhase() (*kverdictv1.DeriveMachinePhaseResponse, error) {
	return decided(r, r.message.GetMachinePhase())
}

// Restrictions returns the decision about a workload.
func (r Result) Restrictions() (*kverdictv1.ExplainRestrictionsResponse, error) {
	return decided(r, r.message.GetRestrictions())
}

// PolicyReview returns the review of a health check, a topology or a pool.
func (r Result) PolicyReview() (*kverdictv1.PolicyReview, error) {
	return decided(r, r.message.GetPolicyReview())
}

func decided[Response any](r Result, response *Response) (*Response, error) {
	if err := r.Err(); err != nil {
		return nil, err
	}
	if response == nil {
		return nil, fmt.Errorf("%w: %s has a %s instead", ErrNotDecided, describe(r.Subject()), r.Decision())
	}
	return response, nil
}

func appendResults(results []Result, messages []*kverdictv1.DecisionResult) []Result {
	for _, message := range messages {
		results = append(results, Result{message: message})
	}
	return results
}

func describe(subject *kverdictv1.Subject) string {
	if subject == nil {
		return "item"
	}
	return fmt.Sprintf("%s %.256q", subject.Kind, path.Join(subject.Namespace, subject.Name))
}
