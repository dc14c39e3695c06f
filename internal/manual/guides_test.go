package manual_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/testkit/apptest"
)

var trailingSpace = regexp.MustCompile(`(?m) +$`)

func TestEveryGuidePrintsWhatItSays(t *testing.T) {
	t.Parallel()
	for _, guide := range pages(t, "docs/guides/*.md") {
		t.Run(filepath.Base(guide), func(t *testing.T) {
			t.Parallel()
			term := newTerminal(t)
			blocks := append(blocksOf(read(t, guide)), block{})
			compared := 0
			for i, commands := range blocks {
				if commands.language != "sh" || commands.mark == "notest" {
					continue
				}
				switch shown := blocks[i+1]; {
				case serverCommand.MatchString(commands.text):
					term.start(commands.text)
				case shown.language != "text":
					require.NoError(t, try(term, commands, "…"))
				case shown.mark == "eventually":
					apptest.Eventually(t, func() error { return try(term, commands, shown.text) })
					compared++
				default:
					require.NoError(t, try(term, commands, shown.text))
					compared++
				}
			}
			require.Positive(t, compared, "a guide shows what its commands print")
		})
	}
}

// try runs a block and compares its output with shown, in which "…" stands for any text. Alone on a line, it may also stand for no line.
func try(term *terminal, commands block, shown string) error {
	outcome := term.run(commands.text)
	if failed := outcome.Code != 0; failed != (commands.mark == "fails") {
		return fmt.Errorf("%s\nexited with %d:\n%s", commands.text, outcome.Code, outcome.Stdout)
	}
	pattern := strings.NewReplacer("\n…", ".*", "…\n", ".*", "…", ".*").Replace(regexp.QuoteMeta(strings.TrimSpace(shown)))
	printed := strings.TrimSpace(trailingSpace.ReplaceAllString(outcome.Stdout, ""))
	if !regexp.MustCompile(`(?s)\A` + pattern + `\z`).MatchString(printed) {
		return fmt.Errorf("%s\nprinted:\n%s\n\nbut the guide shows:\n%s", commands.text, printed, shown)
	}
	return nil
}
