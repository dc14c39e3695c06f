package shopify

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/udl-go/udl/internal/source"
)

// Compare reads some stored products again, and pairs each of their nodes with what is stored.
func (c *Connector) Compare(ctx context.Context, served source.Served, sample int) ([]source.Pair, error) {
	keys, err := served.Keys(ctx, kindProduct)
	if err != nil {
		return nil, err
	}
	rand.Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
	var pairs []source.Pair
	for batch := range slices.Chunk(keys[:min(sample, len(keys))], 10) {
		changes, err := c.Lookup(ctx, served, batch)
		if err != nil {
			return nil, err
		}
		for key, failure := range changes.Failed {
			return nil, fmt.Errorf("read %s: %w", key, failure)
		}
		live := map[string]json.RawMessage{}
		for _, entity := range changes.Entities {
			if len(entity.Nodes) == 0 && slices.Contains(batch, entity.Key) {
				pairs = append(pairs, source.Pair{Subject: entity.Key.String(), Mirror: entity.Key})
			}
			for _, node := range entity.Nodes {
				live[node.ID(c.Info().Name)] = node.Data
			}
		}
		ids := slices.Sorted(maps.Keys(live))
		stored, err := served.Documents(ctx, ids, true)
		if err != nil {
			return nil, err
		}
		for _, id := range ids {
			pairs = append(pairs, source.Pair{Subject: id, Mirror: json.RawMessage(stored[id]), Upstream: live[id]})
		}
	}
	return pairs, nil
}
