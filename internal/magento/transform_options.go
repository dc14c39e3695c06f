package magento

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/shopspring/decimal"
)

// options puts every kind of choice in one list. Their ids overlap, so each kind prefixes its codes.
func (o offer) options() []optionMessage {
	return slices.Concat(o.configurableOptions(), o.bundleOptions(), o.groupedOptions(),
		o.downloadOptions(), o.giftCardOptions(), o.customOptions())
}

// configurableOptions leaves the labels to the catalogue, which takes them from the attributes.
func (o offer) configurableOptions() []optionMessage {
	var options []optionMessage
	for _, a := range byPosition(o.extension().Axes, func(a axis) integer { return a.Position }) {
		code, known := o.attributes.codeOf(a.AttributeID)
		if !known {
			continue
		}
		option := optionMessage{Code: code, Kind: "configurable", Input: "select", Required: true, Position: a.Position}
		for _, value := range a.Values {
			id := o.attributes[code].choice(value.Index)
			if place := o.attributes[code].Options[id]; place > 0 {
				option.Values = append(option.Values, valueMessage{Value: string(id), Position: integer(place)})
			}
		}
		option.Values = byPosition(option.Values, func(v valueMessage) integer { return v.Position })
		options = append(options, option)
	}
	return options
}

func takesSeveral(input string) bool {
	return input == "checkbox" || input == "multi" || input == "multiple"
}

func (o offer) bundleOptions() []optionMessage {
	var options []optionMessage
	for _, b := range byPosition(o.extension().BundleOptions, func(b bundleOption) integer { return b.Position }) {
		option := optionMessage{
			Code: "bundle-" + b.ID.String(), Kind: "bundle", Label: b.Title, Input: b.Type,
			Required: b.Required.IsSet(), Multiple: takesSeveral(b.Type), Position: b.Position,
		}
		for _, part := range byPosition(b.Selections, func(s selection) integer { return s.Position }) {
			option.Values = append(option.Values, valueMessage{
				Value: string(cmp.Or(part.ID, part.SKU)), ProductSKU: part.SKU, Position: part.Position,
				Default: part.Default.IsSet(), Quantity: present(part.Quantity), QuantityEditable: part.Editable.IsSet(),
				surcharge: o.selectionSurcharge(part),
			})
		}
		options = append(options, option)
	}
	return options
}

func (o offer) groupedOptions() []optionMessage {
	option := optionMessage{Code: "grouped", Kind: "grouped", Label: plain(o.Name), Multiple: true}
	for _, link := range byPosition(o.Links, func(l productLink) integer { return l.Position }) {
		if link.Type == linkGrouped && link.SKU != "" {
			option.Values = append(option.Values, valueMessage{
				Value: string(link.SKU), ProductSKU: link.SKU, Position: link.Position,
				Quantity: present(link.Extension.fields.Quantity), QuantityEditable: true,
			})
		}
	}
	return withValues(option)
}

func (o offer) downloadOptions() []optionMessage {
	separately := o.sellsLinksSeparately()
	links := optionMessage{
		Code: "links", Kind: "downloadable", Label: cmp.Or(o.Custom["links_title"], "Links"),
		Input: "checkbox", Required: separately, Multiple: true,
	}
	for _, link := range byPosition(o.extension().Downloads, func(d download) integer { return d.Position }) {
		value := o.downloadValue(link, "linkSample/link_id")
		if value.Default = !separately; separately {
			value.surcharge = o.surcharge("link/"+link.ID.String(), o.view.convert(link.Price.Decimal))
		}
		links.Values = append(links.Values, value)
	}
	samples := optionMessage{Code: "samples", Kind: "downloadable", Label: cmp.Or(o.Custom["samples_title"], "Samples"), Position: 1}
	for _, sample := range byPosition(o.extension().Samples, func(d download) integer { return d.Position }) {
		samples.Values = append(samples.Values, o.downloadValue(sample, "sample/sample_id"))
	}
	return withValues(links, samples)
}

// downloadValue points at the storefront's route for a sample, never at where
// the file lies: a sample's own address often shows the way to the paid one.
func (o offer) downloadValue(d download, route string) valueMessage {
	value := valueMessage{Value: d.ID.String(), Label: d.Title, Position: d.Position}
	if d.SampleURL != "" || d.SampleFile != "" {
		value.SampleURL = fmt.Sprintf("%sdownloadable/download/%s/%d/", o.view.BaseURL, route, d.ID)
	}
	return value
}

func (o offer) giftAmounts() []decimal.Decimal {
	var amounts []decimal.Decimal
	for _, amount := range o.extension().GiftAmounts {
		if o.view.covers(amount.Website) {
			amounts = append(amounts, o.view.convert(amount.Value))
		}
	}
	slices.SortFunc(amounts, decimal.Decimal.Cmp)
	return slices.CompactFunc(amounts, decimal.Decimal.Equal)
}

func (o offer) openAmount() (least, most *decimal.Decimal) {
	limit := func(code string) *decimal.Decimal {
		value, ok := o.Custom[code].Decimal()
		if !ok || !value.IsPositive() || !o.Custom["allow_open_amount"].IsSet() {
			return nil
		}
		return new(o.view.convert(value))
	}
	return limit("open_amount_min"), limit("open_amount_max")
}

func (o offer) giftCardOptions() []optionMessage {
	if o.Type != typeGiftCard {
		return nil
	}
	option := optionMessage{Code: "amount", Kind: "giftcard", Label: "Amount", Input: "select", Required: true}
	if o.Custom["allow_open_amount"].IsSet() {
		option.Input = "field"
		option.MinAmount, option.MaxAmount = o.openAmount()
	}
	for i, amount := range o.giftAmounts() {
		option.Values = append(option.Values, valueMessage{
			Value: amount.StringFixed(2), Position: integer(i), surcharge: surcharge{Price: &amount},
		})
	}
	return []optionMessage{option}
}

func (o offer) customOptions() []optionMessage {
	position := func(c customOption) integer { return c.Position }
	var options []optionMessage
	for _, c := range byPosition(o.Options, position) {
		option := optionMessage{
			Code: "custom-" + c.ID.String(), Kind: "customizable", Label: c.Title, Input: c.Type,
			Required: c.Required.IsSet(), Multiple: takesSeveral(c.Type), Position: c.Position,
			surcharge: o.customSurcharge("option/"+c.ID.String(), c), SKU: c.SKU,
			MaxCharacters: c.MaxCharacters, MaxImageWidth: c.ImageWidth, MaxImageHeight: c.ImageHeight,
			FileExtensions: strings.FieldsFunc(c.Extensions, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }),
		}
		for _, choice := range byPosition(c.Values, position) {
			option.Values = append(option.Values, valueMessage{
				Value: choice.ValueID.String(), Label: choice.Title, Position: choice.Position, SKU: choice.SKU,
				surcharge: o.customSurcharge("value/"+choice.ValueID.String(), choice),
			})
		}
		options = append(options, option)
	}
	return options
}

func withValues(options ...optionMessage) []optionMessage {
	return slices.DeleteFunc(options, func(option optionMessage) bool { return len(option.Values) == 0 })
}
