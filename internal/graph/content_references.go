package graph

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/contentdoc"
	"github.com/udl-go/udl/internal/read/cache"
)

func (f *freeForm) Reference(args fieldArgs) *anyNode {
	return first(f.followField("reference", args.Field, func(value any, visit func(map[string]any)) {
		if object, ok := value.(map[string]any); ok {
			visit(object)
		}
	}))
}

func (f *freeForm) References(args fieldArgs) []*anyNode {
	return f.followField("references", args.Field, contentdoc.Walk)
}

// followField returns the targets of the references among the objects that walk visits in a field.
func (f *freeForm) followField(edge, field string, walk func(value any, visit func(map[string]any))) []*anyNode {
	targets := followAll[member, freeFormNode](f, edge+" "+field, func(parents []freeFormNode) ([][]string, error) {
		references := make([][]reference, len(parents))
		for i, parent := range parents {
			value, err := decodeValue(parent.content().at(field))
			if err != nil {
				return nil, err
			}
			walk(value, func(object map[string]any) {
				if found, ok := referenceIn(object, parent.base().Internal); ok {
					references[i] = append(references[i], found)
				}
			})
		}
		return f.request().resolveReferences(references)
	})
	return asNodes(targets)
}

func decodeValue(encoded rawJSON) (value any, err error) {
	if encoded != nil {
		decoder := json.NewDecoder(bytes.NewReader(encoded))
		decoder.UseNumber()
		err = decoder.Decode(&value)
	}
	return value, err
}

// reference names a node of the referrer's own source: by id, or by the sender's key alone.
type reference struct {
	from    *nodeInternal
	id, key string
}

func referenceIn(object map[string]any, from *nodeInternal) (found reference, ok bool) {
	if from.Type == model.ContentfulEntry {
		found.id, ok = contentdoc.LinkTarget(object, from.Owner, from.scope)
		return found, ok
	}
	key, _ := object["_ref"].(string)
	if number, isNumber := object["_ref"].(json.Number); isNumber {
		key = number.String()
	}
	found = reference{from: from, key: key}
	if nodeType, typed := object["nodeType"].(string); typed {
		found.id = model.NodeID(from.Owner, nodeType, "", key)
	}
	if parts, isID := model.SplitID(key); isID && parts.Source == from.Owner {
		found.id = key
	}
	return found, key != ""
}

// resolveReferences turns each list into ids. A key alone is tried with every type of its source, all in one read.
func (r *request) resolveReferences(references [][]reference) ([][]string, error) {
	candidates := map[reference][]string{}
	types := map[string][]string{}
	var all []string
	for _, ref := range slices.Concat(references...) {
		if ref.id != "" || candidates[ref] != nil {
			continue
		}
		owner := ref.from.Owner
		if types[owner] == nil {
			var err error
			if types[owner], err = r.typesOf(owner); err != nil {
				return nil, err
			}
		}
		for _, nodeType := range types[owner] {
			if id := model.NodeID(owner, nodeType, "", ref.key); id != string(ref.from.ID) {
				candidates[ref], all = append(candidates[ref], id), append(all, id)
			}
		}
	}
	nodes, err := r.view.Nodes(r.ctx, all)
	if err != nil {
		return nil, err
	}
	absent := make(map[string]bool, len(all))
	for i, id := range all {
		absent[id] = nodes[i] == nil
	}

	lists := make([][]string, len(references))
	for i, list := range references {
		for _, ref := range list {
			stored := slices.DeleteFunc(slices.Clone(candidates[ref]), func(id string) bool { return absent[id] })
			switch {
			case ref.id != "":
				lists[i] = append(lists[i], ref.id)
			case len(stored) > 1:
				r.report(refusal(codeAmbiguous, "the _ref %q in node %q fits several types; push it with a nodeType beside it", ref.key, ref.from.ID))
			default:
				lists[i] = append(lists[i], stored...)
			}
		}
	}
	return lists, nil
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
