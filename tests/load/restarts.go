package main

import (
	"context"
	"errors"
	"fmt"

	"kverdict.dev/clients/go/internal/testserver"
)

// restarts takes each of three replicas down in turn, first with SIGTERM and then with SIGKILL.
func restarts(ctx context.Context, size sizes) error {
	var replicas []*replica
	for range 3 {
		replica, err := startReplica()
		if err != nil {
			return err
		}
		defer replica.Kill()
		replicas = append(replicas, replica)
	}
	w := &watcher{}
	client, err := route{replicas: replicas, watcher: w}.connect()
	if err != nil {
		return err
	}
	defer client.close()

	eachInTurn := func(signal string, end func(*testserver.Server) error) error {
		fmt.Printf("%d restarts by %s\n", size.rounds*len(replicas), signal)
		return withTraffic(ctx, client, w, func(t *traffic) error {
			for i := range size.rounds * len(replicas) {
				if err := restartUnderLoad(t, replicas[i%len(replicas)].Server, end, size.callsPerGap); err != nil {
					return err
				}
			}
			return nil
		})
	}
	if err := eachInTurn("SIGTERM", (*testserver.Server).Stop); err != nil {
		return err
	}
	return eachInTurn("SIGKILL", func(replica *testserver.Server) error { replica.Kill(); return nil })
}

func restartUnderLoad(t *traffic, replica *testserver.Server, end func(*testserver.Server) error, gap int64) error {
	if err := awaitLoadOn(t, replica); err != nil {
		return err
	}
	if err := end(replica); err != nil {
		return err
	}
	if err := t.awaitMore(gap); err != nil {
		return err
	}
	if err := replica.Restart(); err != nil {
		return err
	}
	return awaitLoadOn(t, replica)
}

// awaitLoadOn shows that the client spreads its calls, and that it returns to a restarted replica.
func awaitLoadOn(t *traffic, replica *testserver.Server) error {
	started := func() (int64, error) {
		sums, err := counters(replica, "grpc_server_started_total")
		return sums[""], errors.Join(err, t.err())
	}
	before, err := started()
	if err != nil {
		return err
	}
	return testserver.Await("calls to reach "+replica.Address, func() (bool, error) {
		now, err := started()
		return now >= before+100, err
	})
}
