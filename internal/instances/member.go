package instances

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/pause"
)

const (
	// beat is the time between renewals of the lease, and between looks at the other servers.
	beat        = 2 * time.Second
	beatTimeout = 5 * time.Second
	// leaveTimeout is short because the lease ends the membership anyway.
	leaveTimeout = time.Second
)

// Member is this process among the servers.
type Member struct {
	db       dbgen.DBTX
	log      *slog.Logger
	settings config.Settings
	row      dbgen.RenewInstanceParams

	stopRenewing context.CancelFunc
	renewing     sync.WaitGroup
}

// NewMember returns a server that has not joined yet.
func NewMember(db dbgen.DBTX, settings config.Settings, log *slog.Logger) *Member {
	// The name only helps a person to find the server, so it may be empty.
	host, _ := os.Hostname()
	row := dbgen.RenewInstanceParams{ID: strings.ToLower(rand.Text()[:10]), Host: host, LeaseSeconds: Lease.Seconds()}
	return &Member{db: db, log: log, settings: settings, row: row}
}

// ID is this server's among those that Running lists.
func (m *Member) ID() string { return m.row.ID }

// Join makes this the newest server, and keeps its lease until Leave.
func (m *Member) Join(ctx context.Context) (err error) {
	if m.row.Settings, err = json.Marshal(m.settings); err != nil {
		return err
	}
	startedAt, err := dbgen.New(m.db).RenewInstance(ctx, m.row)
	if err != nil {
		return fmt.Errorf("join the running servers: %w", err)
	}
	m.row.StartedAt = &startedAt
	ctx, m.stopRenewing = context.WithCancel(context.WithoutCancel(ctx))
	m.renewing.Go(func() {
		for pause.For(ctx, beat) == nil {
			if err := m.renew(ctx); err != nil {
				m.log.Debug("cannot renew this server's lease", "error", err)
			}
		}
	})
	return nil
}

func (m *Member) renew(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, beatTimeout)
	defer cancel()
	queries := dbgen.New(m.db)
	if _, err := queries.RenewInstance(ctx, m.row); err != nil {
		return err
	}
	return queries.ExpireInstances(ctx, dbgen.ExpireInstancesParams{ID: m.row.ID, LeaseSeconds: Lease.Seconds()})
}

// Leave lets an older server take over at once.
func (m *Member) Leave() {
	if m.stopRenewing == nil {
		return
	}
	m.stopRenewing()
	m.renewing.Wait()
	ctx, cancel := context.WithTimeout(context.Background(), leaveTimeout)
	defer cancel()
	if err := dbgen.New(m.db).DeleteInstance(ctx, m.row.ID); err != nil {
		m.log.Debug("cannot end this server's lease", "error", err)
	}
}

// Watch logs when this server is superseded, and calls write to store its settings again once it no longer is.
// It returns when ctx ends.
func (m *Member) Watch(ctx context.Context, write func(context.Context) error) {
	var superseded []string
	owed := false
	for pause.For(ctx, beat) == nil {
		own, found := m.standing(ctx)
		if !found {
			continue
		}
		if len(own.Superseded) > 0 && !slices.Equal(own.Superseded, superseded) {
			m.log.Warn("superseded: a newer server has other settings, and this one takes its own back when that has gone",
				"keys", strings.Join(own.Superseded, ", "))
		}
		if superseded = own.Superseded; len(superseded) > 0 || !own.displaced && !owed {
			continue
		}
		err := dbgen.New(m.db).ReinstateInstance(ctx, m.row.ID)
		if err == nil {
			err = Store(ctx, m.db, m.settings, write)
		}
		switch {
		case err == nil:
			m.log.Info("took this server's settings back")
		case !owed && ctx.Err() == nil:
			m.log.Warn("cannot take this server's settings back; trying again", "error", err)
		}
		owed = err != nil
	}
}

// standing returns this server's entry among the running ones. A server whose lease is overdue still counts
// until renew has expired it, since it may only have lost the database for a while.
func (m *Member) standing(ctx context.Context) (own Instance, found bool) {
	ctx, cancel := context.WithTimeout(ctx, beatTimeout)
	defer cancel()
	listed, err := list(ctx, m.db, true)
	i := slices.IndexFunc(listed, func(instance Instance) bool { return instance.ID == m.row.ID })
	if i < 0 {
		m.log.Debug("cannot find this server among the running ones", "error", err)
		return Instance{}, false
	}
	return listed[i], true
}
