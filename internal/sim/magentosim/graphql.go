package magentosim

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
)

const priceSchema = `
type Query { products(search: String, filter: ProductAttributeFilterInput, pageSize: Int = 20): Products }
input ProductAttributeFilterInput { sku: FilterEqualTypeInput }
input FilterEqualTypeInput { in: [String] }
type Products { items: [ProductInterface], total_count: Int }
interface ProductInterface { sku: String, stock_status: ProductStockStatus, price_range: PriceRange!, price_tiers: [TierPrice] }
type SimpleProduct implements ProductInterface {
  sku: String, stock_status: ProductStockStatus, price_range: PriceRange!, price_tiers: [TierPrice]
}
type ConfigurableProduct implements ProductInterface {
  sku: String, stock_status: ProductStockStatus, price_range: PriceRange!, price_tiers: [TierPrice]
  variants: [ConfigurableVariant]
}
type GroupedProduct implements ProductInterface {
  sku: String, stock_status: ProductStockStatus, price_range: PriceRange!, price_tiers: [TierPrice]
  items: [GroupedProductItem]
}
type BundleProduct implements ProductInterface {
  sku: String, stock_status: ProductStockStatus, price_range: PriceRange!, price_tiers: [TierPrice]
  items: [BundleItem]
}
type GroupedProductItem { product: ProductInterface }
type BundleItem { options: [BundleItemOption] }
type BundleItemOption { product: ProductInterface }
type ConfigurableVariant { product: SimpleProduct }
type PriceRange { minimum_price: ProductPrice!, maximum_price: ProductPrice }
type ProductPrice { regular_price: Money!, final_price: Money! }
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
	field, ok := firstField(document)
	if !ok {
		return graphQLError("Expected the products field")
	}
	var arguments struct {
		Filter   struct{ SKU struct{ In []string } }
		Search   string
		PageSize int
	}
	if err := recode(field.ArgumentMap(variables), &arguments); err != nil {
		return graphQLError(err.Error())
	}

	reply := object{}
	front := s.storefront(view)
	found := front.search(arguments.Search, arguments.Filter.SKU.In)
	items := each(found[:min(len(found), max(arguments.PageSize, 0))], func(_ int, p *Product) object {
		if p.Unpriceable {
			reply = graphQLError("Internal server error")
			return nil
		}
		return front.render(p)
	})
	reply["data"] = object{field.Alias: choose(object{"items": items, "total_count": len(found)}, field.SelectionSet)}
	return reply
}

func firstField(document *ast.QueryDocument) (*ast.Field, bool) {
	if len(document.Operations) == 0 {
		return nil, false
	}
	field, ok := document.Operations[0].SelectionSet[0].(*ast.Field)
	return field, ok && field.Name == "products"
}

func recode(from, to any) error {
	encoded, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(encoded, to)
}

// search without a text finds only what a category page could show.
func (f storefront) search(text string, skus []string) []*Product {
	place := InCatalog
	if text != "" {
		place = InSearch
	}
	wanted := map[string]bool{}
	for _, sku := range skus {
		wanted[strings.ToLower(sku)] = true
	}
	return slices.DeleteFunc(inOrder(f.products), func(p *Product) bool {
		matches := (p.Visibility == place || p.Visibility == Everywhere) && strings.Contains(p.SKU, text)
		return !wanted[strings.ToLower(p.SKU)] || !matches || !f.offers(p)
	})
}

func (f storefront) render(p *Product) object {
	from, to := f.priceAt(cheapest, p), f.priceAt(dearest, p)
	tiers := slices.DeleteFunc(f.guestTiers(p), func(t Tier) bool { return t.unitPrice(p) >= from.final })
	rendered := object{
		"__typename": "SimpleProduct", "sku": p.SKU, "stock_status": "OUT_OF_STOCK",
		"price_range": object{
			"minimum_price": object{"regular_price": f.money(from.regular), "final_price": f.money(from.final)},
			"maximum_price": object{"regular_price": f.money(to.regular), "final_price": f.money(to.final)},
		},
		"price_tiers": each(tiers, func(_ int, t Tier) object {
			return object{"quantity": t.Quantity, "final_price": f.money(t.unitPrice(p))}
		}),
	}
	if f.inStock(p) {
		rendered["stock_status"] = "IN_STOCK"
	}
	children := slices.DeleteFunc(f.parts(p), func(child *Product) bool { return !f.offers(child) })
	members := each(children, func(_ int, child *Product) object { return object{"product": f.render(child)} })
	switch p.Type {
	case "configurable":
		rendered["__typename"], rendered["variants"] = "ConfigurableProduct", members
	case "grouped":
		rendered["__typename"], rendered["items"] = "GroupedProduct", members
	case "bundle":
		rendered["__typename"], rendered["items"] = "BundleProduct", []object{{"options": members}}
	}
	return rendered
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
			maps.Copy(chosen, chooseFields(value, selections))
		}
	}
	for _, selection := range selections {
		switch selection := selection.(type) {
		case *ast.Field:
			chosen[selection.Alias] = choose(value[selection.Name], selection.SelectionSet)
		case *ast.InlineFragment:
			spread(selection.TypeCondition, selection.SelectionSet)
		case *ast.FragmentSpread:
			spread(selection.Definition.TypeCondition, selection.Definition.SelectionSet)
		}
	}
	return chosen
}
