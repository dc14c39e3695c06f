package catalog

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/model/catalogdoc"
	"github.com/udl-go/udl/internal/store"
)

// Around implements store.Overrides. A shop's products are written with their overrides already on them,
// and a Contentful entry together with the products that it overrides.
func (c *Catalog) Around(ctx context.Context, tx pgx.Tx, draft *store.Draft, write func() ([]string, error)) ([]string, error) {
	switch draft.SourceType {
	case config.TypeShopify:
		if err := overrideDraft(ctx, tx, draft); err != nil {
			return nil, fmt.Errorf("apply the overrides: %w", err)
		}
		return write()
	case config.TypeContentful:
		return writeEntries(ctx, tx, draft, write)
	default:
		return write()
	}
}

// overrideDraft reads the overrides under the numbering lock, as their writers read the shop's nodes. Whichever
// commits second therefore sees the other, and an import never waits for the shop's lock, which is held across upstream reads.
func overrideDraft(ctx context.Context, tx pgx.Tx, draft *store.Draft) error {
	q := dbgen.New(tx)
	if err := q.LockNumbering(ctx); err != nil {
		return err
	}
	if inUse, err := q.OverridesInUse(ctx); err != nil || !inUse {
		return err
	}
	current, err := loadSettings(ctx, q)
	if err != nil {
		return err
	}
	products := set[string]{}
	for _, id := range append(sortedKeys(draft.Rows), draft.Gone...) {
		if product, belongs := productOf(id); belongs {
			products.add(product)
		}
	}
	return newCache(q, current).finishProducts(ctx, draft, products)
}

// writeShopProducts finishes again the stored Shopify products that have the noted keys.
func (p *projection) writeShopProducts(ctx context.Context) error {
	keys := setOf(append(sortedKeys(p.shopKeys), sortedKeys(p.linkKeys)...)...)
	if len(keys) == 0 {
		return nil
	}
	if err := p.q.LockNumbering(ctx); err != nil {
		return err
	}
	found, err := p.productsWith(ctx, keys, func(name string) bool { return name != catalogdoc.Source })
	if err != nil {
		return err
	}
	draft := &store.Draft{Rows: map[string]store.Row{}}
	if err := p.finishProducts(ctx, draft, allOf(found)); err != nil {
		return err
	}
	rows := make([]store.Row, 0, len(draft.Rows))
	for _, id := range sortedKeys(draft.Rows) {
		rows = append(rows, draft.Rows[id])
	}
	if _, err := store.Upsert(ctx, p.tx, rows); err != nil {
		return err
	}
	_, err = store.Delete(ctx, p.tx, draft.Gone)
	return err
}

// writeEntries reaches the products that the changed entries name or named, and those whose entries show a changed asset.
func writeEntries(ctx context.Context, tx pgx.Tx, draft *store.Draft, write func() ([]string, error)) ([]string, error) {
	current, err := lock(ctx, tx)
	if err != nil {
		return nil, err
	}
	space := current.sources[draft.Source]
	if !space.lendsEntries() {
		return write()
	}
	p := newProjection(tx, current)
	before, err := p.q.LinkKeysOfNodes(ctx, append(sortedKeys(draft.Rows), draft.Gone...))
	if err != nil {
		return nil, fmt.Errorf("read the entries' links: %w", err)
	}
	changed, err := write()
	if err != nil || len(changed) == 0 {
		return changed, err
	}
	after, err := p.q.LinkKeysOfNodes(ctx, changed)
	if err != nil {
		return nil, fmt.Errorf("read the entries' links: %w", err)
	}
	links, err := p.q.LinkKeysOfReferrers(ctx, changed)
	if err != nil {
		return nil, fmt.Errorf("read the links of the entries that show them: %w", err)
	}
	changedIDs := setOf(changed...)
	for _, row := range slices.Concat(before, after) {
		if changedIDs.has(row.NodeID) {
			links = append(links, row.Key)
		}
	}
	for _, link := range links {
		if contentType, key, _ := strings.Cut(link, ":"); space.Links[contentType].Field != "" {
			p.linkKeys.add(productKey(key))
		}
	}
	return changed, p.writeOrOweLinked(ctx)
}

func (p *projection) writeOrOweLinked(ctx context.Context) error {
	if len(p.linkKeys) <= p.settings.entitiesPerStep() {
		return p.write(ctx)
	}
	var owed []string
	for key := range p.linkKeys {
		owed = append(owed, owedKeyMark+string(key))
	}
	if err := p.q.OweCatalogEntities(ctx, owed); err != nil {
		return fmt.Errorf("owe the overrides: %w", err)
	}
	return nil
}
