package main

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnswersAreComparedByNameValueAndOrder(t *testing.T) {
	t.Parallel()
	nested, err := valuesOf([]byte(`{"data":{"a":{"tags":["x","y"],"price":{"amount":"1"}}}}`))
	require.NoError(t, err)

	for reply, equal := range map[string]bool{
		`{"data":{"b":{"tags":["x","y"],"amount":"1"}}}`: true,
		`{"data":{"b":{"tags":["y","x"],"amount":"1"}}}`: false,
		`{"data":{"b":{"tags":["x","y"],"amount":1}}}`:   false,
		`{"data":{"b":{"tags":["x","y"],"cost":"1"}}}`:   false,
		`{"data":{"b":{"tags":["x"],"amount":"1"}}}`:     false,
	} {
		values, err := valuesOf([]byte(reply))
		require.NoError(t, err)
		assert.Equal(t, equal, assert.ObjectsAreEqual(nested, values), reply)
	}
	for _, reply := range []string{`{"data":{"a":null}}`, `{"errors":[{}],"data":{"a":{"b":1}}}`, `{}`} {
		_, err := valuesOf([]byte(reply))
		assert.Error(t, err, reply)
	}
}

func TestARunWithAFailedRequestGivesNoFigure(t *testing.T) {
	t.Parallel()
	result, err := parseLoad("Running\nresult 500 9000 0 2.000000 150 900\n")
	require.NoError(t, err)
	assert.Equal(t, sample{requests: 500, bytes: 9000, elapsed: 2 * time.Second, p50: 150 * time.Microsecond, p99: 900 * time.Microsecond}, result)

	_, err = parseLoad("Running\nresult 500 9000 1 2.000000 150 900\n503 busy")
	require.ErrorContains(t, err, "503 busy")
	_, err = parseLoad("Running\nresult 500 9000 0 0.000000 150 900\n")
	require.Error(t, err, "the run never finished")
}

func TestARunOfShortRepliesGivesNoFigure(t *testing.T) {
	t.Parallel()
	inspected := sample{requests: 10, bytes: 30_000}
	require.NoError(t, sameReplySize(sample{requests: 100, bytes: 299_000}, inspected))
	require.ErrorContains(t, sameReplySize(sample{requests: 100, bytes: 290_000}, inspected), "2900 bytes")
}

func TestPublishingReplacesOnlyItsOwnSection(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../docs/performance.md")
	require.NoError(t, err)
	dir := t.TempDir()
	path := filepath.Join(dir, "performance.md")
	require.NoError(t, os.WriteFile(path, page, 0o600))

	parts := new(rig).parts()
	for _, version := range []string{"former ", "latest "} {
		for _, p := range parts {
			require.NoError(t, publish(dir, p.name, section{text: version + p.name}))
		}
	}
	page, err = os.ReadFile(path)
	require.NoError(t, err)
	for _, p := range parts {
		assert.Contains(t, string(page), "latest "+p.name)
		assert.NotContains(t, string(page), "former "+p.name)
	}
	assert.Contains(t, string(page), "## Method")
}
