package shopql

// HasOverlays reports whether more than one country or language is mirrored.
func (d Dialect) HasOverlays() bool { return len(d.Abroad)+len(d.Audiences) > 0 }

// OverlayExport is the selection of a bulk query for the prices and translations of products, or the translations of
// collections. For products it has the five connections that Shopify allows.
func (a Admin) OverlayExport(export Export, search string) string {
	a.exporting = true
	translating := len(a.Audiences) > 0
	metafields := func(owner Owner) string {
		keys := a.publicKeys(owner)
		return when(translating && len(a.Public[owner]) > 0, edges("metafields"+when(keys != "", "("+keys+")"), words("id namespace key", a.texts())))
	}
	if export == ExportCollections {
		return exportOf(export, search, words("id updatedAt", a.texts(), a.imagePart(), metafields(OfCollection)))
	}
	return exportOf(export, search, words(a.productVisibility(), "updatedAt", a.texts(), a.optionParts(), metafields(OfProduct),
		when(translating, edges("media", words("id ... on MediaImage { image { url }", a.texts(), "}"))),
		edges("variants", words("id", a.variantPrices(true), pricesIn(a.Abroad), metafields(OfVariant)))))
}
