package catalog

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/udl-go/udl/internal/catalog/message"
	"github.com/udl-go/udl/internal/dbgen"
)

// ErrIncomplete means that a file does not look like all that its source has, so nothing of it was imported.
var ErrIncomplete = errors.New("the file cannot be taken as complete, and nothing was imported")

// importComplete checks the whole file, imports it, and then removes what it lacks.
func (c *Catalog) importComplete(ctx context.Context, f File, file contents, now time.Time) (Result, error) {
	current, err := loadSettings(ctx, dbgen.New(c.pool))
	if err != nil {
		return Result{}, err
	}
	ids, views := set[string]{}, set[string]{}
	result, err := c.preview(ctx, f.Source, func(yield func(entry, error) bool) {
		for e, err := range f.reporting("comparing", file) {
			// A parent that only its variants name is still wanted.
			ids.add(e.id, e.parentID)
			for _, m := range e.messages {
				views.add(current.sources[f.Source].viewNamed(m.StoreView))
			}
			if !yield(e, err) {
				return
			}
		}
	})
	refusal := Result{Rejected: result.Rejected, MoreRejected: result.MoreRejected}
	if _, broken := errors.AsType[*message.BodyError](err); broken {
		err = &FileError{err}
	}
	switch {
	case err != nil:
		return refusal, err
	case result.Rejections() > 0:
		return refusal, fmt.Errorf("%w: correct what was rejected, or it would be removed", ErrIncomplete)
	case len(views) == 0:
		return refusal, fmt.Errorf("%w: it is empty", ErrIncomplete)
	}
	if views.has(allViews) {
		views = setOf(allViews)
	}
	lacking, stored, err := c.lacking(ctx, f, ids, sortedKeys(views))
	if err != nil {
		return refusal, err
	}
	if 2*len(lacking) > stored {
		return refusal, fmt.Errorf("%w: it would remove %d of the source's %d %s, which is over half; remove them with a `deleted` column or field",
			ErrIncomplete, len(lacking), stored, f.Kind)
	}

	apply := c.preview
	if !f.DryRun {
		apply = c.importEntries
		if result, err = apply(ctx, f.Source, f.reporting("importing", file)); err != nil {
			return result, err
		}
	}
	removed, err := apply(ctx, f.Source, f.reporting("removing", deletions(lacking, sortedKeys(views), now)))
	result.add(Result{Removed: removed.Applied, Stale: removed.Stale, Changes: removed.Changes, MoreChanges: removed.MoreChanges})
	return result, err
}

// lacking returns the source's entities in those views that are not among ids, and how many it has there in all.
func (c *Catalog) lacking(ctx context.Context, f File, ids set[string], views []string) (lacking []layerID, stored int, err error) {
	prefix := f.Source + ":" + string(f.Kind)
	page := dbgen.CatalogLayersBetweenParams{After: prefix + ":", Before: prefix + ";", Most: nodesPerStep}
	for {
		rows, err := dbgen.New(c.pool).CatalogLayersBetween(ctx, page)
		if err != nil {
			return nil, 0, fmt.Errorf("read the layers of %s: %w", f.Source, err)
		}
		if len(rows) == 0 {
			return lacking, stored, nil
		}
		for _, row := range rows {
			l, err := decodeLayer(layerID(row.Entity), row.State)
			if err != nil {
				return nil, 0, err
			}
			if !slices.ContainsFunc(views, func(view string) bool { return l.presentIn(view) || (view == allViews && l.present()) }) {
				continue
			}
			if stored++; !ids.has(l.layerID.id()) {
				lacking = append(lacking, l.layerID)
			}
		}
		page.After = rows[len(rows)-1].Entity
	}
}

// deletions carry the time at which the import began, so what has been sent since then stays.
func deletions(entities []layerID, views []string, now time.Time) contents {
	return contents{total: len(entities), entries: func(yield func(entry, error) bool) {
		for i, e := range entities {
			next := entry{index: i, id: e.id()}
			for _, view := range views {
				next.messages = append(next.messages, layerMessage{message.Message{ID: e.id(), ModifiedAt: now, StoreView: view, Deleted: true}, e})
			}
			if !yield(next, nil) {
				return
			}
		}
	}}
}
