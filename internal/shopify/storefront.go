package shopify

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/udl-go/udl/internal/shopify/shopql"
	"github.com/udl-go/udl/internal/source"
)

const (
	storefrontCap  = 25_000
	storefrontPage = 50
)

// fullByPaging is the full sync of Storefront mode. It takes one step, since
// there is no export to wait for.
func (c *Connector) fullByPaging(ctx context.Context, run source.Run) (source.Step, error) {
	opened, err := c.open(ctx)
	if err != nil {
		return source.Step{}, err
	}
	out := newHandover(opened, run)
	queries := shopql.Storefront{Dialect: opened.queries.Dialect}
	products := pages{query: queries.Products(), values: variables{"search": ""}, size: storefrontPage}
	err = putPages(ctx, out, "products", products, func(read *product) (string, error) {
		if err := opened.completeProduct(ctx, read); err != nil {
			return read.ID, err
		}
		return read.ID, out.product(read)
	})
	if err != nil {
		return source.Step{}, err
	}
	collections := pages{query: queries.Collections(), size: storefrontPage}
	err = putPages(ctx, out, "collections", collections, func(read *collection) (string, error) {
		if err := read.Products.complete(ctx, opened, queries.CollectionMembers, read.ID); err != nil {
			return read.ID, err
		}
		return read.ID, out.collection(read)
	})
	if err != nil {
		return source.Step{}, err
	}
	changes, err := out.finish(ctx, opened.shopTime)
	changes.Warnings = opened.warnings()
	return source.Step{Done: err == nil, Changes: changes}, err
}

// putPages puts every entry of a list. One that fails is left to a look-up, which says why.
func putPages[T any](ctx context.Context, out *handover, name string, list pages, put func(*T) (gid string, err error)) error {
	count := 0
	err := eachPage(ctx, out.session, list, func(page connection[T]) error {
		for i := range page.Nodes {
			if gid, err := put(&page.Nodes[i]); err != nil {
				out.sweep(keyOf(gid))
			}
		}
		count += len(page.Nodes)
		out.run.Progress(ctx, "reading "+name, int64(count), 0)
		return out.flushIfFull(ctx)
	})
	if err != nil {
		return fmt.Errorf("list the %s: %w", name, out.explainCap(err, count))
	}
	return nil
}

// explainCap names the cause when a page past the Storefront API's last is refused.
func (c *Connector) explainCap(err error, listed int) error {
	// The refusal has no error code of its own.
	if c.storefront() && concernsContent(err) && (listed > storefrontCap-shopql.MaxPage || strings.Contains(err.Error(), "pagination")) {
		return errors.New("the Storefront API lists at most 25,000 and this shop has more; use Admin credentials, which have no such limit")
	}
	return err
}

// unlistedKey is the key for something stored that a listing did not return.
func (c *Connector) unlistedKey(gid string) source.Key {
	key := keyOf(gid)
	if c.storefront() && key.Kind == kindProduct {
		key.Kind = kindDelisted
	}
	return key
}

// dropUnlisted keeps unlisted products out of Storefront mode. That API returns
// them by id and has no status, so a product that is new to the mirror, or that a
// sweep missed, must also turn up in a listing.
func (l *lookup) dropUnlisted(ctx context.Context, read answers[product]) error {
	stored, err := l.documents(ctx, slices.Collect(maps.Keys(read.found)))
	if err != nil {
		return err
	}
	listed := map[string]bool{}
	for id, found := range read.found {
		if listed[id] || stored[id] != nil && !l.asked[kindDelisted][id] {
			continue
		}
		search := fmt.Sprintf("updated_at:>='%s' AND updated_at:<'%s'", timestamp(found.UpdatedAt), timestamp(found.UpdatedAt.Add(time.Second)))
		peers, err := collect[stamped](ctx, l.session, pages{query: l.queries.ChangedProducts(), values: variables{"search": search}})
		if err != nil {
			return err
		}
		for _, peer := range peers {
			listed[peer.ID] = true
		}
		if !listed[id] {
			delete(read.found, id)
		}
	}
	return nil
}
