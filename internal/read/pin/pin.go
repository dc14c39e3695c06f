// Package pin lets a build read one version of the store, under a name of its own choosing.
//
// The first request with a name exports a Postgres snapshot, which a transaction on that instance then keeps. Every
// instance finds the name in the table pins, and imports the snapshot for whatever it does not have in memory.
package pin

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/read/bounded"
	"github.com/udl-go/udl/internal/read/cache"
	"github.com/udl-go/udl/internal/store"
)

// ErrTooMany means that as many versions are pinned as limits.pins allows.
var ErrTooMany = errors.New("too many versions are pinned (limits.pins)")

// EndedError is a name whose pin is over. It is the reason as the view pin_states gives it.
type EndedError string

// ErrLost is the end of a pin whose snapshot is gone.
const ErrLost EndedError = "lost"

func (e EndedError) Error() string {
	return map[EndedError]string{
		"deleted":   "it was deleted",
		"tightened": "a source was tightened or forgotten",
		"old":       "it is older than limits.pin_life",
		"idle":      "it was not used for limits.pin_idle",
		ErrLost:     "the instance that kept it has stopped, or lost its connection to the database",
	}[e]
}

// Pin is the version that a name stands for.
type Pin struct {
	Version  store.Version
	Snapshot string
}

// Pins is safe for concurrent use. Close it to end the pins that this instance keeps.
type Pins struct {
	pool   *pgxpool.Pool
	limits config.Limits
	log    *slog.Logger

	// checks lets the requests that arrive together with one name share a read of it.
	checks *bounded.Cache[string, *cache.Shared[Pin]]
	// creating keeps the requests that wait for the pins' lock from taking the whole pool.
	creating sync.Mutex
	closed   context.Context
	close    context.CancelFunc
	holders  sync.WaitGroup
}

// New returns the pins of a database.
func New(pool *pgxpool.Pool, limits config.Limits, log *slog.Logger) *Pins {
	const checkBytes = 1 << 20
	p := &Pins{pool: pool, limits: limits, log: log, checks: bounded.New[string, *cache.Shared[Pin]](checkBytes)}
	p.closed, p.close = context.WithCancel(context.Background())
	return p
}

// Close ends the pins whose snapshots this instance keeps.
func (p *Pins) Close() {
	p.creating.Lock()
	defer p.creating.Unlock()
	p.close()
	p.holders.Wait()
}

// Use returns the version that a name stands for. A new name pins the current one.
func (p *Pins) Use(ctx context.Context, name string) (Pin, error) {
	check, known := p.checks.Get(name)
	if !known {
		const checkSize = 256
		check = new(cache.Shared[Pin])
		p.checks.Set(name, check, checkSize+len(name))
	}
	return check.Do(ctx, func(ctx context.Context) (Pin, error) {
		found, err := p.find(ctx, p.pool, name)
		if errors.Is(err, pgx.ErrNoRows) {
			return p.create(ctx, name)
		}
		return found, err
	})
}

func (p *Pins) find(ctx context.Context, db dbgen.DBTX, name string) (Pin, error) {
	row, err := dbgen.New(db).UsePin(ctx, dbgen.UsePinParams{Name: name, IdleSeconds: p.limits.PinIdle.Seconds()})
	switch {
	case err != nil:
		return Pin{}, fmt.Errorf("read a pin: %w", err)
	case row.Ended != "":
		return Pin{}, EndedError(row.Ended)
	default:
		return Pin{Version: store.Version{Seq: row.Seq, At: row.CommittedAt}, Snapshot: row.Snapshot}, nil
	}
}

// locked runs run under the pins' lock. No other pin is created meanwhile, and no holder checks whether it is still needed.
func (p *Pins) locked(ctx context.Context, run func(tx pgx.Tx) error) error {
	return pgx.BeginFunc(ctx, p.pool, func(tx pgx.Tx) error {
		if err := dbgen.New(tx).LockPins(ctx); err != nil {
			return fmt.Errorf("lock the pins: %w", err)
		}
		return run(tx)
	})
}

func (p *Pins) create(ctx context.Context, name string) (pin Pin, err error) {
	p.creating.Lock()
	defer p.creating.Unlock()
	if err := p.closed.Err(); err != nil {
		return Pin{}, fmt.Errorf("the server is stopping: %w", err)
	}
	err = p.locked(ctx, func(tx pgx.Tx) error {
		// Another instance may have been first.
		if pin, err = p.find(ctx, tx, name); !errors.Is(err, pgx.ErrNoRows) {
			return err
		}
		queries := dbgen.New(tx)
		if err := queries.ForgetOldPins(ctx); err != nil {
			return fmt.Errorf("forget old pins: %w", err)
		}
		holder, err := p.holderOfCurrent(ctx, tx)
		if err != nil {
			return err
		}
		pin = holder.Pin
		return queries.CreatePin(ctx, dbgen.CreatePinParams{
			Name: name, Holder: holder.lock, Snapshot: pin.Snapshot, Seq: pin.Version.Seq, CommittedAt: pin.Version.At,
			IdleSeconds: p.limits.PinIdle.Seconds(), LifeSeconds: p.limits.PinLife.Seconds(),
		})
	})
	return pin, err
}

// holderOfCurrent returns the holder of the store's version, and starts one if there is none.
func (p *Pins) holderOfCurrent(ctx context.Context, tx pgx.Tx) (holder, error) {
	version, err := store.CurrentVersion(ctx, tx)
	if err != nil {
		return holder{}, err
	}
	rows, err := dbgen.New(tx).PinHolders(ctx, p.limits.PinLife.Seconds())
	if err != nil {
		return holder{}, fmt.Errorf("read the pins: %w", err)
	}
	if i := slices.IndexFunc(rows, func(row dbgen.PinHoldersRow) bool {
		return row.Joinable && version.Equal(store.Version{Seq: row.Seq, At: row.CommittedAt})
	}); i >= 0 {
		return holder{Pin: Pin{Version: version, Snapshot: rows[i].Snapshot}, lock: rows[i].Holder}, nil
	}
	if len(rows) >= p.limits.Pins {
		return holder{}, ErrTooMany
	}
	return p.startHolder(ctx)
}

// Status describes a pin that holds.
type Status struct {
	Name      string    `json:"name"`
	Version   int64     `json:"version"`
	CreatedAt time.Time `json:"createdAt"`
	// ExpiresAt is when it ends unless it is used again.
	ExpiresAt time.Time `json:"expiresAt"`
}

// List returns the pins of every instance, oldest first.
func List(ctx context.Context, db dbgen.DBTX) ([]Status, error) {
	rows, err := dbgen.New(db).LivePins(ctx)
	if err != nil {
		return nil, fmt.Errorf("read the pins: %w", err)
	}
	pins := make([]Status, len(rows))
	for i, row := range rows {
		pins[i] = Status{Name: row.Name, Version: row.Seq, CreatedAt: row.CreatedAt, ExpiresAt: row.ExpiresAt}
	}
	return pins, nil
}

// Delete ends a pin. It reports false for a name that was not used within the last day.
func Delete(ctx context.Context, db dbgen.DBTX, name string) (bool, error) {
	deleted, err := dbgen.New(db).DeletePin(ctx, name)
	if err != nil {
		return false, fmt.Errorf("delete a pin: %w", err)
	}
	return deleted > 0, nil
}
