package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"github.com/udl-go/udl/internal/sim/shopsim"
)

const (
	// millionRatio is how many times the larger catalogue holds the smaller.
	millionRatio = 10
	// pagesOfAMillion bounds the requests that wrk must keep in memory.
	pagesOfAMillion = 50_000
)

// watchedSync is a first sync, and what it did to other writers.
type watchedSync struct {
	*mirror
	longestLock time.Duration
	// visibleAfter holds how long each edit of the other shop took to be served.
	visibleAfter []time.Duration
}

func (r *rig) measureMillion(ctx context.Context) (section, error) {
	syncs := newTable("Products", "First sync", "As a multiple of the smaller", "Peak memory", "Longest hold of a write lock",
		"Edits of another shop meanwhile", "Served after, p95", "Slowest")
	var watched []watchedSync
	for _, products := range []int{r.Million / millionRatio, r.Million} {
		w, err := r.syncUnheld(ctx, products)
		if err != nil {
			return section{}, err
		}
		watched = append(watched, w)
		syncs.add(grouped(products), brief(w.sync.Took), times(w.sync.Took.Seconds()/watched[0].sync.Took.Seconds()), megabytes(w.sync.peakMemory),
			brief(w.longestLock), grouped(len(w.visibleAfter)), brief(percentile(w.visibleAfter, 95)), brief(slices.Max(w.visibleAfter)))
		// These figures took long to get, and a failure further on should not lose them.
		r.progress("so far:\n%s", syncs)
	}
	m := watched[1].mirror
	if err := settle(ctx, m.databaseURL); err != nil {
		return section{}, err
	}
	pages, err := r.pagesOfAMillion(ctx, m)
	if err != nil {
		return section{}, err
	}
	searches, err := r.searchesOfAMillion(ctx, m)
	if err != nil {
		return section{}, err
	}
	return section{text: fmt.Sprintf("%s\n%s\n%s\nOne sync of each size. The reads are of the larger: %s pages from all over it at %d connections, "+
		"and %d searches of each kind by one client.", syncs, pages, searches, grouped(len(m.productHandles)), r.Connections, searchesOfEachKind)}, nil
}

// syncUnheld returns a mirror whose shop has been closed.
func (r *rig) syncUnheld(ctx context.Context, products int) (w watchedSync, err error) {
	r.progress("syncing %s small products", grouped(products))
	shop, err := shopsim.Start(shopsim.Options{Currency: currency, Unheld: products})
	if err != nil {
		return w, err
	}
	other, err := newNeighbour()
	if err != nil {
		return w, errors.Join(err, shop.Close())
	}
	w.mirror = &mirror{products: products, domain: shop.Domain(), apiURL: shop.URL(), otherSources: other.source()}
	defer func() {
		r.stopServers()
		err, w.shop = errors.Join(err, shop.Close(), other.shop.Close()), nil
		w.otherSources += "    paused: true\n"
	}()
	w.noteUnheld(shop)
	if w.databaseURL, err = r.createDatabase(ctx, fmt.Sprintf("udl_%d_small", products)); err != nil {
		return w, err
	}

	// The neighbour is synced first, while the large shop's source is paused.
	s, err := r.launchUDL(ctx, w.mirror, defaultsName, defaultCaches)
	if err != nil {
		return w, err
	}
	if _, err := s.awaitLog("full sync finished"); err != nil {
		return w, err
	}
	r.stopServers()

	w.shop = shop
	if s, err = r.launchUDL(ctx, w.mirror, defaultsName, defaultCaches); err != nil {
		return w, err
	}
	if err := w.watch(ctx, s, other); err != nil {
		return w, err
	}
	return w, w.checkCount(ctx)
}

func (w *watchedSync) watch(ctx context.Context, s *server, other *neighbour) error {
	if err := s.awaitOK(ctx, "/health"); err != nil {
		return err
	}
	synced := make(chan struct{})
	watchers, ctx := errgroup.WithContext(ctx)
	// A watcher's failure ends the server, and with it the wait for its log.
	go func() {
		<-ctx.Done()
		s.cancel()
	}()
	watchers.Go(func() (err error) {
		w.longestLock, err = longestLock(ctx, w.databaseURL, synced)
		return err
	})
	watchers.Go(func() (err error) {
		w.visibleAfter, err = other.timeEdits(ctx, s, synced)
		return err
	})
	watchers.Go(func() error {
		defer close(synced)
		line, err := s.awaitLog("full sync finished")
		if err != nil {
			return err
		}
		if w.sync, err = parseSyncLine(line); err != nil {
			return err
		}
		w.sync.peakMemory, err = peakMemory(s.pid)
		return err
	})
	return watchers.Wait()
}

func (m *mirror) checkCount(ctx context.Context) error {
	return withConnection(ctx, m.databaseURL, func(conn *pgx.Conn) error {
		var stored int
		err := conn.QueryRow(ctx, "SELECT count(*) FROM nodes WHERE source = 'shop' AND type = 'ShopifyProduct'").Scan(&stored)
		if err == nil && stored != m.products {
			err = fmt.Errorf("the sync stored %d products of %d", stored, m.products)
		}
		return err
	})
}

// noteUnheld takes handles and samples evenly from the whole catalogue.
func (m *mirror) noteUnheld(shop *shopsim.Shop) {
	var data catalogue
	count := min(m.products, pagesOfAMillion)
	for i := range count {
		p := shop.UnheldProduct(i * m.products / count)
		v := p.Variants[0]
		data.Products = append(data.Products, product{
			Handle: p.Handle, Title: p.Title, DescriptionHTML: p.DescriptionHTML, Vendor: p.Vendor, ProductType: p.ProductType, Tags: p.Tags,
			Images: []image{}, Variants: []variant{{v.Title(), v.SKU, v.AvailableForSale(), money{v.Price, currency}}},
		})
	}
	for _, c := range shop.Collections() {
		data.Collections = append(data.Collections, collection{Handle: c.Handle})
	}
	m.note(data)
}

func (r *rig) pagesOfAMillion(ctx context.Context, m *mirror) (*table, error) {
	defer r.stopServers()
	r.progress("reading pages")
	s, err := r.udl(m, defaultsName, defaultCaches)(ctx)
	if err != nil {
		return nil, err
	}
	first, err := r.load(ctx, s, m.productPage(), eachOnce)
	if err != nil {
		return nil, err
	}
	again, err := r.alternate(r.steady(ctx, s, m.productPage()))
	if err != nil {
		return nil, err
	}
	figures := newTable("Product pages, defaults", "Pages/s", "p50", "p99")
	figures.add("Each once, from a cold start", rate(first.rate()), brief(first.p50), brief(first.p99))
	figures.add("The same again", rate(again[0].rate()), brief(again[0].p50), brief(again[0].p99))
	return figures, m.checkSamples(ctx, s)
}

func (r *rig) searchesOfAMillion(ctx context.Context, m *mirror) (*table, error) {
	r.progress("searching")
	s, err := r.udl(m, "UDL, no caches", "{nodes_mb: 0, responses_mb: 0}")(ctx)
	if err != nil {
		return nil, err
	}
	figures := newTable("Faceted search, caches off", "Matches, on average", "Searches/s", "p50", "p95")
	for _, kind := range searchKinds() {
		if !slices.Contains([]string{"One word", "Two words, the last unfinished", "A collection, in stock, by price", "The whole catalogue"}, kind.name) {
			continue
		}
		durations, matches, err := m.timeSearches(ctx, s, kind)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", kind.name, err)
		}
		var total time.Duration
		for _, took := range durations {
			total += took
		}
		figures.add(kind.name, grouped(matches/len(durations)), rate(float64(len(durations))/total.Seconds()),
			brief(percentile(durations, 50)), brief(percentile(durations, 95)))
	}
	return figures, nil
}
