package catalog

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/udl-go/udl/internal/model"
)

func TestEachStoreViewTakesTheNearestLocale(t *testing.T) {
	locales := []model.Locale{{Code: "de-CH"}, {Code: "de-DE"}, {Code: "en-GB"}, {Code: "en-US", Default: true}}
	for view, want := range map[model.StoreView]string{
		{Code: "swiss", Locale: "de_CH"}:   "de-CH",
		{Code: "austria", Locale: "de_AT"}: "de-DE",
		{Code: "canada", Locale: "en_CA"}:  "en-US",
		{Code: "france", Locale: "fr_FR"}:  "",
		{Code: "default", Locale: "fr_FR"}: "en-US",
		{Code: "de"}:                       "de-DE",
		{Code: "trade"}:                    "en-US",
	} {
		assert.Equal(t, want, localeForView(locales, view), view)
	}
}
