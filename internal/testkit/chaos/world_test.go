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
	"github.com/udl-go/udl/internal/testkit/feedtest"
	"github.com/udl-go/udl/internal/testkit/pgtest"
)

const readToken = "chaos-read-token"

// historySQL records every committed change, since the product keeps only each node's latest.
const historySQL = `
CREATE TABLE history (node_id text, seq bigint, source text, type text, shopify_id text, title text);
CREATE FUNCTION record_write() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
	INSERT INTO history VALUES (NEW.id, NEW.seq, NEW.source, NEW.type, NEW.shopify_id, NEW.data ->> 'title');
	RETURN NULL;
END $$;
CREATE FUNCTION record_deletion() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
	INSERT INTO history VALUES (NEW.node_id, NEW.seq, NEW.source, NEW.node_type);
	RETURN NULL;
END $$;
CREATE TRIGGER record_write AFTER INSERT OR UPDATE ON nodes FOR EACH ROW EXECUTE FUNCTION record_write();
CREATE TRIGGER record_deletion AFTER INSERT OR UPDATE ON deletions FOR EACH ROW EXECUTE FUNCTION record_deletion()`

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
	w.shop.CaptureWebhooks(true)
	w.titles.allow(w.shop)
	w.witness = newWitness(t, len(plan.faults()))
	w.neighbours = newNeighbours(t)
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
	w.follower = w.install(replicaURL, fmt.Sprintf("remote: {url: %q, token: %s}\n", w.servers[0].URL, readToken))
	w.awaitReady()
	w.awaitOutboundCalls()
	apptest.Eventually(t, func() error {
		_, err := w.mirror.Exec(t.Context(), historySQL+";"+gateSQL)
		return err
	})
	w.witness.editUnannounced()
	return w
}

func (w *world) serverYAML() string {
	return feedtest.ShopYAML(w.shop) + w.neighbours.yaml + fmt.Sprintf(`  witness:
    {type: shopify, store_domain: %s, api_url: %q, admin_access_token: %s, webhook_secret: %s, publication: Headless, reconcile: 720h}
  pim: {type: catalog}
  notes: {type: push}
remote:
  websockets: true
  webhooks:
    trigger: [{url: %q, debounce: 200ms, max_wait: 1s, max_backoff: 1s}]
`, w.witness.shop.Domain(), w.witness.shop.URL(), shopsim.AdminToken, shopsim.ClientSecret, w.target.url)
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
