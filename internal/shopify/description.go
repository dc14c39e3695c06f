package shopify

import (
	"regexp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

var styleOrScript = regexp.MustCompile(`(?i)<(style|script)`)

// visibleText returns Shopify's plain description, unless the markup has a style sheet or a script. Shopify promises
// only to remove the tags, which would leave their code in the text, where a search for "red" finds "color: red".
func visibleText(description, markup string) string {
	if styleOrScript.MatchString(markup) {
		return plainText(markup)
	}
	return description
}

// plainText does to translated markup what Shopify does to make a description: it drops the tags and joins the lines.
func plainText(markup string) string {
	var words strings.Builder
	tokens := html.NewTokenizer(strings.NewReader(markup))
	hidden := false
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		if kind == html.TextToken {
			if !hidden {
				words.Write(tokens.Text())
			}
			continue
		}
		name, _ := tokens.TagName()
		switch atom.Lookup(name) {
		case atom.A, atom.B, atom.Em, atom.I, atom.Span, atom.Strong, atom.Sub, atom.Sup, atom.U:
		case atom.Script, atom.Style:
			hidden = kind == html.StartTagToken
		default:
			words.WriteByte(' ')
		}
	}
	return strings.Join(strings.Fields(words.String()), " ")
}
