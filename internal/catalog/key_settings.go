package catalog

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/store"
)

// linkSettings keeps the links that override something.
func linkSettings(space *config.Contentful) sourceSettings {
	s := sourceSettings{Name: space.Name, Enabled: space.Enabled, Links: map[string]config.Link{}}
	for contentType, link := range space.Link {
		if len(link.Override) > 0 {
			s.Links[contentType] = link
			s.Override = append(s.Override, sortedKeys(link.Override)...)
		}
	}
	slices.Sort(s.Override)
	s.Override = slices.Compact(s.Override)
	return s
}

// copyProfiles brings the settings up to date with what the syncs have learnt. A change then has the effects of any other.
func copyProfiles(ctx context.Context, db dbgen.DBTX, sources map[string]sourceSettings) error {
	if !slices.ContainsFunc(slices.Collect(maps.Values(sources)), sourceSettings.meetsByKey) {
		return nil
	}
	profiles, err := store.Profiles(ctx, db)
	if err != nil {
		return err
	}
	for name, s := range sources {
		s.Locales, s.Languages = nil, nil
		for _, profile := range profiles {
			reached := profile.Type == config.TypeShopify && (len(s.Links) > 0 || s.Target == profile.Name)
			switch languages := profile.Locales; {
			case profile.Name == name && len(s.Links) > 0 && profile.Ready:
				s.Locales = profile.Locales
			case reached && len(languages) > 0 && s.Languages == nil:
				s.Languages = map[string][]model.Locale{profile.Name: languages}
			case reached && len(languages) > 0:
				s.Languages[profile.Name] = languages
			}
		}
		sources[name] = s
	}
	return nil
}

// profilesMoved reports whether copyProfiles has something to do. It takes no lock.
func profilesMoved(ctx context.Context, db dbgen.DBTX) (bool, error) {
	current, err := loadSettings(ctx, dbgen.New(db))
	if err != nil {
		return false, err
	}
	sources := maps.Clone(current.sources)
	err = copyProfiles(ctx, db, sources)
	return !reflect.DeepEqual(sources, current.sources), err
}

// viewsChangeEntries reports whether a store view may now get another locale of the source's entries.
func viewsChangeEntries(before, after *settings, sourceName string) bool {
	return after.sources[sourceName].lendsEntries() && !maps.Equal(before.views, after.views)
}

// oweKeys owes the products that a source which meets by key reached before its settings changed, and those that it reaches now.
// A target's layers get their new keys when they are projected.
func oweKeys(ctx context.Context, q *dbgen.Queries, before, after sourceSettings) error {
	if before.Target != "" {
		if err := q.OweOverrideKeys(ctx, dbgen.OweOverrideKeysParams{Name: before.Name, Forget: after.Target == ""}); err != nil {
			return err
		}
	}
	// The links that say where the entries went may be gone already.
	if before.lendsEntries() && (!after.lendsEntries() || !sameJoins(before.Links, after.Links)) {
		if err := q.OweAllOverridable(ctx); err != nil {
			return err
		}
	}
	if !after.lendsEntries() {
		return nil
	}
	return q.OweLinkedKeys(ctx, dbgen.OweLinkedKeysParams{Source: after.Name, ContentTypes: sortedKeys(after.Links)})
}

func sameJoins(a, b map[string]config.Link) bool {
	return maps.EqualFunc(a, b, func(x, y config.Link) bool { return x.Field == y.Field && x.To == y.To })
}

// oweEntriesWithAttributes reaches the products that have one of the attributes only from an entry.
func (p *projection) oweEntriesWithAttributes(ctx context.Context, codes []string) error {
	for _, s := range p.settings.lenders {
		if !slices.ContainsFunc(codes, func(code string) bool { return s.sets("attributes." + code) }) {
			continue
		}
		p.owes = true
		if err := oweKeys(ctx, p.q, sourceSettings{}, s); err != nil {
			return fmt.Errorf("owe the overrides of %s: %w", s.Name, err)
		}
	}
	return nil
}
