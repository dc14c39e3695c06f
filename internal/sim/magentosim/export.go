package magentosim

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// exportLog is what the export module of integrations/magento keeps.
type exportLog struct {
	epoch     int
	latest    int
	scannedAt time.Time
	entries   map[exportKey]exportEntry
}

type exportKey struct {
	kind string
	id   int
}

type exportEntry struct {
	document string
	number   int
}

// ReinstallExport makes the export module forget what it announced.
func (s *Shop) ReinstallExport() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.export = exportLog{epoch: s.export.epoch + 1, scannedAt: s.now()}
}

// Scan is the export module's cron job: it numbers each thing whose export differs from the last scan's.
func (s *Shop) Scan() {
	s.mu.Lock()
	defer s.mu.Unlock()
	documents := map[exportKey]string{}
	for key := range s.export.entries {
		documents[key] = ""
	}
	add := func(kind string, id int, values ...object) {
		for _, value := range values {
			delete(value, "updated_at")
			encoded, _ := json.Marshal(value) // they hold only what the routes send
			documents[exportKey{kind, id}] += string(encoded)
		}
	}
	for _, view := range s.views {
		add("stores", 0, object{"view": view})
		add("attributes", 0, each(s.attributes, func(_ int, a Attribute) object { return s.renderAttribute(a, view) })...)
		add("categories", 0, each(inOrder(s.categories), func(_ int, c *Category) object { return s.renderCategory(c, view) })...)
		for id, p := range s.live.products {
			add("product", id, s.renderProduct(p, view), s.storefront(view).offer(p))
		}
	}
	entries := ownMap(s.export.entries)
	for key, document := range documents {
		if entries[key].document != document {
			s.export.latest++
			entries[key] = exportEntry{document, s.export.latest}
		}
	}
	s.export.entries, s.export.scannedAt = entries, s.now()
}

func (s *Shop) listChanges(c call) (any, *refusal) {
	log, query := s.export, c.URL.Query()
	keys := slices.SortedFunc(maps.Keys(log.entries), func(a, b exportKey) int { return cmp.Compare(log.entries[a].number, log.entries[b].number) })
	keys = slices.DeleteFunc(keys, func(key exportKey) bool { return log.entries[key].number <= number(query.Get("since")) })
	return object{
		"epoch": fmt.Sprint("epoch-", log.epoch), "latest": log.latest, "scanned_at": cmp.Or(log.scannedAt, s.now()).Unix(),
		"items": each(keys[:min(len(keys), max(number(query.Get("limit")), 1))], func(_ int, key exportKey) object {
			return object{"kind": key.kind, "id": key.id, "number": log.entries[key].number}
		}),
	}, nil
}

func (s *Shop) listOffers(c call) (any, *refusal) {
	offers := []object{}
	for id := range strings.SplitSeq(c.URL.Query().Get("ids"), ",") {
		if offer := s.storefront(c.view).offer(s.live.products[number(id)]); offer != nil {
			offers = append(offers, offer)
		}
	}
	return offers, nil
}

// offer prices a product whatever its stock and visibility, with tax on its tiers too.
func (f storefront) offer(p *Product) object {
	switch {
	case p == nil || p.disabledIn(f.view) || !slices.Contains(p.Websites, f.view.Website):
		return nil
	case p.Unpriceable:
		return object{"id": p.ID, "error": "TypeError: no price"}
	}
	offer := object{"id": p.ID, "price": nil, "surcharges": f.surcharges(p), "in_stock": f.inStock(p), "quantity": nil}
	if !p.isComposite() && !p.Stock.Unmanaged {
		offer["quantity"] = p.quantity(!f.settings.NoMSI)
	}
	if p.Type == "configurable" || p.Type == "grouped" {
		return offer
	}
	shown := func(amount float64) string { return fmt.Sprintf("%.2f", f.taxed(p, amount)["value"]) }
	from, to := f.priceAt(cheapest, p), f.priceAt(dearest, p)
	price := object{"currency": f.view.shownCurrency(), "regular": shown(from.regular), "final": shown(from.final)}
	if p.Type == "bundle" {
		price["max_regular"], price["max_final"] = shown(to.regular), shown(to.final)
	} else {
		price["tiers"] = each(f.guestTiers(p), func(_ int, t Tier) object { return object{"quantity": t.Quantity, "price": shown(t.unitPrice(p))} })
	}
	offer["price"] = price
	return offer
}

// surcharges lists what each choice adds, except the custom options that are percentages of a product other than a bundle.
func (f storefront) surcharges(p *Product) []object {
	choices := []object{}
	add := func(kind string, id int, amount float64) {
		choices = append(choices, object{"choice": fmt.Sprint(kind, "/", id), "price": fmt.Sprintf("%.2f", f.money(f.withRate(p, amount))["value"])})
	}
	addCustom := func(kind string, choice CustomOption) {
		if !choice.Percent {
			add(kind, choice.ID, choice.Price)
		} else if p.Type == "bundle" {
			add(kind, choice.ID, f.bundleBase(p)*choice.Price/100)
		}
	}
	for _, option := range p.CustomOptions {
		if len(option.Values) == 0 {
			addCustom("option", option)
		}
		for _, value := range option.Values {
			addCustom("value", value)
		}
	}
	for _, link := range p.Downloads {
		add("link", link.ID, link.Price)
	}
	left, reduced := f.special(p)
	if !reduced {
		left = 100
	}
	for _, option := range p.BundleOptions {
		for _, selection := range option.Selections {
			if p.hasFixedPrice() {
				add("selection", selection.ID, f.selectionPrice(p, selection, nil).final*left/100)
			}
		}
	}
	return choices
}
