package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"kverdict.dev/clients/go/internal/testserver"
)

// soak makes many mixed calls, watches the server's memory, and audits its metrics.
func soak(ctx context.Context, size sizes) error {
	server, err := startReplica()
	if err != nil {
		return err
	}
	defer server.Kill()
	client, err := to(server).connect()
	if err != nil {
		return err
	}
	defer client.close()

	// Before its first dump the Go client asks what the server reads, once for each concurrent caller.
	first := dumpQuestion(0)
	if err := first.ask(ctx, client); err != nil {
		return err
	}
	before, err := counters(server.Server, "grpc_server_started_total")
	if err != nil {
		return err
	}

	t := startTraffic(ctx, client, 128, size.soakCalls)
	defer t.stop()
	var resident []float64
	for tenth := int64(1); tenth <= 10; tenth++ {
		if err := t.await(size.soakCalls * tenth / 10); err != nil {
			return err
		}
		mib, err := memoryMiB(server.Server, residentNow)
		if err != nil {
			return err
		}
		fmt.Printf("%8d calls: %.1f MiB resident\n", size.soakCalls*tenth/10, mib)
		resident = append(resident, mib)
	}
	audited := errors.Join(audit(server.Server, size.soakCalls, first, before[""]), server.Stop())
	// The first fifth is the warm-up of threads and allocator.
	if growth := slices.Max(resident[1:]) - resident[1]; growth > size.growthMiB {
		return errors.Join(audited, fmt.Errorf("memory grew by %.1f MiB after the warm-up", growth))
	}
	return audited
}

// audit compares the server's counters with the calls that were made and answered, after
// a first question that took firstCalls.
func audit(server *testserver.Server, calls int64, first question, firstCalls int64) error {
	started := map[string]int64{first.method: firstCalls}
	handled := map[string]int64{first.method + " " + first.code.String(): firstCalls}
	decided := map[string]int64{first.outcomes[0].decision + " " + first.outcomes[0].outcome: 1}
	for i, q := range questions {
		times := (calls - int64(i) + int64(len(questions)) - 1) / int64(len(questions))
		started[q.method] += times
		handled[q.method+" "+q.code.String()] += times
		for _, o := range q.outcomes {
			decided[o.decision+" "+o.outcome] += times
		}
	}
	return errors.Join(
		expectCounters(server, started, "grpc_server_started_total", "grpc_method"),
		expectCounters(server, handled, "grpc_server_handled_total", "grpc_method", "grpc_code"),
		expectCounters(server, decided, "kverdict_decisions_total", "decision", "outcome"),
	)
}

func expectCounters(server *testserver.Server, want map[string]int64, name string, labels ...string) error {
	var got map[string]int64
	// A call may be counted just after its answer has left.
	err := testserver.Await(name+" to equal the client's counts", func() (equal bool, err error) {
		got, err = counters(server, name, labels...)
		return maps.Equal(got, want), err
	})
	if err != nil {
		return fmt.Errorf("%w\nserver: %v\nclient: %v", err, got, want)
	}
	fmt.Printf("%s equals the client's counts: %v\n", name, got)
	return nil
}
