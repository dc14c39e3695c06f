package cache

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/model"
)

const (
	// loadChunk is the most nodes that one load takes before others get a turn.
	loadChunk = 4000
	// loadPiece is the most documents in one query. Two pieces at most wait to be packed.
	loadPiece = 500
	// bulkLoad is the number of missing nodes from which loads take turns.
	bulkLoad = 300
)

// Document is a stored node.
type Document = dbgen.NodeDocumentsRow

// Packer appends what is kept of a document to out. It appends at least one byte, also for a document that it cannot read.
type Packer func(out []byte, document Document) []byte

func (v *View) keptNode(id string, hash uint64) (packed string, found bool) {
	kept := v.get(id, hash)
	if kept == nil || !v.holds(kept, []uint32{slotOf(hash)}) {
		if kept = v.getPinned(id, hash); kept == nil {
			return "", false
		}
	}
	return kept.content(), true
}

// keepNode takes the id followed by the packed document.
func (v *View) keepNode(id, text string) {
	v.heldNodes[id] = held[string]{value: text[len(id):], loaded: true}
	hash := v.cache.hash(NodeTag(id))
	v.put(hash, text, len(id), []uint32{slotOf(hash)}, nil)
}

func (v *View) loadNodes(ctx context.Context, ids []string) error {
	if len(ids) >= bulkLoad && !v.readsAhead {
		if err := v.cache.bulk.Acquire(ctx, 1); err != nil {
			return err
		}
		defer v.cache.bulk.Release(1)
	} else if err := v.giveWay(ctx); err != nil {
		return err
	}
	ids, err := v.loadLocal(ctx, ids)
	if err != nil {
		return err
	}
	// The load that this one waited for may have done its work.
	ids = slices.DeleteFunc(ids, func(id string) bool {
		packed, found := v.keptNode(id, v.cache.hash(NodeTag(id)))
		if found {
			v.heldNodes[id] = held[string]{value: packed, loaded: true}
		}
		return found
	})
	if err := v.fetchInPieces(ctx, ids); err != nil {
		return err
	}
	return v.keepAbsent(ctx, slices.DeleteFunc(ids, func(id string) bool { return v.heldNodes[id].loaded }))
}

// fetchInPieces packs one piece while Postgres sends the next.
func (v *View) fetchInPieces(ctx context.Context, ids []string) error {
	var packing sync.WaitGroup
	defer packing.Wait()
	var scratch []byte
	for piece := range slices.Chunk(ids, loadPiece) {
		documents, err := v.fetch(ctx, piece)
		if err != nil {
			return err
		}
		keep := func() {
			for _, document := range documents {
				scratch = v.cache.pack(append(scratch[:0], document.ID...), document)
				v.keepNode(document.ID, string(scratch))
			}
			if len(documents) > 0 {
				v.countTrip(ctx, classOf(tagNode, documents[0].Type, ""), len(scratch))
			}
		}
		packing.Wait()
		if len(piece) == loadPiece {
			packing.Go(keep)
		} else {
			keep()
		}
	}
	return nil
}

func (v *View) fetch(ctx context.Context, ids []string) (documents []Document, err error) {
	err = v.query(ctx, func(db dbgen.DBTX) (err error) {
		documents, err = dbgen.New(db).NodeDocuments(ctx, ids)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("read nodes: %w", err)
	}
	// A row's own number shows whether it is as it was at the view's version.
	if slices.ContainsFunc(documents, func(document Document) bool { return document.Seq > v.at.Version.Seq }) {
		return nil, v.race()
	}
	return documents, nil
}

func (v *View) keepAbsent(ctx context.Context, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	slots := make([]uint32, len(ids))
	for i, id := range ids {
		slots[i] = v.cache.slot(NodeTag(id))
	}
	if err := v.confirm(ctx, slots); err != nil {
		return err
	}
	for _, id := range ids {
		v.keepNode(id, strings.Clone(id))
	}
	return nil
}

// unstorable reports text that Postgres would refuse, and so no node can have.
func unstorable(text string) bool { return model.CleanText(text) != text }
