package kverdict

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"kverdict.dev/clients/go/internal/testserver"
	pb "kverdict.dev/clients/go/kverdictv1"
)

var ctx = context.Background()

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("got %v, want %v", got, want)
	}
}

func serve(t *testing.T, flags ...string) *testserver.Server {
	t.Helper()
	server, err := testserver.Start(flags...)
	check(t, err)
	t.Cleanup(server.Kill)
	return server
}

func connect(t *testing.T, target string, options ...Option) *Client {
	t.Helper()
	client, err := New(target, options...)
	check(t, err)
	t.Cleanup(func() { client.Close() })
	return client
}

// runningMachines returns about 1 KiB of JSON for each Machine, and gets a long answer too.
func runningMachines(t *testing.T, count int) *unstructured.UnstructuredList {
	list := &unstructured.UnstructuredList{}
	for i := range count {
		list.Items = append(list.Items, *parse(t, fmt.Sprintf(`{
			"apiVersion": "machine.openshift.io/v1beta1", "kind": "Machine",
			"metadata": {"namespace": "fleet", "name": "m-%05[1]d-%[2]s"},
			"spec": {"providerID": "aws:///z/i-%[1]d-%[2]s%[2]s%[2]s"}, "status": {"nodeRef": {"name": "n-%[1]d-%[2]s"}}}`,
			i, strings.Repeat("ab", 100))))
	}
	return list
}

func TestAllSixCallsWithARestartBeforeEach(t *testing.T) {
	server := serve(t)
	client := connect(t, server.Address)
	for name, call := range map[string]func(*testing.T, *Client){
		"EvaluateRemediation": askRemediation, "ComputeMcmReplicas": askReplicas, "DeriveMachinePhase": askPhase,
		"ExplainRestrictions": askRestrictions, "BatchDecide": askBatch, "DecideObjects": askLargeDump,
	} {
		t.Run(name, func(t *testing.T) {
			askReplicas(t, client) // So that the restart breaks a connection.
			check(t, server.Stop())
			check(t, server.Restart())
			call(t, client)
		})
	}
}

func askRemediation(t *testing.T, client *Client) {
	got, err := client.EvaluateRemediation(ctx, &pb.EvaluateRemediationRequest{
		Policy: &pb.RemediationPolicy{MaxUnhealthy: "40%"}, Counts: &pb.RemediationCounts{Total: 10, Unhealthy: 3},
	})
	check(t, err)
	expect(t, got.Status.RemediationsAllowed, 1)
	got, err = client.EvaluateRemediation(ctx, &pb.EvaluateRemediationRequest{})
	expect(t, status.Code(err), codes.InvalidArgument)
	expect(t, got, nil)
	var callErr *CallError
	expect(t, errors.As(err, &callErr), true)
	expect(t, callErr.Field, "policy")
	expect(t, err.Error(), callErr.Unwrap().Error())
}

func askReplicas(t *testing.T, client *Client) {
	t.Helper()
	got, err := client.ComputeMcmReplicas(ctx, &pb.ComputeMcmReplicasRequest{})
	check(t, err)
	expect(t, got.GetReplicas(), 1)
}

func askPhase(t *testing.T, client *Client) {
	got, err := client.DeriveMachinePhase(ctx, &pb.DeriveMachinePhaseRequest{
		Dialect:    &pb.DeriveMachinePhaseRequest_Openshift{Openshift: &pb.OpenShiftPhaseFacts{}},
		ProviderId: "aws:///z/i-1",
	})
	check(t, err)
	expect(t, got.PhaseName, "Provisioned")
}

func askRestrictions(t *testing.T, client *Client) {
	got, err := client.ExplainRestrictions(ctx, &pb.ExplainRestrictionsRequest{
		Kind: pb.WorkloadKind_WORKLOAD_KIND_DEPLOYMENT,
		Containers: []*pb.WorkloadContainer{{
			Name: "app", Args: []string{"-Xmx1g"},
			Resources:   &pb.WorkloadContainer_Resources{Requests: map[string]string{"memory": "2Gi"}},
			Recommended: &pb.ResourceValues{MemoryRequest: "512Mi"},
		}},
	})
	check(t, err)
	expect(t, got.Containers[0].Effective.MemoryRequest, "1Gi")
}

func askBatch(t *testing.T, client *Client) {
	item := func(deployment *pb.McmDeployment) *pb.DecisionRequest {
		return &pb.DecisionRequest{Request: &pb.DecisionRequest_McmReplicas{
			McmReplicas: &pb.ComputeMcmReplicasRequest{Deployment: deployment},
		}}
	}
	results, err := client.BatchDecide(ctx, item(nil), item(&pb.McmDeployment{}))
	check(t, err)
	good, err := results[0].McmReplicas()
	check(t, err)
	expect(t, good.GetReplicas(), 1)
	_, err = results[0].Remediation()
	expect(t, errors.Is(err, ErrNotDecided), true)

	bad, err := results[1].McmReplicas()
	expect(t, bad, nil)
	expect(t, status.Code(err), codes.InvalidArgument)
	var itemErr *ItemError
	expect(t, errors.As(err, &itemErr), true)
	expect(t, itemErr.Field, "deployment.replicas")
}

func askLargeDump(t *testing.T, client *Client) {
	machines := runningMachines(t, 8000)
	orphan := parse(t, `{"apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "MachineHealthCheck",
		"metadata": {"namespace": "fleet", "name": "orphan"},
		"spec": {"clusterName": "absent", "selector": {"matchLabels": {"pool": "a"}}}}`)
	documents, err := encode(client.scheme, []runtime.Object{machines})
	check(t, err)
	expect(t, len(strings.Join(documents, "")) > 8<<20, true)

	now := time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC)
	answer, err := client.DecideObjects(ctx, Query{Now: now}, orphan, machines)
	check(t, err)
	expect(t, answer.EvaluateTime, now)
	expect(t, len(answer.Results), len(machines.Items)+1)
	for i, machine := range machines.Items {
		expect(t, answer.Results[i].Subject().Name, machine.GetName())
		phase, err := answer.For(&machine).MachinePhase()
		check(t, err)
		expect(t, phase.PhaseName, "Running")
	}
	verdict, err := answer.For(orphan).Remediation()
	expect(t, verdict, nil)
	expect(t, status.Code(err), codes.FailedPrecondition)
	expect(t, strings.Contains(err.Error(), `MachineHealthCheck "fleet/orphan"`), true)
}

func TestQuerySelectsSubjectsAndTheRestAreNotDecided(t *testing.T) {
	client := connect(t, serve(t).Address, WithScheme(coreScheme(t)))
	machines := runningMachines(t, 2)
	first, second := &machines.Items[0], &machines.Items[1]
	node := &typed[nodeSpec]{ObjectMeta: metav1.ObjectMeta{Name: "n"}}
	for _, row := range []struct {
		query   Query
		results int
	}{
		{Query{Names: []string{first.GetName()}}, 1},
		{Query{Namespaces: []string{"other"}}, 0},
		{Query{Decisions: []pb.Decision{pb.Decision_DECISION_MCM_REPLICAS}}, 0},
	} {
		answer, err := client.DecideObjects(ctx, row.query, machines, node)
		check(t, err)
		expect(t, len(answer.Results), row.results)
		for _, result := range []Result{answer.For(second), answer.For(node), answer.For(nil), answer.For(machines), {}} {
			_, err := result.MachinePhase()
			expect(t, errors.Is(err, ErrNotDecided), true)
		}
	}
}

func TestWarningsAreReturned(t *testing.T) {
	before := &runningMachines(t, 1).Items[0]
	after := before.DeepCopy()
	delete(after.Object, "status")
	answer, err := connect(t, serve(t).Address).DecideObjects(ctx, Query{}, before, after)
	check(t, err)
	expect(t, len(answer.Warnings), 1)
	expect(t, strings.HasPrefix(answer.Warnings[0].Rule, "input."), true)
}

func TestARefusalWhileSendingKeepsTheServersReason(t *testing.T) {
	client := connect(t, serve(t, "--max-dump-bytes", "1000000").Address)
	answer, err := client.DecideObjects(ctx, Query{}, runningMachines(t, 16000))
	expect(t, answer, nil)
	expect(t, status.Code(err), codes.ResourceExhausted)
	expect(t, strings.Contains(err.Error(), "max-dump-bytes"), true)
}

func TestADumpThatLostAMessageIsNotDecided(t *testing.T) {
	client := connect(t, serve(t).Address)
	documents, err := encode(client.scheme, []runtime.Object{runningMachines(t, 2000)})
	check(t, err)
	requests := split(&pb.DecideObjectsRequest{}, documents)
	expect(t, len(requests), 3)
	for _, rest := range [][]*pb.DecideObjectsRequest{requests[1:], requests[:2]} {
		_, _, err := client.exchange(ctx, rest)
		expect(t, status.Code(err), codes.DataLoss)
	}
}
