// Package config reads and checks udl.yaml. A Config that Load or Parse returns
// has every default filled in and needs no further checking by its users.
package config

import "time"

// PrivateDatabase is the database_url that asks for the private Postgres even where DATABASE_URL is set.
const PrivateDatabase = "private"

// Config is the whole configuration of one server.
type Config struct {
	Listen string `yaml:"listen"`
	// DatabaseURL is empty when a private Postgres under DataDir is wanted.
	DatabaseURL Secret `yaml:"database_url"`
	DataDir     string `yaml:"data_dir"`
	// PublicURL is where upstreams reach this server, without a trailing slash.
	PublicURL string `yaml:"public_url"`
	// AdminToken guards import, resync, the console and metrics; empty turns them off.
	AdminToken  Secret `yaml:"admin_token"`
	AdminListen string `yaml:"admin_listen"`
	ReadToken   Secret `yaml:"read_token"`
	// Public confirms that anyone who can reach the server may read the catalogue.
	Public         bool          `yaml:"public"`
	CORSOrigins    []string      `yaml:"cors_origins"`
	Log            Log           `yaml:"log"`
	Cache          Cache         `yaml:"cache"`
	Limits         Limits        `yaml:"limits"`
	Search         Search        `yaml:"search"`
	DeletionLogTTL time.Duration `yaml:"deletion_log_ttl"`
	// HistoryTTL is zero to keep no history.
	HistoryTTL time.Duration `yaml:"history_ttl"`
	// ShutdownDelay is how long /ready says 503 before the server stops taking connections.
	ShutdownDelay time.Duration `yaml:"shutdown_delay"`
	Sources       Sources       `yaml:"sources"`
	Remote        Remote        `yaml:"remote"`
}

// Log chooses what is logged and how.
type Log struct {
	Format   string `yaml:"format"` // text or json
	Level    string `yaml:"level"`  // debug, info, warn or error
	Requests bool   `yaml:"requests"`
}

// Cache bounds the two read caches. Zero turns one off.
type Cache struct {
	NodesMB     int `yaml:"nodes_mb"`
	ResponsesMB int `yaml:"responses_mb"`
}

// Limits bounds what one request may ask for. A refusal names its key, such as limits.query_depth.
type Limits struct {
	QuerySize       Size          `yaml:"query_size"`
	QueryDepth      int           `yaml:"query_depth"`
	QueryTimeout    time.Duration `yaml:"query_timeout"`
	ResponseObjects int           `yaml:"response_objects"`
	ResponseSize    Size          `yaml:"response_size"`
	WebhookBody     Size          `yaml:"webhook_body"`
	ImportBody      Size          `yaml:"import_body"`
	Sockets         int           `yaml:"sockets"`
	Pins            int           `yaml:"pins"`
	PinIdle         time.Duration `yaml:"pin_idle"`
	PinLife         time.Duration `yaml:"pin_life"`
}

// Default returns the configuration of an empty file.
func Default() *Config {
	return &Config{
		Listen:  "127.0.0.1:4000",
		DataDir: ".udl",
		Log:     Log{Format: "text", Level: "info"},
		Cache:   Cache{NodesMB: 700, ResponsesMB: 64},
		Limits: Limits{
			QuerySize:       100 * KB,
			QueryDepth:      15,
			QueryTimeout:    30 * time.Second,
			ResponseObjects: 1_000_000,
			ResponseSize:    384 * MB,
			WebhookBody:     10 * MB,
			ImportBody:      64 * MB,
			Sockets:         10_000,
			Pins:            4,
			PinIdle:         10 * time.Minute,
			PinLife:         2 * time.Hour,
		},
		DeletionLogTTL: 30 * 24 * time.Hour,
		HistoryTTL:     90 * 24 * time.Hour,
		ShutdownDelay:  time.Second,
		Remote: Remote{
			StockQuantities: true,
			Webhooks:        Webhooks{Listen: true, Debounce: 500 * time.Millisecond, MaxWait: time.Second},
		},
	}
}

// ListenOn replaces the listen address, under the same rules as one in the file.
func (c *Config) ListenOn(address string) error {
	c.Listen = address
	var found problems
	c.checkExposure(&found)
	return found.err()
}
