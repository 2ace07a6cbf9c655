package fleet

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"kverdict.dev/exporter/internal/kube"
	"kverdict.dev/exporter/internal/series"
)

var (
	staleDesc = prometheus.NewDesc("kverdict_scope_stale",
		"Whether the scope's series rest on old or missing evidence.",
		[]string{"object_namespace", "cluster_name", "scope", "reason"}, nil)
	lastFreshDesc = prometheus.NewDesc("kverdict_scope_last_fresh_timestamp_seconds",
		"When the scope was last decided on current evidence.",
		[]string{"object_namespace", "cluster_name", "scope"}, nil)
	upDesc = prometheus.NewDesc("kverdict_exporter_up",
		"Whether the peer answered the last probe.", []string{"peer"}, nil)
	readableDesc = prometheus.NewDesc("kverdict_exporter_kind_readable",
		"Whether a kind of the exporter's own cluster is listed and being watched.", []string{"api_group", "kind"}, nil)
	cachedDesc = prometheus.NewDesc("kverdict_exporter_cached_objects",
		"The objects in the caches, those of workload clusters included.", []string{"api_group", "kind"}, nil)
)

func newEvaluationCounter() *prometheus.CounterVec {
	counter := prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "kverdict_exporter_evaluations_total", Help: "How often a scope was decided.",
	}, []string{"trigger", "outcome"})
	for _, trigger := range []string{"change", "time"} {
		counter.WithLabelValues(trigger, "ok")
		counter.WithLabelValues(trigger, "error")
	}
	return counter
}

// Describe sends nothing, which makes this an unchecked collector.
func (f *Fleet) Describe(chan<- *prometheus.Desc) {}

// Collect shows the last answers. It waits for no peer.
func (f *Fleet) Collect(out chan<- prometheus.Metric) {
	f.mu.Lock()
	c, kverdict, apiServer := f.caches, f.kverdict, f.apiServer
	reports := make(map[scope]report, len(f.scopes))
	for s, t := range f.scopes {
		reports[s] = t.report
	}
	f.mu.Unlock()

	f.evaluations.Collect(out)
	out <- gauge(upDesc, series.Number(kverdict.up), "kverdict")
	out <- gauge(upDesc, series.Number(apiServer.up), "api_server")
	if c != nil {
		c.collectSizes(out)
	}
	// These do not wait for a worker, as all may be waiting for the peer.
	for s, r := range reports {
		switch {
		case kverdict.down():
			r.stale = kverdictUnreachable
		case apiServer.down():
			r.stale = clusterUnreachable
		case r.stale == fresh && time.Since(r.lastFresh) > f.patience():
			r.stale = loading
		}
		r.collect(s, out)
	}
}

func (r report) collect(s scope, out chan<- prometheus.Metric) {
	out <- gauge(staleDesc, series.Number(r.stale != fresh), append(s.labels(), string(r.stale))...)
	if !r.lastFresh.IsZero() {
		out <- gauge(lastFreshDesc, float64(r.lastFresh.UnixMilli())/1000, s.labels()...)
	}
	for _, sample := range r.samples {
		if r.stale == fresh || !sample.Reassuring {
			out <- sample.Metric()
		}
	}
}

func (c *caches) collectSizes(out chan<- prometheus.Metric) {
	kinds, clusters := c.watched()
	for kind, each := range kinds {
		state, _ := each.State()
		if state == kube.Loading || state == kube.NotServed {
			continue
		}
		count := each.Len()
		if kind == nodeKind {
			for _, nodes := range clusters {
				count += nodes.Len()
			}
		}
		out <- gauge(readableDesc, series.Number(state == kube.Current), kind.Group, kind.Kind)
		out <- gauge(cachedDesc, float64(count), kind.Group, kind.Kind)
	}
}

func gauge(desc *prometheus.Desc, value float64, labels ...string) prometheus.Metric {
	return prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value, labels...)
}
