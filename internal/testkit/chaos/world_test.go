package chaos_test

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/sim/shopsim"
	"github.com/udl-go/udl/internal/testkit/apptest"
	"github.com/udl-go/udl/internal/testkit/pgtest"
)

const readToken = "chaos-read-token"

// world is everything that a run starts.
type world struct {
	t     *testing.T
	tally *tally

	postgres *postgres
	// mirror and replica are the test's own pools on the servers' database and the follower's.
	mirror, replica *pgxpool.Pool
	servers         []*instance
	follower        *instance

	shop       *shopsim.Shop
	witness    *witness
	neighbours *neighbours
	target     *target
	writes     *writes
	titles     *titles
}

// instance is one installation of the binary, which reaches Postgres through a proxy of its own.
type instance struct {
	*apptest.Installation
	proxy   *apptest.DatabaseProxy
	process *apptest.Process
}

func newWorld(t *testing.T, plan plan) *world {
	t.Helper()
	w := &world{t: t, tally: newTally(), postgres: newPostgres(t), writes: newWrites(), titles: newTitles()}
	w.shop = shopsim.New(t, shopsim.Options{})
	w.shop.Generate(shopsim.Catalog{Products: 25, Seed: *seed})
	w.shop.GenerateContent()
	w.shop.Localize(len(countries()), 2)
	w.shop.CaptureWebhooks(true)
	w.titles.allow(w.shop)
	w.witness = newWitness(t, len(plan.faults()))
	w.neighbours = newNeighbours(t)
	if plan.fullDisks > 0 {
		w.postgres.moveToSmallDisk()
	} else {
		w.tally.add("fault: a full disk, which this run leaves out", 0)
	}
	if plan.clockJumps > 0 {
		w.postgres.fakeClock()
	}
	w.target = newTarget(t, w.tally)

	mirrorURL, replicaURL := w.postgres.createDatabase("mirror"), w.postgres.createDatabase("replica")
	w.mirror, w.replica = pgtest.Connect(t, mirrorURL), pgtest.Connect(t, replicaURL)
	for index := range 2 {
		// The name tells whose session holds a lock.
		w.servers = append(w.servers, w.install(fmt.Sprintf("%s&application_name=%d", mirrorURL, index), w.serverYAML()))
	}
	w.follower = w.installFollower(replicaURL)
	w.awaitReady()
	w.awaitOutboundCalls()
	apptest.Eventually(t, func() error {
		_, err := w.mirror.Exec(t.Context(), changeLogSQL()+";"+gateSQL)
		return err
	})
	w.witness.editUnannounced()
	return w
}

// serverYAML gathers webhooks only briefly, since in the long run a server lives for about a second.
func (w *world) serverYAML() string {
	return fmt.Sprintf(`remote:
  websockets: true
  webhooks:
    debounce: 100ms
    max_wait: 400ms
    trigger: [{url: %q, debounce: 200ms, max_wait: 1s, max_backoff: 1s}]
sources:
  shop: {%s, countries: all, languages: all}
  witness: {%s, reconcile: 720h}
  copy: {type: catalog, target: witness, override: [description]}
  pim: {type: catalog}
  notes: {type: push}
`, w.target.url, shopSettings(w.shop), shopSettings(w.witness.shop)) + w.neighbours.yaml
}

func shopSettings(shop *shopsim.Shop) string {
	return fmt.Sprintf("type: shopify, store_domain: %s, api_url: %q, admin_access_token: %s, webhook_secret: %s, publication: Headless",
		shop.Domain(), shop.URL(), shopsim.AdminToken, shopsim.ClientSecret)
}

func (w *world) installFollower(databaseURL string) *instance {
	return w.install(databaseURL, fmt.Sprintf("remote: {url: %q, token: %s}\n", w.servers[0].URL, readToken))
}

func (w *world) install(databaseURL, yaml string) *instance {
	proxy := apptest.NewDatabaseProxy(w.t, databaseURL)
	yaml += fmt.Sprintf("listen: %s\nread_token: %s\n", apptest.QuietAddress(w.t), readToken)
	installation := apptest.Install(w.t, proxy.URL, yaml)
	return &instance{Installation: installation, proxy: proxy, process: installation.Serve()}
}

func (w *world) instances() []*instance { return append([]*instance{w.follower}, w.servers...) }

func (w *world) other(server *instance) *instance {
	if server == w.servers[0] {
		return w.servers[1]
	}
	return w.servers[0]
}

func (w *world) requireRunning() {
	for _, each := range w.instances() {
		require.False(w.t, each.process.Exited(), "%s exited by itself:\n%s", each.URL, each.process.Stderr)
	}
}

func (w *world) awaitReady() {
	for _, each := range w.instances() {
		apptest.Eventually(w.t, func() error {
			w.requireRunning()
			reply, err := each.Try(http.MethodGet, each.URL+"/ready", "")
			if err == nil && reply.Status != http.StatusOK {
				return fmt.Errorf("%s is not ready: %s", each.URL, reply.Body)
			}
			return err
		})
	}
}

// await waits until a query of one boolean holds in the servers' database.
func (w *world) await(what, query string, args ...any) {
	apptest.Eventually(w.t, func() error {
		var holds bool
		if err := w.mirror.QueryRow(w.t.Context(), query, args...).Scan(&holds); err != nil || holds {
			return err
		}
		return fmt.Errorf("waiting until %s", what)
	})
}

// repeat runs step with pauses between, until stop is called or the test ends. A step must not end the test.
func (w *world) repeat(pause time.Duration, step func(ctx context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(w.t.Context())
	var running sync.WaitGroup
	running.Go(func() {
		for ctx.Err() == nil {
			step(ctx)
			time.Sleep(pause)
		}
	})
	stop = func() {
		cancel()
		running.Wait()
	}
	w.t.Cleanup(stop)
	return stop
}
