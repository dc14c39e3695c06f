package source

import (
	"context"
	"time"
)

// Paced is a Puller whose upstream has a budget that refills.
type Paced interface {
	// SpareIn is the time until a batch of sweep or stock keys would leave enough
	// of the budget for edits. Such keys wait that long, outside the source's lock.
	SpareIn() time.Duration
}

type throttleKey struct{}

// WithThrottleMeter returns a context whose Throttled calls go to meter.
func WithThrottleMeter(ctx context.Context, meter func(wait time.Duration)) context.Context {
	return context.WithValue(ctx, throttleKey{}, meter)
}

// Throttled reports, for the metrics, a wait that the upstream's rate limit imposes.
func Throttled(ctx context.Context, wait time.Duration) {
	if meter, ok := ctx.Value(throttleKey{}).(func(time.Duration)); ok {
		meter(wait)
	}
}
