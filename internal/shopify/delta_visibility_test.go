package shopify

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/sim/shopsim"
	"github.com/udl-go/udl/internal/source"
)

// storedKeys is a mirror that can only list its entities.
type storedKeys struct {
	source.Mirror
	keys []source.Key
}

func (s storedKeys) Keys(context.Context, string) ([]source.Key, error) { return s.keys, nil }

func TestAListingThatRunsOutOfTimeGoesOnAtTheNextPoll(t *testing.T) {
	t.Parallel()
	simulated := shopsim.New(t, shopsim.Options{})
	var mirror storedKeys
	for _, hiddenFrom := range []shopsim.Channel{shopsim.Headless, 0, 0, shopsim.Headless} {
		mirror.keys = append(mirror.keys, keyOf(simulated.CreateProduct(shopsim.Product{Title: "Mug", HiddenFrom: hiddenFrom}).GID()))
	}
	settings := config.DefaultShopify("shop")
	settings.APIURL, settings.AdminAccessToken = simulated.URL(), shopsim.AdminToken
	connector, err := New(&settings, "")
	require.NoError(t, err)
	opened := connector.sessionFor(shop{Publication: shopsim.Headless.PublicationGID()})

	var state map[string]string
	for _, want := range []int{0, 3, 0} {
		d, _ := newDelta(opened, mirror, state)
		d.listUntil = time.Time{}
		hidden, _, err := d.compareShown(t.Context(), kindProduct, pages{query: d.queries.ProductVisibilities(), size: 2}, d.productPublished)
		require.NoError(t, err)
		assert.Equal(t, []string{mirror.keys[want].ID}, hidden)
		state = d.changes.State
	}
}
