// Command kverdict-exporter watches a cluster, asks kverdict about it, and shows the answers to
// Prometheus. It holds no rule, and changes nothing. See docs/exporter.md.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/klog/v2"

	"kverdict.dev/clients/go/kverdict"
	"kverdict.dev/exporter/internal/fleet"
	"kverdict.dev/exporter/internal/kube"
)

// Set with -ldflags "-X main.version=...".
var version = "unknown"

func main() {
	o, err := parseFlags(os.Args[1:], os.Stdout)
	switch {
	case errors.Is(err, flag.ErrHelp):
	case err != nil:
		fmt.Fprintln(os.Stderr, "kverdict-exporter:", err)
		os.Exit(2)
	case o.version:
		fmt.Println("kverdict-exporter", version)
	default:
		o.Log = newLogger(o.logLevel)
		if err := run(o); err != nil {
			o.Log.Error("cannot run", "error", err)
			os.Exit(1)
		}
	}
}

func newLogger(level slog.Level) *slog.Logger {
	likeTheServer := func(_ []string, attribute slog.Attr) slog.Attr {
		if attribute.Key == slog.MessageKey {
			attribute.Key = "message"
		}
		return attribute
	}
	log := slog.New(slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{Level: level, ReplaceAttr: likeTheServer}))
	// client-go repeats at every attempt what the informers say once.
	if level <= slog.LevelDebug {
		klog.SetSlogLogger(log)
	} else {
		klog.SetSlogLogger(slog.New(slog.DiscardHandler))
	}
	return log
}

func run(o options) (err error) {
	if o.Cluster, err = connectToCluster(o); err != nil {
		return fmt.Errorf("--kubeconfig: %w", err)
	}
	var dialing []kverdict.Option
	if o.tls {
		dialing = append(dialing, kverdict.WithTLS(o.tlsFiles))
	}
	if o.Kverdict, err = kverdict.New(o.server, dialing...); err != nil {
		return err
	}
	defer o.Kverdict.Close()
	listener, err := net.Listen("tcp", o.metricsListen)
	if err != nil {
		return fmt.Errorf("--metrics-listen: %w", err)
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	watched := fleet.New(o.Settings)
	server := &http.Server{
		Handler:           handler(watched, o.Log),
		ReadHeaderTimeout: 10 * time.Second, WriteTimeout: time.Minute, IdleTimeout: 5 * time.Minute,
	}
	ended := make(chan error, 1)
	go func() {
		ended <- server.Serve(listener)
		stop()
	}()
	o.Log.Info("serving", "version", version, "server", o.server, "metrics_listen", listener.Addr().String())
	watched.Run(ctx)
	server.Close()
	if err := <-ended; !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func connectToCluster(o options) (*kube.Client, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = o.kubeconfig
	rules.MigrationRules = nil // They would write a file.
	overrides := &clientcmd.ConfigOverrides{CurrentContext: o.context}
	config, err := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, overrides).ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, errors.New("there is none, and this is no Pod with a service account's token")
	} else if err != nil {
		return nil, err
	}
	return kube.NewClient(config)
}

func handler(watched *fleet.Fleet, log *slog.Logger) http.Handler {
	build := prometheus.NewGauge(prometheus.GaugeOpts{
		Name: "kverdict_exporter_build_info", Help: "The exporter's version. Always 1.",
		ConstLabels: prometheus.Labels{"version": version},
	})
	build.Set(1)
	registry := prometheus.NewRegistry()
	registry.MustRegister(watched, build,
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{
		ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn), MaxRequestsInFlight: 4,
	}))
	// Neither depends on a peer: an outage is when the exporter most needs to be scraped.
	for _, probe := range []string{"GET /healthz", "GET /readyz"} {
		mux.HandleFunc(probe, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	}
	return mux
}
