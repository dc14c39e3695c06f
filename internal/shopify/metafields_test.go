package shopify_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/sim/shopsim"
)

// annotatedShop has custom.margin and custom.care on a product, a variant and a collection.
func annotatedShop(t *testing.T) (*shopsim.Shop, *shopsim.Product, *shopsim.Collection) {
	shop := newShop(t)
	both := []shopsim.Metafield{{Key: "margin", Value: "secret"}, {Key: "care", Value: "Wash cold"}}
	variants := sizes(2)
	variants[1].Metafields = both
	product := shop.CreateProduct(shopsim.Product{Title: "Shirt", Options: []string{"Size"}, Variants: variants, Metafields: both})
	return shop, product, shop.CreateCollection(shopsim.Collection{Title: "All", Products: []shopsim.ID{product.ID}, Metafields: both})
}

// withoutSweep leaves a poll what it would have on a shop too large for one sweep.
func withoutSweep(shop *shopsim.Shop) {
	shop.Fail(shopsim.Fault{Code: "BAD_REQUEST", Times: shopsim.Forever, Match: func(r shopsim.Request) bool {
		return strings.HasSuffix(r.Operation, "Outlines")
	}})
}

func TestOnePollFollowsAChangeOfAMetafieldsAccess(t *testing.T) {
	t.Parallel()
	for name, access := range map[string]shopsim.Access{"made private": shopsim.Private, "definition deleted": shopsim.Undefined} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			shop, _, _ := annotatedShop(t)
			m := atRest(t, shop)
			withoutSweep(shop)

			require.NoError(t, shop.SetMetafieldAccess("custom.margin", access))
			m.delta()
			assert.NotContains(t, strings.Join(m.documents(), ""), "secret")
			assert.Empty(t, shop.Requests("nodes"), "removing it needs no look-up")
			m.requireFaithful()

			require.NoError(t, shop.SetMetafieldAccess("custom.margin", shopsim.Public))
			m.delta()
			m.requireFaithful()
		})
	}
}

func TestAnExportThatPredatesAMetafieldsPrivacyDoesNotKeepIt(t *testing.T) {
	t.Parallel()
	shop, _, _ := annotatedShop(t)
	shop.Advance(overlapAndMore)
	// The dates are read when the exports are complete.
	shop.BeforeReply(func(r shopsim.Request) {
		if r.Operation == "ChannelDates" {
			assert.NoError(t, shop.SetMetafieldAccess("custom.margin", shopsim.Private))
		}
	})
	m := synced(t, shop)
	withoutSweep(shop)

	m.delta()

	m.requireFaithful()
}

func TestTheSweepFindsSilentMetafieldEdits(t *testing.T) {
	t.Parallel()
	for name, start := range map[string]func(*testing.T, *shopsim.Shop) mirror{
		"admin":      func(t *testing.T, shop *shopsim.Shop) mirror { return startAdmin(t, shop) },
		"storefront": storefrontMirror,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			shop, product, collection := annotatedShop(t)
			manual := shop.CreateFile(shopsim.File{Kind: shopsim.GenericFile})
			shop.CreateProduct(shopsim.Product{Title: "Drill", Metafields: []shopsim.Metafield{{Key: "manual", Type: "file_reference", Value: manual.GID()}}})
			shop.Advance(overlapAndMore)
			m := start(t, shop).ready()
			m.delta()
			require.Zero(t, shop.Reads(product.GID())+shop.Reads(collection.GID()))

			for _, edit := range []func() error{
				func() error {
					return shop.UpdateVariant(product.Variants[1].ID, func(v *shopsim.Variant) { v.Metafields[1].Value = "Dry clean" })
				},
				func() error {
					return shop.UpdateVariant(product.Variants[1].ID, func(v *shopsim.Variant) { v.Metafields = v.Metafields[1:] })
				},
				func() error {
					return shop.UpdateProduct(product.ID, func(p *shopsim.Product) { p.Metafields[1].Value = "Hand wash" })
				},
				func() error {
					return shop.UpdateCollection(collection.ID, func(c *shopsim.Collection) { c.Metafields[1].Value = "Iron" }, shopsim.Untraced)
				},
				func() error { return shop.DeleteFile(manual.ID) },
			} {
				require.NoError(t, edit())
				m.delta()
				m.requireFaithful(cmpopts.IgnoreFields(shopsim.ExpectedVariant{}, "Stock"))
			}
		})
	}
}
