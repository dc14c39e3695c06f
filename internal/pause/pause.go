// Package pause sleeps in a way that a shutdown can interrupt.
package pause

import (
	"context"
	"time"
)

// For waits for the duration. If ctx ends first, it returns ctx's error at once.
func For(ctx context.Context, duration time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(duration):
		return nil
	}
}
