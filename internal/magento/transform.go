package magento

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"
)

// offer is a product as one store view sells it.
type offer struct {
	*product
	view       view
	attributes dictionary
	stock      level
	pricing    pricing
	// surcharges holds what the export module quotes for each choice.
	surcharges map[string]decimal.Decimal
}

func (o offer) message(head envelope, withQuantity bool) productMessage {
	message := productMessage{
		envelope: head, SKU: o.SKU, Type: o.Type, Name: plain(o.Name), URLKey: o.Custom["url_key"], Enabled: true,
		Description:      o.view.render(o.Custom["description"]),
		ShortDescription: o.view.render(o.Custom["short_description"]),
		Visibility:       o.visibility(),
		SEO:              seoMessage{o.Custom["meta_title"], o.Custom["meta_description"], o.Custom["meta_keyword"]},
		Price:            o.pricing.Price,
		Stock:            &stockMessage{InStock: o.stock.inStock},
		Options:          o.options(),
		Attributes:       o.attributeValues(),
	}
	// MySQL's zero date is not a time.
	if created, err := time.Parse(sqlTime, o.CreatedAt); err == nil {
		message.CreatedAt = created.Format(time.RFC3339)
	}
	if withQuantity {
		message.Stock.Quantity = present(o.stock.quantity)
	}
	message.Images, message.Videos = o.gallery()
	for _, link := range o.extension().Categories {
		message.Categories = append(message.Categories, assignmentMessage{link.ID.String(), link.Position})
	}
	for _, link := range byPosition(o.Links, func(l productLink) integer { return l.Position }) {
		if link.Type != linkGrouped && link.SKU != "" {
			message.Links = append(message.Links, linkMessage{link.Type, link.SKU, link.Position})
		}
	}
	return message
}

func (o offer) visibility() string {
	switch o.Visibility {
	case visibleEverywhere:
		return "both"
	case visibleInCatalog:
		return "catalog"
	case visibleInSearch:
		return "search"
	default:
		return "none"
	}
}

// attributeValues includes those that are not for the storefront. The catalogue
// hides them by their metadata, so changing a flag needs no product read again.
func (o offer) attributeValues() map[string]any {
	values := map[string]any{}
	add := func(code string, stored text) {
		if value := o.attributes[code].typed(stored, o.view); value != nil {
			values[code] = value
		}
	}
	for code, stored := range o.Custom {
		add(code, stored)
	}
	add(weightCode, o.Weight)
	return values
}

func (o offer) gallery() (images []imageMessage, videos []videoMessage) {
	for _, entry := range byPosition(o.Media, func(m mediaEntry) integer { return m.Position }) {
		address := ""
		if file := strings.TrimPrefix(entry.File, "/"); file != "" && file != "no_selection" {
			address = o.view.mediaURL("catalog/product/" + file)
		}
		switch video := entry.Extension.fields.Video.fields; {
		case entry.Disabled.IsSet():
		case video.URL != "":
			videos = append(videos, videoMessage{
				URL: video.URL, Title: video.Title, Description: video.Description, Provider: video.Provider,
				PreviewURL: address, Position: entry.Position,
			})
		case address != "":
			images = append(images, imageMessage{URL: address, Label: entry.Label, Position: entry.Position, Roles: entry.Roles})
		}
	}
	return images, videos
}

func byPosition[T any](items []T, position func(T) integer) []T {
	return slices.SortedStableFunc(slices.Values(items), func(a, b T) int { return cmp.Compare(position(a), position(b)) })
}
