package shopsim

import (
	"errors"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/sim/shopsim/executor"
)

func definitionResolvers() resolvers {
	return resolvers{
		"QueryRoot.metafieldDefinitions": root(func(v *view, a args) any { return executor.Slice(v.definitions(a.String("ownerType"))) }),
		"QueryRoot.metafieldDefinition": root(func(v *view, a args) any {
			wanted := executor.Input(a["identifier"])
			return orNil(first(v.definitions(wanted.String("ownerType")), func(d *definition) bool {
				return d.Namespace == wanted.String("namespace") && d.Key == wanted.String("key")
			}))
		}),
		"MetafieldDefinition.access": from(func(d *definition) record {
			return record{"storefront": map[Access]string{Public: "PUBLIC_READ", Private: "NONE"}[d.access]}
		}),
		"MetafieldDefinition.metafields": with(func(v *view, d *definition, _ args) any {
			var values []*Metafield
			for metafield := range v.metafieldsByOwnerType(d.ownerType) {
				if metafield.Namespace == d.Namespace && metafield.Key == d.Key {
					values = append(values, metafield)
				}
			}
			return executor.Slice(values)
		}),
		"Metafield.definition": from(func(m *Metafield) any { return orNil(m.definition()) }),
		"Metafield.owner":      with(func(v *view, m *Metafield, _ args) any { return v.node(gid(m.owner.typename, m.owner.id)) }),
	}
}

// owner names what a metafield is on.
type owner struct {
	typename string
	id       ID
}

// definition is worked out from the metafields, so it exists while one of them has a value.
type definition struct {
	ownerType, Namespace, Key string
	access                    Access
}

func (m *Metafield) definition() *definition {
	if m.Access == Undefined {
		return nil
	}
	return &definition{strings.ToUpper(m.owner.typename), m.Namespace, m.Key, m.Access}
}

func (c *catalog) definitions(ownerType string) []*definition {
	byName := map[string]*definition{}
	for metafield := range c.metafieldsByOwnerType(ownerType) {
		if metafield.Access != Undefined && byName[metafield.name()] == nil {
			byName[metafield.name()] = metafield.definition()
		}
	}
	return mapped(slices.Sorted(maps.Keys(byName)), func(name string) *definition { return byName[name] })
}

func (c *catalog) metafieldsByOwnerType(ownerType string) iter.Seq[*Metafield] {
	switch ownerType {
	case "PRODUCT":
		return metafieldsIn(c.products)
	case "PRODUCTVARIANT":
		return metafieldsIn(c.variants)
	}
	return metafieldsIn(c.collections)
}

func metafieldsIn[T row](owners table[T]) iter.Seq[*Metafield] {
	return func(yield func(*Metafield) bool) {
		for _, each := range owners {
			all := metafieldsOf(each)
			for i := range all {
				if !yield(&all[i]) {
					return
				}
			}
		}
	}
}

// SetMetafieldAccess changes the definitions with a name such as "custom.care".
// That sends no webhook and moves no timestamp.
func (s *Shop) SetMetafieldAccess(name string, access Access) error {
	e := s.beginEdit([]EditOption{Silent, Untraced})
	defer e.end()
	apply := func(metafields []Metafield) {
		for i := range metafields {
			if metafields[i].name() == name {
				metafields[i].Access = access
			}
		}
	}
	var err error
	for _, product := range slices.Clone(s.catalog.products) {
		err = errors.Join(err, e.updateProduct(product.ID, func(p *Product) {
			apply(p.Metafields)
			for _, variant := range p.Variants {
				apply(variant.Metafields)
			}
		}))
	}
	for _, collection := range slices.Clone(s.catalog.collections) {
		err = errors.Join(err, e.updateCollection(collection.ID, func(c *Collection) { apply(c.Metafields) }))
	}
	return err
}
