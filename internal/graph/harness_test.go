package graph_test

import (
	"bytes"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/graph/serve"
	"github.com/udl-go/udl/internal/testkit/pgtest"
)

// instance is one server on a database.
type instance struct {
	t       testing.TB
	db      *pgxpool.Pool
	service *serve.Service
	url     string
}

type setting func(*config.Config)

func withCaches(nodesMB, responsesMB int) setting {
	return func(cfg *config.Config) { cfg.Cache = config.Cache{NodesMB: nodesMB, ResponsesMB: responsesMB} }
}

func start(t testing.TB, settings ...setting) *instance {
	t.Helper()
	return startOn(t, pgtest.New(t), settings...)
}

func startOn(t testing.TB, db *pgxpool.Pool, settings ...setting) *instance {
	t.Helper()
	cfg := config.Default()
	for _, apply := range settings {
		apply(cfg)
	}
	service, err := serve.New(db, cfg, slog.New(slog.NewTextHandler(t.Output(), nil)))
	require.NoError(t, err)
	server := httptest.NewServer(service)
	t.Cleanup(server.Close)
	return &instance{t: t, db: db, service: service, url: server.URL}
}

type reply struct {
	status int
	header http.Header
	body   []byte

	Data     json.RawMessage
	Entities json.RawMessage `json:"$entities"`
	Errors   []struct {
		Message    string
		Path       []any
		Extensions struct{ Code string }
	}
}

// send takes headers as names and values in turn.
func (in *instance) send(method, target string, body []byte, headers ...string) (reply, error) {
	request, err := http.NewRequest(method, in.url+target, bytes.NewReader(body))
	if err != nil {
		return reply{}, err
	}
	request.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return reply{}, err
	}
	defer response.Body.Close()
	r := reply{status: response.StatusCode, header: response.Header}
	if r.body, err = io.ReadAll(response.Body); err != nil || len(r.body) == 0 || r.header.Get("Content-Encoding") != "" {
		return r, err
	}
	return r, json.Unmarshal(r.body, &r)
}

func (in *instance) tryAsk(query string, variables map[string]any, headers ...string) (reply, error) {
	body, err := json.Marshal(map[string]any{"query": query, "variables": variables})
	if err != nil {
		return reply{}, err
	}
	return in.send(http.MethodPost, "", body, headers...)
}

func (in *instance) ask(query string, variables map[string]any, headers ...string) reply {
	in.t.Helper()
	r, err := in.tryAsk(query, variables, headers...)
	require.NoError(in.t, err)
	return r
}

// expect requires a query to give this data and no error.
func (in *instance) expect(query, data string) {
	in.t.Helper()
	r := in.ask(query, nil)
	require.Empty(in.t, r.Errors, query)
	require.JSONEq(in.t, data, string(r.Data), query)
}

// expectError requires a query's first error to have this code and to contain text.
func (in *instance) expectError(query, code, text string) reply {
	in.t.Helper()
	r := in.ask(query, nil)
	require.NotEmpty(in.t, r.Errors, "%.200s gave %.200s", query, r.body)
	require.Contains(in.t, r.Errors[0].Message, text)
	require.Equal(in.t, code, r.Errors[0].Extensions.Code, r.Errors[0].Message)
	return r
}

// handles returns the handles that a root list, or the nodes of a search, give.
func (in *instance) handles(field string) []string {
	in.t.Helper()
	selection := "{ handle }"
	if strings.HasPrefix(field, "search") {
		selection = "{ nodes { handle } }"
	}
	r := in.ask("{ found: "+field+selection+" }", nil)
	require.Empty(in.t, r.Errors, field)
	var data struct{ Found json.RawMessage }
	require.NoError(in.t, json.Unmarshal(r.Data, &data))
	var page struct{ Nodes []struct{ Handle string } }
	if data.Found[0] == '[' {
		require.NoError(in.t, json.Unmarshal(data.Found, &page.Nodes))
	} else {
		require.NoError(in.t, json.Unmarshal(data.Found, &page))
	}
	handles := []string{}
	for _, node := range page.Nodes {
		handles = append(handles, node.Handle)
	}
	return handles
}

func (in *instance) exec(sql string, args ...any) {
	in.t.Helper()
	_, err := in.db.Exec(in.t.Context(), sql, args...)
	require.NoError(in.t, err)
}
