package query

import "slices"

// A condition on a variant reads the row v. Among a product's conditions it holds for the
// variant that the others hold for. A product without variants is its own one variant, and v is then null.

const (
	availabilityFacet = "availableForSale"
	variantsOfProduct = "(SELECT) own LEFT JOIN variant_index v ON v.product = t.id"
)

// inherit writes a test of the product that stands in for one of a variant.
func (b *builder) inherit(condition Condition) string {
	beyondShape := b.beyondShape
	sql := b.repeat(condition.write)
	b.beyondShape, b.inherited = beyondShape, append(b.inherited, sql)
	return sql
}

func shapeColumn(sql, sqlType string) Field {
	field := variantColumn(sql, sqlType)
	field.ofShape = true
	return field
}

func variantColumn(sql, sqlType string) Field {
	field := column(sql, sqlType)
	field.onVariant = true
	return field
}

// VariantTitle is a variant's title.
func VariantTitle() Field { return variantColumn("v.title", "text") }

// VariantSKU is a variant's SKU.
func VariantSKU() Field { return variantColumn("v.sku", "text") }

// VariantBarcode is a variant's barcode.
func VariantBarcode() Field { return variantColumn("v.barcode", "text") }

// VariantPrice is a variant's price.
func VariantPrice() Field { return variantColumn("v.price", "numeric").SelectsFacet(priceFacet) }

// VariantCompareAtPrice is a variant's price before a reduction.
func VariantCompareAtPrice() Field { return variantColumn("v.compare_at_price", "numeric") }

// VariantQuantity is a variant's stock.
func VariantQuantity() Field { return variantColumn("v.quantity", "numeric") }

// VariantPosition is a variant's place in its product.
func VariantPosition() Field { return variantColumn("v.position", "numeric") }

// VariantOption is a variant's value for a facet.
func VariantOption(facet string) Field {
	return Field{sqlType: "text", facet: facet, onVariant: true, ofShape: true, ofProduct: new(ProductFacet(facet)), value: func(b *builder) string {
		return "(v.options ->> " + b.bind(facet, "text") + `) COLLATE "C"`
	}}
}

// OfferedOption is VariantOption, or else the product's values for the facet.
func OfferedOption(facet string) Field {
	field := VariantOption(facet)
	field.inherits = true
	return field
}

// OfferedPrice is VariantPrice, or else the product's. The subquery spares a text search the join with product_index.
func OfferedPrice() Field {
	const price = "CASE WHEN v.num IS NULL THEN (SELECT min_price FROM product_index WHERE num = t.num) ELSE v.price END"
	return variantColumn(price, "numeric").SelectsFacet(priceFacet)
}

// OnAvailability tests whether a variant can be bought. The filter may be nil.
func (f *BooleanFilter) OnAvailability() Condition {
	condition := f.On(shapeColumn("coalesce(v.available, t.available)", "boolean").SelectsFacet(availabilityFacet))
	if f != nil && (f.Eq != nil && *f.Eq && f.Ne == nil || f.Ne != nil && !*f.Ne && f.Eq == nil) {
		condition.inStock, condition.implies = true, func(*builder) string { return "t.available" }
	}
	return condition
}

// SomeVariant holds for a variant, and so never for a product without any. With apart, it need not be the one that the other conditions hold for.
func SomeVariant(condition Condition, apart bool) Condition {
	exists := shapeColumn("v.num", "bigint").Exists()
	if !apart {
		return All(exists, condition)
	}
	some := OnOneVariant(All(exists, condition))
	some.facet = condition.facet
	return some
}

// CombineProducts is Combine for a filter of products, whose not holds if no variant passes it.
func CombineProducts[F any](own []Condition, and, or *[]*F, not *F, compile func(*F) Condition) Condition {
	none := Combine(nil, nil, nil, not, func(filter *F) Condition { return OnOneVariant(compile(filter)) })
	return Combine(append(own, none), and, or, nil, compile)
}

// OnOneVariant turns a condition on a product and a variant into one on the product alone.
func OnOneVariant(condition Condition) Condition {
	ofProduct, ofVariant := condition.byLevel()
	if len(ofVariant) == 0 {
		return condition
	}
	test := All(ofVariant...)
	return All(append(ofProduct, Condition{facet: test.facet, sql: func(b *builder) string {
		if onlyInStock(ofVariant) {
			b.countCondition()
			return "t.available"
		}
		return "(" + test.implied(b) + " AND " + test.onSomeVariant(b) + ")"
	}})...)
}

// onSomeVariant has an OFFSET, which keeps it a probe for each product that the other conditions have left.
func (c Condition) onSomeVariant(b *builder) string {
	return "EXISTS (SELECT FROM " + variantsOfProduct + " WHERE " + c.write(b) + " OFFSET 0)"
}

// byLevel divides the conjuncts.
func (c Condition) byLevel() (ofProduct, ofVariant []Condition) {
	for _, part := range c.conjuncts() {
		if part.onVariant {
			ofVariant = append(ofVariant, part)
		} else {
			ofProduct = append(ofProduct, part)
		}
	}
	return ofProduct, ofVariant
}

// onlyInStock reports whether the product's own row can answer for its variants.
func onlyInStock(ofVariant []Condition) bool {
	return !slices.ContainsFunc(ofVariant, func(c Condition) bool { return !c.inStock })
}

// implied is a test of the product's own row that passes whenever the condition holds for one of its variants.
func (c Condition) implied(b *builder) string {
	sql := "true"
	for _, part := range c.conjuncts() {
		switch {
		case !part.onVariant:
			sql += " AND " + b.repeat(part.write)
		case part.implies != nil:
			sql += " AND " + b.repeat(part.implies)
		}
	}
	return "(" + sql + ")"
}
