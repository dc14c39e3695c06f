package main

import (
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/sim/contentfulsim"
	"github.com/udl-go/udl/internal/testkit/pgtest"
)

func TestCodegenNeedsASyncedContentModel(t *testing.T) {
	t.Parallel()
	space := contentfulsim.New(contentfulsim.Locale{Code: "en-US"})
	space.SetContentType(contentfulsim.ContentType{ID: "story"})
	cdn := httptest.NewServer(space)
	t.Cleanup(cdn.Close)
	dir := t.TempDir()
	yaml := fmt.Sprintf("database_url: %q\nsources: {cms: {type: contentful, space_id: %s, access_token: %s, api_url: %q}}\n",
		pgtest.EmptyURL(t), contentfulsim.SpaceID, contentfulsim.AccessToken, cdn.URL)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "udl.yaml"), []byte(yaml), 0o600))
	out := filepath.Join(dir, "types")

	fails(t, udl(t, dir, "codegen", "--out", out), "run `udl sync cms` first")
	require.NoDirExists(t, out)

	require.NotContains(t, succeeds(t, udl(t, dir, "schema")), "ContentfulStory")

	succeeds(t, udl(t, dir, "sync"))
	require.Contains(t, succeeds(t, udl(t, dir, "schema")), "allContentfulStory(")
	require.Contains(t, succeeds(t, udl(t, dir, "codegen", "--out", out)), "Contentful content types: 1")
	types, err := os.ReadFile(filepath.Join(out, "index.ts"))
	require.NoError(t, err)
	require.Contains(t, string(types), "export interface ContentfulStory ")
}
