package shopsim

import (
	"slices"
	"strings"
	"time"

	"github.com/udl-go/udl/internal/sim/shopsim/executor"
	"github.com/udl-go/udl/internal/sim/shopsim/search"
)

func listResolvers() resolvers {
	return resolvers{
		"QueryRoot.products":             root(func(v *view, a args) any { return v.findProducts(a) }),
		"QueryRoot.productVariants":      root(func(v *view, a args) any { return v.findVariants(a) }),
		"QueryRoot.collections":          root(func(v *view, a args) any { return v.findCollections(a) }),
		"QueryRoot.locations":            root(func(v *view, a args) any { return v.findLocations(a) }),
		"QueryRoot.files":                root(func(v *view, a args) any { return v.findFiles(a) }),
		"QueryRoot.events":               root(func(v *view, a args) any { return v.findEvents(a) }),
		"QueryRoot.productsCount":        counted((*view).findProducts),
		"QueryRoot.productVariantsCount": counted((*view).findVariants),
		"QueryRoot.collectionsCount":     counted((*view).findCollections),
		"QueryRoot.locationsCount":       counted((*view).findLocations),
		"BasicEvent.id":                  from(func(e *event) string { return gid("BasicEvent", e.id) }),
	}
}

func counted(find func(*view, args) *executor.Connection) executor.Resolver {
	return root(func(v *view, a args) any {
		count := find(v, a).Len
		if limit, limited := a.Int("limit"); limited && count > limit {
			return record{"count": limit, "precision": "AT_LEAST"}
		}
		return exactCount(count)
	})
}

// matching applies the query argument to items, and notes its unknown fields.
func matching[T any](v *view, a args, items []T, fields search.Fields[T]) []T {
	text := a.String("query")
	if text == "" {
		return items
	}
	query := search.Compile(text, fields)
	if len(query.UnknownFields) > 0 {
		warnings := mapped(query.UnknownFields, func(name string) record {
			return record{"field": name, "message": "Invalid search field for this query.", "code": "invalid_field"}
		})
		v.searchWarnings = append(v.searchWarnings, record{"query": text, "warnings": warnings})
	}
	return filter(items, query.Matches)
}

// searched finds rows by what the search index holds and returns them as they are now.
func searched[T row](v *view, a args, current, indexed table[T], fields search.Fields[T]) []T {
	if a.String("query") == "" || v.index == v.catalog {
		return matching(v, a, current, fields)
	}
	var gone T
	found := mapped(matching(v, a, indexed, fields), func(item T) T { return current.get(item.rowID()) })
	return filter(found, func(item T) bool { return item != gone })
}

// sortable is what a list can be sorted and searched by, apart from its id.
type sortable struct {
	title                string
	createdAt, updatedAt time.Time
}

// sorted orders rows, which arrive in order of id, by the sortKey argument.
func sorted[T row](v *view, a args, items []T, describe func(T) sortable) *executor.Connection {
	sortKey := a.String("sortKey")
	keyOf := func(item T) executor.Key {
		key := executor.Key{ID: int64(item.rowID())}
		switch sortKey {
		case "UPDATED_AT":
			key.Number = describe(item).updatedAt.Unix()
		case "CREATED_AT":
			key.Number = describe(item).createdAt.Unix()
		case "TITLE", "NAME":
			key.Text = describe(item).title
		}
		return key
	}
	if sortKey != "" && sortKey != "ID" {
		items = slices.SortedFunc(slices.Values(items), func(x, y T) int { return keyOf(x).Compare(keyOf(y)) })
	}
	connection := executor.Slice(items)
	connection.Key = func(i int) executor.Key { return keyOf(items[i]) }
	return v.capped(connection)
}

func (v *view) capped(connection *executor.Connection) *executor.Connection {
	if v.channel != 0 {
		connection.MaxDepth = v.shop.options.StorefrontPageLimit
	}
	return connection
}

func commonFields[T row](v *view, describe func(T) sortable) search.Fields[T] {
	title := func(item T) string { return describe(item).title }
	fields := search.Fields[T]{
		"":           search.Words(title),
		"title":      search.Text(title),
		"created_at": search.Time(func(item T) time.Time { return describe(item).createdAt }),
		"updated_at": search.Time(func(item T) time.Time { return describe(item).updatedAt }),
	}
	if v.channel == 0 {
		fields["id"] = search.Number(func(item T) int64 { return int64(item.rowID()) })
	}
	return fields
}

func (v *view) findProducts(a args) *executor.Connection {
	describe := func(p *Product) sortable { return sortable{p.Title, p.CreatedAt, p.UpdatedAt} }
	fields := commonFields(v, describe)
	fields["vendor"] = search.Text(func(p *Product) string { return p.Vendor })
	fields["product_type"] = search.Text(func(p *Product) string { return p.ProductType })
	fields["tag"] = search.AnyText(func(p *Product) []string { return p.Tags })
	if v.channel == 0 {
		fields["handle"] = search.Text(func(p *Product) string { return p.Handle })
		fields["status"] = search.Text(func(p *Product) string { return string(p.Status) })
	}
	return sorted(v, a, v.listed(searched(v, a, v.products, v.index.products, fields)), describe)
}

func (v *view) listed(products []*Product) []*Product {
	if v.channel == 0 {
		return products
	}
	return filter(products, func(p *Product) bool { return p.listedOn(v.channel) })
}

func describeVariant(v *Variant) sortable {
	return sortable{createdAt: v.CreatedAt, updatedAt: v.UpdatedAt}
}

func (v *view) findVariants(a args) *executor.Connection {
	fields := commonFields(v, describeVariant)
	fields["title"] = search.Text((*Variant).Title)
	fields["sku"] = search.Text(func(variant *Variant) string { return variant.SKU })
	fields["product_id"] = search.Number(func(variant *Variant) int64 { return int64(variant.ProductID) })
	fields["product_ids"] = func(term search.Term) func(*Variant) bool {
		wanted := map[ID]bool{}
		for number := range strings.SplitSeq(term.Value, ",") {
			_, id := ParseGID(gidPrefix + "Product/" + number)
			wanted[id] = true
		}
		return func(variant *Variant) bool { return wanted[variant.ProductID] }
	}
	return sorted(v, a, searched(v, a, v.variants, v.index.variants, fields), describeVariant)
}

func describeCollection(c *Collection) sortable {
	return sortable{title: c.Title, updatedAt: c.UpdatedAt}
}

func (v *view) collectionFields() search.Fields[*Collection] {
	fields := commonFields(v, describeCollection)
	delete(fields, "created_at")
	if v.channel == 0 {
		fields["handle"] = search.Text(func(c *Collection) string { return c.Handle })
	}
	return fields
}

func (v *view) findCollections(a args) *executor.Connection {
	return v.collectionConnection(a, searched(v, a, v.collections, v.index.collections, v.collectionFields()))
}

func (v *view) collectionConnection(a args, collections []*Collection) *executor.Connection {
	shown := filter(collections, func(c *Collection) bool { return c.HiddenFrom&v.channel == 0 })
	return sorted(v, a, shown, describeCollection)
}

func (v *view) findFiles(a args) *executor.Connection {
	describe := func(f *File) sortable { return sortable{f.Alt, f.CreatedAt, f.UpdatedAt} }
	return sorted(v, a, searched(v, a, v.files, v.index.files, commonFields(v, describe)), describe)
}

func (v *view) findLocations(a args) *executor.Connection {
	describe := func(l *Location) sortable { return sortable{l.Name, l.CreatedAt, l.UpdatedAt} }
	fields := commonFields(v, describe)
	delete(fields, "updated_at")
	shown := filter(v.locations, func(l *Location) bool { return !l.Inactive || a.Bool("includeInactive") })
	return sorted(v, a, matching(v, a, shown, fields), describe)
}

// event records that a product or collection was created or destroyed.
// Variants, files and metafields leave no such trace.
type event struct {
	id                             ID
	Action, SubjectID, SubjectType string
	CreatedAt                      time.Time
}

func (e *event) rowID() ID { return e.id }

// Typename implements executor.Typed.
func (*event) Typename() string { return "BasicEvent" }

func (s *Shop) recordEvent(action, subjectGID string) {
	typename, _ := ParseGID(subjectGID)
	id := s.nextID()
	write(s, (*catalog).setEvent, id, nil, &event{id, action, subjectGID, strings.ToUpper(typename), s.timestamp()})
}

func (v *view) findEvents(a args) *executor.Connection {
	describe := func(e *event) sortable { return sortable{createdAt: e.CreatedAt} }
	fields := commonFields(v, describe)
	delete(fields, "updated_at")
	fields["action"] = search.Text(func(e *event) string { return e.Action })
	fields["subject_type"] = search.Text(func(e *event) string { return e.SubjectType })
	return sorted(v, a, searched(v, a, v.events, v.index.events, fields), describe)
}
