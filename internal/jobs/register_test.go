package jobs_test

import (
	"log/slog"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/jobs"
	"github.com/udl-go/udl/internal/source"
	"github.com/udl-go/udl/internal/testkit/pgtest"
)

func preview() *upstream {
	shop := newUpstream(map[string]string{"1": "mug", "2": "draft"})
	shop.info.IncludeUnpublished = true
	return shop
}

func TestTighteningWithholdsTheSourceAndStopsAnInstanceWithTheOldConfig(t *testing.T) {
	t.Parallel()
	loose := preview()
	old := synced(t, only(loose))

	server := register(t, old.pool, only(newUpstream(map[string]string{"1": "mug"})))
	assert.True(t, server.profile().Withheld)
	assert.False(t, server.profile().Ready)
	assert.Contains(t, server.status().Warnings[1], "until a full sync")

	loose.set("3", "another draft")
	old.webhook("3")
	server.run().await()
	assert.Equal(t, map[string]string{"1": "mug"}, server.titles())
	assert.True(t, server.profile().Ready)
	assert.Zero(t, server.status().DriftTotal)
	assert.Equal(t, []string{"no stock"}, server.status().Warnings)
	assert.Zero(t, read(loose, func() int { return loose.lookups["3"] }))
}

func TestLooseningKeepsServingButUndoingItWithholds(t *testing.T) {
	t.Parallel()
	strict := newUpstream(map[string]string{"1": "mug"})
	server := synced(t, only(strict))
	server.stop()
	assert.True(t, register(t, server.pool, only(preview())).profile().Ready)
	assert.True(t, register(t, server.pool, only(strict)).profile().Withheld)
}

func TestASourceThatLeftTheConfigIsKeptUntilForgotten(t *testing.T) {
	t.Parallel()
	first := synced(t, only(preview()))
	first.stop()

	server := register(t, first.pool, jobs.Config{})
	assert.Equal(t, "idle", server.status().State)
	require.NoError(t, server.PauseOthers(t.Context()))
	assert.Equal(t, "paused", server.status().State)
	assert.Len(t, server.titles(), 2)

	require.ErrorIs(t, server.Forget(t.Context(), "other"), jobs.ErrUnknownSource)
	require.NoError(t, server.Forget(t.Context(), "shop"))
	assert.Zero(t, value[int](server, `SELECT count(*) FROM nodes`))
}

func TestAForgottenSourceThatIsStillConfiguredIsNotAnEmptyShop(t *testing.T) {
	t.Parallel()
	server := synced(t, only(preview()))
	require.NoError(t, server.Forget(t.Context(), "shop"))
	assert.Empty(t, server.titles())
	assert.False(t, server.profile().Ready)
	assert.Equal(t, "paused", server.status().State)
	server.stop()

	restarted := register(t, server.pool, only(preview()))
	restarted.run().await()
	assert.Len(t, restarted.titles(), 2)
}

func TestASourceThatLeftBeforeItsFirstSyncHoldsNothingUp(t *testing.T) {
	t.Parallel()
	first := register(t, pgtest.New(t), only(preview()))
	require.NoError(t, first.PauseOthers(t.Context()))
	require.False(t, first.profile().Ready)

	server := register(t, first.pool, jobs.Config{})
	require.NoError(t, server.PauseOthers(t.Context()))
	assert.Zero(t, value[int](server, `SELECT count(*) FROM nodes`))
	assert.Zero(t, value[int](server, `SELECT count(*) FROM sources`))
}

func TestADisabledSourceIsSyncedAfreshWhenEnabled(t *testing.T) {
	t.Parallel()
	shop := newUpstream(map[string]string{"1": "mug"})
	server := synced(t, only(shop))
	server.stop()

	register(t, server.pool, jobs.Config{Sources: []jobs.Source{{Source: shop, Disabled: true}}})
	assert.Zero(t, value[int](server, `SELECT count(*) FROM nodes`))

	enabled := register(t, server.pool, only(shop))
	assert.False(t, enabled.profile().Ready)
	assert.Equal(t, map[string]string{"1": "mug"}, enabled.run().await().titles())
}

type pushedTo struct{ kind string }

func (p pushedTo) Info() source.Info { return source.Info{Name: "shop", Type: p.kind} }

func TestPushedNodesOutliveBeingDisabled(t *testing.T) {
	t.Parallel()
	server := register(t, pgtest.New(t), only(pushedTo{"push"}))
	server.exec(`INSERT INTO nodes (id, type, source, data) VALUES ('shop:Thing::1', 'Thing', 'shop', '{"title":"review"}')`)

	for range 2 {
		register(t, server.pool, jobs.Config{Sources: []jobs.Source{{Source: pushedTo{"push"}, Disabled: true}}})
		assert.Empty(t, server.titles())
	}
	register(t, server.pool, only(pushedTo{"push"}))
	assert.Equal(t, map[string]string{"1": "review"}, server.titles())
}

func TestANameCannotChangeItsType(t *testing.T) {
	t.Parallel()
	server := register(t, pgtest.New(t), only(pushedTo{"push"}))
	other := only(pushedTo{"catalog"})
	other.Pool, other.Logger = server.pool, slog.Default()
	assert.ErrorContains(t, jobs.New(other).Register(t.Context()), "it holds data of type push")
}
