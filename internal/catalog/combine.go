package catalog

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/catalog/message"
	"github.com/udl-go/udl/internal/model/catalogdoc"
)

// A field is the winning value for one path.
type field struct {
	register
	from layerID
	// sheet is the store view that the message named, if any.
	sheet string
}

// A stacked sheet is one of those that a view's values come from.
type stacked struct {
	*sheet
	from   layerID
	name   string
	source sourceSettings
	// describes marks a mere description of a shop's product. It may hide the product, but not undo the shop's hiding it.
	describes bool
}

func (s stacked) offers(path string) bool {
	value := s.Fields[path].Value
	enables := path == "enabled" && string(value) == "true"
	return value != nil && s.source.sets(path) && (!s.describes || !enables)
}

func (s stacked) field(path string) field {
	return field{register: s.Fields[path], from: s.from, sheet: s.name}
}

// combined is a group's values in one view.
type combined struct {
	view string
	// fields has each path's topmost value. The parts of a price belong together, so read those with priceOf.
	fields map[string]field
	// contributors are the members whose values count, and stack is their sheets, the winner first.
	contributors []layerID
	stack        []stacked
	// exists is false when the contributors only override or describe.
	exists bool
}

// combine needs the group's values to be loaded.
func (c *cache) combine(view string, g group) combined {
	m := combined{view: view}
	for i, member := range g {
		l, from := c.layers[member.layerID], c.settings.of(member.layerID)
		if !c.settings.contributes(l, view) || g.outbid(i) {
			continue
		}
		m.contributors = append(m.contributors, l.layerID)
		describes := !from.overrides() && c.settings.mustSell(l.layerID, view) && !c.sells(l, view)
		m.exists = m.exists || (!from.overrides() && !describes)
		for _, name := range [...]string{view, allViews} {
			if l.Sheets[name] != nil {
				m.stack = append(m.stack, stacked{sheet: l.Sheets[name], from: l.layerID, name: name, source: from, describes: describes})
			}
		}
	}
	m.pickWinners()
	if lent := c.entriesOver(m, g); len(lent) > 0 {
		m.stack = append(lent, m.stack...)
		slices.SortStableFunc(m.stack, func(a, b stacked) int { return c.settings.compareSources(a.from, b.from) })
		m.pickWinners()
	}
	return m
}

// pickWinners gives each field its topmost value in the stack.
func (m *combined) pickWinners() {
	m.fields = map[string]field{}
	for _, in := range m.stack {
		for path := range in.Fields {
			if !m.has(path) && in.offers(path) {
				m.fields[path] = in.field(path)
			}
		}
	}
}

// shown reports whether a group has a node.
func (c *cache) shown(id identity, g group) bool {
	m := c.combine(id.view(), g)
	if id.kind() != message.Attributes {
		return m.exists && m.flag("enabled", true)
	}
	code, _ := id.key()
	needsMark := slices.ContainsFunc(m.contributors, func(e layerID) bool { return c.settings.of(e).needsMark(code) })
	return m.exists && m.flag("visible", !needsMark)
}

func (m combined) has(path string) bool { return m.fields[path].Value != nil }

func (m combined) flag(path string, otherwise bool) bool {
	if !m.has(path) {
		return otherwise
	}
	return string(m.fields[path].Value) == "true"
}

// listed reports whether a product has a page of its own.
func (m combined) listed() bool {
	return string(m.fields["visibility"].Value) != `"`+catalogdoc.VisibleNone+`"`
}

// sourceOf names the source whose ids the value at path uses.
func (m combined) sourceOf(path string) string { return m.fields[path].from.source() }

// under returns the names of an object's members, in order.
func (m combined) under(object string) []string {
	var names []string
	for path := range m.fields {
		if parent, name, nested := strings.Cut(path, "."); nested && parent == object {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// targets maps paths to the pointers that their values are decoded into.
type targets map[string]any

// decode leaves a target alone when no source has its field.
func (m combined) decode(into targets) error {
	for path, target := range into {
		if f := m.fields[path]; f.Value != nil {
			if err := json.Unmarshal(f.Value, target); err != nil {
				return fmt.Errorf("decode %s of %s: %w", path, f.from, err)
			}
		}
	}
	return nil
}

func (m combined) seo() (seo catalogdoc.SEO, err error) {
	err = m.decode(targets{
		"seo.title": &seo.Title, "seo.description": &seo.Description, "seo.keywords": &seo.Keywords, "seo.canonicalUrl": &seo.CanonicalURL,
	})
	return seo, err
}

func (m combined) externalIDs() []catalogdoc.ExternalID {
	// In order of name, so that a change of rank alone rewrites nothing.
	var ids []catalogdoc.ExternalID
	for _, e := range slices.Sorted(slices.Values(m.contributors)) {
		ids = append(ids, catalogdoc.ExternalID{Source: e.source(), ID: e.id()})
	}
	return ids
}

func nilIfZero[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}
