package shopsim

import (
	"cmp"
	"reflect"
	"slices"
)

// Collections returns every collection, hidden ones included, in order of id.
func (s *Shop) Collections() []*Collection {
	s.mu.Lock()
	defer s.mu.Unlock()
	return mapped(s.catalog.collections, (*Collection).clone)
}

// CreateCollection adds a collection and returns it as stored.
func (s *Shop) CreateCollection(collection Collection, options ...EditOption) *Collection {
	e := s.beginEdit(options)
	defer e.end()
	return e.createCollection(collection.clone()).clone()
}

// UpdateCollection changes a collection. Its own fields and rule move updatedAt
// and send collections/update. Its members, their order and its metafields only
// send the webhook, and its publication does neither. The change function must
// not call the shop.
func (s *Shop) UpdateCollection(id ID, change func(*Collection), options ...EditOption) error {
	e := s.beginEdit(options)
	defer e.end()
	return e.updateCollection(id, change)
}

// DeleteCollection removes a collection.
func (s *Shop) DeleteCollection(id ID, options ...EditOption) error {
	e := s.beginEdit(options)
	defer e.end()
	return e.deleteCollection(id)
}

func (e *edit) createCollection(collection *Collection) *Collection {
	collection.ID, collection.UpdatedAt = e.nextID(), e.at
	e.completeCollection(&Collection{}, collection)
	e.settleMetafields(owner{"Collection", collection.ID}, nil, &collection.Metafields)
	write(e.Shop, (*catalog).setCollection, collection.ID, nil, collection)
	e.trace("create", collection.GID())
	e.announce("collections/create", func() record { return collectionPayload(collection) })
	return collection
}

func (e *edit) updateCollection(id ID, change func(*Collection)) error {
	old := e.catalog.collections.get(id)
	if old == nil {
		return notFound("collection", id)
	}
	collection := old.clone()
	change(collection)
	collection = collection.clone() // The caller may still hold what it put in.
	collection.ID = id
	e.completeCollection(old, collection)

	announced := e.settleMetafields(owner{"Collection", collection.ID}, old.Metafields, &collection.Metafields) || !slices.Equal(old.Products, collection.Products)
	if !sameCollectionFields(old, collection) {
		e.touch(&collection.UpdatedAt)
		announced = true
	}
	write(e.Shop, (*catalog).setCollection, id, old, collection)
	if announced {
		e.announce("collections/update", func() record { return collectionPayload(collection) })
	}
	return nil
}

func (e *edit) deleteCollection(id ID) error {
	old := e.catalog.collections.get(id)
	if old == nil {
		return notFound("collection", id)
	}
	delete(e.handles, handleKey("Collection", old.Handle))
	write(e.Shop, (*catalog).setCollection, id, old, nil)
	e.trace("destroy", old.GID())
	e.announce("collections/delete", func() record {
		return record{"id": id, "admin_graphql_api_id": old.GID(), "published_scope": "web"}
	})
	return nil
}

func (e *edit) completeCollection(old, collection *Collection) {
	collection.SortOrder = cmp.Or(collection.SortOrder, "MANUAL")
	collection.Handle = e.claimHandle("Collection", collection.ID, old.Handle, cmp.Or(collection.Handle, slug(collection.Title)))
	collection.Products = distinct(collection.Products)
}

func distinct[T comparable](items []T) []T {
	seen := make(map[T]bool, len(items))
	return filter(items, func(item T) bool {
		repeated := seen[item]
		seen[item] = true
		return !repeated
	})
}

func sameCollectionFields(a, b *Collection) bool {
	return a.Handle == b.Handle && a.Title == b.Title && a.DescriptionHTML == b.DescriptionHTML &&
		a.SEO == b.SEO && a.SortOrder == b.SortOrder && a.Rule == b.Rule && reflect.DeepEqual(a.Image, b.Image)
}
