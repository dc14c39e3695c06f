package shoptest

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/shopdoc"
)

// StoredContent reads a source's content into the form of the shop's ExpectContent.
func StoredContent(t testing.TB, db dbgen.DBTX, source string) map[string][]string {
	t.Helper()
	stored := map[string][]string{}
	for _, kind := range []map[string][]string{
		project(t, db, source, model.ShopifyShop, func(s shopdoc.Shop) (string, []string) {
			return s.ShopifyID, []string{s.Name, orZero(s.Description)}
		}),
		project(t, db, source, model.ShopifyShopPolicy, func(p shopdoc.Policy) (string, []string) {
			return p.ShopifyID, []string{p.Handle, p.Title, p.Body}
		}),
		project(t, db, source, model.ShopifyPage, func(p shopdoc.Page) (string, []string) {
			return p.ShopifyID, []string{p.Handle, p.Title, p.Body, orZero(p.SEO.Title)}
		}),
		project(t, db, source, model.ShopifyArticle, func(a shopdoc.Article) (string, []string) {
			return a.ShopifyID, []string{a.Handle, a.Title, a.ContentHTML, orZero(a.SEO.Title), a.Blog.ShopifyID}
		}),
		project(t, db, source, model.ShopifyBlog, func(b shopdoc.Blog) (string, []string) { return b.ShopifyID, []string{b.Handle, b.Title} }),
		project(t, db, source, model.ShopifyRedirect, func(r shopdoc.Redirect) (string, []string) { return r.ShopifyID, []string{r.Path, r.Target} }),
		project(t, db, source, model.ShopifyMenu, func(m shopdoc.Menu) (string, []string) {
			return m.ShopifyID, append([]string{m.Handle, m.Title}, itemFacts(m.Items, "")...)
		}),
		project(t, db, source, model.ShopifyMetaobjectDefinition, definitionFacts),
		project(t, db, source, model.ShopifyMetaobject, metaobjectFacts),
		project(t, db, source, model.ShopifySellingPlanGroup, groupFacts),
		project(t, db, source, model.ShopifyProduct, purchaseFacts),
	} {
		maps.Copy(stored, kind)
	}
	maps.DeleteFunc(stored, func(_ string, facts []string) bool { return facts == nil })
	return stored
}

func itemFacts(items []shopdoc.MenuItem, indent string) (facts []string) {
	for _, item := range items {
		facts = append(facts, fmt.Sprint(indent, item.Title, " ", orZero(item.URL), " ", orZero(item.Resource).ShopifyID))
		facts = append(facts, itemFacts(item.Items, indent+"-")...)
	}
	return facts
}

func definitionFacts(d shopdoc.MetaobjectDefinition) (string, []string) {
	facts := []string{d.Type}
	for _, field := range d.FieldDefinitions {
		facts = append(facts, field.Key+" "+field.Type)
	}
	return d.ShopifyID, facts
}

// metaobjectFacts reads a reference from its value, so that a hidden id left in that text shows.
func metaobjectFacts(m shopdoc.Metaobject) (string, []string) {
	facts := []string{m.Type, m.Handle}
	for _, field := range m.Fields {
		value := orZero(field.Value)
		if strings.HasSuffix(field.Type, "_reference") {
			value = strings.NewReplacer(`","`, " ", `["`, "", `"]`, "").Replace(value)
			if named := strings.Join(gids(field.References), " "); named != value {
				value += ", but refers to " + named
			}
		}
		facts = append(facts, field.Key+"="+value)
	}
	return m.ShopifyID, facts
}

func groupFacts(g shopdoc.SellingPlanGroup) (string, []string) {
	members := gids(g.Products)
	for _, each := range g.Variants {
		members = append(members, each.Variant.ShopifyID)
	}
	if len(members)+len(g.SellingPlans) == 0 && g.Name == "" {
		return g.ShopifyID, nil
	}
	facts := []string{g.Name}
	for _, plan := range g.SellingPlans {
		facts = append(facts, plan.Name+" "+orZero(plan.DeliveryPolicy).Interval)
	}
	return g.ShopifyID, append(facts, slices.Sorted(slices.Values(members))...)
}

func purchaseFacts(p shopdoc.Product) (id string, facts []string) {
	for _, option := range p.Options {
		for i, swatch := range option.Swatches {
			if swatch.Color != nil {
				facts = append(facts, option.Values[i]+" "+*swatch.Color)
			}
		}
	}
	if p.RequiresSellingPlan {
		facts = append(facts, "requires a plan")
	}
	slices.Sort(facts)
	return p.ShopifyID, facts
}
