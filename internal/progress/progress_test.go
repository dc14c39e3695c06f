package progress

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestPlainOutputHasALineForEachPhase(t *testing.T) {
	t.Parallel()
	var out strings.Builder
	display := New(&out)

	display.Update("shop", "", 0, 0)
	display.Update("shop", "exporting", 0, 0)
	display.Update("shop", "reading", 5, 0)
	display.Update("shop", "merging", 1, 10)
	display.Update("shop", "merging", 2, 10)
	fmt.Fprintln(display, "a log line")
	display.Done()

	assert.False(t, display.Terminal())
	assert.Equal(t, "shop: exporting\nshop: reading 5\nshop: merging 1/10\na log line\n", out.String())
}

func TestBarGivesWayToLogLinesAndFollowsAGrowingTotal(t *testing.T) {
	t.Parallel()
	var out strings.Builder
	display := &Display{out: &out, terminal: true}

	display.Update("shop", "reading", 3, 0)
	display.Update("shop", "reading", 10, 10)
	fmt.Fprintln(display, "a log line")
	display.Update("shop", "reading", 15, 20)
	display.Done()

	assert.Regexp(t, `(?s)shop: reading.*\r\x1b\[Ka log line\n.*shop: reading +75%.*15/20.*\r\x1b\[K$`, out.String())
}
