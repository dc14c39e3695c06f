package shopsim

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// ErrNotFound is returned by an edit of something that the shop does not have.
var ErrNotFound = errors.New("not in the simulated shop")

// EditOption hides some of an edit's traces.
type EditOption int

// The ways to hide an edit. With both, only a full comparison finds it.
const (
	// Silent sends no webhook.
	Silent EditOption = iota + 1
	// Untraced moves no updatedAt and records no event.
	Untraced
)

// edit is one change to the shop, made under its lock.
type edit struct {
	*Shop
	at               time.Time
	silent, untraced bool
	// ordered marks a stock change that an order made.
	ordered bool
}

// beginEdit locks the shop until the edit's end.
func (s *Shop) beginEdit(options []EditOption) *edit {
	s.mu.Lock()
	return &edit{
		Shop: s, at: s.timestamp(),
		silent: slices.Contains(options, Silent), untraced: slices.Contains(options, Untraced),
	}
}

func (e *edit) end() { e.mu.Unlock() }

func (e *edit) touch(timestamp *time.Time) {
	if !e.untraced || timestamp.IsZero() {
		*timestamp = e.at
	}
}

func (e *edit) announce(topic string, payload func() record) {
	if !e.silent {
		e.emit(topic, payload)
	}
}

func (e *edit) trace(action, subjectGID string) {
	if !e.untraced {
		e.recordEvent(action, subjectGID)
	}
}

func notFound(kind string, id ID) error { return fmt.Errorf("%s %d: %w", kind, id, ErrNotFound) }

func handleKey(typename, handle string) string { return typename + "/" + handle }

// claimHandle releases the old handle and takes the wanted one, numbered if it is in use.
func (e *edit) claimHandle(typename string, id ID, old, wanted string) string {
	delete(e.handles, handleKey(typename, old))
	handle := wanted
	for number := 1; e.handles[handleKey(typename, handle)] != 0; number++ {
		handle = wanted + "-" + strconv.Itoa(number)
	}
	e.handles[handleKey(typename, handle)] = id
	return handle
}

func slug(title string) string {
	words := strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return cmp.Or(strings.Join(words, "-"), "untitled")
}

// settleMetafields gives metafields their ids and times, and lets a later one
// replace an earlier one of the same name. It reports whether any differ from old.
func (e *edit) settleMetafields(on owner, old []Metafield, metafields *[]Metafield) bool {
	var settled []Metafield
	for _, metafield := range *metafields {
		metafield.owner = on
		metafield.Namespace = cmp.Or(metafield.Namespace, "custom")
		metafield.Type = cmp.Or(metafield.Type, "single_line_text_field")
		sameName := func(other Metafield) bool {
			return other.Namespace == metafield.Namespace && other.Key == metafield.Key
		}
		before := first(old, sameName)
		if before.ID == 0 {
			before = Metafield{ID: e.nextID(), CreatedAt: e.at}
		}
		metafield.ID, metafield.CreatedAt, metafield.UpdatedAt = before.ID, before.CreatedAt, before.UpdatedAt
		if metafield.Value != before.Value || metafield.Type != before.Type {
			e.touch(&metafield.UpdatedAt)
		}
		if at := slices.IndexFunc(settled, sameName); at >= 0 {
			settled[at] = metafield
		} else {
			settled = append(settled, metafield)
		}
	}
	*metafields = settled
	return !slices.Equal(old, settled)
}
