package jobs

import (
	"context"
	"time"

	"github.com/udl-go/udl/internal/dbgen"
)

const recoverEvery = 3 * time.Second

// recoverStalledWork frees the work that a frozen instance holds, or that a clock which was ahead has put off.
func (e *Engine) recoverStalledWork(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, dispatchTimeout)
	defer cancel()
	queries := dbgen.New(e.config.Pool)
	ended, err := queries.EndSilentWriters(ctx)
	if err != nil {
		return err
	}
	if len(ended) > 0 {
		e.config.Logger.Warn("ended the transactions of an instance that has gone silent", "sessions", ended)
	}
	undone, err := queries.UndoFutureTimes(ctx)
	if undone > 0 {
		e.config.Logger.Warn("the database's clock was ahead; what it put off is due now", "rows", undone)
	}
	return err
}
