package shopify

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/udl-go/udl/internal/shopify/shopql"
	"github.com/udl-go/udl/internal/source"
)

// Polls start fast, so that a small shop syncs at once, and slow down.
const (
	firstPollWait = 50 * time.Millisecond
	lastPollWait  = 10 * time.Second
)

// checkpoint is where a full sync stands between two steps.
type checkpoint struct {
	Shop    shop      `json:"shop"`
	Exports []*export `json:"exports"`
	// Serial is the last number given to an export, and never repeats in a run.
	Serial   int           `json:"serial"`
	Wait     time.Duration `json:"wait"`
	Failures int           `json:"failures"`
	Warnings []string      `json:"warnings"`
}

func (p *checkpoint) add(kind shopql.Export, span idRange) {
	p.Serial++
	p.Exports = append(p.Exports, &export{Kind: kind, Range: span, Serial: p.Serial})
}

// Full does the next step of a full sync.
func (c *Connector) Full(ctx context.Context, run source.Run) (source.Step, error) {
	if c.storefront() {
		return c.fullByPaging(ctx, run)
	}
	var place checkpoint
	if saved := run.Checkpoint(); saved != nil {
		if err := json.Unmarshal(saved, &place); err != nil {
			return source.Step{Checkpoint: json.RawMessage(`{}`)}, fmt.Errorf("the sync starts again, as its checkpoint is unreadable: %w", err)
		}
	}
	step, stepErr := c.stepExports(ctx, run, &place)
	if !step.Done {
		place.Wait = min(max(firstPollWait, place.Wait*5/4), lastPollWait)
		step.Wait = place.Wait
	}
	saved, err := json.Marshal(place)
	step.Checkpoint = saved
	return step, errors.Join(stepErr, err)
}

func (c *Connector) stepExports(ctx context.Context, run source.Run, place *checkpoint) (source.Step, error) {
	var step source.Step
	if len(place.Exports) == 0 {
		opened, err := c.open(ctx)
		if err != nil {
			return step, err
		}
		place.Shop = opened.shop
		for _, kind := range opened.exportKinds() {
			place.add(kind, idRange{})
		}
		// Subscribing first means that edits made during the export are heard of.
		place.Warnings = append(opened.warnings(), opened.keepSubscribed(ctx)...)
	}
	step.Changes.Warnings = place.Warnings
	exports := &exporter{session: c.sessionFor(place.Shop), run: run, place: place}
	if ready, err := exports.advance(ctx); err != nil || !ready {
		return step, err
	}

	changes, err := exports.load(ctx)
	if damaged, ok := errors.AsType[*damagedExportError](err); ok && ctx.Err() == nil {
		return step, exports.retryDownload(damaged)
	}
	if err != nil {
		return step, err
	}
	changes.Warnings = place.Warnings
	return source.Step{Done: true, Changes: changes}, nil
}

func (s session) exportKinds() []shopql.Export {
	kinds := []shopql.Export{shopql.ExportVariants, shopql.ExportProducts, shopql.ExportCollections}
	if s.shop.Files {
		kinds = append(kinds, shopql.ExportFiles)
	}
	return kinds
}
