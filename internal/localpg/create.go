package localpg

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

const (
	superuser    = "udl"
	databaseName = "udl"
)

// tuning suits a few large merges and many small reads, on a machine shared with the server.
func tuning() map[string]string {
	return map[string]string{
		"listen_addresses":        "127.0.0.1",
		"unix_socket_directories": "",
		"shared_buffers":          "256MB",
		"work_mem":                "32MB",
		"maintenance_work_mem":    "256MB",
		"temp_buffers":            "64MB",
		"max_wal_size":            "4GB",
		"checkpoint_timeout":      "15min",
		"random_page_cost":        "1.1",
		"log_checkpoints":         "off",
		"timezone":                "UTC",
		// Compiling a query takes longer than running ours.
		"jit": "off",
		// Parallel joins would otherwise outgrow a container's small /dev/shm.
		"min_dynamic_shared_memory": "192MB",
	}
}

// create builds the data folder under another name, so that a crash leaves either all of it or none.
func (c cluster) create(ctx context.Context, bin binaries, as account) error {
	draft := c.path(dataFolder + ".new")
	// The programs of a creator that was killed may still be writing to the last draft.
	if abandoned, err := lockForChild(draft, os.O_RDONLY); err == nil {
		defer abandoned.Close()
	}
	if err := os.RemoveAll(draft); err != nil {
		return err
	}
	if err := os.Mkdir(draft, 0o700); err != nil {
		return err
	}
	if err := as.adopt(draft); err != nil {
		return err
	}
	password := rand.Text()
	if err := os.WriteFile(c.path(passwordFile), []byte(password), 0o600); err != nil {
		return err
	}

	initdb := append([]string{"--username", superuser, "--auth", "reject", "--encoding", "UTF8", "--no-sync"}, localeFlags()...)
	if err := run(ctx, as, draft, "", bin.program("initdb"), initdb...); err != nil {
		return err
	}
	if err := c.configure(draft); err != nil {
		return err
	}
	setUp := fmt.Sprintf("ALTER ROLE %s PASSWORD '%s'\nCREATE DATABASE %s\n", superuser, password, databaseName)
	if err := run(ctx, as, draft, setUp, bin.program("postgres"), "--single", "-F", "-c", "exit_on_error=on", "postgres"); err != nil {
		return err
	}
	if !c.Disposable {
		if err := run(ctx, as, draft, "", bin.program("initdb"), "--sync-only"); err != nil {
			return err
		}
	}
	return os.Rename(draft, c.path(dataFolder))
}

// localeFlags gives an order that no system upgrade changes, and letter case beyond ASCII, which search needs.
func localeFlags() []string {
	if runtime.GOOS == "darwin" {
		return []string{"--locale", "C", "--lc-ctype", "en_US.UTF-8"}
	}
	return []string{"--locale", "C", "--lc-ctype", "C.UTF-8"}
}

func (c cluster) configure(data string) error {
	settings := tuning()
	maps.Copy(settings, c.Settings)
	configuration, err := os.ReadFile(filepath.Join(data, "postgresql.conf"))
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		configuration = fmt.Appendf(configuration, "%s = '%s'\n", name, settings[name])
	}
	if err := os.WriteFile(filepath.Join(data, "postgresql.conf"), configuration, 0o600); err != nil {
		return err
	}
	const access = "host all all 127.0.0.1/32 scram-sha-256\nhost replication all 127.0.0.1/32 scram-sha-256\n"
	return os.WriteFile(filepath.Join(data, "pg_hba.conf"), []byte(access), 0o600)
}

func run(ctx context.Context, as account, data, input, program string, args ...string) error {
	folder, err := lockForChild(data, os.O_RDONLY)
	if err != nil {
		return err
	}
	defer folder.Close()
	cmd, err := as.command(ctx, program, folder, args...)
	if err != nil {
		return err
	}
	var complaints bytes.Buffer
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &complaints
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w\n%s", filepath.Base(program), err, bytes.TrimSpace(complaints.Bytes()))
	}
	return nil
}
