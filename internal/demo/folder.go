package demo

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"

	"github.com/goccy/go-yaml"
	"github.com/gofrs/flock"

	"github.com/udl-go/udl/internal/app"
	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/sim/shopsim"
)

// folder holds all that the demo writes. It lies below the one that the user
// names, so that it never meets a real server's data or configuration.
type folder struct {
	path string
	lock *flock.Flock
}

func openFolder(parent string) (*folder, error) {
	path := filepath.Join(parent, "udl-demo")
	if err := os.MkdirAll(path, 0o700); err != nil {
		return nil, fmt.Errorf("%w; choose another place with --data-dir", err)
	}
	f := &folder{path: path, lock: flock.New(filepath.Join(path, "demo.lock"))}
	locked, err := f.lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf("%w; choose another place with --data-dir", err)
	}
	if !locked {
		return nil, fmt.Errorf("another demo is running in %s; stop it, or give this one its own --data-dir", parent)
	}
	return f, nil
}

func (f *folder) close() error { return f.lock.Unlock() }

func (f *folder) configPath() string { return filepath.Join(f.path, "udl.yaml") }

// writeConfig saves the demo's configuration, so that the other commands can work on it too.
func (f *folder) writeConfig(st *stage) (*config.Config, error) {
	adminToken, err := f.token("admin_token")
	if err != nil {
		return nil, err
	}
	remote := settings{"websockets": true}
	if st.options.Webhook != "" {
		key, err := f.token("webhook_key")
		if err != nil {
			return nil, err
		}
		remote["webhooks"] = settings{"trigger": []settings{webhookTarget(st.options.Webhook, key)}}
	}
	all := settings{
		"listen":         st.options.Listen,
		"data_dir":       ".",
		"admin_token":    adminToken,
		"shutdown_delay": "0s",
		"log":            settings{"level": "warn"},
		"sources":        st.sources,
		"remote":         remote,
	}
	// Made-up products may be shown to a network; a merchant's own get a token.
	if host, _, err := net.SplitHostPort(st.options.Listen); err != nil || !config.IsLoopback(host) {
		if st.options.CSV == "" {
			all["public"] = true
		} else if all["read_token"], err = f.token("read_token"); err != nil {
			return nil, err
		}
	}
	text, err := yaml.Marshal(all)
	if err != nil {
		return nil, err
	}
	// An explicit "private" keeps DATABASE_URL, which names somebody's real database, out of the demo.
	text = append([]byte("# Written by `udl demo` at each start.\ndatabase_url: "+config.PrivateDatabase+"\n"), text...)
	if err := os.WriteFile(f.configPath(), text, 0o600); err != nil {
		return nil, err
	}
	return config.Load(f.configPath())
}

// writeShopCredentials saves what another server needs to connect to the simulated shop, as the guides do.
// The names are those of the variables in deploy/udl.yaml.
func (f *folder) writeShopCredentials(shop *shopsim.Shop) error {
	text := fmt.Sprintf("SHOPIFY_STORE_DOMAIN=%s\nSHOPIFY_CLIENT_ID=%s\nSHOPIFY_CLIENT_SECRET=%s\nSHOPIFY_API_URL=%s\n",
		shop.Domain(), shopsim.ClientID, shopsim.ClientSecret, shop.URL())
	return os.WriteFile(filepath.Join(f.path, "shop.env"), []byte(text), 0o600)
}

// token is generated once, so that scripts and open pages survive a restart.
func (f *folder) token(name string) (string, error) {
	path := filepath.Join(f.path, name)
	saved, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	if len(saved) > 0 {
		return string(saved), nil
	}
	token := rand.Text()
	return token, os.WriteFile(path, []byte(token), 0o600)
}

// keepOnly empties the demo's database if it holds another catalogue.
func (f *folder) keepOnly(ctx context.Context, database *app.Database, catalogue string) error {
	path := filepath.Join(f.path, "catalogue")
	if stored, err := os.ReadFile(path); err == nil && string(stored) == catalogue {
		return nil
	}
	pool, err := database.Pool(ctx, "udl demo", 1)
	if err != nil {
		return err
	}
	defer pool.Close()
	if _, err := pool.Exec(ctx, "DROP SCHEMA public CASCADE; CREATE SCHEMA public; GRANT USAGE ON SCHEMA public TO PUBLIC"); err != nil {
		return fmt.Errorf("clear the previous demo: %w", err)
	}
	return os.WriteFile(path, []byte(catalogue), 0o600)
}
