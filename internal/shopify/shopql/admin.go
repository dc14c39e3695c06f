package shopql

// Admin adds the operations that only the Admin API has.
type Admin struct{ Dialect }

// Shop reads the shop's currency and the app's scopes.
func (a Admin) Shop() string {
	return `query Shop { shop { currencyCode } currentAppInstallation { accessScopes { handle } } }`
}

// Publications lists the sales channels.
func (a Admin) Publications() string {
	return list("Publications", "publications", "catalogType: APP",
		"id catalog { title } channels(first: 4) { nodes { name handle } }")
}

// Locations lists every location.
func (a Admin) Locations() string {
	return list("Locations", "locations", "includeInactive: true, includeLegacy: true", locationFields)
}

// LocationsByID reads locations.
func (a Admin) LocationsByID() string {
	return byID("LocationsByID", "... on Location { "+locationFields+" }")
}

// ProductMetafields continues a product's metafields.
func (a Admin) ProductMetafields() string {
	return children("ProductMetafields", "product", "metafields", "", metafieldFields)
}

// VariantMetafields continues a variant's metafields.
func (a Admin) VariantMetafields() string {
	return children("VariantMetafields", "productVariant", "metafields", "", metafieldFields)
}

// CollectionMetafields continues a collection's metafields.
func (a Admin) CollectionMetafields() string {
	return children("CollectionMetafields", "collection", "metafields", "", metafieldFields)
}

// ItemLevels continues an inventory item's stock by location.
func (a Admin) ItemLevels() string {
	return children("ItemLevels", "inventoryItem", "inventoryLevels", "", levelFields)
}

// ChangedVariants lists the variants that match $search. They cannot be sorted by time.
func (a Admin) ChangedVariants() string {
	return list("ChangedVariants", "productVariants", "query: $search, sortKey: ID", "id updatedAt product { id }")
}

// ChangedFiles lists the files that match $search.
func (a Admin) ChangedFiles() string { return list("ChangedFiles", "files", byUpdate, "id updatedAt") }

// ChangedItems lists the inventory items that match $search.
func (a Admin) ChangedItems() string {
	return list("ChangedItems", "inventoryItems", "query: $search", "id updatedAt "+itemOwners)
}

// ChangedLevels lists one location's stock levels that match $search.
func (a Admin) ChangedLevels() string {
	return children("ChangedLevels", "location", "inventoryLevels", "query: $search", "id updatedAt item { "+itemOwners+" }")
}

// Deletions lists the events that match $search.
func (a Admin) Deletions() string {
	return list("Deletions", "events", "query: $search, sortKey: CREATED_AT",
		"id updatedAt: createdAt ... on BasicEvent { subjectId }")
}

// Subscriptions lists the app's webhook subscriptions.
func (a Admin) Subscriptions() string {
	return list("Subscriptions", "webhookSubscriptions", "", "topic uri")
}

// Subscribe creates a webhook subscription.
func (a Admin) Subscribe() string {
	return words(`mutation Subscribe($topic: WebhookSubscriptionTopic!, $uri: String!) {
		result: webhookSubscriptionCreate(topic: $topic, webhookSubscription: {uri: $uri, format: JSON}) {
			userErrors { message } } }`)
}
