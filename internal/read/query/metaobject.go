package query

// MetaobjectField is the value of one of a metaobject's fields. A list passes if one of its items does, and a rating by its number.
// As a sort key it is the lowest of them.
func MetaobjectField(key string) Field {
	items := func(b *builder) string {
		return `jsonb_array_elements(udl_json_list(t.data -> 'fields')) field
			CROSS JOIN LATERAL jsonb_array_elements_text('[]' || CASE
				WHEN field ->> 'type' LIKE 'list.%' OR field ->> 'type' = 'rating' THEN udl_metafield_items(field ->> 'type', field ->> 'value')
				ELSE field -> 'value' END) items (item)` + b.withoutHiddenItems() + `
			WHERE item IS NOT NULL AND field ->> 'key' = ` + b.bind(key, "text")
	}
	field := column(`item COLLATE "C"`, "text")
	field.some = func(b *builder, test string) string { return "EXISTS (SELECT FROM " + items(b) + " AND " + test + ")" }
	field.least = func(b *builder, value string) string { return "(SELECT min(" + value + ") FROM " + items(b) + ")" }
	return field
}
