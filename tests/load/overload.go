package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"kverdict.dev/clients/go/kverdict"
)

// An overloaded call must be answered or refused, so the client's deadline must not end it first.
var patient = kverdict.WithTimeout(10 * time.Minute)

// A tally counts how calls ended. Only a right answer or an orderly refusal is acceptable.
type tally struct {
	mu      sync.Mutex
	byCode  map[codes.Code]int
	refusal error // The last one.
	failure error
}

func (t *tally) add(err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.byCode == nil {
		t.byCode = map[codes.Code]int{}
	}
	code := status.Code(err)
	t.byCode[code]++
	if code == codes.ResourceExhausted || code == codes.Unavailable {
		t.refusal = err
	} else if err != nil {
		t.failure = err
	}
}

func (t *tally) report(what string) error {
	fmt.Printf("  %s: %v\n", what, t.byCode)
	if t.byCode[codes.OK] == 0 {
		return errors.Join(t.failure, fmt.Errorf("%s: none was answered: %w", what, t.refusal))
	}
	return t.failure
}

// overload runs load against a new server, while a bystander makes one small call after another on
// a connection of its own. Each of those must be answered, and memory must stay under the ceiling.
func overload(ctx context.Context, flags []string, ceilingMiB float64, load func(*replica) error) error {
	server, err := startReplica(flags...)
	if err != nil {
		return err
	}
	defer server.Kill()
	bystander, err := to(server).connect(patient)
	if err != nil {
		return err
	}
	defer bystander.close()

	loaded := make(chan error, 1)
	go func() { loaded <- load(server) }()
	var waits []time.Duration
	var small error
	for i := 0; small == nil && (i == 0 || len(loaded) == 0); i++ {
		start := time.Now()
		small = remediationItem(i).ask(ctx, bystander)
		waits = append(waits, time.Since(start).Round(100*time.Microsecond))
		time.Sleep(10 * time.Millisecond)
	}
	if err := <-loaded; small != nil {
		return errors.Join(err, fmt.Errorf("the bystander's small call: %w", small))
	} else if err != nil {
		return err
	}
	slices.Sort(waits)
	fmt.Printf("  bystander: %d small calls, all answered; median %v, longest %v\n",
		len(waits), waits[len(waits)/2], waits[len(waits)-1])

	peak, err := memoryMiB(server.Server, residentPeak)
	fmt.Printf("  peak memory: %.0f MiB, ceiling %.0f MiB\n", peak, ceilingMiB)
	if peak > ceilingMiB {
		return errors.New("memory went above the ceiling")
	}
	return errors.Join(err, server.Stop())
}
