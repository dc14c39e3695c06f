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
	// related entities, and the users of changedCodes, only name or label what changed. If there are many, they wait.
	related      set[layerID]
	changedCodes set[string]
	owes         bool
	// The products with shopKeys are finished again, and those with linkKeys in the catalogue too.
	shopKeys, linkKeys set[productKey]

	regrouped set[identity]
}

func newProjection(tx pgx.Tx, current *settings) *projection {
	return &projection{
		cache: newCache(dbgen.New(tx), current), tx: tx,
		stale: set[identity]{}, staleEntities: set[layerID]{}, goneNodes: set[string]{},
		related: set[layerID]{}, changedCodes: set[string]{}, regrouped: set[identity]{},
		shopKeys: set[productKey]{}, linkKeys: set[productKey]{},
	}
}

// regroupEntities treats stored layers as changed.
func (p *projection) regroupEntities(ctx context.Context, entities set[layerID]) error {
	if err := p.loadLayers(ctx, entities); err != nil {
		return err
	}
	for e := range entities {
		if e.kind() == message.Variants {
			p.staleEntities.add(e)
		}
	}
	return p.regroup(ctx, entities)
}

// noteConsequences compares the cached groups with after.
func (p *projection) noteConsequences(ctx context.Context, after map[identity]group) error {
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
			p.changedCodes.add(code)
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
	relisted, err := p.relisted(ctx, after)
	if err != nil {
		return err
	}
	moved.add(relisted...)
	for target := range touched {
		for _, mention := range p.mentions[target] {
			switch {
			case mention.Role == roleChild:
				p.staleEntities.add(layerID(mention.Entity))
			case mention.Role == rolePart || moved.has(target):
				p.related.add(layerID(mention.Entity))
			}
		}
	}
	return nil
}

// relisted returns the names of the linked products that gain or lose their own page, and so their links.
func (p *projection) relisted(ctx context.Context, after map[identity]group) ([]reference, error) {
	linked := map[string]identity{}
	for id, g := range after {
		if id.kind() == message.Products && g.stored() && slices.ContainsFunc(namesOf(id, g), func(name reference) bool {
			return slices.ContainsFunc(p.mentions[name], func(mention dbgen.CatalogMention) bool { return mention.Role == roleLink })
		}) {
			linked[g[0].ref().ID] = id
		}
	}
	if len(linked) == 0 {
		return nil, nil
	}
	nodes, err := p.q.NodePresence(ctx, sortedKeys(linked))
	if err != nil {
		return nil, fmt.Errorf("read which products are listed: %w", err)
	}
	var names []reference
	for _, node := range nodes {
		if id := linked[node.ID]; node.Listed != p.combine(id.view(), after[id]).listed() {
			names = append(names, namesOf(id, after[id])...)
		}
	}
	return names, nil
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

// write stores the node of every stale group and deletes those that are gone. It takes the numbering lock last.
func (p *projection) write(ctx context.Context) error {
	if err := p.regroupLinked(ctx); err != nil {
		return err
	}
	if err := p.noteAllStale(ctx); err != nil {
		return err
	}
	rows, err := render(ctx, p.cache, sortedKeys(p.stale))
	if err != nil {
		return err
	}
	if err := p.cancelDeletions(ctx, rows); err != nil {
		return err
	}
	if _, err := store.Upsert(ctx, p.tx, rows); err != nil {
		return err
	}
	if _, err = store.Delete(ctx, p.tx, sortedKeys(p.goneNodes)); err != nil {
		return err
	}
	return p.writeShopProducts(ctx)
}

func (p *projection) noteAllStale(ctx context.Context) error {
	for {
		if err := p.shareOutRelated(ctx); err != nil {
			return err
		}
		if err := p.noteGroupsOf(ctx, sortedKeys(p.staleEntities)); err != nil {
			return err
		}
		clear(p.staleEntities)
		misplaced, err := p.misplaced(ctx)
		if err != nil || len(misplaced) == 0 {
			return err
		}
		families, err := p.familiesOf(ctx, misplaced)
		if err != nil {
			return err
		}
		if err := p.regroupEntities(ctx, setOf(slices.Concat(families...)...)); err != nil {
			return err
		}
	}
}

// misplaced returns the members of the stale groups that must gain or lose their node although no layer of theirs
// changed: a parent whose variants decide that it exists, or a group that a change of settings has not reached yet.
func (p *projection) misplaced(ctx context.Context) ([]layerID, error) {
	unchecked := setOf(p.stale.without(p.regrouped)...)
	if err := p.loadValues(ctx, unchecked); err != nil {
		return nil, err
	}
	var entities []layerID
	for id := range unchecked {
		if g := p.groups[id]; g.stored() != p.shown(id, g) {
			for _, m := range g {
				entities = append(entities, m.layerID)
			}
		}
	}
	return entities, nil
}

// noteGroupsOf marks the groups of entities as stale. A variant has none, and stands for its two products.
func (p *projection) noteGroupsOf(ctx context.Context, entities []layerID) error {
	var variants []layerID
	grouped := set[layerID]{}
	for _, e := range entities {
		if e.kind() == message.Variants {
			variants = append(variants, e)
		} else {
			grouped.add(e)
		}
	}
	if err := p.loadLayers(ctx, setOf(variants...)); err != nil {
		return err
	}
	relatives, err := p.named(variants, roleParent, roleChild)
	if err != nil {
		return err
	}
	grouped.add(relatives...)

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
