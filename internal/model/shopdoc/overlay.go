package shopdoc

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// An overlay has its owner's key and is a node of its owner's entity, so the two are written and deleted together.

// Prices is a ShopifyPrices: what a product's variants cost outside the default country.
type Prices struct {
	// Countries has each other mirrored country that shows the product, by its code.
	Countries map[string]CountryPrices `json:"countries"`
}

// CountryPrices has every stored variant of a product, by VariantNumber.
type CountryPrices struct {
	CurrencyCode string                  `json:"currencyCode"`
	Variants     map[string]VariantPrice `json:"variants"`
}

// VariantPrice has amounts as Money does. An empty one means that there is no such price.
type VariantPrice struct {
	Price          string `json:"price"`
	CompareAtPrice string `json:"compareAtPrice,omitempty"`
	UnitPrice      string `json:"unitPrice,omitempty"`
}

// VariantNumber returns the number at the end of a variant's gid or node id.
func VariantNumber(id string) string { return id[strings.LastIndexByte(id, '/')+1:] }

// Exclusion is a ShopifyExclusion. Only a product that some mirrored country hides has one. It is a separate node from Prices,
// so that a change of price does not invalidate the cached results that depend only on publication.
type Exclusion struct {
	// Countries is sorted, and may include the default one.
	Countries []string `json:"countries"`
}

// Translation is a ShopifyTranslation: how a document differs in the language that is the node's scope.
type Translation struct {
	// Handle repeats the patch's, so that Postgres indexes it.
	Handle string `json:"handle,omitempty"`
	// Patch holds in every country. See Apply for its form.
	Patch json.RawMessage `json:"patch,omitempty"`
	// Markets name no country twice.
	Markets []MarketPatch `json:"markets,omitempty"`
}

// MarketPatch is applied to the document once the language's own patch has been.
type MarketPatch struct {
	Countries []string        `json:"countries"`
	Patch     json.RawMessage `json:"patch"`
}

// NewTranslation compares whole documents: the stored one, the same in a language, and that as some countries have it.
func NewTranslation(base, translated json.RawMessage, byCountry map[string]json.RawMessage) Translation {
	adapted := make(map[string]Fields, len(byCountry))
	for country, document := range byCountry {
		adapted[country] = members(document)
	}
	return TranslationOfFields(members(base), members(translated), adapted)
}

// TranslationOfFields is NewTranslation for documents that are taken apart. A field that none translates may be left out.
func TranslationOfFields(base, translated Fields, byCountry map[string]Fields) Translation {
	changes := diffMembers(base, translated)
	t := Translation{Handle: gjson.ParseBytes(changes["handle"]).Str, Patch: patchOf(changes)}
	for _, country := range slices.Sorted(maps.Keys(byCountry)) {
		patch := patchOf(diffMembers(translated, byCountry[country]))
		if patch == nil {
			continue
		}
		if same := slices.IndexFunc(t.Markets, func(m MarketPatch) bool { return bytes.Equal(m.Patch, patch) }); same >= 0 {
			t.Markets[same].Countries = append(t.Markets[same].Countries, country)
		} else {
			t.Markets = append(t.Markets, MarketPatch{Countries: []string{country}, Patch: patch})
		}
	}
	return t
}

// IsEmpty reports that the translation changes nothing, and so needs no node.
func (t Translation) IsEmpty() bool { return len(t.Patch) == 0 && len(t.Markets) == 0 }

// In returns the document as a country reads it. Each value is the market's, or else the language's, or else the original.
func (t Translation) In(country string, base json.RawMessage) json.RawMessage {
	document := Apply(base, t.Patch)
	for _, market := range t.Markets {
		if slices.Contains(market.Countries, country) {
			return Apply(document, market.Patch)
		}
	}
	return document
}
