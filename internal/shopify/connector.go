// Package shopify mirrors a shop through the Admin API or, with only a
// Storefront token, through the Storefront API. Every way of reading feeds one
// transform, so the documents do not depend on how they were fetched.
package shopify

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/shopify/api"
	"github.com/udl-go/udl/internal/source"
)

// Earlier versions leave some collections out and know no publication of variants.
const oldestVersion = "2026-07"

// Connector is the source for one shop.
type Connector struct {
	config     config.Shopify
	publicURL  string
	client     *api.Client
	lastOpened atomic.Pointer[session]
}

var (
	_ source.Puller   = (*Connector)(nil)
	_ source.Receiver = (*Connector)(nil)
	_ source.Resolver = (*Connector)(nil)
	_ source.Paced    = (*Connector)(nil)
)

// New returns the connector for a configured shop. With a publicURL it keeps
// the shop's webhook subscriptions pointed there.
func New(settings *config.Shopify, publicURL string) (*Connector, error) {
	if settings.APIVersion < oldestVersion {
		return nil, fmt.Errorf("sources.%s.api_version: %s leaves out some collections; use %s or later",
			settings.Name, settings.APIVersion, oldestVersion)
	}
	return &Connector{
		config:    *settings,
		publicURL: strings.TrimSuffix(publicURL, "/"),
		client: api.New(api.Options{
			BaseURL:         settings.APIURL,
			Version:         settings.APIVersion,
			ClientID:        settings.ClientID,
			ClientSecret:    settings.ClientSecret.Reveal(),
			AdminToken:      settings.AdminAccessToken.Reveal(),
			StorefrontToken: settings.StorefrontAccessToken.Reveal(),
		}),
	}, nil
}

// Info describes the source to the engine.
func (c *Connector) Info() source.Info {
	info := source.Info{
		Name:               c.config.Name,
		Type:               c.config.Type,
		Identity:           c.config.StoreDomain + " admin " + strings.ToLower(c.config.Publication),
		IncludeUnpublished: c.config.IncludeUnpublished,
		StockQuantities:    c.config.StockQuantities,
		Poll:               c.config.Poll,
		Reconcile:          c.config.Reconcile,
		BatchSize:          2 * productsPerSearch,
		StockBatchSize:     itemsPerSearch,
		StockBacklog:       maxStockDelta,
		EditBacklog:        maxDelta,
	}
	if c.storefront() {
		metafields := slices.Sorted(slices.Values(c.config.Metafields))
		info.Identity = c.config.StoreDomain + " storefront " + strings.Join(metafields, ",")
	}
	if len(c.config.Countries)+len(c.config.Languages) > 0 {
		info.Extent = fmt.Sprint("countries ", c.config.Countries, " languages ", c.config.Languages)
	}
	if !c.config.IncludeUnpublished {
		info.OnDemandTypes = []string{model.ShopifyFile}
	}
	return info
}

// SpareIn implements source.Paced.
func (c *Connector) SpareIn() time.Duration { return c.client.SpareIn() }

func (c *Connector) storefront() bool { return c.config.StorefrontAccessToken != "" }

func (c *Connector) nodeID(gid string) string { return model.ShopifyNodeID(c.config.Name, gid) }
