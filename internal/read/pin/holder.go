package pin

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/pause"
	"github.com/udl-go/udl/internal/store"
)

const (
	// lease is how long Postgres keeps the snapshot of an instance that has frozen or lost its network.
	lease      = time.Minute
	renewEvery = 2 * time.Second
)

// holder is a transaction that keeps a snapshot, and shows that it does by holding an advisory lock.
// Both end with the transaction, so they work behind a pooler.
type holder struct {
	Pin
	lock int64
}

func (p *Pins) startHolder(ctx context.Context) (holder, error) {
	settings := p.pool.Config().ConnConfig
	settings.RuntimeParams["application_name"] = "udl pin"
	conn, err := pgx.ConnectConfig(ctx, settings)
	if err != nil {
		return holder{}, fmt.Errorf("connect for a pin: %w", err)
	}
	h := holder{lock: rand.Int64()}
	if err := h.export(ctx, conn); err != nil {
		conn.Close(ctx)
		return holder{}, fmt.Errorf("export a snapshot: %w", err)
	}
	p.holders.Go(func() {
		if err := p.hold(conn, h.lock); p.closed.Err() == nil && err != nil {
			p.log.Warn("the pins of a version have ended", "version", h.Version.Seq, "error", err)
		}
		ctx, cancel := context.WithTimeout(context.Background(), renewEvery)
		defer cancel()
		// Behind a pooler, closing alone would cost a connection to Postgres. It ends the transaction either way.
		_, _ = conn.Exec(ctx, "ROLLBACK")
		conn.Close(ctx)
	})
	return h, nil
}

func (h *holder) export(ctx context.Context, conn *pgx.Conn) (err error) {
	const begin = `BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
		SET LOCAL idle_in_transaction_session_timeout = %d;
		SELECT set_config(name, '0', true) FROM pg_settings WHERE name = 'transaction_timeout'`
	if _, err := conn.Exec(ctx, fmt.Sprintf(begin, lease.Milliseconds())); err != nil {
		return err
	}
	if err := conn.QueryRow(ctx, "SELECT pg_export_snapshot() FROM pg_advisory_xact_lock($1)", h.lock).Scan(&h.Snapshot); err != nil {
		return err
	}
	// Going back to the savepoint frees the table's lock, which would hold up a migration for as long as the pin lasts.
	if _, err := conn.Exec(ctx, "SAVEPOINT reading"); err != nil {
		return err
	}
	if h.Version, err = store.CurrentVersion(ctx, conn); err != nil {
		return err
	}
	_, err = conn.Exec(ctx, "ROLLBACK TO reading")
	return err
}

// hold renews the lease until no pin needs the snapshot.
func (p *Pins) hold(conn *pgx.Conn, lock int64) error {
	for needed := true; needed; {
		if err := pause.For(p.closed, renewEvery); err != nil {
			return err
		}
		ctx, cancel := context.WithTimeout(p.closed, lease)
		lost := conn.Ping(ctx)
		// If the check fails, as when the pool is busy, the snapshot is kept. Ending it would fail a build.
		_ = p.locked(ctx, func(tx pgx.Tx) error {
			answer, err := dbgen.New(tx).HolderIsNeeded(ctx, lock)
			needed = answer || err != nil
			return err
		})
		if cancel(); lost != nil {
			return lost
		}
	}
	return nil
}
