package shopsim

import (
	"slices"

	"github.com/udl-go/udl/internal/sim/shopsim/executor"
)

// storefrontResolvers holds the fields that the Admin API lacks or shapes
// differently. The others hide things by way of the view's channel.
func storefrontResolvers() resolvers {
	return resolvers{
		"QueryRoot.product":         byIDOrHandle("Product"),
		"QueryRoot.collection":      byIDOrHandle("Collection"),
		"QueryRoot.paymentSettings": root(func(v *view, _ args) any { return v.shopRecord()["paymentSettings"] }),

		"Product.priceRange":    with(productPriceRange),
		"Product.images":        with(func(v *view, p *Product, _ args) any { return executor.Slice(v.pictures(p.Media...)) }),
		"Product.featuredImage": with(func(v *view, p *Product, _ args) any { return v.firstPicture(p.Media...) }),
		"Product.media": with(func(v *view, p *Product, _ args) any {
			return executor.Slice(filter(v.media(p.Media...), func(f *File) bool { return !f.Processing }))
		}),
		"Product.availableForSale": with(func(v *view, p *Product, _ args) any {
			return slices.ContainsFunc(p.variantsOn(v.channel), (*Variant).AvailableForSale)
		}),

		"ProductVariant.price":               homePrice(func(o offer) string { return o.price }),
		"ProductVariant.compareAtPrice":      homePrice(func(o offer) string { return o.compareAtPrice }),
		"ProductVariant.unitPrice":           homePrice(func(o offer) string { return o.unitPrice }),
		"ProductVariant.requiresShipping":    from(func(v *Variant) bool { return !v.NoShipping }),
		"ProductVariant.weight":              from(func(v *Variant) int { return v.Grams }),
		"ProductVariant.weightUnit":          constant("GRAMS"),
		"ProductVariant.quantityAvailable":   from((*Variant).Quantity),
		"ProductVariant.currentlyNotInStock": from(func(v *Variant) bool { return v.SellsWhenOutOfStock && v.Quantity() <= 0 }),
		// Unlike in the Admin API, a variant with no image shows its product's.
		"ProductVariant.image": with(func(v *view, variant *Variant, _ args) any {
			return v.firstPicture(append([]ID{variant.Image}, v.products.get(variant.ProductID).Media...)...)
		}),

		"HasMetafields.metafields": with(func(v *view, owner any, a args) any {
			return mapped(a.List("identifiers"), func(name any) any { return namedMetafield(v, owner, executor.Input(name)) })
		}),
		"Media.previewImage":       from((*File).preview),
		"GenericFile.previewImage": from((*File).preview),
	}
}

// homePrice answers a buyer who names no country.
func homePrice(pick func(offer) string) executor.Resolver {
	return with(func(v *view, variant *Variant, _ args) any {
		priced := v.shownOffer(BackupCountry, variant)
		return moneyIn(pick(priced), priced.currency)
	})
}

func byIDOrHandle(typename string) executor.Resolver {
	lookUpByID := byID(typename)
	return root(func(v *view, a args) any {
		if a.String("id") != "" {
			return lookUpByID(v, record{}, a)
		}
		return v.node(gid(typename, v.shop.handles[handleKey(typename, a.String("handle"))]))
	})
}

func (c *catalog) pictures(ids ...ID) []*picture {
	images := filter(c.media(ids...), func(f *File) bool { return f.Kind == MediaImage && !f.Processing })
	return mapped(images, func(f *File) *picture { return &picture{f.preview().Image, "ProductImage", f.ID} })
}

func (c *catalog) firstPicture(ids ...ID) *picture {
	return first(c.pictures(ids...), func(*picture) bool { return true })
}
