package catalog

import (
	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/source"
)

// Source stands for a source that pushes to the import API. It has nothing to
// sync, and is registered so that it has a profile and a status row.
type Source struct {
	info source.Info
}

// NewSource returns the Source of one configured sender.
func NewSource(cfg *config.Catalog) Source {
	return Source{info: source.Info{Name: cfg.Name, Type: config.TypeCatalog, StockQuantities: cfg.StockQuantities}}
}

// Info implements source.Source.
func (s Source) Info() source.Info { return s.info }
