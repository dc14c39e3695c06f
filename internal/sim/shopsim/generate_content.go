package shopsim

import (
	"slices"
	"time"

	"github.com/udl-go/udl/internal/sim/shopsim/art"
)

// GenerateContent adds the pages, blog, menus, size guide and subscription of an ordinary shop to the products
// that it has, with a hidden one of each kind. It is dated in the past, and sends no webhooks.
func (s *Shop) GenerateContent() {
	e := s.beginEdit([]EditOption{Silent, Untraced})
	defer e.end()
	e.at = time.Date(2026, time.January, 12, 9, 0, 0, 0, time.UTC)
	e.save(&Details{Name: "Good Measure", Description: "Clothes and things for the home, made to last."})
	for _, colour := range newVocabulary().colours {
		e.save(&Swatch{Value: colour.name, Color: "#" + colour.hex})
	}
	pages := e.generatePages()
	e.generateMenus(pages, e.generateBlog())
	e.save(&Redirect{Path: "/pages/our-story", Target: "/pages/about"})
	e.save(&Redirect{Path: "/news", Target: "/blogs/journal"})
	e.generateSizeGuide(pages[1])
	e.generateSubscription()
}

func (e *edit) generatePages() []*Page {
	pages := []*Page{
		{Text: Text{
			Title: "About", Body: "<p>We make a small range, and we make it slowly. Each piece stays on sale for years.</p>",
			SEO: SEO{Title: "About the workshop", Description: "Why our range is small."},
		}},
		{Text: Text{Title: "Shipping and returns", Body: "<p>Orders leave within two working days. Send anything back within 30 days.</p>"}},
		{Text: Text{Title: "Wholesale terms", Body: "<p>For stockists only.</p>", Hidden: true}},
	}
	for _, page := range pages {
		e.save(page)
	}
	return pages
}

func (e *edit) generateBlog() *Blog {
	blog := &Blog{Title: "Journal"}
	e.save(blog)
	for i, article := range []*Article{
		{Text: Text{Title: "How to wash wool", Body: "<p>Seldom, in cool water, and dry it flat.</p>"}, Tags: []string{"care"}},
		{Text: Text{Title: "Mixing a glaze", Body: "<p>Eleven test tiles went into the kiln, and one came out right.</p>"}, Tags: []string{"workshop"}},
		{Text: Text{Title: "Next season's colours", Body: "<p>Not announced yet.</p>", Hidden: true}},
	} {
		article.Blog, article.Author, article.Summary = blog.ID, "The workshop", article.Body
		article.PublishedAt = e.at.AddDate(0, 0, i-3)
		article.Image = &Image{
			URL: art.Path([]string{"hoodie", "vase", "box"}[i], "8fa58a", 1), AltText: article.Title, Width: imageSize, Height: imageSize,
		}
		e.save(article)
	}
	return blog
}

func (e *edit) generateMenus(pages []*Page, blog *Blog) {
	shop := MenuItem{Title: "Shop", URL: catalogPath}
	for _, collection := range e.catalog.collections[:min(len(e.catalog.collections), 8)] {
		shop.Items = append(shop.Items, MenuItem{Title: collection.Title, Resource: collection.GID()})
	}
	e.save(&Menu{Title: "Main menu", Items: []MenuItem{shop, {Title: blog.Title, Resource: blog.GID()}, {Title: "About", Resource: pages[0].GID()}}})

	footer := &Menu{Title: "Footer"}
	for _, page := range pages[1:] {
		footer.Items = append(footer.Items, MenuItem{Title: page.Title, Resource: page.GID()})
	}
	for _, policy := range []*ShopPolicy{
		{Type: "PRIVACY_POLICY", Title: "Privacy policy", Body: "<p>This shop is simulated, and keeps nothing about you.</p>"},
		{Type: "REFUND_POLICY", Title: "Refund policy", Body: "<p>We refund what comes back unused within 30 days.</p>"},
		{Type: "LEGAL_NOTICE", Title: "Legal notice"},
	} {
		e.save(policy)
		footer.Items = append(footer.Items, MenuItem{Title: policy.Title, Resource: policy.GID()})
	}
	e.save(footer)
}

const measuringAdvice = `{"type":"root","children":[{"type":"paragraph","children":[{"type":"text","value":"Measure around the chest, "},` +
	`{"type":"text","value":"under the arms","bold":true},{"type":"text","value":". Between two sizes, take the larger."}]}]}`

func (e *edit) generateSizeGuide(returns *Page) {
	size := &MetaobjectDefinition{Type: "size", Name: "Size", Fields: []FieldDefinition{{Key: "label"}, {Key: "chest_cm", Type: "number_integer"}}}
	e.save(size)
	var rows []string
	for _, values := range [][2]string{{"S", "92"}, {"M", "100"}, {"L", "108"}} {
		row := &Metaobject{Definition: size.ID, Handle: slug(values[0]), Values: map[string]string{"label": values[0], "chest_cm": values[1]}}
		e.save(row)
		rows = append(rows, row.GID())
	}
	guides := &MetaobjectDefinition{Type: "size_guide", Name: "Size guide", Publishable: true, Fields: []FieldDefinition{
		{Key: "title"}, {Key: "advice", Type: "rich_text_field"},
		{Key: "sizes", Type: "list.metaobject_reference", Targets: []ID{size.ID}}, {Key: "returns", Type: "page_reference"},
	}}
	e.save(guides)
	guide := &Metaobject{Definition: guides.ID, Handle: "tops", Values: map[string]string{
		"title": "Tees and hoodies", "advice": measuringAdvice, "sizes": ReferenceList(rows...), "returns": returns.GID(),
	}}
	e.save(guide)
	e.save(&Metaobject{Definition: guides.ID, Handle: "trousers", Draft: true, Values: map[string]string{"title": "Trousers"}})
	suppliers := &MetaobjectDefinition{Type: "supplier", Name: "Supplier", Private: true, Fields: []FieldDefinition{{Key: "terms"}}}
	e.save(suppliers)
	e.save(&Metaobject{Definition: suppliers.ID, Handle: "mill", Values: map[string]string{"terms": "Net 60"}})

	for _, product := range slices.Clone(e.catalog.products) {
		if size := slices.Index(product.Options, "Size"); size >= 0 && product.Variants[0].Options[size] == "S" {
			_ = e.updateProduct(product.ID, func(p *Product) { // It was just found.
				p.Metafields = append(p.Metafields, Metafield{Key: "size_guide", Type: "metaobject_reference", Value: guide.GID()})
			})
		}
	}
}

// generateSubscription is for the candles or, in a shop with none, the first product.
func (e *edit) generateSubscription() {
	members := filter(e.catalog.products, func(p *Product) bool { return p.ProductType == "Candles" })
	if len(members) == 0 {
		members = e.catalog.products[:min(1, len(e.catalog.products))]
	}
	e.save(&SellingPlanGroup{Name: "Subscribe and save", Options: []string{"Delivery"}, Products: mapped(members, productID), Plans: []SellingPlan{
		{Name: "Every month, 15% off", Options: []string{"Every month"}, Interval: "MONTH", IntervalCount: 1, Discounts: []Discount{{Percent: 15}}},
		{Name: "Every 3 months, 10% off", Options: []string{"Every 3 months"}, Interval: "MONTH", IntervalCount: 3, Discounts: []Discount{{Percent: 10}}},
	}})
}
