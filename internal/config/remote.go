package config

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/udl-go/udl/internal/model"
)

// Remote covers this server's dealings with others: following, being followed, and webhooks.
type Remote struct {
	// URL is the root of another UDL to follow, without a trailing slash or /graphql.
	URL   string `yaml:"url"`
	Token Secret `yaml:"token"`
	// StockQuantities lets a follower copy a remote that has exact quantities.
	StockQuantities bool `yaml:"stock_quantities"`
	// WebSockets serves /ws and GraphQL subscriptions.
	WebSockets bool     `yaml:"websockets"`
	Webhooks   Webhooks `yaml:"webhooks"`
}

// Webhooks configures incoming deliveries, and under Trigger the outgoing ones.
type Webhooks struct {
	Listen   bool          `yaml:"listen"`
	Debounce time.Duration `yaml:"debounce"`
	MaxWait  time.Duration `yaml:"max_wait"`
	Trigger  []Trigger     `yaml:"trigger"`
}

// Trigger is one target of outbound webhooks.
type Trigger struct {
	// URL is a secret because a build hook's address is all it takes to call it.
	URL Secret `yaml:"url"`
	// Events holds "*", or some of node:created, node:updated and node:deleted.
	Events []string `yaml:"events"`
	// Types is empty for every node type.
	Types           []string      `yaml:"types"`
	QuantityChanges bool          `yaml:"quantity_changes"`
	Batch           bool          `yaml:"batch"`
	Debounce        time.Duration `yaml:"debounce"`
	MaxWait         time.Duration `yaml:"max_wait"`
	MaxBackoff      time.Duration `yaml:"max_backoff"`
	// MinInterval is the least time between two calls.
	MinInterval time.Duration     `yaml:"min_interval"`
	Secret      Secret            `yaml:"secret"`
	Headers     map[string]Secret `yaml:"headers"`
}

// DefaultTrigger returns a target that lacks only its URL.
func DefaultTrigger() Trigger {
	return Trigger{
		Events:          []string{"*"},
		QuantityChanges: true,
		Batch:           true,
		Debounce:        5 * time.Second,
		MaxWait:         time.Minute,
		MaxBackoff:      time.Hour,
	}
}

func (r *Remote) settle(c *Config, p *problems) {
	settleQuantities(&r.StockQuantities, c, p, "remote")
	if r.URL != "" {
		r.URL = strings.TrimSuffix(p.baseURL("remote.url", r.URL), "/graphql")
	}
	p.debounce("remote.webhooks", r.Webhooks.Debounce, &r.Webhooks.MaxWait)

	seen := map[Secret]bool{}
	for i := range r.Webhooks.Trigger {
		trigger := &r.Webhooks.Trigger[i]
		path := fmt.Sprintf("remote.webhooks.trigger[%d]", i)
		trigger.settle(p, path)
		if seen[trigger.URL] {
			p.add(path+".url", "repeats an earlier target; give each address one entry")
		}
		seen[trigger.URL] = true
	}
}

func (t *Trigger) settle(p *problems, path string) {
	address, ok := p.httpURL(path+".url", t.URL.Reveal())
	// Vercel takes 60 calls of a project's deploy hooks an hour.
	if ok && strings.EqualFold(address.Hostname(), "api.vercel.com") && !p.written(path+".min_interval") {
		t.MinInterval = time.Minute
	}
	p.notNegative(path+".min_interval", int64(t.MinInterval))
	p.debounce(path, t.Debounce, &t.MaxWait)
	p.positive(path+".max_backoff", int64(t.MaxBackoff))
	if len(t.Events) == 0 {
		p.add(path+".events", `is empty, so nothing would be sent; use ["*"] for every event`)
	}
	for _, event := range t.Events {
		p.oneOf(path+".events", event, "*", "node:created", "node:updated", "node:deleted")
	}
	for _, nodeType := range t.Types {
		if nodeType != "*" && !namePattern.MatchString(nodeType) {
			p.add(path+".types", "%q is not the name of a node type; write a list such as [ShopifyProduct, ShopifyCollection]", nodeType)
		}
		if err := model.CheckSpelling(nodeType); err != nil {
			p.add(path+".types", "%s", err)
		}
	}
	if slices.Contains(t.Types, "*") {
		t.Types = nil
	}
	if t.Secret != "" {
		key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(t.Secret.Reveal(), "whsec_"))
		if err != nil || len(key) == 0 {
			p.add(path+".secret", `must be whsec_ followed by base64; make one with: echo "whsec_$(openssl rand -base64 32)"`)
		}
	}
	for name, value := range t.Headers {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value.Reveal()) {
			p.add(path+".headers."+name, "is not a valid HTTP header")
		}
	}
}
