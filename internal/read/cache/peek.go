package cache

import (
	"context"
	"slices"
)

// A reader peeks at what it needs, goes on without whatever is not in memory, loads all of that in a few trips,
// and starts again. From its first miss on, the view itself holds every node that it returns. So each attempt gets
// further than the last, even if the cache is too small to keep the nodes.

type held[T any] struct {
	value  T
	loaded bool
}

// Peek returns a packed node, which is empty if there is no such node. If it is not known yet, LoadMissed will load it.
func (v *View) Peek(id string) (packed string, known bool) {
	if node, holds := v.heldNodes[id]; holds {
		return node.value, node.loaded
	}
	hash := v.cache.hash(NodeTag(id))
	if v.throughLens(id) {
		packed, known = v.keptLocal(id, hash)
	} else {
		v.peekedSlots = append(v.peekedSlots, slotOf(hash))
		packed, known = v.keptNode(id, hash)
	}
	switch {
	case known:
		v.hits++
	case unstorable(id):
		return "", true
	default:
		v.startHolding()
		v.missedNodes = append(v.missedNodes, id)
	}
	if v.heldNodes != nil {
		v.heldNodes[id] = held[string]{packed, known}
	}
	return packed, known
}

// PeekKey is Peek for the ids of a type's nodes that have a value as their key, in every source and scope.
// The list must not be modified.
func (v *View) PeekKey(nodeType string, key Key, value string) (ids []string, known bool) {
	tag := Tag{tagKind(key), nodeType, value}
	if list, holds := v.heldKeys[tag]; holds {
		return list.value, list.loaded
	}
	if ids, known = v.keptKey(tag); known {
		v.hits++
	} else if unstorable(value) {
		return nil, true
	} else {
		v.startHolding()
		class := Tag{kind: tag.kind, nodeType: nodeType}
		v.missedKeys[class] = append(v.missedKeys[class], value)
	}
	if v.heldKeys != nil {
		v.heldKeys[tag] = held[[]string]{ids, known}
	}
	return ids, known
}

func (v *View) startHolding() {
	if v.heldNodes == nil {
		v.heldNodes, v.heldKeys, v.missedKeys = map[string]held[string]{}, map[Tag]held[[]string]{}, map[Tag][]string{}
	}
}

// Held counts the nodes that the view holds or is about to load.
func (v *View) Held() int { return len(v.heldNodes) }

// LoadMissed loads all that peeks did not find.
func (v *View) LoadMissed(ctx context.Context) error {
	ids := v.missedNodes
	v.missedNodes = nil
	v.cache.misses.Add(int64(len(ids)))
	for chunk := range slices.Chunk(ids, loadChunk) {
		if err := v.loadNodes(ctx, chunk); err != nil {
			return err
		}
	}
	for class, values := range v.missedKeys {
		delete(v.missedKeys, class)
		v.cache.misses.Add(int64(len(values)))
		if err := v.loadKeys(ctx, class.nodeType, Key(class.kind), values); err != nil {
			return err
		}
	}
	return nil
}

// Nodes peeks at each id, and loads what is missing at once.
func (v *View) Nodes(ctx context.Context, ids []string) ([]string, error) {
	return loadEach(ctx, v, ids, v.Peek)
}

// Find peeks at each value of a key, and loads what is missing at once.
func (v *View) Find(ctx context.Context, nodeType string, key Key, values []string) ([][]string, error) {
	return loadEach(ctx, v, values, func(value string) ([]string, bool) { return v.PeekKey(nodeType, key, value) })
}

func loadEach[T any](ctx context.Context, v *View, names []string, peek func(string) (T, bool)) ([]T, error) {
	results := make([]T, len(names))
	var missed []int
	for i, name := range names {
		var known bool
		if results[i], known = peek(name); !known {
			missed = append(missed, i)
		}
	}
	if len(missed) == 0 {
		return results, nil
	}
	if err := v.LoadMissed(ctx); err != nil {
		return nil, err
	}
	for _, i := range missed {
		results[i], _ = peek(names[i])
	}
	return results, nil
}
