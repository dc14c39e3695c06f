package cache

import (
	"strings"

	"github.com/udl-go/udl/internal/read/bounded"
)

// entry is a node, the ids that have a key, or a memoized result. It is small, because there may be millions.
type entry struct {
	// text is the entry's name and then its content: a packed node, which is empty if there is none, or ids joined by separator.
	text       string
	seq        int64
	generation uint32
	nameLength uint32
	// memo is set for a memoized result, and for a node that was read through a lens.
	memo *memo
}

type memo struct {
	value any
	slots []uint32
	size  int
}

// separator is in no id or key, since Postgres stores no NUL.
const separator = "\x00"

func (e *entry) content() string { return e.text[e.nameLength:] }

func (e *entry) bytes() int {
	const entrySize, memoSize = 48, 48
	if e.memo == nil {
		return entrySize + allocated(len(e.text))
	}
	return entrySize + allocated(len(e.text)) + memoSize + e.memo.size + 4*cap(e.memo.slots)
}

// allocated is the memory that Go takes for this many bytes: it rounds up, by a twentieth on average.
func allocated(size int) int { return size + size/20 + 4 }

func newTable(maxBytes int64) *bounded.Table[entry] {
	if maxBytes == 0 {
		return nil
	}
	return bounded.NewTable(maxBytes, (*entry).bytes)
}

// get returns the entry that is kept under a name, however old it is.
func (v *View) get(name string, hash uint64) *entry {
	if v.cache.entries == nil {
		return nil
	}
	if kept := v.cache.entries.Get(hash); kept != nil && kept.text[:kept.nameLength] == name {
		return kept
	}
	return nil
}

// holds reports whether an entry that depends on these slots is right for the view.
func (v *View) holds(kept *entry, slots []uint32) bool {
	return Footprint{generation: kept.generation, seq: kept.seq, slots: slots}.Holds(v.at)
}

// put keeps an entry. text must not be a substring of a larger string, or the cache would keep all of that in memory.
func (v *View) put(hash uint64, text string, nameLength int, slots []uint32, result *memo) {
	if v.cache.entries == nil {
		return
	}
	kept := &entry{text: text, seq: v.at.Version.Seq, nameLength: uint32(nameLength), memo: result}
	switch {
	case v.at.IsPinned() && !v.at.footprint(slots).Holds(*v.cache.latest.Load()):
		v.cache.entries.Set(v.pinnedHash(hash), kept)
	case v.at.changes != nil:
		kept.generation = v.at.changes.generation
		v.cache.entries.Set(hash, kept)
	}
}

// name gives each tag a unique text. A node's tag is named by its id, and the names of other tags start in a way that no id can.
func (t Tag) name() string {
	return separator + string(rune('0'+t.kind)) + t.nodeType + separator + t.value
}

func splitIDs(joined string) []string {
	if joined == "" {
		return nil
	}
	return strings.Split(joined, separator)
}

// PrefetchSize is how many nodes a CPU can usefully wait for at once.
const PrefetchSize = 32

// Prefetch brings the first bytes of up to PrefetchSize nodes into the CPU's cache, a step at a time for all of them. Peeked at one by
// one, each would wait for memory three times, and that is most of what a long list costs.
func (v *View) Prefetch(ids []string, bytes int) {
	table := v.cache.entries
	if table == nil {
		return
	}
	var hashes [PrefetchSize]uint64
	var entries [PrefetchSize]*entry
	var texts [PrefetchSize]string
	for i, id := range ids {
		if hashes[i] = v.cache.hash(NodeTag(id)); v.throughLens(id) {
			hashes[i] ^= v.lensHash
		}
	}
	for _, hash := range hashes[:len(ids)] {
		table.Prefetch(hash)
	}
	for i := range ids {
		entries[i] = table.Get(hashes[i])
	}
	for i, kept := range entries[:len(ids)] {
		if kept != nil {
			texts[i] = kept.text
		}
	}
	const cacheLine = 64
	var sum byte
	for offset := 0; offset < bytes; offset += cacheLine {
		for _, text := range texts[:len(ids)] {
			if offset < len(text) {
				sum += text[offset]
			}
		}
	}
	v.prefetched = sum
}
