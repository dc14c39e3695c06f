// Package local turns a shop's stored nodes and their overlays into the documents that one country reads in one language.
//
// Like a stored document, such a document names only nodes that can be read. So no resolver needs to know about
// countries or languages. Package query does the same for what is selected in SQL.
package local

import (
	"bytes"
	"context"
	"crypto/md5" //nolint:gosec // it names content, as Postgres's digest of a stored node does
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/read/cache"
)

// Shop is how one Shopify source is read.
type Shop struct {
	Source string
	// Country is empty for a default country that the source has not reported.
	Country string
	// Locale is empty where the base nodes have the right words.
	Locale string
	// Priced means that the country is not the default one.
	Priced bool
	// Hides means that the country excludes some of the shop's products.
	Hides bool
}

// AsStored reports that the base nodes need no change.
func (s Shop) AsStored() bool { return s.Locale == "" && !s.Priced && !s.Hides }

// MayLackProducts reports that some products may not be sold in the country. One without a price there is not.
func (s Shop) MayLackProducts() bool { return s.Hides || s.Priced }

// Context has every shop that may be read. It is empty when all are read as they are stored.
type Context []Shop

// Lens shows the nodes of a context.
type Lens struct {
	name  string
	shops []Shop
}

// NewLens returns the lens of a context that is not empty.
func NewLens(shops Context) *Lens {
	return &Lens{name: fmt.Sprintf("%#v", shops), shops: slices.DeleteFunc(slices.Clone(shops), Shop.AsStored)}
}

// Name implements cache.Lens.
func (l *Lens) Name() string { return l.name }

// Covers implements cache.Lens. Overlays read the same everywhere.
func (l *Lens) Covers(id string) bool {
	source, rest, _ := strings.Cut(id, ":")
	nodeType, _, _ := strings.Cut(rest, ":")
	for i := range l.shops {
		if l.shops[i].Source == source {
			return model.IsShopifyType(nodeType) && !model.IsOverlay(nodeType)
		}
	}
	return false
}

// Load implements cache.Lens.
func (l *Lens) Load(ctx context.Context, db dbgen.DBTX, ids []string) ([]cache.Local, error) {
	nodes := make([]cache.Local, 0, len(ids))
	for _, shop := range l.shops {
		own := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return !strings.HasPrefix(id, shop.Source+":") })
		if len(own) == 0 {
			continue
		}
		stored, err := shop.load(ctx, dbgen.New(db), own)
		if err != nil {
			return nil, err
		}
		for _, id := range own {
			node := stored[id]
			node.ID, node.Tags = id, append(node.Tags, cache.LocalTag(id))
			nodes = append(nodes, node)
		}
	}
	return nodes, nil
}

func (s Shop) load(ctx context.Context, q *dbgen.Queries, ids []string) (map[string]cache.Local, error) {
	rows, err := q.LocalDocuments(ctx, dbgen.LocalDocumentsParams{Ids: ids, Country: s.Country, Locale: s.Locale, Priced: s.Priced, Hides: s.Hides})
	if err != nil {
		return nil, err
	}
	wordings, err := s.wordings(ctx, q, rows)
	if err != nil {
		return nil, err
	}
	nodes := make(map[string]cache.Local, len(rows))
	for _, row := range rows {
		node := cache.Local{Tags: s.tagsOf(row)}
		if data, shown := s.document(row, wordings[row.Product]); shown {
			node.Document = cache.Document{Type: row.Type, Source: row.Source, Scope: row.Scope, Data: data, Digest: row.Digest}
			if !bytes.Equal(data, row.Data) {
				digest := md5.Sum(data) //nolint:gosec // as at the import
				node.Digest = hex.EncodeToString(digest[:])
			}
		}
		nodes[row.ID] = node
	}
	return nodes, nil
}

// tagsOf names what a node depends on besides itself and its own overlays.
func (s Shop) tagsOf(row dbgen.LocalDocumentsRow) (tags []cache.Tag) {
	if row.Type == model.ShopifyVariant {
		tags = append(tags, cache.LocalTag(row.Product))
	}
	// Products and variants name other products only in their metafields.
	refers := func(document []byte) bool { return bytes.Contains(document, []byte(`"references": [{`)) }
	if s.MayLackProducts() && (row.Product == "" || refers(row.Data) || refers(row.Translation)) {
		tags = append(tags, cache.UnsoldTag())
	}
	if s.Priced && len(row.HiddenRefs) > 0 {
		// One of them may only be waiting for its prices.
		tags = append(tags, cache.TypeTag(model.ShopifyPrices))
	}
	return tags
}

// wordings returns the translated options of the products of the variants among the rows.
func (s Shop) wordings(ctx context.Context, q *dbgen.Queries, rows []dbgen.LocalDocumentsRow) (map[string]wording, error) {
	var products []string
	for _, row := range rows {
		if row.Type == model.ShopifyVariant && s.Locale != "" && !row.Hidden {
			products = append(products, row.Product)
		}
	}
	wordings := make(map[string]wording)
	if products == nil {
		return wordings, nil
	}
	found, err := q.OptionWordings(ctx, dbgen.OptionWordingsParams{Ids: products, Country: s.Country, Locale: s.Locale})
	for _, row := range found {
		wordings[row.ID] = readWording(row.Wording)
	}
	return wordings, err
}
