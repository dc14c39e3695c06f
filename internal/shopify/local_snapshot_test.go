package shopify_test

import (
	"encoding/json"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/sim/shopsim"
	"github.com/udl-go/udl/internal/testkit/shoptest"
)

func (d database) profile() (profile model.Profile) {
	require.NoError(d.t, json.Unmarshal(scalar[[]byte](d, `SELECT data FROM nodes WHERE type = 'UdlSource'`), &profile))
	return profile
}

// contexts returns the mirrored countries and languages, the default ones first.
func (d database) contexts() (countries, languages []string) {
	profile := d.profile()
	for _, each := range profile.Countries {
		countries = append(countries, each.Code)
	}
	for _, each := range profile.Locales {
		languages = append(languages, each.Code)
	}
	return countries, languages
}

// requireFaithfulEverywhere compares the mirror with the shop in every country and language.
func (m mirror) requireFaithfulEverywhere() {
	m.t.Helper()
	countries, languages := m.contexts()
	require.NotEmpty(m.t, countries)
	for _, country := range countries {
		for _, locale := range languages {
			want := m.shop.ExpectIn(shopsim.Headless, country, locale)
			if difference := gocmp.Diff(want, shoptest.ServedIn(m.t, m.Query, m.db, "shop", country, locale), cmpopts.EquateEmpty()); difference != "" {
				m.t.Fatalf("in %s and %s the mirror differs from the shop (-shop +mirror):\n%s", country, locale, difference)
			}
		}
	}
	require.Empty(m.t, m.texts(`SELECT id FROM nodes o WHERE type IN ('ShopifyPrices', 'ShopifyExclusion', 'ShopifyTranslation')
		AND NOT EXISTS (SELECT FROM nodes WHERE shopify_id = 'gid://shopify/' || split_part(o.id, ':', 4))`), "overlays without an owner")
}
