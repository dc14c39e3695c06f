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
		read := newAnswers[visibility]()
		if err := read.read(ctx, l.session, l.queries.ProductVisibilitiesByID(), ids, shopql.MaxPage); err != nil {
			return err
		}
		ids = slices.DeleteFunc(ids, func(id string) bool {
			found := read.found[id]
			hidden := read.failed[id] == nil && (found == nil || !l.stores(l.productPublished(*found)))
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
		var collection shopdoc.Collection
		switch kind := keyOf(id).Kind; {
		case public == nil:
			l.ask(keyOf(id))
		case kind == kindCollection && json.Unmarshal(stored[id], &collection) == nil:
			collection.Metafields = public.keep(shopql.OfCollection, collection.Metafields)
			err = l.addUnlessFailed(l.encodeCollection(&collection))
		default:
			err = l.rewriteProduct(id, decodeProduct(stored, id), public.keepInProduct)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// rewriteProduct adds a stored product after an edit. One that is not there to edit is read whole.
func (l *lookup) rewriteProduct(id string, stored *storedProduct, edit func(*storedProduct)) error {
	if stored == nil {
		l.ask(keyOf(id))
		return nil
	}
	edit(stored)
	nodes, err := l.productNodes(&stored.Product, stored.variants)
	return l.addUnlessFailed(source.Entity{Key: keyOf(id), Nodes: nodes}, err)
}

func (p publicNames) keepInProduct(stored *storedProduct) {
	stored.Metafields = p.keep(shopql.OfProduct, stored.Metafields)
	for i := range stored.variants {
		stored.variants[i].Metafields = p.keep(shopql.OfVariant, stored.variants[i].Metafields)
	}
}

func (p publicNames) keep(owner shopql.Owner, metafields []shopdoc.Metafield) []shopdoc.Metafield {
	return slices.DeleteFunc(metafields, func(each shopdoc.Metafield) bool { return !p.has(owner, each.Namespace, each.Key) })
}
