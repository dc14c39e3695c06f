package outbound_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/udl-go/udl/internal/config"
)

func TestCallsWaitUntilAFirstSyncHasLanded(t *testing.T) {
	t.Parallel()
	for name, setUp := range map[string]string{
		"on a follower": `SELECT`,
		"on its server": `INSERT INTO sources (name, type, pulls, paused, enabled, settings, run_started_at) VALUES ('s', 'test', true, false, true, '{}', 'epoch');
			INSERT INTO merges (source, run_started_at, slices) VALUES ('s', 'epoch', 2)`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, func(trigger *config.Trigger) { trigger.MaxWait = 0 })
			r.exec(setUp)
			r.exec(`INSERT INTO nodes (id, type, source, entity, data)
				VALUES ('s:UdlSource::s', 'UdlSource', 's', '', '{"ready":false}'), ('s:Note::a', 'Note', 's', 'note:a', '{}')`)
			assert.Empty(t, r.deliver())

			r.exec(`UPDATE nodes SET data = '{"ready":true}' WHERE type = 'UdlSource'`)
			assert.Equal(t, []string{"node:created " + noteA}, r.deliverOne().events())
		})
	}
}
