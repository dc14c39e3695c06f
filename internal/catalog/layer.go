package catalog

import (
	"bytes"
	"encoding/json"
	"fmt"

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
	// published is set only on a layer that is made of a Contentful entry, and never stored.
	published stamp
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
		result = l.LastCode.set(register{At: at, Value: code})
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
		result = max(result, s.clear(at))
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

// contradicts reports whether the layer, which has been given the message, says something else.
func (l *layer) contradicts(m message.Message) bool {
	if m.Deleted {
		return l.presentIn(m.StoreView)
	}
	own := l.Sheets[m.StoreView]
	if own == nil || !l.presentIn(m.StoreView) {
		return true
	}
	for path, value := range m.Values {
		if !bytes.Equal(own.Fields[path].Value, value) {
			return true
		}
	}
	return false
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

// present reports whether the source has the entity in any view.
func (l *layer) present() bool {
	for _, s := range l.Sheets {
		if s.Seen != 0 {
			return true
		}
	}
	return false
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

func (s *stamp) advance(to stamp) effect {
	if to <= *s {
		return nothingChanged
	}
	*s = to
	return timesChanged
}
