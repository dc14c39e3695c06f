package shopsim

import (
	"hash/fnv"
	"maps"
	"slices"
	"strconv"
)

// Translation is one text of a resource in one language.
type Translation struct {
	Locale string
	// Market is the handle of the market that it is for, or empty for all.
	Market string
	// Key is one of Shopify's, such as title, body_html, name, alt or value.
	Key, Value string
	// Outdated means that the original has changed since. Buyers still see it.
	Outdated bool
}

// Translate sets translations of the resource with that global id. One with no Value is removed.
// It sends no webhook and moves no updatedAt.
func (s *Shop) Translate(resource string, translations ...Translation) {
	e := s.beginEdit(nil)
	defer e.end()
	e.translate(resource, translations...)
}

// translated is the row of one resource's translations.
type translated struct{ texts []Translation }

func (*translated) rowID() ID { return 0 }

func (t *translated) all() []Translation {
	if t == nil {
		return nil
	}
	return t.texts
}

func (e *edit) translate(resource string, translations ...Translation) {
	old := e.catalog.translations[resource]
	texts := old.all()
	for _, given := range translations {
		texts = filter(texts, func(t Translation) bool {
			return t.Locale != given.Locale || t.Market != given.Market || t.Key != given.Key
		})
		if given.Value != "" {
			texts = append(texts, given)
		}
	}
	write(e.Shop, func(c *catalog, _ ID, row *translated) { c.translations[resource] = row }, 0, old, &translated{texts})
}

func (e *edit) dropTranslations(locale string) {
	for _, resource := range slices.Collect(maps.Keys(e.catalog.translations)) {
		for _, each := range e.catalog.translations[resource].all() {
			if each.Locale == locale {
				each.Value = ""
				e.translate(resource, each)
			}
		}
	}
}

// textIn returns what a buyer reads: the market's translation, or else the language's, or else the original.
func (c *catalog) textIn(country, locale, resource, key, original string) string {
	for _, market := range []string{c.markets.serving(country).Handle, ""} {
		for _, each := range c.translations[resource].all() {
			if each.Locale == locale && each.Market == market && each.Key == key {
				return each.Value
			}
		}
	}
	return original
}

// OptionGID returns the global id of the product's i-th option.
func (p *Product) OptionGID(i int) string { return gid("ProductOption", p.ID) + strconv.Itoa(i+1) }

// OptionValueGID returns the global id of a value of the product's i-th option.
func (p *Product) OptionValueGID(i int, value string) string {
	digest := fnv.New64a()
	digest.Write([]byte(p.OptionGID(i) + value))
	return gid("ProductOptionValue", ID(digest.Sum64()>>1))
}

// GID returns the global id.
func (m *Metafield) GID() string { return gid("Metafield", m.ID) }

// ImageGID returns the global id of the collection's image.
func (c *Collection) ImageGID() string { return gid("CollectionImage", c.ID) }
