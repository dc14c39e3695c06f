package outbound_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/udl-go/udl/internal/config"
)

func TestCallsGoOnAfterTheClockWasADayAhead(t *testing.T) {
	t.Parallel()
	r := newRig(t, func(trigger *config.Trigger) { trigger.Debounce, trigger.MaxWait = time.Hour, 10*time.Hour })
	r.put(noteA, `{}`)
	r.exec(`UPDATE commits SET committed_at = now() + '1 day' WHERE seq > 0;
		UPDATE outbound_targets SET not_before = now() + '1 day', scheduled_at = now() + '1 day'`)
	r.put(noteB, `{}`)

	r.exec(`SELECT udl_undo_future_times()`)
	assert.Empty(t, r.deliver(), "the debounce still holds")
	r.pass("61 minutes")
	assert.Len(t, r.deliverOne().events(), 2)
}
