package graph

import (
	"fmt"
	"slices"

	"github.com/udl-go/udl/internal/model/catalogdoc"
)

type catalogProduct struct {
	node
	catalogdoc.Product
}

func decodeCatalogProduct(p *catalogProduct, data []byte) error {
	return decodeDocument(data, &p.Product)
}

func (n *anyNode) ToCatalogProduct() (*catalogProduct, bool) { return narrow[*catalogProduct](n) }

func (p *catalogProduct) contributors() []catalogdoc.ExternalID { return p.ExternalIDs }

func (p *catalogProduct) unlisted() bool { return !p.Listed }

func (p *catalogProduct) StoreView() string { return p.Internal.scope }

// Enabled is always true, since a disabled product has no node.
func (p *catalogProduct) Enabled() bool { return true }

func (p *catalogProduct) Description() *string { return p.optionalLongText(p.Product.Description) }

func (p *catalogProduct) ShortDescription() *string {
	return p.optionalLongText(p.Product.ShortDescription)
}

func (n *node) optionalLongText(text *string) *string {
	if text == nil {
		return nil
	}
	return new(n.longText(*text))
}

func (p *catalogProduct) Image(args struct{ Role *string }) *catalogdoc.Image {
	role := orDefault(args.Role, "image")
	i := slices.IndexFunc(p.Images, func(image catalogdoc.Image) bool { return slices.Contains(image.Roles, role) })
	if len(p.Images) == 0 {
		return nil
	}
	return &p.Images[max(i, 0)]
}

func (p *catalogProduct) Attributes() []*catalogAttributeValue {
	return attributeValues(&p.node, p.Product.Attributes)
}

func (p *catalogProduct) Attribute(args struct{ Code string }) *catalogAttributeValue {
	return attributeValue(&p.node, p.Product.Attributes, args.Code)
}

func (p *catalogProduct) Categories() []*catalogCategory {
	return follow[*catalogCategory](p, "categories", func(p *catalogProduct) []string {
		ids := make([]string, len(p.Product.Categories))
		for i, assignment := range p.Product.Categories {
			ids[i] = assignment.ID
		}
		return ids
	})
}

func (p *catalogProduct) Parents() []*catalogProduct {
	return follow[*catalogProduct](p, "parents", func(p *catalogProduct) []string { return refIDs(p.Product.Parents) })
}

// followProducts returns the stored products among ids, by id.
func (p *catalogProduct) followProducts(name string, ids func(*catalogProduct) []string) map[string]*catalogProduct {
	products := follow[*catalogProduct](p, name, ids)
	found := make(map[string]*catalogProduct, len(products))
	for _, product := range products {
		found[string(product.ID)] = product
	}
	return found
}

type catalogLink struct {
	Type     string
	Position *int32
	Product  *catalogProduct
}

func (p *catalogProduct) Links(args struct{ Type *string }) []catalogLink {
	wanted := func(link catalogdoc.Link) bool { return args.Type == nil || *args.Type == link.Type }
	name := "links"
	if args.Type != nil {
		name += " " + *args.Type
	}
	products := p.followProducts(name, func(p *catalogProduct) (ids []string) {
		for _, link := range p.Product.Links {
			if wanted(link) {
				ids = append(ids, link.Product.ID)
			}
		}
		return ids
	})
	var links []catalogLink
	for _, link := range p.Product.Links {
		if product := products[link.Product.ID]; product != nil && wanted(link) {
			links = append(links, catalogLink{Type: link.Type, Position: link.Position, Product: product})
		}
	}
	return links
}

type catalogVariant struct {
	SKU          *string
	OptionValues []catalogdoc.OptionMatch
	Product      *catalogProduct
}

type catalogChoice struct{ Code, Value string }

func (p *catalogProduct) Variants() []catalogVariant { return p.variantsWith(nil) }

func (p *catalogProduct) VariantsMatching(args struct{ Options []catalogChoice }) ([]catalogVariant, error) {
	const maxChoices = 100
	if len(args.Options) > maxChoices {
		return nil, refusal(codeBadInput, "options may have at most %d choices", maxChoices)
	}
	return p.variantsWith(args.Options), nil
}

func (p *catalogProduct) variantsWith(choices []catalogChoice) []catalogVariant {
	name := "variants"
	if len(choices) > 0 {
		name = fmt.Sprintf("variants %q", choices)
	}
	products := p.followProducts(name, func(p *catalogProduct) (ids []string) {
		for _, variant := range p.Product.Variants {
			if satisfies(variant, choices) {
				ids = append(ids, variant.Product.ID)
			}
		}
		return ids
	})
	var variants []catalogVariant
	for _, variant := range p.Product.Variants {
		if product := products[variant.Product.ID]; product != nil {
			variants = append(variants, catalogVariant{SKU: variant.SKU, OptionValues: variant.OptionValues, Product: product})
		}
	}
	return variants
}

// satisfies takes several choices for one option as alternatives.
func satisfies(variant catalogdoc.Variant, choices []catalogChoice) bool {
	met := make(map[string]bool, len(choices))
	for _, choice := range choices {
		met[choice.Code] = met[choice.Code] || slices.ContainsFunc(variant.OptionValues, func(match catalogdoc.OptionMatch) bool {
			return match.Code == choice.Code && match.Value == choice.Value
		})
	}
	for _, ok := range met {
		if !ok {
			return false
		}
	}
	return true
}

type catalogOption struct {
	catalogdoc.OptionDetails
	Price, MinAmount, MaxAmount *catalogdoc.Money
	Values                      []catalogOptionValue
}

type catalogOptionValue struct {
	catalogdoc.OptionValueDetails
	Price   *catalogdoc.Money
	Product *catalogProduct
}

func (p *catalogProduct) Options() []catalogOption {
	parts := p.followProducts("options", func(p *catalogProduct) (ids []string) {
		for _, option := range p.Product.Options {
			for _, value := range option.Values {
				if value.Product != nil {
					ids = append(ids, value.Product.ID)
				}
			}
		}
		return ids
	})
	options := make([]catalogOption, len(p.Product.Options))
	for i, stored := range p.Product.Options {
		options[i] = catalogOption{OptionDetails: stored.OptionDetails, Price: stored.Price, MinAmount: stored.MinAmount, MaxAmount: stored.MaxAmount}
		for _, value := range stored.Values {
			resolved := catalogOptionValue{OptionValueDetails: value.OptionValueDetails, Price: value.Price}
			if value.Product != nil {
				resolved.Product = parts[value.Product.ID]
			}
			options[i].Values = append(options[i].Values, resolved)
		}
	}
	return options
}
