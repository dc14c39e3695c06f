package magento

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/udl-go/udl/internal/source"
)

// productsPerStep keeps a step short enough to be repeated after a crash.
const productsPerStep = 1000

// checkpoint is the place of a full sync.
type checkpoint struct {
	StartedAt time.Time `json:"startedAt"`
	After     int       `json:"after"`
	Done      int       `json:"done"`
	Total     int       `json:"total"`
	// Newest is the latest updated_at so far.
	Newest   string    `json:"newest"`
	PolledAt time.Time `json:"polledAt"`
}

// fullStep is one step of a full sync.
type fullStep struct {
	*Source
	run   source.Run
	state *ledger
	shop  layout
	at    checkpoint
}

// Full reads the shop's structure, then every product in the order of their
// ids, and at last confirms by id that those it did not meet are gone.
func (s *Source) Full(ctx context.Context, run source.Run) (source.Step, error) {
	f := &fullStep{Source: s, run: run, state: newLedger(run)}
	var err error
	if saved := run.Checkpoint(); saved == nil {
		err = f.begin(ctx)
	} else if err = json.Unmarshal(saved, &f.at); err != nil {
		err = fmt.Errorf("decode the checkpoint: %w", err)
	}
	if err == nil {
		f.shop, err = load[layout](ctx, f.state, stateLayout)
	}
	if err != nil {
		return source.Step{}, err
	}
	f.Source = s.through(f.shop)
	if f.at.Total == 0 {
		if f.at.Total, err = f.client.countProducts(ctx); err != nil {
			return source.Step{}, err
		}
	}
	if f.pollIsDue() {
		return f.pollStep(ctx)
	}

	walked, err := f.walk(ctx)
	if err != nil {
		return source.Step{}, err
	}
	step := source.Step{Done: f.at.After == lastID, Checkpoint: f.state.encode(f.at)}
	if !step.Done {
		f.state.save(prefixWalked+strconv.Itoa(f.at.After), walkedPart{Run: run.ID(), Products: walked})
	} else if err := f.end(ctx, walked); err != nil {
		return source.Step{}, err
	}
	step.Changes, err = f.state.finish(ctx, source.Changes{})
	return step, err
}

// pollIsDue keeps changes arriving while a long sync holds the source. The first step
// always polls, so that later polls compare stock with what it was before any product was read.
func (f *fullStep) pollIsDue() bool {
	return f.at.PolledAt.IsZero() || f.config.Poll > 0 && f.client.ShopTime().Sub(f.at.PolledAt).Abs() > f.config.Poll+stampGrain
}

func (f *fullStep) pollStep(ctx context.Context) (source.Step, error) {
	marks, err := f.poll(ctx, f.state)
	if err != nil {
		return source.Step{}, err
	}
	f.at.PolledAt = f.client.ShopTime()
	step := source.Step{Checkpoint: f.state.encode(f.at)}
	step.Changes, err = f.state.finish(ctx, source.Changes{Marks: marks})
	return step, err
}

// walkedPart holds the ids that one step met.
type walkedPart struct {
	Run      string `json:"run"`
	Products []int  `json:"products"`
}

func (f *fullStep) begin(ctx context.Context) error {
	f.run.Progress(ctx, "reading stores, attributes and categories", 0, 0)
	err := f.run.Refresh(ctx, []source.Key{shopKey(partStores), shopKey(partAttributes), shopKey(partCategories)})
	f.at.StartedAt = f.client.ShopTime()
	return err
}

// walk lists one page at a time, and imports it before it lists another. A listing costs the shop
// as much as the whole products do, so a step that stops for a poll must not leave one unused.
func (f *fullStep) walk(ctx context.Context) ([]int, error) {
	var walked []int
	for f.at.After != lastID && len(walked) < productsPerStep && (len(walked) == 0 || !f.pollIsDue()) {
		heads, next, err := f.client.walkProducts(ctx, f.at.After, idsPerRequest)
		if err != nil {
			return nil, err
		}
		for ids := range slices.Chunk(rowIDs(heads), idsPerRequest) {
			f.run.Progress(ctx, "importing products", int64(f.at.Done), int64(max(f.at.Total, f.at.Done)))
			if err := f.run.Refresh(ctx, idKeys(kindProduct, ids)); err != nil {
				return nil, err
			}
			f.at.Done += len(ids)
		}
		walked = append(walked, rowIDs(heads)...)
		f.at.After, f.at.Newest = next, max(f.at.Newest, newest(heads))
	}
	return walked, nil
}

func (f *fullStep) end(ctx context.Context, walked []int) error {
	f.run.Progress(ctx, "confirming deletions", int64(f.at.Done), int64(f.at.Done))
	parts, err := loadAll[walkedPart](ctx, f.state, prefixWalked)
	if err != nil {
		return err
	}
	for name, part := range parts {
		if f.state.remove(prefixWalked + name); part.Run == f.run.ID() {
			walked = append(walked, part.Products...)
		}
	}
	missing, err := knownExcept(ctx, f.state, walked)
	if err != nil {
		return err
	}
	identity, err := load[string](ctx, f.state, stateIdentity)
	if err != nil {
		return err
	}

	kind := kindProduct
	if identity != f.config.BaseURL {
		// This is the first sync of this shop, so what is missing belonged to another.
		kind = kindDeleted
		f.state.save(stateIdentity, f.config.BaseURL)
		start := nextWatermark("", f.at.Newest, f.at.StartedAt)
		f.state.save(stateWatermarks, watermarks{Products: start, Categories: start})
		f.state.save(stateSweep, sweep{Days: f.shop.days(f.at.StartedAt)})
	}
	if len(missing) == 0 {
		f.state.resolve(subjectDeletions)
	}
	return f.run.Refresh(ctx, idKeys(kind, missing))
}
