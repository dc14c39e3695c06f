package jobs

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/udl-go/udl/internal/dbgen"
)

func TestADeltasKeyIsReadAgainOnlyIfTheReadIsOlderThanItsHint(t *testing.T) {
	t.Parallel()
	hinted := time.Date(2031, 3, 4, 9, 0, 0, 0, time.UTC)
	pending := dbgen.DueKeysRow{Sweep: true, HintedAt: &hinted}
	assert.Equal(t, 2*time.Second, recheckIn(pending, false, hinted.Add(-time.Second)))
	assert.Zero(t, recheckIn(pending, false, hinted))
	pending.Rechecks = 3
	assert.Zero(t, recheckIn(pending, false, hinted.Add(-time.Second)))
}
