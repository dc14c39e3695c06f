package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
)

func (r *rig) measureSync(ctx context.Context) (section, error) {
	mirrors, err := r.mirrors(ctx)
	if err != nil {
		return section{}, err
	}
	figures := newTable("Products", "Documents", "Whole sync", "First byte to commit", "Bare COPY", "As a multiple of it",
		"Longest commit", "Peak memory")
	for _, m := range mirrors {
		bare := m.bare
		figures.add(grouped(m.products), grouped(int(bare.documents)), brief(m.sync.Took), brief(m.sync.LastStep), brief(bare.took),
			times(m.sync.LastStep.Seconds()/bare.took.Seconds()), brief(m.sync.NumberingLock), megabytes(m.sync.peakMemory))
	}
	return section{text: fmt.Sprintf("%s\nOne sync into an empty database; the median of %d copies.", figures, r.Rounds)}, nil
}

// copyBare follows the sync at once, since a shared machine's speed drifts over minutes.
func (r *rig) copyBare(ctx context.Context, m *mirror) error {
	if !slices.Contains(r.Parts, "sync") {
		return nil
	}
	r.progress("bare copies")
	if err := withConnection(ctx, m.databaseURL, func(conn *pgx.Conn) error { return m.bare.measure(ctx, conn, r.dir, r.Rounds) }); err != nil {
		return fmt.Errorf("copy the documents: %w", err)
	}
	return nil
}

// bareCopy is the least that storing a mirror's documents can cost.
type bareCopy struct {
	documents int64
	took      time.Duration
}

func (b *bareCopy) measure(ctx context.Context, conn *pgx.Conn, dir string, rounds int) (err error) {
	file, err := os.CreateTemp(dir, "documents")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close(), os.Remove(file.Name())) }()
	copied, err := conn.PgConn().CopyTo(ctx, file, "COPY nodes (id, type, data) TO STDOUT")
	if err != nil {
		return err
	}
	b.documents = copied.RowsAffected()

	durations := make([]time.Duration, rounds)
	for i := range durations {
		if durations[i], err = timeCopy(ctx, conn, file); err != nil {
			return err
		}
	}
	slices.Sort(durations)
	b.took = durations[rounds/2]
	return nil
}

func timeCopy(ctx context.Context, conn *pgx.Conn, documents io.ReadSeeker) (time.Duration, error) {
	if _, err := documents.Seek(0, io.SeekStart); err != nil {
		return 0, err
	}
	// With the default target Postgres would compress the documents, which it does not do in nodes.
	if _, err := conn.Exec(ctx, "CREATE TABLE bare_copy (id text, type text, data jsonb) WITH (toast_tuple_target = 8160)"); err != nil {
		return 0, err
	}
	began := time.Now()
	if _, err := conn.PgConn().CopyFrom(ctx, documents, "COPY bare_copy FROM STDIN"); err != nil {
		return 0, err
	}
	took := time.Since(began)
	_, err := conn.Exec(ctx, "DROP TABLE bare_copy; CHECKPOINT")
	return took, err
}
