package magento

import (
	"fmt"
	"slices"
	"strconv"
)

func variantID(parent, child int) string { return fmt.Sprintf("%d:%d", parent, child) }

// importVariants ties a configurable to its children, and unties those it had
// before. The attributes that it varies by are global, so the messages name no view.
func (pl *productLookup) importVariants(parent *product, former []int) {
	id, children := int(parent.ID), parent.children()
	var codes []string
	for _, a := range parent.extension().Axes {
		if code, known := pl.attributes.codeOf(a.AttributeID); known {
			codes = append(codes, code)
		}
	}
	if parent.Type == typeConfigurable && len(codes) == 0 {
		pl.state.report(productSubject(id),
			fmt.Sprintf("product %d (%s) is configurable but has no configurable attribute, so it has no variants", id, parent.SKU))
	}

	for position, child := range children {
		p := pl.product(child)
		if p == nil {
			// An unreadable child keeps its variant, and a deleted one's leads nowhere.
			continue
		}
		values := pl.optionValues(p, codes)
		if len(values) == 0 {
			pl.out.withdraw(importVariants, variantID(id, child), "")
			continue
		}
		pl.out.send(importVariants, variantMessage{
			envelope: pl.out.whole(variantID(id, child), ""),
			ParentID: strconv.Itoa(id), ProductID: strconv.Itoa(child), Position: position, OptionValues: values,
		})
	}
	for _, child := range former {
		if !slices.Contains(children, child) {
			pl.out.withdraw(importVariants, variantID(id, child), "")
		}
	}
}

// optionValues is nil for a child that lacks one, since no choice leads to it.
func (pl *productLookup) optionValues(child *product, codes []string) map[string]text {
	values := make(map[string]text, len(codes))
	for _, code := range codes {
		def := pl.attributes[code]
		if values[code] = def.choice(child.Custom[code]); def.Options[values[code]] == 0 {
			return nil
		}
	}
	return values
}
