package catalog

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/udl-go/udl/internal/catalog/message"
)

// loadVariants reads the layers of the variants that name the products, as parent or as child.
func (c *cache) loadVariants(ctx context.Context, products set[layerID]) error {
	names := set[reference]{}
	for product := range products {
		names.add(reference(product))
	}
	if err := c.loadMentions(ctx, names); err != nil {
		return err
	}
	variants := set[layerID]{}
	for product := range products {
		variants.add(c.variantsNaming(product, roleParent)...)
		variants.add(c.variantsNaming(product, roleChild)...)
	}
	return c.loadLayers(ctx, variants)
}

func (c *cache) variantsNaming(product layerID, role string) []layerID {
	var variants []layerID
	for _, mention := range c.mentions[reference(product)] {
		if mention.Role == role {
			variants = append(variants, layerID(mention.Entity))
		}
	}
	return variants
}

// named returns the entities that loaded layers name by id in one of the roles, in any view.
func (c *cache) named(layers []layerID, roles ...string) ([]layerID, error) {
	o := newOutline()
	for _, e := range layers {
		if err := o.add(c.layers[e]); err != nil {
			return nil, err
		}
	}
	return o.named(roles...), nil
}

// familiesOf returns for each entity those that must appear and change with it, lest a reader see half a product:
// its parents, all their variants and children, and the parts of a bundle.
func (c *cache) familiesOf(ctx context.Context, entities []layerID) ([][]layerID, error) {
	all := setOf(entities...)
	if err := c.loadLayers(ctx, all); err != nil {
		return nil, err
	}
	if err := c.loadVariants(ctx, all); err != nil {
		return nil, err
	}
	families := make([][]layerID, len(entities))
	for i, e := range entities {
		heads, err := c.named(append(c.variantsNaming(e, roleChild), e), roleParent, rolePart)
		if err != nil {
			return nil, err
		}
		families[i] = append(heads, e)
		all.add(heads...)
	}
	if err := c.loadVariants(ctx, all); err != nil {
		return nil, err
	}
	// Siblings share one list, so a product of 2,000 variants is outlined once.
	descendants := map[layerID][]layerID{}
	for head := range all {
		variants := c.variantsNaming(head, roleParent)
		children, err := c.named(variants, roleChild)
		if err != nil {
			return nil, err
		}
		descendants[head] = append(variants, children...)
	}
	for i, heads := range families {
		for _, head := range heads {
			families[i] = append(families[i], descendants[head]...)
			delete(descendants, head)
		}
	}
	return families, nil
}

// mustSell reports whether a pushed product needs something to sell in order to exist in a view. Where a shop
// serves the view, a mere description would bring back what the shop has deleted or keeps to another website.
func (s *settings) mustSell(e layerID, view string) bool {
	return s.shopViews.has(view) && e.kind() == message.Products && !s.of(e).Pulls
}

// loadWares reads what sells needs to know of the loaded layers among the members.
func (c *cache) loadWares(ctx context.Context, groups map[identity]group) error {
	unpriced := set[layerID]{}
	for id, g := range groups {
		for _, m := range g {
			if c.settings.mustSell(m.layerID, id.view()) && !c.layers[m.layerID].pricedIn(id.view()) {
				unpriced.add(m.layerID)
			}
		}
	}
	if err := c.loadVariants(ctx, unpriced); err != nil {
		return err
	}
	var variants []layerID
	for product := range unpriced {
		variants = append(variants, c.variantsNaming(product, roleParent)...)
	}
	children, err := c.named(variants, roleChild)
	if err != nil {
		return err
	}
	return c.loadLayers(ctx, setOf(children...))
}

// sells reports whether a source gives its product a price, a variant with a price, or parts.
func (c *cache) sells(l *layer, view string) bool {
	if l.pricedIn(view) || slices.ContainsFunc(c.variantsNaming(l.layerID, roleParent), func(e layerID) bool {
		var id string
		if json.Unmarshal(c.layers[e].value(view, "productId"), &id) != nil || !c.layers[e].presentIn(view) {
			return false
		}
		child := c.layers[newLayerID(e.source(), message.Products, id)]
		return child.presentIn(view) && child.pricedIn(view)
	}) {
		return true
	}
	var options []optionInput
	return json.Unmarshal(l.value(view, optionsPath), &options) == nil &&
		slices.ContainsFunc(options, func(in optionInput) bool { return len(in.parts(l.layerID.source())) > 0 })
}

func (l *layer) pricedIn(view string) bool {
	return l.value(view, regularPath) != nil || l.value(view, finalPath) != nil
}
