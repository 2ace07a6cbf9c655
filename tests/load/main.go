// Load puts kverdict servers under load and checks every answer. It starts its own servers, from
// $KVERDICT_BINARY, and can reach no other. It reads their memory from /proc, so it needs Linux.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"
)

// sizes bound every scenario in count.
type sizes struct {
	rounds      int   // Of restarts, and of rotations.
	callsPerGap int64 // Between two restarts, or two steps of a rotation.
	inFlight    int
	dumps       int
	dumpBytes   int
	objectBytes int
	soakCalls   int64
	growthMiB   float64 // That the soak allows after its first fifth.
}

var (
	full = sizes{
		rounds: 5, callsPerGap: 5000, inFlight: 20_000,
		dumps: 32, dumpBytes: 256 << 20, objectBytes: 16 << 10, soakCalls: 5_000_000,
		growthMiB: 8, // A leak of two bytes a call exceeds this.
	}
	quick = sizes{
		rounds: 1, callsPerGap: 200, inFlight: 2000,
		dumps: 8, dumpBytes: 8 << 20, objectBytes: 16 << 10, soakCalls: 20_000,
		growthMiB: 24, // Threads and allocator are still warming up when this run ends.
	}
)

var scenarios = map[string]func(context.Context, sizes) error{
	"restarts": restarts, "flood": flood, "dumps": dumps, "soak": soak, "rotation": rotation,
}

func main() {
	isQuick := flag.Bool("quick", false, "run a version that takes seconds")
	flag.BoolVar(&overHTTP, "http", false, "call --http-listen instead of gRPC")
	limit := flag.Duration("time-limit", 30*time.Minute, "fail if the scenario takes longer")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "Usage: load [flags] restarts|flood|dumps|soak|rotation")
		flag.PrintDefaults()
	}
	flag.Parse()
	scenario, known := scenarios[flag.Arg(0)]
	if !known || flag.NArg() != 1 {
		flag.Usage()
		os.Exit(2)
	}
	size := full
	if *isQuick {
		size = quick
	}
	debug.SetGCPercent(400) // Leaves more of the machine to the server.

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	ctx, cancel := context.WithTimeout(ctx, *limit)
	start := time.Now()
	err := errors.Join(scenario(ctx, size), ctx.Err())
	cancel()
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "FAIL:", err)
		os.Exit(1)
	}
	fmt.Printf("PASS in %.0f s\n", time.Since(start).Seconds())
}
