package metrics

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/feed"
	"github.com/udl-go/udl/internal/feed/follow"
	"github.com/udl-go/udl/internal/feed/outbound"
	"github.com/udl-go/udl/internal/graph/serve"
	"github.com/udl-go/udl/internal/instances"
	"github.com/udl-go/udl/internal/read/pin"
)

const scrapeTimeout = 3 * time.Second

// State is what is read at each scrape.
type State struct {
	DB       dbgen.DBTX
	Graph    *serve.Service
	Hub      *feed.Hub
	Outbound *outbound.Sender
	// Instance is this server's id, and Served says of each source whether this server can serve it.
	Instance string
	Served   func(context.Context) (map[string]bool, error)
}

// Watch adds the metrics that are read from state.
func (m *Metrics) Watch(state State) { m.registry.MustRegister(stateCollector{state}) }

type stateCollector struct{ State }

// Describe declares nothing, which lets the set of metrics follow the sources.
func (stateCollector) Describe(chan<- *prometheus.Desc) {}

func (c stateCollector) Collect(channel chan<- prometheus.Metric) {
	out := samples{channel: channel}
	c.collectProcess(out)

	ctx, cancel := context.WithTimeout(context.Background(), scrapeTimeout)
	defer cancel()
	err := errors.Join(c.collectInstance(ctx, out), c.collectSources(ctx, out), c.collectTargets(ctx, out), c.collectRemote(ctx, out), c.collectPins(ctx, out))
	out.flag("udl_database_up", "Whether Postgres answered this scrape.", err == nil)
}

func (c stateCollector) collectProcess(out samples) {
	stats := c.Graph.Stats()
	for name, counts := range map[string][2]int64{
		"nodes":     {stats.Nodes.Hits, stats.Nodes.Misses},
		"responses": {stats.ResponseHits, stats.ResponseMisses},
	} {
		cache := out.with("cache", name)
		cache.counter("udl_cache_hits_total", "Reads answered from memory.", counts[0])
		cache.counter("udl_cache_misses_total", "Reads not answered from memory.", counts[1])
	}
	out.gauge("udl_node_cache_bytes", "Estimated size of the node cache.", float64(stats.Nodes.Bytes))
	out.gauge("udl_feed_clients", "WebSocket clients and GraphQL subscriptions.", float64(c.Hub.Subscribers()))
}

func (c stateCollector) collectInstance(ctx context.Context, out samples) error {
	served, err := c.Served(ctx)
	if err != nil {
		return err
	}
	for name, ready := range served {
		out.with("source", name).flag("udl_source_ready", "Whether this instance can serve the source's data.", ready)
	}
	running, err := instances.Running(ctx, c.DB)
	for _, instance := range running {
		if instance.ID == c.Instance {
			out.flag("udl_instance_superseded", "Whether a newer instance has stored other settings.", len(instance.Superseded) > 0)
		}
	}
	return err
}

func (c stateCollector) collectSources(ctx context.Context, out samples) error {
	alerts, err := dbgen.New(c.DB).SyncAlerts(ctx)
	if err != nil {
		return err
	}
	rows, err := dbgen.New(c.DB).SyncStatus(ctx)
	for _, row := range rows {
		// A paused or disabled source does not sync, so the age of its last sync would only set off alerts.
		if row.State == "paused" || row.State == "disabled" {
			continue
		}
		source := out.with("source", row.Source)
		source.flag("udl_sync_failing", "Whether the source's sync has failed since one last finished.", row.State == "failing")
		source.age("udl_sync_age_seconds", "Time since the last successful sync began.", row.LastSyncAt)
		source.age("udl_full_sync_age_seconds", "Time since the last successful full sync began.", row.LastFullSyncAt)
		source.gauge("udl_pending_keys", "Keys waiting for a look-up.", float64(row.PendingKeys))
		source.gauge("udl_failing_keys", "Keys whose look-up is backing off.", float64(row.FailingKeys))
		source.gauge("udl_oldest_pending_key_seconds", "How long the oldest pending key has waited.", row.OldestPendingSeconds)
		alerted := func(kind string) bool {
			return slices.ContainsFunc(alerts, func(alert dbgen.SyncAlert) bool { return alert.Source == row.Source && alert.Kind == kind })
		}
		source.flag("udl_writes_blocked", "Whether a session has held up the source's writers for five seconds.", alerted("blocked"))
		source.flag("udl_mass_change", "Whether a fifth of the source's products went, or fell to price 0, within the last hour.", alerted("mass_change"))
		source.counter("udl_drift_repaired_total", "Changes that only a reconcile found.", row.DriftTotal)
	}
	return err
}

func (c stateCollector) collectTargets(ctx context.Context, out samples) error {
	targets, err := c.Outbound.Status(ctx)
	for _, target := range targets {
		out.with("target", target.Name).gauge("udl_outbound_failures", "Failed calls since the target's last success.", float64(target.Failures))
	}
	return err
}

func (c stateCollector) collectRemote(ctx context.Context, out samples) error {
	status, err := follow.ReadStatus(ctx, c.DB)
	if status.Following {
		out.flag("udl_follower_failing", "Whether the followed server is out of reach.", status.State == "failing")
	}
	return err
}

func (c stateCollector) collectPins(ctx context.Context, out samples) error {
	pins, err := pin.List(ctx, c.DB)
	if err != nil {
		return err
	}
	out.gauge("udl_pins", "Names under which builds read a pinned version.", float64(len(pins)))
	if len(pins) > 0 {
		out.age("udl_oldest_pin_age_seconds", "How long the oldest pin has lasted.", &pins[0].CreatedAt)
	}
	return nil
}

// samples sends values that share their labels.
type samples struct {
	channel chan<- prometheus.Metric
	labels  prometheus.Labels
}

func (s samples) with(label, value string) samples {
	return samples{channel: s.channel, labels: prometheus.Labels{label: value}}
}

func (s samples) send(name, help string, kind prometheus.ValueType, value float64) {
	s.channel <- prometheus.MustNewConstMetric(prometheus.NewDesc(name, help, nil, s.labels), kind, value)
}

func (s samples) gauge(name, help string, value float64) {
	s.send(name, help, prometheus.GaugeValue, value)
}

func (s samples) counter(name, help string, value int64) {
	s.send(name, help, prometheus.CounterValue, float64(value))
}

func (s samples) flag(name, help string, set bool) {
	value := 0.0
	if set {
		value = 1
	}
	s.gauge(name, help, value)
}

func (s samples) age(name, help string, since *time.Time) {
	if since != nil {
		s.gauge(name, help, time.Since(*since).Seconds())
	}
}
