package outbound

import (
	"context"
	"fmt"
	"slices"
	"time"
)

// Status describes one target without giving away its address.
type Status struct {
	Name string `json:"name"`
	// Index is the target's place in remote.webhooks.trigger, from zero.
	Index int `json:"index"`
	// State is idle, waiting or failing.
	State         string     `json:"state"`
	Failures      int32      `json:"failures"`
	LastError     string     `json:"lastError,omitempty"`
	LastSuccessAt *time.Time `json:"lastSuccessAt"`
	NextAttemptAt *time.Time `json:"nextAttemptAt"`
}

// Status returns the registered targets in the order of the config.
func (s *Sender) Status(ctx context.Context) ([]Status, error) {
	head, err := s.log.Head(ctx)
	if err != nil {
		return nil, err
	}
	rows, err := s.queries.OutboundTargets(ctx, s.names)
	if err != nil {
		return nil, fmt.Errorf("read the outbound webhook targets: %w", err)
	}
	statuses := make([]Status, len(rows))
	for i, row := range rows {
		statuses[i] = Status{
			Name: row.Name, Index: slices.Index(s.names, row.Name), State: "idle",
			LastError: row.LastError, LastSuccessAt: row.LastSuccessAt,
		}
		if row.Failures > 0 {
			statuses[i].NextAttemptAt = &row.NotBefore
		}
		if row.LastError != "" {
			statuses[i].State, statuses[i].Failures = "failing", row.Failures
		} else if isBehind(row, head) {
			statuses[i].State = "waiting"
		}
	}
	slices.SortFunc(statuses, func(a, b Status) int { return a.Index - b.Index })
	return statuses, nil
}
