package config

import (
	"regexp"
	"slices"
	"strings"
)

// The values of a source's `type` key.
const (
	TypeShopify    = "shopify"
	TypeMagento    = "magento"
	TypeCatalog    = "catalog"
	TypeContentful = "contentful"
	TypePush       = "push"
)

// FeedsCatalog reports whether a type of source feeds the merged catalogue, and has no nodes of its own.
func FeedsCatalog(sourceType string) bool {
	return sourceType == TypeMagento || sourceType == TypeCatalog
}

// Source is one of *Shopify, *Magento, *Catalog, *Contentful and *Push.
type Source interface {
	// Base returns the settings that every type has.
	Base() *Common
	// settle normalises the settings and records what is wrong with them.
	settle(c *Config, p *problems, path string)
}

// Common holds the settings that every type of source has.
type Common struct {
	// Name is the source's key in the file, and part of its node ids.
	Name string
	Type string `yaml:"type"`
	// Paused serves the source's data without syncing it.
	Paused bool `yaml:"paused"`
	// Enabled is false to withdraw the source's data.
	Enabled bool `yaml:"enabled"`
}

// Base implements Source.
func (c *Common) Base() *Common { return c }

// Active reports whether the source takes in changes.
func (c *Common) Active() bool { return c.Enabled && !c.Paused }

// Sources lists the configured sources in order of name.
type Sources []Source

// Find returns the source with that name.
func (s Sources) Find(name string) (Source, bool) {
	for _, source := range s {
		if source.Base().Name == name {
			return source, true
		}
	}
	return nil, false
}

// Names lists the sources' names.
func (s Sources) Names() []string {
	names := make([]string, len(s))
	for i, source := range s {
		names[i] = source.Base().Name
	}
	return names
}

// String gives only the names. Otherwise fmt could print a source's secrets, because it
// skips a Secret's methods behind a pointer that it cannot format.
func (s Sources) String() string { return strings.Join(s.Names(), ", ") }

// SourcesOf returns the sources of one type, as in SourcesOf[*Shopify](cfg.Sources).
func SourcesOf[T Source](sources Sources) []T {
	var matching []T
	for _, source := range sources {
		if typed, ok := source.(T); ok {
			matching = append(matching, typed)
		}
	}
	return matching
}

// sourceTypes maps each value of `type` to a constructor of its defaults.
func sourceTypes() map[string]func(name string) Source {
	return map[string]func(string) Source{
		TypeShopify:    func(name string) Source { return new(DefaultShopify(name)) },
		TypeMagento:    func(name string) Source { return new(DefaultMagento(name)) },
		TypeCatalog:    func(name string) Source { return new(DefaultCatalog(name)) },
		TypeContentful: func(name string) Source { return new(DefaultContentful(name)) },
		TypePush:       func(name string) Source { return new(DefaultPush(name)) },
	}
}

var namePattern = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_-]{0,62}$`)

func (s Sources) settle(c *Config, p *problems) {
	slices.SortFunc(s, func(a, b Source) int { return strings.Compare(a.Base().Name, b.Base().Name) })
	for _, source := range s {
		name := source.Base().Name
		path := "sources." + name
		switch {
		case !namePattern.MatchString(name):
			p.add(path, "a source's name is a letter followed by up to 62 letters, digits, _ or -")
		case name == "catalog":
			p.add(path, "this name is reserved for the merged catalogue; choose another")
		}
		source.settle(c, p, path)
	}
	s.refuseTwins(p)
}

// settleQuantities keeps exact stock figures off a public server unless the file asks for them.
func settleQuantities(quantities *bool, c *Config, p *problems, path string) {
	if c.Public && !p.written(path+".stock_quantities") {
		*quantities = false
	}
}
