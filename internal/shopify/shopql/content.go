package shopql

import "fmt"

// Content is what a shop has beside its catalogue. It is always read whole, so that a list and a read by id give the same.

const (
	// Pages, blogs and articles have no seo field. Shopify keeps their overrides in two metafields.
	seoMetafields = `seoTitle: metafield(namespace: "global", key: "title_tag") { value }
		seoDescription: metafield(namespace: "global", key: "description_tag") { value }`
	scheduleFields = `isPublished publishedAt createdAt updatedAt`
	menuItemFields = `id title type url resourceId tags`
	// Menus have three levels at most.
	menuFields    = `id handle title items { ` + menuItemFields + ` items { ` + menuItemFields + ` items { ` + menuItemFields + ` } } }`
	pageFields    = `id handle title body bodySummary ` + scheduleFields + ` ` + seoMetafields
	blogFields    = `id handle title ` + seoMetafields
	articleFields = `id handle title body summary tags blog { id } author { name } imagePart: image { id }
		image { ` + imageFields + ` } ` + scheduleFields + ` ` + seoMetafields
	redirectFields = `id path target`
	policyFields   = `id type title body url`

	metaobjectFields = `id type handle updatedAt capabilities { publishable { status } }
		definition { id access { storefront } } fields { key type value }`
	definitionFields = `id type name description access { storefront }
		fieldDefinitions { key name required type { name } validations { name value } }`
)

func (a Admin) listed(fields string) string {
	if a.OnlyIDs {
		return "id"
	}
	return fields
}

func (a Admin) contentList(operation, name, arguments, fields string) string {
	return words(list(operation, name, arguments, a.listed(fields)))
}

func contentByID(operation, typeName, fields string) string {
	return words(byID(operation, fmt.Sprintf("... on %s { %s }", typeName, fields)))
}

// Clock costs next to nothing, and is sent for the time in its reply.
func (a Admin) Clock() string { return `query Clock { shop { id } }` }

// ShopDetails reads what a storefront shows of the shop itself.
func (a Admin) ShopDetails() string {
	return `query ShopDetails { shop { id name description primaryDomain { host url } } }`
}

// ShopPolicies lists the policies, which are no connection, in the shape of a last page.
func (a Admin) ShopPolicies() string {
	return `query ShopPolicies { page: shop { nodes: shopPolicies { ` + policyFields + ` } } }`
}

// ShopPoliciesByID reads policies.
func (a Admin) ShopPoliciesByID() string {
	return contentByID("ShopPoliciesByID", "ShopPolicy", policyFields)
}

// Menus lists the menus.
func (a Admin) Menus() string { return a.contentList("Menus", "menus", "sortKey: ID", menuFields) }

// MenusByID reads menus.
func (a Admin) MenusByID() string { return contentByID("MenusByID", "Menu", menuFields) }

// Pages lists the pages that match $search, hidden ones included.
func (a Admin) Pages() string {
	return a.contentList("Pages", "pages", "query: $search, sortKey: ID", pageFields)
}

// PagesByID reads pages.
func (a Admin) PagesByID() string { return contentByID("PagesByID", "Page", pageFields) }

// Blogs lists the blogs.
func (a Admin) Blogs() string { return a.contentList("Blogs", "blogs", "sortKey: ID", blogFields) }

// BlogsByID reads blogs.
func (a Admin) BlogsByID() string { return contentByID("BlogsByID", "Blog", blogFields) }

// Articles lists the articles that match $search, hidden ones included.
func (a Admin) Articles() string {
	return a.contentList("Articles", "articles", "query: $search, sortKey: ID", articleFields)
}

// ArticlesByID reads articles.
func (a Admin) ArticlesByID() string { return contentByID("ArticlesByID", "Article", articleFields) }

// Redirects lists the redirects that match $search.
func (a Admin) Redirects() string {
	return a.contentList("Redirects", "urlRedirects", "query: $search, sortKey: ID", redirectFields)
}

// RedirectsByID reads redirects.
func (a Admin) RedirectsByID() string {
	return contentByID("RedirectsByID", "UrlRedirect", redirectFields)
}

// MetaobjectDefinitions lists the definitions, private ones included.
func (a Admin) MetaobjectDefinitions() string {
	return a.contentList("MetaobjectDefinitions", "metaobjectDefinitions", "", definitionFields)
}

// MetaobjectDefinitionsByID reads definitions.
func (a Admin) MetaobjectDefinitionsByID() string {
	return contentByID("MetaobjectDefinitionsByID", "MetaobjectDefinition", definitionFields)
}

// Metaobjects lists the entries of $type that match $search, drafts included.
func (a Admin) Metaobjects() string {
	return words("query Metaobjects($type: String!, $first: Int!, $after: String, $search: String!) {",
		page("metaobjects", `type: $type, query: $search, sortKey: "id"`, a.listed(metaobjectFields)), "}")
}

// MetaobjectsByID reads entries.
func (a Admin) MetaobjectsByID() string {
	return contentByID("MetaobjectsByID", "Metaobject", metaobjectFields)
}

// MetaobjectSubscriptions lists the subscriptions that need a filter.
func (a Admin) MetaobjectSubscriptions() string {
	return list("MetaobjectSubscriptions", "webhookSubscriptions",
		"topics: [METAOBJECTS_CREATE, METAOBJECTS_UPDATE, METAOBJECTS_DELETE]", "id topic uri filter")
}

// SubscribeFiltered creates a webhook subscription with a filter.
func (a Admin) SubscribeFiltered() string {
	return words(`mutation SubscribeFiltered($topic: WebhookSubscriptionTopic!, $uri: String!, $filter: String!) {
		result: webhookSubscriptionCreate(topic: $topic, webhookSubscription: {uri: $uri, format: JSON, filter: $filter}) {
			userErrors { message } } }`)
}

// Refilter replaces a subscription's filter.
func (a Admin) Refilter() string {
	return words(`mutation Refilter($id: ID!, $filter: String!) {
		result: webhookSubscriptionUpdate(id: $id, webhookSubscription: {filter: $filter}) { userErrors { message } } }`)
}
