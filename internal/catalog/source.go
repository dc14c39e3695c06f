package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/udl-go/udl/internal/catalog/message"
	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/source"
)

// ErrInactive means that the config has paused or disabled a source.
var ErrInactive = errors.New("it is paused or disabled in the config, and takes no imports")

// Source stands for a source that pushes to the import API. It has nothing to
// sync, and is registered so that it has a profile and a status row.
type Source struct {
	info source.Info
}

// NewSource refuses an override list that names a field which no message has.
func NewSource(cfg *config.Catalog) (Source, error) {
	for _, path := range cfg.Override {
		if !message.HasField(path) {
			return Source{}, fmt.Errorf("sources.%s.override: %q is not an import field such as description, seo.title or attributes.color",
				cfg.Name, path)
		}
	}
	return Source{info: source.Info{Name: cfg.Name, Type: config.TypeCatalog, StockQuantities: cfg.StockQuantities}}, nil
}

// Info implements source.Source.
func (s Source) Info() source.Info { return s.info }

// CheckSender reports why messages may not be pushed under that source's name.
func CheckSender(cfg *config.Config, name string) error {
	var senders []string
	for _, pushed := range config.SourcesOf[*config.Catalog](cfg.Sources) {
		switch {
		case pushed.Name != name:
			senders = append(senders, pushed.Name)
		case pushed.Active():
			return nil
		default:
			return fmt.Errorf("source %s: %w", name, ErrInactive)
		}
	}
	return fmt.Errorf("%q is not a source of type catalog; those are: %s", name, cmp.Or(strings.Join(senders, ", "), "none"))
}
