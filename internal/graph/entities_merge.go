package graph

import (
	"bytes"
	"encoding/json"
	"slices"
)

// jsonValue is a part of a response: raw JSON, a list, or else an object with its keys in order.
type jsonValue struct {
	raw     []byte
	isList  bool
	members []jsonMember
}

type jsonMember struct {
	// key is a GraphQL name, which needs no escaping. It and meaning are empty in a list.
	key, meaning string
	value        *jsonValue
}

func (v *jsonValue) appendTo(out []byte) []byte {
	if v.raw != nil {
		return append(out, v.raw...)
	}
	brackets := "{}"
	if v.isList {
		brackets = "[]"
	}
	out = append(out, brackets[0])
	for i, member := range v.members {
		if i > 0 {
			out = append(out, ',')
		}
		if !v.isList {
			out = append(append(append(out, '"'), member.key...), '"', ':')
		}
		out = member.value.appendTo(out)
	}
	return append(out, brackets[1])
}

// twin returns v's member for the position or key that other's member has, or nil.
func (v *jsonValue) twin(other *jsonValue, position int) *jsonMember {
	if !v.isList {
		position = slices.IndexFunc(v.members, func(m jsonMember) bool { return m.key == other.members[position].key })
	}
	if position < 0 {
		return nil
	}
	return &v.members[position]
}

// agrees reports whether each key that both have means and holds the same.
func (v *jsonValue) agrees(other *jsonValue) bool {
	if v.raw != nil || other.raw != nil {
		return bytes.Equal(v.raw, other.raw)
	}
	if v.isList != other.isList || v.isList && len(v.members) != len(other.members) {
		return false
	}
	for i, member := range other.members {
		if twin := v.twin(other, i); twin != nil && (twin.meaning != member.meaning || !twin.value.agrees(member.value)) {
			return false
		}
	}
	return true
}

// absorb adds what only other has. The two must agree.
func (v *jsonValue) absorb(other *jsonValue) {
	for i, member := range other.members {
		if twin := v.twin(other, i); twin != nil {
			twin.value.absorb(member.value)
		} else {
			v.members = append(v.members, member)
		}
	}
}

// entityTable holds each node once, in the order of first completion.
type entityTable struct {
	byKey   map[string]*entity
	ordered []*entity
}

type entity struct {
	quotedKey []byte
	object    *jsonValue
	ref       *jsonValue
}

// add returns what takes the object's place: a reference, or the object itself if it conflicts with the entity.
func (t *entityTable) add(key string, object *jsonValue) (*jsonValue, error) {
	if known, found := t.byKey[key]; found {
		if !known.object.agrees(object) {
			return object, nil
		}
		known.object.absorb(object)
		return known.ref, nil
	}
	quoted, err := json.Marshal(key)
	if err != nil {
		return nil, err
	}
	added := &entity{quotedKey: quoted, object: object, ref: &jsonValue{raw: slices.Concat([]byte(`{"$ref":`), quoted, []byte("}"))}}
	if t.byKey == nil {
		t.byKey = make(map[string]*entity)
	}
	t.byKey[key], t.ordered = added, append(t.ordered, added)
	return added.ref, nil
}

func (t *entityTable) encode() []byte {
	out := []byte{'{'}
	for i, e := range t.ordered {
		if i > 0 {
			out = append(out, ',')
		}
		out = e.object.appendTo(append(append(out, e.quotedKey...), ':'))
	}
	return append(out, '}')
}
