package feed_test

import (
	"encoding/base64"
	"net/http"
	"testing"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/testkit/apptest"
	"github.com/udl-go/udl/internal/testkit/feedtest"
)

const withSockets = "remote: {websockets: true}\n"

func TestSocketSendsEachChangeFromTheMomentOfConnecting(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, withSockets)
	feedtest.Put(t, server.DB, noteB, `{}`)
	socket := feedtest.Connect(t, server, "")

	feedtest.Put(t, server.DB, noteA, `{"v":1}`)
	created := socket.Expect("node:created", noteA)
	assert.Equal(t, "Note", created.NodeType)
	assert.NotEmpty(t, created.Timestamp)

	feedtest.Exec(t, server.DB, `UPDATE nodes SET data = '{"v":2}' WHERE id = $1`, noteA)
	assert.JSONEq(t,
		`{"v":2,"internal":{"id":"s:Note::a","type":"Note","owner":"s","contentDigest":"`+feedtest.Stored(t, server.DB)[noteA]+`"}}`,
		string(socket.Expect("node:updated", noteA).Data))

	feedtest.Put(t, server.DB, noteB, `{}`)
	feedtest.Delete(t, server.DB, noteA)
	assert.JSONEq(t, "null", string(socket.Expect("node:deleted", noteA).Data))
	assert.Equal(t, []string{"-" + noteA}, feedtest.Sync(t, server, "cursor="+created.Cursor).IDs())
}

func TestSubscribeFiltersAndReplays(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, withSockets)
	feedtest.Put(t, server.DB, noteA, `{}`)
	feedtest.Put(t, server.DB, noteB, `{}`)
	cursor := feedtest.Sync(t, server, "").Cursor
	feedtest.Put(t, server.DB, noteC, `{}`)
	feedtest.Put(t, server.DB, memo, `{}`)
	feedtest.Put(t, server.DB, noteA, `{"v":2}`)
	feedtest.Delete(t, server.DB, noteB)

	byFrame := feedtest.Connect(t, server, "")
	byFrame.Send(`{"type":"subscribe","data":["Note"],"cursor":"` + cursor + `"}`)
	assert.JSONEq(t, `["Note"]`, string(byFrame.Expect("subscribed").Data))
	sockets := []*feedtest.Socket{byFrame, feedtest.Connect(t, server, "types=Note&cursor="+cursor)}
	for _, socket := range sockets {
		socket.Expect("node:created", noteC)
		socket.Expect("node:updated", noteA)
		socket.Expect("node:deleted", noteB)
		assert.Equal(t, feedtest.Sync(t, server, "").Cursor, socket.Expect("caught-up").Cursor)
	}
	feedtest.Put(t, server.DB, memo, `{"v":2}`)
	feedtest.Put(t, server.DB, noteC, `{"v":2}`)
	for _, socket := range sockets {
		socket.Expect("node:updated", noteC)
	}

	byFrame.Send(`{"type":"subscribe","data":"*","summary":true}`)
	byFrame.Expect("subscribed")
	byFrame.Expect("caught-up")
	feedtest.Fill(t, server.DB, 20, 32)
	assert.Equal(t, feedtest.Sync(t, server, "").Cursor, byFrame.Expect("changed").Cursor)
}

func TestMalformedFramesGetAnErrorAndChangeNothing(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, withSockets)
	socket := feedtest.Connect(t, server, "")
	for _, frame := range []string{
		"", "hello", "[]", "null", `{"type":"dance"}`, `{"type":"subscribe","data":5}`,
		`{"type":"subscribe","data":["Memo"],"cursor":"nonsense"}`, `{"type":"subscribe","data":["\u0000"]}`,
	} {
		socket.Send(frame)
		assert.NotEmpty(t, socket.Expect("error").Error, frame)
	}
	socket.Send(`{"type":"ping"}`)
	socket.Expect("pong")
	feedtest.Put(t, server.DB, noteA, `{}`)
	socket.Expect("node:created", noteA)
}

func TestSocketSaysResyncForAPurgedCursorAndAfterARestore(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, withSockets)
	feedtest.Put(t, server.DB, noteA, `{}`)
	cursor := feedtest.Sync(t, server, "").Cursor
	feedtest.Delete(t, server.DB, noteA)
	purgeDeletions(t, server)

	socket := feedtest.Connect(t, server, "cursor="+cursor)
	socket.Expect("resync")
	feedtest.Put(t, server.DB, noteB, `{}`)
	socket.Expect("node:created", noteB)

	undoAfter(t, server, 2)
	socket.Expect("resync")
	feedtest.Put(t, server.DB, noteC, `{}`)
	socket.Expect("node:created", noteC)
}

func TestSocketPausesWhileASourceIsWithheld(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, withSockets)
	early := feedtest.Connect(t, server, "types=Note")
	feedtest.PutProfile(t, server.DB, "s", "push", `"withheld":true`)
	sockets := []*feedtest.Socket{early, feedtest.Connect(t, server, "types=Note")}
	feedtest.Put(t, server.DB, noteA, `{"draft":true}`)
	for _, socket := range sockets {
		assert.Equal(t, "SOURCE_NOT_READY", socket.Expect("error").Code)
	}

	feedtest.Delete(t, server.DB, noteA)
	feedtest.Put(t, server.DB, noteB, `{}`)
	feedtest.PutProfile(t, server.DB, "s", "push")
	for _, socket := range sockets {
		socket.Expect("node:deleted", noteA)
		socket.Expect("node:created", noteB)
	}
}

func TestASlowClientDelaysNobodyAndMissesNothing(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, withSockets)
	slow, quick := feedtest.Connect(t, server, ""), feedtest.Connect(t, server, "types=Memo")

	// More than the socket's buffers and the hub's memory hold together.
	const count = 2000
	feedtest.Exec(t, server.DB, `INSERT INTO nodes (id, source, type, data)
		SELECT 's:Note::' || i, 's', 'Note', jsonb_build_object('text', repeat('x', 16000)) FROM generate_series(1, $1::int) i`, count)
	feedtest.Put(t, server.DB, memo, `{}`)
	quick.Expect("node:created", memo)

	replica := map[string]string{}
	for range count + 1 {
		require.NoError(t, slow.Expect("node:created").ApplyTo(replica))
	}
	assert.Equal(t, feedtest.Stored(t, server.DB), replica)
}

func TestChangesArriveByPollingAlone(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, withSockets)
	// Without its NOTIFY a commit is what the hub sees behind a transaction pooler.
	feedtest.Exec(t, server.DB, `DO $$ BEGIN
		EXECUTE replace(pg_get_functiondef('udl_log_commit'::regproc), '''udl_changes''', '''nobody_listens''');
	END $$`)
	socket := feedtest.Connect(t, server, "")
	for _, id := range []string{noteA, noteB, noteC} {
		feedtest.Put(t, server.DB, id, `{}`)
		socket.Expect("node:created", id)
	}
}

func TestSocketOutlastsTheLossOfEveryDatabaseConnection(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, withSockets)
	socket := feedtest.Connect(t, server, "")
	const listening = "SELECT count(*) = 1 FROM pg_stat_activity WHERE datname = current_database() AND query = 'LISTEN udl_changes'"
	server.WaitSQL(listening)

	feedtest.Exec(t, server.DB, `SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
		WHERE datname = current_database() AND application_name LIKE 'udl %'`)
	feedtest.Put(t, server.DB, noteA, `{}`)
	socket.Expect("node:created", noteA)
	server.WaitSQL(listening)
}

func handshake(t *testing.T, url string, options websocket.DialOptions) int {
	t.Helper()
	conn, response, err := websocket.Dial(t.Context(), url, &options) //nolint:bodyclose // Dial closes it
	require.NotNil(t, response, "%v", err)
	if err == nil {
		require.NoError(t, conn.CloseNow())
	}
	return response.StatusCode
}

func TestSocketChecksTokenAndOrigin(t *testing.T) {
	t.Parallel()
	const token = "r3ad/er+="
	server := apptest.Start(t, withSockets+"read_token: "+token+"\ncors_origins: [https://shop.example]\nlog: {requests: true, level: debug}")
	url := server.URL + "/ws"
	asBrowser := func(token, origin string) int {
		return handshake(t, url, websocket.DialOptions{
			Subprotocols: []string{"udl", "udl.token." + base64.RawURLEncoding.EncodeToString([]byte(token))},
			HTTPHeader:   http.Header{"Origin": {origin}},
		})
	}
	assert.Equal(t, http.StatusSwitchingProtocols, asBrowser(token, "https://shop.example"))
	assert.Equal(t, http.StatusSwitchingProtocols, asBrowser(apptest.AdminToken, server.URL))
	assert.Equal(t, http.StatusForbidden, asBrowser(token, "https://other.example"))
	assert.Equal(t, http.StatusUnauthorized, asBrowser("wrong", "https://shop.example"))
	assert.Equal(t, http.StatusUnauthorized, handshake(t, url, websocket.DialOptions{}))

	bearer := websocket.DialOptions{HTTPHeader: http.Header{"Authorization": {"Bearer " + token}}}
	assert.Equal(t, http.StatusSwitchingProtocols, handshake(t, url, bearer))
	assert.Equal(t, http.StatusBadRequest, handshake(t, url+"?cursor=nonsense", bearer))
	assert.Equal(t, http.StatusUpgradeRequired, server.Get("/ws").Status)
	assert.NotContains(t, server.Log(), token)

	server.RestartWith("")
	assert.Equal(t, http.StatusNotFound, handshake(t, url, bearer))
}

func TestShutdownClosesWithGoingAway(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, withSockets)
	socket := feedtest.Connect(t, server, "")
	closed := make(chan error)
	go func() { closed <- socket.TryRead(new(feedtest.Frame)) }()
	server.Stop()
	assert.Equal(t, websocket.StatusGoingAway, websocket.CloseStatus(<-closed))
}
