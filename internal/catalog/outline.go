package catalog

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/catalog/message"
	"github.com/udl-go/udl/internal/dbgen"
)

// Why one entity mentions another.
const (
	// roleLink only points at its target. rolePart also shows its name, price and stock.
	roleLink = "link"
	rolePart = "part"
	// A variant mentions its two products.
	roleParent = "parent"
	roleChild  = "child"
)

// An outline is what some layers say about other entities, in any view.
type outline struct {
	mentions  set[dbgen.CatalogMention]
	positions set[dbgen.CatalogPosition]
}

func newOutline() *outline {
	return &outline{mentions: set[dbgen.CatalogMention]{}, positions: set[dbgen.CatalogPosition]{}}
}

func (o *outline) add(l *layer) error {
	for view, s := range l.Sheets {
		for path, field := range s.Fields {
			if field.Value == nil {
				continue
			}
			if err := o.addField(l.layerID, view, path, field.Value); err != nil {
				return fmt.Errorf("decode %s of %s: %w", path, l.layerID, err)
			}
		}
	}
	return nil
}

func (o *outline) addField(e layerID, view, path string, value json.RawMessage) error {
	mention := func(target reference, role string) {
		o.mentions.add(dbgen.CatalogMention{Target: string(target), Entity: string(e), Role: role})
	}
	name, part, _ := strings.Cut(path, ".")
	switch name {
	case "categoryIds":
		return eachItem(value, func(in assignmentInput) { mention(referenceTo(e.source(), message.Categories, in.ID), roleLink) })
	case "links":
		return eachItem(value, func(in linkInput) { mention(in.reference(e.source()), roleLink) })
	case "options":
		if e.kind() != message.Products {
			return nil
		}
		return eachItem(value, func(in optionInput) {
			for _, target := range in.parts(e.source()) {
				mention(target, rolePart)
			}
		})
	case "parentId", "productId":
		var id string
		err := json.Unmarshal(value, &id)
		switch {
		case e.kind() == message.Categories:
			mention(referenceTo(e.source(), message.Categories, id), roleLink)
		case name == "parentId":
			mention(referenceTo(e.source(), message.Products, id), roleParent)
		default:
			mention(referenceTo(e.source(), message.Products, id), roleChild)
		}
		return err
	case "productPositions":
		row := dbgen.CatalogPosition{Product: string(newLayerID(e.source(), message.Products, part)), Category: string(e), StoreView: view}
		err := json.Unmarshal(value, &row.Position)
		o.positions.add(row)
		return err
	}
	return nil
}

// named returns the entities that are mentioned by id in one of the roles.
func (o *outline) named(roles ...string) []layerID {
	var entities []layerID
	for mention := range o.mentions {
		if _, bySKU := reference(mention.Target).sku(); !bySKU && slices.Contains(roles, mention.Role) {
			entities = append(entities, layerID(mention.Target))
		}
	}
	return entities
}

// attributeCodes lists the attributes whose metadata shapes what the layer projects to.
func (l *layer) attributeCodes() ([]string, error) {
	codes := set[string]{}
	for _, s := range l.Sheets {
		for path, field := range s.Fields {
			name, code, _ := strings.Cut(path, ".")
			switch {
			case field.Value == nil:
			case name == "attributes" || name == "optionValues":
				codes.add(code)
			case name == "options" && l.layerID.kind() == message.Products:
				if err := eachItem(field.Value, func(in optionInput) { codes.add(in.Code) }); err != nil {
					return nil, fmt.Errorf("decode the options of %s: %w", l.layerID, err)
				}
			}
		}
	}
	return append([]string{}, sortedKeys(codes)...), nil
}

func eachItem[Item any](list json.RawMessage, visit func(Item)) error {
	var items []Item
	if err := json.Unmarshal(list, &items); err != nil {
		return err
	}
	for _, item := range items {
		visit(item)
	}
	return nil
}
