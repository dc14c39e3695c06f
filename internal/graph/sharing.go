package graph

import (
	"reflect"
	"strings"
)

// A request copies each cached resolver, so that its methods can reach the request.
// In a long list those copies are half of all that is allocated. They are left out
// when the query selects only struct fields from the kind.

// sharedWhenPlain allows that for the resolver P. Only the executor may call methods of P that use the request.
func sharedWhenPlain[P member](k *kind) *kind {
	k.methods = make(map[string]bool)
	for method := range reflect.TypeFor[P]().Methods() {
		k.methods[strings.ToLower(method.Name)] = true
	}
	return k
}

// noteMethod records a field that a method resolves, for each kind that parent may stand for.
func (m *measurer) noteMethod(parent, field string) {
	name := strings.ToLower(field)
	for _, k := range m.kinds {
		if k != nil && k.methods[name] && (k.graphType == parent || m.shape.members[parent][k.graphType]) {
			m.plan.callsMethods[k] = true
		}
	}
}

// shares reports whether the query can be answered from the cached resolver itself.
func (p *plan) shares(k *kind) bool { return k.methods != nil && !p.callsMethods[k] }
