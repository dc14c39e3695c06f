package main

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
)

const (
	// searchesOfEachKind keeps a slow search from making the whole run long.
	searchesOfEachKind = 40

	searchQuery = `query Search($text: String, $collection: String, $filter: ShopifyProductFilter, $sort: [ShopifyProductSort!]) {
		searchShopifyProducts(text: $text, collection: $collection, filter: $filter, sort: $sort, first: 24) {
			totalCount
			nodes { handle title featuredImage { url altText } priceRange { minVariantPrice { amount currencyCode } } }
			facets { name values { value count } }
		}
	}`
)

type object = map[string]any

// searchKind makes variables that find at least the given product, or the collection's.
type searchKind struct {
	name      string
	variables func(p product, collection string) object
}

func searchKinds() []searchKind {
	// A generated title is a name, a material and a kind, such as "Alder Stoneware Mug".
	word := func(p product, i int) string { return strings.ToLower(strings.Fields(p.Title)[i]) }
	byPrice := []object{{"field": "PRICE"}}
	// A generated variant's title begins with its colour.
	inStockInColour := func(p product) object {
		colour, _, _ := strings.Cut(p.Variants[0].Title, " / ")
		return object{"availableForSale": object{"eq": true}, "options": []object{{"name": "Color", "value": object{"eq": colour}}}}
	}
	return []searchKind{
		{"One word", func(p product, _ string) object { return object{"text": word(p, 2)} }},
		{"Two words, the last unfinished", func(p product, _ string) object {
			return object{"text": word(p, 0) + " " + word(p, 1)[:3]}
		}},
		{"Two words, one misspelt", func(p product, _ string) object {
			return object{"text": word(p, 0) + " " + word(p, 1) + "x"}
		}},
		{"Five words that no product has together", func(p product, _ string) object {
			return object{"text": strings.Join([]string{"turquoise", word(p, 0), word(p, 1), word(p, 2), "dotted"}, " ")}
		}},
		{"One word, in stock in one colour", func(p product, _ string) object {
			return object{"text": word(p, 2), "filter": inStockInColour(p)}
		}},
		{"A collection, in stock under a price", func(_ product, collection string) object {
			return object{"collection": collection, "filter": object{"availableForSale": object{"eq": true}, "price": object{"lte": 600}}}
		}},
		{"One word and a vendor", func(p product, _ string) object {
			return object{"text": word(p, 2), "filter": object{"vendor": object{"eq": p.Vendor}}}
		}},
		{"A collection, in stock, by price", func(_ product, collection string) object {
			return object{"collection": collection, "filter": object{"availableForSale": object{"eq": true}}, "sort": byPrice}
		}},
		{"A type and a vendor, by price", func(p product, _ string) object {
			return object{"filter": object{"productType": object{"eq": p.ProductType}, "vendor": object{"eq": p.Vendor}}, "sort": byPrice}
		}},
		{"The whole catalogue", func(product, string) object { return object{} }},
	}
}

// measureSearch times faceted searches one after another, with both caches off.
func (r *rig) measureSearch(ctx context.Context) (section, error) {
	mirrors, err := r.mirrors(ctx)
	if err != nil {
		return section{}, err
	}
	m := mirrors[len(mirrors)-1]
	r.progress("searching %s products", grouped(m.products))
	s, err := r.udl(m, "UDL, no caches", "{nodes_mb: 0, responses_mb: 0}")(ctx)
	if err != nil {
		return section{}, err
	}

	figures := newTable("Search", "Matches, on average", "p50", "p95")
	var all []time.Duration
	for _, kind := range searchKinds() {
		durations, matches, err := m.timeSearches(ctx, s, kind)
		if err != nil {
			return section{}, fmt.Errorf("%s: %w", kind.name, err)
		}
		figures.add(kind.name, grouped(matches/len(durations)), brief(percentile(durations, 50)), brief(percentile(durations, 95)))
		all = append(all, durations...)
	}
	p95 := percentile(all, 95)
	figures.add("All of these", "", brief(percentile(all, 50)), brief(p95))
	return section{text: fmt.Sprintf("%s\n%s products; one client; %d searches of each kind.", figures, grouped(m.products), searchesOfEachKind)}, nil
}

func (m *mirror) timeSearches(ctx context.Context, s *server, kind searchKind) (durations []time.Duration, matches int, err error) {
	// The first few are not counted: they open a connection and bring the index into Postgres's buffers.
	const warmUp = 3
	for i, p := range m.samples[:warmUp+searchesOfEachKind] {
		body, err := requestBody(searchQuery, kind.variables(p, m.collectionHandles[i]))
		if err != nil {
			return nil, 0, err
		}
		began := time.Now()
		reply, err := s.ask(ctx, body)
		if err != nil {
			return nil, 0, err
		}
		took := time.Since(began)
		count, err := matchesIn(reply)
		if err != nil {
			return nil, 0, fmt.Errorf("%s: %w", kind.variables(p, m.collectionHandles[i]), err)
		}
		if i >= warmUp {
			durations, matches = append(durations, took), matches+count
		}
	}
	return durations, matches, nil
}

// matchesIn fails on an empty result, which would be quick for the wrong reason.
func matchesIn(reply []byte) (int, error) {
	data, err := dataOf(reply)
	if err != nil {
		return 0, err
	}
	var result struct {
		TotalCount    int
		Nodes, Facets []json.RawMessage
	}
	if err := json.Unmarshal(data, &result); err != nil {
		return 0, err
	}
	if len(result.Nodes) == 0 || len(result.Facets) == 0 {
		return 0, fmt.Errorf("the search found no products or no facets: %.300s", reply)
	}
	return result.TotalCount, nil
}

// percentile uses the nearest rank.
func percentile(durations []time.Duration, percent int) time.Duration {
	return slices.Sorted(slices.Values(durations))[(len(durations)*percent+99)/100-1]
}
