package catalog

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/udl-go/udl/internal/catalog/message"
)

// allViews keys the values of messages without a storeView.
const allViews = ""

// A stamp is a modifiedAt in nanoseconds, plus one so that zero means never.
type stamp int64

// A layer is all that one source has said of one entity. Each field keeps its
// newest value and each clear its time, so messages commute.
type layer struct {
	Sheets map[string]*sheet `json:"views"`
	// LastCode outlives an attribute's deletion, which must not uncover the
	// values that products still have for it.
	LastCode register `json:"lastCode,omitzero"`

	layerID layerID
}

// A sheet holds the messages for one store view, or for all.
type sheet struct {
	// Seen is the newest message since Deleted, and Replaced the newest that was the whole entity.
	Seen     stamp `json:"seen,omitempty"`
	Deleted  stamp `json:"deleted,omitempty"`
	Replaced stamp `json:"replaced,omitempty"`
	// Fields is keyed by path. An object has a register of its own only for a clear.
	Fields map[string]register `json:"fields"`
}

// A register without a value is a clear.
type register struct {
	At    stamp           `json:"t"`
	Value json.RawMessage `json:"v,omitempty"`
}

// An effect says how much a message altered a layer. The greater includes the lesser.
type effect int

const (
	nothingChanged effect = iota
	timesChanged
	valuesChanged
)

func newLayer(e layerID) *layer { return &layer{layerID: e, Sheets: map[string]*sheet{}} }

func decodeLayer(e layerID, state []byte) (*layer, error) {
	l := newLayer(e)
	if err := json.Unmarshal(state, l); err != nil {
		return nil, fmt.Errorf("decode the stored values of %s: %w", e, err)
	}
	return l, nil
}

func (l *layer) sheet(view string) *sheet {
	if l.Sheets[view] == nil {
		l.Sheets[view] = &sheet{Fields: map[string]register{}}
	}
	return l.Sheets[view]
}

func (l *layer) apply(m message.Message) effect {
	at := stamp(m.ModifiedAt.UnixNano() + 1)
	result := nothingChanged
	if code := m.Values["code"]; code != nil {
		result = l.LastCode.set(at, code)
	}
	if shared := l.Sheets[allViews]; shared != nil && at < shared.Deleted {
		return result
	}
	own := l.sheet(m.StoreView)
	switch {
	case at < own.Deleted:
		return result
	case m.Deleted:
		return max(result, l.delete(m.StoreView, at))
	}

	if own.Seen == 0 && !l.presentIn(m.StoreView) {
		result = valuesChanged
	}
	result = max(result, own.Seen.advance(at))
	if at < own.Replaced {
		return result
	}
	return max(result, own.patch(m, at))
}

func (l *layer) delete(view string, at stamp) effect {
	before := l.presence()
	// An attribute's first deletion hides its values, whether or not it had arrived.
	hides := l.layerID.kind() == message.Attributes && !l.everDeletedIn(view)
	result := l.sheet(view).Deleted.advance(at)
	if hides {
		result = valuesChanged
	}
	for name, s := range l.Sheets {
		if view != allViews && name != view {
			continue
		}
		result = max(result, s.drop("", at, nil))
		if s.Seen != 0 && s.Seen <= at {
			s.Seen, result = 0, max(result, timesChanged)
		}
		if name != view && s.Deleted != 0 && s.Deleted <= at {
			s.Deleted, result = 0, max(result, timesChanged)
		}
	}
	for name, present := range l.presence() {
		if present != before[name] {
			return valuesChanged
		}
	}
	return result
}

func (l *layer) presence() map[string]bool {
	present := make(map[string]bool, len(l.Sheets))
	for view := range l.Sheets {
		present[view] = l.presentIn(view)
	}
	return present
}

// presentIn reports whether the source has the entity in a view. The view's own messages decide, if it has any.
func (l *layer) presentIn(view string) bool {
	if own := l.Sheets[view]; own != nil && (own.Seen != 0 || own.Deleted != 0) {
		return own.Seen != 0
	}
	shared := l.Sheets[allViews]
	return shared != nil && shared.Seen != 0
}

func (l *layer) everDeletedIn(view string) bool {
	own, shared := l.Sheets[view], l.Sheets[allViews]
	return (own != nil && own.Deleted != 0) || (shared != nil && shared.Deleted != 0)
}

// value returns one field as a view has it, or nil.
func (l *layer) value(view, path string) json.RawMessage {
	for _, name := range [...]string{view, allViews} {
		if s := l.Sheets[name]; s != nil && s.Fields[path].Value != nil {
			return s.Fields[path].Value
		}
	}
	return nil
}

// newest returns the latest value that any view has for a field, or nil.
func (l *layer) newest(path string) json.RawMessage {
	var latest register
	for _, view := range sortedKeys(l.Sheets) {
		if field := l.Sheets[view].Fields[path]; field.Value != nil && field.At > latest.At {
			latest = field
		}
	}
	return latest.Value
}

func (s *sheet) patch(m message.Message, at stamp) effect {
	result := nothingChanged
	for path, value := range m.Values {
		result = max(result, s.set(path, at, value))
		if value == nil && !strings.Contains(path, ".") {
			result = max(result, s.drop(path+".", at, nil))
		}
	}
	if m.ReplaceAll {
		return max(result, s.Replaced.advance(at), s.drop("", at, m.Values))
	}
	for _, name := range m.Replace {
		if _, named := m.Values[name]; !named {
			result = max(result, s.set(name, at, nil), s.drop(name+".", at, m.Values))
		}
	}
	return result
}

func (s *sheet) set(path string, at stamp, value json.RawMessage) effect {
	if object, _, nested := strings.Cut(path, "."); nested && at < s.Fields[object].At {
		return nothingChanged
	}
	field := s.Fields[path]
	result := field.set(at, value)
	s.Fields[path] = field
	return result
}

// drop removes the fields under prefix that are not newer than at, except those in keep.
func (s *sheet) drop(prefix string, at stamp, keep map[string]json.RawMessage) effect {
	result := nothingChanged
	for path, field := range s.Fields {
		if _, kept := keep[path]; kept || field.At > at || !strings.HasPrefix(path, prefix) {
			continue
		}
		delete(s.Fields, path)
		result = max(result, timesChanged)
		if field.Value != nil {
			result = valuesChanged
		}
	}
	return result
}

// set takes the value unless it is older. At equal times the later arrival wins.
func (r *register) set(at stamp, value json.RawMessage) effect {
	if at < r.At {
		return nothingChanged
	}
	if bytes.Equal(r.Value, value) {
		return r.At.advance(at)
	}
	r.At, r.Value = at, value
	return valuesChanged
}

func (s *stamp) advance(to stamp) effect {
	if to <= *s {
		return nothingChanged
	}
	*s = to
	return timesChanged
}
