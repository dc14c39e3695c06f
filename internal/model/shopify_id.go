package model

import "strings"

// ShopifyRef is a reference to a Shopify node of the same source.
type ShopifyRef struct {
	IsRef     bool   `json:"_shopifyRef"`
	ShopifyID string `json:"shopifyId"`
}

// ShopifyNode returns the node type and key for a gid. The SQL function
// udl_refs does the same, and the two must agree.
func ShopifyNode(gid string) (nodeType, key string) {
	key = strings.TrimPrefix(gid, "gid://shopify/")
	switch kind, _, _ := strings.Cut(key, "/"); kind {
	case "MediaImage", "Video", "ExternalVideo", "Model3d", "GenericFile":
		return "ShopifyFile", key
	default:
		return "Shopify" + kind, key
	}
}

// ShopifyNodeID returns the id of the node that a gid has in the named source.
func ShopifyNodeID(source, gid string) string {
	nodeType, key := ShopifyNode(gid)
	return NodeID(source, nodeType, "", key)
}
