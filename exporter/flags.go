package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"strings"
	"time"

	"kverdict.dev/clients/go/kverdict"
	"kverdict.dev/exporter/internal/fleet"
)

// decisionNames has one for each of [fleet.Exported], such as "machine-phase".
func decisionNames() (names []string) {
	for _, decision := range fleet.Exported {
		name := strings.TrimPrefix(decision.String(), "DECISION_")
		names = append(names, strings.ReplaceAll(strings.ToLower(name), "_", "-"))
	}
	return names
}

type options struct {
	fleet.Settings
	server, metricsListen string
	kubeconfig, context   string
	tls                   bool
	tlsFiles              kverdict.TLS
	logLevel              slog.Level
	version               bool
}

// parseFlags writes the help to out, and then returns [flag.ErrHelp].
func parseFlags(arguments []string, out io.Writer) (options, error) {
	var o options
	flags := flag.NewFlagSet("kverdict-exporter", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&o.server, "server", "127.0.0.1:50051", "kverdict's gRPC `address`")
	flags.BoolVar(&o.tls, "tls", false, "connect to kverdict with TLS; each --tls flag implies it")
	flags.StringVar(&o.tlsFiles.CAFile, "tls-ca", "", "PEM `file` of the CAs to trust in place of the system's")
	flags.StringVar(&o.tlsFiles.CertFile, "tls-cert", "", "PEM `file` of the client's certificate")
	flags.StringVar(&o.tlsFiles.KeyFile, "tls-key", "", "PEM `file` of its key")
	flags.StringVar(&o.tlsFiles.ServerName, "tls-server-name", "", "the `name` to expect in kverdict's certificate")
	flags.StringVar(&o.metricsListen, "metrics-listen", "127.0.0.1:9465", "HTTP `address` of /metrics, /healthz and /readyz")
	flags.StringVar(&o.kubeconfig, "kubeconfig", "", "`file` to use in place of $KUBECONFIG, ~/.kube/config or the Pod's account")
	flags.StringVar(&o.context, "context", "", "the `name` of the kubeconfig's context")
	allDecisions := strings.Join(decisionNames(), ",")
	decisions := flags.String("decisions", allDecisions, "the decisions to export, as a `list` with commas")
	flags.BoolVar(&o.WorkloadClusters, "workload-clusters", false, "reach workload clusters through Cluster API's kubeconfig Secrets")
	flags.DurationVar(&o.Debounce, "debounce", 2*time.Second, "how long changes are gathered before asking")
	flags.DurationVar(&o.Refresh, "refresh-interval", time.Minute, "the longest time between two answers; at least 1s")
	flags.DurationVar(&o.StuckAfter, "stuck-after", time.Hour, "a Machine that has waited this long is stuck")
	flags.DurationVar(&o.DeletionStuckAfter, "deletion-stuck-after", 6*time.Hour, "a deletion that has taken this long is stuck")
	flags.TextVar(&o.logLevel, "log-level", slog.LevelInfo, "the `level` to log from: debug, info, warn or error")
	flags.BoolVar(&o.version, "version", false, "print the version")
	err := flags.Parse(arguments)
	if errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(out, "kverdict-exporter shows kverdict's answers about a cluster to Prometheus. It changes nothing.")
		flags.SetOutput(out)
		flags.PrintDefaults()
	}
	if err != nil {
		return o, err
	}
	if flags.NArg() > 0 {
		return o, fmt.Errorf("%q is no flag", flags.Arg(0))
	}
	for name := range strings.SplitSeq(*decisions, ",") {
		position := slices.Index(decisionNames(), strings.TrimSpace(name))
		if position < 0 {
			return o, fmt.Errorf("--decisions: %q is none of %s", name, allDecisions)
		}
		if decision := fleet.Exported[position]; !slices.Contains(o.Decisions, decision) {
			o.Decisions = append(o.Decisions, decision)
		}
	}
	o.tls = o.tls || o.tlsFiles != kverdict.TLS{}
	return o, o.check()
}

func (o options) check() error {
	switch {
	case o.Refresh < time.Second || o.Refresh > 24*time.Hour:
		return fmt.Errorf("--refresh-interval: %v is not from 1s to 24h", o.Refresh)
	case o.Debounce <= 0 || o.Debounce > time.Minute:
		return fmt.Errorf("--debounce: %v is not above 0 and at most 1m", o.Debounce)
	case o.StuckAfter <= 0:
		return fmt.Errorf("--stuck-after: %v is not positive", o.StuckAfter)
	case o.DeletionStuckAfter <= 0:
		return fmt.Errorf("--deletion-stuck-after: %v is not positive", o.DeletionStuckAfter)
	case (o.tlsFiles.CertFile == "") != (o.tlsFiles.KeyFile == ""):
		return errors.New("--tls-cert and --tls-key: give both or neither")
	}
	return nil
}
