package shopql

import (
	"reflect"
	"slices"
)

// Operations returns every operation that can be sent to each API, with all
// optional selections and with none, for validation against Shopify's schemas.
func Operations() (admin, storefront []string) {
	for _, all := range []bool{true, false} {
		dialect := Dialect{Publication: "gid://shopify/Publication/1", Country: "US", Inventory: all, Quantities: all, Levels: all}
		if all {
			dialect.Abroad, dialect.Limited, dialect.PublishDates = []string{"DE"}, true, true
			dialect.Audiences = []Audience{{Locale: "de"}, {Locale: "de", Market: "gid://shopify/Market/1"}}
			dialect.Public = map[Owner][]string{OfProduct: {"custom.care"}, OfVariant: {"custom.fit"}, OfCollection: {"custom.hero"}}
		}
		dialect.OnlyIDs = !all
		withAdmin := Admin{dialect}
		admin = append(admin, plainOperations(withAdmin)...)
		countries := []string{"CA", "DE"}
		admin = append(admin, withAdmin.Currencies(countries), withAdmin.Prices(countries), withAdmin.PricesByID(countries),
			withAdmin.Translations(0, len(dialect.Audiences)))
		admin = append(admin, withAdmin.OverlayExport(ExportProducts, "id:>=1"), withAdmin.OverlayExport(ExportCollections, ""))
		for _, export := range []Export{ExportProducts, ExportVariants, ExportCollections, ExportFiles} {
			admin = append(admin, withAdmin.ExportBounds(export), withAdmin.ExportQuery(export, when(all, "id:>=1")))
		}

		dialect = Dialect{Storefront: true, Quantities: all}
		if all {
			dialect.Metafields = []string{"custom.care"}
		}
		storefront = append(storefront, plainOperations(Storefront{dialect})...)
	}
	slices.Sort(admin)
	slices.Sort(storefront)
	return slices.Compact(admin), slices.Compact(storefront)
}

// plainOperations calls each method that takes no argument, so a new one cannot be forgotten.
func plainOperations(set any) []string {
	var operations []string
	value := reflect.ValueOf(set)
	for i := range value.NumMethod() {
		if operation, ok := value.Method(i).Interface().(func() string); ok {
			operations = append(operations, operation())
		}
	}
	return operations
}
