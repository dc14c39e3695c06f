package jobs

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"

	"github.com/udl-go/udl/internal/dbgen"
)

const (
	dispatchEvery   = time.Second
	dispatchTimeout = 10 * time.Second
	// insertGap keeps a burst of webhooks from inserting a job each before the first has started.
	insertGap = 200 * time.Millisecond
)

// dispatch inserts a job for all owed work, at start, each second and when
// nudged. Every instance does so, so no work waits for a leader or a rescue.
func (e *Engine) dispatch(ctx context.Context, client *river.Client[pgx.Tx]) {
	ticker := time.NewTicker(dispatchEvery)
	defer ticker.Stop()
	failing := false
	for recoveredAt := (time.Time{}); ; {
		var recoveryErr error
		if time.Since(recoveredAt) >= recoverEvery {
			recoveryErr, recoveredAt = e.recoverStalledWork(ctx), time.Now()
		}
		owed, err := e.owedWork(ctx)
		err = errors.Join(recoveryErr, err)
		for _, job := range owed {
			if e.wakeUps.claimInsert(job) {
				_, insertErr := client.Insert(ctx, job, nil)
				err = errors.Join(err, insertErr)
			}
		}
		if err != nil && !failing && ctx.Err() == nil {
			e.config.Logger.Warn("cannot look for work; trying again each second", "error", err)
		}
		failing = err != nil

		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		case <-e.wakeUps.nudged:
		}
	}
}

func (e *Engine) owedWork(ctx context.Context) ([]wakeUp, error) {
	ctx, cancel := context.WithTimeout(ctx, dispatchTimeout)
	defer cancel()
	queries := dbgen.New(e.config.Pool)
	var owed []wakeUp

	names, err := queries.SourcesWithDueKeys(ctx)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		if e.pulls(name) {
			owed = append(owed, batchArgs{subject{name}})
		}
	}
	if unfinished, err := queries.UpkeepIsOwed(ctx); err != nil {
		return owed, err
	} else if unfinished {
		owed = append(owed, upkeepArgs{})
	}
	syncs, err := queries.DueSyncs(ctx)
	for _, due := range syncs {
		if e.pulls(due.Name) {
			owed = append(owed, syncArgs{subject{due.Name}})
		}
	}
	if err != nil || e.config.Outbound == nil {
		return owed, err
	}
	targets, err := e.config.Outbound.Due(ctx)
	for _, target := range targets {
		owed = append(owed, deliveryArgs{subject{target}})
	}
	return owed, err
}

func (e *Engine) pulls(name string) bool {
	src, ok := e.sources[name]
	return ok && src.puller != nil && !src.Paused && !src.Disabled
}

// wakeUps tracks this process's jobs, to keep it from inserting or running twins.
type wakeUps struct {
	nudged chan struct{}

	mu       sync.Mutex
	inserted map[wakeUp]time.Time
	running  map[wakeUp]bool
	// missed holds running jobs that may have looked for work just before a nudge.
	missed map[wakeUp]bool
}

func newWakeUps() *wakeUps {
	return &wakeUps{
		nudged:   make(chan struct{}, 1),
		inserted: map[wakeUp]time.Time{},
		running:  map[wakeUp]bool{},
		missed:   map[wakeUp]bool{},
	}
}

// nudge says that job has new work, so that it need not wait for the next tick.
func (w *wakeUps) nudge(job wakeUp) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.running[job] {
		w.missed[job] = true
		return
	}
	select {
	case w.nudged <- struct{}{}:
	default:
	}
}

func (w *wakeUps) claimInsert(job wakeUp) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.running[job] || time.Since(w.inserted[job]) < insertGap {
		return false
	}
	w.inserted[job] = time.Now()
	return true
}

func (w *wakeUps) begin(job wakeUp) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.running[job] {
		w.missed[job] = true
		return false
	}
	w.running[job] = true
	return true
}

func (w *wakeUps) end(job wakeUp) {
	w.mu.Lock()
	missed := w.missed[job]
	delete(w.running, job)
	delete(w.missed, job)
	delete(w.inserted, job)
	w.mu.Unlock()
	if missed {
		w.nudge(job)
	}
}
