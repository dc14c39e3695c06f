package shopsim

import (
	"cmp"
	"slices"
)

// UpdateVariant is UpdateProduct for one variant.
func (s *Shop) UpdateVariant(id ID, change func(*Variant), options ...EditOption) error {
	e := s.beginEdit(options)
	defer e.end()
	return e.updateVariant(id, func(_ *Product, variant *Variant) { change(variant) })
}

// DeleteVariant removes a variant, which leaves no event and moves no updatedAt.
func (s *Shop) DeleteVariant(id ID, options ...EditOption) error {
	e := s.beginEdit(options)
	defer e.end()
	return e.updateVariant(id, func(product *Product, variant *Variant) {
		product.Variants = filter(product.Variants, func(other *Variant) bool { return other != variant })
	})
}

// SetStock sets a variant's stock at a location, or at the first one for zero.
// It sends only an inventory_levels webhook.
func (s *Shop) SetStock(variant, location ID, available int, options ...EditOption) error {
	e := s.beginEdit(options)
	defer e.end()
	location = cmp.Or(location, e.catalog.locations[0].ID)
	if e.catalog.locations.get(location) == nil {
		return notFound("location", location)
	}
	return e.updateVariant(variant, func(_ *Product, v *Variant) { v.setStock(location, available) })
}

// Sell takes stock away as an order does, which unlike SetStock also moves the
// product's updatedAt and sends products/update.
func (s *Shop) Sell(variant ID, quantity int, options ...EditOption) error {
	e := s.beginEdit(options)
	defer e.end()
	return e.sell(variant, quantity)
}

func (e *edit) sell(id ID, quantity int) error {
	return e.updateVariant(id, func(product *Product, variant *Variant) {
		if len(variant.Stock) == 0 {
			variant.Stock = []Stock{{}}
		}
		source := max(0, slices.IndexFunc(variant.Stock, func(stock Stock) bool { return stock.Available >= quantity }))
		variant.Stock[source].Available -= quantity
		e.touch(&product.UpdatedAt)
		e.ordered = true
	})
}

func (v *Variant) setStock(location ID, available int) {
	at := slices.IndexFunc(v.Stock, func(stock Stock) bool { return stock.Location == location })
	if at < 0 {
		v.Stock = append(v.Stock, Stock{Location: location, Available: available})
		return
	}
	v.Stock[at].Available = available
}

func (e *edit) updateVariant(id ID, change func(*Product, *Variant)) error {
	stored := e.catalog.variants.get(id)
	if stored == nil {
		return notFound("variant", id)
	}
	return e.updateProduct(stored.ProductID, func(product *Product) { change(product, variantWithID(product.Variants, id)) })
}

// settleVariants reports whether the variants changed in a way that sends products/update.
func (e *edit) settleVariants(old, product *Product) bool {
	unclaimed := make(map[ID]*Variant, len(old.Variants))
	for _, variant := range old.Variants {
		unclaimed[variant.ID] = variant
	}
	changed := false
	for _, variant := range product.Variants {
		before := unclaimed[variant.ID]
		delete(unclaimed, variant.ID)
		changed = e.settleVariant(before, variant) || changed
	}
	for _, removed := range old.Variants {
		if unclaimed[removed.ID] != nil {
			e.announce("inventory_items/delete", func() record { return deletedItemPayload(removed) })
			changed = true
		}
	}
	return changed
}

// settleVariant takes nil as the old state of a new variant.
func (e *edit) settleVariant(old, variant *Variant) bool {
	for i := range variant.Stock {
		variant.Stock[i].Location = cmp.Or(variant.Stock[i].Location, e.catalog.locations[0].ID)
	}
	if old == nil {
		variant.ID, variant.InventoryItemID = e.nextID(), e.nextID()
		variant.CreatedAt, variant.UpdatedAt, variant.ItemUpdatedAt = e.at, e.at, e.at
		for i := range variant.Stock {
			variant.Stock[i].UpdatedAt = e.at
		}
		e.settleMetafields(owner{"ProductVariant", variant.ID}, nil, &variant.Metafields)
		e.announce("inventory_items/create", func() record { return itemPayload(variant) })
		return true
	}
	variant.InventoryItemID = old.InventoryItemID
	e.settleMetafields(owner{"ProductVariant", variant.ID}, old.Metafields, &variant.Metafields)
	e.settleStock(old, variant)
	if !sameItem(old, variant) {
		e.touch(&variant.ItemUpdatedAt)
		e.announce("inventory_items/update", func() record { return itemPayload(variant) })
	}
	if sameVariant(old, variant) {
		return false
	}
	e.touch(&variant.UpdatedAt)
	return true
}

func (e *edit) settleStock(old, variant *Variant) {
	for i := range variant.Stock {
		stock := &variant.Stock[i]
		topic := "inventory_levels/connect"
		if before := old.levelAt(stock.Location); before != nil {
			topic, stock.UpdatedAt = "inventory_levels/update", before.UpdatedAt
			if before.Available == stock.Available {
				continue
			}
		}
		e.touch(&stock.UpdatedAt)
		e.announce(topic, func() record { return levelPayload(&inventoryLevel{*stock, variant}) })
	}
	for _, stock := range old.Stock {
		if variant.levelAt(stock.Location) == nil {
			e.announce("inventory_levels/disconnect", func() record {
				return record{"inventory_item_id": variant.InventoryItemID, "location_id": stock.Location}
			})
		}
	}
}

func sameItem(a, b *Variant) bool {
	return a.SKU == b.SKU && a.Cost == b.Cost && a.Grams == b.Grams && a.Untracked == b.Untracked && a.NoShipping == b.NoShipping
}

func sameVariant(a, b *Variant) bool {
	return a.Position == b.Position && a.SKU == b.SKU && a.Barcode == b.Barcode && a.Price == b.Price &&
		a.CompareAtPrice == b.CompareAtPrice && a.TaxExempt == b.TaxExempt && a.Image == b.Image &&
		a.Millilitres == b.Millilitres && a.HidesUnitPrice == b.HidesUnitPrice &&
		a.SellsWhenOutOfStock == b.SellsWhenOutOfStock && slices.Equal(a.Options, b.Options)
}
