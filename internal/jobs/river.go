package jobs

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
)

// drainTime is how long running jobs get at shutdown. One that is cut short
// loses only its open transaction.
const drainTime = 10 * time.Second

// Each job names a source or an outbound target and nothing else. SQL inserts the first two kinds as well.
type (
	subject struct {
		Name string `json:"name"`
	}
	syncArgs     struct{ subject }
	batchArgs    struct{ subject }
	deliveryArgs struct{ subject }
	purgeArgs    struct{ subject }
	upkeepArgs   struct{ subject }
)

func (syncArgs) Kind() string     { return "sync" }
func (batchArgs) Kind() string    { return "batch" }
func (deliveryArgs) Kind() string { return "delivery" }
func (purgeArgs) Kind() string    { return "purge" }
func (upkeepArgs) Kind() string   { return "upkeep" }

func (s subject) name() string { return s.Name }

type wakeUp interface {
	river.JobArgs
	name() string
}

// worker runs work unless this process is already doing the same.
type worker[Args wakeUp] struct {
	river.WorkerDefaults[Args]
	wakeUps *wakeUps
	timeout time.Duration
	work    func(ctx context.Context, name string) error
}

func (w *worker[Args]) Timeout(*river.Job[Args]) time.Duration { return w.timeout }

func (w *worker[Args]) Work(ctx context.Context, job *river.Job[Args]) error {
	if !w.wakeUps.begin(job.Args) {
		return nil
	}
	defer w.wakeUps.end(job.Args)
	err := w.work(ctx, job.Args.name())
	if errors.Is(err, ErrSuperseded) {
		return nil
	}
	return err
}

// syncWorker also reports on the request that its job may stand for.
type syncWorker struct {
	worker[syncArgs]
	engine *Engine
}

func (w *syncWorker) Work(ctx context.Context, job *river.Job[syncArgs]) error {
	return w.engine.requestOutcome(ctx, job.ID, w.worker.Work(ctx, job))
}

// Run works until ctx ends, then drains the running jobs. Call it once.
func (e *Engine) Run(ctx context.Context) error {
	jobsCtx, cancelJobs := context.WithCancel(context.WithoutCancel(ctx))
	defer cancelJobs()
	client, err := backoff.Retry(ctx, func() (*river.Client[pgx.Tx], error) { return e.startQueue(jobsCtx) },
		backoff.WithBackOff(backoff.NewConstantBackOff(dispatchEvery)), backoff.WithMaxElapsedTime(0))
	if err != nil {
		if ctx.Err() != nil {
			return nil
		}
		return err
	}

	e.dispatch(ctx, client)

	close(e.stopping)
	drain, cancel := context.WithTimeout(jobsCtx, drainTime)
	defer cancel()
	if client.Stop(drain) == nil {
		return nil
	}
	abort, cancel := context.WithTimeout(jobsCtx, drainTime/2)
	defer cancel()
	if err := client.StopAndCancel(abort); err != nil {
		e.config.Logger.Warn("jobs were still running at exit; their work resumes at the next start")
	}
	return nil
}

// startQueue needs the database, which may have gone since the server began to start.
func (e *Engine) startQueue(ctx context.Context) (*river.Client[pgx.Tx], error) {
	client, err := e.newRiverClient()
	if err != nil {
		return nil, backoff.Permanent(fmt.Errorf("set up the job queue: %w", err))
	}
	if err := client.Start(ctx); err != nil {
		e.config.Logger.Warn("cannot start the job queue; trying again", "error", err)
		return nil, err
	}
	return client, nil
}

func (e *Engine) newRiverClient() (*river.Client[pgx.Tx], error) {
	// Nothing waits for an orphaned job to be rescued, so the long time-outs cost nothing.
	workers := river.NewWorkers()
	river.AddWorker(workers, &syncWorker{worker[syncArgs]{wakeUps: e.wakeUps, timeout: 12 * time.Hour, work: e.runSync}, e})
	river.AddWorker(workers, &worker[batchArgs]{wakeUps: e.wakeUps, timeout: time.Hour, work: e.runBatches})
	river.AddWorker(workers, &worker[deliveryArgs]{wakeUps: e.wakeUps, timeout: time.Hour, work: e.runDelivery})
	river.AddWorker(workers, &worker[purgeArgs]{wakeUps: e.wakeUps, timeout: time.Hour, work: e.runPurge})
	river.AddWorker(workers, &worker[upkeepArgs]{wakeUps: e.wakeUps, timeout: 12 * time.Hour, work: e.runUpkeep})

	purge := river.NewPeriodicJob(river.PeriodicInterval(time.Hour),
		func() (river.JobArgs, *river.InsertOpts) { return purgeArgs{}, nil },
		&river.PeriodicJobOpts{RunOnStart: true})

	return river.NewClient(riverpgxv5.New(e.config.Pool), &river.Config{
		Logger:       slog.New(warningsOnly{e.config.Logger.Handler()}),
		Workers:      workers,
		Queues:       map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: 100}},
		PeriodicJobs: []*river.PeriodicJob{purge},
		// The dispatcher retries whatever is still owed.
		MaxAttempts:   1,
		FetchCooldown: 20 * time.Millisecond,
		PollOnly:      e.config.PollOnly,
		// Without LISTEN, this is the delay.
		FetchPollInterval:           400 * time.Millisecond,
		RescueStuckJobsAfter:        2 * time.Minute,
		CompletedJobRetentionPeriod: time.Hour,
		DiscardedJobRetentionPeriod: 24 * time.Hour,
	})
}

func (e *Engine) runDelivery(ctx context.Context, target string) error {
	if e.config.Outbound == nil {
		return nil
	}
	return e.config.Outbound.Deliver(ctx, target)
}

// warningsOnly hides River's routine chatter.
type warningsOnly struct{ slog.Handler }

func (h warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && h.Handler.Enabled(ctx, level)
}
