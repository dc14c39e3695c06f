package manual_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

var (
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
)

func TestEveryLinkLeadsToAFileAndItsHeading(t *testing.T) {
	t.Parallel()
	for _, page := range pages(t, "*.md", "docs/*.md", "docs/guides/*.md", "examples/*/README.md") {
		for _, target := range linksOf(t, page) {
			file, anchor, hasAnchor := strings.Cut(target, "#")
			path := page
			if file != "" {
				path = filepath.Join(filepath.Dir(page), file)
			}
			_, err := os.Stat(path)
			if assert.NoError(t, err, "%s links to %s", page, target) && hasAnchor {
				assert.Contains(t, anchorsOf(t, path), anchor, "%s links to %s", page, target)
			}
		}
	}
}

func TestTheIndexListsEveryPage(t *testing.T) {
	t.Parallel()
	index := filepath.Join(root, "docs", "README.md")
	listed := []string{index}
	for _, target := range linksOf(t, index) {
		listed = append(listed, filepath.Join(root, "docs", target))
	}
	assert.Subset(t, listed, pages(t, "docs/*.md", "docs/guides/*.md"))
}

// linksOf leaves out links to other sites.
func linksOf(t *testing.T, path string) []string {
	t.Helper()
	var targets []string
	for _, match := range link.FindAllStringSubmatch(prose(t, path), -1) {
		if !strings.Contains(match[1], "://") {
			targets = append(targets, match[1])
		}
	}
	return targets
}

// anchorsOf names each heading as GitHub does.
func anchorsOf(t *testing.T, path string) []string {
	t.Helper()
	var anchors []string
	for _, match := range heading.FindAllStringSubmatch(prose(t, path), -1) {
		anchors = append(anchors, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return anchors
}

func prose(t *testing.T, path string) string {
	t.Helper()
	return fence.ReplaceAllString(read(t, path), "")
}
