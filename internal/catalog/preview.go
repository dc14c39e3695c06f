package catalog

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"slices"

	"github.com/udl-go/udl/internal/catalog/message"
	"github.com/udl-go/udl/internal/dbgen"
)

// A Change is one of the source's own values that an import would alter. Null stands for no value.
type Change struct {
	Kind      message.Kind    `json:"kind"`
	ID        string          `json:"id"`
	StoreView string          `json:"storeView,omitempty"`
	Field     string          `json:"field"`
	From      json.RawMessage `json:"from"`
	To        json.RawMessage `json:"to"`
}

// preview gives the result that importing the entries would have. It only reads, and takes no lock.
func (c *Catalog) preview(ctx context.Context, sourceName string, entries iter.Seq2[entry, error]) (Result, error) {
	total := Result{Rejected: []Rejection{}}
	q := dbgen.New(c.pool)
	current, err := loadSettings(ctx, q)
	if err != nil {
		return total, err
	}
	// A later chunk may name an entity again. To bound memory, that is seen only while changes are still being listed.
	unsaved := layerStates{}
	for chunk, err := range chunks(entries, current.entitiesPerStep()) {
		if err != nil {
			return total, err
		}
		memory := newCache(q, current)
		memory.unsaved = unsaved
		result, err := memory.previewChunk(ctx, sourceName, chunk, total.MoreChanges == 0)
		if err != nil {
			return total, err
		}
		total.add(result)
	}
	return total, nil
}

func (c *cache) previewChunk(ctx context.Context, sourceName string, chunk []entry, remember bool) (Result, error) {
	done, err := c.applyEntries(ctx, sourceName, chunk)
	if err != nil {
		return Result{}, err
	}
	changed, mentions := set[layerID]{}, newOutline()
	for _, m := range done.accepted {
		l := c.layers[m.layerID]
		if done.effects[m.layerID] != valuesChanged || changed.has(m.layerID) {
			continue
		}
		changed.add(m.layerID)
		former, err := done.before.layer(m.layerID)
		if err != nil {
			return Result{}, err
		}
		// A field outside an override's list is stored, but listing it would promise a change that no reader gets.
		done.result.Changes = append(done.result.Changes, slices.DeleteFunc(changesBetween(former, l), func(change Change) bool {
			return change.Field != "deleted" && !c.settings.of(m.layerID).uses(change.Field)
		})...)
		if err := mentions.add(l); err != nil {
			return Result{}, err
		}
		if remember {
			if c.unsaved[m.layerID], err = json.Marshal(l); err != nil {
				return Result{}, fmt.Errorf("encode %s: %w", m.layerID, err)
			}
		}
	}
	if err := c.pretendToSave(ctx, changed, mentions); err != nil {
		return Result{}, err
	}
	found, err := review(ctx, c, done.accepted)
	done.result.add(found)
	return done.result, err
}

// pretendToSave gives the cache the mentions and groups that saving the layers would.
func (c *cache) pretendToSave(ctx context.Context, changed set[layerID], o *outline) error {
	if err := c.loadVariants(ctx, setOf(o.named(roleParent)...)); err != nil {
		return err
	}
	for mention := range o.mentions {
		if mention.Role == roleParent {
			c.mentions[reference(mention.Target)] = append(c.mentions[reference(mention.Target)], mention)
		}
	}
	after, err := c.groupsAfter(ctx, changed)
	for id, g := range after {
		if c.groups[id] = g; len(g) > 0 {
			g[0].stored = c.shown(id, g)
		}
	}
	return err
}

// changesBetween gives a deletion as one change, of the field "deleted".
func changesBetween(before, after *layer) []Change {
	var changes []Change
	add := func(view, path string, from, to json.RawMessage) {
		changes = append(changes, Change{Kind: after.layerID.kind(), ID: after.layerID.id(), StoreView: view, Field: path, From: from, To: to})
	}
	yes, no := json.RawMessage("true"), json.RawMessage("false")
	if before.present() && !after.present() {
		add(allViews, "deleted", no, yes)
		return changes
	}
	for _, view := range sortedKeys(after.Sheets) {
		was := before.sheet(view)
		if before.presentIn(view) && !after.presentIn(view) {
			add(view, "deleted", no, yes)
			continue
		}
		if was.Deleted != 0 && !before.presentIn(view) && after.presentIn(view) {
			add(view, "deleted", yes, no)
		}
		fields := after.Sheets[view].Fields
		for _, path := range slices.Compact(slices.Sorted(slices.Values(append(sortedKeys(was.Fields), sortedKeys(fields)...)))) {
			if from, to := was.Fields[path].Value, fields[path].Value; !bytes.Equal(from, to) {
				add(view, path, from, to)
			}
		}
	}
	return changes
}
