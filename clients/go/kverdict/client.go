// Package kverdict calls a kverdict server, with defaults that suit a Kubernetes controller: a
// deadline on every call, retries while a replica is unavailable, and round-robin over replicas.
//
// It holds no rule of its own. The messages are in [kverdict.dev/clients/go/kverdictv1].
package kverdict

import (
	"context"
	"fmt"
	"sync/atomic"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"k8s.io/apimachinery/pkg/runtime"

	"kverdict.dev/clients/go/kverdictv1"
)

// A Client is safe for concurrent use; make one and keep it. A call that fails returns no response,
// and a [*CallError], which [status.Code] understands.
type Client struct {
	conn         *grpc.ClientConn
	stub         kverdictv1.DecisionServiceClient
	scheme       runtime.ObjectTyper
	setAttribute func(ctx context.Context, key, value string)
	input        atomic.Pointer[Input] // Nil until a server has been asked.
}

// New returns a client for a gRPC target, such as "127.0.0.1:50051", "unix:PATH", or the name and
// port of a headless Service. It connects at the first call, in plaintext unless [WithTLS] is given.
func New(target string, options ...Option) (*Client, error) {
	settings := defaultSettings()
	for _, option := range options {
		option(&settings)
	}
	dialOptions, err := settings.dialOptions()
	if err != nil {
		return nil, fmt.Errorf("kverdict: %w", err)
	}
	conn, err := grpc.NewClient(target, dialOptions...)
	if err != nil {
		return nil, fmt.Errorf("kverdict: %w", err)
	}
	return &Client{
		conn: conn, stub: kverdictv1.NewDecisionServiceClient(conn),
		scheme: settings.scheme, setAttribute: settings.setAttribute,
	}, nil
}

// Close drops the connections and fails the calls in flight.
func (c *Client) Close() error {
	return c.conn.Close()
}

// EvaluateRemediation says whether a MachineHealthCheck may remediate, which machines, and when it
// should look again.
func (c *Client) EvaluateRemediation(
	ctx context.Context, request *kverdictv1.EvaluateRemediationRequest,
) (*kverdictv1.EvaluateRemediationResponse, error) {
	return unary(ctx, c, c.stub.EvaluateRemediation, request)
}

// ComputeMcmReplicas says how many machine-controller-manager replicas a Gardener Shoot needs.
func (c *Client) ComputeMcmReplicas(
	ctx context.Context, request *kverdictv1.ComputeMcmReplicasRequest,
) (*kverdictv1.ComputeMcmReplicasResponse, error) {
	return unary(ctx, c, c.stub.ComputeMcmReplicas, request)
}

// DeriveMachinePhase says which phase a Machine is in, and what it is waiting for.
func (c *Client) DeriveMachinePhase(
	ctx context.Context, request *kverdictv1.DeriveMachinePhaseRequest,
) (*kverdictv1.DeriveMachinePhaseResponse, error) {
	return unary(ctx, c, c.stub.DeriveMachinePhase, request)
}

// ExplainRestrictions says how much of a right-sizing recommendation may be applied, and what holds
// the rest back.
func (c *Client) ExplainRestrictions(
	ctx context.Context, request *kverdictv1.ExplainRestrictionsRequest,
) (*kverdictv1.ExplainRestrictionsResponse, error) {
	return unary(ctx, c, c.stub.ExplainRestrictions, request)
}

// BatchDecide makes many typed decisions in one call, and returns one result for each request, in
// order. A bad item fails alone: its error comes from its [Result].
func (c *Client) BatchDecide(
	ctx context.Context, requests ...*kverdictv1.DecisionRequest,
) ([]Result, error) {
	response, err := unary(ctx, c, c.stub.BatchDecide, &kverdictv1.BatchDecideRequest{Requests: requests})
	if err != nil {
		return nil, err
	}
	if len(response.Results) != len(requests) {
		return nil, status.Errorf(codes.Internal, "kverdict: %d results for %d requests",
			len(response.Results), len(requests))
	}
	results := appendResults(nil, response.Results)
	c.annotate(ctx, results)
	return results, nil
}

func unary[Request, Response any](
	ctx context.Context,
	c *Client,
	call func(context.Context, *Request, ...grpc.CallOption) (*Response, error),
	request *Request,
) (*Response, error) {
	var header metadata.MD
	response, err := call(ctx, request, grpc.Header(&header))
	if cutOff(header, err) {
		response, err = call(ctx, request)
	}
	c.annotate(ctx, response)
	return response, asCallError(err)
}

// cutOff reports whether the server went away after it had begun to answer. gRPC does not retry such
// a call, but no call has side effects, so it is made once more.
func cutOff(header metadata.MD, err error) bool {
	return len(header) > 0 && status.Code(err) == codes.Unavailable
}
