package shopsim

import (
	"math/rand/v2"
	"slices"
	"time"
)

// RandomContentEdit is RandomEdit for content. It needs a shop with products.
func (s *Shop) RandomContentEdit(random *rand.Rand, options ...EditOption) string {
	e := s.beginEdit(options)
	defer e.end()
	m := merchant{edit: e, random: random}
	switch roll := random.IntN(20); {
	case roll < 5 || len(s.catalog.content) == 0:
		item := m.newContent()
		m.shuffle(item)
		e.save(item)
		return "create " + item.GID()
	case roll < 7:
		item := pick(random, s.catalog.content)
		e.remove(item.rowID())
		return "delete " + item.GID()
	case roll < 9:
		id := m.anyProduct().ID
		_ = e.updateProduct(id, func(p *Product) { // It was just found.
			p.RequiresSellingPlan = m.oneIn(3)
			p.Metafields = append(p.Metafields, Metafield{Key: "shows", Type: "list.mixed_reference", Value: m.anyTargets()})
		})
		return "refer to content from product " + id.String()
	}
	item := copyOf(pick(random, s.catalog.content))
	m.shuffle(item)
	e.save(item)
	return "edit " + item.GID()
}

func (m merchant) oneIn(n int) bool { return m.random.IntN(n) == 0 }

func (m merchant) newContent() Content {
	blogs, definitions := contentOf[*Blog](m.catalog), contentOf[*MetaobjectDefinition](m.catalog)
	choices := []Content{
		&Page{}, &Blog{}, &Menu{}, &Redirect{}, &SellingPlanGroup{}, &MetaobjectDefinition{Type: m.word("type_")},
		&ShopPolicy{Type: "TERMS_OF_SALE"}, &Swatch{Value: m.anyProduct().Variants[0].Options[0]},
	}
	if len(blogs) > 0 {
		choices = append(choices, &Article{Blog: pick(m.random, blogs).ID}, &Article{Blog: pick(m.random, blogs).ID})
	}
	for _, definition := range definitions {
		choices = append(choices, &Metaobject{Definition: definition.ID})
	}
	return pick(m.random, choices)
}

// shuffle gives new values to what a merchant can edit.
func (m merchant) shuffle(item Content) {
	switch typed := item.(type) {
	case *Details:
		typed.Name = m.word("Shop ")
	case *ShopPolicy:
		typed.Title, typed.Body = m.word("Policy "), pick(m.random, []string{"", m.word("Terms ")})
	case *Page:
		typed.Text = m.anyText()
	case *Article:
		typed.Text, typed.Blog = m.anyText(), pick(m.random, contentOf[*Blog](m.catalog)).ID
	case *Blog:
		typed.Title, typed.Handle = m.word("Blog "), ""
	case *Menu:
		typed.Title, typed.Items = m.word("Menu "), m.anyItems(3)
	case *Redirect:
		typed.Path, typed.Target = m.word("/old-"), m.word("/new-")
	case *Swatch:
		typed.Color = pick(m.random, []string{"", "#112233", "#445566"})
	case *MetaobjectDefinition:
		typed.Private, typed.Publishable = m.oneIn(4), !m.oneIn(4)
		typed.Fields = []FieldDefinition{{Key: "title"}, {Key: "related", Type: "list.mixed_reference"}, {Key: "manual", Type: "file_reference"}}
		typed.Fields = typed.Fields[:2+m.random.IntN(2)]
	case *Metaobject:
		typed.Draft = m.oneIn(4)
		typed.Values = map[string]string{"title": m.word("Entry "), "related": m.anyTargets(), "manual": m.createFile(File{Kind: GenericFile}).GID()}
	case *SellingPlanGroup:
		typed.Name, typed.Options = m.word("Plans "), []string{"Delivery"}
		typed.Products, typed.Variants = []ID{m.anyProduct().ID}[:m.random.IntN(2)], []ID{pick(m.random, m.anyProduct().Variants).ID}
		typed.Plans = []SellingPlan{{Name: m.word("Plan "), Options: []string{"Weekly"}, Interval: pick(m.random, []string{"", "WEEK"})}}
	}
}

// anyText is now and then scheduled for an hour ahead.
func (m merchant) anyText() Text {
	text := Text{Title: m.word("Text "), Body: m.word("<p>Body "), SEO: SEO{Title: m.word("Title ")}, Hidden: m.oneIn(4)}
	if m.oneIn(4) {
		text.PublishedAt = m.at.Add(time.Hour)
	}
	return text
}

// anyTarget returns something that a menu item can lead to.
func (m merchant) anyTarget() string {
	targets := []string{m.anyProduct().GID()}
	for _, each := range m.catalog.content {
		if slices.Contains([]string{"Page", "Article", "Metaobject"}, each.Typename()) {
			targets = append(targets, each.GID())
		}
	}
	return pick(m.random, targets)
}

func (m merchant) anyTargets() string {
	return ReferenceList(distinct([]string{m.anyTarget(), m.anyTarget(), m.anyTarget(), gid("Customer", 1)})...)
}

func (m merchant) anyItems(levels int) (items []MenuItem) {
	for range min(levels, 2) {
		item := MenuItem{Title: m.word("Item "), Resource: m.anyTarget(), Items: m.anyItems(levels - 1)}
		if m.oneIn(3) {
			item.Resource, item.URL = "", m.word("https://example.com/")
		}
		items = append(items, item)
	}
	return items
}
