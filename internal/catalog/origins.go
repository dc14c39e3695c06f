package catalog

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/udl-go/udl/internal/catalog/message"
	"github.com/udl-go/udl/internal/dbgen"
)

// ErrNoProduct means that no source has the product in that store view.
var ErrNoProduct = errors.New("no source has this product")

// Origin says which source set one field of a product.
type Origin struct {
	// Field is a path such as "price.regular".
	Field      string          `json:"field"`
	Value      json.RawMessage `json:"value"`
	Source     string          `json:"source"`
	ExternalID string          `json:"externalId"`
	// StoreView is empty when the value is for all of the source's views.
	StoreView  string    `json:"storeView,omitempty"`
	ModifiedAt time.Time `json:"modifiedAt"`
	// Shadows lists the sources whose value for the field lies beneath.
	Shadows []string `json:"shadows,omitempty"`
}

// Origins returns the winning value of each field of the product with that
// SKU, in order of field. It includes what readers never get, such as hidden
// attributes and disabled products, so it is for administrators only.
func Origins(ctx context.Context, db dbgen.DBTX, storeView, sku string) ([]Origin, error) {
	q := dbgen.New(db)
	current, err := loadSettings(ctx, q)
	if err != nil {
		return nil, err
	}
	c, id := newCache(q, current), keyedIdentity(message.Products, storeView, sku)
	if err := c.loadValues(ctx, set[identity]{id: {}}); err != nil {
		return nil, err
	}
	m := c.combine(storeView, c.groups[id])
	if !m.exists {
		return nil, fmt.Errorf("SKU %q in store view %q: %w", sku, storeView, ErrNoProduct)
	}

	// An amount that a price above has masked is set by nobody.
	counted := c.priceOf(m)
	for _, path := range []string{regularPath, finalPath, maxRegularPath, maxFinalPath, tiersPath, estimatedPath} {
		delete(m.fields, path)
	}
	maps.Copy(m.fields, counted.fields)

	return m.origins(), nil
}

func (m combined) origins() []Origin {
	var origins []Origin
	for _, path := range sortedKeys(m.fields) {
		f := m.fields[path]
		origin := Origin{
			Field: path, Value: f.Value, Source: f.from.source(), ExternalID: f.from.id(),
			StoreView: f.sheet, ModifiedAt: time.Unix(0, int64(f.At)-1).UTC(),
		}
		for _, in := range m.stack {
			if name := in.from.source(); in.from != f.from && in.offers(path) && !slices.Contains(origin.Shadows, name) {
				origin.Shadows = append(origin.Shadows, name)
			}
		}
		origins = append(origins, origin)
	}
	return origins
}
