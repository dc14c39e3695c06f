package catalog

import (
	"context"
	"fmt"
	"slices"

	"github.com/udl-go/udl/internal/catalog/message"
	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/model"
)

// A member is an entity's place in one store view.
type member struct {
	layerID  layerID
	identity identity
	// number is the key of the group's node, and stored whether that node exists and stands for this entity.
	number int64
	stored bool
}

func newMember(row dbgen.CatalogMember) member {
	return member{layerID: layerID(row.Entity), identity: identity(row.Identity), number: row.Number, stored: row.Stored}
}

func (m member) ref() model.Ref { return model.Ref{ID: m.identity.nodeID(m.number)} }

// A group is the members of one identity, the winner first.
type group []member

func (g group) stored() bool { return len(g) > 0 && g[0].stored }

// outbid reports whether member i is a product whose SKU another product of the same source has won.
func (g group) outbid(i int) bool {
	return i > 0 && g[i].layerID.kind() == message.Products && g[i].layerID.source() == g[i-1].layerID.source()
}

// cache reads the private tables in sets, and remembers absence too.
type cache struct {
	q        *dbgen.Queries
	settings *settings

	// unsaved holds the layers that a dry run has changed so far.
	unsaved layerStates

	layers   map[layerID]*layer
	members  map[layerID][]member
	groups   map[identity]group
	mentions map[reference][]dbgen.CatalogMention
	// targeted holds the layers of the sources with a target, and entries those made of Contentful entries.
	targeted, entries map[productKey][]*layer
}

func newCache(q *dbgen.Queries, current *settings) *cache {
	return &cache{
		q: q, settings: current,
		layers: map[layerID]*layer{}, members: map[layerID][]member{}, groups: map[identity]group{},
		mentions: map[reference][]dbgen.CatalogMention{}, targeted: map[productKey][]*layer{}, entries: map[productKey][]*layer{},
	}
}

// fill reads the names that are not yet in remembered, and hands each row to keep.
func fill[Name ~string, Value, Row any](
	ctx context.Context, names set[Name], remembered map[Name]Value,
	query func(context.Context, []string) ([]Row, error), keep func(Row) error,
) error {
	missing := uncached(names, remembered)
	if len(missing) == 0 {
		return nil
	}
	rows, err := query(ctx, missing)
	if err != nil {
		return fmt.Errorf("read the catalogue: %w", err)
	}
	for _, name := range missing {
		var absent Value
		remembered[Name(name)] = absent
	}
	for _, row := range rows {
		if err := keep(row); err != nil {
			return err
		}
	}
	return nil
}

func (c *cache) loadLayers(ctx context.Context, entities set[layerID]) error {
	err := fill(ctx, entities, c.layers, c.q.CatalogLayers, func(row dbgen.CatalogLayersRow) (err error) {
		c.layers[layerID(row.Entity)], err = decodeLayer(layerID(row.Entity), row.State)
		return err
	})
	for e := range entities {
		if c.layers[e] == nil {
			c.layers[e] = newLayer(e)
		}
	}
	return err
}

func (c *cache) loadMembers(ctx context.Context, entities set[layerID]) error {
	return fill(ctx, entities, c.members, c.q.CatalogMembersOfEntities, func(row dbgen.CatalogMember) error {
		m := newMember(row)
		c.members[m.layerID] = append(c.members[m.layerID], m)
		return nil
	})
}

func (c *cache) loadGroups(ctx context.Context, identities set[identity]) error {
	return fill(ctx, identities, c.groups, c.q.CatalogMembersOfIdentities, func(row dbgen.CatalogMember) error {
		m := newMember(row)
		c.groups[m.identity] = c.ranked(append(c.groups[m.identity], m))
		return nil
	})
}

func (c *cache) ranked(g group) group {
	slices.SortFunc(g, func(a, b member) int { return c.settings.compareLayers(a.layerID, b.layerID) })
	return g
}

// loadValues reads groups with the layers of their members.
func (c *cache) loadValues(ctx context.Context, identities set[identity]) error {
	if err := c.loadGroups(ctx, identities); err != nil {
		return err
	}
	entities, groups := set[layerID]{}, make(map[identity]group, len(identities))
	for id := range identities {
		groups[id] = c.groups[id]
		for _, m := range c.groups[id] {
			entities.add(m.layerID)
		}
	}
	if err := c.loadLayers(ctx, entities); err != nil {
		return err
	}
	if err := c.loadEntriesOfGroups(ctx, groups); err != nil {
		return err
	}
	return c.loadWares(ctx, groups)
}

func (c *cache) loadMentions(ctx context.Context, targets set[reference]) error {
	return fill(ctx, targets, c.mentions, c.q.CatalogMentionsOf, func(row dbgen.CatalogMention) error {
		c.mentions[reference(row.Target)] = append(c.mentions[reference(row.Target)], row)
		return nil
	})
}

// A viewReference is a reference as one store view resolves it.
type viewReference struct {
	target reference
	view   string
}

func (c *cache) loadTargets(ctx context.Context, references set[viewReference]) error {
	entities, identities := set[layerID]{}, set[identity]{}
	for r := range references {
		if sku, bySKU := r.target.sku(); bySKU {
			identities.add(keyedIdentity(message.Products, r.view, sku))
		} else {
			entities.add(layerID(r.target))
		}
	}
	if err := c.loadMembers(ctx, entities); err != nil {
		return err
	}
	return c.loadGroups(ctx, identities)
}

// resolve returns the member that a loaded reference names. It is the zero member, which is not stored, if there is none.
func (c *cache) resolve(target reference, view string) member {
	candidates := c.members[layerID(target)]
	if sku, bySKU := target.sku(); bySKU {
		candidates = c.groups[keyedIdentity(message.Products, view, sku)]
	}
	for _, m := range candidates {
		if m.identity.view() == view {
			return m
		}
	}
	return member{}
}
