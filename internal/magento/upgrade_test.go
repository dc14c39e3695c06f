package magento_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	sim "github.com/udl-go/udl/internal/sim/magentosim"
)

func TestWhatAnEarlierRevisionImportedIsCorrectedUnasked(t *testing.T) {
	t.Parallel()
	mug := simple(1, "mug", 10)
	mug.Name = sim.Plain("Mug&amp;trade;")
	b := startBroker(t, serveShop(t, stocking(mug)))
	// This leaves the node and the state as the first release wrote them for the shop below.
	b.exec(`DELETE FROM source_state WHERE name ~ '^(sku|turns|survey)/'`)
	b.exec(`UPDATE source_state SET value = (value::jsonb #- '{views,default,price}' #- '{views,de,price}')::text WHERE name = 'product/1'`)
	b.exec(`UPDATE source_state SET value = jsonb_set(value::jsonb, '{Config}', to_jsonb($1 || 'map[]'))::text WHERE name = 'layout'`, b.shop.url)
	b.shop.Tweak(1, func(p *sim.Product) { p.Name = sim.Plain("Mug&trade;") })

	b.Restart()
	b.WaitSQL(`SELECT bool_and(data->>'name' = 'Mug™') FROM nodes WHERE type = 'CatalogProduct'`)
	b.WaitSQL(`SELECT run_started_at IS NULL FROM sources WHERE name = 'magento'`)
	assert.Equal(t, []string{"[1]", "[1]"}, b.texts(`SELECT value FROM source_state WHERE name ~ '^(sku|turns)/'`))
}
