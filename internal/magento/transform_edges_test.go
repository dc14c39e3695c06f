package magento

import (
	"encoding/json"
	"testing"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func offerOf(t *testing.T, document string) offer {
	t.Helper()
	var decoded product
	require.NoError(t, json.Unmarshal([]byte(document), &decoded))
	return offer{product: &decoded}
}

func TestTheTaxFactorIsTheRateThatRoundingHid(t *testing.T) {
	t.Parallel()
	for _, c := range [][3]string{{"0.99", "1.20", "1.21"}, {"40.5", "49.01", "1.21"}, {"11.11", "11.11", "1"}, {"200", "215.40", "1.077"}, {"0", "0", "1"}} {
		assert.Equal(t, c[2], taxFactor(decimal.RequireFromString(c[0]), decimal.RequireFromString(c[1])).String(), "%s shown as %s", c[0], c[1])
	}
}

func TestDownloadsComeInTheMerchantsOrder(t *testing.T) {
	t.Parallel()
	const downloads = `[{"id":1,"sort_order":2},{"id":2,"sort_order":1}]`
	options := offerOf(t, `{"extension_attributes":{"downloadable_product_links":`+downloads+`,"downloadable_product_samples":`+downloads+`}}`).downloadOptions()
	require.Len(t, options, 2)
	for _, option := range options {
		require.Len(t, option.Values, 2)
		assert.EqualValues(t, "2", option.Values[0].Value)
	}
}

func TestADateAttributeIsTypedSo(t *testing.T) {
	t.Parallel()
	assert.Equal(t, attributeDate, attribute{Input: "datetime"}.valueType())
}

func TestACategoryWithoutAPathGetsOneFromItsAncestors(t *testing.T) {
	t.Parallel()
	tree := map[string]category{"3": {Custom: customAttributes{"url_key": "home"}}, "4": {Custom: customAttributes{"url_key": "mugs"}}}
	assert.EqualValues(t, "home/mugs", tree["4"].message(envelope{}, view{}, []string{"3", "4"}, tree).URLPath)
}
