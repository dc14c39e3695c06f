package shopify

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/tidwall/gjson"

	"github.com/udl-go/udl/internal/shopify/api"
	"github.com/udl-go/udl/internal/shopify/shopql"
	"github.com/udl-go/udl/internal/source"
)

// contentReader turns content into entities.
type contentReader struct {
	session
	// now is a time that Shopify's clock has reached. It is current if it was read after the content in hand.
	now     time.Time
	current bool
	// members counts the products and variants of the selling plan groups that were read.
	members int
	// parts receives the ids under which images are translated.
	parts partIDs
	// completeGroup, if set, gives a selling plan group its members in place of a read of them all.
	completeGroup func(context.Context, *planGroup) error
}

func (s session) contentReader(parts partIDs) *contentReader {
	return &contentReader{session: s, now: s.shopTime, parts: parts}
}

// contentList is one list to page through. Metaobjects have one for each type, and any other kind has one.
type contentList struct {
	contentKind
	// definition is set for metaobjects.
	definition metaobjectDefinition
	search     string
	after      string
}

// contentItem is the outcome for one thing that was read.
type contentItem struct {
	id     string
	entity source.Entity
	err    error
}

// listsOf returns no list for the entries of a private definition, so those are never read.
func (s session) listsOf(ctx context.Context, kind contentKind) ([]contentList, error) {
	if kind.kind != kindMetaobject {
		return []contentList{{contentKind: kind}}, nil
	}
	definitions, err := s.publicDefinitions(ctx)
	lists := make([]contentList, len(definitions))
	for i, each := range definitions {
		lists[i] = contentList{contentKind: kind, definition: each}
	}
	return lists, err
}

// eachPage gives visit the items of each page and the cursor of the next, which is empty after the last.
func (r *contentReader) eachPage(ctx context.Context, list contentList, visit func(items []contentItem, next string) error) error {
	whole := func(page connection[json.RawMessage]) error {
		items, err := r.items(ctx, list.contentKind, page.Nodes)
		if err != nil {
			return err
		}
		list.after = page.next()
		return visit(items, list.after)
	}
	if list.kind == kindShop {
		var data struct{ Shop json.RawMessage }
		if err := r.do(ctx, list.list(r.queries), nil, &data); err != nil {
			return err
		}
		return whole(connection[json.RawMessage]{Nodes: []json.RawMessage{data.Shop}})
	}
	err := eachPage(ctx, r.session, list.pages(r.queries), whole)
	if !concernsContent(err) || api.HasCode(err, api.CodeAccessDenied) || list.byID == nil {
		return err
	}
	// One record that Shopify cannot serve fails its whole page. Read by id, it fails alone.
	onlyIDs := r.queries
	onlyIDs.OnlyIDs = true
	return eachPage(ctx, r.session, list.pages(onlyIDs), func(page connection[identified]) error {
		items, err := r.byID(ctx, list.contentKind, gidsOf(distinctRefs(page.Nodes)))
		if err != nil {
			return err
		}
		return visit(items, page.next())
	})
}

func (l contentList) pages(queries shopql.Admin) pages {
	return pages{query: l.list(queries), values: variables{"search": l.search, "type": l.definition.Type}, after: l.after, size: l.pageSize}
}

func (c *connection[T]) next() string {
	if !c.PageInfo.HasNextPage {
		return ""
	}
	return c.PageInfo.EndCursor
}

// items fails as a whole only for an outage. Trouble with one record is that item's own.
func (r *contentReader) items(ctx context.Context, kind contentKind, bodies []json.RawMessage) ([]contentItem, error) {
	r.current = false
	items := make([]contentItem, len(bodies))
	for i, body := range bodies {
		items[i].id = gjson.GetBytes(body, "id").Str
		if !gidPattern.MatchString(items[i].id) || gidType(items[i].id) != kind.gidType {
			return nil, fmt.Errorf("one of the %s has the id %q", kind.name, items[i].id)
		}
		items[i].entity, items[i].err = kind.entity(r, ctx, body)
		if _, down := errors.AsType[outage](items[i].err); down {
			return nil, items[i].err
		}
	}
	return items, nil
}

// outage is the failure of a further request that one record needed.
type outage struct{ error }

func (o outage) Unwrap() error { return o.error }

func outageUnlessContent(err error) error {
	if err == nil || concernsContent(err) {
		return err
	}
	return outage{err}
}

// byID returns an item for each of ids. That of one that is confirmed gone has no nodes.
func (r *contentReader) byID(ctx context.Context, kind contentKind, ids []string) ([]contentItem, error) {
	found := map[string]contentItem{}
	keep := func(items []contentItem, _ string) error {
		for _, item := range items {
			found[item.id] = item
		}
		return nil
	}
	if kind.byID == nil {
		if err := r.eachPage(ctx, contentList{contentKind: kind}, keep); err != nil {
			return nil, err
		}
	} else if err := r.readByID(ctx, kind, ids, found); err != nil {
		return nil, err
	}
	items := make([]contentItem, len(ids))
	for i, id := range ids {
		item, read := found[id]
		if !read {
			item = contentItem{id: id, entity: absent(id)}
		}
		items[i] = item
	}
	return items, nil
}

func (r *contentReader) readByID(ctx context.Context, kind contentKind, ids []string, found map[string]contentItem) error {
	read := newAnswers[json.RawMessage]()
	if err := read.read(ctx, r.session, kind.byID(r.queries), ids, idsPerRead); err != nil {
		return err
	}
	for id, err := range read.failed {
		found[id] = contentItem{id: id, err: err}
	}
	var bodies []json.RawMessage
	for body := range maps.Values(read.found) {
		bodies = append(bodies, *body)
	}
	items, err := r.items(ctx, kind, bodies)
	for _, item := range items {
		found[item.id] = item
	}
	return err
}

// arrived reports whether Shopify's clock has reached a time. It asks before it says no, since a session
// can be hours old and would otherwise take a page that was just published for a scheduled one.
func (r *contentReader) arrived(ctx context.Context, at time.Time) (bool, error) {
	if at.After(r.now) && !r.current {
		now, err := r.client.Do(ctx, api.Request{Query: r.queries.Clock(), Background: r.background}, &struct{}{})
		if err != nil {
			return false, outage{err}
		}
		r.now, r.current = now, true
	}
	return !at.After(r.now), nil
}
