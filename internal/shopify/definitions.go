package shopify

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/udl-go/udl/internal/shopify/shopql"
	"github.com/udl-go/udl/internal/source"
)

// documentsPerRead bounds what a search of the mirror holds in memory.
const documentsPerRead = 100

// definition is a metafield definition that gives storefronts access.
type definition struct {
	access
	Namespace, Key string
	owner          shopql.Owner
}

func (d definition) name() string { return d.Namespace + "." + d.Key }

// publicNames lists the public metafields as namespace.key, by the type that has them.
type publicNames map[shopql.Owner][]string

func namesOf(definitions []definition) publicNames {
	names := publicNames{}
	for _, each := range definitions {
		names[each.owner] = append(names[each.owner], each.name())
	}
	return names
}

func (p publicNames) has(owner shopql.Owner, namespace, key string) bool {
	return slices.Contains(p[owner], namespace+"."+key)
}

func (p publicNames) encode() string {
	encoded, _ := json.Marshal(p) // Lists of strings always encode.
	return string(encoded)
}

// decodeNames returns nil if nothing readable was saved.
func decodeNames(saved string) (names publicNames) {
	if json.Unmarshal([]byte(saved), &names) != nil {
		return nil
	}
	return names
}

func (s session) readDefinitions(ctx context.Context) ([]definition, error) {
	var public []definition
	for _, owner := range []shopql.Owner{shopql.OfProduct, shopql.OfVariant, shopql.OfCollection} {
		all, err := collect[definition](ctx, s, pages{query: s.queries.Definitions(), values: variables{"owner": owner}})
		if err != nil {
			return nil, fmt.Errorf("list the metafield definitions: %w", err)
		}
		for _, each := range all {
			if each.owner = owner; each.public() {
				public = append(public, each)
			}
		}
	}
	return public, nil
}

// compareDefinitions finds the metafields whose storefront access has changed, of which nothing else tells.
func (d *delta) compareDefinitions(ctx context.Context) error {
	definitions, err := d.readDefinitions(ctx)
	if err != nil {
		return err
	}
	d.queries.Public = namesOf(definitions)
	before := decodeNames(d.state[statePublic])
	var kept []definition
	for _, each := range definitions {
		if before == nil || before.has(each.owner, each.Namespace, each.Key) {
			kept = append(kept, each)
		} else {
			d.opened = append(d.opened, each)
		}
	}
	// The opened ones join these once their owners are marked.
	still := namesOf(kept)
	d.changes.State[statePublic] = still.encode()

	// With nothing saved, any of the stored metafields may be private by now.
	closed := func(owner shopql.Owner) bool { return before == nil || len(still[owner]) < len(before[owner]) }
	if closed(shopql.OfProduct) || closed(shopql.OfVariant) {
		if err := d.findPrivate(ctx, kindProduct, shopql.OfProduct); err != nil {
			return err
		}
	}
	if closed(shopql.OfCollection) {
		return d.findPrivate(ctx, kindCollection, shopql.OfCollection)
	}
	return nil
}

// findPrivate searches the mirror for the entities that hold a metafield that is no longer public.
func (d *delta) findPrivate(ctx context.Context, kind string, owner shopql.Owner) error {
	keys, err := d.mirror.Keys(ctx, kind)
	if err != nil {
		return err
	}
	for batch := range slices.Chunk(keys, documentsPerRead) {
		ids := make([]string, len(batch))
		for i, key := range batch {
			ids[i] = key.ID
		}
		stored, err := d.storedWithVariants(ctx, d.mirror, ids)
		if err != nil {
			return err
		}
		for _, id := range ids {
			inVariant := func(variant string) bool { return d.holdsPrivate(stored[variant], shopql.OfVariant) }
			if d.holdsPrivate(stored[id], owner) || slices.ContainsFunc(storedRefs(stored[id], "variants"), inVariant) {
				d.removals = append(d.removals, source.Key{Kind: kindPrivate, ID: id})
			}
		}
	}
	return nil
}

func (d *delta) holdsPrivate(document []byte, owner shopql.Owner) bool {
	return slices.ContainsFunc(gjson.GetBytes(document, "metafields").Array(), func(metafield gjson.Result) bool {
		return !publicNames(d.queries.Public).has(owner, metafield.Get("namespace").Str, metafield.Get("key").Str)
	})
}
