package shopify_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/sim/shopsim"
)

func pageTitled(title string) *shopsim.Page { return &shopsim.Page{Text: shopsim.Text{Title: title}} }

func (m mirror) answers(query, want string) {
	m.t.Helper()
	assert.JSONEq(m.t, want, m.Query(query))
}

// refuses requires one error, with a code and some words.
func (m mirror) refuses(query, code, words string) {
	m.t.Helper()
	result := m.GraphQL(query, nil)
	require.NotEmpty(m.t, result.Errors, query)
	assert.Equal(m.t, code, result.Errors[0].Extensions.Code, query)
	assert.Contains(m.t, result.Errors[0].Message, words, query)
}

func TestContentIsServed(t *testing.T) {
	t.Parallel()
	m := synced(t, shopWithContent(t))

	m.answers(`{ shopifyShop { name primaryDomain { url } policies { handle title } } }`,
		`{"shopifyShop":{"name":"Good Measure","primaryDomain":{"url":"https://simulated.myshopify.com"},
		"policies":[{"handle":"privacy-policy","title":"Privacy policy"},{"handle":"refund-policy","title":"Refund policy"}]}}`)
	m.answers(`{ shopifyMenu(handle: "footer") { items { url type resource { __typename } } } allShopifyMenus { handle } }`,
		`{"shopifyMenu":{"items":[{"url":"/pages/shipping-and-returns","type":"PAGE","resource":{"__typename":"ShopifyPage"}},
		{"url":"/policies/privacy-policy","type":"SHOP_POLICY","resource":{"__typename":"ShopifyShopPolicy"}},
		{"url":"/policies/refund-policy","type":"SHOP_POLICY","resource":{"__typename":"ShopifyShopPolicy"}}]},
		"allShopifyMenus":[{"handle":"main-menu"},{"handle":"footer"}]}`)
	m.answers(`{ shopifyPage(handle: "about") { seo { title } } hidden: shopifyPage(handle: "wholesale-terms") { title }
		allShopifyPages(sort: [{field: TITLE, order: DESC}]) { handle } }`,
		`{"shopifyPage":{"seo":{"title":"About the workshop"}},"hidden":null,"allShopifyPages":[{"handle":"shipping-and-returns"},{"handle":"about"}]}`)
	m.answers(`{ shopifyBlog(handle: "journal") { articles { handle } } allShopifyArticles(blog: "journal", filter: {tags: {eq: "care"}}) { author { name } blog { title } }
		none: allShopifyArticles(blog: "other") { handle } }`,
		`{"shopifyBlog":{"articles":[{"handle":"mixing-a-glaze"},{"handle":"how-to-wash-wool"}]},
		"allShopifyArticles":[{"author":{"name":"The workshop"},"blog":{"title":"Journal"}}],"none":[]}`)
	m.answers(`{ shopifyRedirect(path: "/News/") { path target } none: shopifyRedirect(path: "/new") { target } }`,
		`{"shopifyRedirect":{"path":"/news","target":"/blogs/journal"},"none":null}`)

	assert.Equal(t, []string{"about", "shipping-and-returns"}, m.texts(`SELECT handle FROM shopify_pages WHERE published ORDER BY 1`))
	assert.Equal(t, []string{"journal/how-to-wash-wool"}, m.texts(`SELECT blog_handle || '/' || handle FROM shopify_articles WHERE 'care' = ANY(tags)`))
	assert.Equal(t, []string{"/blogs/journal"}, m.texts(`SELECT target FROM shopify_redirects WHERE path = '/news'`))
	assert.Equal(t, []string{"100"}, m.texts(`SELECT fields ->> 'chest_cm' FROM shopify_metaobjects WHERE type = 'size' AND handle = 'm'`))
	assert.Equal(t, []string{"15", "10"}, m.texts(`SELECT DISTINCT ON (delivery_interval_count) adjustment::text FROM shopify_selling_plans
		JOIN shopify_selling_plan_products USING (group_id) WHERE variant_id IS NULL ORDER BY delivery_interval_count`))
}

func TestArticlesAndLongRedirectsThatShareAKeyAreToldApart(t *testing.T) {
	t.Parallel()
	shop, long := newShop(t), "/"+strings.Repeat("é", 600)
	for _, name := range []string{"first", "second"} {
		blog := shopsim.Saved(shop, &shopsim.Blog{Title: name})
		shop.Save(&shopsim.Article{Blog: blog.ID, Text: shopsim.Text{Title: name, Handle: "hello"}})
		shop.Save(&shopsim.Redirect{Path: long + name, Target: "/" + name})
	}
	m := synced(t, shop)

	m.answers(`{ shopifyArticle(blog: "second", handle: "hello") { title } none: shopifyArticle(blog: "third", handle: "hello") { title }
		shopifyRedirect(path: "`+long+`second") { target } }`, `{"shopifyArticle":{"title":"second"},"none":null,"shopifyRedirect":{"target":"/second"}}`)
	m.refuses(`{ shopifyArticle(blog: "second") { title } }`, "BAD_USER_INPUT", "handle")
}

func TestMenuItemGoesAndReturnsWithWhatItLeadsTo(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	product := shirt(shop, 1)
	shop.Save(&shopsim.Menu{Title: "Main", Items: []shopsim.MenuItem{
		{Title: "Secret shirt", Resource: product.GID(), Items: []shopsim.MenuItem{{Title: "Its video", URL: "https://example.com/"}}},
		{Title: "Home", URL: "/"},
	}})
	m := synced(t, shop).listening()
	setStatus := func(status shopsim.Status) {
		require.NoError(t, shop.UpdateProduct(product.ID, func(p *shopsim.Product) { p.Status = status }))
		m.settle()
	}
	const query = `{ shopifyMenu(handle: "main") { items { title items { title } } } }`

	setStatus(shopsim.Draft)
	m.answers(query, `{"shopifyMenu":{"items":[{"title":"Home","items":[]}]}}`)
	assert.Empty(t, m.texts(`SELECT id FROM nodes WHERE data::text LIKE '%Secret%'`))

	setStatus(shopsim.Active)
	m.answers(query, `{"shopifyMenu":{"items":[{"title":"Secret shirt","items":[{"title":"Its video"}]},{"title":"Home","items":[]}]}}`)
}

func TestScheduledPageAndArticleAppearAtTheFirstPollAfterTheirTime(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	later := shopsim.Text{Title: "Launch", PublishedAt: shop.Now().Add(time.Hour)}
	page := shopsim.Saved(shop, &shopsim.Page{Text: later})
	article := shopsim.Saved(shop, &shopsim.Article{Text: later, Blog: shopsim.Saved(shop, &shopsim.Blog{Title: "News"}).ID})
	m := synced(t, shop)
	m.delta()
	m.refresh(page.GID(), article.GID())
	assert.False(t, m.has(page.GID()) || m.has(article.GID()))

	// The look-up's session is older than the page's time, so it must ask for the clock.
	shop.Advance(2 * time.Hour)
	m.refresh(page.GID())
	assert.True(t, m.has(page.GID()))
	m.delta()
	assert.True(t, m.has(article.GID()))
}

func TestLongListIsSweptInTurnsWhileRecentChangesShowAtOnce(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	pages := make([]*shopsim.Page, 2100)
	for i := range pages {
		pages[i] = shopsim.Saved(shop, pageTitled(fmt.Sprint("Page ", i)))
	}
	scheduled := shopsim.Saved(shop, &shopsim.Page{Text: shopsim.Text{Title: "Launch", PublishedAt: shop.Now().Add(90 * time.Minute)}})
	shop.Advance(time.Hour)
	m := synced(t, shop)
	shop.Advance(time.Hour)
	for _, at := range []int{0, 1001, 2099} {
		shop.Remove(pages[at])
	}
	pages[2050].Hidden = true
	shop.Save(pages[2050])

	before := len(operations(shop, "Pages"))
	m.delta()
	assert.Len(t, operations(shop, "Pages"), before+5, "four pages of the sweep and one of recent changes")
	assert.True(t, m.has(scheduled.GID()))
	assert.False(t, m.has(pages[0].GID()) || m.has(pages[2050].GID()))

	m.delta()
	m.delta()
	m.requireContent()
	lookedUp := 0
	for _, request := range operations(shop, "PagesByID") {
		ids, _ := request.Variables["ids"].([]any)
		lookedUp += len(ids)
	}
	assert.Equal(t, 5, lookedUp, "only what differed")
}

func TestPollOfUnchangedContentLooksNothingUp(t *testing.T) {
	t.Parallel()
	shop := shopWithContent(t)
	m := atRest(t, shop)
	lists := strings.Fields("SellingPlanProbe SellingPlanGroups ShopDetails ShopPolicies Pages Articles Blogs Metaobjects MetaobjectDefinitions Menus Redirects")
	version, before := m.version(), len(operations(shop, lists...))

	m.delta()

	assert.Empty(t, operations(shop, "PagesByID", "MenusByID", "MetaobjectsByID", "ArticlesByID", "SellingPlanGroupsByID", "ProductsByID"))
	content := operations(shop, lists...)[before:]
	t.Logf("content took %d requests and %d points", len(content), points(content))
	assert.Less(t, points(content), 150)
	assert.Equal(t, version, m.version())
}

func TestPageOfContentThatFailsIsReadByIDAndDeletesNothing(t *testing.T) {
	t.Parallel()
	shop := shopWithContent(t)
	shop.Fail(shopsim.Fault{Code: "UNSERVABLE", Times: shopsim.Forever, Match: func(request shopsim.Request) bool {
		return request.Operation == "Articles" && strings.Contains(request.Query, "body")
	}})
	m := synced(t, shop)
	m.requireContent()

	shop.Fail(shopsim.Fault{Code: "UNSERVABLE", Times: shopsim.Forever, Match: func(request shopsim.Request) bool { return request.Operation == "Pages" }})
	shop.Save(&shopsim.Redirect{Path: "/a", Target: "/b"})
	m.delta()
	m.requireContent()
	assert.Contains(t, m.status("warnings"), "the sweep of the pages failed")
}

// scopedFields has a query for each scope.
func scopedFields() map[string]string {
	return map[string]string{
		"read_content":                 `{ allShopifyPages { title } }`,
		"read_online_store_navigation": `{ shopifyMenu(handle: "footer") { title } }`,
		"read_legal_policies":          `{ shopifyShop { policies { title } } }`,
		"read_metaobjects":             `{ allShopifyMetaobjects(type: "size") { handle } }`,
		"read_purchase_options":        `{ allShopifyProducts(limit: 1) { sellingPlanGroups { name } } }`,
	}
}

func TestMissingScopeIsAWarningAndAnErrorThatNamesItUntilItIsGranted(t *testing.T) {
	t.Parallel()
	shop := shopWithContent(t)
	for scope := range scopedFields() {
		shop.RevokeScopes(scope)
	}
	m := synced(t, shop)
	_, failures, warnings := check(t, sourceYAML(shop, adminKeys))
	assert.Empty(t, failures)
	for scope, query := range scopedFields() {
		assert.Contains(t, warnings, scope)
		m.refuses(query, "MISSING_SCOPE", scope)
	}
	m.refuses(`{ allShopifyMetaobjectSize { label } }`, "MISSING_SCOPE", "read_metaobjects")

	shop.SetScopes(shopsim.AllScopes()...)
	require.NoError(t, m.trySync(false))
	m.wait(`SELECT NOT data ? 'missingScopes' FROM nodes WHERE type = 'UdlSource'`)
	m.requireContent()
	for _, query := range scopedFields() {
		assert.Empty(t, m.GraphQL(query, nil).Errors)
	}

	shop.RevokeScopes("read_content", "read_metaobject_definitions")
	m.reconcile()
	m.refuses(`{ shopifyPage(handle: "about") { title } }`, "MISSING_SCOPE", "read_content")
	m.refuses(`{ allShopifyMetaobjects { handle } }`, "MISSING_SCOPE", "read_metaobject_definitions")
	assert.Empty(t, m.texts(`SELECT id FROM nodes WHERE type ~ 'Page|Blog|Article|Metaobject'`))
}

func TestStorefrontTokenNamesWhatContentNeeds(t *testing.T) {
	t.Parallel()
	shop := shopWithContent(t)
	m := startWith(t, shop, sourceYAML(shop, storefrontKeys)).ready()

	for scope, query := range scopedFields() {
		if scope != "read_legal_policies" {
			m.refuses(query, "MISSING_SCOPE", "Admin credentials with the scope "+scope)
		}
	}
	m.refuses(`{ shopifyShop { name } }`, "MISSING_SCOPE", "Storefront token")
	m.refuses(`{ allShopifyProducts(limit: 1) { requiresSellingPlan } }`, "MISSING_SCOPE", "Storefront token")
	assert.Contains(t, m.Query(`{ allShopifyProducts(limit: 1) { options { optionValues { name } } } }`), `"name":"M"`)
}

func TestUpgradedMirrorServesProductsAndFillsInItsContent(t *testing.T) {
	t.Parallel()
	shop := shopWithContent(t)
	m := synced(t, shop)
	m.exec(`DELETE FROM nodes WHERE entity !~ '^(product|collection|file|location):' AND type <> 'UdlSource';
		UPDATE nodes SET data = data - 'api' WHERE type = 'UdlSource'; UPDATE sources SET coverage = coverage - 'api';
		UPDATE source_state SET value = '{2 USD}' WHERE name = 'shop'`)

	assert.Contains(t, m.Query(`{ allShopifyProducts(limit: 1) { title } }`), "title")
	m.refuses(`{ allShopifyPages { title } }`, "SOURCE_NOT_READY", "next full sync")

	require.NoError(t, m.trySync(false))
	m.WaitQuery(`{ shopifyPage(handle: "about") { title } }`, `{"shopifyPage":{"title":"About"}}`)
	m.wait(`SELECT data ? 'api' FROM nodes WHERE type = 'UdlSource'`)
	m.requireContent()
}

func TestPreviewHasDraftsButNoPrivateDefinition(t *testing.T) {
	t.Parallel()
	shop := shopWithContent(t)
	m := startWith(t, shop, "read_token: a-token-for-readers\n"+sourceYAML(shop, adminKeys, "include_unpublished: true")).ready()

	assert.Equal(t, []string{"next-season-s-colours", "trousers", "wholesale-terms"},
		m.texts(`SELECT handle FROM nodes WHERE type ~ 'Page|Article|Metaobject' AND data @> '{"published": false}' ORDER BY 1`))
	assert.Empty(t, m.texts(`SELECT id FROM nodes WHERE data::text ILIKE '%supplier%'`))
}
