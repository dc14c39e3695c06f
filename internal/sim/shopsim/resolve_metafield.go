package shopsim

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/sim/shopsim/executor"
)

func metafieldResolvers() resolvers {
	return resolvers{
		"HasMetafields.metafield":  with(namedMetafield),
		"HasMetafields.metafields": with(listMetafields),
		"Metafield.id":             from((*Metafield).GID),
		"Metafield.jsonValue": from(func(m *Metafield) any {
			if (m.isList() || !strings.HasSuffix(m.Type, "text_field")) && json.Valid([]byte(m.Value)) {
				return json.RawMessage(m.Value)
			}
			return m.Value
		}),
		"Metafield.reference": with(func(v *view, m *Metafield, _ args) any {
			if targets := v.referenced(m); !m.isList() && len(targets) == 1 {
				return targets[0]
			}
			return nil
		}),
		"Metafield.references": with(func(v *view, m *Metafield, _ args) any {
			if !m.isList() || !m.isReference() {
				return nil
			}
			return executor.Slice(v.referenced(m))
		}),
	}
}

func metafieldsOf(owner any) []Metafield {
	switch typed := owner.(type) {
	case *Product:
		return typed.Metafields
	case *Variant:
		return typed.Metafields
	case *Collection:
		return typed.Metafields
	}
	return nil
}

func namedMetafield(v *view, owner any, a args) any {
	for _, metafield := range metafieldsOf(owner) {
		named := metafield.Namespace == a.String("namespace") && metafield.Key == a.String("key")
		if named && (v.channel == 0 || metafield.Access == Public) {
			return &metafield
		}
	}
	return nil
}

func listMetafields(_ *view, owner any, a args) any {
	namespace, keys := a.String("namespace"), a.Strings("keys")
	all := metafieldsOf(owner)
	var wanted []*Metafield
	for i := range all {
		metafield := &all[i]
		if namespace != "" && metafield.Namespace != namespace {
			continue
		}
		if len(keys) == 0 {
			wanted = append(wanted, metafield)
		} else if slices.Contains(keys, metafield.name()) {
			// A metafield that is asked for by key answers with its namespace in that key.
			renamed := *metafield
			renamed.Key = metafield.name()
			wanted = append(wanted, &renamed)
		}
	}
	return executor.Slice(wanted)
}

func (m *Metafield) name() string { return m.Namespace + "." + m.Key }

func (m *Metafield) isList() bool { return strings.HasPrefix(m.Type, "list.") }

func (m *Metafield) isReference() bool { return strings.HasSuffix(m.Type, "_reference") }

// targets returns the global ids in the value, whether or not they still exist.
func (m *Metafield) targets() []string {
	if !m.isReference() {
		return nil
	}
	if !m.isList() {
		return []string{m.Value}
	}
	var ids []string
	if err := json.Unmarshal([]byte(m.Value), &ids); err != nil {
		return nil
	}
	return ids
}

func (v *view) referenced(m *Metafield) []any {
	return filter(mapped(m.targets(), v.node), func(node any) bool { return node != nil })
}

// ReferenceList writes global ids as the value of a list of references.
func ReferenceList(gids ...string) string {
	return "[" + strings.Join(mapped(gids, func(id string) string { return `"` + id + `"` }), ",") + "]"
}
