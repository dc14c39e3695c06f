package shopdoc

// Metaobject is a ShopifyMetaobject: an entry of a definition that storefronts may read.
type Metaobject struct {
	ShopifyID string `json:"shopifyId"`
	Type      string `json:"type"`
	Handle    string `json:"handle"`
	// Published and UpdatedAt are as on Product.
	Published  bool   `json:"published"`
	UpdatedAt  string `json:"updatedAt"`
	Definition Ref    `json:"definition"`
	// Fields are sorted by key.
	Fields []MetaobjectField `json:"fields"`
}

// MetaobjectField has no Value if it is not set. A reference type's Value and References name stored nodes only.
type MetaobjectField struct {
	Key        string  `json:"key"`
	Type       string  `json:"type"`
	Value      *string `json:"value"`
	References []Ref   `json:"references"`
}

// MetaobjectDefinition is a ShopifyMetaobjectDefinition.
type MetaobjectDefinition struct {
	ShopifyID   string  `json:"shopifyId"`
	Type        string  `json:"type"`
	Name        string  `json:"name"`
	Description *string `json:"description"`
	// FieldDefinitions are in the merchant's order.
	FieldDefinitions []FieldDefinition `json:"fieldDefinitions"`
}

// FieldDefinition describes one field of a definition's entries.
type FieldDefinition struct {
	Key      string `json:"key"`
	Name     string `json:"name"`
	Type     string `json:"type"`
	Required bool   `json:"required"`
	// Targets are the stored definitions whose entries the field may refer to.
	Targets []Ref `json:"targets"`
}
