package contentful

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/udl-go/udl/internal/source"
)

// Full reads the whole stream in one step. If Contentful refuses a page as too big, the next step starts again from nothing with smaller pages. It
// cannot keep the items staged so far: one may be deleted before the new stream begins, and that stream would never report it.
func (s *Source) Full(ctx context.Context, run source.Run) (source.Step, error) {
	pageSize := firstPageSize
	if saved := run.Checkpoint(); saved != nil {
		if err := json.Unmarshal(saved, &pageSize); err != nil {
			return source.Step{}, fmt.Errorf("decode the checkpoint: %w", err)
		}
	}
	m, err := s.readModel(ctx)
	if err != nil {
		return source.Step{}, err
	}
	token, err := s.putStream(ctx, run, m, pageSize)
	if isRefusal(err) && pageSize > 1 {
		return source.Step{Checkpoint: json.RawMessage(strconv.Itoa(smaller(pageSize)))}, nil
	}
	if err != nil {
		return source.Step{}, err
	}
	if err := s.putRest(ctx, run, m); err != nil {
		return source.Step{}, err
	}
	return source.Step{Done: true, Changes: source.Changes{
		State:    map[string]string{stateToken: token, stateModel: m.fingerprint()},
		Locales:  m.locales,
		Warnings: s.warnings(m),
		// A webhook that arrived before there was a sync token could read nothing, so the stream is read once more.
		Marks: []source.Hint{{Key: streamKey()}},
	}}, nil
}

// putStream stages an initial sync and then its first delta. The delta proves that the new token
// works. With a token that does not, every full sync would lead to another.
func (s *Source) putStream(ctx context.Context, run source.Run, m *contentModel, pageSize int) (token string, err error) {
	page, err := s.client.startSync(ctx, pageSize)
	var staged int64
	for inDelta := false; err == nil; page, err = s.client.continueSync(ctx, page.token) {
		entities, err := s.entities(m, page.items)
		if err != nil {
			return "", err
		}
		if err := put(ctx, run, entities); err != nil {
			return "", err
		}
		staged += int64(len(entities))
		run.Progress(ctx, "reading entries and assets", staged, 0)
		if !page.more && inDelta {
			return page.token, nil
		}
		inDelta = inDelta || !page.more
	}
	return "", err
}

// putRest stages the content model, and reads by id the stored items that the stream lacked, since an initial sync reports no deletions.
func (s *Source) putRest(ctx context.Context, run source.Run, m *contentModel) error {
	types, err := m.entities()
	if err != nil {
		return err
	}
	if err := put(ctx, run, types); err != nil {
		return err
	}
	missing, err := run.Missing(ctx)
	if err != nil {
		return err
	}
	items, err := s.readByID(ctx, missing)
	if err != nil {
		return err
	}
	confirmed, err := s.entities(m, items)
	if err != nil {
		return err
	}
	return put(ctx, run, append(confirmed, m.removedTypes(missing)...))
}

func put(ctx context.Context, run source.Run, entities []source.Entity) error {
	for _, entity := range entities {
		if err := run.Put(ctx, entity); err != nil {
			return err
		}
	}
	return nil
}
