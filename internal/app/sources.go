package app

import (
	"fmt"

	"github.com/udl-go/udl/internal/catalog"
	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/contentful"
	"github.com/udl-go/udl/internal/jobs"
	"github.com/udl-go/udl/internal/magento"
	"github.com/udl-go/udl/internal/push"
	"github.com/udl-go/udl/internal/shopify"
	"github.com/udl-go/udl/internal/source"
)

// NewSource builds the connector for a configured source. A new type of source is one more case here.
func NewSource(cfg *config.Config, configured config.Source) (source.Source, error) {
	switch settings := configured.(type) {
	case *config.Catalog:
		return catalog.NewSource(settings)
	case *config.Shopify:
		return shopify.New(settings, cfg.PublicURL)
	case *config.Contentful:
		return contentful.New(*settings), nil
	case *config.Magento:
		return magento.New(*settings), nil
	case *config.Push:
		return push.New(*settings, cfg.AdminToken), nil
	default:
		return nil, fmt.Errorf("source %s: no connector for type %s", settings.Base().Name, settings.Base().Type)
	}
}

func newSources(cfg *config.Config) ([]jobs.Source, error) {
	var sources []jobs.Source
	for _, configured := range cfg.Sources {
		built, err := NewSource(cfg, configured)
		if err != nil {
			return nil, err
		}
		settings := configured.Base()
		sources = append(sources, jobs.Source{Source: built, Paused: settings.Paused, Disabled: !settings.Enabled})
	}
	return sources, nil
}
