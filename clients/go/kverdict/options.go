package kverdict

import (
	"context"
	"fmt"
	"math"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"
	"k8s.io/apimachinery/pkg/runtime"
)

// An Option changes one of the defaults of [New].
type Option func(*settings)

// WithScheme names the scheme, such as a manager's, that knows the kinds of typed objects. Their own
// kind is usually empty, so [Client.DecideObjects] needs it for all but unstructured objects.
func WithScheme(scheme runtime.ObjectTyper) Option {
	return func(s *settings) { s.scheme = scheme }
}

// WithTimeout sets the deadline of every call, gRPC's retries included; a context's earlier deadline
// wins. The default is 10 seconds, and 60 for [Client.DecideObjects].
func WithTimeout(timeout time.Duration) Option {
	return func(s *settings) { s.timeout, s.dumpTimeout = timeout, timeout }
}

// WithTLS turns on TLS, and mutual TLS if config names a certificate.
func WithTLS(config TLS) Option {
	return func(s *settings) { s.tls = &config }
}

// WithDialOptions passes options to gRPC, such as interceptors. They override this package's own.
func WithDialOptions(options ...grpc.DialOption) Option {
	return func(s *settings) { s.extra = append(s.extra, options...) }
}

type settings struct {
	scheme       runtime.ObjectTyper
	timeout      time.Duration
	dumpTimeout  time.Duration
	tls          *TLS
	extra        []grpc.DialOption
	setAttribute func(ctx context.Context, key, value string)
}

func defaultSettings() settings {
	return settings{scheme: runtime.NewScheme(), timeout: 10 * time.Second, dumpTimeout: time.Minute}
}

const serviceConfig = `{
  "loadBalancingConfig": [{"round_robin": {}}],
  "methodConfig": [
    {"name": [{"service": "kverdict.v1.DecisionService"}],
     "timeout": "%.9fs", "retryPolicy": ` + retryPolicy + `},
    {"name": [{"service": "kverdict.v1.DecisionService", "method": "DecideObjects"}],
     "timeout": "%.9fs", "retryPolicy": ` + retryPolicy + `}
  ]
}`

// The retries span 2.5 s, longer than the longest pause between two attempts to connect, so a call
// made after a server has come back reaches it. That takes gRPC 1.69: earlier ones shorten each pause
// at random, down to nothing. CANCELLED is what a gRPC C++ server gives a call that crosses its
// shutdown; a call that the caller cancels is never retried.
const retryPolicy = `{
  "maxAttempts": 5, "initialBackoff": "0.1s", "backoffMultiplier": 2.5, "maxBackoff": "2s",
  "retryableStatusCodes": ["UNAVAILABLE", "CANCELLED"]
}`

var reconnect = grpc.ConnectParams{
	Backoff: backoff.Config{
		BaseDelay: 100 * time.Millisecond, Multiplier: 1.6, Jitter: 0.2, MaxDelay: time.Second,
	},
	MinConnectTimeout: 5 * time.Second,
}

func (s settings) dialOptions() ([]grpc.DialOption, error) {
	if s.timeout <= 0 {
		return nil, fmt.Errorf("WithTimeout: %v is not positive", s.timeout)
	}
	transport := insecure.NewCredentials()
	if s.tls != nil {
		var err error
		if transport, err = newRotatingCredentials(*s.tls); err != nil {
			return nil, err
		}
	}
	return append([]grpc.DialOption{
		grpc.WithTransportCredentials(transport),
		grpc.WithDisableServiceConfig(), // Spares a DNS TXT lookup; the default below still applies.
		grpc.WithDefaultServiceConfig(
			fmt.Sprintf(serviceConfig, s.timeout.Seconds(), s.dumpTimeout.Seconds())),
		grpc.WithConnectParams(reconnect),
		// A replica whose node has died closes no connection.
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: 30 * time.Second, Timeout: 10 * time.Second}),
		// The server sets the limits. gRPC's own would refuse the answer to a large batch, and would not
		// retry a request above 256 KiB.
		grpc.WithDefaultCallOptions(
			grpc.MaxCallRecvMsgSize(math.MaxInt32), grpc.MaxRetryRPCBufferSize(math.MaxInt32)),
	}, s.extra...), nil
}
