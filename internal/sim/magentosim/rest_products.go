package magentosim

import (
	"maps"
	"net/http"
	"slices"
	"strconv"
)

func (s *Shop) searchProducts(c call) ([]*Product, int, *refusal) {
	return search(s, c, inOrder(s.live.products), columns[*Product]{
		"entity_id":    func(p *Product) string { return strconv.Itoa(p.ID) },
		"sku":          func(p *Product) string { return p.SKU },
		"type_id":      func(p *Product) string { return p.Type },
		"tax_class_id": (*Product).taxClass,
		"price":        func(p *Product) string { return strconv.Itoa(int(p.Price)) },
		"status":       func(p *Product) string { return strconv.Itoa(1 + bit(p.disabledIn(c.view))) },
		"visibility":   func(p *Product) string { return strconv.Itoa(p.Visibility) },
		// This serves a filter on the website of the store view in the address, and no other.
		"website_id": func(p *Product) string {
			return strconv.Itoa(c.view.Website * bit(slices.Contains(p.Websites, c.view.Website)))
		},
		"updated_at": func(p *Product) string { return p.UpdatedAt.UTC().Format(sqlTime) },
	})
}

// listProducts translates for the store view and does not filter by its website.
func (s *Shop) listProducts(c call) (any, *refusal) {
	page, total, refused := s.searchProducts(c)
	if slices.ContainsFunc(page, func(p *Product) bool { return p.Crashes }) {
		return nil, &refusal{status: http.StatusInternalServerError, message: "Internal Error. Details are in the log file."}
	}
	return searchResult(each(page, func(_ int, p *Product) object {
		s.reads[productRead{c.view.Code, p.ID}]++
		return s.renderProduct(p, c.view)
	}), total), refused
}

func (p *Product) disabledIn(view View) bool {
	return p.Disabled || slices.Contains(p.DisabledIn, view.Code)
}

func (s *Shop) renderProduct(p *Product, view View) object {
	extension := object{}
	categoryIDs := []string{}
	var categoryLinks []object
	for _, id := range slices.Sorted(maps.Keys(p.Categories)) {
		if s.categories[id] != nil {
			categoryIDs = append(categoryIDs, strconv.Itoa(id))
			categoryLinks = append(categoryLinks, object{"position": p.Categories[id], "category_id": strconv.Itoa(id)})
		}
	}
	if len(categoryLinks) > 0 {
		extension["category_links"] = categoryLinks
	}
	if len(p.Websites) > 0 {
		extension["website_ids"] = p.Websites
	}
	s.renderTypeOptions(extension, p, view)

	attributes := map[string]Text{"tax_class_id": Plain(p.taxClass())}
	maps.Copy(attributes, p.Attributes)
	document := object{
		"id": p.ID, "sku": p.SKU, "name": p.Name.in(view.Code), "attribute_set_id": 4, "type_id": p.Type,
		"status": 1 + bit(p.disabledIn(view)), "visibility": p.Visibility,
		"created_at": "2024-01-01 00:00:00", "updated_at": p.UpdatedAt.UTC().Format(sqlTime),
		"extension_attributes":  extension,
		"product_links":         s.renderLinks(p),
		"options":               renderCustomOptions(p, view),
		"media_gallery_entries": each(p.Media, renderMedia),
		"tier_prices":           each(p.Tiers, func(_ int, t Tier) object { return renderTier(p, t) }),
		"custom_attributes": append(customAttributes(attributes, view),
			object{"attribute_code": "category_ids", "value": categoryIDs}),
	}
	if p.Type != "grouped" {
		document["price"] = p.Price
	}
	if p.Weight != 0 {
		document["weight"] = p.Weight
	}
	maps.Copy(document, p.Raw)
	return document
}

func (s *Shop) renderLinks(p *Product) []object {
	links := []object{}
	for i, link := range p.Links {
		target := s.live.products[link.Product]
		if target == nil {
			continue
		}
		rendered := object{
			"sku": p.SKU, "link_type": link.Type, "position": i + 1,
			"linked_product_sku": target.SKU, "linked_product_type": target.Type,
		}
		if link.Type == "associated" {
			rendered["extension_attributes"] = object{"qty": link.Quantity}
		}
		links = append(links, rendered)
	}
	return links
}

func renderMedia(position int, m Media) object {
	entry := object{
		"id": position, "media_type": "image", "label": nil, "position": position,
		"disabled": m.Disabled, "types": append([]string{}, m.Roles...), "file": m.File,
	}
	if m.Label != "" {
		entry["label"] = m.Label
	}
	if m.VideoURL != "" {
		entry["media_type"] = "external-video"
		entry["extension_attributes"] = object{"video_content": object{
			"media_type": "external-video", "video_provider": nil, "video_url": m.VideoURL,
			"video_title": m.Label, "video_description": "", "video_metadata": nil,
		}}
	}
	return entry
}

func renderTier(p *Product, t Tier) object {
	extension := object{"website_id": t.Website}
	if t.Percent != 0 {
		extension["percentage_value"] = t.Percent
	}
	return object{"customer_group_id": t.Group, "qty": t.Quantity, "value": t.unitPrice(p), "extension_attributes": extension}
}
