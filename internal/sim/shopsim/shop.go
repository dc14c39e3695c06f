// Package shopsim is a simulated Shopify shop for tests, benchmarks and the
// demo. It serves the Admin and Storefront APIs over HTTP, runs bulk
// operations, sends webhooks and misbehaves on request.
//
// To serve another field, declare it in schema/ and, unless the model has a
// struct field of that name, add a line to the resolvers of its type.
//
// Every method of Shop is safe for concurrent use and returns copies.
package shopsim

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/udl-go/udl/internal/sim/shopsim/art"
	"github.com/udl-go/udl/internal/sim/shopsim/executor"
)

// The credentials that every simulated shop accepts.
const (
	AdminToken             = "shpat_simulated"
	ClientID               = "simulated-client"
	ClientSecret           = "simulated-secret" // also signs webhooks
	StorefrontToken        = "51a0c0ffee51a0c0ffee51a0c0ffee00"
	StorefrontPrivateToken = "shfpt_simulated"
)

// Options configure a shop. The zero value is an empty shop with a budget that
// no test will exhaust.
type Options struct {
	// Addr is where to listen. The default is a free loopback port.
	Addr string
	// Domain defaults to "simulated.myshopify.com".
	Domain string
	// Currency defaults to "USD".
	Currency string
	// Language defaults to "en".
	Language string
	// AddressCountry is where the merchant is, which need not be the BackupCountry that it defaults to.
	AddressCountry string
	// ImageBaseURL replaces the shop's own address in the URLs of its images.
	ImageBaseURL string
	// Scopes defaults to AllScopes.
	Scopes []string
	// TokenLifetime is how long a granted token lasts. The default is a day less a second.
	TokenLifetime time.Duration
	// Budget is the throttle. See StandardBudget for a real one.
	Budget Budget
	// LoopbackWebhooks accepts subscriptions to plain http on this machine.
	LoopbackWebhooks bool
	// StorefrontChannel is what the Storefront API shows. The default is Headless.
	StorefrontChannel Channel
	// StorefrontPageLimit is how deep the Storefront API pages. The default is 25,000.
	StorefrontPageLimit int
	// Unheld, if set, makes the shop's products that many small ones, which take no memory. See UnheldProduct.
	Unheld int
}

func (o Options) withDefaults() Options {
	o.Addr = cmp.Or(o.Addr, "127.0.0.1:0")
	o.Domain = cmp.Or(o.Domain, "simulated.myshopify.com")
	o.Currency = cmp.Or(o.Currency, "USD")
	o.Language = cmp.Or(o.Language, "en")
	o.AddressCountry = cmp.Or(o.AddressCountry, BackupCountry)
	o.TokenLifetime = cmp.Or(o.TokenLifetime, 24*time.Hour-time.Second)
	o.StorefrontChannel = cmp.Or(o.StorefrontChannel, Headless)
	o.StorefrontPageLimit = cmp.Or(o.StorefrontPageLimit, 25_000)
	if o.Scopes == nil {
		o.Scopes = AllScopes()
	}
	return o
}

// Shop is a running simulated shop.
type Shop struct {
	options           Options
	url               string
	server            *http.Server
	admin, storefront *executor.Schema
	unheld            unheld
	// lifetime ends at Close, which then waits for the workers.
	lifetime context.Context
	stop     context.CancelFunc
	workers  sync.WaitGroup

	// mu guards all that follows. A request holds it while it executes.
	mu                 sync.Mutex
	catalog            *catalog
	lastID             ID
	handles            map[string]ID
	clockOffset        time.Duration
	history            []revision
	searchLag, readLag time.Duration
	access             access
	throttle           throttle
	traffic            traffic
	bulk               bulkState
	webhooks           webhookState
}

// Start opens a shop with two locations and no products. Close it after use.
func Start(options Options) (*Shop, error) {
	s := &Shop{options: options.withDefaults(), catalog: &catalog{}, lastID: firstID - 1, handles: map[string]ID{}}
	s.catalog.markets, s.catalog.translations = newMarkets(), map[string]*translated{}
	s.access = access{scopes: slices.Clone(s.options.Scopes), granted: map[string]time.Time{}}
	s.throttle = newThrottle(options.Budget)
	s.traffic.reads = map[string]int{}
	s.webhooks = newWebhookState()
	if err := s.loadSchemas(); err != nil {
		return nil, err
	}
	s.openLocations()
	s.openUnheld()

	s.lifetime, s.stop = context.WithCancel(context.Background())
	listener, err := new(net.ListenConfig).Listen(s.lifetime, "tcp", s.options.Addr)
	if err != nil {
		return nil, fmt.Errorf("simulated shop: %w", err)
	}
	s.url = "http://" + listener.Addr().String()
	s.server = &http.Server{Handler: s.routes(), ReadHeaderTimeout: time.Minute}
	s.workers.Go(func() { _ = s.server.Serve(listener) }) // Serve always ends in an error, at Close.
	s.workers.Go(s.sendWebhooks)
	return s, nil
}

// TB is the part of testing.TB that New needs.
type TB interface {
	Helper()
	Cleanup(func())
	Fatalf(format string, args ...any)
}

// New starts a shop that closes when the test ends.
func New(t TB, options Options) *Shop {
	t.Helper()
	shop, err := Start(options)
	if err != nil {
		t.Fatalf("start the simulated shop: %v", err)
	}
	t.Cleanup(func() {
		if err := shop.Close(); err != nil {
			t.Fatalf("close the simulated shop: %v", err)
		}
	})
	return shop
}

// Close stops the shop and removes its export files.
func (s *Shop) Close() error {
	// Under the lock, so that no export starts once the wait below has begun.
	s.mu.Lock()
	s.stop()
	s.mu.Unlock()
	err := s.server.Close()
	s.workers.Wait()
	s.webhooks.client.CloseIdleConnections()
	return errors.Join(err, os.RemoveAll(s.bulk.directory))
}

func (s *Shop) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /admin/oauth/access_token", s.serveTokenGrant)
	mux.HandleFunc("POST /admin/api/{version}/graphql.json", s.serveAdmin)
	mux.HandleFunc("POST /api/{version}/graphql.json", s.serveStorefront)
	mux.HandleFunc(art.Route, art.Serve)
	mux.HandleFunc("GET /exports/{id}", s.serveDownload)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Date", s.Now().Format(http.TimeFormat))
		mux.ServeHTTP(w, r)
	})
}

// URL is the shop's base address, in place of https://<domain>.
func (s *Shop) URL() string { return s.url }

// Domain is the shop's myshopify.com name, which its webhooks carry.
func (s *Shop) Domain() string { return s.options.Domain }

// Now is the time on the shop's clock.
func (s *Shop) Now() time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.now()
}

// SetTime sets the shop's clock, which runs on from there.
func (s *Shop) SetTime(now time.Time) {
	s.locked(func() { s.clockOffset = time.Until(now) })
}

// Advance moves the shop's clock forward.
func (s *Shop) Advance(by time.Duration) {
	s.locked(func() { s.clockOffset += by })
}

// SetSearchLag keeps later edits out of search results for that long on the shop's clock.
func (s *Shop) SetSearchLag(lag time.Duration) {
	s.locked(func() { s.searchLag = lag })
}

// SetReadLag keeps later edits out of every query, by id too, for that long on
// the shop's clock. Webhooks and exports do not lag.
func (s *Shop) SetReadLag(lag time.Duration) {
	s.locked(func() { s.readLag = lag })
}

func (s *Shop) locked(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

func (s *Shop) now() time.Time { return time.Now().Add(s.clockOffset).UTC() }

func (s *Shop) timestamp() time.Time { return s.now().Truncate(time.Second) }

func (s *Shop) nextID() ID {
	s.lastID++
	return s.lastID
}
