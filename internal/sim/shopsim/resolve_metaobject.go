package shopsim

import "strings"

func metaobjectResolvers() resolvers {
	return resolvers{
		"QueryRoot.metaobjects": root(func(v *view, a args) any {
			return findContent(v, a, nil, func(m *Metaobject) bool { return !m.Unindexed && v.definitionOf(m).Type == a.String("type") })
		}),
		"Metaobject.definition": with(func(v *view, m *Metaobject, _ args) any { return v.definitionOf(m) }),
		"Metaobject.type":       with(func(v *view, m *Metaobject, _ args) any { return v.definitionOf(m).Type }),
		"Metaobject.fields":     with(func(v *view, m *Metaobject, _ args) any { return v.fieldsOf(m) }),
		"Metaobject.capabilities": with(func(v *view, m *Metaobject, _ args) any {
			if !v.definitionOf(m).Publishable {
				return record{}
			}
			return record{"publishable": record{"status": map[bool]string{false: "ACTIVE", true: "DRAFT"}[m.Draft]}}
		}),
		"MetaobjectDefinition.description": constant(nil),
		"MetaobjectDefinition.access": from(func(d *MetaobjectDefinition) record {
			return record{"storefront": map[bool]string{false: "PUBLIC_READ", true: "NONE"}[d.Private]}
		}),
		"MetaobjectDefinition.fieldDefinitions": from(func(d *MetaobjectDefinition) []record { return mapped(d.Fields, FieldDefinition.record) }),
	}
}

func (c *catalog) definitionOf(entry *Metaobject) *MetaobjectDefinition {
	return contentWithID[*MetaobjectDefinition](c, entry.Definition)
}

// fieldsOf has every field of the definition, in its order. One that is not set has no Value.
func (c *catalog) fieldsOf(entry *Metaobject) []*Metafield {
	return mapped(c.definitionOf(entry).Fields, func(field FieldDefinition) *Metafield {
		return &Metafield{Key: field.Key, Type: field.Type, Value: entry.Values[field.Key]}
	})
}

func (f FieldDefinition) record() record {
	targets := mapped(f.Targets, func(id ID) string { return gid("MetaobjectDefinition", id) })
	validations := []record{}
	switch {
	case strings.HasSuffix(f.Type, "mixed_reference"):
		validations = append(validations, record{"name": "metaobject_definition_ids", "value": ReferenceList(targets...)})
	case len(targets) > 0:
		validations = append(validations, record{"name": "metaobject_definition_id", "value": targets[0]})
	}
	name := strings.ToUpper(f.Key[:1]) + strings.ReplaceAll(f.Key[1:], "_", " ")
	return record{"key": f.Key, "name": name, "required": false, "type": record{"name": f.Type}, "validations": validations}
}
