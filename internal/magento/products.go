package magento

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
)

const (
	headFields = "items[id,updated_at],total_count"
	lastID     = math.MaxUint32
	// Past this many crashes in one walk, the shop is at fault and not its products.
	maxCrashes = 50
)

// blamesProduct reports whether a listing failed on one of its products: the
// shop crashed, yet can list none.
func (c *client) blamesProduct(ctx context.Context, scope string, err error) bool {
	if !crashed(err) {
		return false
	}
	_, err = c.allRows(ctx, listing{scope: scope, path: productsPath}.where(idIn(0)))
	return err == nil
}

// productSet is the answer about some ids. One in neither map does not exist.
type productSet struct {
	found      map[int]*product
	unreadable map[int]error
}

func newProductSet() productSet {
	return productSet{found: map[int]*product{}, unreadable: map[int]error{}}
}

func (c *client) readProducts(ctx context.Context, scope string, ids []int, into productSet) error {
	return isolation[int]{
		read: func(batch []int) error {
			rows, err := c.allRows(ctx, listing{scope: scope, path: productsPath}.where(idIn(batch...)))
			into.add(rows)
			return err
		},
		blames: func(err error) bool { return c.blamesProduct(ctx, scope, err) },
		faults: into.unreadable,
	}.run(ids, idsPerRequest)
}

func (s productSet) add(rows []row) {
	for _, r := range rows {
		var p product
		switch err := json.Unmarshal(r.body, &p); {
		case err != nil:
			s.unreadable[r.ID] = fmt.Errorf("decode the product: %w", err)
		case p.SKU == "" || p.Status == 0:
			s.unreadable[r.ID] = errors.New("the product has no SKU or no status")
		default:
			s.found[r.ID] = &p
		}
	}
}

type idRange struct{ after, through int }

// walkProducts lists the ids and times of the products that follow an id,
// until it has at least limit. next is where to go on, and lastID at the end.
// A product that crashes the listing is found by halving, and has no time.
func (c *client) walkProducts(ctx context.Context, after, limit int, filters ...filter) (heads []row, next int, err error) {
	all := listing{scope: adminScope, path: productsPath, fields: headFields, filters: filters}
	crashes := 0
	// The lowest range is on top.
	stack := []idRange{{after, lastID}}
	for len(stack) > 0 && len(heads) < limit {
		span := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		rows, more, err := c.pageAfter(ctx, all.where(filter{"entity_id", "lteq", strconv.Itoa(span.through)}), span.after)
		switch {
		case err == nil:
			heads = append(heads, rows...)
			if more {
				stack = append(stack, idRange{rows[len(rows)-1].ID, span.through})
			}
		case crashes == maxCrashes || !c.blamesProduct(ctx, adminScope, err):
			return nil, 0, err
		case span.through == span.after+1:
			crashes++
			heads = append(heads, row{ID: span.through})
		default:
			middle := span.after + (span.through-span.after)/2
			stack = append(stack, idRange{middle, span.through}, idRange{span.after, middle})
		}
	}
	if len(stack) == 0 {
		return heads, lastID, nil
	}
	return heads, stack[len(stack)-1].after, nil
}

// countProducts asks for a page past the end, which spares the shop building a product.
func (c *client) countProducts(ctx context.Context) (int, error) {
	_, total, err := fetch[row](ctx, c, listing{scope: adminScope, path: productsPath, fields: "total_count", size: 1, page: math.MaxInt32})
	return total, err
}

// findSKU uses eq, since `in` splits on commas and a slash in a path breaks signatures.
func (c *client) findSKU(ctx context.Context, sku string) ([]row, error) {
	return c.allRows(ctx, listing{scope: adminScope, path: productsPath, fields: headFields}.where(filter{"sku", "eq", sku}))
}

func rowIDs(rows []row) []int {
	ids := make([]int, len(rows))
	for i, r := range rows {
		ids[i] = r.ID
	}
	return ids
}
