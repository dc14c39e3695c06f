package shopify

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"time"

	"github.com/udl-go/udl/internal/shopify/api"
	"github.com/udl-go/udl/internal/shopify/shopql"
	"github.com/udl-go/udl/internal/source"
)

// quietFailures is how many exports may fail in a run before that is reported as an error.
const quietFailures = 3

// export is one bulk query of a full sync.
type export struct {
	Kind   shopql.Export `json:"kind"`
	Range  idRange       `json:"range"`
	Serial int           `json:"serial"`
	// Operation is empty until the export has been started.
	Operation string `json:"operation,omitempty"`
	// Damaged means that one download of the file has gone wrong.
	Damaged bool `json:"damaged,omitempty"`

	// latest holds a signed address, so it is never saved.
	latest operation
}

type operation struct {
	ID, Status, ErrorCode, URL, Query string
	CreatedAt                         time.Time
	ObjectCount                       int64 `json:",string"`
}

func (o operation) active() bool    { return o.Status == "CREATED" || o.Status == "RUNNING" }
func (o operation) completed() bool { return o.Status == "COMPLETED" }

type mutationResult struct {
	Result struct {
		BulkOperation *operation
		UserErrors    []struct{ Code, Message string }
	}
}

const allowBulkAdvice = `an app made in a Partner account also needs "Allow bulk queries" under API access requests, ` +
	"which lapses after 31 days without one"

var errSlotsFull = errors.New("all of the app's bulk operation slots are in use")

// exporter moves the exports of one run towards completion.
type exporter struct {
	session
	run   source.Run
	place *checkpoint
}

// advance polls, replaces and starts exports, and reports whether all are complete.
func (e *exporter) advance(ctx context.Context) (bool, error) {
	for _, each := range slices.Clone(e.place.Exports) {
		if each.Operation == "" {
			continue
		}
		var err error
		if each.latest, err = e.pollExport(ctx, each.Operation); err != nil {
			return false, err
		}
		if err := e.react(ctx, each); err != nil {
			return false, err
		}
	}
	phase := "exporting"
	if err := e.startWaiting(ctx); errors.Is(err, errSlotsFull) {
		phase = "waiting for a free bulk operation slot"
	} else if err != nil {
		return false, err
	}
	e.run.Progress(ctx, phase, e.lines(), 0)
	return !slices.ContainsFunc(e.place.Exports, func(each *export) bool { return !each.latest.completed() }), nil
}

func (e *exporter) lines() (total int64) {
	for _, each := range e.place.Exports {
		total += each.latest.ObjectCount
	}
	return total
}

// react deals with an export that ended without a result. A partial file is
// never used, since what it lacks would look deleted.
func (e *exporter) react(ctx context.Context, each *export) error {
	switch latest := each.latest; {
	case latest.active() || latest.completed():
		return nil
	case latest.ErrorCode == "TIMEOUT":
		return e.split(ctx, each)
	case latest.ErrorCode == "ACCESS_DENIED":
		e.place.Exports = nil
		return fmt.Errorf("the export of %s was denied; check the app's access scopes with `udl check`; %s", each.Kind, allowBulkAdvice)
	default:
		return e.startAgain(each, fmt.Errorf("the export of %s ended as %s and is started again",
			each.Kind, strings.TrimSpace(latest.Status+" "+latest.ErrorCode)))
	}
}

// startAgain replaces an export. It returns the cause once failures have become a pattern.
func (e *exporter) startAgain(failed *export, cause error) error {
	e.replace(failed, failed.Range)
	return e.countFailure(cause)
}

func (e *exporter) countFailure(cause error) error {
	e.place.Failures++
	if e.place.Failures > quietFailures {
		return cause
	}
	return nil
}

func (e *exporter) replace(old *export, ranges ...idRange) {
	e.place.Exports = slices.DeleteFunc(e.place.Exports, func(each *export) bool { return each == old })
	for _, span := range ranges {
		e.place.add(old.Kind, span)
	}
	e.place.Wait = 0
}

// retryDownload fetches a file a second time before it pays for a new export.
func (e *exporter) retryDownload(damaged *damagedExportError) error {
	if damaged.export.Damaged || damaged.expired() {
		return e.startAgain(damaged.export, damaged)
	}
	damaged.export.Damaged = true
	return nil
}

// ownPrefix begins the text of every bulk query of this installation. Shopify
// keeps the text, and has no other way to tell whose an operation is.
func (e *exporter) ownPrefix() string { return "query udl_" + plainWord(e.run.Installation()) + "_" }

// text is the same in every attempt at a step, so an export that was started
// just before a crash is found again.
func (e *exporter) text(each *export) (name, query string) {
	selection := e.queries.ExportQuery(each.Kind, each.Range.search())
	name = fmt.Sprintf("%s%s_%d_%08x", e.ownPrefix(), plainWord(e.run.ID()), each.Serial, crc32.ChecksumIEEE([]byte(selection)))
	return name, name + " " + selection
}

func plainWord(text string) string { return strings.ReplaceAll(text, "-", "") }

func (e *exporter) startWaiting(ctx context.Context) error {
	if !slices.ContainsFunc(e.place.Exports, func(each *export) bool { return each.Operation == "" }) {
		return nil
	}
	if err := e.adoptOrCancel(ctx); err != nil {
		return err
	}
	for _, each := range e.place.Exports {
		if each.Operation != "" {
			continue
		}
		_, query := e.text(each)
		started, err := e.startExport(ctx, query)
		if err != nil {
			return fmt.Errorf("start the export of %s: %w", each.Kind, err)
		}
		each.Operation = started.ID
	}
	return nil
}

// adoptOrCancel takes over this run's exports that no checkpoint recorded, and
// cancels those that earlier runs left behind. Other programs' are left alone.
func (e *exporter) adoptOrCancel(ctx context.Context) error {
	var data struct{ BulkOperations connection[operation] }
	if err := e.do(ctx, e.queries.RecentExports(), nil, &data); err != nil {
		return fmt.Errorf("list the running exports: %w", err)
	}
	for _, recent := range data.BulkOperations.Nodes {
		index := slices.IndexFunc(e.place.Exports, func(each *export) bool {
			name, _ := e.text(each)
			return each.Operation == recent.ID || each.Operation == "" && strings.HasPrefix(recent.Query, name)
		})
		if index >= 0 {
			e.place.Exports[index].Operation = recent.ID
		} else if recent.active() && strings.HasPrefix(recent.Query, e.ownPrefix()) {
			if err := e.cancelExport(ctx, recent.ID); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s session) startExport(ctx context.Context, query string) (operation, error) {
	var data mutationResult
	if err := s.do(ctx, s.queries.StartExport(), variables{"query": query}, &data); api.HasCode(err, api.CodeAccessDenied) {
		return operation{}, fmt.Errorf("%w; %s", err, allowBulkAdvice)
	} else if err != nil {
		return operation{}, err
	}
	switch refusals := data.Result.UserErrors; {
	case len(refusals) > 0 && refusals[0].Code == "OPERATION_IN_PROGRESS":
		return operation{}, errSlotsFull
	case len(refusals) > 0:
		return operation{}, fmt.Errorf("refused by Shopify: %s; %s", refusals[0].Message, allowBulkAdvice)
	case data.Result.BulkOperation == nil:
		return operation{}, errors.New("the reply names no operation")
	}
	return *data.Result.BulkOperation, nil
}

func (s session) pollExport(ctx context.Context, id string) (operation, error) {
	data := struct{ BulkOperation operation }{operation{Status: "UNKNOWN"}}
	if err := s.do(ctx, s.queries.PollExport(), variables{"id": id}, &data); err != nil {
		return operation{}, fmt.Errorf("poll an export: %w", err)
	}
	return data.BulkOperation, nil
}

// cancelExport ignores a refusal, which means that the operation has ended anyway.
func (s session) cancelExport(ctx context.Context, id string) error {
	if err := s.do(ctx, s.queries.CancelExport(), variables{"id": id}, &mutationResult{}); err != nil {
		return fmt.Errorf("cancel an export: %w", err)
	}
	return nil
}
