package shopsim

import "slices"

// LocalSnapshot is what a buyer in one country reads in one language. Its maps are keyed by global id.
type LocalSnapshot struct {
	// Products includes the unlisted ones.
	Products    map[string]LocalProduct
	Collections map[string]LocalCollection
}

// LocalProduct holds what can differ about a product by country or language.
type LocalProduct struct {
	Handle, Title, Description, DescriptionHTML, ProductType string
	SEO                                                      SEO
	// ImageAlts are those of the images that are ready.
	ImageAlts []string
	// Metafields holds the public ones that are not references, by namespace.key.
	Metafields map[string]string
	Variants   []LocalVariant
}

// LocalVariant has amounts with two decimals, and an empty one where there is no such price.
type LocalVariant struct {
	Title                                      string
	SelectedOptions                            []SelectedOption
	Price, CompareAtPrice, UnitPrice, Currency string
	Metafields                                 map[string]string
}

// LocalCollection holds what can differ about a collection by country or language.
type LocalCollection struct {
	Handle, Title, DescriptionHTML, ImageAlt string
	// Products are the listed members that the country has, in order.
	Products []string
}

// ExpectIn returns what a channel shows now in a country and a language.
func (s *Shop) ExpectIn(channel Channel, country, locale string) LocalSnapshot {
	s.mu.Lock()
	defer s.mu.Unlock()
	b := buyer{view: &view{catalog: s.catalog, shop: s, channel: channel}, country: country, locale: locale}
	shown := LocalSnapshot{Products: map[string]LocalProduct{}, Collections: map[string]LocalCollection{}}
	for _, product := range filter(s.catalog.products, b.sees) {
		shown.Products[product.GID()] = b.product(product)
	}
	for _, collection := range filter(s.catalog.collections, func(c *Collection) bool { return c.HiddenFrom&channel == 0 }) {
		shown.Collections[collection.GID()] = b.collection(collection)
	}
	return shown
}

type buyer struct {
	*view
	country, locale string
}

func (b buyer) sees(p *Product) bool {
	return p.onChannel(b.channel) && p.soldIn(b.markets.serving(b.country).Handle)
}

func (b buyer) text(resource, key, original string) string {
	return b.textIn(b.country, b.locale, resource, key, original)
}

func (b buyer) product(p *Product) LocalProduct {
	id := p.GID()
	local := LocalProduct{
		Handle: b.text(id, "handle", p.Handle), Title: b.text(id, "title", p.Title),
		DescriptionHTML: b.text(id, "body_html", p.DescriptionHTML), ProductType: b.text(id, "product_type", p.ProductType),
		SEO:        SEO{b.text(id, "meta_title", p.SEO.Title), b.text(id, "meta_description", p.SEO.Description)},
		Metafields: b.metafields(p.Metafields),
	}
	local.Description = plainText(local.DescriptionHTML, nil)
	for _, image := range b.pictures(p.Media...) {
		local.ImageAlts = append(local.ImageAlts, b.text(gid(string(MediaImage), image.owner), "alt", image.AltText))
	}
	for _, variant := range p.variantsOn(b.channel) {
		local.Variants = append(local.Variants, b.variant(p, variant))
	}
	return local
}

func (b buyer) variant(p *Product, v *Variant) LocalVariant {
	priced := b.shownOffer(b.country, v)
	local := LocalVariant{
		Price: priced.price, CompareAtPrice: priced.compareAtPrice, UnitPrice: priced.unitPrice, Currency: priced.currency,
		Metafields: b.metafields(v.Metafields),
	}
	translated := Variant{Options: slices.Clone(v.Options)}
	for i, name := range p.Options {
		translated.Options[i] = b.text(p.OptionValueGID(i, v.Options[i]), "name", v.Options[i])
		local.SelectedOptions = append(local.SelectedOptions, SelectedOption{b.text(p.OptionGID(i), "name", name), translated.Options[i]})
	}
	local.Title = translated.Title()
	return local
}

func (b buyer) metafields(all []Metafield) map[string]string {
	values := map[string]string{}
	for _, each := range filter(all, func(m Metafield) bool { return m.Access == Public && !m.isReference() }) {
		values[each.name()] = b.text(each.GID(), "value", each.Value)
	}
	return values
}

func (b buyer) collection(c *Collection) LocalCollection {
	id := c.GID()
	local := LocalCollection{
		Handle: b.text(id, "handle", c.Handle), Title: b.text(id, "title", c.Title), DescriptionHTML: b.text(id, "body_html", c.DescriptionHTML),
	}
	if c.Image != nil {
		local.ImageAlt = b.text(c.ImageGID(), "alt", c.Image.AltText)
	}
	for _, member := range filter(b.members(c), func(p *Product) bool { return p.Status == Active && b.sees(p) }) {
		local.Products = append(local.Products, member.GID())
	}
	return local
}
