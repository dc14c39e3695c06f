package bounded

import (
	"sync"
	"sync/atomic"
	"unsafe"
)

// Table keeps values by the hash of their key, and drops those that were not read lately when it is full.
// Two keys may share a hash, so a value must keep its key. Reads take no lock, and may miss a value that is being moved.
//
// It stands beside Cache for the nodes, which are read ten thousand at a time. Here a look-up is one read of memory that
// depends on no other, so the CPU overlaps many, and a value costs under a third of what it does in a Cache.
type Table[V any] struct {
	maxBytes int64
	sizeOf   func(*V) int
	slots    atomic.Pointer[[]slot[V]]
	bytes    atomic.Int64

	mu    sync.Mutex
	count int
	// hand is where the search for a value to drop goes on.
	hand int
}

// slot holds a value in the first free place from that of its hash on.
type slot[V any] struct {
	// mark is the hash with the bit taken set, and the bit read set if the value was read since the hand last passed.
	mark  atomic.Uint64
	value atomic.Pointer[V]
}

const (
	read, taken = 1, 2
	firstSlots  = 1 << 10
	slotBytes   = int64(unsafe.Sizeof(slot[int]{}))
	// handStep is odd, so the hand visits every slot. Going from each to the next would pile the values up ahead of it.
	handStep = 0x9E3779B1
)

// NewTable returns an empty table. sizeOf gives the bytes of a value.
func NewTable[V any](maxBytes int64, sizeOf func(*V) int) *Table[V] {
	t := &Table[V]{maxBytes: maxBytes, sizeOf: sizeOf}
	t.Clear()
	return t
}

// Clear drops everything.
func (t *Table[V]) Clear() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.slots.Store(new(make([]slot[V], firstSlots)))
	t.bytes.Store(firstSlots * slotBytes)
	t.count = 0
}

// Bytes returns what the values and the table itself take.
func (t *Table[V]) Bytes() int64 { return t.bytes.Load() }

func home(mark uint64, slots int) int { return int(mark>>32) & (slots - 1) }

// find returns the slot with the hash, or else the free one where it belongs.
func find[V any](slots []slot[V], hash uint64) (s *slot[V], mark uint64) {
	for i := home(hash, len(slots)); ; i = (i + 1) & (len(slots) - 1) {
		if mark = slots[i].mark.Load(); mark == 0 || mark|read == hash|taken|read {
			return &slots[i], mark
		}
	}
}

// Get returns nil if there is no value with the hash.
func (t *Table[V]) Get(hash uint64) *V {
	s, mark := find(*t.slots.Load(), hash)
	if mark != 0 && mark&read == 0 {
		s.mark.CompareAndSwap(mark, mark|read)
	}
	return s.value.Load()
}

// Prefetch starts bringing the place of a hash into the CPU's cache.
func (t *Table[V]) Prefetch(hash uint64) {
	slots := *t.slots.Load()
	slots[home(hash, len(slots))].mark.Load()
}

// Set keeps a value, unless it would take over half of the bytes.
func (t *Table[V]) Set(hash uint64, value *V) {
	size := int64(t.sizeOf(value))
	if size > t.maxBytes/2 {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.count >= len(*t.slots.Load())*7/8 {
		t.grow()
	}
	slots := *t.slots.Load()
	s, mark := find(slots, hash)
	if replaced := s.value.Swap(value); mark != 0 {
		size -= int64(t.sizeOf(replaced))
	} else {
		s.mark.Store(hash&^read | taken)
		t.count++
	}
	for t.bytes.Add(size); t.bytes.Load() > t.maxBytes && t.count > 0; {
		t.hand = (t.hand + handStep) & (len(slots) - 1)
		if mark := slots[t.hand].mark.And(^uint64(read)); mark != 0 && mark&read == 0 {
			t.remove(slots, t.hand)
		}
	}
}

func (t *Table[V]) grow() {
	old := *t.slots.Load()
	slots := make([]slot[V], 2*len(old))
	for i := range old {
		if mark := old[i].mark.Load(); mark != 0 {
			s, _ := find(slots, mark)
			s.mark.Store(mark)
			s.value.Store(old[i].value.Load())
		}
	}
	t.slots.Store(&slots)
	t.bytes.Add(int64(len(old)) * slotBytes)
}

// remove closes the gap with the later values that belong at or before it, so that no search ends too early.
func (t *Table[V]) remove(slots []slot[V], gap int) {
	t.bytes.Add(-int64(t.sizeOf(slots[gap].value.Load())))
	t.count--
	mask := len(slots) - 1
	for next := (gap + 1) & mask; slots[next].mark.Load() != 0; next = (next + 1) & mask {
		if mark := slots[next].mark.Load(); (next-home(mark, len(slots)))&mask >= (next-gap)&mask {
			slots[gap].value.Store(slots[next].value.Load())
			slots[gap].mark.Store(mark)
			gap = next
		}
	}
	slots[gap].mark.Store(0)
	slots[gap].value.Store(nil)
}
