package magentosim

import (
	"slices"
	"strconv"
)

func (s *Shop) renderTypeOptions(extension object, p *Product, view View) {
	switch p.Type {
	case "configurable":
		children := s.live.find(p.Children)
		ids := make([]int, len(children))
		for i, child := range children {
			ids[i] = child.ID
		}
		extension["configurable_product_links"] = ids
		extension["configurable_product_options"] = each(p.VariesBy, func(position int, code string) object {
			return s.renderAxis(p, children, position, code)
		})
	case "bundle":
		extension["bundle_product_options"] = each(p.BundleOptions, func(position int, o BundleOption) object {
			return object{
				"option_id": o.ID, "title": o.Title.in(view.Code), "required": o.Required, "type": o.Type,
				"position": position, "sku": p.SKU, "product_links": s.renderSelections(p, o),
			}
		})
	case "downloadable":
		extension["downloadable_product_links"] = each(p.Downloads, renderDownload)
		extension["downloadable_product_samples"] = each(p.Samples, renderSample)
	case "giftcard":
		extension["giftcard_amounts"] = each(p.GiftAmounts, func(_ int, a GiftAmount) object {
			return object{"website_id": a.Website, "value": a.Value, "website_value": a.Value}
		})
	}
}

func (s *Shop) renderAxis(p *Product, children []*Product, position int, code string) object {
	var attribute Attribute
	if at := slices.IndexFunc(s.attributes, func(a Attribute) bool { return a.Code == code }); at >= 0 {
		attribute = s.attributes[at]
	}
	var used []int
	for _, child := range children {
		if value := number(child.Attributes[code].Default); value != 0 && !slices.Contains(used, value) {
			used = append(used, value)
		}
	}
	return object{
		"id": p.ID*10 + position, "attribute_id": strconv.Itoa(attribute.ID), "label": attribute.Label.Default,
		"position": position - 1, "product_id": p.ID,
		"values": each(used, func(_, value int) object { return object{"value_index": value} }),
	}
}

func (p *Product) hasFixedPrice() bool { return p.Attributes["price_type"].Default == "1" }

func (s *Shop) renderSelections(bundle *Product, option BundleOption) []object {
	links := []object{}
	for i, selection := range option.Selections {
		part := s.live.products[selection.Product]
		if part == nil {
			continue
		}
		link := object{
			"id": strconv.Itoa(selection.ID), "sku": part.SKU, "option_id": option.ID, "qty": selection.Quantity,
			"position": i + 1, "is_default": selection.Default, "can_change_quantity": 1, "price": nil, "price_type": nil,
		}
		if bundle.hasFixedPrice() {
			link["price"], link["price_type"] = selection.Price, bit(selection.Percent)
		}
		links = append(links, link)
	}
	return links
}

func renderSample(position int, d Download) object {
	sample := object{"id": d.ID, "title": d.Title, "sort_order": position, "sample_type": nil}
	switch {
	case d.SampleURL != "":
		sample["sample_type"], sample["sample_url"] = "url", d.SampleURL
	case d.SampleFile != "":
		sample["sample_type"], sample["sample_file"] = "file", d.SampleFile
	}
	return sample
}

func renderDownload(position int, d Download) object {
	link := renderSample(position, d)
	link["price"], link["number_of_downloads"], link["is_shareable"] = d.Price, 0, 2
	link["link_type"], link["link_url"], link["link_file"] = "url", d.URL, d.URL
	return link
}

func renderCustomOptions(p *Product, view View) []object {
	priced := func(position int, o CustomOption) object {
		rendered := object{"title": o.Title.in(view.Code), "sort_order": position, "price": o.Price, "price_type": "fixed"}
		if o.Percent {
			rendered["price_type"] = "percent"
		}
		if o.SKU != "" {
			rendered["sku"] = o.SKU
		}
		return rendered
	}
	return each(p.CustomOptions, func(position int, o CustomOption) object {
		option := priced(position, o)
		option["product_sku"], option["option_id"], option["type"], option["is_require"] = p.SKU, o.ID, o.Type, o.Required
		option["max_characters"], option["image_size_x"], option["image_size_y"] = o.MaxCharacters, 0, 0
		if o.Extensions != "" {
			option["file_extension"] = o.Extensions
		}
		if len(o.Values) > 0 {
			delete(option, "price")
			delete(option, "price_type")
			option["values"] = each(o.Values, func(position int, choice CustomOption) object {
				value := priced(position, choice)
				value["option_type_id"] = choice.ID
				return value
			})
		}
		return option
	})
}
