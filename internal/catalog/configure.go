package catalog

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/catalogdoc"
	"github.com/udl-go/udl/internal/store"
)

// Configure stores the settings of the catalogue's sources, and returns once all that they change has been projected
// again. A source that cfg lacks is kept as it was.
func (c *Catalog) Configure(ctx context.Context, cfg *config.Config) error {
	err := store.Write(ctx, c.pool, func(tx pgx.Tx) error {
		return changeSettings(ctx, tx, func(sources map[string]sourceSettings) error {
			for name, kept := range sources {
				kept.StockQuantities = kept.StockQuantities && !cfg.Public
				sources[name] = kept
			}
			for _, pushed := range config.SourcesOf[*config.Catalog](cfg.Sources) {
				sources[pushed.Name] = pushedSettings(pushed)
			}
			for _, shop := range config.SourcesOf[*config.Magento](cfg.Sources) {
				sources[shop.Name] = sourceSettings{
					Name: shop.Name, Enabled: shop.Enabled, Priority: shop.Priority, StockQuantities: shop.StockQuantities,
					StoreViews: sources[shop.Name].StoreViews, Pulls: true, DescribedOnly: true,
				}
			}
			for _, space := range config.SourcesOf[*config.Contentful](cfg.Sources) {
				if sources[space.Name] = linkSettings(space); len(sources[space.Name].Links) == 0 {
					delete(sources, space.Name)
				}
			}
			return nil
		})
	})
	if err != nil {
		return err
	}
	return c.Settle(ctx)
}

func pushedSettings(pushed *config.Catalog) sourceSettings {
	s := sourceSettings{
		Name: pushed.Name, Enabled: pushed.Enabled, Priority: pushed.Priority, Override: slices.Sorted(slices.Values(pushed.Override)),
		StockQuantities: pushed.StockQuantities, DescribedOnly: pushed.DescribedAttributesOnly, Target: pushed.Target,
	}
	for _, code := range slices.Sorted(slices.Values(pushed.StoreViews)) {
		s.StoreViews = append(s.StoreViews, model.StoreView{Code: code})
	}
	return s
}

// withStoreViews records the views that a pulling source found upstream.
func withStoreViews(sourceName string, views []model.StoreView) func(map[string]sourceSettings) error {
	return func(sources map[string]sourceSettings) error {
		s, known := sources[sourceName]
		if !known {
			return errNotConfigured(sourceName)
		}
		for _, view := range views {
			if view.Code == allViews || strings.Contains(view.Code, ":") {
				return fmt.Errorf("source %s reported %q, which is not a store view code", sourceName, view.Code)
			}
		}
		s.StoreViews = slices.SortedFunc(slices.Values(views), func(a, b model.StoreView) int { return strings.Compare(a.Code, b.Code) })
		sources[sourceName] = s
		return nil
	}
}

// ForgetSource removes all that a source imported. A source that never fed the catalogue is no error.
// The nodes of a large source go in later steps, so call Settle after the commit.
func (c *Catalog) ForgetSource(ctx context.Context, tx pgx.Tx, sourceName string) error {
	return changeSettings(ctx, tx, func(sources map[string]sourceSettings) error {
		delete(sources, sourceName)
		return nil
	})
}

// changeSettings owes a projection of every source that the edit affects, and does the first step of it.
func changeSettings(ctx context.Context, tx pgx.Tx, edit func(sources map[string]sourceSettings) error) error {
	before, err := lock(ctx, tx)
	if err != nil {
		return err
	}
	after, err := storeSettings(ctx, tx, before, edit)
	if err != nil {
		return err
	}
	return projectSettings(ctx, tx, before, after)
}

// storeSettings writes no node. It returns before itself if the edit changes nothing.
func storeSettings(ctx context.Context, tx pgx.Tx, before *settings, edit func(sources map[string]sourceSettings) error) (_ *settings, err error) {
	sources := maps.Clone(before.sources)
	if err := edit(sources); err != nil {
		return nil, err
	}
	if err := copyProfiles(ctx, tx, sources); err != nil {
		return nil, err
	}
	if reflect.DeepEqual(before.sources, sources) {
		return before, nil
	}

	after, q := newSettings(sources), dbgen.New(tx)
	for _, name := range slices.Compact(slices.Sorted(slices.Values(append(sortedKeys(before.sources), sortedKeys(sources)...)))) {
		edited := !reflect.DeepEqual(before.sources[name], sources[name])
		if edited || viewsDiffer(before, after, name) {
			if err := q.OweCatalogSource(ctx, name); err != nil {
				return nil, fmt.Errorf("owe the projection of %s: %w", name, err)
			}
		}
		if edited || viewsChangeEntries(before, after, name) {
			if err := oweKeys(ctx, q, before.sources[name], sources[name]); err != nil {
				return nil, fmt.Errorf("owe the overrides of %s: %w", name, err)
			}
		}
		if _, kept := sources[name]; !kept {
			err = q.DeleteCatalogSource(ctx, name)
		} else if edited {
			err = saveSettings(ctx, q, sources[name])
		}
		if err != nil {
			return nil, fmt.Errorf("store the settings of %s: %w", name, err)
		}
	}
	return after, nil
}

func projectSettings(ctx context.Context, tx pgx.Tx, before, after *settings) error {
	if before == after {
		return writeStoreViews(ctx, tx, after)
	}
	if err := projectOwed(ctx, tx, after); err != nil {
		return err
	}
	var gone []string
	for code := range before.views {
		if _, kept := after.views[code]; !kept {
			gone = append(gone, catalogdoc.StoreViewID(code))
		}
	}
	_, err := store.Delete(ctx, tx, gone)
	return err
}

// viewsDiffer reports whether other sources have changed which views this one has, their currencies, or which have a shop.
func viewsDiffer(before, after *settings, sourceName string) bool {
	return !slices.Equal(before.codes[sourceName], after.codes[sourceName]) ||
		slices.ContainsFunc(after.codes[sourceName], func(code string) bool {
			return before.views[code].Currency != after.views[code].Currency || before.shopViews.has(code) != after.shopViews.has(code)
		})
}

func saveSettings(ctx context.Context, q *dbgen.Queries, s sourceSettings) error {
	encoded, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return q.SaveCatalogSource(ctx, dbgen.SaveCatalogSourceParams{Name: s.Name, Settings: encoded})
}

// writeStoreViews waits until nothing is owed, so that a new view appears with all its products.
func writeStoreViews(ctx context.Context, tx pgx.Tx, after *settings) error {
	if owed, err := dbgen.New(tx).CatalogOwes(ctx); err != nil || owed {
		return err
	}
	// Even a write of equal rows would wait for the numbering lock, and so hold up a start.
	stored, err := dbgen.New(tx).CatalogStoreViews(ctx)
	if err != nil {
		return fmt.Errorf("read the store views: %w", err)
	}
	var rows []store.Row
	for _, code := range sortedKeys(after.views) {
		if slices.Contains(stored, dbgen.CatalogStoreViewsRow(after.views[code])) {
			continue
		}
		document, err := json.Marshal(after.views[code])
		if err != nil {
			return fmt.Errorf("encode store view %s: %w", code, err)
		}
		rows = append(rows, store.Row{
			ID: catalogdoc.StoreViewID(code), Type: model.StoreViewType, Source: catalogdoc.Source, Scope: code, Data: document,
		})
	}
	_, err = store.Upsert(ctx, tx, rows)
	return err
}
