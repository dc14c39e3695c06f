package outbound

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/feed"
)

// The delivery log keeps a call for this long, and this many for each target.
const (
	keepDays       = 30
	keepDeliveries = 1000
)

// ErrNoDelivery means that a delivery cannot be replayed from here.
var ErrNoDelivery = errors.New("that delivery is no longer in the log, or its target is no longer configured")

// Delivery is one call in the delivery log.
type Delivery struct {
	ID        int64           `json:"id"`
	Target    string          `json:"target"`
	WebhookID string          `json:"webhookId"`
	Payload   json.RawMessage `json:"payload"`
	Replay    bool            `json:"replay"`
	// Status is zero when no answer came, and Error is empty after a 2xx.
	Status     int32     `json:"status"`
	Error      string    `json:"error"`
	DurationMS int32     `json:"durationMs"`
	EndedAt    time.Time `json:"endedAt"`
}

func deliveryOf(row dbgen.OutboundDelivery) Delivery {
	return Delivery{
		ID: row.ID, Target: row.Target, WebhookID: row.WebhookID, Payload: row.Payload, Replay: row.Replay,
		Status: row.Status, Error: row.Error, DurationMS: row.DurationMs, EndedAt: row.EndedAt,
	}
}

func (s *Sender) record(ctx context.Context, target string, result outcome, replay bool) (Delivery, error) {
	if s.Observe != nil {
		s.Observe(target, result.failure == "")
	}
	row, err := s.queries.LogDelivery(ctx, dbgen.LogDeliveryParams{
		Target: target, WebhookID: result.webhookID, Payload: result.body, Replay: replay,
		Status: int32(result.status), Error: result.failure, DurationMs: int32(result.duration.Milliseconds()),
	})
	if err == nil {
		err = s.queries.PruneDeliveries(ctx, dbgen.PruneDeliveriesParams{Target: target, KeepDays: keepDays, KeepRows: keepDeliveries})
	}
	if err != nil {
		return Delivery{}, fmt.Errorf("write the delivery log: %w", err)
	}
	return deliveryOf(row), nil
}

// Deliveries returns the latest calls, newest first.
func (s *Sender) Deliveries(ctx context.Context, limit int) ([]Delivery, error) {
	rows, err := s.queries.RecentDeliveries(ctx, int64(limit))
	if err != nil {
		return nil, fmt.Errorf("read the delivery log: %w", err)
	}
	deliveries := make([]Delivery, len(rows))
	for i, row := range rows {
		deliveries[i] = deliveryOf(row)
	}
	return deliveries, nil
}

// Delivery returns one logged call.
func (s *Sender) Delivery(ctx context.Context, id int64) (Delivery, error) {
	var row dbgen.OutboundDelivery
	err := s.log.View(ctx, func(snapshot *feed.Snapshot) (err error) {
		row, err = snapshot.Queries.DeliveryByID(ctx, id)
		return err
	})
	if errors.Is(err, pgx.ErrNoRows) {
		return Delivery{}, ErrNoDelivery
	}
	if err != nil {
		return Delivery{}, fmt.Errorf("read delivery %d: %w", id, err)
	}
	return deliveryOf(row), nil
}

// Replay sends a logged call again with the same id and body, and returns the
// new log entry. It moves no cursor, but after a 2xx the target is no longer failing.
func (s *Sender) Replay(ctx context.Context, id int64) (Delivery, error) {
	original, err := s.Delivery(ctx, id)
	if err != nil {
		return Delivery{}, err
	}
	trigger, configured := s.targets[original.Target]
	if !configured {
		return Delivery{}, ErrNoDelivery
	}
	result := s.post(ctx, trigger, original.WebhookID, original.Payload)
	if result.failure == "" {
		err := s.queries.RecordGoodReplay(ctx, dbgen.RecordGoodReplayParams{Name: original.Target, LeaseSeconds: lease.Seconds()})
		if err != nil {
			return Delivery{}, fmt.Errorf("end the target's back-off: %w", err)
		}
	}
	return s.record(ctx, original.Target, result, true)
}
