package shopify

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/source"
)

// declare tells readers what a full sync has mirrored. The engine saves that with the merge's last slice.
func (s shop) declare(changes *source.Changes) {
	changes.Locales, changes.MissingScopes = s.Languages, append([]string{}, s.MissingScopes...)
	if changes.API = model.StorefrontAPI; s.Content.Admin {
		changes.API = model.AdminAPI
	}
	changes.Countries = make([]model.Country, len(s.Countries))
	for i, each := range s.Countries {
		changes.Countries[i] = each.Country
	}
}

// withdraw takes from the profile, as a full sync begins, the countries and languages whose overlays are about to go,
// and adds the scopes that were lost.
func (s session) withdraw(ctx context.Context, mirror source.Mirror, changes *source.Changes) error {
	id := model.ProfileID(s.config.Name)
	stored, err := mirror.Documents(ctx, []string{id}, false)
	if err != nil || stored[id] == nil {
		return err
	}
	var profile model.Profile
	if err := json.Unmarshal(stored[id], &profile); err != nil {
		return fmt.Errorf("read the source's profile: %w", err)
	}
	countries := slices.DeleteFunc(slices.Clone(profile.Countries), func(old model.Country) bool {
		return !slices.ContainsFunc(s.shop.Countries, func(now country) bool { return now.Code == old.Code && now.Default == old.Default })
	})
	if len(countries) < len(profile.Countries) {
		changes.Countries = countries
	}
	languages := slices.DeleteFunc(slices.Clone(profile.Locales), func(old model.Locale) bool {
		return !old.Default && !slices.ContainsFunc(s.shop.Languages, func(now model.Locale) bool { return now.Code == old.Code })
	})
	if len(languages) < len(profile.Locales) {
		changes.Locales = languages
	}
	// The merge deletes first what a lost scope gave, and a list must not read as empty until its end.
	lost := slices.DeleteFunc(slices.Clone(s.shop.MissingScopes), func(scope string) bool { return slices.Contains(profile.MissingScopes, scope) })
	if len(lost) > 0 && profile.API != "" {
		changes.MissingScopes = slices.Concat(profile.MissingScopes, lost)
	}
	return nil
}
