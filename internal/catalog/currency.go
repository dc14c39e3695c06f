package catalog

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/catalog/message"
)

const (
	regularPath    = "price.regular"
	finalPath      = "price.final"
	maxRegularPath = "price.maxRegular"
	maxFinalPath   = "price.maxFinal"
	tiersPath      = "price.tiers"
	currencyPath   = "price.currency"
	estimatedPath  = "price.estimated"
	optionsPath    = "options"
	quantityPath   = "stock.quantity"
	inStockPath    = "stock.inStock"

	// formerCurrencyPath has only a time: that of the newest message with another currency than the sheet's present one.
	formerCurrencyPath = "price.formerCurrency"
)

// moneyPaths are the fields that hold amounts. Options have theirs as surcharges.
var moneyPaths = [...]string{regularPath, finalPath, maxRegularPath, maxFinalPath, tiersPath, optionsPath}

// currencyCode reads the canonical JSON of a currency, which needs no escapes.
func currencyCode(value json.RawMessage) string { return strings.Trim(string(value), `"`) }

// A denomination is what one sheet knows of the currency of one of its amounts.
type denomination struct {
	// code is empty if the sheet names none.
	code string
	// assumed means that the amount is older than the sheet's latest mention of that currency.
	assumed bool
	// lost means that the amount may belong to a currency that the sheet has since given up.
	lost bool
}

func (s *sheet) denominate(path string) denomination {
	amount, named := s.Fields[path], s.Fields[currencyPath]
	switch {
	case amount.Value == nil || amount.Currency != "":
		return denomination{code: amount.Currency}
	case amount.At < named.At && s.Fields[formerCurrencyPath].At != 0:
		return denomination{lost: true}
	default:
		return denomination{code: currencyCode(named.Value), assumed: named.Value != nil && amount.At < named.At}
	}
}

// outdatedCurrency returns the earlier of two times if a message and the sheet name different currencies, or else zero.
func (s *sheet) outdatedCurrency(m message.Message, at stamp) stamp {
	named := s.Fields[currencyPath]
	if value, given := m.Values[currencyPath]; given && !bytes.Equal(value, named.Value) {
		return min(at, named.At)
	}
	return 0
}

// currencyOf returns the currency that an amount was given in. An amount that names none has its view's, or else the
// inherited one. It is not known when that would make one number a price in two currencies.
func (c *cache) currencyOf(m combined, in stacked, path, inherited string) (code string, known bool) {
	given, ofView := in.denominate(path), c.settings.views[m.view].Currency
	shared := in.name == allViews
	viewsDiffer := shared && len(c.settings.currencies[in.from.source()]) > 1
	switch {
	case given.lost:
		return "", false
	case given.code != "":
		return given.code, !given.assumed || viewsDiffer || ofView == "" || ofView == given.code
	case viewsDiffer:
		return "", false
	case ofView != "":
		return ofView, true
	default:
		// With nothing to inherit, readers would take the amount to be in the currency that is named above it.
		taken := cmp.Or(inherited, currencyCode(m.fields[currencyPath].Value))
		return inherited, taken == "" || !shared || !c.namesOtherCurrency(m, taken) && !c.settings.pricedApart(in.from.source(), m.view, taken)
	}
}

// namesOtherCurrency looks at the product's prices in every view.
func (c *cache) namesOtherCurrency(m combined, code string) bool {
	for _, e := range m.contributors {
		for _, s := range c.layers[e].Sheets {
			if named := currencyCode(s.Fields[currencyPath].Value); named != "" && named != code {
				return true
			}
		}
	}
	return false
}

// pricedApart reports whether the sender reaches a view that may sell in another currency, through a source that has no
// part in this view. What that source says of the product is not at hand here.
func (s *settings) pricedApart(sender, view, currency string) bool {
	for name, other := range s.sources {
		if other.Enabled && !other.overrides() && !slices.Contains(s.codes[name], view) && slices.ContainsFunc(s.codes[name], func(code string) bool {
			return s.views[code].Currency != currency && slices.Contains(s.codes[sender], code)
		}) {
			return true
		}
	}
	return false
}

// hasBareAmount reports whether a message gives an amount for all views and names no currency.
func hasBareAmount(m message.Message) bool {
	return m.StoreView == allViews && !m.Deleted && m.Values[currencyPath] == nil && slices.ContainsFunc(moneyPaths[:], func(path string) bool {
		value := m.Values[path]
		if path == optionsPath || path == tiersPath {
			return bytes.Contains(value, []byte(`"price":`)) || bytes.Contains(value, []byte(`Amount":`))
		}
		return value != nil
	})
}

// checkCurrency refuses an amount that each view would read in its own currency.
func (s *settings) checkCurrency(l *layer, m message.Message) error {
	currencies := s.currencies[l.layerID.source()]
	if len(currencies) < 2 || !hasBareAmount(m) {
		return nil
	}
	_, cleared := m.Values[currencyPath]
	if l.value(allViews, currencyPath) != nil && !cleared && !m.ReplaceAll && !slices.Contains(m.Replace, "price") {
		return nil
	}
	return fmt.Errorf("price.currency: is required for an amount without a storeView, since the store views sell in %s",
		strings.Join(currencies, " and "))
}
