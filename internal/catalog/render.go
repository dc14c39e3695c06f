package catalog

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/udl-go/udl/internal/catalog/message"
	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/model/catalogdoc"
	"github.com/udl-go/udl/internal/store"
)

// A renderer makes the documents of one chunk of groups. It drafts them all,
// loads together whatever the drafts name, and then finishes each.
type renderer struct {
	*cache
	// linked are the references that need only a node id, and parts those that need their values too.
	linked, parts    set[viewReference]
	wantedAttributes set[identity]

	positions  map[layerID][]dbgen.CatalogPosition
	attributes map[identity]*attribute
}

// A draft returns its document once the renderer has loaded what it asked for.
type draft func() (any, error)

func newRenderer(c *cache) *renderer {
	return &renderer{
		cache: c, linked: set[viewReference]{}, parts: set[viewReference]{}, wantedAttributes: set[identity]{},
		positions: map[layerID][]dbgen.CatalogPosition{}, attributes: map[identity]*attribute{},
	}
}

func render(ctx context.Context, c *cache, identities []identity) ([]store.Row, error) {
	r := newRenderer(c)
	groups, err := r.loadOwn(ctx, identities)
	if err != nil {
		return nil, err
	}
	drafts := make([]draft, len(groups))
	for i, g := range groups {
		if drafts[i], err = r.draft(g); err != nil {
			return nil, err
		}
	}
	if err := r.loadNamed(ctx); err != nil {
		return nil, err
	}

	rows := make([]store.Row, len(groups))
	for i, g := range groups {
		document, err := drafts[i]()
		if err != nil {
			return nil, err
		}
		id := g[0].identity
		rows[i] = store.Row{ID: g[0].ref().ID, Type: id.nodeType(), Source: catalogdoc.Source, Scope: id.view()}
		if rows[i].Data, err = json.Marshal(document); err != nil {
			return nil, fmt.Errorf("encode %s: %w", rows[i].ID, err)
		}
	}
	return rows, nil
}

func (r *renderer) draft(g group) (draft, error) {
	id := g[0].identity
	switch id.kind() {
	case message.Products:
		return r.draftProduct(g)
	case message.Categories:
		return r.draftCategory(g)
	default:
		r.wantedAttributes.add(id)
		return func() (any, error) { return r.attributes[id].Attribute, nil }, nil
	}
}

// loadOwn returns the groups that have a node, with their values, variants and positions loaded.
func (r *renderer) loadOwn(ctx context.Context, identities []identity) ([]group, error) {
	if err := r.loadValues(ctx, setOf(identities...)); err != nil {
		return nil, err
	}
	var groups []group
	products := set[layerID]{}
	for _, id := range identities {
		if !r.groups[id].stored() {
			continue
		}
		groups = append(groups, r.groups[id])
		for _, m := range r.groups[id] {
			if id.kind() == message.Products {
				products.add(m.layerID)
			}
		}
	}

	if err := r.loadVariants(ctx, products); err != nil {
		return nil, err
	}
	err := fill(ctx, products, r.positions, r.q.CatalogPositionsOf, func(row dbgen.CatalogPosition) error {
		r.positions[layerID(row.Product)] = append(r.positions[layerID(row.Product)], row)
		return nil
	})
	return groups, err
}

func (r *renderer) loadNamed(ctx context.Context) error {
	for part := range r.parts {
		r.linked.add(part)
	}
	if err := r.loadTargets(ctx, r.linked); err != nil {
		return err
	}
	needed := set[identity]{}
	for part := range r.parts {
		if m := r.resolve(part.target, part.view); m.stored {
			needed.add(m.identity)
		}
	}
	for id := range r.wantedAttributes {
		needed.add(id)
	}
	if err := r.loadValues(ctx, needed); err != nil {
		return err
	}
	for id := range r.wantedAttributes {
		described, err := r.describeAttribute(id)
		if err != nil {
			return err
		}
		r.attributes[id] = described
	}
	return nil
}

func (r *renderer) draftCategory(g group) (draft, error) {
	view := g[0].identity.view()
	m := r.combine(view, g)
	doc := catalogdoc.Category{IncludeInMenu: m.flag("includeInMenu", true), Anchor: m.flag("anchor", false), ExternalIDs: m.externalIDs()}
	var image catalogdoc.Image
	var parentID string
	err := m.decode(targets{
		"name": &doc.Name, "urlKey": &doc.URLKey, "urlPath": &doc.URLPath, "description": &doc.Description,
		"position": &doc.Position, "parentId": &parentID,
		"image.url": &image.URL, "image.label": &image.Label, "image.roles": &image.Roles,
		"image.position": &image.Position, "image.width": &image.Width, "image.height": &image.Height,
	})
	if err != nil {
		return nil, err
	}
	if image.URL != "" {
		doc.Image = &image
	}
	seo, err := m.seo()
	if err != nil {
		return nil, err
	}
	doc.SEO = nilIfZero(seo)

	parentRef := referenceTo(m.sourceOf("parentId"), message.Categories, parentID)
	r.linked.add(viewReference{parentRef, view})
	r.wantAttributes(view, m.under("attributes")...)

	return func() (any, error) {
		switch parent := r.resolve(parentRef, view); {
		case parent.identity == g[0].identity:
		case parent.stored:
			doc.Parent = new(parent.ref())
		case parent.number != 0:
			// Below a disabled category it keeps its page, but must not surface at the top of the menu.
			doc.IncludeInMenu = false
		}
		doc.Attributes, err = r.attributeValues(view, m)
		return doc, err
	}, nil
}
