package chaos_test

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/sim/shopsim"
	"github.com/udl-go/udl/internal/testkit/apptest"
	"github.com/udl-go/udl/internal/testkit/feedtest"
	"github.com/udl-go/udl/internal/testkit/pgtest"
	"github.com/udl-go/udl/internal/testkit/shoptest"
)

// place is a country and a language that the shop sells in.
type place struct{ country, language string }

func countries() []string { return []string{"US", "DE", "CA"} }

func places() (all []place) {
	for _, country := range countries() {
		all = append(all, place{country, "en"}, place{country, "de"})
	}
	return all
}

// requireEveryContextServed asks every instance, since each has caches that the faults may have left stale.
func (w *world) requireEveryContextServed() {
	for _, p := range places() {
		want := w.shop.ExpectIn(shopsim.Headless, p.country, p.language)
		for _, each := range w.instances() {
			served := shoptest.ServedIn(w.t, each.Query, w.mirror, "shop", p.country, p.language)
			require.Empty(w.t, gocmp.Diff(want, served, cmpopts.EquateEmpty()), "%s differs from the shop in %v (-shop +served)", each.URL, p)
			w.tally.add("checked: products served in a country and language", len(want.Products))
		}
	}
}

// found is the answer to a search, less the order of ties, which follows the order in which a database got its products.
type found struct {
	TotalCount int
	Nodes      []struct{ ID string }
	Facets     []facet
}

type facet struct {
	Name   string
	Values []struct {
		Value string
		Count int
	}
}

func (in *instance) search(query string) found {
	var data struct{ Found found }
	in.QueryInto(query, &data)
	if len(data.Found.Nodes) < data.Found.TotalCount {
		data.Found.Nodes = nil
	}
	slices.SortFunc(data.Found.Nodes, func(a, b struct{ ID string }) int { return cmp.Compare(a.ID, b.ID) })
	return data.Found
}

// requireSearchEqualsRebuild starts a new follower, whose index is built in one go from the final nodes.
func (w *world) requireSearchEqualsRebuild() {
	databaseURL := w.postgres.createDatabase("rebuilt")
	rebuilt, db := w.installFollower(databaseURL), pgtest.Connect(w.t, databaseURL)
	rebuilt.WaitReady()
	apptest.Eventually(w.t, func() error {
		return sameNodes("the new follower", feedtest.Stored(w.t, w.mirror), feedtest.Stored(w.t, db))
	})
	for _, query := range w.searches() {
		want := rebuilt.search(query)
		for _, each := range []*instance{w.servers[0], w.follower} {
			require.Empty(w.t, gocmp.Diff(want, each.search(query)), "%s differs from a rebuilt index (-rebuilt +served) on %s", each.URL, query)
		}
		w.tally.add("checked: searches that answer as a rebuilt index does", 1)
		w.tally.add("checked: matches of those searches", want.TotalCount)
	}
	require.Positive(w.t, w.tally.count("checked: matches of those searches"))
}

func (w *world) searches() (queries []string) {
	add := func(directive, field, arguments string) {
		queries = append(queries, fmt.Sprintf("query %s { found: %s(%s, first: 250) { totalCount nodes { id } facets { name values { value count } } } }",
			directive, field, arguments))
	}
	for _, p := range places() {
		inShop := func(format string, args ...any) {
			add(fmt.Sprintf("@inContext(country: %s, language: %s)", p.country, strings.ToUpper(p.language)),
				"searchShopifyProducts", `source: "shop", `+fmt.Sprintf(format, args...))
		}
		inShop("filter: {}")
		inShop("filter: {availableForSale: {eq: true}}")
		for _, limit := range []int{25, 50, 100} {
			inShop("filter: {price: {lte: %d}}", limit)
		}
		shown := w.shop.ExpectIn(shopsim.Headless, p.country, p.language)
		for _, gid := range sample(shown.Products) {
			inShop("text: %q", shown.Products[gid].Title)
		}
		for _, gid := range sample(shown.Collections) {
			inShop("collection: %q", gid)
		}
	}
	for _, text := range []string{"", "Edit", "Copy"} {
		add("", "searchShopifyProducts", fmt.Sprintf(`source: "witness", text: %q`, text))
	}
	for _, gid := range sample(w.writes.overrides) {
		add("", "searchShopifyProducts", fmt.Sprintf(`source: "witness", text: %q, match: ALL_WORDS`, w.writes.overrides[gid]))
	}
	for _, text := range []string{"", "Imported", "Saved"} {
		add("", "searchCatalogProducts", fmt.Sprintf("text: %q", text))
	}
	return queries
}

// sample returns some keys: enough to keep the short run quick, and in the long one all of the main shop's products.
func sample[T any](items map[string]T) []string {
	limit := 3
	if *long {
		limit = 2 * mostProducts
	}
	return slices.Sorted(maps.Keys(items))[:min(limit, len(items))]
}
