package store

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/source"
)

// entityRow is a node as its source wrote it.
type entityRow struct {
	Row
	wants []string
}

// rowsOf returns an entity's nodes, each id once.
func (m *Mirror) rowsOf(entity source.Entity) ([]entityRow, error) {
	owner := entity.Key.String()
	rows := make([]entityRow, 0, len(entity.Nodes))
	seen := make(map[string]bool, len(entity.Nodes))
	for _, node := range slices.Backward(entity.Nodes) {
		id := node.ID(m.name)
		if len(id) > model.MaxIDLength || len(owner) > model.MaxIDLength || id != model.CleanText(id) {
			return nil, fmt.Errorf("the id %.80q is longer than %d bytes or is not plain text", id, model.MaxIDLength)
		}
		if seen[id] {
			continue
		}
		seen[id] = true
		row := entityRow{Row: Row{ID: id, Type: node.Type, Source: m.name, Scope: node.Scope, Entity: owner, Data: model.CleanJSON(node.Data)}}
		if len(node.Wants) > 0 {
			if m.resolver == nil {
				return nil, fmt.Errorf("node %s has Wants, but its source is not a Resolver", id)
			}
			row.wants = node.Wants
		}
		rows = append(rows, row)
	}
	slices.Reverse(rows)
	return rows, nil
}

// presence agrees with the generated column `listed`.
func (r entityRow) presence() source.Presence {
	var fields map[string]json.RawMessage
	unlisted := bytes.Contains(r.Data, []byte(`"listed"`)) &&
		json.Unmarshal(r.Data, &fields) == nil && string(fields["listed"]) == "false"
	return source.Presence{Listed: !unlisted}
}

func (m *Mirror) resolve(row entityRow, known map[string]source.Presence) ([]byte, error) {
	stored := make(map[string]source.Presence, len(row.wants))
	for _, id := range row.wants {
		if presence, ok := known[id]; ok {
			stored[id] = presence
		}
	}
	document, err := m.resolver.Resolve(row.Type, row.Data, stored)
	if err != nil {
		return nil, fmt.Errorf("resolve the references of %s: %w", row.ID, err)
	}
	return document, nil
}

func wantedBy(rows []entityRow) []string {
	var ids []string
	for _, row := range rows {
		ids = append(ids, row.wants...)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}
