package shopql

import "fmt"

// Export is a bulk query on the root connection of the same name.
type Export string

// Variants are exported apart from products because one bulk query may have
// only five connections.
const (
	ExportProducts    Export = "products"
	ExportVariants    Export = "productVariants"
	ExportCollections Export = "collections"
	ExportFiles       Export = "files"
)

const exportFields = `id status errorCode createdAt objectCount url`

// StartExport starts the bulk query in $query.
func (a Admin) StartExport() string {
	return words(`mutation StartExport($query: String!) { result: bulkOperationRunQuery(query: $query, groupObjects: false) {
		bulkOperation {`, exportFields, `} userErrors { code message } } }`)
}

// PollExport reads one bulk operation.
func (a Admin) PollExport() string {
	return `query PollExport($id: ID!) { bulkOperation(id: $id) { ` + exportFields + ` } }`
}

// RecentExports lists the app's newest bulk queries, other programs' included.
func (a Admin) RecentExports() string {
	return `query RecentExports { bulkOperations(first: 50, query: "operation_type:query") { nodes { query ` + exportFields + ` } } }`
}

// CancelExport cancels one bulk operation.
func (a Admin) CancelExport() string {
	return `mutation CancelExport($id: ID!) { result: bulkOperationCancel(id: $id) { userErrors { message } } }`
}

// ExportBounds finds the lowest and the highest id that match $search.
func (a Admin) ExportBounds(export Export) string {
	return words(fmt.Sprintf(`query ExportBounds($search: String!) {
		lowest: %[1]s(first: 1, query: $search, sortKey: ID) { nodes { id } }
		highest: %[1]s(first: 1, query: $search, sortKey: ID, reverse: true) { nodes { id } } }`, export))
}

// ExportQuery is the selection of a bulk query, narrowed by search unless that is empty.
func (a Admin) ExportQuery(export Export, search string) string {
	return exportOf(export, search, a.exportedFields(export))
}

func exportOf(export Export, search, fields string) string {
	return "{ " + edges(string(export)+when(search != "", fmt.Sprintf("(query: %q, sortKey: ID)", search)), fields) + " }"
}

func (a Admin) exportedFields(export Export) string {
	a.exporting = true
	metafields := edges("metafields", words(metafieldFields, a.texts()))
	switch export {
	case ExportProducts:
		return words(a.productScalars(), "variantsCount { count }", edges("media", a.fileFields(false)), metafields)
	case ExportVariants:
		return words(a.variantScalars(), pricesIn(a.Abroad), "product { id updatedAt }", edges("media", "id"), metafields,
			a.inventoryItem(edges("inventoryLevels", "id location { id } "+quantities)))
	case ExportCollections:
		return words(a.collectionScalars(), edges("products", "id"), metafields)
	default:
		return a.fileFields(true)
	}
}

func edges(connection, fields string) string {
	return connection + " { edges { node { " + fields + " } } }"
}
