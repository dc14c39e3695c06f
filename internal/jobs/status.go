package jobs

import (
	"context"
	"fmt"
	"time"

	"github.com/udl-go/udl/internal/dbgen"
)

// SourceStatus is a row of sync_status with the source's node counts and failing keys.
type SourceStatus struct {
	Name string `json:"name"`
	Type string `json:"type"`
	// State is initializing, syncing, idle, failing, paused or disabled.
	State                string           `json:"state"`
	Ready                bool             `json:"ready"`
	Phase                string           `json:"phase"`
	ProgressDone         int64            `json:"progressDone"`
	ProgressTotal        int64            `json:"progressTotal"`
	LastSyncAt           *time.Time       `json:"lastSyncAt"`
	LastFullSyncAt       *time.Time       `json:"lastFullSyncAt"`
	Nodes                map[string]int64 `json:"nodes"`
	PendingKeys          int64            `json:"pendingKeys"`
	OldestPendingSeconds float64          `json:"oldestPendingSeconds"`
	FailingKeys          int64            `json:"failingKeys"`
	// Failing holds the worst of the failing keys, twenty at most.
	Failing       []FailingKey `json:"failing"`
	DriftRepaired int64        `json:"driftRepaired"`
	DriftTotal    int64        `json:"driftTotal"`
	LastError     string       `json:"lastError"`
	LastErrorAt   *time.Time   `json:"lastErrorAt"`
	Warnings      []string     `json:"warnings"`
	// Alerts need an operator now.
	Alerts []Alert `json:"alerts"`
	// Target is the Shopify source that this one overrides, if any.
	Target string `json:"target,omitempty"`
	// UnmatchedOverrides counts the entities of an override source that change no node.
	UnmatchedOverrides int64 `json:"unmatchedOverrides"`
}

// Alert is a row of sync_alerts.
type Alert struct {
	// Kind is blocked or mass_change.
	Kind    string `json:"kind"`
	Message string `json:"message"`
}

// FailingKey is a key whose look-up is backing off.
type FailingKey struct {
	Kind      string    `json:"kind"`
	Key       string    `json:"key"`
	Failures  int32     `json:"failures"`
	LastError string    `json:"lastError"`
	RetryAt   time.Time `json:"retryAt"`
}

// Status describes every stored source, by name. It counts all nodes, so poll sync_status instead.
func Status(ctx context.Context, db dbgen.DBTX) ([]SourceStatus, error) {
	queries := dbgen.New(db)
	rows, err := queries.SyncStatus(ctx)
	if err != nil {
		return nil, fmt.Errorf("read sync_status: %w", err)
	}
	statuses := make([]SourceStatus, len(rows))
	byName := make(map[string]*SourceStatus, len(rows))
	for i, row := range rows {
		statuses[i] = SourceStatus{
			Name: row.Source, Type: row.Type, State: row.State, Ready: row.Ready,
			Phase: row.Phase, ProgressDone: row.ProgressDone, ProgressTotal: row.ProgressTotal,
			LastSyncAt: row.LastSyncAt, LastFullSyncAt: row.LastFullSyncAt, Nodes: map[string]int64{},
			PendingKeys: row.PendingKeys, OldestPendingSeconds: row.OldestPendingSeconds,
			FailingKeys: row.FailingKeys, Failing: []FailingKey{},
			DriftRepaired: row.DriftRepaired, DriftTotal: row.DriftTotal,
			LastError: row.LastError, LastErrorAt: row.LastErrorAt, Warnings: row.Warnings, Alerts: []Alert{},
		}
		byName[row.Source] = &statuses[i]
	}

	counts, err := queries.NodeCounts(ctx)
	if err != nil {
		return nil, fmt.Errorf("count nodes: %w", err)
	}
	for _, count := range counts {
		if status, ok := byName[count.Source]; ok {
			status.Nodes[count.Type] = count.Nodes
		}
	}
	if err := addCatalogCounts(ctx, queries, byName); err != nil {
		return nil, err
	}
	alerts, err := queries.SyncAlerts(ctx)
	if err != nil {
		return nil, fmt.Errorf("read sync_alerts: %w", err)
	}
	for _, alert := range alerts {
		if status, ok := byName[alert.Source]; ok {
			status.Alerts = append(status.Alerts, Alert{Kind: alert.Kind, Message: alert.Message})
		}
	}
	failing, err := queries.FailingKeys(ctx)
	if err != nil {
		return nil, fmt.Errorf("read failing keys: %w", err)
	}
	for _, key := range failing {
		if status, ok := byName[key.Source]; ok {
			status.Failing = append(status.Failing, FailingKey{
				Kind: key.Kind, Key: key.Key, Failures: key.Failures, LastError: key.LastError, RetryAt: key.DueAt,
			})
		}
	}
	return statuses, nil
}
