package jobs

import (
	"context"
	"time"

	"github.com/udl-go/udl/internal/source"
)

// The kinds of sync that an Observer hears of.
const (
	SyncFull  = "full"
	SyncDelta = "delta"
)

// Observer hears what this instance does, for the metrics.
type Observer interface {
	// WebhookApplied gives the time from a key's first delivery to the commit of its look-up.
	WebhookApplied(source string, after time.Duration)
	SyncEnded(source, kind string, succeeded bool)
	Throttled(source string, wait time.Duration)
}

type unobserved struct{}

func (unobserved) WebhookApplied(string, time.Duration) {}
func (unobserved) SyncEnded(string, string, bool)       {}
func (unobserved) Throttled(string, time.Duration)      {}

func (e *Engine) metered(ctx context.Context, name string) context.Context {
	return source.WithThrottleMeter(ctx, func(wait time.Duration) { e.config.Observer.Throttled(name, wait) })
}
