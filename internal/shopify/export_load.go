package shopify

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/segmentio/encoding/json"
	"github.com/tidwall/gjson"

	"github.com/udl-go/udl/internal/shopify/api"
	"github.com/udl-go/udl/internal/shopify/shopql"
	"github.com/udl-go/udl/internal/source"
)

const (
	progressEvery = 10_000
	// maxRereads bounds the products read by id before the merge. Any more are read after it.
	maxRereads = 100
)

// damagedExportError is a file that could not be fetched whole.
type damagedExportError struct {
	export *export
	cause  error
}

func (d *damagedExportError) Error() string {
	return fmt.Sprintf("download the export of %s: %v", d.export.Kind, d.cause)
}

func (d *damagedExportError) expired() bool { return errors.Is(d.cause, api.ErrExpired) }

// loader turns completed exports into entities. It holds a few megabytes of them at a time.
type loader struct {
	*exporter
	out       *handover
	locations map[string]bool
	dates     channelDates
	// doubtful lists the gids whose lines could not be trusted.
	doubtful            []string
	downloaded, grouped int64
}

func (e *exporter) load(ctx context.Context) (source.Changes, error) {
	load := &loader{exporter: e, out: newHandover(e.session, e.run), locations: map[string]bool{}}
	if err := runStages(ctx, load.readDates, load.stage, load.putLocations, load.putGroups, load.reread, load.out.putContent, load.putFiles); err != nil {
		return source.Changes{}, err
	}
	return load.out.finish(ctx, e.began())
}

// began is when the earliest export started. An export is no snapshot, so the next delta starts there.
func (e *exporter) began() time.Time {
	return slices.MinFunc(e.place.Exports, func(a, b *export) int {
		return a.latest.CreatedAt.Compare(b.latest.CreatedAt)
	}).latest.CreatedAt
}

// download yields an export's lines, and reports any fault as a *damagedExportError.
func (s session) download(ctx context.Context, each *export) iter.Seq2[source.Part, error] {
	return func(yield func(source.Part, error) bool) {
		damaged := func(cause error) { yield(source.Part{}, &damagedExportError{export: each, cause: cause}) }
		if each.latest.URL == "" {
			if each.latest.ObjectCount > 0 {
				damaged(api.ErrExpired)
			}
			return
		}
		file, err := s.client.Download(ctx, each.latest.URL)
		if err != nil {
			damaged(err)
			return
		}
		defer file.Close()
		for part, err := range readExport(file, each.latest.ObjectCount) {
			if err != nil {
				damaged(err)
				return
			}
			if !yield(part, nil) {
				return
			}
		}
	}
}

func (l *loader) stage(ctx context.Context) error {
	// Postgres reports a failed COPY in words of its own, so the cause is kept here.
	var cause error
	err := l.run.Stage(ctx, func(yield func(source.Part, error) bool) {
		for _, each := range l.place.Exports {
			if each.Kind == shopql.ExportFiles {
				continue
			}
			for part, err := range l.download(ctx, each) {
				if l.downloaded%progressEvery == 0 {
					l.run.Progress(ctx, "downloading", l.downloaded, l.lines())
				}
				l.downloaded++
				cause = err
				if !yield(part, err) || err != nil {
					return
				}
			}
		}
	})
	if cause != nil {
		return cause
	}
	return err
}

func (l *loader) putLocations(ctx context.Context) error {
	locations, err := l.readLocations(ctx)
	if err != nil {
		return fmt.Errorf("list the locations: %w", err)
	}
	for _, each := range locations {
		l.locations[each.ID] = true
		if err := l.out.location(each); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) reread(ctx context.Context) error {
	var ids []string
	for _, id := range l.doubtful {
		if keyOf(id).Kind == kindProduct && len(ids) < maxRereads {
			ids = append(ids, id)
		} else {
			l.out.sweep(keyOf(id))
		}
	}
	read, err := l.readProducts(ctx, ids)
	if err != nil {
		return fmt.Errorf("read the products that changed during the export: %w", err)
	}
	for _, id := range ids {
		if found := read.found[id]; found == nil || l.out.productAndLocations(found) != nil {
			l.out.sweep(keyOf(id))
		}
	}
	return nil
}

// putFiles streams the file library, which is flat, for the files that are wanted.
func (l *loader) putFiles(ctx context.Context) error {
	if len(l.out.wantedFiles) == 0 && !l.config.IncludeUnpublished {
		return nil
	}
	for _, each := range l.place.Exports {
		if each.Kind != shopql.ExportFiles {
			continue
		}
		for part, err := range l.download(ctx, each) {
			if err != nil {
				return err
			}
			if !l.out.wantedFiles[part.ID] && !l.config.IncludeUnpublished {
				continue
			}
			l.out.translator.learn(gjson.ParseBytes(part.Body))
			var read file
			if json.Unmarshal(part.Body, &read) != nil || l.out.file(&read) != nil {
				l.out.sweep(keyOf(part.ID))
			}
			if err := l.out.flushIfFull(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}
