package catalog

import (
	"context"
	"errors"
	"io"
	"iter"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"github.com/udl-go/udl/internal/catalog/message"
	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/store"
)

// Import applies a JSON array or JSON Lines, committing as it reads. The
// Result counts what was committed, with an error too. After a
// *message.BodyError that is every message before the one that it names.
func (c *Catalog) Import(ctx context.Context, sourceName string, kind message.Kind, body io.Reader) (Result, error) {
	return c.ImportFile(ctx, File{Source: sourceName, Kind: kind, Body: body})
}

func (c *Catalog) jsonEntries(ctx context.Context, sourceName string, kind message.Kind, body io.Reader) iter.Seq2[entry, error] {
	return func(yield func(entry, error) bool) {
		index := 0
		for raw, err := range message.Split(ctx, body) {
			if err != nil {
				yield(entry{}, err)
				return
			}
			if !yield(c.decodeEntry(sourceName, kind, index, raw, time.Now()), nil) {
				return
			}
			index++
		}
	}
}

func (c *Catalog) importEntries(ctx context.Context, sourceName string, entries iter.Seq2[entry, error]) (Result, error) {
	total := Result{Rejected: []Rejection{}}
	current, err := loadSettings(ctx, dbgen.New(c.pool))
	if err != nil {
		return total, err
	}
	// One chunk is written while the next is read, so no lock ever waits for the sender.
	writer, writing := errgroup.WithContext(ctx)
	writer.SetLimit(1)
	var owes bool
	var bodyErr error
	for chunk, err := range chunks(entries, current.entitiesPerStep()) {
		if bodyErr = err; err != nil || writing.Err() != nil {
			break
		}
		writer.Go(func() error {
			result, owed, err := c.commit(writing, sourceName, chunk)
			if err == nil {
				total.add(result)
				owes = owes || owed
			}
			return err
		})
	}
	if err := errors.Join(writer.Wait(), ctx.Err()); err != nil {
		return total, err
	}
	if owes {
		if err := c.settle(ctx, c.writeInTurn); err != nil {
			return total, err
		}
	}
	return total, bodyErr
}

// chunks gathers the entries that commit together. Those before an error are yielded first.
func chunks(entries iter.Seq2[entry, error], size int) iter.Seq2[[]entry, error] {
	return func(yield func([]entry, error) bool) {
		var chunk []entry
		var bytes int
		for e, err := range entries {
			if err != nil {
				if len(chunk) == 0 || yield(chunk, nil) {
					yield(nil, err)
				}
				return
			}
			// A table's variants commit with the parent above them, unless there are thousands.
			full := max(len(chunk), bytes/bytesPerNode)
			if full >= size && (e.parentID == "" || full >= 2*size) {
				if !yield(chunk, nil) {
					return
				}
				chunk, bytes = nil, 0
			}
			chunk, bytes = append(chunk, e), bytes+e.bytes
		}
		if len(chunk) > 0 {
			yield(chunk, nil)
		}
	}
}

func (c *Catalog) commit(ctx context.Context, sourceName string, chunk []entry) (result Result, owes bool, err error) {
	err = c.writeInTurn(ctx, func(tx pgx.Tx) error {
		if err := store.LockSource(ctx, tx, sourceName); err != nil {
			return err
		}
		current, err := lock(ctx, tx)
		if err != nil {
			return err
		}
		p := newProjection(tx, current)
		done, err := p.applyEntries(ctx, sourceName, chunk)
		if err != nil {
			return err
		}
		if err := p.saveLayers(ctx, done); err != nil {
			return err
		}
		found, err := review(ctx, p.cache, done.accepted)
		if err != nil {
			return err
		}
		done.result.add(found)
		err = p.write(ctx)
		result, owes = done.result, p.owes
		return err
	})
	return result, owes, err
}
