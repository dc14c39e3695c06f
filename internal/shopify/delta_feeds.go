package shopify

import (
	"context"
	"fmt"
	"strings"
	"time"
)

// feed is a list of what changed in one resource.
type feed struct {
	name string
	pages
}

// updatedSince quotes the time, or Shopify would drop the time of day. No feed
// filters on status or publication, which would miss whatever leaves the set.
func updatedSince(since string) variables { return variables{"search": "updated_at:>='" + since + "'"} }

func (s session) feeds(since string) []feed {
	var feeds []feed
	add := func(condition bool, name, query string, values variables) {
		if condition {
			feeds = append(feeds, feed{name, pages{query: query, values: values}})
		}
	}
	admin := !s.storefront()
	add(true, "changed products", s.queries.ChangedProducts(), updatedSince(since))
	add(true, "changed collections", s.queries.ChangedCollections(), updatedSince(since))
	add(admin, "changed variants", s.queries.ChangedVariants(), updatedSince(since))
	add(admin && s.shop.Files, "changed files", s.queries.ChangedFiles(), updatedSince(since))
	add(s.queries.Inventory, "changed inventory items", s.queries.ChangedItems(), updatedSince(since))
	for _, subject := range []string{"PRODUCT", "COLLECTION"} {
		add(admin, "deleted "+strings.ToLower(subject)+"s", s.queries.Deletions(),
			variables{"search": "action:destroy AND subject_type:" + subject + " AND created_at:>='" + since + "'"})
	}
	return feeds
}

func (s session) stockFeed(place location, since string) feed {
	values := updatedSince(since)
	values["id"] = place.ID
	return feed{"changed stock at " + place.Name, pages{query: s.queries.ChangedLevels(), values: values}}
}

func (s session) ownersFeed(of definition) feed {
	values := variables{"definition": variables{"ownerType": of.owner, "namespace": of.Namespace, "key": of.Key}}
	return feed{"owners of the metafield " + of.name(), pages{query: s.queries.DefinitionOwners(), values: values}}
}

// change is an entry of any feed.
type change struct {
	stamped
	ofProduct
	SubjectID string
	Owner     struct {
		identified
		ofProduct
	}
	Variants connection[ofProduct]
	// Item is set on a stock level.
	Item struct {
		identified
		Variants connection[identified]
	}
}

// entities returns the gids of what must be looked up.
func (c change) entities() []string {
	gids := []string{c.SubjectID, c.Product.ID, c.Owner.ID, c.Owner.Product.ID}
	for _, owner := range c.Variants.Nodes {
		gids = append(gids, owner.Product.ID)
	}
	if kind := keyOf(c.ID).Kind; kind != kindVariant && kind != kindItem {
		gids = append(gids, c.ID)
	}
	return gids
}

func (d *delta) follow(ctx context.Context, listed feed) error {
	err := eachPage(ctx, d.session, listed.pages, func(page connection[change]) error {
		for _, entry := range page.Nodes {
			d.note(entry)
		}
		if len(d.marks) > maxDelta || len(d.restocked) > maxStockDelta {
			return errTooMany
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("list the %s: %w", listed.name, err)
	}
	return nil
}

// note marks an entry unless the last delta did. Times are whole seconds, so an
// entry counts as dealt with only if its second was over before this delta began.
func (d *delta) note(entry change) {
	second := entry.UpdatedAt.Unix()
	if age := d.shopTime.Sub(entry.UpdatedAt); age > time.Second && age <= overlap+time.Second {
		d.nowSeen[entry.ID] = second
	}
	if d.seen[entry.ID] == second {
		return
	}
	for _, variant := range entry.Item.Variants.Nodes {
		d.restocked[variant.ID] = entry.Item.ID
	}
	for _, gid := range entry.entities() {
		d.mark(keyOf(gid))
	}
	if _, marked := d.marks[keyOf(entry.ID)]; marked && keyOf(entry.ID).Kind != kindFile {
		d.marks[keyOf(entry.ID)] = entry.UpdatedAt
	}
}

// findStock compares the locations, and lists each one's changed levels.
func (d *delta) findStock(ctx context.Context) error {
	locations, err := d.readLocations(ctx)
	if err != nil {
		return fmt.Errorf("list the locations: %w", err)
	}
	ids := make([]string, len(locations))
	for i, each := range locations {
		ids[i] = each.ID
	}
	stored, err := d.storedDocuments(ctx, d.mirror, ids)
	if err != nil {
		return err
	}
	for _, each := range locations {
		entity, err := d.locationEntity(each)
		if err != nil {
			return err
		}
		if !equalApartFrom(stored[each.ID], entity.Nodes[0].Data) {
			d.mark(entity.Key)
		}
		if d.queries.Inventory {
			if err := d.follow(ctx, d.stockFeed(each, d.since)); err != nil {
				return err
			}
		}
	}
	return d.markUnlisted(ctx, kindLocation, ids)
}

// keepStoredFiles adds the files that were still being processed, and drops those that nothing refers to.
func (d *delta) keepStoredFiles(ctx context.Context) error {
	for name := range d.state {
		if gid, ok := strings.CutPrefix(name, stateProcessing); ok {
			d.mark(keyOf(gid))
			d.changes.State[name] = ""
		}
	}
	var files []string
	for key := range d.marks {
		if key.Kind == kindFile && !d.config.IncludeUnpublished {
			files = append(files, key.ID)
		}
	}
	stored, err := d.storedDocuments(ctx, d.mirror, files)
	for _, id := range files {
		if stored[id] == nil {
			delete(d.marks, keyOf(id))
		}
	}
	return err
}
