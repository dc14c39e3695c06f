package shopql

// Admin adds the operations that only the Admin API has.
type Admin struct{ Dialect }

// Shop reads the shop's domain, currency, country and language, and the app's scopes.
func (a Admin) Shop() string {
	return words(`query Shop { shop { myshopifyDomain currencyCode shopAddress { countryCodeV2 }
		primaryDomain { localization { defaultLocale } } }
		currentAppInstallation { accessScopes { handle } } }`)
}

// BackupRegion reads the country whose market serves buyers from anywhere else.
func (a Admin) BackupRegion() string {
	return words(`query BackupRegion { backupRegion {
		... on MarketRegionCountry { code } ... on MarketRegionSubdivision { country { code } } } }`)
}

// MarketCatalogs lists the markets' catalogs. One without a publication hides nothing.
func (a Admin) MarketCatalogs() string {
	return list("MarketCatalogs", "catalogs", "type: MARKET", "status publication { id } priceList { id }")
}

// ProductVisibilities lists whether each product is shown, at 13 points a page.
func (a Admin) ProductVisibilities() string {
	return list("ProductVisibilities", "products", "sortKey: ID", a.productVisibility())
}

// ProductVisibilitiesByID reads whether products are shown.
func (a Admin) ProductVisibilitiesByID() string {
	return byID("ProductVisibilitiesByID", "... on Product { "+a.productVisibility()+" }")
}

// CollectionVisibilities lists whether each collection is shown.
func (a Admin) CollectionVisibilities() string {
	return list("CollectionVisibilities", "collections", "sortKey: ID", "id "+a.published())
}

// ChannelDates lists when each product was put on the channel with $id.
func (a Admin) ChannelDates() string {
	return children("ChannelDates", "publication", "productPublicationsV3", "", "publishDate publishable { ... on Product { id } }")
}

// ProductPublications continues the channels that a product is on.
func (a Admin) ProductPublications() string {
	return children("ProductPublications", "product", "resourcePublications", "", publicationFields)
}

// Definitions lists the metafield definitions of the type $owner.
func (a Admin) Definitions() string {
	return "query Definitions($owner: MetafieldOwnerType!, $first: Int!, $after: String) { " +
		page("metafieldDefinitions", "ownerType: $owner", "namespace key access { storefront }") + " }"
}

// DefinitionOwners lists what has a value for the definition that $definition names.
func (a Admin) DefinitionOwners() string {
	const owner = "owner { ... on Product { id } ... on Collection { id } ... on ProductVariant { product { id } } }"
	return "query DefinitionOwners($definition: MetafieldDefinitionIdentifierInput!, $first: Int!, $after: String) { " +
		"owner: metafieldDefinition(identifier: $definition) { " + page("metafields", "", owner) + " } }"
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
	return list("ChangedItems", "inventoryItems", "query: $search", "id updatedAt "+itemOwners())
}

// ChangedLevels lists one location's stock levels that match $search.
func (a Admin) ChangedLevels() string {
	return children("ChangedLevels", "location", "inventoryLevels", "query: $search", "id updatedAt item { id "+nested("variants", itemVariants, "id")+" }")
}

// Stock lists the stock of the inventory items that match $search.
func (a Admin) Stock() string {
	return list("Stock", "inventoryItems", "query: $search", a.stockFields())
}

// StockByID reads the stock of inventory items.
func (a Admin) StockByID() string {
	return byID("StockByID", "... on InventoryItem { "+a.stockFields()+" }")
}

func (a Admin) stockFields() string {
	variant := words("id availableForSale", a.published(), when(a.Quantities, "inventoryQuantity"),
		"product { updatedAt", a.productVisibility(), "}")
	return words("id tracked", nested("variants", itemVariants, variant), when(a.Levels, nested("inventoryLevels", mediumPage, levelFields)))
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
