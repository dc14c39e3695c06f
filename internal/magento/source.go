// Package magento is the broker between a Magento 2 or Mage-OS shop and
// the catalogue. It looks entities up per store view and turns them into import
// messages, which are all that it knows of the catalogue.
package magento

import (
	"sync/atomic"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/magento/api"
	"github.com/udl-go/udl/internal/source"
)

// How many requests a shop gets from one look-up at a time.
const concurrency = 4

// Source is one Magento shop.
type Source struct {
	config config.Magento
	client *client
}

var (
	_ source.Puller   = (*Source)(nil)
	_ source.Receiver = (*Source)(nil)
	_ source.Comparer = (*Source)(nil)
)

// New returns the source for a checked configuration.
func New(cfg config.Magento) *Source {
	return &Source{config: cfg, client: &client{Client: api.New(cfg), pageLimit: new(atomic.Int64)}}
}

// Info describes the source.
func (s *Source) Info() source.Info {
	return source.Info{
		Name:            s.config.Name,
		Type:            config.TypeMagento,
		Identity:        s.config.BaseURL,
		StockQuantities: s.config.StockQuantities,
		Poll:            s.config.Poll,
		Reconcile:       s.config.Reconcile,
		BatchSize:       idsPerRequest,
	}
}
