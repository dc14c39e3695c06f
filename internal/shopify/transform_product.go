package shopify

import (
	"cmp"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"github.com/udl-go/udl/internal/model/shopdoc"
	"github.com/udl-go/udl/internal/source"
)

// productEntity returns the product's node followed by those of its variants, and then its overlays by country.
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
	overlays, err := s.countryOverlays(read.ID, document.Published, read.visibility, gidsOf(document.Variants), read.prices)
	if err != nil {
		return entity, err
	}
	entity, err = s.encodeProduct(&document, variants)
	entity.UpdatedAt, entity.Nodes = read.UpdatedAt, append(entity.Nodes, overlays...)
	return entity, err
}

func (c *Connector) encodeProduct(document *shopdoc.Product, variants []shopdoc.Variant) (source.Entity, error) {
	entity, err := c.singleEntity(document.ShopifyID, document, referencesIn(document.Metafields))
	if err != nil {
		return entity, err
	}
	entity.Nodes = slices.Grow(entity.Nodes, len(variants))
	for i := range variants {
		node, err := c.node(variants[i].ShopifyID, &variants[i], referencesIn(variants[i].Metafields))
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
		Description:     visibleText(read.Description, read.DescriptionHTML),
		DescriptionHTML: read.DescriptionHTML,
		Vendor:          read.Vendor,
		ProductType:     read.ProductType,
		Tags:            append([]string{}, read.Tags...),
		Status:          cmp.Or(read.Status, statusActive),
		Published:       s.productShown(read.visibility, read.Variants.Nodes),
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
	document.RequiresSellingPlan = read.RequiresSellingPlan
	if read.Status == statusUnlisted {
		document.Listed = new(false)
	}
	if at := read.publishedOn(s.shop.Publication); at != nil && document.Published {
		document.PublishedAt = new(timestamp(*at))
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

// publishedOn returns when the product was put on a channel. Without dates by channel it has only one to give.
func (p *product) publishedOn(publication string) *time.Time {
	for _, each := range p.ResourcePublications.Nodes {
		if each.Publication.ID == publication {
			return &each.PublishDate
		}
	}
	return p.PublishedAt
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
		price := decimal.RequireFromString(each.Price.Amount) // spellAmount has checked it.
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
		document.Options[i].Swatches = swatchesOf(each, document.Options[i].Values)
	}
}
