package shopsim

import (
	"cmp"
	"time"

	"github.com/udl-go/udl/internal/sim/shopsim/executor"
)

// Budget is the Admin API's allowance of cost points.
type Budget struct {
	// Maximum and RestoreRate, in points a second, each default to a million.
	Maximum, RestoreRate int
	// MaxQueryCost defaults to Shopify's 1,000.
	MaxQueryCost int
}

// StandardBudget is the allowance of Shopify's Standard plan.
func StandardBudget() Budget { return Budget{Maximum: 2000, RestoreRate: 100} }

// SetBudget replaces the throttle with a full one.
func (s *Shop) SetBudget(budget Budget) {
	s.locked(func() { s.throttle = newThrottle(budget) })
}

// DrainBudget spends every point, as another process of the same app might.
func (s *Shop) DrainBudget() {
	s.locked(func() { s.throttle.available, s.throttle.refilledAt = 0, time.Now() })
}

// throttle refills in real time, since that is how its clients wait.
type throttle struct {
	Budget
	available  float64
	refilledAt time.Time
}

func newThrottle(budget Budget) throttle {
	budget.Maximum = cmp.Or(budget.Maximum, 1_000_000)
	budget.RestoreRate = cmp.Or(budget.RestoreRate, 1_000_000)
	budget.MaxQueryCost = cmp.Or(budget.MaxQueryCost, 1000)
	return throttle{Budget: budget, available: float64(budget.Maximum), refilledAt: time.Now()}
}

// refusal returns nil when a query of that cost may run now.
func (t *throttle) refusal(cost int) *executor.Error {
	now := time.Now()
	t.available = min(float64(t.Maximum), t.available+now.Sub(t.refilledAt).Seconds()*float64(t.RestoreRate))
	t.refilledAt = now
	if limit := min(t.MaxQueryCost, t.Maximum); cost > limit {
		problem := executor.Errorf("MAX_COST_EXCEEDED",
			"Query cost is %d, which exceeds the single query max cost limit (%d).", cost, limit)
		problem.Extensions["cost"], problem.Extensions["maxCost"] = cost, limit
		return problem
	}
	if float64(cost) > t.available {
		return executor.Errorf("THROTTLED", "Throttled")
	}
	return nil
}

// report is extensions.cost. The actual cost is nil for a query that did not run.
func (t *throttle) report(requested int, actual any) record {
	return record{
		"requestedQueryCost": requested,
		"actualQueryCost":    actual,
		"throttleStatus": record{
			"maximumAvailable":   withFraction(t.Maximum),
			"currentlyAvailable": int(t.available),
			"restoreRate":        withFraction(t.RestoreRate),
		},
	}
}
