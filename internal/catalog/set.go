package catalog

import (
	"maps"
	"slices"
)

type set[T comparable] map[T]struct{}

func setOf[T comparable](items ...T) set[T] {
	s := make(set[T], len(items))
	s.add(items...)
	return s
}

func (s set[T]) add(items ...T) {
	for _, item := range items {
		s[item] = struct{}{}
	}
}

func (s set[T]) has(item T) bool {
	_, found := s[item]
	return found
}

// without returns the items that other lacks.
func (s set[T]) without(other set[T]) []T {
	var rest []T
	for item := range s {
		if !other.has(item) {
			rest = append(rest, item)
		}
	}
	return rest
}

func sortedKeys[K ~string, V any](m map[K]V) []K { return slices.Sorted(maps.Keys(m)) }

// uncached returns the names that cache lacks, as query arguments.
func uncached[K ~string, V any](names set[K], cache map[K]V) []string {
	var missing []string
	for name := range names {
		if _, cached := cache[name]; !cached {
			missing = append(missing, string(name))
		}
	}
	return missing
}

func convert[To, From ~string](names []From) []To {
	converted := make([]To, len(names))
	for i, name := range names {
		converted[i] = To(name)
	}
	return converted
}
