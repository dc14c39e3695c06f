package jobs

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/source"
	"github.com/udl-go/udl/internal/store"
)

func (s storedSource) isReady() bool { return !s.Withheld && (!s.Pulls || s.FullSyncedAt != nil) }

func (m *managed) profile(stored storedSource) (model.Profile, error) {
	profile := model.Profile{
		Name:               m.info.Name,
		Type:               m.info.Type,
		Ready:              stored.isReady(),
		FirstSync:          stored.Pulls && stored.FullSyncedAt == nil,
		Withheld:           stored.Withheld,
		IncludeUnpublished: m.info.IncludeUnpublished,
		StockQuantities:    m.info.StockQuantities,
	}
	if len(m.info.Links) > 0 {
		profile.Links = m.info.Links
	}
	if stored.Coverage != nil {
		var coverage source.Coverage
		if err := json.Unmarshal(stored.Coverage, &coverage); err != nil {
			return profile, fmt.Errorf("decode the stored languages and countries: %w", err)
		}
		// An empty list becomes nil, as it does in the stored profile that this one is compared with.
		profile.Locales = append(profile.Locales, coverage.Locales...)
		profile.Countries = append(profile.Countries, coverage.Countries...)
		profile.MissingScopes = append(profile.MissingScopes, coverage.MissingScopes...)
		profile.API = coverage.API
	}
	return profile, nil
}

func (m *managed) profileIsStored(ctx context.Context, tx pgx.Tx, stored storedSource) (bool, error) {
	wanted, err := m.profile(stored)
	if err != nil {
		return false, err
	}
	profiles, err := store.Profiles(ctx, tx)
	return slices.ContainsFunc(profiles, func(profile model.Profile) bool { return reflect.DeepEqual(profile, wanted) }), err
}

// saveProfile brings the source's profile node up to date with its row.
func (m *managed) saveProfile(ctx context.Context, tx pgx.Tx) error {
	stored, err := readSource(ctx, tx, m.info.Name)
	if err != nil {
		return err
	}
	profile, err := m.profile(stored)
	if err != nil {
		return err
	}
	return writeProfile(ctx, tx, profile)
}

// writeProfile follows a change of links before it takes the numbering lock, since that reads all of the source's nodes.
func writeProfile(ctx context.Context, tx pgx.Tx, profile model.Profile) error {
	document, err := json.Marshal(profile)
	if err != nil {
		return err
	}
	if err := dbgen.New(tx).PrepareLinks(ctx, dbgen.PrepareLinksParams{Source: profile.Name, Profile: document}); err != nil {
		return fmt.Errorf("link the nodes of %s: %w", profile.Name, err)
	}
	row := store.Row{ID: model.ProfileID(profile.Name), Type: model.ProfileType, Source: profile.Name, Data: document}
	_, err = store.Upsert(ctx, tx, []store.Row{row})
	return err
}

// saveProfileKeepingQuantities goes on declaring quantities that the catalogue has yet to project away.
func (m *managed) saveProfileKeepingQuantities(ctx context.Context, tx pgx.Tx) error {
	profiles, err := store.Profiles(ctx, tx)
	if err != nil {
		return err
	}
	declared := *m
	declared.info.StockQuantities = slices.ContainsFunc(profiles, func(profile model.Profile) bool {
		return profile.Name == m.info.Name && profile.StockQuantities
	})
	return declared.saveProfile(ctx, tx)
}

// ConfirmQuantitiesGone updates the profiles of the catalogue's sources whose quantities cfg forbids.
// Call it once the catalogue has been projected for cfg. Until then those sources are withheld.
func (e *Engine) ConfirmQuantitiesGone(ctx context.Context, cfg *config.Config) error {
	profiles, err := store.Profiles(ctx, e.config.Pool)
	if err != nil {
		return err
	}
	for _, profile := range profiles {
		if !config.FeedsCatalog(profile.Type) || cfg.Remote.URL != "" || cfg.Allows(profile) == nil {
			continue
		}
		err := store.Write(ctx, e.config.Pool, func(tx pgx.Tx) error { return dbgen.New(tx).DeclareNoQuantities(ctx, model.ProfileID(profile.Name)) })
		if err != nil {
			return fmt.Errorf("update the profile of %s: %w", profile.Name, err)
		}
	}
	return e.purgeOwedHistory(ctx)
}
