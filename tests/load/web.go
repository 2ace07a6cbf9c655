package main

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"sync/atomic"
	"time"

	"connectrpc.com/connect"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"kverdict.dev/clients/go/internal/testserver"
	pb "kverdict.dev/clients/go/kverdictv1"
)

// A web calls --http-listen: the RPCs through connect-go, in protobuf and JSON by turns, and
// /v1/explain through net/http. Like a load balancer, it tries another replica when one is gone.
type web struct {
	client      *http.Client
	watcher     *watcher
	endpoints   []endpoint
	turn        atomic.Uint64
	mostRetries int
	presented   atomic.Pointer[x509.Certificate] // By the server, at the last handshake.
}

// An endpoint is one replica in one encoding.
type endpoint struct {
	url  string
	rpcs map[string]func(ctx context.Context, request, response any) error
}

func newWeb(r route) *web {
	w := &web{watcher: r.watcher, mostRetries: 8}
	dial := func(ctx context.Context, network, address string) (net.Conn, error) {
		w.watcher.connections.Add(1)
		conn, err := (&net.Dialer{}).DialContext(ctx, network, address)
		if err != nil || r.files == "" {
			return conn, err
		}
		return w.handshake(ctx, conn, r.files)
	}
	w.client = &http.Client{Transport: &http.Transport{
		DialContext: dial, DialTLSContext: dial,
		MaxIdleConnsPerHost: streamsPerConnection, ExpectContinueTimeout: time.Minute,
	}}
	for _, encoding := range []connect.ClientOption{connect.WithClientOptions(), connect.WithProtoJSON()} {
		for _, replica := range r.replicas {
			e := endpoint{
				url:  pick(r.files == "", "http://", "https://") + replica.target,
				rpcs: map[string]func(context.Context, any, any) error{},
			}
			addRPC[pb.EvaluateRemediationRequest, pb.EvaluateRemediationResponse](w, e, "EvaluateRemediation", encoding)
			addRPC[pb.ComputeMcmReplicasRequest, pb.ComputeMcmReplicasResponse](w, e, "ComputeMcmReplicas", encoding)
			addRPC[pb.DeriveMachinePhaseRequest, pb.DeriveMachinePhaseResponse](w, e, "DeriveMachinePhase", encoding)
			addRPC[pb.ExplainRestrictionsRequest, pb.ExplainRestrictionsResponse](w, e, "ExplainRestrictions", encoding)
			addRPC[pb.BatchDecideRequest, pb.BatchDecideResponse](w, e, "BatchDecide", encoding)
			w.endpoints = append(w.endpoints, e)
		}
	}
	return w
}

func addRPC[Request, Response any](w *web, e endpoint, name string, encoding connect.ClientOption) {
	method := "/kverdict.v1.DecisionService/" + name
	client := connect.NewClient[Request, Response](w.client, e.url+method, encoding)
	e.rpcs[method] = func(ctx context.Context, request, response any) error {
		answer, err := client.CallUnary(ctx, connect.NewRequest(request.(*Request)))
		if err != nil {
			return asStatus(err)
		}
		proto.Merge(response.(proto.Message), any(answer.Msg).(proto.Message))
		return nil
	}
}

// asStatus keeps the code and the details that connect-go has read.
func asStatus(err error) error {
	var failure *connect.Error
	if !errors.As(err, &failure) || !connect.IsWireError(err) {
		return status.Error(codes.Unavailable, err.Error())
	}
	result := status.New(codes.Code(failure.Code()), failure.Message())
	for _, detail := range failure.Details() {
		value, err := detail.Value()
		if err == nil {
			result, err = result.WithDetails(value.(*pb.Error))
		}
		if err != nil {
			return fmt.Errorf("the details of %v: %w", failure, err)
		}
	}
	return result.Err()
}

// handshake reads the files for each connection, as they may have been replaced.
func (w *web) handshake(ctx context.Context, conn net.Conn, files testserver.Volume) (net.Conn, error) {
	ca, cert, key := files.Files()
	bundle, readErr := os.ReadFile(ca)
	pair, pairErr := tls.LoadX509KeyPair(cert, key)
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(bundle)
	secure := tls.Client(conn, &tls.Config{
		ServerName: "kverdict.test", RootCAs: roots,
		GetClientCertificate: func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return &pair, pairErr },
	})
	if err := errors.Join(readErr, secure.HandshakeContext(ctx)); err != nil {
		conn.Close()
		return nil, err
	}
	w.presented.Store(secure.ConnectionState().PeerCertificates[0])
	return secure, nil
}

func (w *web) try(ctx context.Context, call func(endpoint) error) error {
	turn := w.turn.Add(1)
	for retries := 0; ; retries++ {
		w.watcher.attempts.Add(1)
		err := call(w.endpoints[(turn+uint64(retries))%uint64(len(w.endpoints))])
		if status.Code(err) != codes.Unavailable || retries == w.mostRetries || ctx.Err() != nil {
			return err
		}
		time.Sleep(time.Duration(retries) * 20 * time.Millisecond)
	}
}

// divert is a gRPC interceptor that never calls on, so that every question can be asked both ways.
func (w *web) divert(
	ctx context.Context, method string, request, response any,
	_ *grpc.ClientConn, _ grpc.UnaryInvoker, _ ...grpc.CallOption,
) error {
	return w.try(ctx, func(e endpoint) error { return e.rpcs[method](ctx, request, response) })
}

func (w *web) explain(ctx context.Context, body []byte) (*pb.DecideObjectsResponse, error) {
	answer := &pb.DecideObjectsResponse{}
	return answer, w.try(ctx, func(e endpoint) error {
		request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.url+"/v1/explain", bytes.NewReader(body))
		if err != nil {
			return err
		}
		request.Header.Set("Content-Type", "application/json")
		if len(body) > 1<<20 { // As curl does.
			request.Header.Set("Expect", "100-continue")
		}
		response, err := w.client.Do(request)
		if err != nil {
			return asStatus(err)
		}
		defer response.Body.Close()
		text, err := io.ReadAll(response.Body)
		switch {
		case err != nil:
			return asStatus(err)
		case response.StatusCode == http.StatusOK:
			return protojson.Unmarshal(text, answer)
		case response.StatusCode == http.StatusTooManyRequests:
			return status.Error(codes.ResourceExhausted, string(text))
		case response.StatusCode == http.StatusServiceUnavailable:
			return status.Error(codes.Unavailable, string(text))
		}
		return fmt.Errorf("%s: %s", response.Status, text)
	})
}
