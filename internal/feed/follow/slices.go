package follow

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/store"
)

const (
	// sliceNodes is about how many nodes one transaction writes, which bounds its hold on the numbering lock.
	sliceNodes = 1000
	// A table's statistics are renewed between two slices when it has grown by this factor.
	growthBetweenSlices = 2
)

// queue finds what differs from the download without a lock, and writes the first slice of that.
func (c *catchUp) queue(ctx context.Context) (err error) {
	begin := dbgen.BeginCatchUpParams{FeedCursor: c.cursor, Loading: c.Loaded}
	if c.Loaded || c.Fetched > 0 {
		c.report("comparing", c.Fetched)
		if begin.Slices, err = c.queueDifferences(ctx); err != nil {
			return fmt.Errorf("compare the changes: %w", err)
		}
	}
	if err := c.queries.BeginCatchUp(ctx, begin); err != nil {
		return err
	}
	state, err := c.queries.FollowerState(ctx)
	if err != nil {
		return fmt.Errorf("read the follower's position: %w", err)
	}
	return c.writeSlice(ctx, state)
}

func (c *catchUp) queueDifferences(ctx context.Context) (int32, error) {
	if c.Fetched > sliceNodes {
		if _, err := c.tx.Exec(ctx, "ANALYZE followed_changes (id)"); err != nil {
			return 0, err
		}
	}
	if c.Loaded {
		if err := c.queries.AcceptFollowerEdits(ctx); err != nil {
			return 0, err
		}
		if err := c.queries.StageUnfollowedNodes(ctx); err != nil {
			return 0, err
		}
	}
	return c.queries.QueueFollowedChanges(ctx, sliceNodes)
}

func (c *catchUp) writeSlice(ctx context.Context, state dbgen.FollowerStateRow) error {
	c.queued = state.Written+1 < state.Slices
	if state.Slices > 1 && c.reporter != nil {
		c.reporter.Update(placeholder.Name, "storing", int64(state.Written), int64(state.Slices))
	}
	next, err := c.takeSlice(ctx, state)
	if err != nil {
		return fmt.Errorf("read the queued changes: %w", err)
	}
	if err := c.queries.LockNumbering(ctx); err != nil {
		return err
	}
	if err := c.queries.NoticeFollowerEdits(ctx); err != nil {
		return err
	}
	if state.Slices > 0 {
		if err := c.write(ctx, next); err != nil {
			return fmt.Errorf("apply the changes: %w", err)
		}
		// The first slice has every profile that allows more than before.
		if err := c.refuseForbiddenCopy(ctx, c.tx); err != nil {
			return err
		}
	}
	return c.queries.SaveFollowerSlice(ctx)
}

// slice is what one transaction writes, in this order.
type slice struct {
	interim []store.Row
	gone    []string
	rows    []store.Row
	// The history records nothing while the placeholder is there, and a removed source's is purged with its profile.
	goneProfiles []string
}

func (c *catchUp) takeSlice(ctx context.Context, state dbgen.FollowerStateRow) (next slice, err error) {
	if state.Slices == 0 {
		return next, nil
	}
	// A plan that was kept from when the tables were small is ruinous once they have grown.
	if _, err := c.tx.Exec(ctx, "SET LOCAL plan_cache_mode = force_custom_plan"); err != nil {
		return next, err
	}
	if !state.Loading {
		if err := store.Poll.Set(ctx, c.tx); err != nil {
			return next, err
		}
	}
	if state.Written == 0 && state.Slices > 1 {
		if next.interim, err = c.interimProfiles(ctx, state); err != nil {
			return next, err
		}
	}
	queued, err := c.queries.TakeFollowedSlice(ctx, state.Written)
	if err != nil {
		return next, err
	}
	for _, node := range queued {
		if parts, _ := model.SplitID(node.ID); node.Data == nil && parts.Type == model.ProfileType {
			next.goneProfiles = append(next.goneProfiles, node.ID)
		} else if node.Deletes {
			next.gone = append(next.gone, node.ID)
		}
		if node.Data != nil {
			next.rows = append(next.rows, store.Row{ID: node.ID, Type: node.Type, Source: node.Source, Scope: node.Scope, Entity: node.Entity, Data: node.Data})
		}
		if node.Type == model.ProfileType {
			if err := c.queries.PrepareLinks(ctx, dbgen.PrepareLinksParams{Source: node.Source, Profile: node.Data}); err != nil {
				return next, err
			}
		}
	}
	return next, nil
}

func (c *catchUp) write(ctx context.Context, next slice) error {
	if _, err := store.Upsert(ctx, c.tx, next.interim); err != nil {
		return err
	}
	deleted, err := store.Delete(ctx, c.tx, next.gone)
	if err != nil {
		return err
	}
	written, err := store.Upsert(ctx, c.tx, next.rows)
	if err != nil {
		return err
	}
	forgotten, err := store.Delete(ctx, c.tx, next.goneProfiles)
	c.Changed += int64(len(deleted) + len(written) + len(forgotten))
	return err
}

// interimProfiles stand in for those that change, from the first slice to the last.
func (c *catchUp) interimProfiles(ctx context.Context, state dbgen.FollowerStateRow) (rows []store.Row, err error) {
	stored, err := store.Profiles(ctx, c.tx)
	if err != nil {
		return nil, err
	}
	queued, err := c.queries.QueuedProfiles(ctx, state.Slices-1)
	if err != nil {
		return nil, err
	}
	for _, change := range queued {
		if state.LoadedAt == nil && change.ID == model.ProfileID(placeholder.Name) {
			continue
		}
		var was, now *model.Profile
		if i := slices.IndexFunc(stored, func(profile model.Profile) bool { return model.ProfileID(profile.Name) == change.ID }); i >= 0 {
			was = &stored[i]
		}
		if change.Data != nil {
			if err := json.Unmarshal(change.Data, &now); err != nil {
				return nil, fmt.Errorf("decode the remote's %s: %w", change.ID, err)
			}
		} else if was == nil {
			continue
		}
		parts, _ := model.SplitID(change.ID)
		row := store.Row{ID: change.ID, Type: model.ProfileType, Source: parts.Source}
		if row.Data, err = json.Marshal(between(was, now)); err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	return rows, nil
}

// between describes a source whose nodes are partly as they were and partly as they are now. One of the two may be nil.
func between(was, now *model.Profile) model.Profile {
	if was == nil {
		arriving := *now
		// A pulled source is waited for, as on the remote. One that is pushed to was never unready there.
		arriving.Partial = now.Partial || now.Type == config.TypePush || now.Type == config.TypeCatalog
		arriving.Ready, arriving.FirstSync = false, true
		return arriving
	}
	mixed := *was
	if now == nil {
		mixed.Ready, mixed.Partial = false, true
		return mixed
	}
	mixed.Ready, mixed.Partial = was.Ready && now.Ready, was.Partial || now.Partial
	mixed.IncludeUnpublished = was.IncludeUnpublished || now.IncludeUnpublished
	mixed.StockQuantities = was.StockQuantities || now.StockQuantities
	mixed.Countries = slices.DeleteFunc(slices.Clone(was.Countries), func(old model.Country) bool {
		return !slices.ContainsFunc(now.Countries, func(kept model.Country) bool { return kept.Code == old.Code && kept.Currency == old.Currency })
	})
	mixed.Locales = slices.DeleteFunc(slices.Clone(was.Locales), func(old model.Locale) bool {
		return !slices.ContainsFunc(now.Locales, func(kept model.Locale) bool { return kept.Code == old.Code })
	})
	return mixed
}
