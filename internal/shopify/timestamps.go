package shopify

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/source"
)

// holdTimestamps puts the stored updatedAt back on each product and collection
// of which nothing else has changed, stock quantities aside. Shopify moves it on
// every sale, on edits to what is hidden and at times for no reason. Following
// that would make each of them a write, an event and a rebuild.
//
// It returns the stored documents of the entities' first nodes, by node id.
func (c *Connector) holdTimestamps(ctx context.Context, mirror source.Mirror, entities []source.Entity) (map[string][]byte, error) {
	var dated []source.Entity
	var ids []string
	for _, entity := range entities {
		if len(entity.Nodes) > 0 && !entity.UpdatedAt.IsZero() {
			dated = append(dated, entity)
			ids = append(ids, entity.Nodes[0].ID(c.config.Name))
		}
	}
	stored, err := mirror.Documents(ctx, ids, true)
	if err != nil {
		return nil, err
	}

	var touched []source.Entity
	var variantIDs []string
	for i, entity := range dated {
		held, err := time.Parse(time.RFC3339, gjson.GetBytes(stored[ids[i]], "updatedAt").Str)
		if err == nil && held.Before(entity.UpdatedAt) && equalApartFrom(stored[ids[i]], entity.Nodes[0].Data, "updatedAt") {
			touched = append(touched, entity)
			for _, node := range comparedWith(entity) {
				variantIDs = append(variantIDs, node.ID(c.config.Name))
			}
		}
	}
	if len(touched) == 0 {
		return stored, nil
	}
	variants, err := mirror.Documents(ctx, variantIDs, true)
	if err != nil {
		return nil, err
	}
	for _, entity := range touched {
		if !c.sameVariants(comparedWith(entity), variants) {
			continue
		}
		root := &entity.Nodes[0]
		held := gjson.GetBytes(stored[root.ID(c.config.Name)], "updatedAt").Str
		if root.Data, err = sjson.SetBytes(root.Data, "updatedAt", held); err != nil {
			return nil, fmt.Errorf("keep the time of %s: %w", entity.Key.ID, err)
		}
	}
	return stored, nil
}

// comparedWith returns an entity's further nodes. A full sync has translated by now and a look-up has not, so translations do not count.
func comparedWith(entity source.Entity) []source.Node {
	return slices.DeleteFunc(slices.Clone(entity.Nodes[1:]), func(node source.Node) bool { return node.Type == model.ShopifyTranslation })
}

func (c *Connector) sameVariants(nodes []source.Node, stored map[string][]byte) bool {
	for _, node := range nodes {
		if !equalApartFrom(stored[node.ID(c.config.Name)], node.Data, "inventoryQuantity", "inventoryLevels") {
			return false
		}
	}
	return true
}

// equalApartFrom compares two documents by value, since Postgres respells JSON.
// A document that is not there equals nothing.
func equalApartFrom(first, second []byte, ignored ...string) bool {
	var left, right map[string]any
	if json.Unmarshal(first, &left) != nil || json.Unmarshal(second, &right) != nil {
		return false
	}
	for _, field := range ignored {
		delete(left, field)
		delete(right, field)
	}
	return reflect.DeepEqual(left, right)
}
