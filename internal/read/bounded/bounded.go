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

type sized interface{ bytes() int }

type store interface {
	GetIfPresent(hash uint64) (sized, bool)
	Set(hash uint64, value sized) (sized, bool)
}

//go:noinline
func newStore(maxBytes int64) store {
	return otter.Must(&otter.Options[uint64, sized]{
		MaximumWeight: uint64(maxBytes),
		Weigher:       func(_ uint64, value sized) uint32 { return uint32(min(value.bytes(), math.MaxUint32)) },
	})
}

// Cache drops its least useful values when it is full.
type Cache[K comparable, V any] struct {
	seed  maphash.Seed
	store store
}

// item keeps its key, since two keys may share a hash.
type item[K comparable, V any] struct {
	key   K
	value V
	size  int
}

func (i *item[K, V]) bytes() int { return i.size }

// New returns an empty cache.
func New[K comparable, V any](maxBytes int64) *Cache[K, V] {
	return &Cache[K, V]{seed: maphash.MakeSeed(), store: newStore(maxBytes)}
}

// Get returns the value kept for key.
func (c *Cache[K, V]) Get(key K) (value V, found bool) {
	kept, _ := c.store.GetIfPresent(maphash.Comparable(c.seed, key))
	if kept, ok := kept.(*item[K, V]); ok && kept.key == key {
		return kept.value, true
	}
	return value, false
}

// Set keeps a value that takes size bytes with its key.
func (c *Cache[K, V]) Set(key K, value V, size int) {
	c.store.Set(maphash.Comparable(c.seed, key), &item[K, V]{key: key, value: value, size: size})
}
