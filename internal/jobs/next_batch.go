package jobs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/source"
)

// While sweep and stock keys wait for the upstream's budget, more urgent keys are looked for this often.
const budgetCheck = 200 * time.Millisecond

// nextBatch returns due keys of one rank, or else how long to wait for some. Keys
// that have failed go in smaller batches each time, so that one bad key ends up alone.
func (e *Engine) nextBatch(ctx context.Context, tx pgx.Tx, src *managed) ([]dbgen.DueKeysRow, time.Duration, error) {
	queries := dbgen.New(tx)
	debounces, err := queries.DebouncesLeft(ctx, dbgen.DebouncesLeftParams{
		Source: src.info.Name, DebounceSeconds: e.config.Debounce.Seconds(), MaxWaitSeconds: e.config.MaxWait.Seconds(),
	})
	if err != nil {
		return nil, 0, fmt.Errorf("read the debounce: %w", err)
	}
	wanted := dbgen.DueKeysParams{Source: src.info.Name, Debouncing: []bool{}, BatchSize: int32(max(src.info.BatchSize, src.info.StockBatchSize))}
	var wait time.Duration
	for _, debounce := range debounces {
		if left := time.Duration(debounce.Seconds * float64(time.Second)); left > 0 {
			wanted.Debouncing, wait = append(wanted.Debouncing, debounce.Stock), min(left, cmp.Or(wait, left))
		}
	}
	due, err := queries.DueKeys(ctx, wanted)
	if err != nil {
		return nil, 0, fmt.Errorf("read pending keys: %w", err)
	}
	if len(due) == 0 {
		return nil, wait, nil
	}
	first, size := due[0], src.info.BatchSize
	if paced, ok := src.puller.(source.Paced); ok && (first.Sweep || first.Stock) && !isPostponed(first) && paced.SpareIn() > 0 {
		return nil, min(budgetCheck, cmp.Or(wait, budgetCheck)), nil
	}
	if first.Stock {
		size = src.info.StockBatchSize
	} else if isPostponed(first) {
		size = int(wanted.BatchSize)
	}
	due = slices.DeleteFunc(due, func(key dbgen.DueKeysRow) bool {
		return key.Kind == "" || key.Sweep != first.Sweep || key.Stock != first.Stock || key.Failures != first.Failures ||
			isPostponed(key) != isPostponed(first)
	})
	size = max(1, size>>(2*first.Failures))
	return due[:min(size, len(due))], wait, nil
}

// rearrangeKeys does what must precede the choice of a batch, and reports whether it changed anything.
func (e *Engine) rearrangeKeys(ctx context.Context, tx pgx.Tx, src *managed) (bool, error) {
	if parsed, err := src.parseTypedKeys(ctx, tx); err != nil || parsed || src.info.StockBacklog+src.info.EditBacklog == 0 {
		return parsed, err
	}
	covered, err := dbgen.New(tx).CoverBacklog(ctx, dbgen.CoverBacklogParams{
		Source: src.info.Name, StockBacklog: int32(src.info.StockBacklog), EditBacklog: int32(src.info.EditBacklog),
	})
	if err != nil {
		return false, fmt.Errorf("measure the backlog: %w", err)
	}
	if covered {
		src.log.Info("a full sync takes the place of a large backlog of look-ups")
	}
	return covered, nil
}

// parseTypedKeys turns what operators gave udl_refresh into keys.
func (m *managed) parseTypedKeys(ctx context.Context, tx pgx.Tx) (found bool, err error) {
	typed, err := dbgen.New(tx).TakeTypedKeys(ctx, m.info.Name)
	if err != nil {
		return false, fmt.Errorf("read requested refreshes: %w", err)
	}
	var hints []source.Hint
	var from origin
	var problems error
	for _, request := range typed {
		if key, err := m.puller.ParseKey(request.Key); err != nil {
			problems = errors.Join(problems, fmt.Errorf("udl_refresh: %w", err))
		} else {
			hints, from = append(hints, source.Hint{Key: key}), from.including(request.Cause)
		}
	}
	if err := markPending(ctx, tx, m.info.Name, hints, from); err != nil {
		return false, err
	}
	return len(typed) > 0, m.report(ctx, tx, problems)
}
