package catalog

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/udl-go/udl/internal/catalog/message"
	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/store"
)

// maxCachedLayers bounds the memory of a change that reaches the whole catalogue.
const maxCachedLayers = 5 * chunkSize

// A projection brings nodes into line with layers, in one transaction. It
// first settles which nodes exist and then writes them, so that a document can
// name exactly the nodes that are stored.
type projection struct {
	*cache
	tx pgx.Tx

	// What write has to do. A stale entity stands for its groups in every view.
	stale         set[identity]
	staleEntities set[layerID]
	goneNodes     set[string]
}

func newProjection(tx pgx.Tx, current *settings) *projection {
	return &projection{
		cache: newCache(dbgen.New(tx), current), tx: tx,
		stale: set[identity]{}, staleEntities: set[layerID]{}, goneNodes: set[string]{},
	}
}

func (p *projection) trimCache() {
	if len(p.layers) > maxCachedLayers {
		p.cache = newCache(p.q, p.settings)
	}
}

// regroupSource treats every layer of a source as changed.
func (p *projection) regroupSource(ctx context.Context, sourceName string) error {
	page := dbgen.CatalogLayersBetweenParams{After: sourceName + ":", Before: sourceName + ";", Most: chunkSize}
	for {
		p.trimCache()
		rows, err := p.q.CatalogLayersBetween(ctx, page)
		if err != nil {
			return fmt.Errorf("read the layers of %s: %w", sourceName, err)
		}
		if len(rows) == 0 {
			return nil
		}
		layers := make([]*layer, len(rows))
		for i, row := range rows {
			if layers[i], err = decodeLayer(layerID(row.Entity), row.State); err != nil {
				return err
			}
			p.layers[layers[i].layerID] = layers[i]
			if layers[i].layerID.kind() == message.Variants {
				p.staleEntities.add(layers[i].layerID)
			}
		}
		if err := p.regroup(ctx, layers); err != nil {
			return err
		}
		page.After = rows[len(rows)-1].Entity
	}
}

// noteConsequences compares the cached groups with after.
func (p *projection) noteConsequences(ctx context.Context, after map[identity]group) error {
	var codes []string
	// A group that moved has other members, another node, or appeared or vanished.
	touched, moved := set[reference]{}, set[reference]{}
	for id, g := range after {
		p.stale.add(id)
		before := p.groups[id]
		if before.stored() {
			p.goneNodes.add(before[0].ref().ID)
		}
		switch names := namesOf(id, slices.Concat(before, g)); {
		case id.kind() == message.Attributes:
			code, _ := id.key()
			codes = append(codes, code)
		case !slices.Equal(before, g):
			moved.add(names...)
			touched.add(names...)
		case id.kind() == message.Products:
			touched.add(names...)
		}
	}
	for _, g := range after {
		if g.stored() {
			delete(p.goneNodes, g[0].ref().ID)
		}
	}

	if err := p.loadMentions(ctx, touched); err != nil {
		return err
	}
	for target := range touched {
		for _, mention := range p.mentions[target] {
			if moved.has(target) || mention.Role == rolePart || mention.Role == roleChild {
				p.staleEntities.add(layerID(mention.Entity))
			}
		}
	}
	return p.noteAttributeUsers(ctx, codes)
}

// namesOf returns every way in which a message can name a group.
func namesOf(id identity, g group) []reference {
	var names []reference
	for _, m := range g {
		names = append(names, reference(m.layerID))
	}
	if sku, keyed := id.key(); keyed && id.kind() == message.Products {
		names = append(names, referenceToSKU(sku))
	}
	return names
}

func (p *projection) noteAttributeUsers(ctx context.Context, codes []string) error {
	if len(codes) == 0 {
		return nil
	}
	slices.Sort(codes)
	users, err := p.q.CatalogLayersWithAttributes(ctx, slices.Compact(codes))
	if err != nil {
		return fmt.Errorf("find the users of changed attributes: %w", err)
	}
	for _, user := range users {
		p.staleEntities.add(layerID(user))
	}
	return nil
}

// write stores the node of every stale group and deletes those that are gone.
func (p *projection) write(ctx context.Context) error {
	for entities := range slices.Chunk(sortedKeys(p.staleEntities), chunkSize) {
		p.trimCache()
		if err := p.noteGroupsOf(ctx, entities); err != nil {
			return err
		}
	}
	for identities := range slices.Chunk(sortedKeys(p.stale), chunkSize) {
		p.trimCache()
		rows, err := render(ctx, p.cache, identities)
		if err != nil {
			return err
		}
		if _, err := store.Upsert(ctx, p.tx, rows); err != nil {
			return err
		}
	}
	_, err := store.Delete(ctx, p.tx, sortedKeys(p.goneNodes))
	return err
}

// noteGroupsOf marks the groups of entities as stale. A variant has none, and stands for its two products.
func (p *projection) noteGroupsOf(ctx context.Context, entities []layerID) error {
	variants, grouped := set[layerID]{}, set[layerID]{}
	for _, e := range entities {
		if e.kind() == message.Variants {
			variants.add(e)
		} else {
			grouped.add(e)
		}
	}
	if err := p.loadLayers(ctx, variants); err != nil {
		return err
	}
	family := newOutline()
	for variant := range variants {
		if err := family.add(p.layers[variant]); err != nil {
			return err
		}
	}
	grouped.add(family.relatives()...)

	if err := p.loadMembers(ctx, grouped); err != nil {
		return err
	}
	for e := range grouped {
		for _, m := range p.members[e] {
			p.stale.add(m.identity)
		}
	}
	return nil
}
