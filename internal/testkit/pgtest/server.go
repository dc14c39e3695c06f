package pgtest

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/udl-go/udl/db"
	"github.com/udl-go/udl/internal/localpg"
)

// role owns the tests' databases and has no other right.
const role = "udl_test"

// The claim on the server lasts as long as the test process, so these are set up once.
var (
	sharedServer   = sync.OnceValues(startServer)
	sharedTemplate = sync.OnceValues(prepareTemplate)
)

type server struct {
	claim *localpg.Server
	admin url.URL
}

func startServer() (*server, error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	version := sha256.Sum256([]byte(os.Getenv(localpg.BinDirVariable)))
	claim, err := localpg.Open(ctx, localpg.Options{
		Dir:        filepath.Join(os.TempDir(), fmt.Sprintf("udl-test-%d-%x", os.Geteuid(), version[:4])),
		Disposable: true,
		Linger:     time.Minute,
		Settings: map[string]string{
			"fsync":            "off",
			"full_page_writes": "off",
			"max_connections":  "1000",
			"wal_level":        "minimal",
			"max_wal_senders":  "0",
		},
	})
	if err != nil {
		return nil, err
	}
	admin, err := url.Parse(claim.URL())
	if err != nil {
		return nil, err
	}
	s := &server{claim: claim, admin: *admin}
	password, _ := admin.User.Password()
	return s, s.once(ctx, "SELECT FROM pg_roles WHERE rolname = $1", role, func() error {
		return s.exec(ctx, fmt.Sprintf("CREATE ROLE %s LOGIN PASSWORD '%s'", role, password))
	})
}

// prepareTemplate migrates one database for each set of migrations, for tests to copy.
func prepareTemplate() (string, error) {
	s, err := sharedServer()
	if err != nil {
		return "", err
	}
	digest, err := migrationsDigest()
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	template := fmt.Sprintf("template_%x", digest[:8])
	return template, s.once(ctx, "SELECT FROM pg_database WHERE datname = $1", template, func() error {
		draft, err := s.createDatabase(ctx, "template0")
		if err != nil {
			return err
		}
		if err := db.Migrate(ctx, s.url(draft)); err != nil {
			return errors.Join(err, s.exec(ctx, "DROP DATABASE "+draft+" WITH (FORCE)"))
		}
		return s.exec(ctx, "ALTER DATABASE "+draft+" RENAME TO "+template)
	})
}

func migrationsDigest() ([]byte, error) {
	digest := sha256.New()
	err := fs.WalkDir(db.Migrations, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := db.Migrations.ReadFile(path)
		fmt.Fprintf(digest, "%s\x00%s\x00", path, text)
		return err
	})
	return digest.Sum(nil), err
}

// once runs create unless the query finds name, with other test processes held off meanwhile.
func (s *server) once(ctx context.Context, query, name string, create func() error) error {
	conn, err := pgx.Connect(ctx, s.admin.String())
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	if _, err := conn.Exec(ctx, "SELECT pg_advisory_lock(hashtext($1))", name); err != nil {
		return err
	}
	found, err := conn.Exec(ctx, query, name)
	if err != nil || found.RowsAffected() > 0 {
		return err
	}
	return create()
}

func (s *server) createDatabase(ctx context.Context, template string) (string, error) {
	name := "test_" + strings.ToLower(rand.Text())
	return name, s.exec(ctx, fmt.Sprintf("CREATE DATABASE %s TEMPLATE %s OWNER %s", name, template, role))
}

// exec keeps no connection, which would show up in tests that look for leaked goroutines.
func (s *server) exec(ctx context.Context, statement string) error {
	conn, err := pgx.Connect(ctx, s.admin.String())
	if err != nil {
		return err
	}
	_, err = conn.Exec(ctx, statement)
	return errors.Join(err, conn.Close(ctx))
}

func (s *server) url(database string) string {
	address := s.admin
	password, _ := address.User.Password()
	address.User = url.UserPassword(role, password)
	address.Path = database
	return address.String()
}
