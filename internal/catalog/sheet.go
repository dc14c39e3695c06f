package catalog

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/catalog/message"
)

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
	// Currency is the one that the message named beside an amount.
	Currency string `json:"c,omitempty"`
}

// A reading is what the order of a sheet's fields means. It can change while every value stays the same.
type reading struct {
	currencies      [len(moneyPaths)]denomination
	quantityDecides bool
}

func (s *sheet) reading() reading {
	r := reading{quantityDecides: s.quantityIsNewer()}
	for i, path := range moneyPaths {
		r.currencies[i] = s.denominate(path)
	}
	return r
}

// quantityIsNewer reports whether a quantity has arrived without inStock since inStock was last set.
func (s *sheet) quantityIsNewer() bool {
	quantity, flag := s.Fields[quantityPath], s.Fields[inStockPath]
	return quantity.Value != nil && (flag.Value == nil || quantity.At > flag.At)
}

func (s *sheet) patch(m message.Message, at stamp) effect {
	before, outdated := s.reading(), s.outdatedCurrency(m, at)
	result := nothingChanged
	for path, value := range m.Values {
		next := register{At: at, Value: value}
		if value != nil && slices.Contains(moneyPaths[:], path) {
			next.Currency = currencyCode(m.Values[currencyPath])
		}
		result = max(result, s.set(path, next))
		if value == nil && !strings.Contains(path, ".") {
			result = max(result, s.drop(path+".", at, nil))
		}
	}
	if m.ReplaceAll {
		result = max(result, s.Replaced.advance(at), s.drop("", at, m.Values))
	}
	for _, name := range m.Replace {
		if _, named := m.Values[name]; !named {
			result = max(result, s.set(name, register{At: at}), s.drop(name+".", at, m.Values))
		}
	}
	if outdated != 0 && outdated >= s.Replaced {
		result = max(result, s.set(formerCurrencyPath, register{At: outdated}))
	}
	if s.reading() != before {
		return valuesChanged
	}
	return result
}

// clear removes every field that is not newer than at.
func (s *sheet) clear(at stamp) effect {
	before := s.reading()
	result := s.drop("", at, nil)
	if s.reading() != before {
		return valuesChanged
	}
	return result
}

func (s *sheet) set(path string, next register) effect {
	if object, _, nested := strings.Cut(path, "."); nested && next.At < s.Fields[object].At {
		return nothingChanged
	}
	field := s.Fields[path]
	result := field.set(next)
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

// set takes next unless it is older. At equal times the later arrival wins.
func (r *register) set(next register) effect {
	former := *r
	if next.At < former.At {
		return nothingChanged
	}
	*r = next
	switch {
	case !bytes.Equal(former.Value, next.Value):
		return valuesChanged
	case former.At != next.At || former.Currency != next.Currency:
		return timesChanged
	default:
		return nothingChanged
	}
}
