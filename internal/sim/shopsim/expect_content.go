package shopsim

import (
	"fmt"
	"slices"
	"strings"
)

// ExpectContent returns the content that a channel shows now, by global id, as the facts of each in a fixed order.
// A product is there if it requires a selling plan or has swatches.
func (s *Shop) ExpectContent(channel Channel) map[string][]string {
	s.mu.Lock()
	defer s.mu.Unlock()
	v := &view{catalog: s.catalog, shop: s, channel: channel}
	expected := map[string][]string{gid("Shop", 1): {v.details().Name, v.details().Description}}
	for _, item := range v.content {
		if facts := v.factsOf(item); facts != nil && v.shows(item) {
			expected[item.GID()] = facts
		}
	}
	for _, product := range v.products {
		if facts := v.purchaseFacts(product); facts != nil && v.product(product.ID) != nil {
			expected[product.GID()] = facts
		}
	}
	return expected
}

func (v *view) factsOf(item Content) []string {
	switch typed := item.(type) {
	case *ShopPolicy:
		return []string{slug(typed.Type), typed.Title, typed.Body}
	case *Page:
		return []string{typed.Handle, typed.Title, typed.Body, typed.SEO.Title}
	case *Article:
		return []string{typed.Handle, typed.Title, typed.Body, typed.SEO.Title, gid("Blog", typed.Blog)}
	case *Blog:
		return []string{typed.Handle, typed.Title}
	case *Redirect:
		return []string{typed.Path, typed.Target}
	case *Menu:
		return append([]string{typed.Handle, typed.Title}, v.itemFacts(typed.Items, "")...)
	case *MetaobjectDefinition:
		return append([]string{typed.Type}, mapped(typed.Fields, func(f FieldDefinition) string { return f.Key + " " + f.Type })...)
	case *Metaobject:
		fields := mapped(v.fieldsOf(typed), func(field *Metafield) string {
			if field.isReference() {
				return field.Key + "=" + strings.Join(v.shownGIDs(field.targets()), " ")
			}
			return field.Key + "=" + field.Value
		})
		return append([]string{v.definitionOf(typed).Type, typed.Handle}, slices.Sorted(slices.Values(fields))...)
	case *SellingPlanGroup:
		return v.groupFacts(typed)
	}
	return nil
}

func (v *view) shownGIDs(gids []string) []string {
	return filter(gids, func(id string) bool { return v.node(id) != nil })
}

func (v *view) itemFacts(items []MenuItem, indent string) (facts []string) {
	for _, item := range items {
		if item.Resource == "" || v.node(item.Resource) != nil {
			facts = append(facts, fmt.Sprint(indent, item.Title, " ", v.addressOf(item), " ", item.Resource))
			facts = append(facts, v.itemFacts(item.Items, indent+"-")...)
		}
	}
	return facts
}

// groupFacts is nil for a group that applies to nothing that is shown.
func (v *view) groupFacts(group *SellingPlanGroup) []string {
	members := mapped(group.Products, func(id ID) string { return gid("Product", id) })
	for _, id := range group.Variants {
		if variant := v.variant(id); variant != nil && !slices.Contains(group.Products, variant.ProductID) {
			members = append(members, variant.GID())
		}
	}
	if members = v.shownGIDs(members); len(members) == 0 {
		return nil
	}
	plans := mapped(group.Plans, func(plan SellingPlan) string { return plan.Name + " " + plan.Interval })
	return slices.Concat([]string{group.Name}, plans, slices.Sorted(slices.Values(members)))
}

func (v *view) purchaseFacts(product *Product) (facts []string) {
	for _, option := range optionsOf(product, v.channel) {
		for _, value := range option.Values {
			if swatch := v.swatchOf(value); swatch != nil && swatch.Color != "" {
				facts = append(facts, value+" "+swatch.Color)
			}
		}
	}
	if product.RequiresSellingPlan {
		facts = append(facts, "requires a plan")
	}
	slices.Sort(facts)
	return facts
}

// addMetaobjectFiles adds the files that the shown entries name.
func (x expecter) addMetaobjectFiles() {
	for _, entry := range contentOf[*Metaobject](x.catalog) {
		if x.shows(entry) {
			x.metafields(mapped(x.fieldsOf(entry), func(field *Metafield) Metafield { return *field }))
		}
	}
}
