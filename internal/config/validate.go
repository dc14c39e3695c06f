package config

import (
	"net"
	"net/netip"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

const (
	// maxShutdownDelay leaves time to drain within 30 s.
	maxShutdownDelay = 8 * time.Second
	// shortestAdminToken puts guessing out of reach, since failed attempts are not slowed down.
	shortestAdminToken = 16
)

// settle normalises the configuration and records what is wrong with it.
func (c *Config) settle(p *problems) {
	if c.DatabaseURL != "" {
		// The parser's own message may quote the password.
		if _, err := pgconn.ParseConfig(c.DatabaseURL.Reveal()); err != nil {
			p.add("database_url", "must look like postgres://user:password@host:5432/database, "+
				"with special characters in the password percent-encoded and any certificate files readable")
		}
	}
	if c.PublicURL != "" {
		c.PublicURL = p.baseURL("public_url", c.PublicURL)
	}
	c.checkExposure(p)
	c.checkTokens(p)
	c.checkAdminListen(p)
	c.settleOrigins(p)

	p.oneOf("log.format", c.Log.Format, "text", "json")
	p.oneOf("log.level", c.Log.Level, "debug", "info", "warn", "error")
	p.notNegative("cache.nodes_mb", int64(c.Cache.NodesMB))
	p.notNegative("cache.responses_mb", int64(c.Cache.ResponsesMB))
	p.positive("deletion_log_ttl", int64(c.DeletionLogTTL))
	p.notNegative("history_ttl", int64(c.HistoryTTL))
	if c.ShutdownDelay < 0 || c.ShutdownDelay > maxShutdownDelay {
		p.add("shutdown_delay", "must be between 0s and %s", maxShutdownDelay)
	}
	c.Limits.check(p)
	c.Search.check(p)

	c.Sources.settle(c, p)
	c.Remote.settle(c, p)
	if c.Remote.URL != "" && len(c.Sources) > 0 {
		p.add("remote.url", "cannot be combined with sources: a follower holds exactly the data of the server it follows")
	}
}

func (l Limits) check(p *problems) {
	p.positive("limits.query_size", int64(l.QuerySize))
	p.positive("limits.query_depth", int64(l.QueryDepth))
	p.positive("limits.query_timeout", int64(l.QueryTimeout))
	p.positive("limits.response_objects", int64(l.ResponseObjects))
	p.positive("limits.response_size", int64(l.ResponseSize))
	p.positive("limits.webhook_body", int64(l.WebhookBody))
	p.positive("limits.import_body", int64(l.ImportBody))
	p.positive("limits.sockets", int64(l.Sockets))
	p.positive("limits.pins", int64(l.Pins))
	p.positive("limits.pin_idle", int64(l.PinIdle))
	p.positive("limits.pin_life", int64(l.PinLife))
}

// checkExposure refuses to open the catalogue to a network by accident.
func (c *Config) checkExposure(p *problems) {
	const remedy = "set read_token, or public: true if anyone may read the catalogue"
	host, ok := listenHost(p, "listen", c.Listen)
	if !ok || c.Public || c.ReadToken != "" {
		return
	}
	if !IsLoopback(host) {
		p.add("listen", "%s can be reached from other machines: %s", c.Listen, remedy)
	}
	if c.PublicURL != "" {
		p.add("public_url", "makes the server reachable from outside: %s", remedy)
	}
}

func (c *Config) checkTokens(p *problems) {
	if c.ReadToken == "" && p.lines["read_token"] != 0 && !c.Public {
		p.add("read_token", "is empty, which would let anyone read; give it a value, or remove the key to read without a token on this machine")
	}
	if c.AdminToken != "" && len(c.AdminToken) < shortestAdminToken {
		p.add("admin_token", "must have at least %d characters; make one with: openssl rand -hex 24", shortestAdminToken)
	}
	if c.AdminToken != "" && c.AdminToken == c.ReadToken {
		p.add("read_token", "must differ from admin_token, or every reader would be an administrator")
	}
}

func (c *Config) checkAdminListen(p *problems) {
	if c.AdminListen == "" {
		return
	}
	listenHost(p, "admin_listen", c.AdminListen)
	if c.AdminListen == c.Listen && !strings.HasSuffix(c.Listen, ":0") {
		p.add("admin_listen", "must differ from listen")
	}
}

// settleOrigins puts each origin in the form that browsers send.
func (c *Config) settleOrigins(p *problems) {
	for i, origin := range c.CORSOrigins {
		if origin == "*" {
			continue
		}
		address, ok := p.httpURL("cors_origins", origin)
		if !ok {
			continue
		}
		if strings.Trim(address.Path, "/") != "" {
			p.add("cors_origins", "%q has a path; an origin is only a scheme, a host and perhaps a port", origin)
		}
		defaultPort := map[string]string{"http": ":80", "https": ":443"}[address.Scheme]
		c.CORSOrigins[i] = address.Scheme + "://" + strings.TrimSuffix(strings.ToLower(address.Host), defaultPort)
	}
}

func listenHost(p *problems, path, address string) (string, bool) {
	host, port, err := net.SplitHostPort(address)
	if err == nil {
		_, err = strconv.ParseUint(port, 10, 16)
	}
	if err != nil {
		p.add(path, "must be host:port, such as 127.0.0.1:4000, not %q", address)
	}
	return host, err == nil
}

// IsLoopback reports whether a host name or address can only mean this machine.
func IsLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}
