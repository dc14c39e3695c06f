package magentosim

import (
	"encoding/json"
	"net/http"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
)

const productFields = `
  sku: String, name: String, url_key: String, stock_status: ProductStockStatus, price_range: PriceRange!, price_tiers: [TierPrice], price: ProductPrices
  related_products: [ProductInterface], upsell_products: [ProductInterface], crosssell_products: [ProductInterface]
`

const priceSchema = `
type Query {
  products(search: String, filter: ProductAttributeFilterInput, pageSize: Int = 20, currentPage: Int = 1): Products
  route(url: String!): RoutableInterface
}
input ProductAttributeFilterInput { sku: FilterEqualTypeInput }
input FilterEqualTypeInput { in: [String] }
type Products { items: [ProductInterface], total_count: Int }
interface RoutableInterface { sku: String }
interface ProductInterface {` + productFields + `}
type SimpleProduct implements ProductInterface & RoutableInterface {` + productFields + `}
type ConfigurableProduct implements ProductInterface & RoutableInterface {` + productFields + `variants: [ConfigurableVariant] }
type GroupedProduct implements ProductInterface & RoutableInterface {` + productFields + `items: [GroupedProductItem] }
type BundleProduct implements ProductInterface & RoutableInterface {` + productFields + `items: [BundleItem] }
type GroupedProductItem { product: ProductInterface }
type BundleItem { options: [BundleItemOption] }
type BundleItemOption { product: ProductInterface }
type ConfigurableVariant { product: SimpleProduct }
type PriceRange { minimum_price: ProductPrice!, maximum_price: ProductPrice }
type ProductPrice { regular_price: Money!, final_price: Money! }
type ProductPrices { regularPrice: Price }
type Price { amount: Money, adjustments: [PriceAdjustment] }
type PriceAdjustment { code: String, amount: Money }
type TierPrice { quantity: Float, final_price: Money }
type Money { value: Float, currency: String }
enum ProductStockStatus { IN_STOCK OUT_OF_STOCK }
`

// graphql reports every error with status 200.
func (s *Shop) graphql(w http.ResponseWriter, r *http.Request) {
	if s.intercepted("graphql", w, r) {
		return
	}
	var request struct {
		Query     string         `json:"query"`
		Variables map[string]any `json:"variables"`
	}
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		writeJSON(w, http.StatusOK, graphQLError(err.Error()))
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.settings.NoGraphQL {
		http.NotFound(w, r)
		return
	}
	writeJSON(w, http.StatusOK, s.execute(r.Header.Get("Store"), request.Query, request.Variables))
}

func graphQLError(message string) object { return object{"errors": []object{{"message": message}}} }

func (s *Shop) execute(store, query string, variables map[string]any) object {
	view, ok := s.view(store)
	if !ok || view.Inactive || view.ID == 0 {
		return graphQLError("Requested store is not found")
	}
	document, problems := gqlparser.LoadQueryWithRules(s.schema, query, nil)
	if len(problems) > 0 {
		return graphQLError(problems.Error())
	}
	if len(document.Operations) != 1 {
		return graphQLError("Expected one operation")
	}
	reply, data := object{}, object{}
	front := s.storefront(view)
	render := func(_ int, p *Product) object {
		if p.Unpriceable {
			reply = graphQLError("Internal server error")
			return nil
		}
		return front.render(p)
	}
	for _, selection := range document.Operations[0].SelectionSet {
		field, isField := selection.(*ast.Field)
		var asked arguments
		if !isField || recode(field.ArgumentMap(variables), &asked) != nil {
			return graphQLError("Expected products or route")
		}
		if pricesConfigurables(field) {
			front.variantDay = front.cachedDay
		}
		var value object
		switch {
		case field.Name == "route":
			if p := front.page(asked.URL); p != nil {
				value = render(0, p)
			}
		case asked.Filter.SKU != nil && s.settings.SKUNotSearchable:
			return graphQLError(`Field "sku" is not defined by type "ProductAttributeFilterInput".`)
		default:
			if asked.Search != "" {
				s.searches = append(s.searches, asked.Search)
			}
			found := front.search(asked)
			page, _ := paginate(Settings{}, found, asked.PageSize, asked.CurrentPage)
			value = object{"items": each(page, render), "total_count": len(found)}
		}
		data[field.Alias] = choose(value, field.SelectionSet)
	}
	reply["data"] = data
	return reply
}

// pricesConfigurables reports whether a field asks for a configurable's own price. Magento then loads the cached
// copy of its variants, with the rules of the day on which it was made, and quotes the variants from it too.
func pricesConfigurables(field *ast.Field) bool {
	configurable := object{"__typename": "ConfigurableProduct", "price_range": true}
	if field.Name == "route" {
		return chooseFields(configurable, field.SelectionSet)["price_range"] != nil
	}
	item, _ := chooseFields(object{"items": configurable}, field.SelectionSet)["items"].(object)
	return item["price_range"] != nil
}

type arguments struct {
	Filter      struct{ SKU *struct{ In []string } }
	Search      string
	PageSize    int
	CurrentPage int
	URL         string
}

func recode(from, to any) error {
	encoded, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(encoded, to)
}

// choose cuts a complete value down to what the query selects.
func choose(value any, selections ast.SelectionSet) any {
	switch value := value.(type) {
	case []object:
		return each(value, func(_ int, item object) object { return chooseFields(item, selections) })
	case object:
		return chooseFields(value, selections)
	default:
		return value
	}
}

func chooseFields(value object, selections ast.SelectionSet) object {
	if value == nil {
		return nil
	}
	chosen := object{}
	spread := func(on string, selections ast.SelectionSet) {
		if on == "ProductInterface" || on == value["__typename"] {
			merge(chosen, chooseFields(value, selections))
		}
	}
	for _, selection := range selections {
		switch selection := selection.(type) {
		case *ast.Field:
			merge(chosen, object{selection.Alias: choose(value[selection.Name], selection.SelectionSet)})
		case *ast.InlineFragment:
			spread(selection.TypeCondition, selection.SelectionSet)
		case *ast.FragmentSpread:
			spread(selection.Definition.TypeCondition, selection.Definition.SelectionSet)
		}
	}
	return chosen
}

// merge joins two selections of the same field.
func merge(into, from object) {
	for name, value := range from {
		earlier, isObject := into[name].(object)
		if later, ok := value.(object); ok && isObject && earlier != nil {
			merge(earlier, later)
		} else {
			into[name] = value
		}
	}
}
