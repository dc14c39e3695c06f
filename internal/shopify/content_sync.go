package shopify

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/udl-go/udl/internal/source"
)

// putContent adds all of the content to a full sync. It is paged, since the five exports that may run at once are better spent on the catalogue.
func (m *handover) putContent(ctx context.Context) error {
	reader := m.contentReader(m.translator.parts)
	for _, kind := range m.shop.Content.readableKinds() {
		lists, err := m.listsOf(ctx, kind)
		count := 0
		for i := 0; err == nil && i < len(lists); i++ {
			err = reader.eachPage(ctx, lists[i], func(items []contentItem, _ string) error {
				count += len(items)
				m.run.Progress(ctx, "reading "+kind.name, int64(count), 0)
				return m.putItems(ctx, items)
			})
		}
		if err != nil {
			return fmt.Errorf("list the %s: %w", kind.name, err)
		}
	}
	return nil
}

func (m *handover) putItems(ctx context.Context, items []contentItem) error {
	for _, item := range items {
		if item.err != nil {
			// The look-up fails for this one alone, and says why.
			m.sweep(keyOf(item.id))
		} else if err := m.content(ctx, m.run, item.entity); err != nil {
			return err
		}
	}
	// A page of articles is as large as thousands of variants.
	return m.flush(ctx)
}

// content adds an entity. A definition that is gone or private takes its entries with it, without a request for each.
func (h *harvest) content(ctx context.Context, mirror source.Mirror, entity source.Entity) error {
	h.add(entity)
	if entity.Key.Kind != kindDefinition || len(entity.Nodes) > 0 {
		return nil
	}
	entries, err := h.entriesOf(ctx, mirror, []string{entity.Key.ID})
	for _, id := range entries[entity.Key.ID] {
		h.add(absent(id))
	}
	return err
}

// entriesOf returns the gids of the stored entries of each definition.
func (c *Connector) entriesOf(ctx context.Context, mirror source.Mirror, definitions []string) (map[string][]string, error) {
	referrers, err := mirror.Referrers(ctx, c.nodeIDs(definitions))
	entries := map[string][]string{}
	for _, id := range definitions {
		for _, key := range referrers[c.nodeID(id)] {
			if key.Kind == kindMetaobject {
				entries[id] = append(entries[id], key.ID)
			}
		}
	}
	return entries, err
}

func (l *lookup) lookUpContent(ctx context.Context) error {
	reader := l.contentReader(l.translator.parts)
	for _, kind := range l.shop.Content.readableKinds() {
		var items []contentItem
		var err error
		if kind.kind == kindPlanGroup {
			items, err = l.lookUpPlanGroups(ctx, reader, kind)
		} else if ids := l.ids(kind.kind); len(ids) > 0 {
			items, err = reader.byID(ctx, kind, ids)
		}
		if err != nil {
			return fmt.Errorf("read the %s: %w", kind.name, err)
		}
		for _, item := range items {
			if item.err != nil {
				l.changes.Failed[keyOf(item.id)] = item.err
			} else if err := l.content(ctx, l.mirror, item.entity); err != nil {
				return err
			}
		}
		if err := l.askForParents(ctx, items); err != nil {
			return err
		}
	}
	return nil
}

// askForParents has a new blog or definition stored in the same commit as its first article or entry.
func (l *lookup) askForParents(ctx context.Context, items []contentItem) error {
	parents := map[string]bool{}
	for _, item := range items {
		for _, node := range item.entity.Nodes {
			for _, parent := range gjson.GetManyBytes(node.Data, "blog.shopifyId", "definition.shopifyId") {
				if gidPattern.MatchString(parent.Str) {
					parents[parent.Str] = true
				}
			}
		}
	}
	stored, err := l.documents(ctx, slices.Collect(maps.Keys(parents)))
	for id := range parents {
		if stored[id] == nil {
			l.ask(keyOf(id))
		}
	}
	return err
}

// content reads the first page of each kind, and one item of it by id.
func (c *checker) content(ctx context.Context) {
	if c.storefront() {
		c.warn("content", errors.New("a Storefront token mirrors no pages, blogs, menus, redirects, policies, metaobjects, selling plans "+
			"or swatches; they need Admin credentials with the scopes read_content, read_online_store_navigation, read_legal_policies, "+
			"read_metaobjects and read_metaobject_definitions"))
		return
	}
	for _, kind := range c.shop.Content.readableKinds() {
		detail, err := c.sampleContent(ctx, kind)
		c.report(kind.name, detail, err)
	}
}

func (c *checker) sampleContent(ctx context.Context, kind contentKind) (detail string, err error) {
	lists, err := c.listsOf(ctx, kind)
	if err != nil || len(lists) == 0 {
		return "no definition gives storefronts access", err
	}
	reader, list := c.contentReader(partIDs{}), lists[0]
	list.pageSize = productsPerRead + 1
	var sample []contentItem
	first := func(items []contentItem, next string) error {
		if sample = append(sample, items...); next == "" {
			return nil
		}
		return errStop
	}
	if err := reader.eachPage(ctx, list, first); err != nil || len(sample) == 0 {
		return "there are none", err
	}
	detail = fmt.Sprintf("read %d, of which %d would be mirrored",
		len(sample), len(slices.DeleteFunc(slices.Clone(sample), func(item contentItem) bool { return len(item.entity.Nodes) == 0 })))
	again, err := reader.byID(ctx, kind, []string{sample[0].id})
	if err == nil && kind.recent != "" {
		list.search = fmt.Sprintf(kind.recent, timestamp(c.shopTime.Add(-overlap)))
		err = reader.eachPage(ctx, list, first)
	}
	for _, item := range append(sample, again...) {
		err = errors.Join(err, item.err)
	}
	return detail, err
}
