package jobs_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/udl-go/udl/internal/source"
)

// answerWithAll makes a look-up of "all" report 3,500 things, as a stream of changes does.
func answerWithAll(shop *upstream, title string) {
	shop.with(func() {
		shop.amend = func(_ []source.Key, changes *source.Changes) {
			for id := range manyTitles(3500, "") {
				changes.Entities = append(changes.Entities, entity(id, title))
			}
			changes.State = map[string]string{"token": title + "."}
		}
	})
}

func TestALargeLookUpCommitsInSlicesAndIsReadAgainAfterAKill(t *testing.T) {
	t.Parallel()
	shop := newUpstream(map[string]string{})
	server := synced(t, only(shop))
	answerWithAll(shop, "mug")
	release := server.gateAt("INSERT", "> 2500")
	server.webhook("all")
	server.untilSQL(`EXISTS (SELECT FROM ` + waiters + `)`)
	assert.Len(t, server.titles(), 2000)
	assert.Zero(t, value[int](server, `SELECT count(*) FROM source_state WHERE name = 'token'`))

	// The session that holds the source's lock goes, and the slice that it has begun must not commit.
	answerWithAll(shop, "jug")
	server.exec(`SELECT pg_terminate_backend(pid, 60000) FROM pg_locks
		WHERE locktype = 'advisory' AND classid = 7695469 AND granted AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`)
	release()
	server.untilSQL(`EXISTS (SELECT FROM source_state WHERE value = 'jug.')`)
	assert.Equal(t, manyTitles(3500, "jug"), server.titles())
	assert.Equal(t, 2000, value[int](server, `SELECT count(*) FROM history_entries WHERE event = 'updated' AND cause = 'webhook'`))
	assert.Equal(t, 1000, server.mostRowsOfACommit("nodes"))

	answerWithAll(shop, "")
	server.webhook("all")
	server.untilTitles(map[string]string{})
	assert.Equal(t, 1000, server.mostRowsOfACommit("deletions"))
}
