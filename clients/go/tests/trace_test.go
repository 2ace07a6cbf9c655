package tests

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.opentelemetry.io/contrib/instrumentation/google.golang.org/grpc/otelgrpc"
	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/propagation"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"
	"go.opentelemetry.io/otel/trace"
	"google.golang.org/grpc"

	"kverdict.dev/clients/go/kverdict"
	pb "kverdict.dev/clients/go/kverdictv1"
)

func TestTheCallersSpanHasTheRuleAndTheServersLogHasItsTrace(t *testing.T) {
	spans := tracetest.NewSpanRecorder()
	otel.SetTracerProvider(sdk.NewTracerProvider(sdk.WithSpanProcessor(spans)))
	log := filepath.Join(t.TempDir(), "log")
	server := serve(t, "--decision-log", log)
	target := server.Address

	otel.SetTextMapPropagator(propagation.TraceContext{})
	client, err := kverdict.New(target,
		kverdict.WithDialOptions(grpc.WithStatsHandler(otelgrpc.NewClientHandler())),
		kverdict.WithSpanAttributes(func(ctx context.Context, key, value string) {
			trace.SpanFromContext(ctx).SetAttributes(attribute.String(key, value))
		}))
	check(t, err)
	defer client.Close()

	item := func(request *pb.ComputeMcmReplicasRequest) *pb.DecisionRequest {
		return &pb.DecisionRequest{Request: &pb.DecisionRequest_McmReplicas{McmReplicas: request}}
	}
	deleting := &pb.ComputeMcmReplicasRequest{Deleting: true}
	var traces []string
	for rules, call := range map[string]func(context.Context) (any, error){
		"mcm.deleting": func(ctx context.Context) (any, error) { return client.ComputeMcmReplicas(ctx, deleting) },
		"mcm.awake":    func(ctx context.Context) (any, error) { return client.DecideObjects(ctx, kverdict.Query{}, shoot()) },
		"mcm.awake,mcm.deleting": func(ctx context.Context) (any, error) {
			return client.BatchDecide(ctx, item(deleting), item(&pb.ComputeMcmReplicasRequest{}), item(deleting))
		},
	} {
		ctx, span := otel.Tracer("test").Start(t.Context(), "reconcile")
		_, err := call(ctx)
		check(t, err)
		span.End()
		same(t, span.(sdk.ReadOnlySpan).Attributes(), []attribute.KeyValue{attribute.String("kverdict.decided_by", rules)})
		started := spans.Started()
		same(t, started[len(started)-1].Parent().SpanID(), span.SpanContext().SpanID())
		traces = append(traces, span.SpanContext().TraceID().String())
	}
	check(t, server.Stop())
	logged, err := os.ReadFile(log)
	check(t, err)
	for _, id := range traces {
		same(t, strings.Contains(string(logged), id), true)
	}
}
