package main

import (
	"errors"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/sim/shopsim"
	"github.com/udl-go/udl/internal/testkit/apptest"
	"github.com/udl-go/udl/internal/testkit/pgtest"
)

func TestSIGTERMInMidSyncTurnsUnreadyAndExitsCleanly(t *testing.T) {
	t.Parallel()
	shop := shopsim.New(t, shopsim.Options{})
	shop.CreateProduct(shopsim.Product{Title: "Mug"})
	shop.HoldExports()
	in := apptest.Install(t, pgtest.URL(t), shopConfig(shop)+"shutdown_delay: 5s\n")
	server := in.Serve()

	server.Signal(syscall.SIGTERM)

	apptest.Eventually(t, func() error {
		if reply := in.Get("/ready"); !strings.Contains(reply.Body, "shutting_down") {
			return errors.New(reply.Body)
		}
		return nil
	})
	assert.Equal(t, http.StatusOK, in.Get("/health").Status)
	assert.Zero(t, server.Wait())
	assert.Contains(t, server.Stderr.String(), "msg=stopped")

	shop.ReleaseExports()
	in.Serve()
	in.WaitQuery("{ allShopifyProducts { title } }", `{"allShopifyProducts":[{"title":"Mug"}]}`)
}

func TestInstancesThatStartTogetherMigrateOnce(t *testing.T) {
	t.Parallel()
	databaseURL := pgtest.EmptyURL(t)
	var servers []*apptest.Process
	for range 3 {
		in := apptest.Install(t, databaseURL, "sources: {notes: {type: push}, pim: {type: catalog}}")
		servers = append(servers, apptest.Spawn(t, apptest.Command(t, in.Dir, "serve")))
	}

	for _, server := range servers {
		apptest.NewClient(t, server.WaitOutput(`listening url=(\S+)`)[1]).WaitReady()
		assert.Zero(t, server.Terminate())
	}

	var repeated int
	const query = "SELECT count(*) - count(DISTINCT version_id) FROM goose_db_version"
	require.NoError(t, pgtest.Connect(t, databaseURL).QueryRow(t.Context(), query).Scan(&repeated))
	assert.Zero(t, repeated)
}

func TestPrivatePostgresAsTheCurrentUser(t *testing.T) {
	t.Parallel()
	in := apptest.Install(t, "", "sources: {notes: {type: push}}")
	exercisePrivatePostgres(t, in.Client, in.Dir, func(args ...string) *exec.Cmd { return apptest.Command(t, in.Dir, args...) })
}

// With the test above this covers both root and an ordinary user, when the tests run as root.
func TestPrivatePostgresAsAnOrdinaryUserOutsideTheCheckout(t *testing.T) {
	t.Parallel()
	in := apptest.Install(t, "", "sources: {notes: {type: push}}")
	home, err := os.MkdirTemp("/tmp", "udl-home-")
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, os.RemoveAll(home)) })
	require.NoError(t, exec.Command("cp", apptest.Binary(t), filepath.Join(in.Dir, "udl.yaml"), home).Run())
	var ordinary *syscall.Credential
	if os.Geteuid() == 0 {
		ordinary = &syscall.Credential{Uid: 65534, Gid: 65534}
		require.NoError(t, exec.Command("chown", "-R", "65534:65534", home).Run())
	}

	exercisePrivatePostgres(t, in.Client, home, func(args ...string) *exec.Cmd {
		cmd := apptest.Command(t, home, args...)
		cmd.Path, cmd.Env = filepath.Join(home, "udl"), append(cmd.Env, "HOME="+home)
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: ordinary}
		return cmd
	})
}

func exercisePrivatePostgres(t *testing.T, client *apptest.Client, dir string, command func(...string) *exec.Cmd) {
	t.Helper()
	notes := func() string {
		return succeeds(t, apptest.Run(t, command("psql", "-XAt", "-c", "SELECT count(*) FROM nodes WHERE type = 'Note'")))
	}
	server := apptest.Spawn(t, command("serve"))
	server.WaitOutput("listening")
	pushed := client.Admin(http.MethodPost, "/_webhooks/notes/sync", `{"operation":"upsert","nodeId":"1","nodeType":"Note","data":{}}`)
	require.Equal(t, http.StatusAccepted, pushed.Status, pushed.Body)

	assert.Equal(t, "1\n", notes(), "a second command attaches")
	assert.Equal(t, http.StatusOK, client.Get("/ready").Status, "and leaves Postgres running")

	server.Kill()
	server = apptest.Spawn(t, command("serve"))
	server.WaitOutput("listening")
	client.WaitReady()
	assert.Zero(t, server.Terminate())
	assert.Equal(t, "1\n", notes(), "a command starts it when no server has")

	apptest.Eventually(t, func() error {
		if _, err := os.Stat(filepath.Join(dir, ".udl", "postgres", "data", "postmaster.pid")); err == nil {
			return errors.New("the private Postgres is still running")
		}
		return nil
	})
}

func TestDemoNeedsNothingButTheBinary(t *testing.T) {
	t.Parallel()
	demo := apptest.Spawn(t, apptest.Command(t, t.TempDir(), "demo", "--products", "3", "--listen", "127.0.0.1:0"))
	client := apptest.NewClient(t, demo.WaitOutput(`GraphQL +(\S+)/graphql`)[1])

	var data struct{ AllShopifyProducts []struct{ Title string } }
	client.QueryInto("{ allShopifyProducts { title } }", &data)
	demo.Signal(syscall.SIGINT)

	assert.Len(t, data.AllShopifyProducts, 3)
	assert.Zero(t, demo.Wait())
	assert.NotContains(t, demo.Stderr.String(), "udl:")
}
