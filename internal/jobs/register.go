package jobs

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/store"
)

// ErrSuperseded stops an instance whose config is no longer the stored one,
// as during a rolling deploy, from writing what the new config would hide.
var ErrSuperseded = errors.New("the source is paused or forgotten, or another instance has changed its config")

// settings is the part of a source's config that decides what is stored.
type settings struct {
	Identity           string `json:"identity"`
	IncludeUnpublished bool   `json:"includeUnpublished"`
	StockQuantities    bool   `json:"stockQuantities"`
	Extent             string `json:"extent,omitempty"`
}

func (m *managed) settings() settings {
	return settings{
		Identity: m.info.Identity, IncludeUnpublished: m.info.IncludeUnpublished, StockQuantities: m.info.StockQuantities, Extent: m.info.Extent,
	}
}

func (s settings) mayShowLessThan(old settings) bool {
	return s.Identity != old.Identity ||
		(old.IncludeUnpublished && !s.IncludeUnpublished) ||
		(old.StockQuantities && !s.StockQuantities)
}

// storedSource is a row of `sources`.
type storedSource struct {
	dbgen.GetSourceRow
	settings settings
	// readAt is Now by this process's clock.
	readAt time.Time
}

func readSource(ctx context.Context, db dbgen.DBTX, name string) (storedSource, error) {
	row, err := dbgen.New(db).GetSource(ctx, name)
	if err != nil {
		return storedSource{}, fmt.Errorf("read source %s: %w", name, err)
	}
	stored := storedSource{GetSourceRow: row, readAt: time.Now()}
	if err := json.Unmarshal(row.Settings, &stored.settings); err != nil {
		return storedSource{}, fmt.Errorf("decode the settings of source %s: %w", name, err)
	}
	return stored, nil
}

// current returns the source's row if this instance may write for it.
func (m *managed) current(ctx context.Context, tx pgx.Tx) (storedSource, error) {
	stored, err := readSource(ctx, tx, m.info.Name)
	if errors.Is(err, pgx.ErrNoRows) {
		return stored, ErrSuperseded
	}
	if err == nil && (stored.Paused || !stored.Enabled || stored.Type != m.info.Type || stored.settings != m.settings()) {
		return stored, ErrSuperseded
	}
	return stored, err
}

// lock takes the source's lock and then does as current.
func (m *managed) lock(ctx context.Context, tx pgx.Tx) (storedSource, error) {
	if err := dbgen.New(tx).LockSource(ctx, m.info.Name); err != nil {
		return storedSource{}, fmt.Errorf("lock source %s: %w", m.info.Name, err)
	}
	return m.current(ctx, tx)
}

// Register stores the configured sources and asks for a sync of each.
func (e *Engine) Register(ctx context.Context) error {
	for _, name := range slices.Sorted(maps.Keys(e.sources)) {
		if err := e.registerInSteps(ctx, e.sources[name]); err != nil {
			return fmt.Errorf("register source %s: %w", name, err)
		}
	}
	return nil
}

// PauseOthers pauses the sources that are stored but not configured. It is for a
// server: a one-off command with a shorter config must not stop a server's syncing.
func (e *Engine) PauseOthers(ctx context.Context) error {
	configured := slices.AppendSeq([]string{}, maps.Keys(e.sources))
	if err := dbgen.New(e.config.Pool).PauseOtherSources(ctx, configured); err != nil {
		return fmt.Errorf("pause the sources that left the config: %w", err)
	}
	return e.forgetAbandoned(ctx, configured)
}

// forgetAbandoned removes the sources that left the config before their first sync.
// They have nothing to keep, and reads would wait for that sync for ever.
func (e *Engine) forgetAbandoned(ctx context.Context, configured []string) error {
	abandoned, err := dbgen.New(e.config.Pool).AbandonedSources(ctx, configured)
	if err != nil {
		return fmt.Errorf("find the sources that never synced: %w", err)
	}
	for _, name := range abandoned {
		// Another instance that is starting may have been first.
		if err := e.Forget(ctx, name); err != nil && !errors.Is(err, ErrUnknownSource) {
			return err
		}
		e.config.Logger.Info("forgot a source that left the config before its first sync", "source", name)
	}
	return nil
}

func (e *Engine) registerInSteps(ctx context.Context, src *managed) error {
	if done, err := e.registerUnchanged(ctx, src); err != nil || done {
		return err
	}
	err := e.inSteps(ctx, src.info.Name, func(tx pgx.Tx) (more bool, err error) {
		old, err := readSource(ctx, tx, src.info.Name)
		switch {
		case errors.Is(err, pgx.ErrNoRows):
		case err != nil:
			return false, err
		case old.Removal != "":
			_, err := e.removeSome(ctx, tx, src.info.Name)
			return true, err
		case old.Type != src.info.Type:
			return false, fmt.Errorf("it holds data of type %s, and the config says %s: run `udl forget %s` first, or use another name",
				old.Type, src.info.Type, src.info.Name)
		case old.settings != src.settings():
			tightened := src.settings().mayShowLessThan(old.settings)
			if err := dbgen.New(tx).Reconfigure(ctx, dbgen.ReconfigureParams{Name: src.info.Name, Tightened: tightened}); err != nil {
				return false, err
			}
		}
		if src.Disabled {
			return false, src.disable(ctx, tx)
		}
		if more, err := src.restoreSome(ctx, tx); err != nil || more {
			return more, err
		}
		return false, src.enable(ctx, tx)
	})
	if err != nil || !src.Disabled {
		return err
	}
	return e.finishRemoval(ctx, src.info.Name)
}

// registerUnchanged takes no lock, so a start does not wait for another instance's merge.
func (e *Engine) registerUnchanged(ctx context.Context, src *managed) (done bool, err error) {
	err = store.Write(ctx, e.config.Pool, func(tx pgx.Tx) error {
		stored, err := src.current(ctx, tx)
		if err != nil || src.Disabled {
			return err
		}
		if done, err = src.profileIsStored(ctx, tx, stored); err != nil || !done {
			return err
		}
		return src.save(ctx, tx)
	})
	if errors.Is(err, ErrSuperseded) {
		return false, nil
	}
	return done, err
}

func (m *managed) enable(ctx context.Context, tx pgx.Tx) error {
	if err := m.save(ctx, tx); err != nil {
		return err
	}
	if m.info.Type == config.TypeCatalog && !m.info.StockQuantities {
		return m.saveProfileKeepingQuantities(ctx, tx)
	}
	return m.saveProfile(ctx, tx)
}

func (m *managed) save(ctx context.Context, tx pgx.Tx) error {
	encoded, err := json.Marshal(m.settings())
	if err != nil {
		return err
	}
	return dbgen.New(tx).RegisterSource(ctx, dbgen.RegisterSourceParams{
		Name: m.info.Name, Type: m.info.Type, Pulls: m.puller != nil, Paused: m.Paused, Enabled: !m.Disabled,
		Settings: encoded, PollSeconds: m.info.Poll.Seconds(), ReconcileSeconds: m.info.Reconcile.Seconds(),
	})
}
