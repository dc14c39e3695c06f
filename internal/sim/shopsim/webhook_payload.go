package shopsim

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// payloadVariants is how many variants a product webhook describes in full.
const payloadVariants = 100

// restTime writes a time with the shop's offset, as webhook bodies do.
func restTime(at time.Time) any {
	if at.IsZero() {
		return nil
	}
	return at.In(time.FixedZone("", -5*60*60)).Format(time.RFC3339)
}

func nullIfZero[T comparable](value T) any {
	var zero T
	if value == zero {
		return nil
	}
	return value
}

func (s *Shop) productPayload(p *Product) record {
	var publishedAt time.Time
	if p.readableOn(OnlineStore) {
		publishedAt = p.CreatedAt
	}
	newestFirst := slices.SortedStableFunc(slices.Values(p.Variants), func(a, b *Variant) int { return b.UpdatedAt.Compare(a.UpdatedAt) })
	return record{
		"id": p.ID, "admin_graphql_api_id": p.GID(),
		"title": p.Title, "handle": p.Handle, "body_html": p.DescriptionHTML,
		"vendor": p.Vendor, "product_type": p.ProductType,
		"status": strings.ToLower(string(p.Status)), "tags": strings.Join(p.Tags, ", "),
		"created_at": restTime(p.CreatedAt), "updated_at": restTime(p.UpdatedAt),
		"published_at": restTime(publishedAt), "published_scope": "web",
		"variants": mapped(p.Variants[:min(len(p.Variants), payloadVariants)], variantPayload),
		"variant_gids": mapped(newestFirst, func(v *Variant) record {
			return record{"admin_graphql_api_id": v.GID(), "updated_at": v.UpdatedAt.Format("2006-01-02T15:04:05.000Z")}
		}),
		"options": mapped(optionsOf(p, 0), func(o *productOption) record {
			return record{"name": o.Name, "product_id": p.ID, "position": o.Position, "values": o.Values}
		}),
		"images": mapped(s.catalog.pictures(p.Media...), func(image *picture) record {
			return record{"id": image.owner, "product_id": p.ID, "src": s.absolute(image.URL), "alt": nullIfZero(image.AltText)}
		}),
		"media": mapped(s.catalog.media(p.Media...), func(f *File) record {
			return record{"id": f.ID, "admin_graphql_api_id": f.GID(), "status": f.status(), "alt": nullIfZero(f.Alt)}
		}),
	}
}

func variantPayload(v *Variant) record {
	payload := record{
		"id": v.ID, "admin_graphql_api_id": v.GID(), "product_id": v.ProductID, "inventory_item_id": v.InventoryItemID,
		"title": v.Title(), "position": v.Position, "sku": nullIfZero(v.SKU), "barcode": nullIfZero(v.Barcode),
		"price": v.Price, "compare_at_price": nullIfZero(v.CompareAtPrice), "taxable": !v.TaxExempt,
		"inventory_policy": strings.ToLower(inventoryPolicy(v)), "inventory_quantity": v.Quantity(),
		"image_id": nullIfZero(v.Image), "created_at": restTime(v.CreatedAt), "updated_at": restTime(v.UpdatedAt),
		"option1": nil, "option2": nil, "option3": nil,
	}
	for i, value := range v.Options {
		payload["option"+strconv.Itoa(i+1)] = value
	}
	return payload
}

func collectionPayload(c *Collection) record {
	return record{
		"id": c.ID, "admin_graphql_api_id": c.GID(), "handle": c.Handle, "title": c.Title,
		"body_html": c.DescriptionHTML, "sort_order": strings.ToLower(strings.ReplaceAll(c.SortOrder, "_", "-")),
		"updated_at": restTime(c.UpdatedAt), "published_scope": "web",
	}
}

func itemPayload(v *Variant) record {
	return record{
		"id": v.InventoryItemID, "admin_graphql_api_id": v.InventoryItemGID(),
		"sku": nullIfZero(v.SKU), "cost": nullIfZero(v.Cost), "tracked": !v.Untracked, "requires_shipping": !v.NoShipping,
		"created_at": restTime(v.CreatedAt), "updated_at": restTime(v.ItemUpdatedAt),
	}
}

func deletedItemPayload(v *Variant) record {
	return record{"id": v.InventoryItemID, "admin_graphql_api_id": v.InventoryItemGID()}
}

func levelPayload(l *inventoryLevel) record {
	return record{
		"inventory_item_id": l.variant.InventoryItemID, "location_id": l.Location, "admin_graphql_api_id": l.gid(),
		"available": l.Available, "updated_at": restTime(l.UpdatedAt),
	}
}

func locationPayload(l *Location) record {
	return record{
		"id": l.ID, "admin_graphql_api_id": l.GID(), "name": l.Name, "active": !l.Inactive,
		"created_at": restTime(l.CreatedAt), "updated_at": restTime(l.UpdatedAt),
	}
}

func exportPayload(e Export) record {
	return record{
		"admin_graphql_api_id": e.GID(), "type": "query",
		"status": strings.ToLower(e.Status), "error_code": nullIfZero(strings.ToLower(e.ErrorCode)),
		"created_at": restTime(e.CreatedAt), "completed_at": restTime(e.CompletedAt),
	}
}
