package store

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/udl-go/udl/internal/model"
)

// demandsOf returns the ids of the on-demand nodes that a row may refer to. It looks for the two keys that hold an id,
// which saves having Postgres parse the document. Naming too many is harmless,
// because the write stores only those that something really refers to.
func (m *Mirror) demandsOf(row entityRow) []string {
	if len(m.onDemand) == 0 || slices.Contains(m.onDemand, row.Type) {
		return nil
	}
	document := string(row.Data)
	ids := append(valuesOf(document, `"_ref"`), row.wants...)
	for _, gid := range valuesOf(document, `"shopifyId"`) {
		ids = append(ids, model.ShopifyNodeID(m.name, gid))
	}
	return slices.DeleteFunc(ids, func(id string) bool {
		parts, ok := model.SplitID(id)
		return !ok || !slices.Contains(m.onDemand, parts.Type)
	})
}

// valuesOf returns the strings that follow a quoted key at any depth of a document.
func valuesOf(document, key string) (values []string) {
	for {
		var found bool
		if _, document, found = strings.Cut(document, key); !found {
			return values
		}
		if value := strings.TrimLeft(document, ": \t\r\n"); strings.HasPrefix(value, `"`) {
			values = append(values, gjson.Parse(value).Str)
		}
	}
}
