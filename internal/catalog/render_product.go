package catalog

import (
	"cmp"
	"slices"

	"github.com/udl-go/udl/internal/catalog/message"
	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/model/catalogdoc"
)

// productDraft is a product whose references are still those of its sources.
type productDraft struct {
	*renderer
	view   string
	values combined
	doc    catalogdoc.Product

	assignments []assignmentInput
	links       []linkInput
	options     []optionInput
	// asParent and asChild are the variants that name the product, the winner first.
	asParent, asChild []variantInput
}

func (r *renderer) draftProduct(g group) (draft, error) {
	id := g[0].identity
	d := &productDraft{renderer: r, view: id.view(), values: r.combine(id.view(), g)}
	doc := &d.doc
	err := d.values.decode(targets{
		"type": &doc.Type, "name": &doc.Name, "description": &doc.Description, "shortDescription": &doc.ShortDescription,
		"urlKey": &doc.URLKey, "createdAt": &doc.CreatedAt, "visibility": &doc.Visibility,
		"images": &doc.Images, "videos": &doc.Videos,
		"categoryIds": &d.assignments, "links": &d.links, "options": &d.options,
	})
	if err != nil {
		return nil, err
	}
	seo, err := d.values.seo()
	if err != nil {
		return nil, err
	}
	if sku, keyed := id.key(); keyed {
		doc.SKU = &sku
	}
	doc.SEO, doc.ExternalIDs = nilIfZero(seo), d.values.externalIDs()
	doc.Visibility = cmp.Or(doc.Visibility, catalogdoc.VisibleBoth)
	doc.Listed = d.values.listed()
	if doc.Listed {
		doc.PlainText = plainText(doc.ShortDescription, doc.Description)
	}
	sortByPosition(doc.Images, func(image catalogdoc.Image) *int32 { return image.Position })
	sortByPosition(doc.Videos, func(video catalogdoc.Video) *int32 { return video.Position })

	if err := d.findVariants(g); err != nil {
		return nil, err
	}
	d.askForNamed()
	return d.finish, nil
}

func (d *productDraft) askForNamed() {
	d.wantAttributes(d.view, d.values.under("attributes")...)
	for _, assignment := range d.assignments {
		d.linked.add(viewReference{d.category(assignment), d.view})
	}
	for _, e := range d.values.contributors {
		for _, row := range d.positions[e] {
			d.linked.add(viewReference{reference(row.Category), d.view})
		}
	}
	for _, link := range d.links {
		d.parts.add(viewReference{link.reference(d.values.sourceOf("links")), d.view})
	}
	for _, option := range d.options {
		d.wantAttributes(d.view, option.Code)
		for _, part := range option.parts(d.values.sourceOf("options")) {
			d.parts.add(viewReference{part, d.view})
		}
	}
	for _, variant := range d.asParent {
		d.parts.add(viewReference{variant.child, d.view})
		d.wantAttributes(d.view, sortedKeys(variant.optionValues)...)
	}
	for _, variant := range d.asChild {
		d.linked.add(viewReference{variant.parent, d.view})
	}
}

func (d *productDraft) finish() (any, error) {
	var err error
	if d.doc.Attributes, err = d.attributeValues(d.view, d.values); err != nil {
		return nil, err
	}
	d.resolveCategories()
	d.resolveLinks()
	d.resolveParents()
	if d.doc.Type == "" {
		d.doc.Type = "simple"
		if len(d.asParent) > 0 {
			d.doc.Type = catalogdoc.OptionConfigurable
		}
	}

	own, err := d.offerOf(d.values)
	if err != nil {
		return nil, err
	}
	children, err := d.resolveVariants()
	if err != nil {
		return nil, err
	}
	selections, err := d.resolveOptions(d.surchargeCurrency(d.values, own.currency))
	if err != nil {
		return nil, err
	}
	d.labelVariants()

	switch {
	case len(d.asParent) > 0 || d.doc.Type == catalogdoc.OptionConfigurable:
		own = own.withVariants(children)
	case len(selections) > 0:
		own = own.withSelections(selections)
	}
	own.describe(&d.doc)
	return &d.doc, nil
}

func (d *productDraft) category(assignment assignmentInput) reference {
	return referenceTo(d.values.sourceOf("categoryIds"), message.Categories, assignment.ID)
}

func (d *productDraft) resolveCategories() {
	ordered := d.categoryPositions()
	seen := set[identity]{}
	for _, assignment := range d.assignments {
		category := d.resolve(d.category(assignment), d.view)
		if category.stored && !seen.has(category.identity) {
			seen.add(category.identity)
			position := cmp.Or(ordered[category.identity], assignment.Position)
			d.doc.Categories = append(d.doc.Categories, catalogdoc.Assignment{Ref: category.ref(), Position: position})
		}
	}
}

// categoryPositions returns the product's place in each category whose productPositions names it.
func (d *productDraft) categoryPositions() map[identity]*int32 {
	positions := map[identity]*int32{}
	for _, product := range d.values.contributors {
		if len(d.positions[product]) == 0 || !d.settings.of(product).sets("productPositions."+product.id()) {
			continue
		}
		rows := slices.SortedFunc(slices.Values(d.positions[product]), func(a, b dbgen.CatalogPosition) int {
			return cmp.Or(d.settings.compareLayers(layerID(a.Category), layerID(b.Category)), cmp.Compare(b.StoreView, a.StoreView))
		})
		for _, row := range rows {
			category := d.resolve(reference(row.Category), d.view)
			if category.stored && positions[category.identity] == nil && (row.StoreView == d.view || row.StoreView == allViews) {
				positions[category.identity] = &row.Position
			}
		}
	}
	return positions
}

func (d *productDraft) resolveLinks() {
	for _, link := range d.links {
		target := d.resolve(link.reference(d.values.sourceOf("links")), d.view)
		if target.stored && d.combine(d.view, d.groups[target.identity]).listed() {
			d.doc.Links = append(d.doc.Links, catalogdoc.Link{Type: cmp.Or(link.Type, "related"), Position: link.Position, Product: target.ref()})
		}
	}
	sortByPosition(d.doc.Links, func(link catalogdoc.Link) *int32 { return link.Position })
}

// sortByPosition leaves the items without one last, in the order that they were sent.
func sortByPosition[Item any](items []Item, position func(Item) *int32) {
	slices.SortStableFunc(items, func(a, b Item) int {
		first, second := position(a), position(b)
		if first == nil || second == nil {
			return trueFirst(first != nil, second != nil)
		}
		return cmp.Compare(*first, *second)
	})
}
