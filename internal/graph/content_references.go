package graph

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/contentdoc"
	"github.com/udl-go/udl/internal/read/cache"
	"github.com/udl-go/udl/internal/read/packed"
	"github.com/udl-go/udl/internal/read/project"
	"github.com/udl-go/udl/internal/read/refusal"
)

// targets returns what the references name, among the objects that walk visits in a value of a free-form node.
func (r *request) targets(from project.Node, encoded packed.JSON, walk func(value any, visit func(map[string]any))) (project.Refs, error) {
	value, err := decodeValue(encoded)
	origin := from.Origin()
	var ids project.Refs
	walk(value, func(object map[string]any) {
		if origin.Type != model.ContentfulEntry {
			ids = append(ids, r.pushedTarget(from.ID, origin.Source, object)...)
		} else if id, isLink := contentdoc.LinkTarget(object, origin.Source, origin.Scope); isLink {
			ids = append(ids, id)
		}
	})
	return ids, err
}

func decodeValue(encoded packed.JSON) (value any, err error) {
	if encoded != "" {
		decoder := json.NewDecoder(strings.NewReader(string(encoded)))
		decoder.UseNumber()
		err = decoder.Decode(&value)
	}
	return value, err
}

// pushedTarget returns no id or one. A _ref names a node of the referrer's own source: by its id, by its key with a
// nodeType beside it, or by its key alone, which is tried with every type.
func (r *request) pushedTarget(from, owner string, object map[string]any) []string {
	key, _ := object["_ref"].(string)
	if number, isNumber := object["_ref"].(json.Number); isNumber {
		key = number.String()
	}
	if key == "" {
		return nil
	}
	if parts, isID := model.SplitID(key); isID && parts.Source == owner {
		return []string{key}
	}
	if nodeType, typed := object["nodeType"].(string); typed {
		return []string{model.NodeID(owner, nodeType, "", key)}
	}
	types, err := r.typesOf(owner)
	r.report(err)
	var stored []string
	for _, nodeType := range types {
		if id := model.NodeID(owner, nodeType, "", key); id != from && r.run.Exists(id) {
			stored = append(stored, id)
		}
	}
	if len(stored) > 1 {
		r.report(refusal.New(refusal.Ambiguous, "the _ref %q in node %q fits several types; push it with a nodeType beside it", key, from))
		return nil
	}
	return stored
}

func (r *request) typesOf(owner string) ([]string, error) {
	return cache.Memo(r.ctx, r.view, "types of "+owner, []cache.Tag{cache.AnyTag()}, func(ctx context.Context, db dbgen.DBTX) ([]string, int, error) {
		types, err := dbgen.New(db).TypesOfSource(ctx, owner)
		if err != nil {
			return nil, 0, fmt.Errorf("list the types of %s: %w", owner, err)
		}
		return types, cache.SizeOf(types), nil
	})
}
