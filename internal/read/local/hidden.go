package local

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/shopdoc"
)

// hiddenSet has the keys of the products and variants that a country hides.
type hiddenSet map[string]bool

// withoutHidden makes of a document what its source would have stored if the hidden nodes did not exist.
func withoutHidden(data json.RawMessage, ids []string) json.RawMessage {
	hidden := hiddenSet{}
	for _, id := range ids {
		parts, _ := model.SplitID(id)
		hidden[parts.Key] = true
	}
	var document map[string]any
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if decoder.Decode(&document) != nil {
		return nil
	}
	hidden.prune(document)
	if members, isList := document["products"].([]any); isList && document["productsCount"] != nil {
		document["productsCount"] = len(members)
	}
	return shopdoc.Encode(document)
}

// gidOf returns "" for anything but a reference.
func gidOf(value any) string {
	object, _ := value.(map[string]any)
	if isRef, _ := object["_shopifyRef"].(bool); !isRef {
		return ""
	}
	gid, _ := object["shopifyId"].(string)
	return gid
}

func (h hiddenSet) has(value any) bool {
	_, key := model.ShopifyNode(gidOf(value))
	return h[key]
}

// prune reports whether the object has lost what it stands for, as a menu item without its product has.
func (h hiddenSet) prune(object map[string]any) (void bool) {
	targets, _ := object["references"].([]any)
	for key, value := range object {
		switch value := value.(type) {
		case map[string]any:
			if h.has(value) {
				object[key], void = nil, true
			} else {
				h.prune(value)
			}
		case []any:
			object[key] = slices.DeleteFunc(value, func(item any) bool {
				inner, isObject := item.(map[string]any)
				return isObject && (h.has(inner) || h.prune(inner))
			})
		}
	}
	if left, _ := object["references"].([]any); len(left) < len(targets) {
		_, isMetafield := object["namespace"]
		object["value"] = referenceValue(object, left)
		return len(left) == 0 && isMetafield
	}
	return void
}

// referenceValue is the value of a field that has lost some of its targets. Only a list can have any left.
func referenceValue(field map[string]any, targets []any) any {
	if fieldType, _ := field["type"].(string); len(targets) == 0 || !strings.HasPrefix(fieldType, "list.") {
		return nil
	}
	gids := make([]string, len(targets))
	for i, target := range targets {
		gids[i] = gidOf(target)
	}
	return string(shopdoc.Encode(gids))
}
