package shopsim

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
)

// RandomEdit makes one edit of any kind that a merchant could, and describes
// it. Equal shops and equal seeds give equal edits.
func (s *Shop) RandomEdit(random *rand.Rand, options ...EditOption) string {
	e := s.beginEdit(options)
	defer e.end()
	m := merchant{edit: e, random: random}
	var what string
	var err error
	switch roll := random.IntN(20); {
	case roll < 2 || len(s.catalog.products) < 2:
		what = "create product " + m.newProduct().ID.String()
	case roll < 3:
		id := m.anyProduct().ID
		what, err = "delete product "+id.String(), e.deleteProduct(id)
	case roll < 10:
		what, err = m.changeProduct(m.productChanges())
	case roll < 16:
		what, err = m.changeProduct(m.variantChanges())
	case roll < 17:
		what, err = m.changeFile()
	default:
		what, err = m.changeCollections()
	}
	if err != nil {
		return what + " failed: " + err.Error()
	}
	return what
}

// merchant makes random edits.
type merchant struct {
	*edit
	random *rand.Rand
}

type change[T any] struct {
	name  string
	apply func(T)
}

func (m merchant) anyProduct() *Product { return pick(m.random, m.catalog.products) }

func (m merchant) word(prefix string) string { return prefix + strconv.Itoa(m.random.IntN(1_000_000)) }

func (m merchant) price() string {
	return fmt.Sprintf("%d.%02d", 1+m.random.IntN(200), m.random.IntN(100))
}

func (m merchant) anyTag() string { return pick(m.random, []string{"sale", "new", "gift"}) }

func (m merchant) anyHiding() Channel {
	return pick(m.random, []Channel{0, 0, 0, AllChannels, OnlineStore, Headless})
}

func (m merchant) newVariant() *Variant {
	return &Variant{
		Options: []string{m.word("Style ")}, SKU: m.word("SKU-"), Price: m.price(),
		Stock: []Stock{{Available: m.random.IntN(5)}},
	}
}

func (m merchant) newProduct() *Product {
	return m.createProduct(&Product{
		Title: m.word("Product "), Tags: []string{m.anyTag()}, Status: pick(m.random, []Status{Active, Active, Active, Draft}),
		Options: []string{"Style"}, Variants: []*Variant{m.newVariant(), m.newVariant()}, Media: []ID{m.createFile(File{}).ID},
	})
}

func (m merchant) changeProduct(changes []change[*Product]) (string, error) {
	id, chosen := m.anyProduct().ID, pick(m.random, changes)
	return chosen.name + " product " + id.String(), m.updateProduct(id, chosen.apply)
}

func (m merchant) productChanges() []change[*Product] {
	return []change[*Product]{
		{"retitle", func(p *Product) { p.Title = m.word("Title ") }},
		{"change the handle of", func(p *Product) { p.Handle = m.word("handle-") }},
		{"describe", func(p *Product) { p.DescriptionHTML = m.word("<p>Text ") + "</p>" }},
		{"tag or untag", func(p *Product) { p.Tags = toggled(p.Tags, m.anyTag()) }},
		{"draft, archive or unlist", func(p *Product) { p.Status = pick(m.random, []Status{Draft, Archived, Unlisted}) }},
		{"activate and publish", func(p *Product) { p.Status, p.HiddenFrom = Active, 0 }},
		{"change the channels of", func(p *Product) { p.HiddenFrom = m.anyHiding() }},
		{"change a metafield of", func(p *Product) { p.Metafields = m.changeMetafields(p.Metafields) }},
		{"reverse the media of", func(p *Product) { slices.Reverse(p.Media) }},
		{"add media to", func(p *Product) {
			kind := pick(m.random, []FileKind{MediaImage, MediaImage, Video, ExternalVideo, Model3d})
			p.Media = append(p.Media, m.createFile(File{Kind: kind, Processing: m.random.IntN(3) == 0}).ID)
		}},
		{"remove media from", func(p *Product) {
			p.Media = p.Media[min(1, len(p.Media)):]
			for _, variant := range filter(p.Variants, func(v *Variant) bool { return !slices.Contains(p.Media, v.Image) }) {
				variant.Image = 0
			}
		}},
	}
}

func (m merchant) variantChanges() []change[*Product] {
	ofVariant := func(apply func(*Variant)) func(*Product) {
		return func(p *Product) { apply(pick(m.random, p.Variants)) }
	}
	return []change[*Product]{
		{"add a variant to", func(p *Product) { p.Variants = append(p.Variants, m.newVariant()) }},
		{"reverse the variants of", func(p *Product) { slices.Reverse(p.Variants) }},
		{"remove a variant from", func(p *Product) {
			if len(p.Variants) > 1 {
				p.Variants = toggled(p.Variants, pick(m.random, p.Variants))
			}
		}},
		{"reprice a variant of", ofVariant(func(v *Variant) { v.Price = m.price() })},
		{"change a SKU of", ofVariant(func(v *Variant) { v.SKU = m.word("SKU-") })},
		{"change the channels of a variant of", ofVariant(func(v *Variant) { v.HiddenFrom = m.anyHiding() })},
		{"change a variant metafield of", ofVariant(func(v *Variant) { v.Metafields = m.changeMetafields(v.Metafields) })},
		{"restock a variant of", ofVariant(func(v *Variant) { v.setStock(pick(m.random, m.catalog.locations).ID, m.random.IntN(40)) })},
		{"start or stop tracking a variant of", ofVariant(func(v *Variant) { v.Untracked = !v.Untracked })},
		{"sell out a variant of", ofVariant(func(v *Variant) { v.Stock = []Stock{{}} })},
	}
}

func (m merchant) changeMetafields(metafields []Metafield) []Metafield {
	switch m.random.IntN(5) {
	case 0:
		return metafields[min(1, len(metafields)):]
	case 1:
		companions := distinct([]string{m.anyProduct().GID(), m.anyProduct().GID()})
		return append(metafields, Metafield{Key: "pairs_with", Type: "list.product_reference", Value: ReferenceList(companions...)})
	case 2:
		manual := m.createFile(File{Kind: pick(m.random, []FileKind{GenericFile, MediaImage})})
		return append(metafields, Metafield{Key: "manual", Type: "file_reference", Value: manual.GID()})
	}
	access := pick(m.random, []Access{Public, Public, Private, Undefined})
	return append(metafields, Metafield{Key: "note_" + strconv.Itoa(int(access)), Value: m.word("Note "), Access: access})
}

func (m merchant) changeFile() (string, error) {
	if len(m.catalog.files) == 0 {
		return "upload file " + m.createFile(File{}).ID.String(), nil
	}
	if processing := first(m.catalog.files, func(f *File) bool { return f.Processing }); processing != nil {
		return "finish processing file " + processing.ID.String(), m.updateFile(processing.ID, func(f *File) { f.Processing = false })
	}
	id := pick(m.random, m.catalog.files).ID
	if m.random.IntN(3) == 0 {
		return "delete file " + id.String(), m.deleteFile(id)
	}
	return "describe file " + id.String(), m.updateFile(id, func(f *File) { f.Alt = m.word("Alt ") })
}

func (m merchant) changeCollections() (string, error) {
	roll := m.random.IntN(8)
	if roll == 0 || len(m.catalog.collections) == 0 {
		collection := &Collection{Title: m.word("Collection "), Products: []ID{m.anyProduct().ID, m.anyProduct().ID}}
		if m.random.IntN(3) == 0 {
			collection.Products, collection.Rule = nil, Rule{Tag: m.anyTag()}
		}
		return "create collection " + m.createCollection(collection).ID.String(), nil
	}
	target := pick(m.random, m.catalog.collections)
	if roll == 1 {
		return "delete collection " + target.ID.String(), m.deleteCollection(target.ID)
	}
	chosen := pick(m.random, m.collectionChanges(target))
	return chosen.name + " collection " + target.ID.String(), m.updateCollection(target.ID, chosen.apply)
}

func (m merchant) collectionChanges(target *Collection) []change[*Collection] {
	changes := []change[*Collection]{
		{"retitle", func(c *Collection) { c.Title = m.word("Title ") }},
		{"change the channels of", func(c *Collection) { c.HiddenFrom = m.anyHiding() }},
		{"change a metafield of", func(c *Collection) { c.Metafields = m.changeMetafields(c.Metafields) }},
	}
	if target.Rule != (Rule{}) {
		return append(changes, change[*Collection]{"change the rule of", func(c *Collection) { c.Rule = Rule{Tag: m.anyTag()} }})
	}
	return append(changes,
		change[*Collection]{"add or remove a member of", func(c *Collection) { c.Products = toggled(c.Products, m.anyProduct().ID) }},
		change[*Collection]{"reverse", func(c *Collection) { slices.Reverse(c.Products) }},
	)
}

// toggled removes an item that is present and adds one that is not.
func toggled[T comparable](items []T, item T) []T {
	if at := slices.Index(items, item); at >= 0 {
		return slices.Delete(items, at, at+1)
	}
	return append(items, item)
}
