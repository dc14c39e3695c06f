package magentosim

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

func withDefaults(p Product) *Product {
	p.Type = cmp.Or(p.Type, "simple")
	p.Visibility = cmp.Or(p.Visibility, Everywhere)
	if p.Websites == nil {
		p.Websites = []int{1}
	}
	p.Attributes = ownMap(p.Attributes)
	p.Categories = ownMap(p.Categories)
	p.Tiers = slices.Clone(p.Tiers)
	return &p
}

func ownMap[K comparable, V any](shared map[K]V) map[K]V {
	own := make(map[K]V, len(shared))
	maps.Copy(own, shared)
	return own
}

// Products returns every product, by id. Change them through Save or Tweak.
func (s *Shop) Products() []Product {
	s.mu.Lock()
	defer s.mu.Unlock()
	products := make([]Product, 0, len(s.live.products))
	for _, product := range inOrder(s.live.products) {
		products = append(products, *product)
	}
	return products
}

// Add creates or replaces a product.
func (s *Shop) Add(product Product) {
	s.mu.Lock()
	defer s.mu.Unlock()
	product.UpdatedAt = s.now()
	s.live.products[product.ID] = withDefaults(product)
}

// Save edits a product as the admin form does, which moves updated_at. It
// panics on an unknown id.
func (s *Shop) Save(id int, change func(*Product)) {
	s.Tweak(id, func(p *Product) {
		p.UpdatedAt = s.now()
		change(p)
	})
}

// Tweak edits a product as orders and scripts do, leaving updated_at alone.
func (s *Shop) Tweak(id int, change func(*Product)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	stored, ok := s.live.products[id]
	if !ok {
		panic(fmt.Sprintf("magentosim: no product %d", id))
	}
	product := withDefaults(*stored)
	change(product)
	s.live.products[id] = product
}

// Delete removes products, leaving no trace.
func (s *Shop) Delete(ids ...int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, id := range ids {
		delete(s.live.products, id)
	}
}

// SaveCategory edits a category, or creates it.
func (s *Shop) SaveCategory(id int, change func(*Category)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	category, ok := s.categories[id]
	if !ok {
		category = &Category{ID: id}
		s.categories[id] = category
	}
	category.UpdatedAt = s.now()
	change(category)
}

// DeleteCategory removes a category and all below it.
func (s *Shop) DeleteCategory(id int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var doomed []int
	for _, category := range s.categories {
		if slices.Contains(s.ancestry(category), s.categories[id]) {
			doomed = append(doomed, category.ID)
		}
	}
	for _, id := range doomed {
		delete(s.categories, id)
	}
}

// SaveAttribute edits an attribute, or creates it.
func (s *Shop) SaveAttribute(code string, change func(*Attribute)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	at := slices.IndexFunc(s.attributes, func(a Attribute) bool { return a.Code == code })
	if at < 0 {
		at = len(s.attributes)
		s.attributes = append(s.attributes, Attribute{ID: 1000 + at, Code: code, Input: "text"})
	}
	change(&s.attributes[at])
}

// SaveView edits a store view, or creates it.
func (s *Shop) SaveView(code string, change func(*View)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	at := slices.IndexFunc(s.views, func(v View) bool { return v.Code == code })
	if at < 0 {
		at = len(s.views)
		view := s.views[0]
		view.ID, view.Code = 100+at, code
		s.views = append(s.views, view)
	}
	change(&s.views[at])
}

// SaveRule creates or replaces a catalogue price rule, touching no product.
func (s *Shop) SaveRule(rule Rule) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.live.rules[rule.ID] = rule
}
