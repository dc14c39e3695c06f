package shopify

import (
	"context"
	"maps"
	"slices"

	"github.com/udl-go/udl/internal/source"
)

// harvest gathers the entities made from what was read, for a look-up or a full sync.
type harvest struct {
	session
	changes source.Changes
	nodes   int
	// wantedFiles holds the gids that metafields name and that have not been read yet.
	wantedFiles map[string]bool
	// locations holds the gids of those that were added for the stock in them.
	locations  map[string]bool
	translator *translator
}

func newHarvest(s session) harvest {
	return harvest{
		session:     s,
		translator:  newTranslator(s),
		wantedFiles: map[string]bool{},
		locations:   map[string]bool{},
		changes: source.Changes{
			State:   map[string]string{},
			Failed:  map[source.Key]error{},
			Aliases: map[source.Key]source.Key{},
		},
	}
}

func (h *harvest) add(entity source.Entity) {
	h.changes.Entities = append(h.changes.Entities, entity)
	h.nodes += 1 + len(entity.Nodes)
	for _, gid := range wantedFiles(entity) {
		h.wantedFiles[gid] = true
	}
}

func (h *harvest) addUnlessFailed(entity source.Entity, err error) error {
	if err == nil {
		h.add(entity)
	}
	return err
}

// sweep asks for a look-up, behind those for webhooks.
func (h *harvest) sweep(key source.Key) {
	if key.Kind != "" {
		h.changes.Marks = append(h.changes.Marks, source.Hint{Key: key, Sweep: true})
	}
}

// product adds a product and, unless it is hidden, its media.
func (h *harvest) product(read *product) error {
	entity, err := h.productEntity(read)
	if err := h.addUnlessFailed(entity, err); err != nil || len(entity.Nodes) == 0 {
		return err
	}
	if h.hasOverlays() {
		h.translator.parts.noteProduct(read.ID, read.OptionParts, read.Media.Nodes, read.metafields, read.Variants.Nodes)
	}
	for i := range read.Media.Nodes {
		if err := h.file(&read.Media.Nodes[i]); err != nil {
			return err
		}
	}
	return nil
}

// productAndLocations also adds where the product is stocked, since a location may be new.
func (h *harvest) productAndLocations(read *product) error {
	if err := h.product(read); err != nil {
		return err
	}
	for i := range read.Variants.Nodes {
		if err := h.locationsOf(read.Variants.Nodes[i].InventoryItem); err != nil {
			return err
		}
	}
	return nil
}

func (h *harvest) locationsOf(item inventoryItem) error {
	for _, stock := range item.InventoryLevels.Nodes {
		if h.locations[stock.Location.ID] {
			continue
		}
		h.locations[stock.Location.ID] = true
		if err := h.location(stock.Location); err != nil {
			return err
		}
	}
	return nil
}

func (h *harvest) collection(read *collection) error {
	h.translator.parts.noteCollection(read.ID, read.ImagePart, read.metafields)
	return h.addUnlessFailed(h.collectionEntity(read))
}

func (h *harvest) location(read location) error { return h.addUnlessFailed(h.locationEntity(read)) }

func (h *harvest) file(read *file) error {
	delete(h.wantedFiles, read.ID)
	// Nothing announces the end of processing, so the next delta is told to look.
	if read.processing() {
		h.changes.State[stateProcessing+read.ID] = read.FileStatus
	}
	return h.addUnlessFailed(h.fileEntity(read))
}

// translateAll adds the translations of everything gathered.
func (h *harvest) translateAll(ctx context.Context) error {
	entities := make([]*source.Entity, len(h.changes.Entities))
	for i := range entities {
		entities[i] = &h.changes.Entities[i]
	}
	return h.translator.translate(ctx, entities)
}

// readWantedFiles adds the files that metafields name. One that cannot be read now is looked up later.
func (h *harvest) readWantedFiles(ctx context.Context) error {
	if !h.shop.Files {
		return nil
	}
	ids := slices.Sorted(maps.Keys(h.wantedFiles))
	read := newAnswers[file]()
	if err := read.read(ctx, h.session, h.queries.FilesByID(), ids, idsPerRead); err != nil {
		return err
	}
	for _, id := range ids {
		switch found := read.found[id]; {
		case read.failed[id] != nil:
			h.sweep(keyOf(id))
		case found == nil:
			h.add(absent(id))
		default:
			if err := h.file(found); err != nil {
				return err
			}
		}
	}
	return nil
}
