package project

import (
	"encoding/hex"
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/read/cache"
	"github.com/udl-go/udl/internal/read/packed"
)

// A packed node starts with the number of its type, or with one of these.
const (
	unserved = math.MaxUint8
	// damaged is followed by the reason.
	damaged = math.MaxUint8 - 1
)

// The extras of a packed node.
const (
	digestExtra = iota
	// columnsExtra has the type, source and scope, only if they are not what the id says, as in a row inserted by hand.
	columnsExtra
)

// Pack appends a stored node as the named GraphQL type, or as one that is never served if the name is empty.
// Every schema with the same node types reads it.
func (s *Schema) Pack(out []byte, typeName string, stored cache.Document, document packed.JSON) []byte {
	t := s.types[typeName]
	if t == nil {
		return append(out, unserved)
	}
	var columns string
	if parts, _ := model.SplitID(stored.ID); parts.Type != stored.Type || parts.Source != stored.Source || parts.Scope != stored.Scope {
		columns = stored.Type + "\x00" + stored.Source + "\x00" + stored.Scope
	}
	// Postgres computes the digest, so it is always hexadecimal.
	digest, _ := hex.DecodeString(stored.Digest)
	result, err := t.layout.Pack(append(out, byte(t.kind)), document, stored.Source, string(digest), columns)
	if err != nil {
		return fmt.Append(append(out, damaged), err)
	}
	return result
}

// Ref is the id of a node that is yet to be looked at. One that does not exist is null, or left out of its list.
type Ref string

// Refs is a list of them. For a field that takes one node, it gives the first that exists.
type Refs []string

// Node is a stored document that may be served.
type Node struct {
	ID   string
	of   *objectType
	body packed.Value
}

// Origin returns the node's stored type, source and scope, and the key in its id.
func (n Node) Origin() model.IDParts {
	parts, _ := model.SplitID(n.ID)
	if columns := n.of.layout.Extra(n.body, columnsExtra); columns != "" {
		fields := strings.Split(columns, "\x00")
		parts.Type, parts.Source, parts.Scope = fields[0], fields[1], fields[2]
	}
	return parts
}

// Digest changes whenever the document does.
func (n Node) Digest() string {
	return hex.EncodeToString([]byte(n.of.layout.Extra(n.body, digestExtra)))
}

// TypeName returns the node's GraphQL type.
func (n Node) TypeName() string { return n.of.name }

// Fields returns the node's stored fields.
func (n Node) Fields() Object { return Object{Node: n, of: n.of, slots: n.body} }

// Object is the parent of a field: a stored document, an object inside one, or a Go value.
type Object struct {
	// Node is the document that the object is or lies in.
	Node Node
	// Value is set for an object that is not stored.
	Value any

	of    *objectType
	slots packed.Value
}

// JSON returns a stored leaf, or a list of leaves.
func (o Object) JSON(name string) packed.JSON {
	value := o.slot(name)
	if value.IsLong() {
		return packed.JSON(new(packed.Texts).Expand(o.of.layout, o.slots, value))
	}
	return packed.JSON(value)
}

// Text returns a stored string, and "" for null.
func (o Object) Text(name string) string { return o.JSON(name).Text() }

// Texts returns a stored list of strings.
func (o Object) Texts(name string) []string {
	var texts []string
	for item := range o.JSON(name).Items() {
		texts = append(texts, item.Text())
	}
	return texts
}

// Flag returns a stored boolean.
func (o Object) Flag(name string) bool { return o.slot(name) == "true" }

// Has reports whether a stored field is not null.
func (o Object) Has(name string) bool { return o.slot(name) != "" }

// Ref returns the id in a stored reference, and "" for null.
func (o Object) Ref(name string) string { return string(o.slot(name)) }

// Refs returns a stored list of references.
func (o Object) Refs(name string) Refs {
	return appendRefs(Refs{}, o.slot(name))
}

func appendRefs(ids Refs, list packed.Value) Refs {
	count := list.Len()
	ids = slices.Grow(ids, count)
	for i := range count {
		ids = append(ids, string(list.At(i)))
	}
	return ids
}

// Objects yields a stored list of objects.
func (o Object) Objects(name string) iter.Seq[Object] {
	return func(yield func(Object) bool) {
		list := o.slot(name)
		for i := range list.Len() {
			if !yield(Object{Node: o.Node, of: o.of.fields[name].possible[0], slots: list.At(i)}) {
				return
			}
		}
	}
}

func (o Object) slot(name string) packed.Value { return o.slots.At(o.of.fields[name].slot) }
