package magento

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func offerOf(t *testing.T, document string) offer {
	t.Helper()
	var decoded product
	require.NoError(t, json.Unmarshal([]byte(document), &decoded))
	return offer{product: &decoded}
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
