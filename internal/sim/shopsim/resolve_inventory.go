package shopsim

import (
	"slices"
	"strings"
	"time"

	"github.com/udl-go/udl/internal/sim/shopsim/executor"
	"github.com/udl-go/udl/internal/sim/shopsim/search"
)

func inventoryResolvers() resolvers {
	return resolvers{
		"QueryRoot.inventoryItems": root(findInventoryItems),

		"InventoryItem.id":               from(func(i *inventoryItem) string { return i.InventoryItemGID() }),
		"InventoryItem.tracked":          from(func(i *inventoryItem) bool { return !i.Untracked }),
		"InventoryItem.requiresShipping": from(func(i *inventoryItem) bool { return !i.NoShipping }),
		"InventoryItem.updatedAt":        from(func(i *inventoryItem) time.Time { return i.ItemUpdatedAt }),
		"InventoryItem.measurement":      from(measure),
		"InventoryItem.unitCost":         with(func(v *view, i *inventoryItem, _ args) any { return v.money(i.Cost) }),
		"InventoryItem.variants":         from(func(i *inventoryItem) any { return executor.Slice([]*Variant{i.Variant}) }),
		"InventoryItem.inventoryLevels":  with(levelsOfItem),

		"InventoryLevel.id":         from((*inventoryLevel).gid),
		"InventoryLevel.isActive":   constant(true),
		"InventoryLevel.item":       from(func(l *inventoryLevel) *inventoryItem { return &inventoryItem{l.variant} }),
		"InventoryLevel.location":   with(func(v *view, l *inventoryLevel, _ args) any { return v.locations.get(l.Location) }),
		"InventoryLevel.quantities": with(quantities),

		"Location.id":                   from((*Location).GID),
		"Location.isActive":             from(func(l *Location) bool { return !l.Inactive }),
		"Location.fulfillsOnlineOrders": from(func(l *Location) bool { return !l.Inactive }),
		"Location.inventoryLevels":      with(levelsAtLocation),
	}
}

// inventoryItem is a variant seen as its inventory item, whose id is the one after the variant's.
type inventoryItem struct{ *Variant }

// Typename implements executor.Typed.
func (*inventoryItem) Typename() string { return "InventoryItem" }

// InventoryItemGID returns the global id of the variant's inventory item.
func (v *Variant) InventoryItemGID() string { return gid("InventoryItem", v.InventoryItemID) }

func (c *catalog) inventoryItem(id ID) *inventoryItem {
	if variant := c.variants.get(id - 1); variant != nil {
		return &inventoryItem{variant}
	}
	return nil
}

func findInventoryItems(v *view, a args) any {
	describe := func(i *Variant) sortable { return sortable{createdAt: i.CreatedAt, updatedAt: i.ItemUpdatedAt} }
	fields := commonFields(v, describe)
	fields["id"] = search.Number(func(i *Variant) int64 { return int64(i.InventoryItemID) })
	fields["sku"] = search.Text(func(i *Variant) string { return i.SKU })
	found := searched(v, a, v.variants, v.index.variants, fields)
	connection := sorted(v, a, found, describe)
	connection.At = func(i int) any { return &inventoryItem{found[i]} }
	return connection
}

type measurement struct{ Weight *weight }

type weight struct {
	Unit  string
	Value int
}

func measure(item *inventoryItem) measurement {
	if item.Grams == 0 {
		return measurement{}
	}
	return measurement{&weight{"GRAMS", item.Grams}}
}

type inventoryLevel struct {
	Stock
	variant *Variant
}

// Typename implements executor.Typed.
func (*inventoryLevel) Typename() string { return "InventoryLevel" }

const levelItemParameter = "?inventory_item_id="

func (l *inventoryLevel) gid() string {
	return gid("InventoryLevel", l.Location) + levelItemParameter + l.variant.InventoryItemID.String()
}

func (v *Variant) levelAt(location ID) *inventoryLevel {
	if at := slices.IndexFunc(v.Stock, func(stock Stock) bool { return stock.Location == location }); at >= 0 {
		return &inventoryLevel{v.Stock[at], v}
	}
	return nil
}

func (c *catalog) inventoryLevel(globalID string) *inventoryLevel {
	_, location := ParseGID(globalID)
	_, digits, _ := strings.Cut(globalID, levelItemParameter)
	_, itemID := ParseGID(gidPrefix + "InventoryItem/" + digits)
	if item := c.inventoryItem(itemID); item != nil {
		return item.levelAt(location)
	}
	return nil
}

func levelUpdatedAt(l *inventoryLevel) time.Time { return l.UpdatedAt }

func levelsOfItem(v *view, item *inventoryItem, a args) any {
	levels := mapped(item.Stock, func(stock Stock) *inventoryLevel { return &inventoryLevel{stock, item.Variant} })
	return executor.Slice(matching(v, a, levels, search.Fields[*inventoryLevel]{"updated_at": search.Time(levelUpdatedAt)}))
}

func levelsAtLocation(v *view, location *Location, a args) any {
	fields := search.Fields[*Variant]{
		"inventory_item_id": search.Number(func(variant *Variant) int64 { return int64(variant.InventoryItemID) }),
		"updated_at": search.Time(func(variant *Variant) time.Time {
			if level := variant.levelAt(location.ID); level != nil {
				return level.UpdatedAt
			}
			return time.Time{}
		}),
	}
	found := searched(v, a, v.variants, v.index.variants, fields)
	stocked := filter(found, func(variant *Variant) bool { return variant.levelAt(location.ID) != nil })
	connection := sorted(v, a, stocked, describeVariant)
	connection.At = func(i int) any { return stocked[i].levelAt(location.ID) }
	return connection
}

type quantity struct {
	Name     string
	Quantity int
}

func quantities(_ *view, level *inventoryLevel, a args) any {
	var named []quantity
	for _, name := range a.Strings("names") {
		switch name {
		case "available", "on_hand":
			named = append(named, quantity{name, level.Available})
		case "committed", "damaged", "incoming", "quality_control", "reserved", "safety_stock":
			named = append(named, quantity{name, 0})
		default:
			return executor.Errorf("BAD_REQUEST", "Invalid quantity name: %s", name)
		}
	}
	return named
}
