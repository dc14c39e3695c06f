package shopify

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/shopdoc"
	"github.com/udl-go/udl/internal/source"
)

// productEntity returns the product's node followed by those of its variants.
func (s session) productEntity(read *product) (source.Entity, error) {
	entity := source.Entity{Key: keyOf(read.ID), UpdatedAt: read.UpdatedAt}
	document := s.productDocument(read)
	if !s.stores(document.Published) {
		return entity, nil
	}
	variants, err := s.variantDocuments(read, &document)
	if err != nil {
		return entity, err
	}
	summarise(&document, read.Options, variants)

	node, err := s.node(read.ID, &document, referencesIn(document.Metafields))
	if err != nil {
		return entity, err
	}
	entity.Nodes = append(make([]source.Node, 0, 1+len(variants)), node)
	for i := range variants {
		node, err := s.node(variants[i].ShopifyID, &variants[i], referencesIn(variants[i].Metafields))
		if err != nil {
			return entity, err
		}
		entity.Nodes = append(entity.Nodes, node)
	}
	return entity, nil
}

func (s session) productDocument(read *product) shopdoc.Product {
	document := shopdoc.Product{
		ShopifyID:       read.ID,
		Handle:          read.Handle,
		Title:           read.Title,
		Description:     read.Description,
		DescriptionHTML: read.DescriptionHTML,
		Vendor:          read.Vendor,
		ProductType:     read.ProductType,
		Tags:            append([]string{}, read.Tags...),
		Status:          cmp.Or(read.Status, statusActive),
		Published:       s.productPublished(read.Status, read.Published),
		CreatedAt:       timestamp(read.CreatedAt),
		UpdatedAt:       timestamp(read.UpdatedAt),
		OnlineStoreURL:  read.OnlineStoreURL,
		IsGiftCard:      read.IsGiftCard,
		Category:        read.Category,
		SEO:             tidySEO(read.SEO),
		Images:          []shopdoc.Image{},
		Media:           []shopdoc.Ref{},
		Metafields:      read.public(),
	}
	if read.Status == statusUnlisted {
		document.Listed = new(false)
	}
	if read.PublishedAt != nil {
		document.PublishedAt = new(timestamp(*read.PublishedAt))
	}
	for _, medium := range read.Media.Nodes {
		document.Media = append(document.Media, shopdoc.NewRef(medium.ID))
		if image := medium.image(); image != nil {
			document.Images = append(document.Images, *image)
			document.FeaturedImage = cmp.Or(document.FeaturedImage, image)
		}
	}
	return document
}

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
	price, err := s.money(read.Price)
	if err != nil {
		return shopdoc.Variant{}, err
	}
	document := shopdoc.Variant{
		ShopifyID:         read.ID,
		Title:             read.Title,
		SKU:               nonEmpty(read.SKU),
		Barcode:           nonEmpty(read.Barcode),
		Price:             price,
		AvailableForSale:  read.AvailableForSale,
		Taxable:           read.Taxable,
		RequiresShipping:  cmp.Or(read.InventoryItem.RequiresShipping, read.RequiresShipping),
		SelectedOptions:   append([]shopdoc.SelectedOption{}, read.SelectedOptions...),
		Image:             read.image(media),
		Metafields:        read.public(),
		InventoryQuantity: read.InventoryQuantity,
	}
	weight := cmp.Or(read.InventoryItem.Measurement.Weight, shopdoc.Weight{Value: read.Weight, Unit: read.WeightUnit})
	if weight.Value != 0 {
		document.Weight = &weight
	}
	if s.queries.Levels {
		document.InventoryLevels = levelDocuments(read.InventoryItem.InventoryLevels.Nodes)
	}
	if read.CompareAtPrice != nil {
		price, err = s.money(*read.CompareAtPrice)
		document.CompareAtPrice = &price
	}
	return document, err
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

// money gives both APIs one spelling: the Storefront API writes 12.5 for the Admin API's 12.50.
func (s session) money(read money) (shopdoc.Money, error) {
	whole, fraction, _ := strings.Cut(read.Amount, ".")
	if whole == "" || strings.Trim(strings.TrimPrefix(whole, "-")+fraction, "0123456789") != "" {
		return shopdoc.Money{}, fmt.Errorf("the price %q is not a decimal number", read.Amount)
	}
	fraction = strings.TrimRight(fraction, "0")
	return shopdoc.Money{
		Amount:       whole + "." + fraction + strings.Repeat("0", max(0, 2-len(fraction))),
		CurrencyCode: cmp.Or(read.CurrencyCode, s.shop.Currency),
	}, nil
}

// summarise fills in what a product says about its variants. Shopify's own
// figures would count the hidden ones.
func summarise(document *shopdoc.Product, options []option, variants []shopdoc.Variant) {
	document.Variants = make([]shopdoc.Ref, len(variants))
	document.SKUs = []string{}
	offered := map[shopdoc.SelectedOption]bool{}
	var lowest, highest decimal.Decimal
	for i := range variants {
		each := &variants[i]
		document.Variants[i] = shopdoc.NewRef(each.ShopifyID)
		document.AvailableForSale = document.AvailableForSale || each.AvailableForSale
		if each.SKU != nil {
			document.SKUs = append(document.SKUs, *each.SKU)
		}
		for _, selected := range each.SelectedOptions {
			offered[selected] = true
		}
		price := decimal.RequireFromString(each.Price.Amount) // money has checked it.
		if i == 0 {
			document.PriceRange = &shopdoc.PriceRange{}
		}
		if i == 0 || price.LessThan(lowest) {
			lowest, document.PriceRange.MinVariantPrice = price, each.Price
		}
		if i == 0 || price.GreaterThan(highest) {
			highest, document.PriceRange.MaxVariantPrice = price, each.Price
		}
	}
	document.Options = make([]shopdoc.Option, len(options))
	for i, each := range options {
		document.Options[i] = shopdoc.Option{Name: each.Name, Values: []string{}}
		for _, value := range each.OptionValues {
			if offered[shopdoc.SelectedOption{Name: each.Name, Value: value.Name}] {
				document.Options[i].Values = append(document.Options[i].Values, value.Name)
			}
		}
	}
}
