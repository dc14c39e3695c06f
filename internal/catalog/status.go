package catalog

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/model"
)

const clashesInStatus = 10

// Warnings names, for each source, the values that are stored and lose to a rule that its sender may not know.
func Warnings(ctx context.Context, q *dbgen.Queries) (map[string][]string, error) {
	current, err := loadSettings(ctx, q)
	if err != nil {
		return nil, err
	}
	clashes, err := q.CatalogClashes(ctx, clashesInStatus)
	if err != nil {
		return nil, fmt.Errorf("find clashing SKUs: %w", err)
	}
	warnings := map[string][]string{}
	for _, row := range clashes {
		slices.SortFunc(row.Ids, func(a, b string) int { return model.CompareIDs(b, a) })
		clash := Clash{SKU: row.Sku, Winner: row.Ids[0], Losers: row.Ids[1:min(len(row.Ids), maxNamed)]}
		warnings[row.Source] = append(warnings[row.Source], clash.String())
		if len(warnings[row.Source]) == clashesInStatus && row.Total > clashesInStatus {
			warnings[row.Source] = append(warnings[row.Source], fmt.Sprintf("%d more SKUs clash", row.Total-clashesInStatus))
		}
	}
	for name, s := range current.sources {
		if !s.overrides() {
			continue
		}
		paths, err := q.CatalogFieldsOf(ctx, name)
		if err != nil {
			return nil, fmt.Errorf("list the fields of %s: %w", name, err)
		}
		if outside := union(slices.DeleteFunc(paths, s.uses), nil); len(outside) > 0 {
			warnings[name] = append(warnings[name], describeIgnoredFields(outside))
		}
	}
	return warnings, nil
}

func (c Clash) String() string {
	if len(c.Fields) > 0 {
		return fmt.Sprintf("several overrides give the product %q its %s: %q is shown and %q is not; remove one, or empty its field",
			cmp.Or(c.Handle, c.SKU), strings.Join(c.Fields, ", "), c.Winner, strings.Join(c.Losers, ", "))
	}
	return fmt.Sprintf("SKU %q has several ids: %q is shown and %q is not; change the SKU of one, or delete it",
		c.SKU, c.Winner, strings.Join(c.Losers, ", "))
}

func describeIgnoredFields(paths []string) string {
	return "these fields are not in the source's override list, and have no effect: " + strings.Join(paths, ", ")
}

// Notes puts into words what the counts of applied, ignored and rejected messages do not show.
func (r *Result) Notes() []string {
	var notes []string
	note := func(applies bool, format string, args ...any) {
		if applies {
			notes = append(notes, fmt.Sprintf(format, args...))
		}
	}
	note(len(r.IgnoredColumns) > 0, "these columns were not stored; map them with `columns` in the source's config: %q", r.IgnoredColumns)
	note(r.Stale > 0, "%d stale: %s", r.Stale, r.StaleReason)
	note(r.Unmatched > 0, "%d unmatched: they are kept, and count once another source has the product or category", r.Unmatched)
	note(r.AmbiguousPrices > 0, "%d prices are not shown, because their products sell in several currencies; give a currency or a store view", r.AmbiguousPrices)
	note(len(r.HiddenAttributes) > 0, "these attributes are hidden until they are imported as attributes with visible: true: %s",
		strings.Join(r.HiddenAttributes, ", "))
	note(len(r.IgnoredFields) > 0, "%s", describeIgnoredFields(r.IgnoredFields))
	for _, clash := range r.Clashes {
		notes = append(notes, clash.String())
	}
	return notes
}

// Reach is how far the overrides of a source that meets by key have got.
type Reach struct {
	Target                  string
	ShopProducts, Unmatched int64
	Warnings                []string
}

// Reaches describes each enabled source that has a target, or Contentful entries that override.
func Reaches(ctx context.Context, q *dbgen.Queries) (map[string]Reach, error) {
	const contestedInStatus = 200
	current, err := loadSettings(ctx, q)
	if err != nil {
		return nil, err
	}
	reaches := map[string]Reach{}
	for name, s := range current.sources {
		if !s.Enabled || !s.meetsByKey() {
			continue
		}
		row, err := q.OverrideMatches(ctx, dbgen.OverrideMatchesParams{Name: name, Target: s.Target, ContentTypes: sortedKeys(s.Links), Most: contestedInStatus})
		if err != nil {
			return nil, fmt.Errorf("match the overrides of %s: %w", name, err)
		}
		clashes, err := newCache(q, current).clashesOver(ctx, name, row.Contested)
		if err != nil {
			return nil, err
		}
		reach := Reach{Target: s.Target, ShopProducts: row.ShopProducts, Unmatched: row.Unmatched}
		for _, clash := range clashes[:min(len(clashes), clashesInStatus)] {
			reach.Warnings = append(reach.Warnings, clash.String())
		}
		if len(clashes) > clashesInStatus {
			reach.Warnings = append(reach.Warnings, fmt.Sprintf("at least %d more products have overrides that clash", len(clashes)-clashesInStatus))
		}
		reaches[name] = reach
	}
	return reaches, nil
}
