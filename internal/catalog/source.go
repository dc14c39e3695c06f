package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/catalog/message"
	"github.com/udl-go/udl/internal/catalog/spreadsheet"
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

// NewSource refuses an override list or a column that names a field which no message has.
func NewSource(cfg *config.Catalog) (Source, error) {
	for _, path := range cfg.Override {
		if path == "tags" && cfg.Target == "" {
			return Source{}, fmt.Errorf("sources.%s.override: only a Shopify product has tags; name its source in target", cfg.Name)
		}
		if !message.HasField(path) {
			return Source{}, fmt.Errorf("sources.%s.override: %q is not an import field such as description, seo.title or attributes.color",
				cfg.Name, path)
		}
	}
	if err := spreadsheet.CheckColumns(cfg.Columns, cfg.Target != ""); err != nil {
		return Source{}, fmt.Errorf("sources.%s.columns.%w", cfg.Name, err)
	}
	return Source{info: source.Info{Name: cfg.Name, Type: config.TypeCatalog, StockQuantities: cfg.StockQuantities}}, nil
}

// Info implements source.Source.
func (s Source) Info() source.Info { return s.info }

// Sender returns the settings of the source under whose name messages are pushed, or why they may not be.
func Sender(cfg *config.Config, name string) (*config.Catalog, error) {
	var senders []string
	for _, pushed := range config.SourcesOf[*config.Catalog](cfg.Sources) {
		switch {
		case pushed.Name != name:
			senders = append(senders, pushed.Name)
		case pushed.Active():
			return pushed, nil
		default:
			return nil, fmt.Errorf("source %s: %w", name, ErrInactive)
		}
	}
	return nil, fmt.Errorf("%q is not a source of type catalog; those are: %s", name, cmp.Or(strings.Join(senders, ", "), "none"))
}

// CheckOverride fails an override source that no other source in the config can give anything to override.
func CheckOverride(cfg *config.Config, s *config.Catalog) error {
	if len(s.Override) == 0 {
		return nil
	}
	if shop, targeted := cfg.Sources.Find(s.Target); targeted {
		if !shop.Base().Enabled {
			return fmt.Errorf("it has nothing to override: its target %s is disabled", s.Target)
		}
		return nil
	}
	covers := func(view string) bool { return len(s.StoreViews) == 0 || slices.Contains(s.StoreViews, view) }
	for _, pushed := range config.SourcesOf[*config.Catalog](cfg.Sources) {
		if pushed.Enabled && len(pushed.Override) == 0 && slices.ContainsFunc(pushed.StoreViews, covers) {
			return nil
		}
	}
	for _, shop := range config.SourcesOf[*config.Magento](cfg.Sources) {
		// Without a list the shop's views are whichever it has.
		if shop.Enabled && (len(shop.StoreViews) == 0 || slices.ContainsFunc(slices.Collect(maps.Values(shop.StoreViews)), covers)) {
			return nil
		}
	}
	const nothing = "it has nothing to override: no enabled Magento or catalog source has products in its store views"
	if shops := config.SourcesOf[*config.Shopify](cfg.Sources); len(shops) > 0 {
		return fmt.Errorf("%s; to override Shopify's products, add `target: %s`", nothing, shops[0].Name)
	}
	return errors.New(nothing)
}

// CheckLinkOverrides fails a Contentful source with a link.override that no product of the config's sources can take.
// It also reports whether the source has any.
func CheckLinkOverrides(cfg *config.Config, space *config.Contentful) (overrides bool, err error) {
	shopify := slices.ContainsFunc(config.SourcesOf[*config.Shopify](cfg.Sources), func(shop *config.Shopify) bool { return shop.Enabled })
	catalogue := CheckOverride(cfg, &config.Catalog{Override: []string{"name"}}) == nil
	paths := linkSettings(space).Override
	for _, path := range paths {
		code, isAttribute := strings.CutPrefix(path, "attributes.")
		switch {
		case !shopify && !catalogue:
			return true, errors.New("it has nothing to override: no enabled source has products")
		case !shopify && path == "tags":
			return true, errors.New("tags has nothing to override: only a Shopify product has them")
		case !catalogue && path == "shortDescription":
			return true, errors.New("shortDescription has nothing to override: a Shopify product has none")
		case !catalogue && isAttribute && !config.IsMetafield(code):
			return true, fmt.Errorf("%s has nothing to override: a Shopify metafield is attributes.<namespace>.<key>", path)
		}
	}
	return len(paths) > 0, nil
}
