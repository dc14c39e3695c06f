// Package localpg runs a private Postgres in a folder, for people who have not brought one.
//
// Any number of processes may open the same folder. The first starts Postgres and the last
// stops it. Everything they agree on is a file lock, which the kernel releases when its
// holder dies, so no crash leaves state that needs cleaning up by hand.
package localpg

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// Options says where and how to run Postgres.
type Options struct {
	// Dir holds the data, the password, the log and the locks.
	Dir string
	// BinDir holds the server's programs. Empty means $UDL_POSTGRES_BIN, then a search, then a download.
	BinDir string
	// Settings are added to postgresql.conf when the data is first created.
	Settings map[string]string
	// Linger is how long Postgres outlives users that ended without Close.
	Linger time.Duration
	// Disposable data is erased whenever Postgres stops.
	Disposable bool
	// Logger hears of slow steps, such as a download. Nil is silent.
	Logger *slog.Logger `json:"-"`
}

// Server is one process's claim on a running private Postgres.
type Server struct {
	cluster cluster
	claim   *flock.Flock
	url     string
}

const pollInterval = 20 * time.Millisecond

// Open attaches to the Postgres in the folder, first creating and starting it if need be.
func Open(ctx context.Context, options Options) (*Server, error) {
	server, err := open(ctx, options)
	if err != nil {
		return nil, fmt.Errorf("private Postgres in %s: %w", options.Dir, err)
	}
	return server, nil
}

func open(ctx context.Context, options Options) (*Server, error) {
	// Without this, a program that ignores the keeper's command would start copies of itself without end.
	if os.Getenv(keeperVariable) != "" {
		return nil, fmt.Errorf("this program was started as %s, and did not call Keep", KeeperCommand)
	}
	c, err := newCluster(options)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(c.Dir, 0o700); err != nil {
		return nil, err
	}
	if err := os.WriteFile(c.path(controlLock), nil, 0o600); err != nil {
		return nil, err
	}
	server := &Server{cluster: c, claim: flock.New(c.path(usersLock))}
	err = c.exclusively(ctx, func() error {
		if err := server.claim.RLock(); err != nil {
			return fmt.Errorf("claim it: %w", err)
		}
		if err := server.attach(ctx); err != nil {
			return errors.Join(err, server.leave(ctx))
		}
		return nil
	})
	return server, err
}

// attach starts the keeper first, so that being killed at any later moment leaves nothing running.
func (s *Server) attach(ctx context.Context) (err error) {
	if err := s.cluster.ensureKeeper(); err != nil {
		return err
	}
	if err := s.cluster.ensureRunning(ctx); err != nil {
		return err
	}
	s.url, err = s.cluster.url()
	return err
}

// URL connects to the database as its superuser. It holds the password.
func (s *Server) URL() string { return s.url }

// Close gives up the claim, and stops Postgres unless another process has one.
// If ctx ends first, Postgres finishes stopping by itself.
func (s *Server) Close(ctx context.Context) error {
	err := s.cluster.exclusively(ctx, func() error { return s.leave(ctx) })
	if ctx.Err() != nil {
		err = nil
	}
	return errors.Join(err, s.claim.Unlock())
}

func (s *Server) leave(ctx context.Context) error {
	if err := s.claim.Unlock(); err != nil {
		return err
	}
	inUse, err := locked(s.cluster.path(usersLock))
	if err != nil || inUse {
		return err
	}
	return s.cluster.stop(ctx)
}

// cluster is the folder and what is in it.
type cluster struct{ Options }

// The contents of the folder.
const (
	dataFolder   = "data" // also a lock, which every Postgres process inherits
	passwordFile = "password"
	portFile     = "port"
	logFile      = "postgres.log"
	controlLock  = "control.lock" // held while starting, attaching or stopping
	usersLock    = "users.lock"   // shared by every Server
	keeperLock   = "keeper.lock"
)

func newCluster(options Options) (cluster, error) {
	if options.Logger == nil {
		options.Logger = slog.New(slog.DiscardHandler)
	}
	if options.BinDir == "" {
		options.BinDir = os.Getenv(BinDirVariable)
	}
	var err error
	if options.BinDir != "" {
		if options.BinDir, err = filepath.Abs(options.BinDir); err != nil {
			return cluster{}, err
		}
	}
	options.Dir, err = filepath.Abs(options.Dir)
	return cluster{options}, err
}

func (c cluster) path(parts ...string) string {
	return filepath.Join(c.Dir, filepath.Join(parts...))
}
