package blog_test

import (
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheGuideShowsThisCode(t *testing.T) {
	t.Parallel()
	guide, err := os.ReadFile("../../docs/writing-a-source.md")
	require.NoError(t, err)
	blocks := regexp.MustCompile("(?s)\n```go\n(.*?\n)```\n").FindAllSubmatch(guide, -1)
	files := []string{"blog.go", "webhook.go", "conformance_test.go"}
	require.Len(t, blocks, len(files), "each Go block in the guide is one file of this package")
	for i, name := range files {
		code, err := os.ReadFile(name)
		require.NoError(t, err)
		require.Equal(t, string(code), string(blocks[i][1]), "copy %s into the guide", name)
	}
}
