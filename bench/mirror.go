package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"time"

	"github.com/udl-go/udl/internal/sim/shopsim"
)

const (
	defaultsName = "UDL, defaults"
	uncachedName = "UDL, response cache off"
	// These are values of the setting `cache`.
	defaultCaches = "{}"
	noResponses   = "{responses_mb: 0}"
)

// mirror is a generated shop and the database that UDL has synced it into.
type mirror struct {
	products    int
	databaseURL string
	// suffix ends the database's name, and settings are further lines of the source.
	suffix   string
	settings []string
	// otherSources are further entries of the setting `sources`.
	otherSources string
	// shop is nil once it has been released; its source is then paused.
	shop   *shopsim.Shop
	domain string
	apiURL string

	productHandles, collectionHandles []string
	// samples are some of the shop's products, to check answers and to search for.
	samples []product
	sync    syncResult
	bare    bareCopy
}

// syncResult is what the first full sync took.
type syncResult struct {
	Took          time.Duration `json:"took"`
	LastStep      time.Duration `json:"last_step"`
	NumberingLock time.Duration `json:"numbering_lock"`
	peakMemory    int64
}

func (r *rig) smallMirror(ctx context.Context) (_ *mirror, err error) {
	if r.small == nil {
		r.small, err = r.newMirror(ctx, r.Products)
	}
	return r.small, err
}

// mirrors returns the small one and, unless it is left out, the large one.
func (r *rig) mirrors(ctx context.Context) ([]*mirror, error) {
	small, err := r.smallMirror(ctx)
	if err != nil || r.Large == 0 {
		return []*mirror{small}, err
	}
	if r.large == nil {
		if r.large, err = r.newMirror(ctx, r.Large); err != nil {
			return nil, err
		}
		// Collecting a heap of that size would take CPU from later runs.
		err, r.large.shop = r.large.shop.Close(), nil
		debug.FreeOSMemory()
	}
	return []*mirror{small, r.large}, err
}

func (r *rig) newMirror(ctx context.Context, products int) (*mirror, error) {
	r.progress("generating %s products", grouped(products))
	shop, err := shopsim.Start(shopsim.Options{Currency: currency, ImageBaseURL: imageHost})
	if err != nil {
		return nil, err
	}
	shop.Generate(shopsim.BenchmarkCatalog(products))
	m := &mirror{products: products, shop: shop, domain: shop.Domain(), apiURL: shop.URL()}
	m.note(catalogueOf(shop))
	if err := r.firstSync(ctx, m); err != nil {
		return nil, errors.Join(err, shop.Close())
	}
	return m, nil
}

func (m *mirror) note(data catalogue) {
	const samples = 200
	for i, p := range data.Products {
		m.productHandles = append(m.productHandles, p.Handle)
		if i%(len(data.Products)/samples) == 0 {
			m.samples = append(m.samples, p)
		}
	}
	for _, c := range data.Collections {
		m.collectionHandles = append(m.collectionHandles, c.Handle)
	}
}

func (r *rig) firstSync(ctx context.Context, m *mirror) (err error) {
	r.progress("syncing them")
	if m.databaseURL, err = r.createDatabase(ctx, fmt.Sprintf("udl_%d%s", m.products, m.suffix)); err != nil {
		return err
	}
	defer r.stopServers()
	s, err := r.udl(m, defaultsName, defaultCaches)(ctx)
	if err != nil {
		return err
	}
	line, err := s.awaitLog("full sync finished")
	if err != nil {
		return err
	}
	if m.sync, err = parseSyncLine(line); err != nil {
		return err
	}
	if m.sync.peakMemory, err = peakMemory(s.pid); err != nil {
		return err
	}
	r.progress("synced in %s", m.sync.Took)
	if err := settle(ctx, m.databaseURL); err != nil {
		return err
	}
	return r.copyBare(ctx, m)
}

func parseSyncLine(line string) (result syncResult, err error) {
	if err := json.Unmarshal([]byte(line), &result); err != nil || result.LastStep == 0 {
		return result, errors.Join(fmt.Errorf("this line of the log does not give the sync's times: %s", line), err)
	}
	return result, nil
}

// udl returns the starter of the real binary on a mirror, with the given setting `cache`.
func (r *rig) udl(m *mirror, name, caches string) starter {
	return func(ctx context.Context) (*server, error) {
		s, err := r.launchUDL(ctx, m, name, caches)
		if err != nil {
			return nil, err
		}
		return s, s.awaitOK(ctx, "/ready")
	}
}

func (r *rig) launchUDL(ctx context.Context, m *mirror, name, caches string) (*server, error) {
	const settings = `listen: 127.0.0.1:%s
database_url: %q
log: {format: json}
cache: %s
sources:
%s%s    paused: %t
`
	s, port, err := newServer(ctx, name)
	if err != nil {
		return nil, err
	}
	path := r.path("udl-" + port + ".yaml")
	text := fmt.Sprintf(settings, port, m.databaseURL, caches, m.otherSources, shopSource("shop", m.domain, m.apiURL), m.shop == nil)
	for _, line := range m.settings {
		text += "    " + line + "\n"
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		return nil, err
	}
	return s, r.launch(ctx, s, nil, r.path("udl"), "serve", "--config", path)
}

// shopSource is the entry of a simulated shop in the setting `sources`.
func shopSource(name, domain, apiURL string) string {
	return fmt.Sprintf(`  %s:
    type: shopify
    store_domain: %s
    api_url: %s
    admin_access_token: %s
    webhook_secret: %s
    publication: Headless
`, name, domain, apiURL, shopsim.AdminToken, shopsim.ClientSecret)
}

func startAll(ctx context.Context, starters []starter) ([]*server, error) {
	servers := make([]*server, len(starters))
	for i, start := range starters {
		var err error
		if servers[i], err = start(ctx); err != nil {
			return nil, err
		}
	}
	return servers, nil
}
