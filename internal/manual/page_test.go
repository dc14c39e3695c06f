package manual_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const root = "../.."

var fence = regexp.MustCompile("(?ms)^ *```([^\n]*)\n(.*?)^ *```$")

// block is a fenced block of a page. The fence "```text eventually" has the language "text" and the mark "eventually".
type block struct {
	language, mark, text string
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

func blocksOf(page string) []block {
	var blocks []block
	for _, match := range fence.FindAllStringSubmatch(page, -1) {
		language, mark, _ := strings.Cut(match[1], " ")
		blocks = append(blocks, block{language: language, mark: mark, text: match[2]})
	}
	return blocks
}

// pages fails the test if a pattern matches nothing, so that a moved folder cannot turn the checks off.
func pages(t *testing.T, patterns ...string) []string {
	t.Helper()
	var paths []string
	for _, pattern := range patterns {
		matches, err := filepath.Glob(filepath.Join(root, pattern))
		require.NoError(t, err)
		require.NotEmpty(t, matches, pattern)
		paths = append(paths, matches...)
	}
	return paths
}
