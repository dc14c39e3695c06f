package shopsim

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

type row interface {
	comparable
	rowID() ID
}

func (p *Product) rowID() ID    { return p.ID }
func (v *Variant) rowID() ID    { return v.ID }
func (c *Collection) rowID() ID { return c.ID }
func (f *File) rowID() ID       { return f.ID }
func (l *Location) rowID() ID   { return l.ID }

// table holds rows in order of id. A stored row is never changed, only
// replaced, so a shallow copy of a table is a snapshot.
type table[T row] []T

func (t table[T]) find(id ID) (int, bool) {
	if len(t) > 0 && t[len(t)-1].rowID() < id {
		return len(t), false
	}
	return slices.BinarySearchFunc(t, id, func(item T, id ID) int { return cmp.Compare(item.rowID(), id) })
}

// get returns nil for an id that is not there.
func (t table[T]) get(id ID) (item T) {
	if at, found := t.find(id); found {
		return t[at]
	}
	return item
}

// set stores a row, or removes it when item is nil.
func (t *table[T]) set(id ID, item T) {
	var none T
	switch at, found := t.find(id); {
	case found && item == none:
		*t = slices.Delete(*t, at, at+1)
	case found:
		(*t)[at] = item
	case item != none:
		*t = slices.Insert(*t, at, item)
	}
}

// catalog is the shop's contents at one moment.
type catalog struct {
	markets *Markets
	// translations is keyed by global id.
	translations map[string]*translated

	products    table[*Product]
	variants    table[*Variant]
	collections table[*Collection]
	files       table[*File]
	locations   table[*Location]
	events      table[*event]
	content     table[Content]
	// These cache what is worked out from collections and publications, until the next edit.
	memberships map[ID]*membership
	onChannel   [channelCount][]*Product
}

func (c *catalog) snapshot() *catalog {
	return &catalog{
		markets: c.markets, translations: maps.Clone(c.translations),

		products:    slices.Clone(c.products),
		variants:    slices.Clone(c.variants),
		collections: slices.Clone(c.collections),
		files:       slices.Clone(c.files),
		locations:   slices.Clone(c.locations),
		events:      slices.Clone(c.events),
		content:     slices.Clone(c.content),
	}
}

func (c *catalog) setProduct(id ID, product *Product) {
	var kept []*Variant
	if product != nil {
		kept = product.Variants
	}
	if old := c.products.get(id); old != nil {
		for _, variant := range old.Variants {
			if variantWithID(kept, variant.ID) == nil {
				c.variants.set(variant.ID, nil)
			}
		}
	}
	for _, variant := range kept {
		c.variants.set(variant.ID, variant)
	}
	c.products.set(id, product)
}

func variantWithID(variants []*Variant, id ID) *Variant {
	return first(variants, func(v *Variant) bool { return v.ID == id })
}

// media returns the files that still exist among ids.
func (c *catalog) media(ids ...ID) []*File {
	files := make([]*File, 0, len(ids))
	for _, id := range ids {
		if file := c.files.get(id); file != nil {
			files = append(files, file)
		}
	}
	return files
}

// revision can take one write back, to show the catalogue as it was before.
type revision struct {
	at   time.Time
	undo func(*catalog)
}

// write stores a row through set and, while reads lag, remembers the old one.
func write[T row](s *Shop, set func(*catalog, ID, T), id ID, old, item T) {
	set(s.catalog, id, item)
	s.catalog.memberships, s.catalog.onChannel = nil, [channelCount][]*Product{}
	if lag := max(s.searchLag, s.readLag); lag > 0 {
		s.history = append(s.revisionsWithin(lag), revision{s.now(), func(c *catalog) { set(c, id, old) }})
	}
}

func (c *catalog) setCollection(id ID, item *Collection) { c.collections.set(id, item) }
func (c *catalog) setFile(id ID, item *File)             { c.files.set(id, item) }
func (c *catalog) setLocation(id ID, item *Location)     { c.locations.set(id, item) }
func (c *catalog) setEvent(id ID, item *event)           { c.events.set(id, item) }

func (s *Shop) revisionsWithin(lag time.Duration) []revision {
	horizon := s.now().Add(-lag)
	at := slices.IndexFunc(s.history, func(r revision) bool { return r.at.After(horizon) })
	if lag <= 0 || at < 0 {
		return nil
	}
	return s.history[at:]
}

// catalogBehind returns the catalogue as it was lag ago.
func (s *Shop) catalogBehind(lag time.Duration) *catalog {
	recent := s.revisionsWithin(lag)
	if len(recent) == 0 {
		return s.catalog
	}
	past := s.catalog.snapshot()
	for _, change := range slices.Backward(recent) {
		change.undo(past)
	}
	return past
}

func filter[T any](items []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// first returns the zero value when nothing matches.
func first[T any](items []T, matches func(T) bool) (item T) {
	if at := slices.IndexFunc(items, matches); at >= 0 {
		return items[at]
	}
	return item
}

func mapped[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
