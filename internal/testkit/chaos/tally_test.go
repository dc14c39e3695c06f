package chaos_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// tally holds the figures of a run.
type tally struct {
	mu      sync.Mutex
	counts  map[string]int
	slowest map[string]time.Duration
}

func newTally() *tally {
	return &tally{counts: map[string]int{}, slowest: map[string]time.Duration{}}
}

func (f *tally) add(name string, count int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.counts[name] += count
}

func (f *tally) count(name string) int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.counts[name]
}

func (f *tally) time(name string, started time.Time) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.slowest[name] = max(f.slowest[name], time.Since(started))
}

func (f *tally) print(t *testing.T, started time.Time) {
	t.Helper()
	f.mu.Lock()
	defer f.mu.Unlock()
	var table strings.Builder
	for _, name := range slices.Sorted(maps.Keys(f.counts)) {
		fmt.Fprintf(&table, "%8d  %s\n", f.counts[name], name)
	}
	for _, name := range slices.Sorted(maps.Keys(f.slowest)) {
		fmt.Fprintf(&table, "%8s  slowest %s\n", f.slowest[name].Round(time.Millisecond), name)
	}
	t.Logf("seed %d, %s\n%s", *seed, time.Since(started).Round(time.Second), &table)
}
