package config_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/udl-go/udl/internal/config"
)

func TestDurationsTakeDays(t *testing.T) {
	t.Parallel()
	for text, hours := range map[string]float64{"90d": 2160, "1.5d": 36, "1d12h": 36, "720h": 720, "0": 0, "0d": 0} {
		assert.Equal(t, hours, parse(t, "history_ttl: "+text, nil).HistoryTTL.Hours(), text)
	}
	for _, text := range []string{"90", "d", "1d2", "1d-2h", "90 days", "999999d", "-1d"} {
		_, err := config.ParseDuration(text)
		assert.ErrorContains(t, err, "such as", text)
	}
}
