package shopsim

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
)

// Save adds content, or replaces what has its ID. It fills in the caller's value and stores a copy.
// Only metaobjects and selling plan groups send webhooks.
func (s *Shop) Save(item Content, options ...EditOption) {
	e := s.beginEdit(options)
	defer e.end()
	e.save(item)
}

// Remove deletes content.
func (s *Shop) Remove(item Content, options ...EditOption) {
	e := s.beginEdit(options)
	defer e.end()
	e.remove(item.rowID())
}

// Saved is Save for a new value, which it returns.
func Saved[T Content](s *Shop, item T) T {
	s.Save(item)
	return item
}

func (c *catalog) setContent(id ID, item Content) { c.content.set(id, item) }

// contentOf returns the content of one type, in order of id.
func contentOf[T Content](c *catalog) (items []T) {
	for _, each := range c.content {
		if item, is := each.(T); is {
			items = append(items, item)
		}
	}
	return items
}

func contentWithID[T Content](c *catalog, id ID) T {
	item, _ := c.content.get(id).(T)
	return item
}

func copyOf[T Content](item T) T {
	copied, _ := reflect.New(reflect.TypeOf(item).Elem()).Interface().(T)
	encoded, _ := json.Marshal(item)    //nolint:errchkjson // Content holds only plain values.
	_ = json.Unmarshal(encoded, copied) // What was just encoded decodes.
	return copied
}

func (e *edit) save(item Content) {
	stamp, action := item.stamp(), "update"
	if stamp.ID == 0 {
		stamp.ID, stamp.CreatedAt, action = e.nextID(), e.at, "create"
	}
	if stamp.Kind = reflect.TypeOf(item).Elem().Name(); stamp.Kind == "Redirect" {
		stamp.Kind = "UrlRedirect"
	}
	e.touch(&stamp.UpdatedAt)
	e.completeContent(item)
	write(e.Shop, (*catalog).setContent, stamp.ID, e.catalog.content.get(stamp.ID), copyOf(item))
	e.announceContent(item, action)
}

func (e *edit) completeContent(item Content) {
	completeText := func(text *Text) {
		text.Handle, text.PublishedAt = cmp.Or(text.Handle, slug(text.Title)), cmp.Or(text.PublishedAt, e.at)
	}
	switch typed := item.(type) {
	case *Page:
		completeText(&typed.Text)
	case *Article:
		completeText(&typed.Text)
	case *Blog:
		typed.Handle = cmp.Or(typed.Handle, slug(typed.Title))
	case *Menu:
		typed.Handle = cmp.Or(typed.Handle, slug(typed.Title))
		e.numberItems(typed.Items)
	case *Metaobject:
		typed.Handle = cmp.Or(typed.Handle, "entry-"+typed.ID.String())
	case *MetaobjectDefinition:
		typed.Name = cmp.Or(typed.Name, typed.Type)
		for i := range typed.Fields {
			typed.Fields[i].Type = cmp.Or(typed.Fields[i].Type, "single_line_text_field")
		}
	case *SellingPlanGroup:
		for i := range typed.Plans {
			if typed.Plans[i].ID == 0 {
				typed.Plans[i].ID = e.nextID()
			}
		}
	}
}

func (e *edit) numberItems(items []MenuItem) {
	for i := range items {
		if items[i].ID == 0 {
			items[i].ID = e.nextID()
		}
		e.numberItems(items[i].Items)
	}
}

func (e *edit) remove(id ID) {
	old := e.catalog.content.get(id)
	if old == nil {
		return
	}
	e.announceContent(old, "delete")
	for _, each := range slices.Clone(e.catalog.content) {
		article, _ := each.(*Article)
		entry, _ := each.(*Metaobject)
		if article != nil && article.Blog == id || entry != nil && entry.Definition == id {
			write(e.Shop, (*catalog).setContent, each.rowID(), each, nil)
		}
	}
	write(e.Shop, (*catalog).setContent, id, old, nil)
}

func (e *edit) announceContent(item Content, action string) {
	switch typed := item.(type) {
	case *Metaobject:
		definition := contentWithID[*MetaobjectDefinition](e.catalog, typed.Definition)
		e.announce("metaobjects/"+action, func() record { return record{"id": typed.GID(), "type": definition.Type, "handle": typed.Handle} })
	case *SellingPlanGroup:
		e.announce("selling_plan_groups/"+action, func() record { return record{"id": typed.ID, "admin_graphql_api_id": typed.GID()} })
	}
}

// passes applies a subscription's filter, which for metaobjects must name each type.
func (s *Subscription) passes(payload record) bool {
	entryType, _ := payload["type"].(string)
	return s.Filter == "" || slices.Contains(strings.Split(s.Filter, " OR "), "type:"+entryType)
}
