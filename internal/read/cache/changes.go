package cache

import (
	"hash/maphash"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/model"
)

// slotCount is large enough that two tags rarely share a slot. When they do, a change to one also invalidates the entries of the other.
const slotCount = 1 << 19

// Tag names something that a result depends on.
type Tag struct {
	kind     tagKind
	nodeType string
	value    string
}

type tagKind uint8

const (
	tagNode tagKind = iota
	tagType
	tagHandle
	tagSKU
	tagRef
	tagLink
	tagLocal
	tagUnsold
	// tagMemo only keeps the keys of memoized results apart from the others.
	tagMemo
)

// NodeTag changes when the node is created, edited or deleted.
func NodeTag(id string) Tag { return Tag{kind: tagNode, value: id} }

// TypeTag changes with every node of the type.
func TypeTag(nodeType string) Tag { return Tag{kind: tagType, nodeType: nodeType} }

// LocalTag changes with a shop's node and with its overlays, and for a file with the nodes that refer to it.
func LocalTag(id string) Tag { return Tag{kind: tagLocal, value: id} }

// UnsoldTag changes when a product may have left a country: with every exclusion, and when a product's prices are deleted.
func UnsoldTag() Tag { return Tag{kind: tagUnsold} }

// AnyTag changes with every node.
func AnyTag() Tag { return TypeTag("") }

// changeTable holds, for each hashed tag, the number of its latest change. A change evicts nothing: readers ignore an entry that is older than
// one of its tags. That needs no lock, and it also covers an entry that was being loaded while the change committed.
type changeTable struct {
	// generation identifies the table. Entries store this number instead of a pointer, which would keep an old table in memory.
	generation uint32
	slots      []atomic.Int64
	// since is the version after which every change is noted. A pinned reader may move it back by
	// reading the log. outOfReach is a version that the log was found not to reach.
	since      atomic.Int64
	reaching   sync.Mutex
	outOfReach int64
}

func (c *Cache) hash(tag Tag) uint64 {
	if tag.kind == tagNode {
		return maphash.String(c.seed, tag.value)
	}
	return maphash.Comparable(c.seed, tag)
}

func (c *Cache) slot(tag Tag) uint32 { return slotOf(c.hash(tag)) }

func slotOf(hash uint64) uint32 { return uint32(hash % slotCount) }

func (c *Cache) note(table *changeTable, change dbgen.ChangedKeysRow) {
	touch := func(tag Tag) {
		slot := &table.slots[c.slot(tag)]
		for noted := slot.Load(); noted < change.Seq && !slot.CompareAndSwap(noted, change.Seq); {
			noted = slot.Load()
		}
	}
	touch(AnyTag())
	touch(TypeTag(change.Type))
	touch(NodeTag(change.ID))
	if model.IsOverlay(change.Type) {
		touch(LocalTag(model.OverlayOwner(change.ID)))
	} else if model.IsShopifyType(change.Type) {
		touch(LocalTag(change.ID))
	}
	if change.Type == model.ShopifyExclusion || change.Type == model.ShopifyPrices && change.Deleted {
		touch(UnsoldTag())
	}
	if change.Handle != nil {
		touch(Tag{tagHandle, change.Type, *change.Handle})
	}
	if change.Sku != nil {
		touch(Tag{tagSKU, change.Type, *change.Sku})
	}
	for _, key := range change.Links {
		touch(Tag{kind: tagLink, value: key})
	}
	for _, target := range change.Refs {
		touch(Tag{tagRef, change.Type, target})
		if strings.Contains(target, ":"+model.ShopifyFile+":") {
			touch(LocalTag(target))
		}
	}
}

// Footprint records what a result was computed from, and at which version.
type Footprint struct {
	generation uint32
	seq        int64
	slots      []uint32
}

// Size returns the bytes that the footprint takes.
func (f Footprint) Size() int { return 4 * cap(f.slots) }

// Holds reports whether a result with this footprint is right at the moment,
// be that earlier or later than the result.
func (f Footprint) Holds(at Moment) bool {
	if at.changes == nil || at.changes.generation != f.generation {
		return false
	}
	// At the same version nothing can have changed. Skipping the slots saves a likely CPU cache miss for each.
	if f.seq == at.Version.Seq {
		return true
	}
	earlier := min(f.seq, at.Version.Seq)
	for _, slot := range f.slots {
		if at.changes.slots[slot].Load() > earlier {
			return false
		}
	}
	return true
}
