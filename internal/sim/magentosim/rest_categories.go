package magentosim

import (
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// ancestry lists the category's root first and the category itself last.
func (s *Shop) ancestry(category *Category) []*Category {
	var line []*Category
	for ; category != nil; category = s.categories[category.Parent] {
		line = append(line, category)
	}
	slices.Reverse(line)
	return line
}

func (s *Shop) listCategories(c call) (any, *refusal) {
	page, total, refused := search(s, c, inOrder(s.categories), columns[*Category]{
		"entity_id":  func(c *Category) string { return strconv.Itoa(c.ID) },
		"updated_at": func(c *Category) string { return c.UpdatedAt.UTC().Format(sqlTime) },
	})
	items := each(page, func(_ int, category *Category) object { return s.renderCategory(category, c.view) })
	return searchResult(items, total), refused
}

func (s *Shop) renderCategory(category *Category, view View) object {
	ids, keys := []string{"1"}, []string{}
	for depth, above := range s.ancestry(category) {
		ids = append(ids, strconv.Itoa(above.ID))
		if depth > 0 {
			keys = append(keys, above.URLKey.in(view.Code))
		}
	}
	var children []string
	for _, other := range inOrder(s.categories) {
		if other.Parent == category.ID {
			children = append(children, strconv.Itoa(other.ID))
		}
	}
	attributes := ownMap(category.Attributes)
	attributes["url_key"] = category.URLKey
	attributes["url_path"] = Text{Default: strings.Join(keys, "/")}
	attributes["is_anchor"] = Text{Default: strconv.Itoa(bit(!category.NotAnchored))}
	return object{
		"id": category.ID, "parent_id": category.Parent, "name": category.Name.in(view.Code),
		"is_active": !category.Inactive, "include_in_menu": !category.OutOfMenu, "position": category.Position,
		"level": len(ids) - 1, "path": strings.Join(ids, "/"), "children": strings.Join(children, ","),
		"updated_at":        category.UpdatedAt.UTC().Format(sqlTime),
		"custom_attributes": customAttributes(attributes, view),
	}
}

func customAttributes(attributes map[string]Text, view View) []object {
	rendered := []object{}
	for _, code := range slices.Sorted(maps.Keys(attributes)) {
		if value := attributes[code].in(view.Code); value != "" {
			rendered = append(rendered, object{"attribute_code": code, "value": value})
		}
	}
	return rendered
}

func (s *Shop) listAssignments(c call) (any, *refusal) {
	id := number(c.PathValue("id"))
	if s.categories[id] == nil {
		return nil, &refusal{http.StatusNotFound, "No such entity with id = %id", object{"id": id}}
	}
	assignments := []object{}
	for _, product := range inOrder(s.live.products) {
		if position, ok := product.Categories[id]; ok {
			assignments = append(assignments, object{"sku": product.SKU, "position": position, "category_id": strconv.Itoa(id)})
		}
	}
	return assignments, nil
}
