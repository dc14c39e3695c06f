package magento

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
)

const (
	attributeText        = "text"
	attributeSelect      = "select"
	attributeMultiselect = "multiselect"
	attributeBoolean     = "boolean"
	attributeNumber      = "number"
	attributeDate        = "date"

	inputPrice = "price"

	// weight is a field of the REST product and an attribute of ours.
	weightCode = "weight"
)

// isAttribute is false for cost, for the dates and amount of a special price
// that may be yet to come, and for what has a field of its own or steers the theme.
func isAttribute(code string) bool {
	switch code {
	case "cost", "special_price", "special_from_date", "special_to_date", "price", "tier_price", "minimal_price",
		"name", "sku", "status", "visibility", "description", "short_description", "url_key", "url_path",
		"meta_title", "meta_description", "meta_keyword", "created_at", "updated_at", "category_ids",
		"quantity_and_stock_status", "image", "small_image", "thumbnail", "swatch_image", "image_label",
		"small_image_label", "thumbnail_label", "media_gallery", "gallery", "required_options", "has_options",
		"options_container", "page_layout", "custom_layout", "custom_layout_update", "custom_layout_update_file",
		"custom_design", "custom_design_from", "custom_design_to", "links_title", "samples_title", "links_exist",
		"links_purchased_separately", "giftcard_amounts", "allow_open_amount", "open_amount_min", "open_amount_max":
		return false
	default:
		return code != ""
	}
}

type attribute struct {
	ID          integer         `json:"attribute_id"`
	Code        string          `json:"attribute_code"`
	Input       string          `json:"frontend_input"`
	Label       text            `json:"default_frontend_label"`
	Position    integer         `json:"position"`
	Options     []labeledOption `json:"options"`
	StoreLabels []struct {
		Store integer `json:"store_id"`
		Label text    `json:"label"`
	} `json:"frontend_labels"`
	OnFront            text `json:"is_visible_on_front"`
	Filterable         text `json:"is_filterable"`
	FilterableInSearch text `json:"is_filterable_in_search"`
	Searchable         text `json:"is_searchable"`
	Sortable           text `json:"used_for_sort_by"`
}

func (a attribute) valueType() string {
	switch a.Input {
	case attributeSelect, attributeMultiselect, attributeBoolean:
		return a.Input
	case inputPrice, "weight":
		return attributeNumber
	case "date", "datetime":
		return attributeDate
	default:
		return attributeText
	}
}

func (a attribute) message(head envelope, v view) attributeMessage {
	message := attributeMessage{
		envelope: head, Code: a.Code, Label: a.Label, Type: a.valueType(), Position: a.Position,
		Filterable: a.Filterable.IsSet() || a.FilterableInSearch.IsSet(),
		Searchable: a.Searchable.IsSet(), Sortable: a.Sortable.IsSet(),
	}
	// Magento loads, matches and sorts by many values that it never prints, such as a margin or the tax class.
	message.Visible = message.Filterable || a.OnFront.IsSet() || a.Code == weightCode
	for _, label := range a.StoreLabels {
		if int(label.Store) == v.ID {
			message.Label = cmp.Or(label.Label, a.Label)
		}
	}
	for _, option := range a.Options {
		if option.Value == "" {
			continue
		}
		if message.Type == attributeBoolean {
			option.Value = text(strconv.FormatBool(option.Value.IsSet()))
		}
		option.Label = plain(option.Label)
		message.Options = append(message.Options, option)
	}
	return message
}

// readAttributes has to page by number, so it checks that the pages add up.
func (c *client) readAttributes(ctx context.Context, scope string) ([]attribute, error) {
	var all []attribute
	seen := map[integer]bool{}
	for number, expected := 1, 0; ; number++ {
		items, total, err := fetch[attribute](ctx, c, listing{scope: scope, path: "products/attributes", sortBy: "attribute_code", page: number})
		if err != nil {
			return nil, err
		}
		before := len(all)
		for _, item := range items {
			if !seen[item.ID] {
				seen[item.ID] = true
				all = append(all, item)
			}
		}
		switch expected = cmp.Or(expected, total); {
		case total == 0:
			return nil, errors.New("read products/attributes: the shop lists none, not even its own")
		case total != expected || len(all) == before:
			return nil, fmt.Errorf("read products/attributes: the pages hold %d of %d; they may have changed meanwhile", len(all), total)
		case len(all) >= total:
			return all, nil
		}
	}
}

// refreshAttributes imports all attribute metadata, once a look-up.
func (l *lookup) refreshAttributes(ctx context.Context) error {
	if l.attributesFresh {
		return nil
	}
	fresh := dictionary{}
	for _, v := range l.shop.Views {
		attributes, err := l.client.readAttributes(ctx, v.Code)
		if err != nil {
			return err
		}
		for _, a := range slices.DeleteFunc(attributes, func(a attribute) bool { return !isAttribute(a.Code) }) {
			message := a.message(l.out.whole(a.Code, v.Name), v)
			l.out.send(importAttributes, message)
			fresh.learn(a, message)
		}
	}
	for code, old := range l.attributes {
		if _, exists := fresh[code]; !exists && old.ID != 0 {
			l.out.withdraw(importAttributes, code, "")
		}
	}
	l.attributes, l.attributesFresh = fresh, true
	l.state.save(stateAttributes, fresh)
	return nil
}
