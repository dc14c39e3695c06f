package catalog

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/model"
)

// sourceSettings is all that decides how a source's values are projected. It is stored.
type sourceSettings struct {
	Name     string   `json:"name"`
	Enabled  bool     `json:"enabled"`
	Priority int      `json:"priority"`
	Override []string `json:"override,omitempty"`
	// StoreViews is empty for an override of every view, and until a pulling source has reported its own.
	StoreViews      []model.StoreView `json:"storeViews,omitempty"`
	Pulls           bool              `json:"pulls"`
	StockQuantities bool              `json:"stockQuantities"`
	// DescribedOnly hides every attribute that metadata does not mark as visible.
	DescribedOnly bool `json:"describedOnly"`

	// Target is the Shopify source that the layers override. Links is set instead for a Contentful source, by content type.
	Target string                 `json:"target,omitempty"`
	Links  map[string]config.Link `json:"links,omitempty"`
	// These are copied from profiles: a Contentful source's locales while it is served, and the languages of each shop that it or a target reaches.
	Locales   []model.Locale            `json:"locales,omitempty"`
	Languages map[string][]model.Locale `json:"languages,omitempty"`
}

// meetsByKey reports whether the source finds its products by SKU or handle as they are written, and joins no group.
func (s sourceSettings) meetsByKey() bool { return s.Target != "" || len(s.Links) > 0 }

// viewNamed returns the sheet that a message's storeView means. For a target that is a language, however it is spelt.
func (s sourceSettings) viewNamed(storeView string) string {
	if s.Target != "" {
		return foldLanguage(storeView)
	}
	return storeView
}

// lendsEntries reports whether the source's Contentful entries override products at present.
func (s sourceSettings) lendsEntries() bool {
	return s.Enabled && len(s.Links) > 0 && len(s.Locales) > 0
}

func (s sourceSettings) overrides() bool { return len(s.Override) > 0 }

// sets reports whether the source's value for a path is projected.
func (s sourceSettings) sets(path string) bool {
	object, _, _ := strings.Cut(path, ".")
	return !s.overrides() || slices.Contains(s.Override, path) || slices.Contains(s.Override, object)
}

// uses also counts the fields that an override needs in order to meet its product, or to qualify one of its values.
func (s sourceSettings) uses(path string) bool {
	switch path {
	case currencyPath:
		return slices.ContainsFunc(moneyPaths[:], s.sets)
	case "urlKey":
		return s.sets(path) || s.Target != ""
	default:
		return s.sets(path) || path == "sku" || path == "urlPath" || path == "code"
	}
}

// settings holds every source that has a layer in the catalogue.
type settings struct {
	sources map[string]sourceSettings
	// ranks counts from 0 for the source that wins.
	ranks map[string]int
	// codes lists the store views of each source, whether or not it is enabled.
	codes map[string][]string
	// views are those that readers get.
	views map[string]model.StoreView
	// shopViews are those that a pulling source serves.
	shopViews set[string]
	// currencies lists those that each source's views are known to have.
	currencies map[string][]string
	// languages holds those of each shop that a source overrides, once they are known.
	languages map[string][]model.Locale
	// lenders are the sources that lend entries.
	lenders []sourceSettings
}

func loadSettings(ctx context.Context, q *dbgen.Queries) (*settings, error) {
	rows, err := q.CatalogSources(ctx)
	if err != nil {
		return nil, fmt.Errorf("read the catalogue's sources: %w", err)
	}
	sources := make(map[string]sourceSettings, len(rows))
	for _, row := range rows {
		var s sourceSettings
		if err := json.Unmarshal(row, &s); err != nil {
			return nil, fmt.Errorf("decode a source of the catalogue: %w", err)
		}
		sources[s.Name] = s
	}
	return newSettings(sources), nil
}

func newSettings(sources map[string]sourceSettings) *settings {
	all := &settings{
		sources: sources, ranks: map[string]int{}, codes: map[string][]string{}, views: map[string]model.StoreView{},
		shopViews: set[string]{}, currencies: map[string][]string{}, languages: map[string][]model.Locale{},
	}
	ranked := sortedKeys(sources)
	slices.SortFunc(ranked, func(a, b string) int { return compareRanks(sources[a], sources[b]) })

	known := set[string]{}
	for rank, name := range ranked {
		all.ranks[name] = rank
		s := sources[name]
		maps.Copy(all.languages, s.Languages)
		if s.lendsEntries() {
			all.lenders = append(all.lenders, s)
		}
		for _, view := range s.StoreViews {
			all.codes[name] = append(all.codes[name], view.Code)
			known.add(view.Code)
			if s.Enabled && s.Pulls {
				all.shopViews.add(view.Code)
			}
			if s.Enabled && !s.overrides() {
				higher := all.views[view.Code]
				all.views[view.Code] = model.StoreView{
					Code: view.Code, Locale: cmp.Or(higher.Locale, view.Locale), Currency: cmp.Or(higher.Currency, view.Currency),
				}
			}
		}
	}
	for name, s := range sources {
		if s.overrides() && len(s.StoreViews) == 0 && !s.meetsByKey() {
			all.codes[name] = sortedKeys(known)
		}
		currencies := set[string]{}
		for _, code := range all.codes[name] {
			currencies.add(all.views[code].Currency)
		}
		delete(currencies, "")
		all.currencies[name] = sortedKeys(currencies)
	}
	return all
}

func compareRanks(a, b sourceSettings) int {
	return cmp.Or(
		trueFirst(a.Enabled, b.Enabled),
		trueFirst(a.overrides(), b.overrides()),
		cmp.Compare(b.Priority, a.Priority),
		strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)),
		strings.Compare(a.Name, b.Name),
	)
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	default:
		return 1
	}
}

// entitiesPerStep allows for each entity having a node in every view or language of its source.
func (s *settings) entitiesPerStep() int {
	views := 1
	for _, codes := range s.codes {
		views = max(views, len(codes))
	}
	for _, languages := range s.languages {
		views = max(views, len(languages))
	}
	return max(1, nodesPerStep/views)
}

func (s *settings) of(e layerID) sourceSettings { return s.sources[e.source()] }

func (s *settings) serves(sourceName, view string) bool {
	return slices.Contains(s.codes[sourceName], view)
}

// contributes reports whether a layer's values count in a view.
func (s *settings) contributes(l *layer, view string) bool {
	return s.of(l.layerID).Enabled && s.serves(l.layerID.source(), view) && l.presentIn(view)
}

func (s *settings) compareSources(a, b layerID) int {
	// Names keep the members of a source that is being forgotten, and so has no rank, apart from the others.
	return cmp.Or(cmp.Compare(s.ranks[a.source()], s.ranks[b.source()]), strings.Compare(a.source(), b.source()))
}

// compareLayers puts the winner first. Within a source that is the greater
// id, which is the newer when a product was made again under its old SKU.
func (s *settings) compareLayers(a, b layerID) int {
	return cmp.Or(s.compareSources(a, b), model.CompareIDs(b.id(), a.id()))
}

func (s *settings) checkView(sourceName, view string) error {
	if view == allViews || s.serves(sourceName, view) {
		return nil
	}
	return fmt.Errorf("storeView: %q is not a store view of source %s; its views are: %s",
		view, sourceName, cmp.Or(strings.Join(s.codes[sourceName], ", "), "none yet"))
}
