package store

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/model"
)

// Row is a node as it is stored. Entity may be empty.
type Row struct {
	ID, Type, Source, Scope, Entity string
	Data                            []byte
}

// Upsert writes rows with distinct ids and returns the ids of those that differed.
func Upsert(ctx context.Context, db dbgen.DBTX, rows []Row) ([]string, error) {
	if len(rows) == 0 {
		return nil, nil
	}
	var columns dbgen.UpsertNodesParams
	for _, row := range rows {
		columns.Ids = append(columns.Ids, row.ID)
		columns.Types = append(columns.Types, row.Type)
		columns.Sources = append(columns.Sources, row.Source)
		columns.Scopes = append(columns.Scopes, row.Scope)
		columns.Entities = append(columns.Entities, row.Entity)
		columns.Documents = append(columns.Documents, model.CleanJSON(row.Data))
	}
	changed, err := dbgen.New(db).UpsertNodes(ctx, columns)
	if err != nil {
		return nil, fmt.Errorf("write nodes: %w", err)
	}
	return changed, nil
}

// Delete removes nodes and returns the ids of those that existed.
func Delete(ctx context.Context, db dbgen.DBTX, ids []string) ([]string, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	deleted, err := dbgen.New(db).DeleteNodes(ctx, ids)
	if err != nil {
		return nil, fmt.Errorf("delete nodes: %w", err)
	}
	return deleted, nil
}

// Profiles returns the description of every source that has data here, on a follower too.
func Profiles(ctx context.Context, db dbgen.DBTX) ([]model.Profile, error) {
	documents, err := dbgen.New(db).Profiles(ctx)
	if err != nil {
		return nil, fmt.Errorf("read source profiles: %w", err)
	}
	profiles := make([]model.Profile, len(documents))
	for i, document := range documents {
		if err := json.Unmarshal(document, &profiles[i]); err != nil {
			return nil, fmt.Errorf("decode a source profile: %w", err)
		}
	}
	return profiles, nil
}
