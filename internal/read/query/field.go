package query

// Field is something that a row can be filtered or sorted by. The row's table is called t.
type Field struct {
	value   func(b *builder) string
	sqlType string
	// some is set when the values live outside the row. It turns a test of one value into a test of the row.
	some func(b *builder, test string) string
	// least then selects the value to sort by.
	least func(b *builder, value string) string
	facet string
	// name, if set, tells a sort key from others in a cursor, since its SQL may differ between two pages of one search.
	name string

	// onVariant means that it reads the variant v.
	onVariant bool
	// ofShape means that it reads no more than a variant's options and availability.
	ofShape bool
	// ofProduct holds the values of all the product's variants. With inherits, they stand in where the variant has none.
	ofProduct *Field
	inherits  bool
}

func column(sql, sqlType string) Field {
	return Field{value: func(*builder) string { return sql }, sqlType: sqlType}
}

func (f Field) through(function, sqlType string) Field {
	text := f.value
	f.value = func(b *builder) string { return function + "(" + text(b) + ")" }
	f.sqlType = sqlType
	if f.ofProduct != nil {
		f.ofProduct = new(f.ofProduct.through(function, sqlType))
	}
	return f
}

// AsNumber reads a text field as a number. Other text counts as missing.
func (f Field) AsNumber() Field { return f.through("udl_number", "numeric") }

// AsTime reads a text field as an RFC 3339 time. Other text counts as missing.
func (f Field) AsTime() Field { return f.through("udl_time", "timestamptz") }

// AsInstant is AsTime for what editors enter: the seconds, the zone or the whole time may be missing, and the zone is then UTC.
func (f Field) AsInstant() Field { return f.through("udl_instant", "timestamptz") }

// Folded drops a text field's letter case and accents, for sorting.
func (f Field) Folded() Field {
	text := f.value
	f.value = func(b *builder) string { return "udl_fold(" + text(b) + `) COLLATE "C"` }
	return f
}

// IDIn holds for the nodes with these ids.
func IDIn(ids []string) Condition { return column("t.id", "text").passes(among(ids, "text")) }

// Title is the title of a product.
func Title() Field { return column("t.title", "text") }

// Handle is the handle or URL key of a product or a node.
func Handle() Field { return column("t.handle", "text") }

// SKU is the SKU of a product or a node.
func SKU() Field { return column("t.sku", "text") }

// Document is the text at a path in a node's document. It reads the document,
// so it is for Nodes of a type that is not numerous.
func Document(path ...string) Field {
	return Field{sqlType: "text", value: func(b *builder) string {
		return "(t.data #>> " + b.bind(path, "text[]") + `) COLLATE "C"`
	}}
}

// DocumentItems is Document for a path that leads to or through lists. One of the values must pass.
func DocumentItems(path ...string) Field {
	items := column(`(item #>> '{}') COLLATE "C"`, "text")
	items.some = func(b *builder, test string) string {
		return "EXISTS (SELECT FROM jsonb_path_query(t.data, " + b.bindAs(throughLists(path), "jsonpath") + ") item WHERE " + test + ")"
	}
	return items
}

// ProductSortTitle is a product's title, already folded.
func ProductSortTitle() Field { return column("t.sort_title", "text") }

// ProductMinPrice is the lowest price of a product.
func ProductMinPrice() Field { return column("t.min_price", "numeric") }

// ProductMaxPrice is the highest price of a product.
func ProductMaxPrice() Field { return column("t.max_price", "numeric").SelectsFacet(priceFacet) }

// ProductCreatedAt is when a product was created.
func ProductCreatedAt() Field { return column("t.created_at", "timestamptz") }

// ProductUpdatedAt is when a product last changed.
func ProductUpdatedAt() Field { return column("t.updated_at", "timestamptz") }

// ProductPublishedAt is when a product was published.
func ProductPublishedAt() Field { return column("t.published_at", "timestamptz") }

// Available is whether a product can be bought.
func Available() Field { return column("t.available", "boolean") }

// SelectsFacet says that the field holds what the named facet does, so that a
// condition on it is that facet's own selection.
func (f Field) SelectsFacet(name string) Field {
	f.facet = name
	return f
}

// ProductFacet is one of the `facets` of a product's mapping. It may have
// several values. As a sort key it is the lowest of them.
func ProductFacet(name string) Field {
	field := column("known.value", "text").SelectsFacet(name)
	field.some = func(b *builder, test string) string {
		return "t.facets && ARRAY(SELECT known.id FROM facet_values known WHERE known.name = " + b.bind(name, "text") + " AND " + test + ")"
	}
	field.least = func(b *builder, value string) string {
		return "(SELECT min(" + value + ") FROM facet_values known WHERE known.id = ANY(t.facets) AND known.name = " + b.bind(name, "text") + ")"
	}
	return field
}

// ProductField is one of the `fields` of a product's mapping.
func ProductField(name string) Field {
	return Field{
		sqlType: "text",
		value:   func(b *builder) string { return "(f.fields ->> " + b.bind(name, "text") + `) COLLATE "C"` },
		some: func(_ *builder, test string) string {
			return "EXISTS (SELECT FROM product_fields f WHERE f.num = t.num AND " + test + ")"
		},
		least: func(_ *builder, value string) string {
			return "(SELECT " + value + " FROM product_fields f WHERE f.num = t.num)"
		},
	}
}

// ProductItems is ProductField for a value that may be a list. One of its items must pass.
func ProductItems(name string) Field {
	items := column(`item COLLATE "C"`, "text").SelectsFacet(name)
	items.some = func(b *builder, test string) string {
		return "EXISTS (SELECT FROM " + itemsOf(b, name) + " WHERE f.num = t.num AND " + test + ")"
	}
	return items
}

func itemsOf(b *builder, name string) string {
	return "product_fields f CROSS JOIN LATERAL (SELECT jsonb_array_elements_text('[]' || (f.fields -> " + b.bind(name, "text") + "))) items (item)" +
		b.withoutHiddenItems()
}

// Exists holds when the field has a value.
func (f Field) Exists() Condition {
	return f.passes(func(_ *builder, value string) string { return value + " IS NOT NULL" })
}
