package shopsim

import (
	"strings"
	"time"

	"github.com/udl-go/udl/internal/sim/shopsim/executor"
	"github.com/udl-go/udl/internal/sim/shopsim/search"
)

func contentResolvers() resolvers {
	all := resolvers{
		"QueryRoot.pages":                 listing(func(p *Page) time.Time { return p.PublishedAt }),
		"QueryRoot.articles":              listing(func(a *Article) time.Time { return a.PublishedAt }),
		"QueryRoot.blogs":                 listing[*Blog](nil),
		"QueryRoot.menus":                 listing[*Menu](nil),
		"QueryRoot.urlRedirects":          listing[*Redirect](nil),
		"QueryRoot.metaobjectDefinitions": listing[*MetaobjectDefinition](nil),

		"Shop.name":         with(func(v *view, _ record, _ args) any { return v.details().Name }),
		"Shop.description":  with(func(v *view, _ record, _ args) any { return v.details().Description }),
		"Shop.shopPolicies": with(func(v *view, _ record, _ args) any { return contentOf[*ShopPolicy](v.catalog) }),
		"ShopPolicy.url": with(func(v *view, p *ShopPolicy, _ args) any {
			return "https://" + v.shop.options.Domain + "/policies/" + p.ID.String() + ".html"
		}),

		// A scheduled page counts as published, and a scheduled article does not. A client must be ready for either.
		"Page.isPublished":    from(func(p *Page) bool { return !p.Hidden }),
		"Article.isPublished": with(func(v *view, a *Article, _ args) any { return a.shownAt(v.shop.now()) }),
		"Page.bodySummary":    from(func(p *Page) string { return plainText(p.Body, args{"truncateAt": 150}) }),
		"Page.metafield":      with(func(_ *view, p *Page, a args) any { return p.SEO.metafield(a) }),
		"Blog.metafield":      with(func(_ *view, b *Blog, a args) any { return b.SEO.metafield(a) }),
		"Article.metafield":   with(func(_ *view, article *Article, a args) any { return article.SEO.metafield(a) }),
		"Article.blog":        with(func(v *view, a *Article, _ args) any { return v.content.get(a.Blog) }),
		"Article.author":      from(func(a *Article) any { return recordUnlessEmpty("name", a.Author) }),
		"Article.image": with(func(_ *view, a *Article, _ args) any {
			if a.Image == nil {
				return nil
			}
			return &picture{*a.Image, "ArticleImage", a.ID}
		}),

		"MenuItem.id":         from(func(i MenuItem) string { return gid("MenuItem", i.ID) }),
		"MenuItem.type":       from(MenuItem.kind),
		"MenuItem.tags":       constant([]string{}),
		"MenuItem.resourceId": from(func(i MenuItem) string { return i.Resource }),
		"MenuItem.url":        with(func(v *view, i MenuItem, _ args) any { return v.addressOf(i) }),
	}
	for _, name := range []string{"ShopPolicy", "Page", "Blog", "Article", "Menu", "UrlRedirect", "Metaobject", "MetaobjectDefinition", "SellingPlanGroup"} {
		all[name+".id"] = from(Content.GID)
	}
	return all
}

// ImageGID returns the global id of the article's image.
func (a *Article) ImageGID() string { return gid("ArticleImage", a.ID) }

func recordUnlessEmpty(key, value string) any {
	if value == "" {
		return nil
	}
	return record{key: value}
}

func (s SEO) metafield(a args) any {
	values := map[string]string{"global.title_tag": s.Title, "global.description_tag": s.Description}
	return recordUnlessEmpty("value", values[a.String("namespace")+"."+a.String("key")])
}

func (c *catalog) details() *Details {
	if saved := contentOf[*Details](c); len(saved) > 0 {
		return saved[len(saved)-1]
	}
	return &Details{Name: "Simulated Shop"}
}

func listing[T interface {
	Content
	comparable
}](publishedAt func(T) time.Time) executor.Resolver {
	return root(func(v *view, a args) any { return findContent(v, a, publishedAt, func(T) bool { return true }) })
}

func findContent[T interface {
	Content
	comparable
}](v *view, a args, publishedAt func(T) time.Time, wanted func(T) bool) *executor.Connection {
	describe := func(item T) sortable {
		return sortable{createdAt: item.stamp().CreatedAt, updatedAt: item.stamp().UpdatedAt}
	}
	fields := commonFields(v, describe)
	if publishedAt != nil {
		fields["published_at"] = search.Time(publishedAt)
	}
	if _, isRedirect := any(*new(T)).(*Redirect); isRedirect {
		delete(fields, "updated_at")
	}
	return sorted(v, args{}, filter(searched(v, a, contentOf[T](v.catalog), contentOf[T](v.index), fields), wanted), describe)
}

// contentNode hides from a channel what a storefront is not shown.
func (v *view) contentNode(typename string, id ID) any {
	item := v.content.get(id)
	if item == nil || item.Typename() != typename || v.channel != 0 && !v.shows(item) {
		return nil
	}
	return item
}

func (v *view) shows(item Content) bool {
	switch typed := item.(type) {
	case *Page:
		return typed.shownAt(v.shop.now())
	case *Article:
		return typed.shownAt(v.shop.now())
	case *ShopPolicy:
		return typed.Body != ""
	case *MetaobjectDefinition:
		return !typed.Private
	case *Metaobject:
		definition := v.definitionOf(typed)
		return !definition.Private && (!definition.Publishable || !typed.Draft)
	}
	return true
}

func scopeOfContent(typename string) string {
	return map[string]string{
		"Page": "read_content", "Blog": "read_content", "Article": "read_content", "ShopPolicy": "read_legal_policies",
		"Menu": "read_online_store_navigation", "UrlRedirect": "read_online_store_navigation",
		"Metaobject": "read_metaobjects", "MetaobjectDefinition": "read_metaobject_definitions", "SellingPlanGroup": "read_purchase_options",
	}[typename]
}

// catalogPath is where the online store lists every product.
const catalogPath = "/collections/all"

func (i MenuItem) kind() string {
	typename, _ := ParseGID(i.Resource)
	switch {
	case typename == "ShopPolicy":
		return "SHOP_POLICY"
	case typename != "":
		return strings.ToUpper(typename)
	case i.URL == "/":
		return "FRONTPAGE"
	case i.URL == catalogPath:
		return "CATALOG"
	}
	return "HTTP"
}

// addressOf is relative, as in the Admin API, and follows the resource's handle without any trace.
func (v *view) addressOf(item MenuItem) string {
	_, id := ParseGID(item.Resource)
	if product := v.products.get(id); product != nil {
		return "/products/" + product.Handle
	}
	if collection := v.collections.get(id); collection != nil {
		return "/collections/" + collection.Handle
	}
	switch typed := v.content.get(id).(type) {
	case *Page:
		return "/pages/" + typed.Handle
	case *Blog:
		return "/blogs/" + typed.Handle
	case *Article:
		return "/blogs/" + contentWithID[*Blog](v.catalog, typed.Blog).Handle + "/" + typed.Handle
	case *ShopPolicy:
		return "/policies/" + slug(typed.Type)
	case *Metaobject:
		return "/pages/" + slug(v.definitionOf(typed).Type) + "/" + typed.Handle
	}
	return item.URL
}
