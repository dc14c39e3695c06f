package catalog

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/udl-go/udl/internal/dbgen"
)

// saveLayers writes the layers that the edits changed, and notes what must be projected.
func (p *projection) saveLayers(ctx context.Context, done *edits) error {
	changed := set[layerID]{}
	var rows dbgen.SaveCatalogLayersParams
	before, after := newOutline(), newOutline()
	for _, e := range sortedKeys(done.effects) {
		l := p.layers[e]
		if done.effects[e] == nothingChanged {
			continue
		}
		if err := addLayerRow(&rows, l); err != nil {
			return err
		}
		if done.effects[e] == valuesChanged || l.timesMatter() {
			former, err := done.before.layer(e)
			if err != nil {
				return err
			}
			if err := errors.Join(before.add(former), after.add(l)); err != nil {
				return err
			}
			changed.add(e)
		}
	}

	if err := execIf(ctx, len(rows.Entities), p.q.SaveCatalogLayers, rows); err != nil {
		return fmt.Errorf("save layers: %w", err)
	}
	if err := p.saveMentions(ctx, before, after); err != nil {
		return err
	}
	if err := p.savePositions(ctx, before, after); err != nil {
		return err
	}
	p.staleEntities.add(before.named(roleParent, roleChild)...)
	p.staleEntities.add(after.named(roleParent, roleChild)...)
	return p.regroup(ctx, changed)
}

type layerStates map[layerID][]byte

func (c *cache) readStates(ctx context.Context, entities set[layerID]) (layerStates, error) {
	rows, err := c.q.CatalogLayers(ctx, convert[string](sortedKeys(entities)))
	if err != nil {
		return nil, fmt.Errorf("read layers: %w", err)
	}
	states := make(layerStates, len(rows))
	for _, row := range rows {
		states[layerID(row.Entity)] = row.State
	}
	for e := range entities {
		if state, changed := c.unsaved[e]; changed {
			states[e] = state
		}
	}
	return states, nil
}

func (s layerStates) layer(e layerID) (*layer, error) {
	if state, stored := s[e]; stored {
		return decodeLayer(e, state)
	}
	return newLayer(e), nil
}

func addLayerRow(rows *dbgen.SaveCatalogLayersParams, l *layer) error {
	codes, err := l.attributeCodes()
	if err != nil {
		return err
	}
	state, stateErr := json.Marshal(l)
	codeList, codesErr := json.Marshal(codes)
	if err := errors.Join(stateErr, codesErr); err != nil {
		return fmt.Errorf("encode %s: %w", l.layerID, err)
	}
	rows.Entities = append(rows.Entities, string(l.layerID))
	rows.States = append(rows.States, state)
	rows.Codes = append(rows.Codes, codeList)
	return nil
}

func (p *projection) saveMentions(ctx context.Context, before, after *outline) error {
	var lost dbgen.DeleteCatalogMentionsParams
	for _, m := range before.mentions.without(after.mentions) {
		lost.Targets, lost.Entities, lost.Roles = append(lost.Targets, m.Target), append(lost.Entities, m.Entity), append(lost.Roles, m.Role)
	}
	var won dbgen.AddCatalogMentionsParams
	for _, m := range after.mentions.without(before.mentions) {
		won.Targets, won.Entities, won.Roles = append(won.Targets, m.Target), append(won.Entities, m.Entity), append(won.Roles, m.Role)
	}
	if err := execIf(ctx, len(lost.Targets), p.q.DeleteCatalogMentions, lost); err != nil {
		return fmt.Errorf("delete mentions: %w", err)
	}
	if err := execIf(ctx, len(won.Targets), p.q.AddCatalogMentions, won); err != nil {
		return fmt.Errorf("save mentions: %w", err)
	}
	return nil
}

func (p *projection) savePositions(ctx context.Context, before, after *outline) error {
	var lost dbgen.DeleteCatalogPositionsParams
	for _, row := range before.positions.without(after.positions) {
		p.related.add(layerID(row.Product))
		lost.Products = append(lost.Products, row.Product)
		lost.Categories = append(lost.Categories, row.Category)
		lost.StoreViews = append(lost.StoreViews, row.StoreView)
	}
	var won dbgen.AddCatalogPositionsParams
	for _, row := range after.positions.without(before.positions) {
		p.related.add(layerID(row.Product))
		won.Products = append(won.Products, row.Product)
		won.Categories = append(won.Categories, row.Category)
		won.StoreViews = append(won.StoreViews, row.StoreView)
		won.Positions = append(won.Positions, row.Position)
	}
	if err := execIf(ctx, len(lost.Products), p.q.DeleteCatalogPositions, lost); err != nil {
		return fmt.Errorf("delete positions: %w", err)
	}
	if err := execIf(ctx, len(won.Products), p.q.AddCatalogPositions, won); err != nil {
		return fmt.Errorf("save positions: %w", err)
	}
	return nil
}

// execIf spares the round trip of a statement that has no rows.
func execIf[Params any](ctx context.Context, rows int, statement func(context.Context, Params) error, params Params) error {
	if rows == 0 {
		return nil
	}
	return statement(ctx, params)
}
