package shopify

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/udl-go/udl/internal/shopify/api"
	"github.com/udl-go/udl/internal/shopify/shopql"
	"github.com/udl-go/udl/internal/source"
)

// The kinds of key for content, which is what a shop has beside its catalogue. Each entity is one node.
const (
	kindShop       = "shop"
	kindPolicy     = "policy"
	kindMenu       = "menu"
	kindPage       = "page"
	kindBlog       = "blog"
	kindArticle    = "article"
	kindRedirect   = "redirect"
	kindMetaobject = "metaobject"
	kindDefinition = "metaobject_definition"
	kindPlanGroup  = "selling_plan_group"
)

// contentKind says how one kind of content is read. The full sync, the sweep, look-ups and Check all work from it.
type contentKind struct {
	kind, gidType string
	// name is the plural, for messages.
	name     string
	readable func(contentAccess) bool
	// Without byID, the list is short and a look-up reads all of it.
	list, byID func(shopql.Admin) string
	// pageSize is the largest unless set.
	pageSize int
	// pagesPerPoll bounds the sweep. Zero means that each poll reads the whole list.
	pagesPerPoll int
	// recent is the search for what changed since %[1]s. It covers what a bounded sweep has not come to yet.
	recent string
	entity func(r *contentReader, ctx context.Context, body json.RawMessage) (source.Entity, error)
}

const (
	// Pages and articles are read with their bodies, so a poll takes fewer of them.
	bodyPagesPerSweep = 4
	groupsPerPage     = 33

	recentlyUpdated = "updated_at:>='%[1]s'"
	// The arrival of a scheduled time moves no updatedAt.
	recentlyPublished = recentlyUpdated + " OR published_at:>='%[1]s'"
)

// contentKinds puts articles and metaobjects before the blogs and definitions that a look-up of them may turn out to need.
func contentKinds() []contentKind {
	type admin = shopql.Admin
	type reader = contentReader
	pages := func(a contentAccess) bool { return a.Pages }
	navigation := func(a contentAccess) bool { return a.Navigation }
	return []contentKind{
		{
			kind: kindShop, gidType: "Shop", name: "shop's details", readable: func(a contentAccess) bool { return a.Admin },
			list: admin.ShopDetails, entity: decoded((*reader).shopEntity),
		},
		{
			kind: kindPolicy, gidType: "ShopPolicy", name: "policies", readable: func(a contentAccess) bool { return a.Policies },
			list: admin.ShopPolicies, entity: decoded((*reader).policyEntity),
		},
		{
			kind: kindPage, gidType: "Page", name: "pages", readable: pages,
			list: admin.Pages, byID: admin.PagesByID, entity: decoded((*reader).pageEntity),
			pagesPerPoll: bodyPagesPerSweep, recent: recentlyPublished,
		},
		{
			kind: kindArticle, gidType: "Article", name: "articles", readable: pages,
			list: admin.Articles, byID: admin.ArticlesByID, entity: decoded((*reader).articleEntity),
			pagesPerPoll: bodyPagesPerSweep, recent: recentlyPublished,
		},
		{
			kind: kindBlog, gidType: "Blog", name: "blogs", readable: pages,
			list: admin.Blogs, byID: admin.BlogsByID, entity: decoded((*reader).blogEntity),
		},
		{
			kind: kindMetaobject, gidType: "Metaobject", name: "metaobjects", readable: contentAccess.metaobjects,
			list: admin.Metaobjects, byID: admin.MetaobjectsByID, entity: decoded((*reader).metaobjectEntity),
			pagesPerPoll: pagesPerSweep, recent: recentlyUpdated,
		},
		{
			kind: kindDefinition, gidType: "MetaobjectDefinition", name: "metaobject definitions", readable: contentAccess.metaobjects,
			list: admin.MetaobjectDefinitions, byID: admin.MetaobjectDefinitionsByID, entity: decoded((*reader).definitionEntity),
		},
		{
			kind: kindMenu, gidType: "Menu", name: "menus", readable: navigation,
			list: admin.Menus, byID: admin.MenusByID, entity: decoded((*reader).menuEntity),
		},
		{
			kind: kindRedirect, gidType: "UrlRedirect", name: "redirects", readable: navigation,
			list: admin.Redirects, byID: admin.RedirectsByID, entity: decoded((*reader).redirectEntity),
			pagesPerPoll: pagesPerSweep, recent: "created_at:>='%[1]s'",
		},
		{
			kind: kindPlanGroup, gidType: "SellingPlanGroup", name: "selling plans", readable: func(a contentAccess) bool { return a.SellingPlans },
			list: admin.SellingPlanGroups, byID: admin.SellingPlanGroupsByID, entity: decoded((*reader).planGroupEntity),
			pageSize: groupsPerPage, pagesPerPoll: pagesPerSweep,
		},
	}
}

func decoded[T any](
	entity func(*contentReader, context.Context, *T) (source.Entity, error),
) func(*contentReader, context.Context, json.RawMessage) (source.Entity, error) {
	return func(r *contentReader, ctx context.Context, body json.RawMessage) (source.Entity, error) {
		var read T
		if err := json.Unmarshal(body, &read); err != nil {
			return source.Entity{}, fmt.Errorf("read Shopify's reply: %w", err)
		}
		return entity(r, ctx, &read)
	}
}

// contentKindOf returns the kind of key for a type of gid, and "" for one that is not content.
func contentKindOf(typeName string) string {
	for _, each := range contentKinds() {
		if each.gidType == typeName {
			return each.kind
		}
	}
	return ""
}

// contentAccess says which content the credentials may read. A Storefront token may read none.
type contentAccess struct {
	Admin        bool `json:"admin"`
	Pages        bool `json:"pages"`
	Navigation   bool `json:"navigation"`
	Policies     bool `json:"policies"`
	Entries      bool `json:"entries"`
	Definitions  bool `json:"definitions"`
	SellingPlans bool `json:"sellingPlans"`
}

// metaobjects needs the definitions too, because only they say which entries are public.
func (a contentAccess) metaobjects() bool { return a.Entries && a.Definitions }

func (a contentAccess) readableKinds() []contentKind {
	return slices.DeleteFunc(contentKinds(), func(each contentKind) bool { return !each.readable(a) })
}

// forbids reports whether a kind of key is content that may not be read.
func (a contentAccess) forbids(kind string) bool {
	return slices.ContainsFunc(contentKinds(), func(each contentKind) bool { return each.kind == kind && !each.readable(a) })
}

// describeContent tries the selling plans, since Shopify does not say when read_products alone is enough for them.
func (c *Connector) describeContent(ctx context.Context, mayRead func(resource string) bool) (contentAccess, error) {
	_, err := c.client.Do(ctx, api.Request{Query: shopql.Admin{}.SellingPlanProbe()}, &struct{}{})
	denied := api.HasCode(err, api.CodeAccessDenied)
	if err != nil && !denied {
		return contentAccess{}, fmt.Errorf("try to read the selling plans: %w", err)
	}
	return contentAccess{
		Admin:        true,
		Pages:        mayRead("content") || mayRead("online_store_pages"),
		Navigation:   mayRead("online_store_navigation"),
		Policies:     mayRead("legal_policies"),
		Entries:      mayRead("metaobjects"),
		Definitions:  mayRead("metaobject_definitions"),
		SellingPlans: !denied,
	}, nil
}

// lack is a scope that the app does not have, and what is not mirrored for that.
type lack struct{ scope, what string }

func (a contentAccess) lacks() (lacks []lack) {
	add := func(granted bool, scope, what string) {
		if !granted {
			lacks = append(lacks, lack{scope, what})
		}
	}
	add(a.Pages, "read_content", "pages, blogs, articles and the menu items that lead to them")
	add(a.Navigation, "read_online_store_navigation", "menus and redirects")
	add(a.Policies, "read_legal_policies", "policies")
	add(a.Entries, "read_metaobjects", "metaobjects")
	add(a.Definitions, "read_metaobject_definitions", "metaobjects")
	add(a.SellingPlans, "read_purchase_options", "selling plans")
	return lacks
}

func (a contentAccess) warnings() (warnings []string) {
	for _, each := range a.lacks() {
		warnings = append(warnings, "the app lacks the "+each.scope+" scope, so "+each.what+" are left out")
	}
	return warnings
}
