package cache

import (
	"context"
	"fmt"
	"hash/maphash"
	"slices"

	"github.com/udl-go/udl/internal/dbgen"
)

// Lens changes how some nodes look, such as by applying a country's prices or a language's words. The changed nodes
// are packed and cached like any others, so a warm read through a lens costs nothing extra.
type Lens interface {
	// Name is equal only for lenses that show the same.
	Name() string
	Covers(id string) bool
	// Load returns one Local for each of the ids, all of which it covers.
	Load(ctx context.Context, db dbgen.DBTX, ids []string) ([]Local, error)
}

// Local is a node as a lens shows it.
type Local struct {
	// Document has only its ID if the node is not stored or not shown.
	Document
	// Tags cover all that it was made from.
	Tags []Tag
}

// Use makes the view read through a lens, which may be nil. Call it before any node is read.
func (v *View) Use(lens Lens) {
	if v.lens = lens; lens != nil {
		v.lensHash = maphash.String(v.cache.seed, lens.Name())
	}
}

func (v *View) throughLens(id string) bool { return v.lens != nil && v.lens.Covers(id) }

// keptLocal takes the hash of the stored node.
func (v *View) keptLocal(id string, hash uint64) (packed string, found bool) {
	hash ^= v.lensHash
	kept := v.get(id, hash)
	if kept == nil || kept.memo == nil || !v.holds(kept, kept.memo.slots) {
		kept = v.getPinned(id, hash)
	}
	if kept == nil || kept.memo == nil {
		return "", false
	}
	v.peekedSlots = append(v.peekedSlots, kept.memo.slots...)
	return kept.content(), true
}

// loadLocal loads the nodes that the lens covers, and returns the others.
func (v *View) loadLocal(ctx context.Context, ids []string) (others []string, err error) {
	if v.lens == nil {
		return ids, nil
	}
	var missing []string
	for _, id := range ids {
		if !v.lens.Covers(id) {
			others = append(others, id)
		} else if packed, found := v.keptLocal(id, v.cache.hash(NodeTag(id))); found {
			v.heldNodes[id] = held[string]{value: packed, loaded: true}
		} else {
			missing = append(missing, id)
		}
	}
	for piece := range slices.Chunk(missing, loadPiece) {
		if err := v.fetchLocal(ctx, piece); err != nil {
			return nil, err
		}
	}
	return others, nil
}

func (v *View) fetchLocal(ctx context.Context, ids []string) error {
	var nodes []Local
	err := v.query(ctx, func(db dbgen.DBTX) (err error) {
		nodes, err = v.lens.Load(ctx, db, ids)
		return err
	})
	if err != nil {
		return fmt.Errorf("read nodes in context: %w", err)
	}
	before, slots := len(v.peekedSlots), make([][]uint32, len(nodes))
	for i, node := range nodes {
		for _, tag := range node.Tags {
			slots[i] = append(slots[i], v.cache.slot(tag))
		}
		v.peekedSlots = append(v.peekedSlots, slots[i]...)
	}
	// Row numbers cannot show every concurrent change, because a deleted overlay leaves no row. So the version is checked again.
	if err := v.confirm(ctx, v.peekedSlots[before:]); err != nil {
		return err
	}
	var scratch []byte
	counted := false
	for i, node := range nodes {
		if scratch = append(scratch[:0], node.ID...); node.Data != nil {
			scratch = v.cache.pack(scratch, node.Document)
		}
		text := string(scratch)
		v.heldNodes[node.ID] = held[string]{value: text[len(node.ID):], loaded: true}
		v.put(v.cache.hash(NodeTag(node.ID))^v.lensHash, text, len(node.ID), slots[i], &memo{slots: slots[i]})
		if node.Data != nil && !counted {
			counted = true
			v.countTrip(ctx, entryClass{kind: tagNode, nodeType: node.Type, subject: node.Type, lens: v.lens.Name()}, len(text))
		}
	}
	return nil
}
