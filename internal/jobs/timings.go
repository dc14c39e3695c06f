package jobs

import (
	"context"
	"fmt"
	"time"

	"github.com/udl-go/udl/internal/dbgen"
)

const (
	webhookTiming = "webhook"
	// timingSteps is how many parts a span is summed up in, unless they would be shorter than a minute.
	timingSteps = 60
)

// Timings are the measurements of a span of time. A step in which nothing ended has none.
type Timings struct {
	From        time.Time `json:"from"`
	Until       time.Time `json:"until"`
	StepSeconds float64   `json:"stepSeconds"`
	Timings     []Timing  `json:"timings"`
}

// Timing sums up the work of one source and kind that ended in the step that begins at At.
type Timing struct {
	Source string `json:"source"`
	// Kind is webhook, delta or full.
	Kind           string    `json:"kind"`
	At             time.Time `json:"at"`
	Count          int64     `json:"count"`
	MeanSeconds    float64   `json:"meanSeconds"`
	SlowestSeconds float64   `json:"slowestSeconds"`
}

// ReadTimings returns what every instance has measured in the last span.
func ReadTimings(ctx context.Context, db dbgen.DBTX, span time.Duration) (Timings, error) {
	until, step := time.Now(), max((span/timingSteps).Truncate(time.Minute), time.Minute)
	from := until.Add(-span)
	rows, err := dbgen.New(db).Timings(ctx, dbgen.TimingsParams{StepMinutes: int32(step.Minutes()), Since: from})
	if err != nil {
		return Timings{}, fmt.Errorf("read the timings: %w", err)
	}
	timings := make([]Timing, len(rows))
	for i, row := range rows {
		timings[i] = Timing(row)
	}
	return Timings{From: from, Until: until, StepSeconds: step.Seconds(), Timings: timings}, nil
}

// recordTimings follows the commit of the work that it measures, so a failure here is only logged.
func (e *Engine) recordTimings(ctx context.Context, src *managed, kind string, seconds ...float64) {
	if len(seconds) == 0 {
		return
	}
	err := dbgen.New(e.config.Pool).RecordTimings(ctx, dbgen.RecordTimingsParams{Source: src.info.Name, Kind: kind, Seconds: seconds})
	if err != nil && ctx.Err() == nil {
		src.log.Warn("could not record a timing", "kind", kind, "error", err)
	}
}
