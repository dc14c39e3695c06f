package catalog

import (
	"cmp"
	"slices"

	"github.com/shopspring/decimal"
)

// ownPrice is the amounts that make up one product's price in one view, all in one currency.
type ownPrice struct {
	// combined holds only the fields that count.
	combined
	currency string
	// ambiguous means that a source's amount was passed over because its currency is not known.
	ambiguous bool
}

// priceOf lays each sheet's amounts over those beneath it.
func (c *cache) priceOf(m combined) ownPrice {
	p := ownPrice{combined: combined{fields: map[string]field{}}, currency: c.settings.views[m.view].Currency}
	for _, in := range slices.Backward(m.stack) {
		if len(p.fields) == 0 {
			p.currency = cmp.Or(currencyCode(in.Fields[currencyPath].Value), p.currency)
		}
		currencies := map[string]string{}
		for _, path := range moneyPaths {
			if path == optionsPath || !in.offers(path) {
				continue
			}
			if code, known := c.currencyOf(m, in, path, p.currency); known {
				currencies[path] = code
			} else {
				p.ambiguous = true
			}
		}
		p.overlay(in, currencies)
	}
	return p
}

// overlay takes a sheet's amounts, given with their currencies. The newer of regular and final decides the currency.
// A regular price masks every amount beneath it, and so does a final one in another currency.
func (p *ownPrice) overlay(in stacked, currencies map[string]string) {
	regular, hasRegular := currencies[regularPath]
	final, hasFinal := currencies[finalPath]
	currency := p.currency
	switch {
	case hasFinal && (!hasRegular || in.Fields[finalPath].At > in.Fields[regularPath].At):
		currency = final
	case hasRegular:
		currency = regular
	}
	if currency != p.currency || (hasRegular && regular == currency) {
		clear(p.fields)
	}
	p.currency = currency
	for path, code := range currencies {
		if code == currency {
			p.fields[path] = in.field(path)
		}
	}
	if hasRegular || hasFinal {
		// The mark belongs to the amounts that came with it.
		delete(p.fields, estimatedPath)
		if in.offers(estimatedPath) {
			p.fields[estimatedPath] = in.field(estimatedPath)
		}
	}
}

// offer reads the amounts. A final price above the regular one is no sale, so the regular one is paid.
func (p ownPrice) offer() (offer, error) {
	o := offer{currency: p.currency, estimated: p.flag(estimatedPath, false)}
	var regular, final, maxRegular, maxFinal *decimal.Decimal
	err := p.decode(targets{regularPath: &regular, finalPath: &final, maxRegularPath: &maxRegular, maxFinalPath: &maxFinal, tiersPath: &o.tiers})
	if err != nil || (regular == nil && final == nil) {
		return o, err
	}
	o.priced = true
	o.shown = newPrice(*cmp.Or(regular, final), *cmp.Or(final, regular))
	o.low = o.shown
	o.high = o.shown.greatest(newPrice(*cmp.Or(maxRegular, maxFinal, &o.shown.regular), *cmp.Or(maxFinal, maxRegular, &o.shown.final)))
	// Tiers that show through from beneath a sale must not make several items dearer than one.
	if sale, tiers := p.fields[finalPath], p.fields[tiersPath]; final != nil && (sale.from != tiers.from || sale.sheet != tiers.sheet) {
		o.tiers = slices.DeleteFunc(o.tiers, func(tier tierInput) bool { return tier.Price.GreaterThan(o.shown.final) })
	}
	return o, nil
}

// surchargeCurrency is that of the amounts in a product's options, which may come from another source than its price.
func (c *cache) surchargeCurrency(m combined, ofPrice string) string {
	i := slices.IndexFunc(m.stack, func(in stacked) bool { return in.offers(optionsPath) })
	if i < 0 {
		return ofPrice
	}
	beneath := m
	beneath.stack = m.stack[i:]
	code, known := c.currencyOf(m, m.stack[i], optionsPath, cmp.Or(c.priceOf(beneath).currency, ofPrice))
	if !known {
		return ""
	}
	return code
}
