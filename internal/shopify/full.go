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
	// Public holds the metafields that were public before the exports began.
	Public publicNames `json:"public"`
	// Pricing is the digest of what decided prices then.
	Pricing string `json:"pricing"`
	// Serial is the last number given to an export, and never repeats in a run.
	Serial   int           `json:"serial"`
	Wait     time.Duration `json:"wait"`
	Failures int           `json:"failures"`
	Warnings []string      `json:"warnings"`
	// Failed means that the last step did, perhaps because Shop is no longer true.
	Failed bool `json:"failed"`
	// PollAt is when the next delta is due. Each delta clears it, so that the exports get a step in between.
	PollAt time.Time `json:"pollAt,omitzero"`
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
	place.Failed = stepErr != nil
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
	if len(place.Exports) == 0 || place.Failed {
		opened, err := c.open(ctx)
		if err != nil {
			return step, err
		}
		if err := opened.chooseExports(ctx, place); err != nil {
			return step, err
		}
		step.Changes.State = map[string]string{stateDomain: opened.domain}
		if err := opened.withdraw(ctx, run, &step.Changes); err != nil {
			return step, err
		}
	}
	if place.PollAt.IsZero() {
		place.PollAt = time.Now().Add(c.config.Poll)
	} else if c.config.Poll > 0 && time.Now().After(place.PollAt) {
		place.PollAt = time.Time{}
		return c.pollMeanwhile(ctx, run)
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
	changes.State[statePublic], changes.State[statePricing] = place.Public.encode(), place.Pricing
	return source.Step{Done: true, Changes: changes}, nil
}

// chooseExports keeps the exports that there are, unless the shop is now described differently.
func (s session) chooseExports(ctx context.Context, place *checkpoint) error {
	if len(place.Exports) > 0 && fmt.Sprint(s.shop) == fmt.Sprint(place.Shop) {
		return nil
	}
	definitions, err := s.readDefinitions(ctx)
	if err != nil {
		return err
	}
	place.Shop, place.Public, place.Pricing, place.Exports = s.shop, namesOf(definitions), s.survey.pricing, nil
	for _, kind := range s.exportKinds() {
		place.add(kind, idRange{})
	}
	// Subscribing first means that edits made during the export are heard of.
	place.Warnings = append(s.warnings(), s.keepSubscribed(ctx)...)
	return nil
}

// pollMeanwhile keeps the mirror fresh while exports take hours, wait for a
// slot or keep failing. What is too much for a delta is left to them.
func (c *Connector) pollMeanwhile(ctx context.Context, mirror source.Mirror) (source.Step, error) {
	changes, err := c.poll(ctx, mirror, true)
	return source.Step{Changes: source.Changes{Marks: changes.Marks, State: changes.State}}, err
}

func (s session) exportKinds() []shopql.Export {
	kinds := []shopql.Export{shopql.ExportVariants, shopql.ExportProducts, shopql.ExportCollections}
	if s.shop.Files {
		kinds = append(kinds, shopql.ExportFiles)
	}
	return kinds
}
