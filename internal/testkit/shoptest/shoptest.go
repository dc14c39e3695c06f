// Package shoptest compares a mirror with what the simulated shop, on its own, says that a channel shows.
package shoptest

import (
	"cmp"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/shopdoc"
	"github.com/udl-go/udl/internal/sim/shopsim"
)

// Diff describes how a mirror differs from the shop (-shop +mirror). It is empty if they are equal.
func Diff(shop, mirror shopsim.Snapshot, options ...gocmp.Option) string {
	options = append(options, cmpopts.AcyclicTransformer("asStored", asStored), gocmp.FilterPath(notMetafields, cmpopts.EquateEmpty()))
	return gocmp.Diff(shop, mirror, options...)
}

func notMetafields(path gocmp.Path) bool { return path.Last().String() != ".Metafields" }

// asStored ignores the order of metafields, and drops a reference that is left with no target.
func asStored(metafields []shopsim.ExpectedMetafield) map[string]shopsim.ExpectedMetafield {
	byName := map[string]shopsim.ExpectedMetafield{}
	for _, each := range metafields {
		if each.Value != "" || len(each.References) > 0 {
			byName[each.Namespace+"."+each.Key] = each
		}
	}
	return byName
}

// Stored reads a source's nodes into the form of the shop's expectations.
func Stored(t testing.TB, db dbgen.DBTX, source string) shopsim.Snapshot {
	t.Helper()
	return shopsim.Snapshot{
		Products:    project(t, db, source, model.ShopifyProduct, expectedProduct),
		Variants:    project(t, db, source, model.ShopifyVariant, expectedVariant),
		Collections: project(t, db, source, model.ShopifyCollection, expectedCollection),
		Files: project(t, db, source, model.ShopifyFile, func(f shopdoc.File) (string, shopsim.ExpectedFile) {
			return f.ShopifyID, shopsim.ExpectedFile{URL: orZero(f.URL), Alt: orZero(f.Alt)}
		}),
	}
}

func project[Document, Expected any](t testing.TB, db dbgen.DBTX, source, nodeType string, convert func(Document) (string, Expected)) map[string]Expected {
	t.Helper()
	rows, err := db.Query(t.Context(), `SELECT data FROM nodes WHERE source = $1 AND type = $2`, source, nodeType)
	require.NoError(t, err)
	documents, err := pgx.CollectRows(rows, pgx.RowTo[Document])
	require.NoError(t, err)
	projected := map[string]Expected{}
	for _, document := range documents {
		gid, expected := convert(document)
		projected[gid] = expected
	}
	return projected
}

func orZero[T any](pointer *T) T { return *cmp.Or(pointer, new(T)) }

func gids(refs []shopdoc.Ref) (ids []string) {
	for _, ref := range refs {
		ids = append(ids, ref.ShopifyID)
	}
	return ids
}

func expectedProduct(p shopdoc.Product) (string, shopsim.ExpectedProduct) {
	expected := shopsim.ExpectedProduct{
		Handle: p.Handle, Title: p.Title, DescriptionHTML: p.DescriptionHTML, Vendor: p.Vendor, ProductType: p.ProductType,
		Tags: p.Tags, Listed: p.Listed == nil, AvailableForSale: p.AvailableForSale,
		MinPrice: orZero(p.PriceRange).MinVariantPrice.Amount, MaxPrice: orZero(p.PriceRange).MaxVariantPrice.Amount,
		Variants: gids(p.Variants), Media: gids(p.Media), Metafields: expectedMetafields(p.Metafields),
	}
	for _, image := range p.Images {
		expected.Images = append(expected.Images, image.URL)
	}
	return p.ShopifyID, expected
}

func expectedVariant(v shopdoc.Variant) (string, shopsim.ExpectedVariant) {
	expected := shopsim.ExpectedVariant{
		Product: v.Product.ShopifyID, Title: v.Title, SKU: orZero(v.SKU),
		Price: v.Price.Amount, CompareAtPrice: orZero(v.CompareAtPrice).Amount,
		AvailableForSale: v.AvailableForSale, Quantity: int(orZero(v.InventoryQuantity)), Stock: map[string]int{},
		Image: orZero(v.Image).URL, Metafields: expectedMetafields(v.Metafields),
	}
	for _, level := range v.InventoryLevels {
		expected.Stock[level.Location.ShopifyID] = int(level.Available)
	}
	return v.ShopifyID, expected
}

func expectedCollection(c shopdoc.Collection) (string, shopsim.ExpectedCollection) {
	return c.ShopifyID, shopsim.ExpectedCollection{
		Handle: c.Handle, Title: c.Title, DescriptionHTML: c.DescriptionHTML,
		Products: gids(c.Products), Metafields: expectedMetafields(c.Metafields),
	}
}

func expectedMetafields(metafields []shopdoc.Metafield) (expected []shopsim.ExpectedMetafield) {
	for _, m := range metafields {
		each := shopsim.ExpectedMetafield{Namespace: m.Namespace, Key: m.Key, Type: m.Type, References: gids(m.References)}
		if len(m.References) == 0 {
			each.Value = m.Value
		}
		expected = append(expected, each)
	}
	return expected
}
