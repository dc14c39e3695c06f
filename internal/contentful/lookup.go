package contentful

import (
	"context"
	"slices"

	"github.com/udl-go/udl/internal/source"
)

const (
	// A longer delta commits in parts, which bounds the memory and the time under the lock.
	pagesPerLookup = 20
	idsPerRequest  = 50
)

// Delta implements source.Puller.
func (s *Source) Delta(ctx context.Context, mirror source.Mirror) (source.Changes, error) {
	state, err := mirror.Values(ctx, []string{stateToken})
	if err != nil {
		return source.Changes{}, err
	}
	if state[stateToken] == "" {
		return source.Changes{NeedsFull: true}, nil
	}
	return source.Changes{Marks: []source.Hint{{Key: streamKey()}}}, nil
}

// Lookup reads any entries and assets among the keys by id, and then the stream.
func (s *Source) Lookup(ctx context.Context, mirror source.Mirror, keys []source.Key) (source.Changes, error) {
	state, err := mirror.Values(ctx, []string{stateToken, stateModel})
	if err != nil {
		return source.Changes{}, err
	}
	items, err := s.readByID(ctx, keys)
	if err != nil {
		return source.Changes{}, err
	}
	// The stream has no nodes. Answering it as unchanged gets it read again
	// shortly, which covers a CDN that lags its webhook.
	changes := source.Changes{Entities: []source.Entity{{Key: streamKey()}}, State: map[string]string{}}
	if token := state[stateToken]; token != "" {
		delta, err := s.readDelta(ctx, token)
		if err != nil && !isRefusal(err) {
			return source.Changes{}, err
		}
		// A refused token is dropped, so that only this look-up asks for the full sync.
		changes.NeedsFull = err != nil
		changes.State[stateToken] = delta.token
		if delta.more {
			changes.Marks = []source.Hint{{Key: streamKey()}}
		}
		items = append(items, delta.items...)
	}

	// The content model is read last, so that it is at least as new as every item.
	m, err := s.readModel(ctx)
	if err != nil {
		return source.Changes{}, err
	}
	if saved := state[stateModel]; saved != "" && saved != m.fingerprint() {
		changes.NeedsFull = true
		changes.State[stateModel] = m.fingerprint()
	}
	content, err := s.entities(m, items)
	if err != nil {
		return source.Changes{}, err
	}
	types, err := m.entities()
	if err != nil {
		return source.Changes{}, err
	}
	storedTypes, err := mirror.Keys(ctx, kindContentType)
	if err != nil {
		return source.Changes{}, err
	}
	changes.Entities = slices.Concat(changes.Entities, content, types, m.removedTypes(slices.Concat(storedTypes, keys)))
	changes.Warnings = s.warnings(m)
	return changes, nil
}

// readDelta joins the next pages of the stream into one.
func (s *Source) readDelta(ctx context.Context, token string) (syncPage, error) {
	delta := syncPage{token: token, more: true}
	for pages := 0; delta.more && pages < pagesPerLookup; pages++ {
		page, err := s.client.continueSync(ctx, delta.token)
		if err != nil {
			return syncPage{}, err
		}
		delta = syncPage{items: append(delta.items, page.items...), token: page.token, more: page.more}
	}
	return delta, nil
}

// readByID returns an item for each entry and asset among keys: a deletion if it is not published.
func (s *Source) readByID(ctx context.Context, keys []source.Key) ([]item, error) {
	var items []item
	for _, kind := range []string{kindEntry, kindAsset} {
		var ids []string
		for _, key := range keys {
			if key.Kind == kind {
				ids = append(ids, key.ID)
			}
		}
		for batch := range slices.Chunk(ids, idsPerRequest) {
			found, err := s.client.itemsByID(ctx, kind, batch)
			if err != nil {
				return nil, err
			}
			items = append(items, found...)
			for _, id := range batch {
				if !slices.ContainsFunc(found, func(it item) bool { return it.Sys.ID == id }) {
					var deletion item
					deletion.Sys.Type, deletion.Sys.ID = "Deleted"+kind, id
					items = append(items, deletion)
				}
			}
		}
	}
	return items, nil
}

// removedTypes confirms as gone the content types among keys that the model lacks.
func (m *contentModel) removedTypes(keys []source.Key) []source.Entity {
	var removed []source.Entity
	for _, key := range keys {
		if _, exists := m.types[key.ID]; key.Kind == kindContentType && !exists {
			removed = append(removed, source.Entity{Key: key})
		}
	}
	return removed
}
