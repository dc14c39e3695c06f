package graph

import (
	"strings"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/read/project"
	"github.com/udl-go/udl/internal/read/query"
)

func catalogAttributeFields() resolverTable {
	return resolverTable{
		"CatalogAttribute.storeView":  storeViewOf,
		"CatalogAttribute.visible":    always,
		"CatalogAttributeValue.value": joinedValues("value", ","),
		"CatalogAttributeValue.text":  joinedValues("label", ", "),
	}
}

func joinedValues(part, separator string) project.Resolver {
	return derived(func(attribute project.Object) string {
		var texts []string
		for value := range attribute.Objects("values") {
			texts = append(texts, value.Text(part))
		}
		return strings.Join(texts, separator)
	})
}

func attributeByCode(_ *request, owner project.Object, args struct{ Code string }) (found any, err error) {
	for attribute := range owner.Objects("attributes") {
		if attribute.Text("code") == args.Code {
			return attribute, nil
		}
	}
	return found, nil
}

// catalogAttributes returns the metadata of a store view by code, less any that is damaged.
func (r *request) catalogAttributes(scope catalogScope) (map[string]project.Object, error) {
	ids, err := r.list(query.List{Table: query.Nodes, Selection: scope.selection(model.CatalogAttribute)})
	if err != nil {
		return nil, err
	}
	stored, err := r.view.Nodes(r.ctx, ids)
	attributes := make(map[string]project.Object, len(stored))
	for i := range stored {
		if attribute, intact, _ := r.run.Open(ids[i], stored[i]); intact {
			attributes[attribute.Fields().Text("code")] = attribute.Fields()
		}
	}
	return attributes, err
}
