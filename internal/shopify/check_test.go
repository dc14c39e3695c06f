package shopify_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/shopify"
	"github.com/udl-go/udl/internal/sim/shopsim"
)

func connect(t *testing.T, yaml string) (*shopify.Connector, error) {
	parsed, err := config.Parse([]byte(yaml), nil)
	require.NoError(t, err)
	return shopify.New(config.SourcesOf[*config.Shopify](parsed.Sources)[0], parsed.PublicURL)
}

// check returns the subjects that passed, and the text of the failures and the warnings.
func check(t *testing.T, yaml string) (passed []string, failures, warnings string) {
	connector, err := connect(t, yaml)
	require.NoError(t, err)
	for _, finding := range connector.Check(t.Context()) {
		switch {
		case finding.Err == nil:
			passed = append(passed, finding.Subject)
		case finding.Optional:
			warnings += finding.Err.Error() + "\n"
		default:
			failures += finding.Subject + ": " + finding.Err.Error() + "\n"
		}
	}
	return passed, failures, warnings
}

func TestCheckTriesEachReadAndSubscribesToNothing(t *testing.T) {
	t.Parallel()
	shop := generatedShop(t, 10)
	grant := "client_id: " + shopsim.ClientID + ", client_secret: " + shopsim.ClientSecret + ", publication: headless"

	passed, failures, warnings := check(t, "public_url: https://udl.example.com\npublic: true\n"+sourceYAML(shop, grant))
	assert.Empty(t, failures+warnings)
	assert.Subset(t, passed, []string{
		"products", "stock", "stock by id", "files by id", "locations", "publication", "metafield definitions",
		"deleted products", "export of productVariants", "webhooks",
	})
	assert.Empty(t, shop.Subscriptions())
	for _, export := range shop.Exports() {
		assert.Equal(t, 1, export.Roots)
	}

	passed, failures, warnings = check(t, sourceYAML(shop, storefrontKeys))
	assert.Empty(t, failures)
	assert.Contains(t, warnings, "need Admin credentials with the scopes read_content")
	assert.Subset(t, passed, []string{"products", "collections", "changed products"})
}

func TestCheckTellsWhatIsOptionalFromWhatIsBroken(t *testing.T) {
	t.Parallel()
	shop := generatedShop(t, 3)
	shop.RevokeScopes("read_files")
	shop.StartForeignExports(5)
	shop.Fail(shopsim.Fault{Field: "events", Code: "ACCESS_DENIED"})

	_, failures, warnings := check(t, sourceYAML(shop, adminKeys))
	assert.Regexp(t, `^deleted products: .*access scope.*\n$`, failures)
	for _, cause := range []string{"read_files", "slots", "public_url"} {
		assert.Contains(t, warnings, cause)
	}

	shop.Fail(shopsim.Fault{Field: "bulkOperationRunQuery", Code: "ACCESS_DENIED"})
	_, failures, _ = check(t, sourceYAML(shop, adminKeys))
	assert.Contains(t, failures, `"Allow bulk queries"`)

	shop.RevokeScopes("read_products")
	_, failures, _ = check(t, sourceYAML(shop, adminKeys))
	assert.Contains(t, failures, "read_products")
}

func TestSalesChannelIsChosenByNameOrGIDAndOtherwiseListed(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	failuresWith := func(publication string) string {
		_, failures, _ := check(t, sourceYAML(shop, "admin_access_token: "+shopsim.AdminToken, `publication: "`+publication+`"`))
		return failures
	}
	for _, known := range []string{"online store", " Headless ", shopsim.Headless.PublicationGID()} {
		assert.Empty(t, failuresWith(known))
	}
	for _, unknown := range []string{"", "Wholesale", "gid://shopify/Publication/99"} {
		assert.Contains(t, failuresWith(unknown), `"Headless" (`+shopsim.Headless.PublicationGID()+")")
	}

	shop.RevokeScopes("read_publications")
	assert.Empty(t, failuresWith(shopsim.Headless.PublicationGID()))
	assert.Contains(t, failuresWith("Headless"), "read_publications")
}

func TestVersionThatHidesCollectionsIsRefused(t *testing.T) {
	t.Parallel()
	_, err := connect(t, sourceYAML(newShop(t), adminKeys, `api_version: "2026-04"`))
	require.ErrorContains(t, err, "2026-07 or later")
}

func TestRefreshTakesTheUsualSpellingsOfAnID(t *testing.T) {
	t.Parallel()
	connector, err := connect(t, sourceYAML(newShop(t), adminKeys))
	require.NoError(t, err)
	for _, text := range []string{"gid://shopify/Product/12", " 12 ", "Product/12", "shop:ShopifyProduct::Product/12"} {
		key, err := connector.ParseKey(text)
		require.NoError(t, err)
		assert.Equal(t, "product:gid://shopify/Product/12", key.String())
	}
	for _, text := range []string{"mug", "gid://shopify/Order/1", "1 OR id:2", strings.Repeat("9", 30)} {
		_, err := connector.ParseKey(text)
		require.ErrorContains(t, err, "such as gid://shopify/Product/1")
	}
}
