package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"kverdict.dev/clients/go/kverdict"
	pb "kverdict.dev/clients/go/kverdictv1"
)

var errWrong = errors.New("wrong answer")

// A question is a call whose answer is known from how it was built.
type question struct {
	method   string
	code     codes.Code
	outcomes []outcome // What it adds to kverdict_decisions_total.
	ask      func(context.Context, *caller) error
}

type outcome struct{ decision, outcome string }

// The mix: of every hundred calls, 90 are the four typed ones, 5 invalid, 3 batches and 2 dumps.
// Each has its own `now`, which is echoed, so that an answer to another call is noticed.
var questions = func() (all []question) {
	typed := []func(int) item{remediationItem, mcmItem, phaseItem, restrictionsItem}
	for i := range 1000 {
		switch n := i % 100; {
		case n%20 == 7:
			all = append(all, invalidQuestion())
		case n%33 == 10:
			all = append(all, batchQuestion(remediationItem(i), mcmItem(i), phaseItem(i), restrictionsItem(i)))
		case n%50 == 21:
			all = append(all, dumpQuestion(i))
		default:
			all = append(all, typed[i%4](i/4).question)
		}
	}
	return all
}()

// An item is a typed question, which can also be part of a batch.
type item struct {
	question
	request *pb.DecisionRequest
	check   func(kverdict.Result) error
}

type response interface{ GetEvaluateTime() *timestamppb.Timestamp }

func newItem[Request any, Response response](
	method string, counted outcome, now *timestamppb.Timestamp, request Request, wrapped *pb.DecisionRequest,
	call func(*kverdict.Client, context.Context, Request) (Response, error),
	unwrap func(kverdict.Result) (Response, error), isRight func(Response) bool,
) item {
	verify := func(got Response, err error) error {
		if err == nil && (got.GetEvaluateTime().GetSeconds() != now.Seconds || !isRight(got)) {
			return fmt.Errorf("%w: %v to %v", errWrong, got, request)
		}
		return err
	}
	ask := func(ctx context.Context, c *caller) error { return verify(call(c.Client, ctx, request)) }
	return item{
		question{method, codes.OK, []outcome{counted}, ask}, wrapped,
		func(result kverdict.Result) error { return verify(unwrap(result)) },
	}
}

func timeOf(i int) *timestamppb.Timestamp {
	return timestamppb.New(time.Date(2026, 3, 10, 12, 0, i, 0, time.UTC))
}

// Ten machines, of which up to four may be unhealthy.
func remediationItem(i int) item {
	unhealthy := i % 7
	request := &pb.EvaluateRemediationRequest{
		Now: timeOf(i), Dialect: pb.RemediationDialect_REMEDIATION_DIALECT_CLUSTER_API,
		Cluster: &pb.RemediationCluster{ControlPlaneInitialized: true, InfrastructureReady: true},
		Policy: &pb.RemediationPolicy{MaxUnhealthy: "40%", NodeChecks: []*pb.RemediationCheck{
			{Type: "Ready", Status: "False", Timeout: durationpb.New(5 * time.Minute)},
		}},
	}
	for m := range 10 {
		request.Machines = append(request.Machines, &pb.RemediationMachine{
			Name: fmt.Sprint("worker-", m), Owned: true, NodeState: pb.NodeState_NODE_STATE_PRESENT,
			NodeConditions: []*pb.RemediationObservedCondition{
				{Type: "Ready", Status: pick(m < unhealthy, "False", "True"), LastTransitionTime: timeOf(-3600)},
			},
		})
	}
	allowed := unhealthy <= 4
	return newItem("EvaluateRemediation", outcome{"remediation", pick(allowed, "allowed", "blocked")},
		request.Now, request, &pb.DecisionRequest{Request: &pb.DecisionRequest_Remediation{Remediation: request}},
		(*kverdict.Client).EvaluateRemediation, kverdict.Result.Remediation,
		func(got *pb.EvaluateRemediationResponse) bool {
			for m, machine := range got.Machines {
				if marked := machine.Action == pb.RemediationAction_REMEDIATION_ACTION_MARK_FOR_OWNER; marked != (allowed && m < unhealthy) {
					return false
				}
			}
			return got.GetAllowed() == allowed && len(got.Machines) == 10
		})
}

// A Shoot that was created hibernated, with one machine or none.
func mcmItem(i int) item {
	machines := int32(i % 2)
	request := &pb.ComputeMcmReplicasRequest{
		Now: timeOf(i), HibernationEnabled: true, LastOperationType: pb.ShootOperation_SHOOT_OPERATION_CREATE,
		Machines: &pb.ShootMachines{DeploymentReplicas: machines},
	}
	return newItem("ComputeMcmReplicas", outcome{"mcm_replicas", pick(machines > 0, "scaled_up", "scaled_down")},
		request.Now, request, &pb.DecisionRequest{Request: &pb.DecisionRequest_McmReplicas{McmReplicas: request}},
		(*kverdict.Client).ComputeMcmReplicas, kverdict.Result.McmReplicas,
		func(got *pb.ComputeMcmReplicasResponse) bool { return got.Replicas != nil && *got.Replicas == machines })
}

// A Machine with an instance, which has joined or not.
func phaseItem(i int) item {
	joined := i%2 == 0
	request := &pb.DeriveMachinePhaseRequest{
		Now: timeOf(i), ProviderId: "aws:///z/i-1", NodeName: pick(joined, "node", ""),
		Dialect: &pb.DeriveMachinePhaseRequest_Openshift{Openshift: &pb.OpenShiftPhaseFacts{}},
	}
	return newItem("DeriveMachinePhase", outcome{"machine_phase", pick(joined, "running", "provisioned")},
		request.Now, request, &pb.DecisionRequest{Request: &pb.DecisionRequest_MachinePhase{MachinePhase: request}},
		(*kverdict.Client).DeriveMachinePhase, kverdict.Result.MachinePhase,
		func(got *pb.DeriveMachinePhaseResponse) bool {
			return got.PhaseName == pick(joined, "Running", "Provisioned")
		})
}

// A JVM whose heap holds its memory request up.
func restrictionsItem(i int) item {
	heap := 513 + 2*(i%250)
	request := &pb.ExplainRestrictionsRequest{
		Now: timeOf(i), Kind: pb.WorkloadKind_WORKLOAD_KIND_DEPLOYMENT,
		Containers: []*pb.WorkloadContainer{{
			Name: "app", Args: []string{fmt.Sprintf("-Xmx%dm", heap)},
			Resources:   &pb.WorkloadContainer_Resources{Requests: map[string]string{"memory": "2Gi"}},
			Recommended: &pb.ResourceValues{MemoryRequest: "256Mi"},
		}},
	}
	want := fmt.Sprintf("%dMi", heap)
	return newItem("ExplainRestrictions", outcome{"restrictions", "not_enabled"},
		request.Now, request, &pb.DecisionRequest{Request: &pb.DecisionRequest_Restrictions{Restrictions: request}},
		(*kverdict.Client).ExplainRestrictions, kverdict.Result.Restrictions,
		func(got *pb.ExplainRestrictionsResponse) bool {
			return len(got.Containers) == 1 && got.Containers[0].GetEffective().GetMemoryRequest() == want
		})
}

func invalidQuestion() question {
	ask := func(ctx context.Context, c *caller) error {
		got, err := c.EvaluateRemediation(ctx, &pb.EvaluateRemediationRequest{})
		switch status.Code(err) {
		case codes.OK:
			return fmt.Errorf("%w: %v to an empty request", errWrong, got)
		case codes.InvalidArgument:
			if failure := (*kverdict.CallError)(nil); errors.As(err, &failure) && failure.Field != "" {
				return nil
			}
			return fmt.Errorf("%w: no field in the details of %v", errWrong, err)
		}
		return err
	}
	return question{"EvaluateRemediation", codes.InvalidArgument, []outcome{{"remediation", "error"}}, ask}
}

func batchQuestion(items ...item) question {
	batch := question{method: "BatchDecide"}
	var requests []*pb.DecisionRequest
	for _, item := range items {
		requests = append(requests, item.request)
		batch.outcomes = append(batch.outcomes, item.outcomes...)
	}
	batch.ask = func(ctx context.Context, c *caller) error {
		results, err := c.BatchDecide(ctx, requests...)
		for i, result := range results {
			err = errors.Join(err, items[i].check(result))
		}
		return err
	}
	return batch
}

func dumpQuestion(i int) question {
	ask := func(ctx context.Context, c *caller) error {
		phase, err := c.phaseOf(ctx, i)
		if err == nil && phase != "Running" {
			return fmt.Errorf("%w: %q about %s", errWrong, phase, machineName(i))
		}
		return err
	}
	return question{"DecideObjects", codes.OK, []outcome{{"machine_phase", "running"}}, ask}
}

func machineName(i int) string {
	return fmt.Sprintf("worker-%07d", i)
}

func runningMachine(i int, userData string) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "machine.openshift.io/v1beta1", "kind": "Machine",
		"metadata": map[string]any{"namespace": "fleet", "name": machineName(i)},
		"spec": map[string]any{
			"providerID":   "aws:///z/" + machineName(i),
			"providerSpec": map[string]any{"value": map[string]any{"userData": userData}},
		},
		"status": map[string]any{"phase": "Running", "nodeRef": map[string]any{"name": machineName(i)}},
	}}
}

func pick[T any](condition bool, ifTrue, ifFalse T) T {
	if condition {
		return ifTrue
	}
	return ifFalse
}
