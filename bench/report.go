package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// section is one part's results in Markdown, and its SVG chart if it has one.
type section struct{ text, chart string }

// publish replaces what stands between the part's two markers in performance.md.
func publish(dir, part string, result section) error {
	path := filepath.Join(dir, "performance.md")
	page, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	opening, closing := "<!-- bench:"+part+" -->\n", "<!-- /bench:"+part+" -->"
	before, rest, opened := strings.Cut(string(page), opening)
	_, after, closed := strings.Cut(rest, closing)
	if !opened || !closed {
		return fmt.Errorf("%s lacks the markers %s and %s", path, strings.TrimSpace(opening), closing)
	}
	if result.chart != "" {
		if err := os.WriteFile(filepath.Join(dir, "performance.svg"), []byte(result.chart), 0o600); err != nil {
			return err
		}
	}
	return os.WriteFile(path, []byte(before+opening+"\n"+result.text+"\n"+closing+after), 0o600)
}

// table is a Markdown table.
type table struct{ strings.Builder }

func newTable(headings ...string) *table {
	t := &table{}
	t.add(headings...)
	t.WriteString(strings.Repeat("|---", len(headings)) + "|\n")
	return t
}

func (t *table) add(cells ...string) { t.WriteString("| " + strings.Join(cells, " | ") + " |\n") }

func times(ratio float64) string { return significant(ratio) + "×" }

func rate(perSecond float64) string { return significant(perSecond) }

// significant keeps three digits, or all before the point.
func significant(value float64) string {
	switch {
	case value < 10:
		return fmt.Sprintf("%.2f", value)
	case value < 100:
		return fmt.Sprintf("%.1f", value)
	default:
		return grouped(int(math.Round(value)))
	}
}

func grouped(number int) string { return message.NewPrinter(language.English).Sprint(number) }

func brief(d time.Duration) string {
	switch {
	case d < time.Millisecond:
		return fmt.Sprintf("%d µs", d.Microseconds())
	case d < time.Second:
		return significant(d.Seconds()*1000) + " ms"
	default:
		return significant(d.Seconds()) + " s"
	}
}

func megabytes(bytes int64) string { return grouped(int(bytes>>20)) + " MB" }
