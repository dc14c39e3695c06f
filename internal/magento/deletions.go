package magento

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/udl-go/udl/internal/source"
)

// A shop that has lost this many products, and more than half, may be mid-import or half restored.
const massLoss = 10

// deleteProducts removes the products that a look-up by id did not find.
func (pl *productLookup) deleteProducts(ctx context.Context, absent []int) error {
	absent = slices.DeleteFunc(absent, func(id int) bool {
		_, known := pl.known[id]
		return !known
	})
	unannounced := func(id int) bool {
		return !slices.ContainsFunc(pl.asked.products[id], func(key source.Key) bool { return key.Kind == kindDeleted })
	}
	if slices.ContainsFunc(absent, unannounced) {
		paused, err := pl.pauseOnMassLoss(ctx)
		if err != nil {
			return err
		}
		if paused {
			absent = slices.DeleteFunc(absent, unannounced)
		}
	}

	for _, id := range absent {
		before := pl.known[id]
		pl.out.withdraw(importProducts, strconv.Itoa(id), "")
		for _, child := range before.Children {
			pl.out.withdraw(importVariants, variantID(id, child), "")
		}
		// Their prices came through this parent.
		pl.mark(before.Children)
		pl.state.remove(prefixProduct + strconv.Itoa(id))
		pl.index.move(id, before, record{})
		pl.editedSKUs = append(pl.editedSKUs, foldSKU(before.SKU))
		pl.grown--
	}
	return nil
}

func (l *lookup) pauseOnMassLoss(ctx context.Context) (paused bool, err error) {
	known, err := load[int](ctx, l.state, stateCount)
	if err != nil || known < massLoss {
		return false, err
	}
	listed, err := l.client.countProducts(ctx)
	if err != nil {
		return false, err
	}
	if lost := known - listed; lost < massLoss || lost <= known/2 {
		l.state.resolve(subjectDeletions)
		return false, nil
	}
	l.state.report(subjectDeletions, fmt.Sprintf("the shop lists %d products where it had %d, so deletions are paused; "+
		"if they are meant to go, run SELECT udl_refresh('%s', '%s')", listed, known, l.config.Name, partDeletions))
	return true, nil
}

// releaseDeletions is the operator's word that what the shop no longer lists may go.
func (l *lookup) releaseDeletions(ctx context.Context, asked request) error {
	if !asked.parts[partDeletions] {
		return nil
	}
	listed, _, err := l.client.walkProducts(ctx, 0, math.MaxInt)
	if err != nil {
		return err
	}
	missing, err := knownExcept(ctx, l.state, rowIDs(listed))
	l.changes.Marks = append(l.changes.Marks, sweepHints(kindDeleted, missing)...)
	l.state.resolve(subjectDeletions)
	return err
}

func knownExcept(ctx context.Context, state *ledger, listed []int) ([]int, error) {
	known, err := byID(loadAll[struct{}](ctx, state, prefixProduct))
	for _, id := range listed {
		delete(known, id)
	}
	return sortedIDs(known), err
}
