package main

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"kverdict.dev/clients/go/internal/testserver"
	pb "kverdict.dev/clients/go/kverdictv1"
)

const (
	streamsPerConnection = 100
	floodCeilingMiB      = 50 + 250 // In docs/operating.md: the idle server, and small calls.
	mostHTTPCallers      = 4000     // Each needs a connection, and the kernel queues no more than 4,096.
)

// flood has very many calls in flight: first small ones, then streams that are held open.
func flood(ctx context.Context, size sizes) error {
	if overHTTP {
		size.inFlight = min(size.inFlight, mostHTTPCallers)
	}
	fmt.Printf("%d callers at once, each with one mixed call after another\n", size.inFlight)
	err := overload(ctx, nil, floodCeilingMiB, func(server *replica) error {
		return floodWithCalls(ctx, server, size.inFlight)
	})
	if overHTTP {
		return err // It has no streams.
	}
	fmt.Printf("%d streams opened before any is finished\n", size.inFlight)
	return errors.Join(err, overload(ctx, nil, floodCeilingMiB, func(server *replica) error {
		return floodWithStreams(ctx, server.Server, size.inFlight)
	}))
}

func floodWithCalls(ctx context.Context, server *replica, callers int) error {
	var clients []*caller
	for range callers / streamsPerConnection {
		client, err := to(server).connect(patient)
		if err != nil {
			return err
		}
		defer client.close()
		if err := questions[0].ask(ctx, client); err != nil { // Connects it.
			return err
		}
		clients = append(clients, client)
	}
	var ended tally
	var joined atomic.Int64
	var group sync.WaitGroup
	start := make(chan struct{})
	for caller := range callers {
		group.Go(func() {
			<-start
			joined.Add(1)
			// No caller leaves before all have joined, and each has one call in flight at all times.
			for n := 0; n < 5 || joined.Load() < int64(callers); n++ {
				ended.add(questions[(5*caller+n)%len(questions)].ask(ctx, clients[caller%len(clients)]))
			}
		})
	}
	close(start)
	group.Wait()
	return ended.report("calls")
}

func floodWithStreams(ctx context.Context, server *testserver.Server, streams int) error {
	small, err := newDump(2000, 1000)
	if err != nil {
		return err
	}
	var ended tally
	var finished sync.WaitGroup
	allOpen := make(chan struct{})
	for range streams / streamsPerConnection {
		conn, err := dialPlain(server.Address)
		if err != nil {
			return err
		}
		defer conn.Close()
		for range streamsPerConnection {
			finished.Go(func() {
				stream, err := pb.NewDecisionServiceClient(conn).DecideObjects(ctx)
				<-allOpen
				if err == nil {
					err = small.sendAndCheck(stream)
				}
				ended.add(err)
			})
		}
	}
	err = testserver.Await("the server to see every stream", func() (bool, error) {
		started, err := counters(server, "grpc_server_started_total", "grpc_method")
		return started["DecideObjects"] >= int64(streams), err
	})
	close(allOpen)
	finished.Wait()
	return errors.Join(err, ended.report("streams"))
}
