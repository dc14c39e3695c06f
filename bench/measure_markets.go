package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/udl-go/udl/internal/sim/shopsim"
)

const marketCountries, marketLanguages = 10, 4

// reading is one way to read the same catalogue.
type reading struct {
	name      string
	mirror    *mirror
	directive string
	// products and collections are those that the context shows, in its words.
	products, collections []struct{ Handle, Title string }
}

// measureMarkets compares a shop in many countries and languages with the same shop in one.
func (r *rig) measureMarkets(ctx context.Context) (section, error) {
	// The other parts' mirror may have been edited, and was synced at another time.
	alone, err := r.pausedMirror(ctx, "one_market", func(*shopsim.Shop) {})
	if err != nil {
		return section{}, err
	}
	abroad, err := r.pausedMirror(ctx, "markets", func(shop *shopsim.Shop) { shop.Localize(marketCountries, marketLanguages) },
		"countries: all", "languages: all")
	if err != nil {
		return section{}, err
	}
	costs, err := compareCosts(ctx, alone, abroad)
	if err != nil {
		return section{}, err
	}
	readings := []*reading{
		{name: "One market", mirror: alone},
		{name: "No context", mirror: abroad},
		{name: "In a country", mirror: abroad, directive: "@inContext(country: DE)"},
		{name: "In a country and language", mirror: abroad, directive: "@inContext(country: DE, language: DE)"},
	}
	pages, err := r.comparePages(ctx, readings)
	if err != nil {
		return section{}, err
	}
	searches, err := r.compareSearches(ctx, readings)
	if err != nil {
		return section{}, err
	}
	return section{text: fmt.Sprintf("%s\n%s\n%s\n%s products in %d countries and %d languages; %s",
		costs, pages, searches, grouped(r.Products), marketCountries, marketLanguages, r.loadSettings())}, nil
}

// pausedMirror releases its shop after the first sync, so that no poll competes with the reads.
func (r *rig) pausedMirror(ctx context.Context, name string, prepare func(*shopsim.Shop), settings ...string) (*mirror, error) {
	r.progress("generating %s products for %s", grouped(r.Products), name)
	shop, err := shopsim.Start(shopsim.Options{Currency: currency, ImageBaseURL: imageHost})
	if err != nil {
		return nil, err
	}
	shop.Generate(shopsim.BenchmarkCatalog(r.Products))
	prepare(shop)
	m := &mirror{products: r.Products, suffix: "_" + name, settings: settings, shop: shop, domain: shop.Domain(), apiURL: shop.URL()}
	err = errors.Join(r.firstSync(ctx, m), shop.Close())
	m.shop = nil
	debug.FreeOSMemory()
	return m, err
}

func compareCosts(ctx context.Context, alone, abroad *mirror) (*table, error) {
	var sizes [2]int64
	for i, m := range []*mirror{alone, abroad} {
		err := withConnection(ctx, m.databaseURL, func(conn *pgx.Conn) error {
			return conn.QueryRow(ctx, "SELECT pg_database_size(current_database())").Scan(&sizes[i])
		})
		if err != nil {
			return nil, err
		}
	}
	figures := newTable("Cost", "One market", "Many", "As a multiple")
	figures.add("Database", megabytes(sizes[0]), megabytes(sizes[1]), times(float64(sizes[1])/float64(sizes[0])))
	figures.add("First sync", brief(alone.sync.Took), brief(abroad.sync.Took), times(abroad.sync.Took.Seconds()/alone.sync.Took.Seconds()))
	return figures, nil
}

// inContext puts the directive after the operation's variables.
func (g *reading) inContext(query string) string {
	return strings.Replace(query, ") {", ") "+g.directive+" {", 1)
}

func (g *reading) list(ctx context.Context, s *server) error {
	for field, into := range map[string]any{"allShopifyProducts": &g.products, "allShopifyCollections": &g.collections} {
		body, err := requestBody("query "+g.directive+" { "+field+" { handle title } }", nil)
		if err != nil {
			return err
		}
		reply, err := s.ask(ctx, body)
		if err != nil {
			return err
		}
		data, err := dataOf(reply)
		if err != nil {
			return err
		}
		if err := json.Unmarshal(data, into); err != nil {
			return err
		}
	}
	return nil
}

func (g *reading) pages() []work {
	shown := &mirror{}
	for _, p := range g.products {
		shown.productHandles = append(shown.productHandles, p.Handle)
	}
	for _, c := range g.collections {
		shown.collectionHandles = append(shown.collectionHandles, c.Handle)
	}
	pages := []work{shown.productPage(), shown.collectionPage()}
	for i := range pages {
		pages[i].query = g.inContext(pages[i].query)
	}
	return pages
}

// comparePages gives each reading a server of its own, so that none evicts another's nodes.
func (r *rig) comparePages(ctx context.Context, readings []*reading) (*table, error) {
	defer r.stopServers()
	runs := make([][]func() (sample, error), 2)
	for _, g := range readings {
		r.progress("warming up: %s", g.name)
		s, err := r.udl(g.mirror, g.name, noResponses)(ctx)
		if err != nil {
			return nil, err
		}
		if err := g.list(ctx, s); err != nil {
			return nil, err
		}
		for i, page := range g.pages() {
			if _, err := r.warm(ctx, s, page); err != nil {
				return nil, err
			}
			runs[i] = append(runs[i], func() (sample, error) { return r.load(ctx, s, page, r.Duration) })
		}
	}
	figures := newTable("Response cache off", "Reading", "Requests/s", "CPU a request", "As a multiple of no context's")
	for i, page := range readings[0].pages() {
		samples, err := r.alternate(runs[i]...)
		if err != nil {
			return nil, err
		}
		label := page.name
		for j, s := range samples {
			figures.add(label, readings[j].name, rate(s.rate()), brief(s.cpuEach()), times(float64(s.cpuEach())/float64(samples[1].cpuEach())))
			label = ""
		}
	}
	return figures, nil
}

func (r *rig) compareSearches(ctx context.Context, readings []*reading) (*table, error) {
	r.progress("searching in each context")
	figures := newTable("p95 of a search, caches off", "One word", "A collection, in stock, by price", "The whole catalogue")
	for _, g := range readings {
		s, err := r.udl(g.mirror, g.name, "{nodes_mb: 0, responses_mb: 0}")(ctx)
		if err != nil {
			return nil, err
		}
		row := []string{g.name}
		for _, variables := range []func(i int) object{
			func(i int) object { return object{"text": strings.Fields(g.products[i].Title)[2]} },
			func(i int) object {
				return object{"collection": g.collections[i].Handle, "filter": object{"availableForSale": object{"eq": true}}, "sort": object{"field": "PRICE"}}
			},
			func(int) object { return object{} },
		} {
			durations, err := g.timeSearches(ctx, s, variables)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", g.name, err)
			}
			row = append(row, brief(percentile(durations, 95)))
		}
		figures.add(row...)
		r.stopServers()
	}
	return figures, nil
}

func (g *reading) timeSearches(ctx context.Context, s *server, variables func(i int) object) (durations []time.Duration, err error) {
	for i := range searchesOfEachKind {
		body, err := requestBody(g.inContext(searchQuery), variables(i))
		if err != nil {
			return nil, err
		}
		began := time.Now()
		reply, err := s.ask(ctx, body)
		if err != nil {
			return nil, err
		}
		durations = append(durations, time.Since(began))
		if _, err := matchesIn(reply); err != nil {
			return nil, err
		}
	}
	return durations, nil
}
