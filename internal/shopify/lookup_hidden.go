package shopify

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/udl-go/udl/internal/model/shopdoc"
	"github.com/udl-go/udl/internal/shopify/shopql"
	"github.com/udl-go/udl/internal/source"
)

// confirmDelisted removes the products that are hidden or gone, at a point each, and has the rest read whole.
func (l *lookup) confirmDelisted(ctx context.Context) error {
	ids := l.ids(kindDelisted)
	if !l.storefront() {
		read := newAnswers[listed]()
		if err := read.read(ctx, l.session, l.queries.ProductVisibilitiesByID(), ids, shopql.MaxPage); err != nil {
			return err
		}
		ids = slices.DeleteFunc(ids, func(id string) bool {
			found := read.found[id]
			hidden := read.failed[id] == nil && (found == nil || !l.stores(l.productPublished(found.visibility)))
			if hidden {
				l.add(absent(id))
			}
			return hidden
		})
	}
	for _, id := range ids {
		l.ask(keyOf(id))
	}
	return nil
}

// removePrivateMetafields rewrites stored documents, so that a metafield on every product goes without a request.
func (l *lookup) removePrivateMetafields(ctx context.Context) error {
	ids := l.ids(kindPrivate)
	if len(ids) == 0 {
		return nil
	}
	saved, err := l.mirror.Values(ctx, []string{statePublic})
	if err != nil {
		return err
	}
	stored, err := l.storedWithVariants(ctx, l.mirror, ids)
	if err != nil {
		return err
	}
	public := decodeNames(saved[statePublic])
	for _, id := range ids {
		entity, edited, err := l.withoutPrivate(stored, id, public)
		if err != nil {
			return err
		}
		if edited {
			l.add(entity)
		} else {
			l.ask(keyOf(id))
		}
	}
	return nil
}

// withoutPrivate reports false for an entity that the mirror cannot supply, which must then be read whole.
func (c *Connector) withoutPrivate(stored documents, id string, public publicNames) (entity source.Entity, edited bool, err error) {
	if keyOf(id).Kind == kindCollection {
		var collection shopdoc.Collection
		if edited = json.Unmarshal(stored[id], &collection) == nil && collection.ShopifyID == id; edited {
			collection.Metafields = public.keep(shopql.OfCollection, collection.Metafields)
			entity, err = c.encodeCollection(&collection)
		}
		return entity, edited, err
	}
	product := decodeProduct(stored, id)
	if product == nil {
		return entity, false, nil
	}
	product.Metafields = public.keep(shopql.OfProduct, product.Metafields)
	for i := range product.variants {
		product.variants[i].Metafields = public.keep(shopql.OfVariant, product.variants[i].Metafields)
	}
	entity, err = c.encodeProduct(&product.Product, product.variants)
	return entity, true, err
}

func (p publicNames) keep(owner shopql.Owner, metafields []shopdoc.Metafield) []shopdoc.Metafield {
	return slices.DeleteFunc(metafields, func(each shopdoc.Metafield) bool { return !p.has(owner, each.Namespace, each.Key) })
}
