package catalog

import (
	"strings"

	"github.com/shopspring/decimal"

	"github.com/udl-go/udl/internal/catalog/message"
	"github.com/udl-go/udl/internal/model/catalogdoc"
)

// A reference is how a message names another entity, which may not have
// arrived: as an entity of the same source, or as =SKU in any source.
type reference string

func referenceTo(sourceName string, kind message.Kind, id string) reference {
	return reference(newLayerID(sourceName, kind, id))
}

func referenceToSKU(sku string) reference { return reference("=" + sku) }

func (r reference) sku() (string, bool) { return strings.CutPrefix(string(r), "=") }

// The list items of import messages, as layers hold them.
type (
	assignmentInput struct {
		ID       string `json:"id"`
		Position *int32 `json:"position"`
	}

	tierInput struct {
		Quantity float64         `json:"quantity"`
		Price    decimal.Decimal `json:"price"`
	}

	productInput struct {
		ProductID  string `json:"productId"`
		ProductSKU string `json:"productSku"`
	}

	linkInput struct {
		productInput
		Type     string `json:"type"`
		Position *int32 `json:"position"`
	}

	optionInput struct {
		catalogdoc.OptionDetails
		Price     string             `json:"price"`
		MinAmount string             `json:"minAmount"`
		MaxAmount string             `json:"maxAmount"`
		Values    []optionValueInput `json:"values"`
	}

	optionValueInput struct {
		catalogdoc.OptionValueDetails
		productInput
		Price string `json:"price"`
	}
)

// reference is empty when no product is named.
func (in productInput) reference(sourceName string) reference {
	switch {
	case in.ProductID != "":
		return referenceTo(sourceName, message.Products, in.ProductID)
	case in.ProductSKU != "":
		return referenceToSKU(in.ProductSKU)
	default:
		return ""
	}
}

// parts returns the products that the option offers.
func (in optionInput) parts(sourceName string) []reference {
	var parts []reference
	for _, value := range in.Values {
		if part := value.reference(sourceName); part != "" {
			parts = append(parts, part)
		}
	}
	return parts
}
