package shopify

import (
	"context"
	"maps"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/udl-go/udl/internal/shopify/api"
	"github.com/udl-go/udl/internal/source"
)

// lookup answers one batch of keys.
type lookup struct {
	harvest
	mirror source.Mirror
	// asked holds the gids to read, by kind. Earlier stages add to it for later ones.
	asked    map[string]map[string]bool
	products []*product
	// memberPages counts the pages of members that were read.
	memberPages int
}

// Lookup reads the present state of the keys.
func (c *Connector) Lookup(ctx context.Context, mirror source.Mirror, keys []source.Key) (source.Changes, error) {
	opened, err := c.resume(ctx, mirror)
	if err != nil {
		return source.Changes{}, err
	}
	batch := &lookup{harvest: newHarvest(opened), mirror: mirror, asked: map[string]map[string]bool{}}
	for _, key := range keys {
		batch.accept(key)
	}
	err = batch.run(ctx)
	for _, failure := range append(slices.Collect(maps.Values(batch.changes.Failed)), err) {
		// A scope was taken away, so the next look-up must ask for less.
		if api.HasCode(failure, api.CodeAccessDenied) {
			c.lastOpened.Store(nil)
		}
	}
	if err != nil {
		return source.Changes{}, err
	}
	return batch.changes, nil
}

func (l *lookup) accept(key source.Key) {
	switch {
	case !gidPattern.MatchString(key.ID):
		// Only a hand edit stores an entity that Shopify cannot have.
		l.add(source.Entity{Key: key})
	case key.Kind == kindDelisted || key.Kind == kindPrivate || key.Kind == kindMembers:
		l.ask(key)
		l.changes.Aliases[key] = keyOf(key.ID)
	case l.mayRead(key.Kind) || key.Kind == kindFile:
		l.ask(key)
	}
}

func (l *lookup) ask(key source.Key) {
	if l.asked[key.Kind] == nil {
		l.asked[key.Kind] = map[string]bool{}
	}
	l.asked[key.Kind][key.ID] = true
}

func (l *lookup) answerWith(key source.Key, productID string) {
	l.ask(keyOf(productID))
	l.changes.Aliases[key] = keyOf(productID)
}

func (l *lookup) ids(kind string) []string { return slices.Sorted(maps.Keys(l.asked[kind])) }

func (l *lookup) run(ctx context.Context) error {
	err := runStages(ctx,
		// Of two answers for one entity the later wins, so edits of stored documents come before reads.
		l.lookUpStock, l.removePrivateMetafields, l.confirmDelisted,
		l.findOwners, l.lookUpFiles, l.lookUpLocations, l.lookUpProducts, l.lookUpCollections, l.lookUpContent,
		l.fetchNewFiles, l.markSharers, l.compareWithStored, l.addOverlays)
	if err != nil {
		return err
	}
	for key, answer := range l.changes.Aliases {
		if err := l.changes.Failed[answer]; err != nil {
			l.changes.Failed[key] = err
		}
	}
	return nil
}

type ofProduct struct {
	Product identified
}

// findOwners turns variants and inventory items into their products.
func (l *lookup) findOwners(ctx context.Context) error {
	ids := append(l.ids(kindVariant), l.ids(kindItem)...)
	read := newAnswers[struct {
		ofProduct
		Variants connection[ofProduct]
	}]()
	if err := read.read(ctx, l.session, l.queries.OwnersByID(), ids, idsPerRead); err != nil {
		return err
	}
	for _, id := range ids {
		switch found := read.found[id]; {
		case read.failed[id] != nil:
			l.changes.Failed[keyOf(id)] = read.failed[id]
		case found != nil:
			for _, owner := range append(found.Variants.Nodes, found.ofProduct) {
				if owner.Product.ID != "" {
					l.answerWith(keyOf(id), owner.Product.ID)
				}
			}
		case keyOf(id).Kind == kindVariant:
			// Only the mirror still knows where a deleted variant was.
			stored, err := l.documents(ctx, []string{id})
			if err != nil {
				return err
			}
			if owner := gjson.GetBytes(stored[id], "product.shopifyId").Str; gidPattern.MatchString(owner) {
				l.answerWith(keyOf(id), owner)
			}
		}
	}
	return nil
}

func (l *lookup) documents(ctx context.Context, gids []string) (map[string][]byte, error) {
	return l.storedDocuments(ctx, l.mirror, gids)
}

// settle records the answer for each id: its entity, its absence or its failure.
func settle[T any](l *lookup, ids []string, read answers[T], add func(*T) error) {
	for _, id := range ids {
		err := read.failed[id]
		if found := read.found[id]; found != nil {
			err = add(found)
		} else if err == nil {
			l.add(absent(id))
		}
		if err != nil {
			l.changes.Failed[keyOf(id)] = err
		}
	}
}

func (l *lookup) lookUpProducts(ctx context.Context) error {
	ids := l.ids(kindProduct)
	read, err := l.readProducts(ctx, ids)
	if err == nil && l.storefront() {
		err = l.dropUnlisted(ctx, read)
	}
	if err != nil {
		return err
	}
	settle(l, ids, read, func(found *product) error {
		l.products = append(l.products, found)
		return l.productAndLocations(found)
	})
	return nil
}

func (l *lookup) lookUpLocations(ctx context.Context) error {
	ids := l.ids(kindLocation)
	read := newAnswers[location]()
	if err := read.read(ctx, l.session, l.queries.LocationsByID(), ids, idsPerRead); err != nil {
		return err
	}
	settle(l, ids, read, func(found *location) error { return l.location(*found) })

	gone := slices.DeleteFunc(ids, func(id string) bool { return read.found[id] != nil || read.failed[id] != nil })
	stocked, err := l.referrers(ctx, gone, kindProduct)
	for _, id := range stocked {
		l.sweep(keyOf(id))
	}
	return err
}

// referrers returns the gids of the stored entities of one kind that name any of gids.
func (l *lookup) referrers(ctx context.Context, gids []string, kind string) ([]string, error) {
	if len(gids) == 0 {
		return []string{}, nil
	}
	referrers, err := l.mirror.Referrers(ctx, l.nodeIDs(gids))
	distinct := map[string]bool{}
	for _, keys := range referrers {
		for _, key := range keys {
			if key.Kind == kind {
				distinct[key.ID] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(distinct)), err
}
