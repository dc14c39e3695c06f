// Package schemadoc describes a migrated database, for db/schema.sql and for tests that compare two databases.
//
// It reads the system catalogues because pg_dump is missing from a downloaded Postgres, writes
// differently in each version, and knows nothing of the comments in the migrations.
package schemadoc

import (
	"context"
	_ "embed" // for the directive below
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

//go:embed parts.sql
var partsQuery string

// Part is one table, column, constraint, index, trigger, view, function, type or sequence.
type Part struct {
	Kind string
	// Parent is the table or type that the part belongs to, if any.
	Parent string
	Name   string
	// Definition is in Postgres's own words. Those of a view differ between versions of Postgres.
	Definition string
}

// Parts lists the schema of a database, without River's and goose's tables.
func Parts(ctx context.Context, pool *pgxpool.Pool) ([]Part, error) {
	rows, err := pool.Query(ctx, partsQuery)
	if err != nil {
		return nil, fmt.Errorf("read the schema: %w", err)
	}
	parts, err := pgx.CollectRows(rows, pgx.RowToStructByName[Part])
	if err != nil {
		return nil, fmt.Errorf("read the schema: %w", err)
	}
	for _, part := range parts {
		if part.Definition == "" {
			return nil, fmt.Errorf("parts.sql cannot describe the %s %s yet: add its kind there", part.Kind, part.Name)
		}
	}
	return parts, nil
}
