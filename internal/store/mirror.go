package store

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/source"
)

// Mirror is one source's part of the store, within one transaction. It
// implements source.Mirror. Its writes need the source's lock.
type Mirror struct {
	tx       pgx.Tx
	queries  *dbgen.Queries
	name     string
	onDemand []string
	resolver source.Resolver
	// sourceType and overrides are needed only to write nodes.
	sourceType string
	overrides  Overrides
}

// Overrides surrounds each write of a source's nodes, to lay other sources' values over them or theirs over others.
type Overrides interface {
	// Around calls write once, after changing the draft if it needs to. Both return the ids of the nodes that changed.
	Around(ctx context.Context, tx pgx.Tx, draft *Draft, write func() ([]string, error)) ([]string, error)
}

// A Draft is what one source is about to write and delete.
type Draft struct {
	Source, SourceType string
	// Rows is keyed by id.
	Rows map[string]Row
	Gone []string
}

// NewMirror binds a source to a transaction.
func NewMirror(tx pgx.Tx, src source.Source) *Mirror {
	info := src.Info()
	resolver, _ := src.(source.Resolver)
	return &Mirror{
		tx: tx, queries: dbgen.New(tx), name: info.Name, sourceType: info.Type, resolver: resolver,
		// Never nil, which SQL would compare as NULL.
		onDemand: append([]string{}, info.OnDemandTypes...),
	}
}

// Under makes the mirror write through overrides, which may be nil.
func (m *Mirror) Under(overrides Overrides) *Mirror {
	m.overrides = overrides
	return m
}

// State implements source.Mirror.
func (m *Mirror) State(ctx context.Context, prefix string) (map[string]string, error) {
	rows, err := m.queries.StateByPrefix(ctx, dbgen.StateByPrefixParams{Source: m.name, Prefix: prefix})
	if err != nil {
		return nil, fmt.Errorf("read saved state: %w", err)
	}
	values := make(map[string]string, len(rows))
	for _, row := range rows {
		values[row.Name] = row.Value
	}
	return values, nil
}

// Values implements source.Mirror.
func (m *Mirror) Values(ctx context.Context, names []string) (map[string]string, error) {
	rows, err := m.queries.StateByName(ctx, dbgen.StateByNameParams{Source: m.name, Names: names})
	if err != nil {
		return nil, fmt.Errorf("read saved values: %w", err)
	}
	values := make(map[string]string, len(rows))
	for _, row := range rows {
		values[row.Name] = row.Value
	}
	return values, nil
}

// SaveState stores private values. An empty value removes its name.
func (m *Mirror) SaveState(ctx context.Context, state map[string]string) error {
	if len(state) == 0 {
		return nil
	}
	params := dbgen.SaveStateParams{Source: m.name}
	for name, value := range state {
		params.Names = append(params.Names, model.CleanText(name))
		params.NewValues = append(params.NewValues, model.CleanText(value))
	}
	if err := m.queries.SaveState(ctx, params); err != nil {
		return fmt.Errorf("save state: %w", err)
	}
	return nil
}

// Keys implements source.Mirror.
func (m *Mirror) Keys(ctx context.Context, kind string) ([]source.Key, error) {
	entities, err := m.queries.EntitiesOfKind(ctx, dbgen.EntitiesOfKindParams{Source: m.name, Kind: kind})
	if err != nil {
		return nil, fmt.Errorf("list stored %s keys: %w", kind, err)
	}
	return splitKeys(entities), nil
}

// Documents implements source.Mirror.
func (m *Mirror) Documents(ctx context.Context, ids []string, raw bool) (map[string][]byte, error) {
	rows, err := m.queries.SourceDocuments(ctx, dbgen.SourceDocumentsParams{Source: m.name, Ids: ids, Raw: raw})
	if err != nil {
		return nil, fmt.Errorf("read stored documents: %w", err)
	}
	documents := make(map[string][]byte, len(rows))
	for _, row := range rows {
		documents[row.ID] = row.Data
	}
	return documents, nil
}

// Referrers implements source.Mirror.
func (m *Mirror) Referrers(ctx context.Context, ids []string) (map[string][]source.Key, error) {
	rows, err := m.queries.ReferringEntities(ctx, dbgen.ReferringEntitiesParams{Source: m.name, Ids: ids})
	if err != nil {
		return nil, fmt.Errorf("find referrers: %w", err)
	}
	referrers := map[string][]source.Key{}
	for _, row := range rows {
		referrers[row.Target] = append(referrers[row.Target], source.SplitKey(row.Entity))
	}
	return referrers, nil
}

func splitKeys(entities []string) []source.Key {
	keys := make([]source.Key, len(entities))
	for i, entity := range entities {
		keys[i] = source.SplitKey(entity)
	}
	return keys
}
