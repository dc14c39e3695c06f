package local

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/shopdoc"
	"github.com/udl-go/udl/internal/read/packed"
)

// OriginalHandle is the member in which a document keeps its stored handle, if that is translated.
const OriginalHandle = "originalHandle"

// document treats an overlay that was damaged by hand as missing, so a wrong price or currency is never shown.
func (s Shop) document(row dbgen.LocalDocumentsRow, options wording) (data json.RawMessage, shown bool) {
	if row.Hidden {
		return nil, false
	}
	data = row.Data
	changes := map[string]any{}
	if s.Priced && row.Product != "" && !addPrices(changes, row) {
		return nil, false
	}
	if row.Type == model.ShopifyVariant {
		options.addTo(changes, data)
	}
	var translation shopdoc.Translation
	if json.Unmarshal(row.Translation, &translation) == nil {
		if translation.Handle != "" {
			changes[OriginalHandle] = packed.JSON(data).Member("handle").Text()
		}
		data = translation.In(s.Country, data)
	}
	if len(changes) > 0 {
		data = shopdoc.Apply(data, shopdoc.Encode(changes))
	}
	if len(row.HiddenRefs) > 0 {
		data = withoutHidden(data, row.HiddenRefs)
	}
	return data, packed.JSON(data).IsObject()
}

// addPrices reports false if the country has no price for the product or variant.
func addPrices(changes map[string]any, row dbgen.LocalDocumentsRow) bool {
	var prices shopdoc.CountryPrices
	if json.Unmarshal(row.Prices, &prices) != nil {
		return false
	}
	money := func(amount string) *shopdoc.Money {
		if amount == "" {
			return nil
		}
		return &shopdoc.Money{Amount: amount, CurrencyCode: prices.CurrencyCode}
	}
	if row.Type == model.ShopifyVariant {
		own := prices.Variants[shopdoc.VariantNumber(row.ID)]
		changes["price"], changes["compareAtPrice"], changes["unitPrice"] = money(own.Price), money(own.CompareAtPrice), money(own.UnitPrice)
		return own.Price != ""
	}
	var span *shopdoc.PriceRange
	var low, high decimal.Decimal
	for _, variant := range prices.Variants {
		amount, err := decimal.NewFromString(variant.Price)
		if err != nil {
			continue
		}
		if span == nil {
			span, low, high = &shopdoc.PriceRange{MinVariantPrice: *money(variant.Price), MaxVariantPrice: *money(variant.Price)}, amount, amount
		}
		if amount.LessThan(low) {
			span.MinVariantPrice.Amount, low = variant.Price, amount
		}
		if amount.GreaterThan(high) {
			span.MaxVariantPrice.Amount, high = variant.Price, amount
		}
	}
	changes["priceRange"] = span
	return true
}

// wording is what the SQL function udl_option_wording gives.
type wording []wordedOption

type wordedOption struct {
	original, name string
	values         map[string]string
}

func readWording(encoded []byte) (w wording) {
	for option := range packed.JSON(encoded).Items() {
		parts := slices.Collect(option.Items())
		name := func(facet packed.JSON) string { return strings.TrimPrefix(facet.Text(), "option:") }
		worded := wordedOption{original: name(parts[0]), name: name(parts[1]), values: map[string]string{}}
		for original, value := range parts[2].Members() {
			if value.IsString() {
				worded.values[original.Text()] = value.Text()
			}
		}
		w = append(w, worded)
	}
	return w
}

// addTo gives a variant the title and options that Shopify builds from its product's translated ones.
func (w wording) addTo(changes map[string]any, variant json.RawMessage) {
	var selected []shopdoc.SelectedOption
	if len(w) == 0 || json.Unmarshal([]byte(packed.JSON(variant).Member("selectedOptions")), &selected) != nil {
		return
	}
	values, differs := make([]string, len(selected)), false
	for i, choice := range selected {
		if at := slices.IndexFunc(w, func(option wordedOption) bool { return option.original == choice.Name }); at >= 0 {
			selected[i].Name = w[at].name
			if value, known := w[at].values[choice.Value]; known && value != choice.Value {
				selected[i].Value, differs = value, true
			}
		}
		values[i] = selected[i].Value
	}
	if changes["selectedOptions"] = selected; differs {
		changes["title"] = strings.Join(values, " / ")
	}
}
