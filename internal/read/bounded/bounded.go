// Package bounded keeps what reads hold in memory within limits in bytes.
//
// It instantiates otter once, out of its importers' sight: otherwise every package that can reach a cache compiles
// all of otter again.
package bounded

import (
	"hash/maphash"
	"math"

	"github.com/maypok86/otter/v2"
)

// Overhead is what a Table takes for each value: a node, a place in the map, and counters of use.
const Overhead = 100

// Sized is a value that knows how many bytes it takes, Overhead included.
type Sized interface{ Bytes() int }

// Table drops its least useful values when it is full. Two keys may share a hash, so a value must keep its key.
type Table interface {
	GetIfPresent(hash uint64) (Sized, bool)
	Set(hash uint64, value Sized) (Sized, bool)
	InvalidateAll()
	WeightedSize() uint64
}

// NewTable returns an empty table.
//
//go:noinline
func NewTable(maxBytes int64) Table {
	return otter.Must(&otter.Options[uint64, Sized]{
		MaximumWeight: uint64(maxBytes),
		Weigher:       func(_ uint64, value Sized) uint32 { return uint32(min(value.Bytes(), math.MaxUint32)) },
	})
}

// Cache is a Table with keys.
type Cache[K comparable, V any] struct {
	seed  maphash.Seed
	table Table
}

type item[K comparable, V any] struct {
	key   K
	value V
	size  int
}

func (i *item[K, V]) Bytes() int { return i.size }

// New returns an empty cache.
func New[K comparable, V any](maxBytes int64) *Cache[K, V] {
	return &Cache[K, V]{seed: maphash.MakeSeed(), table: NewTable(maxBytes)}
}

// Get returns the value kept for key.
func (c *Cache[K, V]) Get(key K) (value V, found bool) {
	kept, _ := c.table.GetIfPresent(maphash.Comparable(c.seed, key))
	if kept, ok := kept.(*item[K, V]); ok && kept.key == key {
		return kept.value, true
	}
	return value, false
}

// Set keeps a value that takes size bytes with its key.
func (c *Cache[K, V]) Set(key K, value V, size int) {
	c.table.Set(maphash.Comparable(c.seed, key), &item[K, V]{key: key, value: value, size: size})
}
