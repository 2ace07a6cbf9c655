package main

import (
	"context"
	"fmt"
	"net"

	"google.golang.org/grpc"
	"google.golang.org/grpc/resolver"
	"google.golang.org/grpc/resolver/manual"

	"kverdict.dev/clients/go/internal/testserver"
	"kverdict.dev/clients/go/kverdict"
)

// overHTTP sends the load to --http-listen. It is set once, from a flag.
var overHTTP bool

// A replica is a server with the address that its load goes to.
type replica struct {
	*testserver.Server
	target string
}

func startReplica(flags ...string) (*replica, error) {
	if !overHTTP {
		server, err := testserver.Start(flags...)
		if err != nil {
			return nil, err
		}
		return &replica{server, server.Address}, nil
	}
	// No connection is made from this address, so none can take the port during a restart.
	listener, err := net.Listen("tcp", "127.0.0.2:0")
	if err != nil {
		return nil, err
	}
	target := listener.Addr().String()
	listener.Close()
	server, err := testserver.Start(append(flags, "--http-listen", target)...)
	if err != nil {
		return nil, err
	}
	err = testserver.Await("the HTTP port", func() (bool, error) {
		conn, err := net.Dial("tcp", target)
		return err == nil && conn.Close() == nil, nil
	})
	if err != nil {
		server.Kill()
	}
	return &replica{server, target}, err
}

// A caller asks its questions over gRPC or, if it has a web, over HTTP.
type caller struct {
	*kverdict.Client
	web *web
}

// A route is how a caller reaches its replicas.
type route struct {
	replicas []*replica
	files    testserver.Volume // For mutual TLS. Empty: plaintext.
	watcher  *watcher          // Optional.
}

func to(replicas ...*replica) route {
	return route{replicas: replicas}
}

func (r route) connect(options ...kverdict.Option) (*caller, error) {
	if r.watcher == nil {
		r.watcher = &watcher{}
	}
	var service resolver.State // Stands in for the DNS records of a headless Service.
	for _, replica := range r.replicas {
		service.Addresses = append(service.Addresses, resolver.Address{Addr: replica.target})
	}
	addresses := manual.NewBuilderWithScheme("replicas")
	addresses.InitialState(service)
	options = append(options, r.watcher.option(), kverdict.WithDialOptions(grpc.WithResolvers(addresses)))
	c := &caller{}
	if overHTTP {
		c.web = newWeb(r)
		options = append(options, kverdict.WithDialOptions(grpc.WithUnaryInterceptor(c.web.divert)))
	} else if r.files != "" {
		ca, cert, key := r.files.Files()
		options = append(options, kverdict.WithTLS(kverdict.TLS{CAFile: ca, CertFile: cert, KeyFile: key}))
	}
	var err error
	c.Client, err = kverdict.New("replicas:///kverdict.test", options...)
	return c, err
}

func (c *caller) close() {
	c.Client.Close()
	if c.web != nil {
		c.web.client.CloseIdleConnections()
	}
}

// phaseOf decides a dump of one Machine.
func (c *caller) phaseOf(ctx context.Context, i int) (string, error) {
	machine := runningMachine(i, "")
	if c.web == nil {
		answer, err := c.DecideObjects(ctx, kverdict.Query{}, machine)
		if err != nil {
			return "", err
		}
		got, err := answer.For(machine).MachinePhase()
		return got.GetPhaseName(), err
	}
	document, err := machine.MarshalJSON()
	if err != nil {
		return "", err
	}
	answer, err := c.web.explain(ctx, document)
	if err != nil {
		return "", err
	}
	if len(answer.Results) != 1 || answer.Results[0].GetSubject().GetName() != machine.GetName() {
		return "", fmt.Errorf("%w: %v about %s", errWrong, answer, machine.GetName())
	}
	return answer.Results[0].GetMachinePhase().GetPhaseName(), nil
}
