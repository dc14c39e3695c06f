package cache

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/model"
)

// manyRefs is the number of targets from which scanning a type beats probing the index.
const manyRefs = 200

// Key is an indexed way to find nodes.
type Key tagKind

const (
	// Handle is a document's handle, or else its urlPath, or else its urlKey.
	Handle = Key(tagHandle)
	// SKU is a document's sku.
	SKU = Key(tagSKU)
	// Ref is the id of a node that the document refers to.
	Ref = Key(tagRef)
	// Link is a key in node_links. It names its own type, so Find takes none with it.
	Link = Key(tagLink)
)

func (v *View) loadKeys(ctx context.Context, nodeType string, key Key, values []string) error {
	if err := v.giveWay(ctx); err != nil {
		return err
	}
	var found map[string][]string
	err := v.query(ctx, func(db dbgen.DBTX) (err error) {
		found, err = findByKey(ctx, dbgen.New(db), nodeType, key, values)
		return err
	})
	if err != nil {
		return fmt.Errorf("look up %s nodes: %w", nodeType, err)
	}

	v.countTrip(ctx, classOf(tagKind(key), nodeType, values[0]), keySize)

	before := len(v.peekedSlots)
	for _, value := range values {
		slices.SortFunc(found[value], model.CompareIDs)
		found[value] = slices.Compact(found[value])
		v.peekedSlots = v.appendKeySlots(v.peekedSlots, Tag{tagKind(key), nodeType, value}, found[value])
	}
	if err := v.confirm(ctx, v.peekedSlots[before:]); err != nil {
		return err
	}
	for _, value := range values {
		tag := Tag{tagKind(key), nodeType, value}
		name := tag.name()
		v.heldKeys[tag] = held[[]string]{value: found[value], loaded: true}
		v.put(v.cache.hash(tag), name+strings.Join(found[value], separator), len(name), v.appendKeySlots(nil, tag, found[value]), nil)
	}
	return nil
}

func (v *View) keptKey(tag Tag) (ids []string, found bool) {
	name, hash := tag.name(), v.cache.hash(tag)
	if kept := v.get(name, hash); kept != nil {
		ids = splitIDs(kept.content())
		if slots := v.appendKeySlots(v.peekedSlots, tag, ids); v.holds(kept, slots[len(v.peekedSlots):]) {
			v.peekedSlots = slots
			return ids, true
		}
	}
	if kept := v.getPinned(name, hash); kept != nil {
		return splitIDs(kept.content()), true
	}
	return nil, false
}

// appendKeySlots adds what the ids that have a key depend on.
func (v *View) appendKeySlots(slots []uint32, tag Tag, ids []string) []uint32 {
	slots = append(slots, v.cache.slot(tag))
	// A changed link setting moves keys without changing their nodes.
	if tag.kind == tagLink {
		slots = append(slots, v.cache.slot(TypeTag(model.ProfileType)))
	}
	// The result also depends on each node that it found. So if one of them loses the key, the
	// result is invalidated even after the log has purged that loss.
	for _, id := range ids {
		slots = append(slots, v.cache.slot(NodeTag(id)))
	}
	return slots
}

func findByKey(ctx context.Context, q *dbgen.Queries, nodeType string, key Key, values []string) (map[string][]string, error) {
	params := dbgen.NodesByRefParams{Keys: values, NodeType: nodeType}
	switch {
	case key == Handle:
		return groupByValue(q.NodesByHandle(ctx, dbgen.NodesByHandleParams(params)))
	case key == SKU:
		return groupByValue(q.NodesBySKU(ctx, dbgen.NodesBySKUParams(params)))
	case key == Link:
		return groupByValue(q.NodesByLink(ctx, values))
	case len(values) < manyRefs:
		return groupByValue(q.NodesByRef(ctx, params))
	default:
		return groupByValue(q.NodesByManyRefs(ctx, dbgen.NodesByManyRefsParams{Keys: values, NodeType: nodeType}))
	}
}

type keyedID = struct{ Value, ID string }

func groupByValue[Row ~keyedID](rows []Row, err error) (map[string][]string, error) {
	groups := make(map[string][]string)
	for _, row := range rows {
		match := keyedID(row)
		groups[match.Value] = append(groups[match.Value], match.ID)
	}
	return groups, err
}

// SizeOf returns the bytes that a list of strings takes.
func SizeOf(texts []string) int {
	const header = 16
	size := header * cap(texts)
	for _, text := range texts {
		size += allocated(len(text))
	}
	return size
}
