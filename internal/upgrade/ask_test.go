package upgrade_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/udl-go/udl/internal/testkit/apptest"
)

// ask puts the question in a file to a server, and returns the answer as laid-out JSON.
// The file's extension says what kind of question it is.
func ask(t *testing.T, client *apptest.Client, pool *pgxpool.Pool, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	question := strings.TrimSpace(string(text))

	var answer string
	switch extension := filepath.Ext(path); {
	case extension == ".sql":
		answer = askSQL(t, pool, question)
	case extension == ".url":
		reply := client.Get(question)
		require.Equal(t, http.StatusOK, reply.Status, reply.Body)
		answer = reply.Body
	case extension == ".graphql" && strings.HasPrefix(question, "subscription"):
		answer = askSubscription(t, client, question)
	case extension == ".graphql":
		answer = client.Do(http.MethodPost, "/graphql", `{"query":`+quote(question)+`}`, apptest.Bearer(client.ReadToken)...).Body
	default:
		require.FailNow(t, "a question must end in .graphql, .sql or .url", path)
	}
	require.True(t, gjson.Valid(answer), "not JSON: %s", answer)
	return layOut(gjson.Parse(answer), "") + "\n"
}

// askSQL returns the names of the columns and then the rows, as Postgres prints them. The rows are sorted,
// because few of the examples order theirs fully. Whatever the statement writes is rolled back.
func askSQL(t *testing.T, pool *pgxpool.Pool, statement string) string {
	t.Helper()
	tx, err := pool.Begin(t.Context())
	require.NoError(t, err)
	defer func() { require.NoError(t, tx.Rollback(t.Context())) }()
	_, err = tx.Exec(t.Context(), "SET LOCAL TIME ZONE 'UTC'")
	require.NoError(t, err)

	rows, err := tx.Query(t.Context(), statement, pgx.QueryExecModeSimpleProtocol)
	require.NoError(t, err)
	var columns []string
	for _, column := range rows.FieldDescriptions() {
		columns = append(columns, quote(column.Name))
	}
	printed, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (string, error) {
		var values []string
		for _, value := range row.RawValues() {
			if value == nil {
				values = append(values, "null")
			} else {
				values = append(values, quote(string(value)))
			}
		}
		return jsonList(values), nil
	})
	require.NoError(t, err)
	slices.Sort(printed)
	return fmt.Sprintf(`{"columns":%s,"rows":%s}`, jsonList(columns), jsonList(printed))
}

// askSubscription returns the first events of a subscription, which itself never ends.
func askSubscription(t *testing.T, client *apptest.Client, subscription string) string {
	t.Helper()
	const wanted = 2
	ctx, cancel := context.WithTimeout(t.Context(), apptest.Patience)
	defer cancel()
	socket, _, err := websocket.Dial(ctx, client.URL+"/graphql", //nolint:bodyclose // The socket owns the response's body.
		&websocket.DialOptions{Subprotocols: []string{"graphql-transport-ws"}})
	require.NoError(t, err)
	defer func() { _ = socket.CloseNow() }()
	send := func(frame string) { require.NoError(t, socket.Write(ctx, websocket.MessageText, []byte(frame))) }

	send(`{"type":"connection_init","payload":{"token":` + quote(client.ReadToken) + `}}`)
	var events []string
	for len(events) < wanted {
		_, frame, err := socket.Read(ctx)
		require.NoError(t, err)
		switch gjson.GetBytes(frame, "type").Str {
		case "connection_ack":
			send(`{"type":"subscribe","id":"1","payload":{"query":` + quote(subscription) + `}}`)
		case "next":
			events = append(events, gjson.GetBytes(frame, "payload").Raw)
		case "error", "complete":
			require.FailNow(t, "the subscription ended", "%s after %s", frame, events)
		}
	}
	return jsonList(events)
}

// layOut writes JSON with each short value on one line. It keeps the order of keys and the digits
// of numbers, which clients can see, and evens out white space and escapes, which they cannot.
func layOut(value gjson.Result, indent string) string {
	const width = 100
	if value.Type == gjson.String {
		return quote(value.Str)
	}
	if value.Type != gjson.JSON {
		return value.Raw
	}
	opening, closing, inner := "[", "]", indent+"  "
	if value.IsObject() {
		opening, closing = "{", "}"
	}
	var members []string
	for key, member := range value.ForEach {
		text := layOut(member, inner)
		if value.IsObject() {
			text = quote(key.Str) + ": " + text
		}
		members = append(members, text)
	}
	if line := strings.Join(members, ", "); len(line) <= width && !strings.Contains(line, "\n") {
		return opening + line + closing
	}
	return opening + "\n" + inner + strings.Join(members, ",\n"+inner) + "\n" + indent + closing
}

func quote(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	// Encoding a string into memory cannot fail.
	_ = encoder.Encode(text)
	return strings.TrimSpace(quoted.String())
}

func jsonList(items []string) string { return "[" + strings.Join(items, ",") + "]" }
