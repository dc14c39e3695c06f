package catalog

import (
	"cmp"
	"slices"

	"github.com/udl-go/udl/internal/catalog/message"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/catalogdoc"
)

// variantInput is one source's variant in one view.
type variantInput struct {
	layerID       layerID
	parent, child reference
	position      *int32
	optionValues  map[string]string
}

func (d *productDraft) findVariants(g group) error {
	for i, m := range g {
		for _, mention := range d.mentions[reference(m.layerID)] {
			if g.outbid(i) || (mention.Role != roleParent && mention.Role != roleChild) {
				continue
			}
			values := d.combine(d.view, group{{layerID: layerID(mention.Entity)}})
			if !values.exists || !values.has("parentId") || !values.has("productId") {
				continue
			}
			variant, err := readVariant(values)
			// Mentions cover every view, and this one may name other products.
			switch {
			case err != nil:
				return err
			case variant.parent == variant.child:
			case mention.Role == roleParent && variant.parent == reference(m.layerID):
				d.asParent = append(d.asParent, variant)
			case mention.Role == roleChild && variant.child == reference(m.layerID):
				d.asChild = append(d.asChild, variant)
			}
		}
	}
	for _, variants := range [][]variantInput{d.asParent, d.asChild} {
		slices.SortFunc(variants, func(a, b variantInput) int {
			return cmp.Or(d.settings.compareSources(a.layerID, b.layerID), model.CompareIDs(a.layerID.id(), b.layerID.id()))
		})
	}
	return nil
}

func readVariant(values combined) (variantInput, error) {
	variant := variantInput{layerID: values.contributors[0], optionValues: map[string]string{}}
	var parentID, childID string
	if err := values.decode(targets{"parentId": &parentID, "productId": &childID, "position": &variant.position}); err != nil {
		return variant, err
	}
	variant.parent = referenceTo(variant.layerID.source(), message.Products, parentID)
	variant.child = referenceTo(variant.layerID.source(), message.Products, childID)
	for _, code := range values.under("optionValues") {
		var value string
		if err := values.decode(targets{"optionValues." + code: &value}); err != nil {
			return variant, err
		}
		variant.optionValues[code] = value
	}
	return variant, nil
}

func (d *productDraft) resolveParents() {
	for _, variant := range d.asChild {
		if parent := d.resolve(variant.parent, d.view); parent.stored && !slices.Contains(d.doc.Parents, parent.ref()) {
			d.doc.Parents = append(d.doc.Parents, parent.ref())
		}
	}
}

// resolveVariants lists each stored child once, and returns what each offers.
func (d *productDraft) resolveVariants() ([]offer, error) {
	seen := set[identity]{}
	variants := slices.DeleteFunc(slices.Clone(d.asParent), func(variant variantInput) bool {
		child := d.resolve(variant.child, d.view)
		defer seen.add(child.identity)
		return !child.stored || seen.has(child.identity)
	})
	sortByPosition(variants, func(variant variantInput) *int32 { return variant.position })

	offers := make([]offer, len(variants))
	for i, variant := range variants {
		child := d.resolve(variant.child, d.view)
		var err error
		if offers[i], err = d.offerOf(d.combine(d.view, d.groups[child.identity])); err != nil {
			return nil, err
		}
		resolved := catalogdoc.Variant{Product: child.ref()}
		if sku, keyed := child.identity.key(); keyed {
			resolved.SKU = &sku
		}
		for _, code := range sortedKeys(variant.optionValues) {
			resolved.OptionValues = append(resolved.OptionValues, catalogdoc.OptionMatch{Code: code, Value: variant.optionValues[code]})
		}
		d.doc.Variants = append(d.doc.Variants, resolved)
	}
	return offers, nil
}

// variantValues returns the values that stored variants have for each option, in the variants' order.
func (d *productDraft) variantValues() map[string][]string {
	values, seen := map[string][]string{}, set[catalogdoc.OptionMatch]{}
	for _, variant := range d.doc.Variants {
		for _, match := range variant.OptionValues {
			if !seen.has(match) {
				seen.add(match)
				values[match.Code] = append(values[match.Code], match.Value)
			}
		}
	}
	return values
}

// labelVariants gives the variants the labels of the finished options.
func (d *productDraft) labelVariants() {
	labels := map[catalogdoc.OptionMatch]string{}
	for _, option := range d.doc.Options {
		for _, value := range option.Values {
			if option.Kind == catalogdoc.OptionConfigurable {
				labels[catalogdoc.OptionMatch{Code: option.Code, Value: value.Value}] = value.Label
			}
		}
	}
	for _, variant := range d.doc.Variants {
		for i, match := range variant.OptionValues {
			variant.OptionValues[i].Label = cmp.Or(labels[match], match.Value)
		}
	}
}
