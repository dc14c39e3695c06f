package app

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/store"
)

// refuseStoredSources checks the sources that are stored but no longer configured, which are served and never synced.
// It refuses one that holds data which this configuration may not serve, because no sync would ever remove that data.
// It also refuses one that was only renamed, which would be served twice.
func refuseStoredSources(ctx context.Context, db dbgen.DBTX, cfg *config.Config) error {
	removed, err := dbgen.New(db).UnconfiguredSources(ctx, cfg.Sources.Names())
	if err != nil {
		return fmt.Errorf("read the stored sources: %w", err)
	}
	profiles, err := store.Profiles(ctx, db)
	if err != nil {
		return err
	}
	sources, err := newSources(cfg)
	if err != nil {
		return err
	}
	for _, old := range removed {
		for _, configured := range sources {
			if info := configured.Source.Info(); !configured.Disabled && info.Type == old.Type && sameUpstream(info.Identity, old.Identity) {
				return fmt.Errorf("source %s mirrors the same as the stored source %s, so everything would be served twice: "+
					"call it %[2]s again, or run `udl forget %[2]s` to sync it afresh under the new name", info.Name, old.Name)
			}
		}
		// The catalogue can drop a source's quantities without a sync.
		i := slices.IndexFunc(profiles, func(profile model.Profile) bool { return profile.Name == old.Name })
		if i < 0 || config.FeedsCatalog(old.Type) {
			continue
		}
		if err := cfg.Allows(profiles[i]); err != nil {
			return fmt.Errorf("the stored %w: set read_token and not public, configure the source without them, or run `udl forget %s`", err, old.Name)
		}
	}
	return nil
}

// sameUpstream compares two identities. A last word that is missing, such as the name of a shop's only channel, matches any.
func sameUpstream(a, b string) bool {
	shorter, longer := min(a, b), max(a, b)
	return a != "" && a == b || strings.HasSuffix(shorter, " ") && strings.HasPrefix(longer, shorter)
}
