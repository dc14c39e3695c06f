package demo

import (
	"net/http"
	"regexp"

	"github.com/udl-go/udl/internal/sim/shopsim"
)

var pricePattern = regexp.MustCompile(`^\d{1,9}(\.\d{1,3})?$`)

// setPrice edits the simulated shop as a merchant would, so the change reaches the server by the shop's webhook.
func (st *stage) setPrice(w http.ResponseWriter, r *http.Request) {
	sku, price := r.PostFormValue("sku"), r.PostFormValue("price")
	if sku == "" || !pricePattern.MatchString(price) {
		http.Error(w, "send a form with a sku and a price, such as sku=TEE-00001-1&price=19.90", http.StatusBadRequest)
		return
	}
	id, found := st.variantWithSKU(sku)
	if !found {
		http.Error(w, "no variant has that sku", http.StatusNotFound)
		return
	}
	st.pricedByUser.Store(id, true)
	if err := st.shop.UpdateVariant(id, func(variant *shopsim.Variant) { variant.Price = price }); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.WriteHeader(http.StatusNoContent)
}

func (st *stage) isPricedByUser(variant shopsim.ID) bool {
	_, set := st.pricedByUser.Load(variant)
	return set
}

func (st *stage) variantWithSKU(sku string) (id shopsim.ID, found bool) {
	for _, product := range st.shop.Products() {
		for _, variant := range product.Variants {
			if variant.SKU == sku {
				return variant.ID, true
			}
		}
	}
	return 0, false
}
