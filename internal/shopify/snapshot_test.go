package shopify_test

import (
	"cmp"
	"encoding/json"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/shopify/shopdoc"
	"github.com/udl-go/udl/internal/shopify/shopsim"
)

// requireFaithful compares the mirror with what the simulator, on its own, says that the channel shows.
func (d database) requireFaithful(options ...gocmp.Option) {
	d.t.Helper()
	d.requireSnapshot(d.shop.Expect(shopsim.Headless), options...)
}

func (d database) requireSnapshot(want shopsim.Snapshot, options ...gocmp.Option) {
	d.t.Helper()
	options = append(options, cmpopts.AcyclicTransformer("asStored", asStored), gocmp.FilterPath(notMetafields, cmpopts.EquateEmpty()))
	if difference := gocmp.Diff(want, d.snapshot(), options...); difference != "" {
		d.t.Fatalf("the mirror differs from the shop (-shop +mirror):\n%s", difference)
	}
	require.Empty(d.t, d.texts(`SELECT ref FROM nodes, unnest(refs) ref EXCEPT SELECT id FROM nodes`), "references to nothing")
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

func (d database) snapshot() shopsim.Snapshot {
	return shopsim.Snapshot{
		Products:    project(d, shopdoc.TypeProduct, expectedProduct),
		Variants:    project(d, shopdoc.TypeVariant, expectedVariant),
		Collections: project(d, shopdoc.TypeCollection, expectedCollection),
		Files: project(d, shopdoc.TypeFile, func(f shopdoc.File) (string, shopsim.ExpectedFile) {
			return f.ShopifyID, shopsim.ExpectedFile{URL: orZero(f.URL), Alt: orZero(f.Alt)}
		}),
	}
}

func project[Document, Expected any](d database, nodeType string, convert func(Document) (string, Expected)) map[string]Expected {
	projected := map[string]Expected{}
	for _, text := range d.texts(`SELECT data::text FROM nodes WHERE type = $1`, nodeType) {
		var stored Document
		require.NoError(d.t, json.Unmarshal([]byte(text), &stored))
		gid, expected := convert(stored)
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
