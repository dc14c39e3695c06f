package graph

import "github.com/udl-go/udl/internal/model/shopdoc"

type metafieldOwner interface {
	member
	storedMetafields() []shopdoc.Metafield
}

type metafieldName struct {
	Namespace, Key string
}

func (n metafieldName) in(owner metafieldOwner) (shopdoc.Metafield, bool) {
	for _, field := range owner.storedMetafields() {
		if field.Namespace == n.Namespace && field.Key == n.Key {
			return field, true
		}
	}
	return shopdoc.Metafield{}, false
}

type metafield struct {
	shopdoc.Metafield
	owner metafieldOwner
}

func metafieldsOf(owner metafieldOwner) []*metafield {
	fields := make([]*metafield, len(owner.storedMetafields()))
	for i, field := range owner.storedMetafields() {
		fields[i] = &metafield{Metafield: field, owner: owner}
	}
	return fields
}

func metafieldOf(owner metafieldOwner, name metafieldName) *metafield {
	field, found := name.in(owner)
	if !found {
		return nil
	}
	return &metafield{Metafield: field, owner: owner}
}

func (m *metafield) Value() string { return m.owner.base().longText(m.Metafield.Value) }

func (m *metafield) Reference() *anyNode { return first(m.References()) }

func (m *metafield) References() []*anyNode {
	if len(m.Metafield.References) == 0 {
		return nil
	}
	name := metafieldName{m.Namespace, m.Key}
	return asNodes(follow[member](m.owner, "metafield "+name.Namespace+" "+name.Key, func(owner metafieldOwner) []string {
		field, _ := name.in(owner)
		return owner.base().shopifyIDs(field.References...)
	}))
}
