package main

import (
	"fmt"
	"html"
	"strings"
)

// The chart's geometry, in pixels.
const (
	chartWidth = 760
	margin     = 20
	barsLeft   = 200
	longestBar = 480
	barHeight  = 18
	rowHeight  = 24
)

// barGroup is drawn to a linear scale of its own.
type barGroup struct {
	title string
	bars  []bar
}

type bar struct {
	label string
	value float64
	ours  bool
}

// chart returns an SVG with its own background, so that it reads on a dark page too.
func chart(title string, groups []barGroup) string {
	var shapes strings.Builder
	text := func(x, y int, style, content string) {
		fmt.Fprintf(&shapes, "<text x=\"%d\" y=\"%d\" %s>%s</text>\n", x, y, style, html.EscapeString(content))
	}
	y := margin + barHeight
	text(margin, y, `font-size="18" font-weight="600"`, title)
	for _, group := range groups {
		y += rowHeight + barHeight
		text(margin, y, `font-weight="600"`, group.title)
		var highest float64
		for _, b := range group.bars {
			highest = max(highest, b.value)
		}
		for _, b := range group.bars {
			y += rowHeight
			length, colour := max(1, int(longestBar*b.value/highest)), "#9aa4b2"
			if b.ours {
				colour = "#2563eb"
			}
			text(barsLeft-10, y, `text-anchor="end"`, b.label)
			fmt.Fprintf(&shapes, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" rx=\"2\" fill=\"%s\"/>\n",
				barsLeft, y-barHeight+4, length, barHeight, colour)
			text(barsLeft+length+8, y, `font-weight="600"`, rate(b.value))
		}
	}
	const frame = `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d" role="img"
font-family="system-ui, sans-serif" font-size="13" fill="#1f2937">
<title>%[3]s</title>
<rect width="100%%" height="100%%" rx="8" fill="#ffffff"/>
%[4]s</svg>
`
	return fmt.Sprintf(frame, chartWidth, y+margin, html.EscapeString(title), shapes.String())
}
