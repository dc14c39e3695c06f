package magentosim

import (
	"encoding/json"
	"net/http"
	"slices"
)

type object = map[string]any

// call is an authenticated REST request.
type call struct {
	*http.Request
	view View
}

// refusal is a REST error reply.
type refusal struct {
	status     int
	message    string
	parameters object
}

func noRoute() *refusal {
	return &refusal{status: http.StatusNotFound, message: "Request does not match any route."}
}

type restHandler func(call) (any, *refusal)

// ServeHTTP serves /rest, /graphql and /media.
func (s *Shop) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.mux.ServeHTTP(w, r) }

func (s *Shop) routes() *http.ServeMux {
	const (
		stores     = "Magento_Backend::store"
		products   = "Magento_Catalog::products"
		categories = "Magento_Catalog::categories"
		attributes = "Magento_Catalog::attributes_attributes"
		stock      = "Magento_InventoryApi::stock"
		oldStock   = "Magento_Catalog::catalog_inventory"
	)
	mux := http.NewServeMux()
	route := func(name, path, resource string, handler restHandler) {
		mux.HandleFunc("GET /rest/{view}/V1/"+path, s.rest(name, resource, handler))
	}
	exported := func(name, path string, handler restHandler) {
		serve := s.rest(name, "Udl_Export::read", handler)
		mux.HandleFunc("GET /rest/{view}/V1/udl/"+path, func(w http.ResponseWriter, r *http.Request) {
			s.mu.Lock()
			installed := s.settings.Export
			s.mu.Unlock()
			if installed {
				serve(w, r)
			} else if !s.intercepted(name, w, r) {
				refuse(w, noRoute())
			}
		})
	}
	twins := func(name, path, resource string, handler restHandler) {
		route(name, path, resource, handler)
		exported(name, path, handler)
	}
	exported("changes", "changes", s.listChanges)
	exported("offers", "offers", s.listOffers)
	twins("stores", "store/storeViews", stores, s.listViews)
	twins("stores", "store/storeGroups", stores, s.listGroups)
	twins("stores", "store/websites", stores, s.listWebsites)
	twins("stores", "store/storeConfigs", stores, s.listConfigs)
	twins("stores", "directory/currency", "anonymous", s.currency)
	twins("products", "products", products, s.listProducts)
	twins("attributes", "products/attributes", attributes, s.listAttributes)
	twins("categories", "categories/list", categories, s.listCategories)
	twins("assignments", "categories/{id}/products", categories, s.listAssignments)
	route("salable", "inventory/export-stock-salable-qty/website/{website}", stock, s.exportSalable)
	route("stockIndex", "inventory/dump-stock-index-data/website/{website}", stock, s.dumpStockIndex)
	route("orders", "orders", "Magento_Sales::actions_view", s.listOrders)
	route("stockStatus", "stockStatuses/{sku}", oldStock, s.stockStatus)
	route("lowStock", "stockItems/lowStock/{$}", oldStock, s.lowStock)
	mux.HandleFunc("/rest/", func(w http.ResponseWriter, _ *http.Request) { refuse(w, noRoute()) })
	mux.HandleFunc("POST /graphql", s.graphql)
	mux.HandleFunc("GET /media/{file...}", placeholderImage)
	return mux
}

func (s *Shop) rest(route, resource string, handler restHandler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if s.intercepted(route, w, r) {
			return
		}
		reply, refused := s.answer(r, resource, handler)
		if refused != nil {
			refuse(w, refused)
			return
		}
		if fields := r.URL.Query().Get("fields"); fields != "" {
			reply = filterFields(reply, fields)
		}
		writeJSON(w, http.StatusOK, reply)
	}
}

func (s *Shop) answer(r *http.Request, resource string, handler restHandler) (any, *refusal) {
	s.mu.Lock()
	defer s.mu.Unlock()
	view, ok := s.view(r.PathValue("view"))
	if !ok {
		return nil, noRoute()
	}
	known, refused := s.authenticate(r)
	if refused != nil {
		return nil, refused
	}
	if resource != "anonymous" && (!known || slices.Contains(s.settings.Denied, resource)) {
		return nil, &refusal{http.StatusUnauthorized, "The consumer isn't authorized to access %resources.", object{"resources": resource}}
	}
	return handler(call{Request: r, view: view})
}

func refuse(w http.ResponseWriter, refused *refusal) {
	body := object{"message": refused.message}
	if refused.parameters != nil {
		body["parameters"] = refused.parameters
	}
	writeJSON(w, refused.status, body)
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // a client that left needs no answer
}

// each renders a list, which is never null.
func each[T any](values []T, render func(position int, value T) object) []object {
	rendered := make([]object, len(values))
	for i, value := range values {
		rendered[i] = render(i+1, value)
	}
	return rendered
}

func bit(set bool) int {
	if set {
		return 1
	}
	return 0
}
