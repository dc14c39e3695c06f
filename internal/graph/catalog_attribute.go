package graph

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/catalogdoc"
	"github.com/udl-go/udl/internal/read/query"
)

type catalogAttribute struct {
	node
	catalogdoc.Attribute
}

func decodeCatalogAttribute(a *catalogAttribute, data []byte) error {
	return json.Unmarshal(data, &a.Attribute)
}

func (n *anyNode) ToCatalogAttribute() (*catalogAttribute, bool) { return narrow[*catalogAttribute](n) }

func (a *catalogAttribute) StoreView() string { return a.Internal.scope }

// Visible is always true, since a hidden attribute has no node.
func (a *catalogAttribute) Visible() bool { return true }

// catalogAttributes returns the metadata of a store view by code. It is shared, and not charged to the response.
func (r *request) catalogAttributes(scope catalogScope) (map[string]*catalogdoc.Attribute, error) {
	statement, err := query.List{Table: query.Nodes, Selection: scope.selection(model.CatalogAttribute)}.Statement()
	if err != nil {
		return nil, err
	}
	ids, err := r.selectIDs(statement, typeTags(model.CatalogAttribute, nil))
	if err != nil {
		return nil, err
	}
	nodes, err := r.view.Nodes(r.ctx, ids)
	attributes := make(map[string]*catalogdoc.Attribute, len(nodes))
	for _, stored := range nodes {
		if attribute, ok := stored.(*catalogAttribute); ok {
			attributes[attribute.Code] = &attribute.Attribute
		}
	}
	return attributes, err
}

// catalogAttributeValue is an attribute of a product or a category.
type catalogAttributeValue struct {
	catalogdoc.AttributeValue
	owner *node
}

func attributeValues(owner *node, stored []catalogdoc.AttributeValue) []*catalogAttributeValue {
	values := make([]*catalogAttributeValue, len(stored))
	for i := range stored {
		values[i] = &catalogAttributeValue{AttributeValue: stored[i], owner: owner}
	}
	return values
}

func attributeValue(owner *node, stored []catalogdoc.AttributeValue, code string) *catalogAttributeValue {
	i := slices.IndexFunc(stored, func(value catalogdoc.AttributeValue) bool { return value.Code == code })
	if i < 0 {
		return nil
	}
	return &catalogAttributeValue{AttributeValue: stored[i], owner: owner}
}

func (v *catalogAttributeValue) Value() string {
	return v.joined(",", func(value catalogdoc.LabeledText) string { return value.Value })
}

func (v *catalogAttributeValue) Text() string {
	return v.joined(", ", func(value catalogdoc.LabeledText) string { return value.Label })
}

func (v *catalogAttributeValue) joined(separator string, part func(catalogdoc.LabeledText) string) string {
	texts := make([]string, len(v.Values))
	for i, value := range v.Values {
		texts[i] = part(value)
	}
	return v.owner.longText(strings.Join(texts, separator))
}
