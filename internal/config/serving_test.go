package config_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/udl-go/udl/internal/model"
)

func TestAnInstanceJudgesStoredProfilesByItsOwnConfig(t *testing.T) {
	t.Parallel()
	const (
		token    = "read_token: r\n"
		shop     = "sources: {shop: {type: shopify, store_domain: acme, admin_access_token: t, "
		follower = "remote: {url: 'https://udl.example.com', "
	)
	drafts, quantities := model.Profile{Ready: true, IncludeUnpublished: true}, model.Profile{Ready: true, StockQuantities: true}
	syncing := model.Profile{FirstSync: true}
	for _, test := range []struct {
		yaml   string
		stored model.Profile
		want   string
	}{
		{token + shop + "include_unpublished: true}}", drafts, "served"},
		{token + shop + "include_unpublished: false}}", drafts, "withheld"},
		{token + shop + "stock_quantities: false}}", quantities, "withheld"},
		{"public: true\n" + shop + "stock_quantities: true}}", quantities, "served"},
		{token, drafts, "served"},
		{"", drafts, "withheld"},
		{"", quantities, "served"},
		{"public: true", quantities, "withheld"},
		{follower + "token: r}", drafts, "withheld"},
		{token + follower + "token: r}", drafts, "served"},
		{"public: true\n" + follower + "token: r}", quantities, "withheld"},
		{"public: true\n" + follower + "stock_quantities: true}", quantities, "served"},
		{"", syncing, "left out"},
		{shop + "enabled: false}}", syncing, "left out"},
		{shop + "paused: true}}", syncing, "not ready"},
		{follower + "token: r}", syncing, "not ready"},
		{"", model.Profile{Withheld: true}, "withheld"},
	} {
		test.stored.Name = "shop"
		got := "not ready"
		switch seen := parse(t, test.yaml, nil).Serving([]model.Profile{test.stored})[0]; {
		case seen.LeftOut:
			got = "left out"
		case seen.Ready:
			got = "served"
		case seen.Withheld:
			got = "withheld"
		}
		assert.Equal(t, test.want, got, "%s\n%+v", test.yaml, test.stored)
	}

	forgotten := parse(t, shop+"paused: false}}", nil).Serving(nil)
	assert.Equal(t, []model.Profile{{Name: "shop", Type: "shopify", FirstSync: true}}, forgotten, "it is not an empty shop")
}
