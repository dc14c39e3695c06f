package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/model"
)

// ErrForbidden means that a source holds drafts or stock quantities that this configuration may not serve.
var ErrForbidden = errors.New("this configuration may not serve")

// Serving returns the stored profiles as an instance with this configuration must see them, in order of name.
// Instances with other configurations may share the database, so every reader judges the profiles here first.
//
//   - A source that holds more than the configuration allows is Withheld, and a withheld one is not Ready.
//   - A source that is not enabled here is LeftOut until its first sync has finished.
//   - A Partial source is LeftOut, unless it is pulled here.
//   - A source that is pulled here and has no profile, as after `udl forget`, is added as not Ready.
func (c *Config) Serving(stored []model.Profile) []model.Profile {
	profiles := slices.Clone(stored)
	for i := range profiles {
		profile := &profiles[i]
		profile.Withheld = profile.Withheld || c.Allows(*profile) != nil
		profile.Ready = profile.Ready && !profile.Withheld
		// A follower has no sources in its configuration, so it leaves none out and waits for all of its remote's.
		profile.LeftOut = profile.FirstSync && c.Remote.URL == "" && c.enabledSource(profile.Name) == nil ||
			profile.Partial && !c.pulls(profile.Name)
	}
	for _, source := range c.Sources {
		own := source.Base()
		if c.pulls(own.Name) && !slices.ContainsFunc(stored, func(p model.Profile) bool { return p.Name == own.Name }) {
			profiles = append(profiles, model.Profile{Name: own.Name, Type: own.Type, FirstSync: true})
		}
	}
	slices.SortFunc(profiles, func(a, b model.Profile) int { return strings.Compare(a.Name, b.Name) })
	return profiles
}

// Allows returns an ErrForbidden if the source holds drafts or quantities that this configuration may not serve.
func (c *Config) Allows(profile model.Profile) error {
	drafts, quantities := c.ReadToken != "" && !c.Public, !c.Public
	if c.Remote.URL != "" {
		quantities = c.Remote.StockQuantities
	}
	switch own := c.enabledSource(profile.Name).(type) {
	case *Shopify:
		drafts, quantities = own.IncludeUnpublished, own.StockQuantities
	case *Magento:
		quantities = own.StockQuantities
	case *Catalog:
		quantities = own.StockQuantities
	}
	switch {
	case profile.IncludeUnpublished && !drafts:
		return fmt.Errorf("source %s holds unpublished items, which %w", profile.Name, ErrForbidden)
	case profile.StockQuantities && !quantities:
		return fmt.Errorf("source %s holds exact stock quantities, which %w", profile.Name, ErrForbidden)
	default:
		return nil
	}
}

func (c *Config) pulls(name string) bool {
	source := c.enabledSource(name)
	return source != nil && source.Base().Type != TypeCatalog && source.Base().Type != TypePush
}

// enabledSource returns nil for a source that is disabled or not configured.
func (c *Config) enabledSource(name string) Source {
	if source, found := c.Sources.Find(name); found && source.Base().Enabled {
		return source
	}
	return nil
}
