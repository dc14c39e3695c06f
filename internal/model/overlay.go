package model

import "strings"

// IsShopifyType reports whether nodes of this type come from a Shopify source.
func IsShopifyType(nodeType string) bool {
	rest, prefixed := strings.CutPrefix(nodeType, "Shopify")
	return prefixed && rest != "" && rest[0] >= 'A' && rest[0] <= 'Z'
}

// IsOverlay reports whether nodes of this type only say how another node differs by country or language.
func IsOverlay(nodeType string) bool {
	return nodeType == ShopifyPrices || nodeType == ShopifyExclusion || nodeType == ShopifyTranslation
}

// OverlayID returns the id of an overlay, which has its owner's source and key. Only a translation has a locale.
func OverlayID(ownerID, overlayType, locale string) string {
	owner, _ := SplitID(ownerID)
	return NodeID(owner.Source, overlayType, locale, owner.Key)
}

// OverlayOwner returns the id of the node that an overlay belongs to.
func OverlayOwner(overlayID string) string {
	overlay, _ := SplitID(overlayID)
	return ShopifyNodeID(overlay.Source, overlay.Key)
}

// AffectedTypes returns the types of node that read differently when this node changes: its own, and for an overlay
// those that it is applied to. The SQL function udl_affected_types does the same.
func AffectedTypes(id, nodeType string) []string {
	owner, _ := SplitID(OverlayOwner(id))
	switch {
	case !IsOverlay(nodeType):
		return []string{nodeType}
	case nodeType == ShopifyExclusion:
		return []string{nodeType, ShopifyProduct, ShopifyVariant, ShopifyCollection}
	case owner.Type == ShopifyProduct:
		return []string{nodeType, ShopifyProduct, ShopifyVariant}
	default:
		return []string{nodeType, owner.Type}
	}
}
