package magentosim

import (
	"cmp"
	"slices"
	"strconv"
)

func (s *Shop) listViews(call) (any, *refusal) {
	return each(append(slices.Clone(s.views), View{Code: "admin"}), func(_ int, v View) object {
		return object{
			"id": v.ID, "code": v.Code, "name": v.Code, "website_id": v.Website,
			"store_group_id": v.Website, "is_active": bit(!v.Inactive),
		}
	}), nil
}

func (s *Shop) websitesWithAdmin() []Website {
	return append([]Website{{Code: "admin"}}, s.websites...)
}

func (s *Shop) listGroups(call) (any, *refusal) {
	return each(s.websitesWithAdmin(), func(_ int, w Website) object {
		return object{"id": w.ID, "code": w.Code, "website_id": w.ID, "root_category_id": w.RootCategory}
	}), nil
}

func (s *Shop) listWebsites(call) (any, *refusal) {
	return each(s.websitesWithAdmin(), func(_ int, w Website) object {
		return object{"id": w.ID, "code": w.Code, "name": w.Code, "default_group_id": w.ID}
	}), nil
}

func (s *Shop) listConfigs(c call) (any, *refusal) {
	base := origin(c.Request) + "/"
	media := cmp.Or(s.settings.MediaURL, base+"media/")
	return each(s.views, func(_ int, v View) object {
		link := base
		if s.settings.StoreCodeInURLs {
			link += v.Code + "/"
		}
		return object{
			"id": v.ID, "code": v.Code, "website_id": v.Website, "locale": v.Locale,
			"base_currency_code": v.Currency, "default_display_currency_code": v.shownCurrency(),
			"timezone": cmp.Or(v.Timezone, "UTC"), "weight_unit": "kgs",
			"base_url": base, "secure_base_url": base, "base_link_url": link, "secure_base_link_url": link,
			"base_media_url": media, "secure_base_media_url": media,
		}
	}), nil
}

func (v View) shownCurrency() string { return cmp.Or(v.DisplayCurrency, v.Currency) }

func (s *Shop) currency(c call) (any, *refusal) {
	rates := []object{{"currency_to": c.view.Currency, "rate": 1}}
	if c.view.Rate != 0 {
		rates = append(rates, object{"currency_to": c.view.DisplayCurrency, "rate": c.view.Rate})
	}
	return object{"base_currency_code": c.view.Currency, "exchange_rates": rates}, nil
}

func (s *Shop) listAttributes(c call) (any, *refusal) {
	page, total, refused := search(s, c, s.attributes, columns[Attribute]{
		"attribute_code": func(a Attribute) string { return a.Code },
	})
	return searchResult(each(page, func(_ int, a Attribute) object { return s.renderAttribute(a, c.view) }), total), refused
}

func (s *Shop) renderAttribute(a Attribute, view View) object {
	options := []object{}
	switch a.Input {
	case "select", "multiselect":
		options = append(options, object{"label": " ", "value": ""})
	case "boolean":
		options = append(options, object{"label": "Yes", "value": "1"}, object{"label": "No", "value": "0"})
	}
	for _, option := range a.Options {
		options = append(options, object{"label": option.Label.in(view.Code), "value": strconv.Itoa(option.ID)})
	}
	var labels []object
	for _, v := range s.views {
		if label, ok := a.Label.Views[v.Code]; ok {
			labels = append(labels, object{"store_id": v.ID, "label": label})
		}
	}
	return object{
		"attribute_id": a.ID, "attribute_code": a.Code, "frontend_input": a.Input, "options": options,
		"default_frontend_label": a.Label.Default, "frontend_labels": labels, "is_user_defined": !a.System,
		"is_visible": true, "is_filterable": a.Filterable, "used_for_sort_by": a.Sortable,
		"is_searchable":           strconv.Itoa(bit(a.Searchable)),
		"is_visible_on_front":     strconv.Itoa(bit(a.OnFront)),
		"used_in_product_listing": strconv.Itoa(bit(a.InListing)),
	}
}
