package store

import (
	"context"
	"fmt"
	"iter"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/udl-go/udl/db"
	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/source"
)

// flushBytes bounds the documents that wait in memory for the next COPY.
const flushBytes = 4 << 20

// sqlc has no cursors, and a plain query would keep Put from using the connection.
const (
	declareGroups = `DECLARE staged_groups NO SCROLL CURSOR FOR
		SELECT coalesce(middle.parent, part.parent, part.id, '') AS root, part.body
		FROM staged_parts part
		LEFT JOIN (SELECT id, min(parent) AS parent FROM staged_parts WHERE id IS NOT NULL AND parent IS NOT NULL GROUP BY id) middle
			ON middle.id = part.parent
		ORDER BY root, part.line`
	fetchGroups = `FETCH 2000 FROM staged_groups`
	closeGroups = `CLOSE staged_groups; TRUNCATE staged_parts`
)

// Staging collects a full sync in temporary tables, for QueueMerge.
type Staging struct {
	*Mirror
	created bool
	lines   int64
	version int64
	// unstorable entities are looked up alone later, where their error shows.
	unstorable []source.Key

	entities [][]any
	nodes    [][]any
	buffered int
}

// NewStaging touches the database only once something is staged.
func NewStaging(mirror *Mirror) *Staging { return &Staging{Mirror: mirror} }

func (s *Staging) create(ctx context.Context) error {
	if s.created {
		return nil
	}
	if _, err := s.tx.Exec(ctx, db.Staging); err != nil {
		return fmt.Errorf("create staging tables: %w", err)
	}
	s.created = true
	return nil
}

// Stage implements source.Run.
func (s *Staging) Stage(ctx context.Context, parts iter.Seq2[source.Part, error]) error {
	if err := s.create(ctx); err != nil {
		return err
	}
	next, stop := iter.Pull2(parts)
	defer stop()

	var readErr error
	row := make([]any, 4)
	rows := pgx.CopyFromFunc(func() ([]any, error) {
		part, err, more := next()
		if readErr = err; err != nil || !more {
			return nil, err
		}
		s.lines++
		row[0], row[1], row[2], row[3] = s.lines, optionalText(part.ID), optionalText(part.Parent), part.Body
		return row, nil
	})
	// The savepoint lets the source carry on after a failed download.
	err := pgx.BeginFunc(ctx, s.tx, func(tx pgx.Tx) error {
		_, err := tx.CopyFrom(ctx, pgx.Identifier{"staged_parts"}, []string{"line", "id", "parent", "body"}, rows)
		return err
	})
	if readErr != nil {
		return readErr
	}
	if err != nil {
		return fmt.Errorf("stage the export: %w", err)
	}
	return nil
}

func optionalText(text string) pgtype.Text {
	return pgtype.Text{String: model.CleanText(text), Valid: text != ""}
}

// Groups implements source.Run. It uses up the staged parts.
func (s *Staging) Groups(ctx context.Context, each func(root string, bodies [][]byte) error) error {
	if err := s.create(ctx); err != nil {
		return err
	}
	if _, err := s.tx.Exec(ctx, "ANALYZE staged_parts (id, parent); "+declareGroups); err != nil {
		return fmt.Errorf("join the export's lines: %w", err)
	}
	type groupedPart struct {
		Root string
		Body []byte
	}
	var root string
	var bodies [][]byte
	for {
		rows, _ := s.tx.Query(ctx, fetchGroups, pgx.QueryExecModeDescribeExec)
		parts, err := pgx.CollectRows(rows, pgx.RowToStructByPos[groupedPart])
		if err != nil {
			return fmt.Errorf("read the joined export: %w", err)
		}
		if len(parts) == 0 {
			break
		}
		for _, part := range parts {
			if part.Root != root && bodies != nil {
				if err := each(root, bodies); err != nil {
					return err
				}
				bodies = nil
			}
			root, bodies = part.Root, append(bodies, part.Body)
		}
	}
	if _, err := s.tx.Exec(ctx, closeGroups); err != nil {
		return fmt.Errorf("release the joined export: %w", err)
	}
	if bodies == nil {
		return nil
	}
	return each(root, bodies)
}

// Put implements source.Run.
func (s *Staging) Put(ctx context.Context, entity source.Entity) error {
	rows, err := s.rowsOf(entity)
	if err != nil {
		s.unstorable = append(s.unstorable, entity.Key)
		return nil //nolint:nilerr // One odd record must not stop the rest.
	}
	s.version++
	s.entities = append(s.entities, []any{entity.Key.String(), s.version})
	s.buffered += 128
	for _, row := range rows {
		s.nodes = append(s.nodes, []any{row.ID, row.Type, row.Scope, row.Entity, s.version, row.Data, row.wants, s.demandsOf(row)})
		s.buffered += len(row.Data)
	}
	if s.buffered < flushBytes {
		return nil
	}
	return s.flush(ctx)
}

func (s *Staging) flush(ctx context.Context) error {
	if err := s.create(ctx); err != nil {
		return err
	}
	if len(s.entities) == 0 {
		return nil
	}
	_, err := s.tx.CopyFrom(ctx, pgx.Identifier{"staged_entities"}, []string{"entity", "version"}, pgx.CopyFromRows(s.entities))
	if err != nil {
		return fmt.Errorf("stage entities: %w", err)
	}
	columns := []string{"id", "type", "scope", "entity", "version", "data", "wants", "demands"}
	if _, err := s.tx.CopyFrom(ctx, pgx.Identifier{"staged_nodes"}, columns, pgx.CopyFromRows(s.nodes)); err != nil {
		return fmt.Errorf("stage nodes: %w", err)
	}
	s.entities, s.nodes, s.buffered = nil, nil, 0
	return nil
}

// Missing implements source.Run.
func (s *Staging) Missing(ctx context.Context) ([]source.Key, error) {
	if err := s.flush(ctx); err != nil {
		return nil, err
	}
	if _, err := s.tx.Exec(ctx, "ANALYZE staged_entities"); err != nil {
		return nil, fmt.Errorf("analyze staged entities: %w", err)
	}
	entities, err := s.queries.MissingEntities(ctx, dbgen.MissingEntitiesParams{Source: s.name, OnDemand: s.onDemand})
	if err != nil {
		return nil, fmt.Errorf("find entities missing from the export: %w", err)
	}
	return splitKeys(entities), nil
}
