package graph

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/model"
)

func TestNearestLocale(t *testing.T) {
	t.Parallel()
	space := model.Profile{Locales: []model.Locale{{Code: "de-AT"}, {Code: "de-DE"}, {Code: "en-GB"}, {Code: "en-US", Default: true}}}
	for wanted, want := range map[string]string{"de_DE": "de-DE", "de_CH": "de-AT", "en_AU": "en-US", "fr_FR": "en-US", "": "en-US"} {
		require.Equal(t, want, nearestLocale(space, wanted), wanted)
	}
}
