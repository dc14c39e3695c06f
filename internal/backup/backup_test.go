package backup_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/db"
	"github.com/udl-go/udl/internal/backup"
	"github.com/udl-go/udl/internal/sim/shopsim"
	"github.com/udl-go/udl/internal/testkit/apptest"
	"github.com/udl-go/udl/internal/testkit/feedtest"
	"github.com/udl-go/udl/internal/testkit/pgtest"
)

func save(t *testing.T, pool *pgxpool.Pool) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "udl.backup")
	_, err := backup.Save(t.Context(), pool, path)
	require.NoError(t, err)
	return path
}

func restore(t *testing.T, path string, pool *pgxpool.Pool, overwrite bool) error {
	t.Helper()
	file, err := backup.Open(path)
	if err != nil {
		return err
	}
	defer func() { assert.NoError(t, file.Close()) }()
	return file.Restore(t.Context(), pool, overwrite)
}

func value[T any](t *testing.T, pool *pgxpool.Pool, query string) (result T) {
	t.Helper()
	require.NoError(t, pool.QueryRow(t.Context(), query).Scan(&result), query)
	return result
}

// contents has a digest of every table, found without the help of the code under test.
func contents(t *testing.T, pool *pgxpool.Pool) map[string]string {
	digests := map[string]string{}
	for _, table := range value[[]string](t, pool, `SELECT array_agg(tablename::text) FROM pg_tables
		WHERE schemaname = 'public' AND tablename !~ '^(river_|goose_|instances$|sources$)'`) {
		digests[table] = value[string](t, pool, `SELECT md5(coalesce(string_agg(r::text, '' ORDER BY r::text), '')) FROM `+table+` r`)
	}
	return digests
}

func importJug(t *testing.T, client *apptest.Client, name, day string) {
	t.Helper()
	body := fmt.Sprintf(`{"id":"1","sku":"JUG","name":%q,"modifiedAt":"2026-01-%sT00:00:00Z"}`, name, day)
	require.Contains(t, client.Admin(http.MethodPost, "/import/pim/products", body).Body, `"applied":1`)
}

const jugName = `{ catalogProduct(sku: "JUG") { name } }`

func TestARestoredDatabaseEqualsTheOriginalAndCarriesOn(t *testing.T) {
	t.Parallel()
	shop := shopsim.New(t, shopsim.Options{})
	shop.Generate(shopsim.Catalog{Products: 10, Seed: 1})
	yaml := feedtest.ShopYAML(shop) + "  pim: {type: catalog}\n"
	original := apptest.Start(t, yaml)
	original.WaitReady()
	importJug(t, original.Client, "Jug\t\\. \"é\"\n", "01")
	const search = `{ searchShopifyProducts { totalCount } }`
	found := original.Query(search)
	original.Stop()

	url := pgtest.EmptyURL(t)
	restored := pgtest.Connect(t, url)
	require.NoError(t, restore(t, save(t, original.DB), restored, false))

	assert.Equal(t, contents(t, original.DB), contents(t, restored))
	server := apptest.StartOn(t, url, yaml)
	assert.JSONEq(t, found, server.Query(search))
	importJug(t, server.Client, "Pitcher", "02")
	assert.JSONEq(t, `{"catalogProduct":{"name":"Pitcher"}}`, server.Query(jugName))
	assert.Equal(t, 1, value[int](t, restored, `SELECT count(*) FROM node_history WHERE field = 'name'`), "the triggers are on again")
}

// interrupted writes to the database each time that the backup writes.
type interrupted struct {
	io.Writer
	write func()
}

func (w interrupted) Write(data []byte) (int, error) {
	w.write()
	return w.Writer.Write(data)
}

func TestABackupIsOneSnapshotAndHoldsNoWriterUp(t *testing.T) {
	t.Parallel()
	live := pgtest.New(t)
	feedtest.Fill(t, live, 200, 2000)
	before := contents(t, live)
	var taken bytes.Buffer
	writes := 0
	_, err := backup.Write(t.Context(), live, interrupted{&taken, func() {
		writes++
		feedtest.Exec(t, live, `DELETE FROM nodes WHERE id = (SELECT max(id) FROM nodes)`)
	}})
	require.NoError(t, err)
	require.Greater(t, writes, 2)

	path := filepath.Join(t.TempDir(), "udl.backup")
	require.NoError(t, os.WriteFile(path, taken.Bytes(), 0o600))
	require.NoError(t, restore(t, path, live, true))
	assert.Equal(t, before, contents(t, live))
}

func TestFollowersAndTargetsRecoverFromARestore(t *testing.T) {
	t.Parallel()
	var calls sync.Map
	target := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if body, err := io.ReadAll(r.Body); assert.NoError(t, err) && strings.Contains(string(body), `"truncated":true`) {
			calls.Store(r.URL.Path, true)
		}
	}))
	t.Cleanup(target.Close)
	yaml := "sources: {pim: {type: catalog}}\nremote:\n  webhooks:\n    trigger:\n      - {debounce: 0s, url: '" + target.URL + "/old'}\n"
	server := apptest.Start(t, yaml)
	follower := apptest.Start(t, fmt.Sprintf("remote: {url: %q}", server.URL))
	importJug(t, server.Client, "Jug", "01")
	path := save(t, server.DB)
	server.RestartWith(yaml + "      - {debounce: 0s, url: '" + target.URL + "/added-since'}\n")
	importJug(t, server.Client, "Mistake", "02")
	follower.WaitQuery(jugName, `{"catalogProduct":{"name":"Mistake"}}`)
	feedtest.Exec(t, server.DB, `CREATE TABLE mine AS SELECT 1 AS n; CREATE VIEW my_report AS SELECT name FROM catalog_products`)

	require.ErrorContains(t, restore(t, path, server.DB, true), "a server is running")
	server.Stop()
	require.ErrorIs(t, restore(t, path, server.DB, false), backup.ErrHasData)
	require.NoError(t, restore(t, path, server.DB, true))
	server.Restart()

	assert.Equal(t, "Jug 1", value[string](t, server.DB, `SELECT name || ' ' || n FROM my_report, mine`))
	follower.WaitQuery(jugName, `{"catalogProduct":{"name":"Jug"}}`)
	apptest.Eventually(t, func() error {
		for _, path := range []string{"/old", "/added-since"} {
			if _, rebuilt := calls.Load(path); !rebuilt {
				return fmt.Errorf("%s was not told to rebuild everything", path)
			}
		}
		return nil
	})
}

func TestABackupOfTheFirstReleaseIsMigrated(t *testing.T) {
	t.Parallel()
	packed, err := os.ReadFile("../upgrade/testdata/origin.sql.gz")
	require.NoError(t, err)
	unpacked, err := gzip.NewReader(bytes.NewReader(packed))
	require.NoError(t, err)
	dump, err := io.ReadAll(unpacked)
	require.NoError(t, err)
	url := pgtest.EmptyURL(t)
	conn, err := pgx.Connect(t.Context(), url)
	require.NoError(t, err)
	defer conn.Close(context.Background())
	_, err = conn.Exec(t.Context(), string(dump))
	require.NoError(t, err)
	released, current := pgtest.Connect(t, url), pgtest.New(t)
	feedtest.Put(t, current, "s:Note::later", `{}`)

	require.NoError(t, restore(t, save(t, released), current, true))

	require.NoError(t, db.Migrate(t.Context(), url))
	assert.Equal(t, feedtest.Stored(t, released), feedtest.Stored(t, current))
	for _, table := range []string{"catalog_layers", "withdrawn_nodes", "deletions"} {
		assert.Equal(t, contents(t, released)[table], contents(t, current)[table], table)
	}
	assert.Zero(t, value[int](t, current, `SELECT count(*) FROM pg_namespace WHERE nspname LIKE 'udl%'`))
}

func TestBadFilesChangeNothing(t *testing.T) {
	t.Parallel()
	live := pgtest.New(t)
	feedtest.Fill(t, live, 50, 2000)
	path := save(t, live)
	whole, err := os.ReadFile(path)
	require.NoError(t, err)
	feedtest.Put(t, live, "s:Note::later", `{}`)
	before := contents(t, live)

	damaged := bytes.Clone(whole)
	damaged[len(damaged)/2] ^= 1
	for content, message := range map[string]string{
		string(damaged): "the database is unchanged", string(whole[:len(whole)/2]): "cut short", "PGDMP": "pg_restore",
	} {
		require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
		require.ErrorContains(t, restore(t, path, live, true), message)
	}
	assert.Equal(t, before, contents(t, live))

	require.NoError(t, os.WriteFile(path, []byte("sources: {}"), 0o600))
	_, err = backup.Save(t.Context(), live, path)
	require.ErrorContains(t, err, "exists and is not a backup")
	_, err = backup.Save(t.Context(), pgtest.Connect(t, pgtest.EmptyURL(t)), path+"2")
	require.ErrorContains(t, err, "holds nothing of UDL's")
}

func TestTheCommandsWorkOnThePrivatePostgresAndThroughPipes(t *testing.T) {
	t.Parallel()
	const yaml = "sources: {pim: {type: catalog}}"
	server := apptest.Start(t, yaml)
	importJug(t, server.Client, "Jug", "01")
	piped := apptest.Install(t, server.DatabaseURL, yaml).Run("backup", "-")
	require.Zero(t, piped.Code, piped.Stderr)

	laptop := apptest.Install(t, "", yaml)
	fromPipe := apptest.Command(t, laptop.Dir, "restore", "-")
	fromPipe.Stdin = strings.NewReader(piped.Stdout)
	assert.Contains(t, apptest.Run(t, fromPipe).Stdout, "Restored 3 nodes")
	assert.Contains(t, laptop.Run("backup", "udl.backup").Stdout, "Wrote 3 nodes")
	assert.Contains(t, laptop.Run("restore", "udl.backup").Stderr, "add --force")
	assert.Zero(t, laptop.Run("restore", "udl.backup", "--force").Code)

	written, err := os.Stat(filepath.Join(laptop.Dir, "udl.backup"))
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), written.Mode())
}
