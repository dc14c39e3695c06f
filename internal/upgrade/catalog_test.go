package upgrade_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/testkit/apptest"
	"github.com/udl-go/udl/internal/testkit/pgtest"
)

func TestTheUpgradeCorrectsStoredCatalogueDocuments(t *testing.T) {
	t.Parallel()
	down, target := downServer(t), newTarget(t)
	url := restoreOrigin(t, down, target.url)
	// This is what the release stored for a final price above the regular one, and an attribute that nothing describes.
	_, err := pgtest.Connect(t, url).Exec(t.Context(), `
		UPDATE catalog_layers SET attribute_codes = '{supplier}', state = jsonb_set(state::jsonb, '{views,"",fields}',
			(state::jsonb #> '{views,"",fields}') || '{"price.final": {"t": 1, "v": "50.00"}, "attributes.supplier": {"t": 1, "v": "Acme"}}')::json
		WHERE entity = 'pim:products:2';
		UPDATE nodes SET data = jsonb_set(data, '{price,final,amount}', '"50.00"')
			|| '{"attributes": [{"code": "supplier", "label": "supplier", "value": "Acme", "values": []}]}'
		WHERE sku = 'board'`)
	require.NoError(t, err)

	origin := apptest.StartOn(t, url, configuration(t, "origin", "${SHOPIFY}", down, "${MAGENTO}", down, "${CONTENTFUL}", down, "${TARGET}", target.url))
	assert.JSONEq(t, `{"catalogProduct":{"price":{"final":{"amount":"14.00"}},"attributes":[]}}`,
		origin.Query(`{ catalogProduct(sku: "board") { price { final { amount } } attributes { code } } }`))
}
