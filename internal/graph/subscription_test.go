package graph_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/testkit/apptest"
	"github.com/udl-go/udl/internal/testkit/feedtest"
)

const (
	subscribable     = "remote: {websockets: true}\n"
	watchedProduct   = "shop:ShopifyProduct::Product/1"
	watchedLocation  = "shop:ShopifyLocation::Location/1"
	transportWS      = "graphql-transport-ws"
	changedIDsSource = "subscription ($after: String) { nodeChanged(after: $after) { nodeId } }"
)

// subscriber is a graphql-transport-ws client.
type subscriber struct {
	*feedtest.Socket
	t *testing.T
}

func connectSubscriber(t *testing.T, server *apptest.Server) subscriber {
	s := subscriber{feedtest.Dial(t, server.URL+"/graphql", transportWS), t}
	s.Send(`{"type":"connection_init"}`)
	s.Expect("connection_ack")
	return s
}

func (s subscriber) subscribe(id, query string, variables map[string]any) {
	frame, err := json.Marshal(map[string]any{"type": "subscribe", "id": id, "payload": map[string]any{"query": query, "variables": variables}})
	require.NoError(s.t, err)
	s.Send(string(frame))
}

// settle returns once the server has handled all that was sent, and requires that it answered none of it.
func (s subscriber) settle() {
	s.Send(`{"type":"ping"}`)
	s.expect("pong", "")
}

// expect returns the payload of the next message.
func (s subscriber) expect(messageType, id string) string {
	s.t.Helper()
	for {
		var message struct {
			Type, ID string
			Payload  json.RawMessage
		}
		require.NoError(s.t, s.TryRead(&message))
		if message.Type != "ping" {
			require.Equal(s.t, messageType+" "+id, message.Type+" "+message.ID, string(message.Payload))
			return string(message.Payload)
		}
	}
}

func TestSubscriptionAndTheNextQuerySeeEditsMadeInSQL(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, subscribable)
	client := connectSubscriber(t, server)
	client.subscribe("1", `subscription ($types: [String!] = ["ShopifyProduct"]) {
		nodeChanged(types: $types) { event nodeType node { ... on ShopifyProduct { title } } } }`, nil)
	client.settle()
	expectChange := func(event, node string) {
		t.Helper()
		assert.JSONEq(t, `{"node":`+node+`}`, server.Query(`{ node(id: "`+watchedProduct+`") { ... on ShopifyProduct { title } } }`))
		assert.JSONEq(t, fmt.Sprintf(`{"data":{"nodeChanged":{"event":%q,"nodeType":"ShopifyProduct","node":%s}}}`, event, node), client.expect("next", "1"))
	}

	feedtest.Put(t, server.DB, watchedLocation, `{}`)
	feedtest.Put(t, server.DB, watchedProduct, `{"title":"Mug"}`)
	expectChange("node:created", `{"title":"Mug"}`)
	feedtest.Exec(t, server.DB, `UPDATE nodes SET data = '{"title":"Cup"}'`)
	expectChange("node:updated", `{"title":"Cup"}`)
	feedtest.Exec(t, server.DB, `DELETE FROM nodes`)
	expectChange("node:deleted", "null")

	client.Send(`{"type":"complete","id":"1"}`)
	client.settle()
	feedtest.Put(t, server.DB, watchedProduct, `{"title":"Jug"}`)
	client.subscribe("1", `{ allShopifyProducts { title } }`, nil)
	assert.JSONEq(t, `{"data":{"allShopifyProducts":[{"title":"Jug"}]}}`, client.expect("next", "1"))
	client.expect("complete", "1")
}

func TestSubscriptionReplaysEveryChangeAfterACursor(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, subscribable)
	after := map[string]any{"after": feedtest.Sync(t, server, "").Cursor}
	feedtest.PutProfile(t, server.DB, "s", "push")
	feedtest.Fill(t, server.DB, 250, 32)

	client := connectSubscriber(t, server)
	client.subscribe("a", changedIDsSource, after)
	for i := range 250 {
		require.JSONEq(t, fmt.Sprintf(`{"data":{"nodeChanged":{"nodeId":"s:Note::%d"}}}`, i+1), client.expect("next", "a"))
	}

	feedtest.PutProfile(t, server.DB, "s", "push", `"withheld":true`)
	feedtest.Delete(t, server.DB, "s:Note::1")
	assert.Contains(t, client.expect("next", "a"), "SOURCE_NOT_READY")
	feedtest.PutProfile(t, server.DB, "s", "push")
	assert.Contains(t, client.expect("next", "a"), "s:Note::1")

	feedtest.Exec(t, server.DB, "DELETE FROM deletions")
	client.subscribe("b", changedIDsSource, after)
	assert.Contains(t, client.expect("error", "b"), "RESYNC")
}

func TestABadOperationGetsAnErrorAndTheSocketStays(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, subscribable+"limits: {query_depth: 4}")
	client := connectSubscriber(t, server)
	for query, cause := range map[string]string{
		`subscription {`: "syntax error",
		`subscription { nodeChanged { colour } }`:                                                         "colour",
		`subscription { nodeChanged(after: "nonsense") { event } }`:                                       "malformed",
		`subscription { a: nodeChanged { event } b: nodeChanged { event } }`:                              "one top level field",
		`subscription { nodeChanged { node { ... on ShopifyProduct { variants { product { id } } } } } }`: "limits.query_depth",
		`{ colour }`: "colour",
	} {
		client.subscribe("x", query, nil)
		assert.Contains(t, client.expect("error", "x"), cause)
	}
	for i := range 101 {
		client.subscribe(fmt.Sprint(i), changedIDsSource, nil)
	}
	assert.Contains(t, client.expect("error", "100"), "100 operations")
	client.settle()
}

func TestBreachesOfTheSubscriptionProtocolCloseTheSocket(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, subscribable+"read_token: reader")
	const (
		greet     = `{"type":"connection_init","payload":{"token":"reader"}}`
		subscribe = `{"type":"subscribe","id":"1","payload":{"query":"subscription { nodeChanged { event } }"}}`
	)
	closeCode := func(protocol string, frames ...string) websocket.StatusCode {
		socket := feedtest.Dial(t, server.URL+"/graphql", protocol)
		for _, frame := range frames {
			socket.Send(frame)
		}
		for {
			if err := socket.TryRead(new(feedtest.Frame)); err != nil {
				return websocket.CloseStatus(err)
			}
		}
	}
	assert.EqualValues(t, 4406, closeCode("graphql-ws"))
	assert.EqualValues(t, 4401, closeCode(transportWS, subscribe))
	assert.EqualValues(t, 4403, closeCode(transportWS, `{"type":"connection_init"}`))
	assert.EqualValues(t, 4403, closeCode(transportWS, `{"type":"connection_init","payload":{"token":"wrong"}}`))
	assert.EqualValues(t, 4429, closeCode(transportWS, greet, greet))
	assert.EqualValues(t, 4409, closeCode(transportWS, greet, subscribe, subscribe))
	for _, frame := range []string{"hello", `{"type":"dance"}`, `{"type":"subscribe","id":"1"}`} {
		assert.EqualValues(t, 4400, closeCode(transportWS, greet, frame))
	}

	for _, payload := range []string{`{"Authorization":"Bearer reader"}`, `{"headers":{"authorization":"bearer reader"}}`} {
		socket := feedtest.Dial(t, server.URL+"/graphql", transportWS)
		socket.Send(`{"type":"connection_init","payload":` + payload + `}`)
		socket.Expect("connection_ack")
		require.NoError(t, socket.Conn.CloseNow())
	}

	// Asking for an upgrade is no way around the token, or the origin check.
	const query = "/graphql?query={__typename}"
	assert.NotContains(t, server.Do(http.MethodGet, query, "", "Upgrade", "websocket").Body, "Query")
	assert.Equal(t, http.StatusForbidden, server.Do(http.MethodGet, query, "", "Upgrade", "websocket", "Origin", "https://other.example").Status)
}

func TestSubscriptionsCannotHoldMuchMemory(t *testing.T) {
	t.Parallel()
	client := connectSubscriber(t, apptest.Start(t, subscribable))
	client.subscribe("undeclared", changedIDsSource, map[string]any{"junk": strings.Repeat("x", 900_000)})
	assert.Contains(t, client.expect("error", "undeclared"), "the variables of a subscription may take 64 KB")

	// Parsed, each of these takes 4 MB, so the last is one too many.
	wordy := `subscription { nodeChanged(types: [` + strings.Repeat(`"A" `, 20_000) + `]) { event } }`
	for id := range 33 {
		client.subscribe(fmt.Sprint(id), wordy, nil)
	}
	assert.Contains(t, client.expect("error", "32"), "all operations over WebSockets may take 128 MB")
}

func TestAnOperationsIDIsShort(t *testing.T) {
	t.Parallel()
	client := connectSubscriber(t, apptest.Start(t, subscribable))
	client.subscribe(strings.Repeat("x", 2000), changedIDsSource, nil)
	assert.Equal(t, websocket.StatusCode(4400), websocket.CloseStatus(client.TryRead(new(any))))
}
