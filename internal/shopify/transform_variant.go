package shopify

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/shopdoc"
)

func (s session) variantDocuments(read *product, parent *shopdoc.Product) ([]shopdoc.Variant, error) {
	// The Storefront API sends no positions, and its variants are already in order.
	slices.SortStableFunc(read.Variants.Nodes, func(a, b variant) int { return cmp.Compare(a.Position, b.Position) })
	documents := make([]shopdoc.Variant, 0, len(read.Variants.Nodes))
	seen := make(map[string]bool, len(read.Variants.Nodes))
	position := int32(0)
	for i := range read.Variants.Nodes {
		each := &read.Variants.Nodes[i]
		published := parent.Published && s.published(each.Published)
		if !s.stores(published) || seen[each.ID] {
			continue
		}
		seen[each.ID] = true
		document, err := s.variantDocument(each, read.Media.Nodes)
		if err != nil {
			return nil, fmt.Errorf("read %s: %w", each.ID, err)
		}
		position++
		document.Position, document.Product = position, shopdoc.NewRef(read.ID)
		document.Published, document.Listed = published, parent.Listed
		documents = append(documents, document)
	}
	return documents, nil
}

func (s session) variantDocument(read *variant, media []file) (shopdoc.Variant, error) {
	priced := read.Pricing
	if s.storefront() {
		priced = read.pricing
	} else if !read.ShowUnitPrice {
		priced.UnitPrice = nil
	}
	amounts, err := priced.amounts()
	if err != nil {
		return shopdoc.Variant{}, err
	}
	inCurrency := func(amount string) *money {
		if amount == "" {
			return nil
		}
		return &money{Amount: amount, CurrencyCode: priced.Price.CurrencyCode}
	}
	document := shopdoc.Variant{
		ShopifyID:        read.ID,
		Title:            read.Title,
		SKU:              nonEmpty(read.SKU),
		Barcode:          nonEmpty(read.Barcode),
		Price:            *inCurrency(amounts.Price),
		CompareAtPrice:   inCurrency(amounts.CompareAtPrice),
		UnitPrice:        inCurrency(amounts.UnitPrice),
		Taxable:          read.Taxable,
		RequiresShipping: cmp.Or(read.InventoryItem.RequiresShipping, read.RequiresShipping),
		SelectedOptions:  append([]shopdoc.SelectedOption{}, read.SelectedOptions...),
		Image:            read.image(media),
		Metafields:       read.public(),
		InventoryPolicy:  read.InventoryPolicy,
	}
	s.setStock(&document, read)
	weight := cmp.Or(read.InventoryItem.Measurement.Weight, shopdoc.Weight{Value: read.Weight, Unit: read.WeightUnit})
	if weight.Value != 0 {
		document.Weight = &weight
	}
	if document.UnitPrice != nil {
		document.UnitPriceMeasurement = read.UnitPriceMeasurement
	}
	return document, nil
}

// setStock fills in all that a change of stock can touch.
func (s session) setStock(document *shopdoc.Variant, read *variant) {
	document.AvailableForSale, document.InventoryTracked = read.AvailableForSale, read.InventoryItem.Tracked
	document.InventoryQuantity, document.InventoryLevels = nil, nil
	if s.untracked(read) {
		return
	}
	document.InventoryQuantity = read.InventoryQuantity
	if s.queries.Levels {
		document.InventoryLevels = levelDocuments(read.InventoryItem.InventoryLevels.Nodes)
	}
}

func (s session) untracked(read *variant) bool {
	if s.storefront() {
		// That API does not say, but only an untracked variant is in stock with none left.
		return read.AvailableForSale && !read.CurrentlyNotInStock && read.InventoryQuantity != nil && *read.InventoryQuantity <= 0
	}
	return read.InventoryItem.Tracked != nil && !*read.InventoryItem.Tracked
}

// image finds the variant's image among its product's media.
func (v *variant) image(media []file) *shopdoc.Image {
	if v.Image != nil {
		return withAlt(v.Image, v.Image.AltText)
	}
	for i := range media {
		if len(v.Media.Nodes) > 0 && media[i].ID == v.Media.Nodes[0].ID {
			return media[i].image()
		}
	}
	return nil
}

func levelDocuments(levels []level) []shopdoc.InventoryLevel {
	documents := make([]shopdoc.InventoryLevel, 0, len(levels))
	for _, each := range levels {
		if len(each.Quantities) > 0 {
			documents = append(documents, shopdoc.InventoryLevel{
				Location:  shopdoc.NewRef(each.Location.ID),
				Available: each.Quantities[0].Quantity,
			})
		}
	}
	slices.SortFunc(documents, func(a, b shopdoc.InventoryLevel) int {
		return model.CompareIDs(a.Location.ShopifyID, b.Location.ShopifyID)
	})
	return documents
}
