package jobs

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/source"
)

// recheckAfter gives the waits before a webhook's key is read again, since reads can lag the webhook.
func recheckAfter() []time.Duration {
	return []time.Duration{2 * time.Second, 10 * time.Second, time.Minute}
}

// settle clears the keys that are done, and schedules the rest.
func (m *managed) settle(ctx context.Context, tx pgx.Tx, batch []dbgen.DueKeysRow, changes source.Changes, result applied) error {
	updatedAt := make(map[source.Key]time.Time, len(changes.Entities))
	for _, entity := range changes.Entities {
		updatedAt[entity.Key] = entity.UpdatedAt
	}
	markedAgain := make(map[source.Key]bool, len(changes.Marks))
	for _, hint := range changes.Marks {
		markedAgain[hint.Key] = true
	}
	params := dbgen.SettleKeysParams{Source: m.info.Name}
	var failures []error
	for _, pending := range batch {
		key := keyOf(pending)
		problem := ""
		if err := changes.Failed[key]; err != nil {
			problem = storableText(err.Error())
			failures = append(failures, err)
		}
		settled := slices.Contains(changes.Settled, key)
		if alias, ok := changes.Aliases[key]; ok {
			key = alias
		}
		params.Kinds = append(params.Kinds, pending.Kind)
		params.Keys = append(params.Keys, pending.Key)
		params.Marks = append(params.Marks, pending.Mark)
		params.Errors = append(params.Errors, problem)
		recheck := recheckIn(pending, settled || result.entities[key], updatedAt[key])
		params.RecheckSeconds = append(params.RecheckSeconds, recheck.Seconds())
		// A delta's key is read again only when the read is known to be old. A webhook's may just be a precaution.
		knownToLag := recheck > 0 && !pending.Webhook
		params.Unfinished = append(params.Unfinished, problem != "" || knownToLag || markedAgain[keyOf(pending)])
	}
	if len(failures) > 0 {
		m.log.Warn("look-up failed; it will be retried", "keys", len(failures), "error", failures[0])
	}
	if err := dbgen.New(tx).SettleKeys(ctx, params); err != nil {
		return fmt.Errorf("settle pending keys: %w", err)
	}
	return nil
}

// recheckIn returns zero if the read can be trusted to include the hinted change.
func recheckIn(pending dbgen.DueKeysRow, changed bool, updatedAt time.Time) time.Duration {
	waits := recheckAfter()
	older := pending.HintedAt != nil && !updatedAt.IsZero() && updatedAt.Before(pending.HintedAt.Truncate(time.Second))
	lagged := older || pending.Webhook && !changed
	if !lagged || int(pending.Rechecks) >= len(waits) {
		return 0
	}
	return waits[pending.Rechecks]
}
