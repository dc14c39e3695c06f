package shopify

import (
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func sessionAnswering(t *testing.T, body string) session {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, err := io.WriteString(w, body)
		assert.NoError(t, err)
	}))
	t.Cleanup(server.Close)
	return testSession(t, server.URL)
}

func TestNullBesideAnErrorIsNotAbsence(t *testing.T) {
	t.Parallel()
	ids := []string{"there", "unreadable", "deleted"}
	const data = `"data":{"nodes":[{"id":"there"},null,null]}`

	s := sessionAnswering(t, `{`+data+`,"errors":[{"message":"No.","path":["nodes",1,"title"]}]}`)
	gone, rest, err := s.stillThere(t.Context(), ids)
	require.NoError(t, err)
	assert.Equal(t, []string{"deleted"}, gone)
	assert.Equal(t, []string{"there", "unreadable"}, rest)

	for _, body := range []string{
		`{` + data + `,"errors":[{"message":"No."}]}`,
		`{` + data + `,"errors":[{"message":"No.","path":["nodes","title"]}]}`,
		`{"data":{"nodes":[null]}}`,
	} {
		gone, _, err := sessionAnswering(t, body).stillThere(t.Context(), ids)
		require.Error(t, err)
		assert.Empty(t, gone)
	}
}

func TestProductDeletedBetweenItsPagesFailsAlone(t *testing.T) {
	t.Parallel()
	s := sessionAnswering(t, `{"data":{"owner":null,"nodes":[
		{"id":"long","status":"ACTIVE","published":true,"variants":{"pageInfo":{"hasNextPage":true,"endCursor":"x"}}},
		{"id":"short","status":"ACTIVE","published":true}]}}`)

	read, err := s.readProducts(t.Context(), []string{"long", "short"})

	require.NoError(t, err)
	require.ErrorIs(t, read.failed["long"], errVanished)
	assert.Equal(t, []string{"short"}, slices.Collect(maps.Keys(read.found)))
}

func TestCursorThatDoesNotMoveEndsThePaging(t *testing.T) {
	t.Parallel()
	s := sessionAnswering(t, `{"data":{"page":{"nodes":[],"pageInfo":{"hasNextPage":true,"endCursor":"x"}}}}`)
	_, err := s.readLocations(t.Context())
	require.ErrorContains(t, err, "did not move")
}
