// Package metrics exposes the server's state to Prometheus.
package metrics

import (
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// Metrics counts what one instance does. It implements jobs.Observer.
type Metrics struct {
	registry *prometheus.Registry

	requests       *prometheus.HistogramVec
	webhookVisible *prometheus.HistogramVec
	syncs          *prometheus.CounterVec
	throttled      *prometheus.CounterVec
	deliveries     *prometheus.CounterVec
}

// New returns metrics with a registry of their own.
func New() *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(registry)
	return &Metrics{
		registry: registry,
		requests: add.NewHistogramVec(prometheus.HistogramOpts{
			Name: "udl_http_request_duration_seconds", Help: "Time to answer a request.",
			Buckets: []float64{.0005, .001, .0025, .005, .01, .025, .05, .1, .25, 1, 5, 30},
		}, []string{"route", "status"}),
		webhookVisible: add.NewHistogramVec(prometheus.HistogramOpts{
			Name: "udl_webhook_visible_seconds", Help: "Time from a webhook to the commit of its look-up.",
			Buckets: []float64{.25, .5, .75, 1, 1.5, 2.5, 5, 10, 30, 120, 600},
		}, []string{"source"}),
		syncs: add.NewCounterVec(prometheus.CounterOpts{
			Name: "udl_syncs_total", Help: "Syncs that finished, and attempts that failed.",
		}, []string{"source", "kind", "outcome"}),
		throttled: add.NewCounterVec(prometheus.CounterOpts{
			Name: "udl_upstream_throttled_seconds_total", Help: "Time spent waiting for an upstream's rate limit.",
		}, []string{"source"}),
		deliveries: add.NewCounterVec(prometheus.CounterOpts{
			Name: "udl_outbound_deliveries_total", Help: "Calls to outbound webhook targets.",
		}, []string{"target", "outcome"}),
	}
}

// Handler serves the metrics.
func (m *Metrics) Handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}

// Answered records a request. route is a pattern, so that clients cannot make up label values.
func (m *Metrics) Answered(route string, status int, took time.Duration) {
	m.requests.WithLabelValues(route, strconv.Itoa(status)).Observe(took.Seconds())
}

// WebhookApplied implements jobs.Observer.
func (m *Metrics) WebhookApplied(source string, after time.Duration) {
	m.webhookVisible.WithLabelValues(source).Observe(after.Seconds())
}

// SyncEnded implements jobs.Observer.
func (m *Metrics) SyncEnded(source, kind string, succeeded bool) {
	m.syncs.WithLabelValues(source, kind, outcome(succeeded)).Inc()
}

// Throttled implements jobs.Observer.
func (m *Metrics) Throttled(source string, wait time.Duration) {
	m.throttled.WithLabelValues(source).Add(wait.Seconds())
}

// Delivered records a call to an outbound target.
func (m *Metrics) Delivered(target string, succeeded bool) {
	m.deliveries.WithLabelValues(target, outcome(succeeded)).Inc()
}

func outcome(succeeded bool) string {
	if succeeded {
		return "success"
	}
	return "failure"
}
