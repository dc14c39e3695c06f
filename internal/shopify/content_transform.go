package shopify

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/shopdoc"
	"github.com/udl-go/udl/internal/source"
)

type shopDetails struct {
	ID, Name      string
	Description   *string
	PrimaryDomain shopdoc.Domain
}

func (r *contentReader) shopEntity(_ context.Context, read *shopDetails) (source.Entity, error) {
	return r.singleEntity(read.ID, shopdoc.Shop{
		ShopifyID: read.ID, Name: read.Name, Description: nonEmpty(read.Description), PrimaryDomain: read.PrimaryDomain,
	}, nil)
}

type policy struct{ ID, Type, Title, Body, URL string }

// policyEntity leaves out a policy whose text was removed, which the Admin API goes on listing.
func (r *contentReader) policyEntity(_ context.Context, read *policy) (source.Entity, error) {
	if strings.TrimSpace(read.Body) == "" {
		return absent(read.ID), nil
	}
	handle := strings.ReplaceAll(strings.ToLower(read.Type), "_", "-")
	return r.singleEntity(read.ID, shopdoc.Policy{ShopifyID: read.ID, Handle: handle, Title: read.Title, Body: read.Body, URL: read.URL}, nil)
}

// titled is what pages, blogs and articles have in common.
type titled struct {
	ID, Handle, Title        string
	SEOTitle, SEODescription struct{ Value *string }
}

func (t titled) seo() shopdoc.SEO {
	return tidySEO(shopdoc.SEO{Title: t.SEOTitle.Value, Description: t.SEODescription.Value})
}

type schedule struct {
	IsPublished          bool
	PublishedAt          *time.Time
	CreatedAt, UpdatedAt time.Time
}

// schedule needs both conditions, because the Admin API can call a page published whose time is still to come.
func (r *contentReader) schedule(ctx context.Context, read schedule) (document shopdoc.Schedule, err error) {
	document = shopdoc.Schedule{
		Published: read.IsPublished, CreatedAt: timestamp(read.CreatedAt), UpdatedAt: timestamp(cmp.Or(read.UpdatedAt, read.CreatedAt)),
	}
	if read.PublishedAt != nil {
		document.PublishedAt = new(timestamp(*read.PublishedAt))
		if read.IsPublished {
			document.Published, err = r.arrived(ctx, *read.PublishedAt)
		}
	}
	return document, err
}

// datedEntity is for a document whose updatedAt is held while nothing else changes.
func (c *Connector) datedEntity(gid string, document any, wanted []shopdoc.Ref, updatedAt time.Time) (source.Entity, error) {
	entity, err := c.singleEntity(gid, document, wanted)
	entity.UpdatedAt = updatedAt
	return entity, err
}

type contentPage struct {
	titled
	schedule
	Body, BodySummary string
}

func (r *contentReader) pageEntity(ctx context.Context, read *contentPage) (source.Entity, error) {
	shown, err := r.schedule(ctx, read.schedule)
	if err != nil || !r.stores(shown.Published) {
		return absent(read.ID), err
	}
	return r.datedEntity(read.ID, shopdoc.Page{
		ShopifyID: read.ID, Handle: read.Handle, Title: read.Title, Body: read.Body, BodySummary: read.BodySummary,
		SEO: read.seo(), Schedule: shown,
	}, nil, read.UpdatedAt)
}

func (r *contentReader) blogEntity(_ context.Context, read *titled) (source.Entity, error) {
	return r.singleEntity(read.ID, shopdoc.Blog{ShopifyID: read.ID, Handle: read.Handle, Title: read.Title, SEO: read.seo()}, nil)
}

type article struct {
	titled
	schedule
	Body      string
	Summary   *string
	Tags      []string
	Blog      identified
	Author    *shopdoc.Author
	Image     *shopdoc.Image
	ImagePart identified
}

func (r *contentReader) articleEntity(ctx context.Context, read *article) (source.Entity, error) {
	shown, err := r.schedule(ctx, read.schedule)
	if err != nil || !r.stores(shown.Published) {
		return absent(read.ID), err
	}
	document := shopdoc.Article{
		ShopifyID: read.ID, Handle: read.Handle, Title: read.Title, ContentHTML: read.Body, ExcerptHTML: nonEmpty(read.Summary),
		Author: read.Author, Tags: append([]string{}, read.Tags...), SEO: read.seo(), Blog: shopdoc.NewRef(read.Blog.ID), Schedule: shown,
	}
	if read.Image != nil {
		document.Image = withAlt(read.Image, read.Image.AltText)
		r.parts.set(read.ImagePart.ID, read.ID, "image")
	}
	return r.datedEntity(read.ID, document, nil, read.UpdatedAt)
}

type redirect struct{ ID, Path, Target string }

func (r *contentReader) redirectEntity(_ context.Context, read *redirect) (source.Entity, error) {
	return r.singleEntity(read.ID, shopdoc.Redirect{
		ShopifyID: read.ID, Path: read.Path, Target: read.Target, Handle: shopdoc.RedirectKey(read.Path),
	}, nil)
}

type menu struct {
	ID, Handle, Title string
	Items             []menuItem
}

type menuItem struct {
	ID, Title, Type, ResourceID string
	URL                         *string
	Tags                        []string
	Items                       []menuItem
}

func (r *contentReader) menuEntity(_ context.Context, read *menu) (source.Entity, error) {
	var wanted []shopdoc.Ref
	items := r.menuItems(read.Items, &wanted)
	return r.singleEntity(read.ID, shopdoc.Menu{ShopifyID: read.ID, Handle: read.Handle, Title: read.Title, Items: items}, wanted)
}

func (r *contentReader) menuItems(read []menuItem, wanted *[]shopdoc.Ref) []shopdoc.MenuItem {
	items := make([]shopdoc.MenuItem, 0, len(read))
	for _, each := range read {
		item := shopdoc.MenuItem{ShopifyID: each.ID, Title: each.Title, Type: each.Type, URL: nonEmpty(each.URL), Tags: append([]string{}, each.Tags...)}
		if r.mayBeHidden(each.Type) {
			target := currentGID(each.ResourceID)
			if !gidPattern.MatchString(target) {
				// What it led to was deleted.
				continue
			}
			item.Resource = new(shopdoc.NewRef(target))
			*wanted = append(*wanted, *item.Resource)
		}
		item.Items = r.menuItems(each.Items, wanted)
		items = append(items, item)
	}
	return items
}

// mayBeHidden reports whether a type of menu item is shown only while what it leads to is stored.
// A policy is never secret, so a link to one stays where policies cannot be read.
func (r *contentReader) mayBeHidden(itemType string) bool {
	return slices.Contains([]string{"PRODUCT", "COLLECTION", "PAGE", "BLOG", "ARTICLE", "METAOBJECT"}, itemType) ||
		itemType == "SHOP_POLICY" && r.shop.Content.Policies
}

// currentGID renames a page, blog or article that an old value still calls OnlineStorePage and so on.
func currentGID(gid string) string {
	return strings.Replace(gid, gidPrefix+"OnlineStore", gidPrefix, 1)
}

// presence tells which of the nodes that a document wants are stored.
type presence struct {
	*Connector
	stored map[string]source.Presence
}

func (p presence) lacks(target shopdoc.Ref) bool {
	_, present := p.stored[p.nodeID(target.ShopifyID)]
	return !present
}

// resolveContent is Resolve for content.
func (c *Connector) resolveContent(nodeType string, raw []byte, stored map[string]source.Presence) ([]byte, error) {
	targets := presence{c, stored}
	switch nodeType {
	case model.ShopifyMenu:
		return rewrite(raw, func(document *shopdoc.Menu) { document.Items = targets.shownItems(document.Items) })
	case model.ShopifyMetaobject:
		return rewrite(raw, targets.resolveMetaobject)
	case model.ShopifyMetaobjectDefinition:
		return rewrite(raw, targets.resolveDefinition)
	case model.ShopifySellingPlanGroup:
		return rewrite(raw, targets.resolvePlanGroup)
	default:
		return nil, fmt.Errorf("a %s has no references to resolve", nodeType)
	}
}

func (p presence) shownItems(items []shopdoc.MenuItem) []shopdoc.MenuItem {
	items = slices.DeleteFunc(items, func(item shopdoc.MenuItem) bool { return item.Resource != nil && p.lacks(*item.Resource) })
	for i := range items {
		items[i].Items = p.shownItems(items[i].Items)
	}
	return items
}
