package project

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/udl-go/udl/internal/read/packed"
)

// entityBytes is about what the entities form adds for each node: its key twice, and its place in the table.
const entityBytes = 300

// In the entities form each key carries a number for its field and arguments, between two bytes that JSON never holds.
// Two selections of one node can then be compared and merged by their text alone. The marks are dropped at the end.
const (
	markStart, markEnd = "\x01", "\x02"
	// leafMark says that the value is opaque, whatever JSON it holds.
	leafMark = "."
)

// entityTable holds each node once, in the order of first completion. A nil table does nothing.
type entityTable struct {
	// nulled numbers the values that an error replaces with null. Nothing inside them becomes an entity.
	nulled []int
	muted  int

	meanings map[string]int
	prefixes map[*step]string
	byKey    map[string]*entity
	ordered  []*entity
	bytes    int
}

type entity struct {
	quotedKey string
	object    packed.JSON
}

func (t *entityTable) restart() *entityTable {
	if t == nil {
		return nil
	}
	slices.Sort(t.nulled)
	return &entityTable{nulled: t.nulled, meanings: map[string]int{}, prefixes: map[*step]string{}, byKey: map[string]*entity{}}
}

// size counts the table twice, since it is copied into the response at the end.
func (t *entityTable) size() int {
	if t == nil {
		return 0
	}
	return 2 * t.bytes
}

func (t *entityTable) enter(value int) {
	if t != nil && t.isNulled(value) {
		t.muted++
	}
}

func (t *entityTable) leave(value int) {
	if t != nil && t.isNulled(value) {
		t.muted--
	}
}

func (t *entityTable) isNulled(value int) bool {
	_, nulled := slices.BinarySearch(t.nulled, value)
	return nulled
}

func (t *entityTable) markedPrefix(s *step, variables map[string]any) string {
	prefix, known := t.prefixes[s]
	if !known {
		meaning := meaningOf(s.source, variables)
		if _, numbered := t.meanings[meaning]; !numbered {
			t.meanings[meaning] = len(t.meanings)
		}
		mark := strconv.Itoa(t.meanings[meaning])
		if len(s.branches) == 0 {
			mark += leafMark
		}
		prefix = strings.TrimSuffix(s.prefix, `":`) + markStart + mark + markEnd + `":`
		t.prefixes[s] = prefix
	}
	return prefix
}

// move replaces the object at the end of out with a reference, unless it conflicts with what the entity has so far.
func (t *entityTable) move(out *output, start int, key string) {
	if t.muted > 0 || out.uncollected > 0 {
		return
	}
	known, written := t.byKey[key], out.bytes[start:]
	if known == nil {
		// A string always encodes.
		quoted, _ := json.Marshal(key)
		known = &entity{quotedKey: string(quoted), object: packed.JSON(written)}
		t.byKey[key], t.ordered, t.bytes = known, append(t.ordered, known), t.bytes+len(key)+len(written)
	} else if string(known.object) != string(written) {
		both, agree := union(nil, known.object, packed.JSON(written))
		if !agree {
			return
		}
		known.object, t.bytes = packed.JSON(both), t.bytes+len(both)-len(known.object)
	}
	out.rewind(start)
	out.write(`{"$ref":`)
	out.write(known.quotedKey)
	out.write("}")
}

// union appends a with what only b has. It reports whether each key that both have means and holds the same.
func union(out []byte, a, b packed.JSON) (both []byte, agree bool) {
	switch {
	case a.IsObject() && b.IsObject():
		return unionOfObjects(out, a, b)
	case a.IsList() && b.IsList() && a != b:
		left, right := slices.Collect(a.Items()), slices.Collect(b.Items())
		agree = len(left) == len(right)
		for i := 0; agree && i < len(left); i++ {
			out, agree = union(append(out, "[,"[min(i, 1)]), left[i], right[i])
		}
		return append(out, ']'), agree
	default:
		return append(out, a...), a == b
	}
}

func unionOfObjects(out []byte, a, b packed.JSON) (both []byte, agree bool) {
	type member struct{ key, value packed.JSON }
	alias := func(key packed.JSON) string {
		name, _, _ := strings.Cut(string(key), markStart)
		return name
	}
	onlyInB := map[string]member{}
	for key, value := range b.Members() {
		onlyInB[alias(key)] = member{key, value}
	}
	out = append(out, '{')
	for key, value := range a.Members() {
		out = append(append(out, key...), ':')
		twin, shared := onlyInB[alias(key)]
		delete(onlyInB, alias(key))
		if !shared || twin == (member{key, value}) {
			out = append(out, value...)
		} else if twin.key != key || strings.HasSuffix(string(key), leafMark+markEnd+`"`) {
			return nil, false
		} else if out, agree = union(out, value, twin.value); !agree {
			return nil, false
		}
		out = append(out, ',')
	}
	for key, value := range b.Members() {
		if _, only := onlyInB[alias(key)]; only {
			out = append(append(append(append(out, key...), ':'), value...), ',')
		}
	}
	return append(bytes.TrimSuffix(out, []byte(",")), '}'), true
}

// finish writes the table after the data, and drops the marks from both.
func (t *entityTable) finish(out *output) {
	out.write(`,"$entities":{`)
	for i, e := range t.ordered {
		out.write(","[:min(i, 1)])
		out.write(e.quotedKey)
		out.write(":")
		out.write(string(e.object))
	}
	out.write("}")
	if t.bytes = 0; out.uncollected > 0 {
		return
	}
	unmarked := out.bytes[:0]
	for rest, marked := out.bytes, true; marked; {
		var text []byte
		text, rest, marked = bytes.Cut(rest, []byte(markStart))
		unmarked = append(unmarked, text...)
		_, rest, _ = bytes.Cut(rest, []byte(markEnd))
	}
	out.bytes = unmarked
}
