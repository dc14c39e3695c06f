package magento

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/udl-go/udl/internal/source"
)

// Values that look-ups write. The source's lock makes them safe to update.
const (
	stateStamp      = "stamp"
	stateLayout     = "layout"
	stateAttributes = "attributes"
	stateCategories = "categories"
	stateCount      = "count"
	stateExport     = "export"
	prefixProduct   = "product/"
	// By a child's id, its configurables; by a part's SKU, its bundles and groups.
	prefixParents = "parents/"
	prefixBundles = "bundles/"
	// The products with a SKU, in a slot of the sweeps, and with a special price that starts or ends on a day.
	prefixSKU      = "sku/"
	prefixTurns    = "turns/"
	prefixSpecials = "specials/"
)

// Values that syncs write. Look-ups only add to the last two.
const (
	stateIdentity   = "identity"
	stateWatermarks = "watermarks"
	stateSweep      = "sweep"
	prefixSurvey    = "survey/"
	prefixWalked    = "walked/"
	prefixRecent    = "recent/"
	prefixProblem   = "problem/"
)

// ledger is the source's private state as JSON values, with the writes that
// are yet to commit laid over it.
type ledger struct {
	mirror source.Mirror
	writes map[string]string
	// stored holds the values that were loaded by name, which need not be written again.
	stored map[string]string
	// problems holds the warnings to raise, and empty ones to withdraw.
	problems map[string]string
	err      error
}

func newLedger(mirror source.Mirror) *ledger {
	return &ledger{mirror: mirror, writes: map[string]string{}, stored: map[string]string{}, problems: map[string]string{}}
}

func (l *ledger) save(name string, value any) {
	l.writes[name] = string(l.encode(value))
}

// encode keeps a failure for finish to return.
func (l *ledger) encode(value any) json.RawMessage {
	encoded, err := json.Marshal(value)
	l.err = errors.Join(l.err, err)
	return encoded
}

func (l *ledger) remove(name string) { l.writes[name] = "" }

func (l *ledger) report(subject, problem string) { l.problems[subject] = problem }

func (l *ledger) resolve(subject string) { l.problems[subject] = "" }

// load returns the zero value for a name that was never saved.
func load[T any](ctx context.Context, l *ledger, name string) (T, error) {
	values, err := loadNamed[T](ctx, l, "", []string{name})
	return values[name], err
}

func loadNamed[T any](ctx context.Context, l *ledger, prefix string, names []string) (map[string]T, error) {
	full := make([]string, len(names))
	for i, name := range names {
		full[i] = prefix + name
	}
	stored, err := l.mirror.Values(ctx, full)
	if err != nil {
		return nil, err
	}
	maps.Copy(l.stored, stored)
	current := make(map[string]string, len(full))
	for _, name := range full {
		value, written := l.writes[name]
		if !written {
			value = stored[name]
		}
		current[name] = value
	}
	return decodeValues[T](prefix, current)
}

func loadByID[T any](ctx context.Context, l *ledger, prefix string, ids []int) (map[int]T, error) {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = strconv.Itoa(id)
	}
	return byID(loadNamed[T](ctx, l, prefix, names))
}

// loadAll returns the committed values under a prefix, by the rest of their names.
func loadAll[T any](ctx context.Context, l *ledger, prefix string) (map[string]T, error) {
	stored, err := l.mirror.State(ctx, prefix)
	if err != nil {
		return nil, err
	}
	return decodeValues[T](prefix, stored)
}

func decodeValues[T any](prefix string, stored map[string]string) (map[string]T, error) {
	values := make(map[string]T, len(stored))
	for name, encoded := range stored {
		if encoded == "" {
			continue
		}
		var value T
		if err := json.Unmarshal([]byte(encoded), &value); err != nil {
			return nil, fmt.Errorf("decode the saved value %q: %w", name, err)
		}
		values[strings.TrimPrefix(name, prefix)] = value
	}
	return values, nil
}

func byID[T any](named map[string]T, err error) (map[int]T, error) {
	if err != nil {
		return nil, err
	}
	values := make(map[int]T, len(named))
	for name, value := range named {
		id, err := parseID(name)
		if err != nil {
			return nil, err
		}
		values[id] = value
	}
	return values, nil
}

const maxWarnings = 20

// finish adds the writes and the standing warnings to changes.
func (l *ledger) finish(ctx context.Context, changes source.Changes) (source.Changes, error) {
	standing, err := loadAll[string](ctx, l, prefixProblem)
	if err != nil {
		return source.Changes{}, err
	}
	for subject, problem := range l.problems {
		switch problem {
		case standing[subject]:
		case "":
			delete(standing, subject)
			l.remove(prefixProblem + subject)
		default:
			standing[subject] = problem
			l.save(prefixProblem+subject, problem)
		}
	}
	changes.Warnings = []string{}
	for _, subject := range slices.Sorted(maps.Keys(standing)) {
		if len(changes.Warnings) == maxWarnings {
			changes.Warnings = append(changes.Warnings, fmt.Sprintf("and %d more products", len(standing)-maxWarnings))
			break
		}
		changes.Warnings = append(changes.Warnings, standing[subject])
	}
	maps.DeleteFunc(l.writes, func(name, value string) bool { return value != "" && value == l.stored[name] })
	changes.State = l.writes
	return changes, l.err
}

// Subjects of warnings. They sort before those about one product.
const (
	subjectCategories = "categories"
	subjectDeletions  = "deletions"
	subjectPrices     = "graphql"
	subjectPoll       = "poll"
)

func productSubject(id int) string { return "product " + strconv.Itoa(id) }

func sortedIDs[T any](values map[int]T) []int { return slices.Sorted(maps.Keys(values)) }

func distinct[T int | string](values []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(values)))
}

func setOf[T comparable](members []T) map[T]bool {
	set := make(map[T]bool, len(members))
	for _, member := range members {
		set[member] = true
	}
	return set
}
