package cache

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/model"
)

const (
	// loadChunk is the most nodes that one load takes before others get a turn.
	loadChunk = 4000
	// loadPiece is the most documents in one query. Two pieces at most wait to be decoded.
	loadPiece = 1000
	// bulkLoad is the number of missing nodes from which loads take turns.
	bulkLoad = 300
)

// Document is a stored node.
type Document = dbgen.NodeDocumentsRow

// Decoder turns a document into the value that is kept and shared between
// requests. It never returns nil; a document that it cannot read is a value too.
type Decoder func(Document) any

// Nodes returns the decoded node for each id, and nil where there is none.
func (v *View) Nodes(ctx context.Context, ids []string) ([]any, error) {
	nodes := make([]any, len(ids))
	slots := make([]uint32, len(ids))
	var missing []int
	for i, id := range ids {
		if kept, found := v.get(NodeTag(id)); found {
			nodes[i], slots[i] = kept.value, kept.footprint.slots[0]
		} else {
			missing, slots[i] = append(missing, i), v.cache.slot(NodeTag(id))
		}
	}
	v.depend(slots)
	v.cache.hits.Add(int64(len(ids) - len(missing)))
	if len(missing) == 0 {
		return nodes, nil
	}
	v.cache.misses.Add(int64(len(missing)))

	for chunk := range slices.Chunk(missing, loadChunk) {
		wanted := make([]string, len(chunk))
		for i, position := range chunk {
			wanted[i] = ids[position]
		}
		loaded, err := v.loadNodes(ctx, wanted)
		if err != nil {
			return nil, err
		}
		for _, position := range chunk {
			nodes[position] = loaded[ids[position]]
		}
	}
	return nodes, nil
}

func (v *View) loadNodes(ctx context.Context, ids []string) (map[string]any, error) {
	loaded := make(map[string]any, len(ids))
	if len(ids) >= bulkLoad {
		if err := v.cache.bulk.Acquire(ctx, 1); err != nil {
			return nil, err
		}
		defer v.cache.bulk.Release(1)
		ids = slices.DeleteFunc(ids, func(id string) bool {
			kept, found := v.get(NodeTag(id))
			if found {
				loaded[id] = kept.value
			}
			return found
		})
	} else if err := v.giveWay(ctx); err != nil {
		return nil, err
	}
	ids = slices.DeleteFunc(ids, unstorable)
	if len(ids) == 0 {
		return loaded, nil
	}

	if err := v.fetchInPieces(ctx, ids, loaded); err != nil {
		return nil, err
	}
	absent := slices.DeleteFunc(ids, func(id string) bool { return loaded[id] != nil })
	return loaded, v.keepAbsent(ctx, absent)
}

// fetchInPieces decodes one piece while Postgres sends the next.
func (v *View) fetchInPieces(ctx context.Context, ids []string, loaded map[string]any) error {
	var decoding sync.WaitGroup
	defer decoding.Wait()
	for piece := range slices.Chunk(ids, loadPiece) {
		documents, err := v.fetch(ctx, piece)
		if err != nil {
			return err
		}
		keep := func() {
			for _, document := range documents {
				loaded[document.ID] = v.keepNode(document)
			}
		}
		decoding.Wait()
		if len(piece) == loadPiece {
			decoding.Go(keep)
		} else {
			keep()
		}
	}
	return nil
}

func (v *View) fetch(ctx context.Context, ids []string) (documents []Document, err error) {
	err = v.query(func(db dbgen.DBTX) (err error) {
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
	if len(documents) > 0 {
		v.countTrip(ctx, classOf(tagNode, documents[0].Type, ""), decodedSize(documents[0]))
	}
	return documents, nil
}

func (v *View) keepNode(document Document) any {
	node, tag := v.cache.decode(document), NodeTag(document.ID)
	v.put(tag, node, decodedSize(document), []uint32{v.cache.slot(tag)})
	return node
}

// decodedSize is about the room of the document's text, and a struct besides.
func decodedSize(document Document) int {
	const structSize = 300
	return len(document.Data) + structSize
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
	for i, id := range ids {
		v.put(NodeTag(id), nil, 0, []uint32{slots[i]})
	}
	return nil
}

// unstorable reports text that Postgres would refuse, and so no node can have.
func unstorable(text string) bool { return model.CleanText(text) != text }
