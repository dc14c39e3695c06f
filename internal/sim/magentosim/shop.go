// Package magentosim is a simulated Magento 2.4 shop: the REST routes and the
// GraphQL price query that a catalogue mirror reads, with their awkward parts.
package magentosim

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
)

// The integration's credentials. AccessToken is also the Bearer token.
const (
	ConsumerKey       = "sim-consumer-key"
	ConsumerSecret    = "sim+consumer/secret"
	AccessToken       = "sim-access-token"
	AccessTokenSecret = "sim&token secret"
)

// Settings are the ways in which real shops differ. The zero value is a fresh 2.4 install.
type Settings struct {
	// AllowBearer accepts the integration's token on its own.
	AllowBearer bool
	// RepeatLastPage answers a page past the end with the last one, as 2.3 did.
	RepeatLastPage bool
	// MaxPageSize turns the input limits on.
	MaxPageSize int
	NoMSI       bool
	NoGraphQL   bool
	// ShowOutOfStock keeps sold-out products in GraphQL.
	ShowOutOfStock bool
	// Export installs the export module. Its cron job is Scan.
	Export bool
	// SearchDown makes GraphQL list no product, and give no error.
	SearchDown bool
	// SKUNotSearchable takes sku out of GraphQL's filters.
	SKUNotSearchable bool
	// AdminTimezone decides the days of special prices. It defaults to the first view's.
	AdminTimezone string
	// StoreCodeInURLs adds each view's code to the addresses of its pages.
	StoreCodeInURLs bool
	// LagPrices freezes what GraphQL knows until Reindex.
	LagPrices bool
	// MediaURL replaces the address of /media/ in the store configuration.
	MediaURL string
	// Denied lists the ACL resources that the integration lacks.
	Denied []string
}

// Shop is an http.Handler. It is safe for concurrent use.
type Shop struct {
	mux    *http.ServeMux
	schema *ast.Schema

	mu         sync.Mutex
	settings   Settings
	websites   []Website
	views      []View
	attributes []Attribute
	categories map[int]*Category
	live       priceData
	indexed    priceData
	indexedAt  time.Time
	clockShift time.Duration
	stoppedAt  time.Time
	nonces     map[string]bool
	requests   map[string]int
	reads      map[productRead]int
	intercept  Interceptor
	orders     []order
	export     exportLog
	searches   []string
}

// priceData is all that prices depend on. Edits replace a product rather than
// change it, so a shallow copy is a snapshot.
type priceData struct {
	products map[int]*Product
	rules    map[int]Rule
}

type productRead struct {
	view string
	id   int
}

// New returns a shop that holds the catalogue.
func New(catalogue Catalogue) *Shop {
	s := &Shop{
		schema:     gqlparser.MustLoadSchema(&ast.Source{Input: priceSchema}),
		websites:   catalogue.Websites,
		views:      catalogue.Views,
		attributes: catalogue.Attributes,
		categories: map[int]*Category{},
		live:       priceData{products: map[int]*Product{}, rules: map[int]Rule{}},
		nonces:     map[string]bool{},
		requests:   map[string]int{},
		reads:      map[productRead]int{},
	}
	yesterday := time.Now().Add(-24 * time.Hour)
	for _, category := range catalogue.Categories {
		category.UpdatedAt = yesterday
		s.categories[category.ID] = &category
	}
	for _, product := range catalogue.Products {
		product.UpdatedAt = yesterday
		s.live.products[product.ID] = withDefaults(product)
	}
	for _, rule := range catalogue.Rules {
		s.live.rules[rule.ID] = rule
	}
	s.reindex()
	s.mux = s.routes()
	return s
}

// Configure changes the settings.
func (s *Shop) Configure(change func(*Settings)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.settings.LagPrices {
		s.reindex()
	}
	change(&s.settings)
}

// Reindex lets a lagging price index catch up, and renews the cached copy of each configurable's variants.
func (s *Shop) Reindex() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.reindex()
}

func (s *Shop) reindex() {
	s.indexedAt = s.now()
	s.indexed = priceData{products: maps.Clone(s.live.products), rules: maps.Clone(s.live.rules)}
}

// SetClock sets the shop's clock, which runs on from there.
func (s *Shop) SetClock(now time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.clockShift, s.stoppedAt = time.Until(now), time.Time{}
}

// StopClock holds the shop's clock at one moment, so that saves share their updated_at.
func (s *Shop) StopClock(at time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stoppedAt = at
}

func (s *Shop) now() time.Time { return cmp.Or(s.stoppedAt, time.Now().Add(s.clockShift)).UTC() }

// Searches returns the terms that the public page of popular searches would show.
func (s *Shop) Searches() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.searches)
}

// Requests counts the requests to a route, such as "products" or "graphql". It also
// counts the costliest work: each "price" that is quoted and each "salable quantity".
func (s *Shop) Requests(route string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.requests[route]
}

// Reads counts the replies that held the product in the store view.
func (s *Shop) Reads(view string, id int) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.reads[productRead{view, id}]
}

func (s *Shop) view(code string) (View, bool) {
	switch code {
	case "all":
		return View{Code: code}, true
	case "":
		return s.views[0], true
	}
	at := slices.IndexFunc(s.views, func(v View) bool { return v.Code == code })
	if at < 0 {
		return View{}, false
	}
	return s.views[at], true
}

func inOrder[T any](byID map[int]T) []T {
	values := make([]T, 0, len(byID))
	for _, id := range slices.Sorted(maps.Keys(byID)) {
		values = append(values, byID[id])
	}
	return values
}
