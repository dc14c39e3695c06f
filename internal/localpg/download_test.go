package localpg

import (
	"archive/zip"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// mirror serves version 17 only, as three shell scripts that print a version and otherwise fail.
func mirror(t *testing.T) string {
	t.Helper()
	scripts, err := os.ReadFile("testdata/scripts.txz")
	require.NoError(t, err)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasSuffix(r.URL.Path, ".jar") || !strings.Contains(r.URL.Path, "/17.") {
			http.NotFound(w, r)
			return
		}
		jar := zip.NewWriter(w)
		entry, err := jar.Create("postgres.txz")
		if assert.NoError(t, err) {
			_, err = entry.Write(scripts)
			assert.NoError(t, err)
		}
		assert.NoError(t, jar.Close())
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestDownloadKeepsOnlyThePrograms(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()

	found, err := downloadInto(t.Context(), folder, mirror(t), 17, account{})

	require.NoError(t, err)
	assert.Equal(t, binaries{dir: filepath.Join(folder, "postgres-17", "bin"), major: 17}, found)
	left, err := os.ReadDir(folder)
	require.NoError(t, err)
	assert.Len(t, left, 1)
}

func TestFailedDownloadLeavesNothing(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()

	_, err := downloadInto(t.Context(), folder, mirror(t), 16, account{})
	require.ErrorContains(t, err, "16.")
	_, err = downloadInto(t.Context(), folder, mirror(t), 99, account{})
	require.ErrorContains(t, err, "only versions 15 to 18")

	left, err := os.ReadDir(folder)
	require.NoError(t, err)
	assert.Empty(t, left)
}
