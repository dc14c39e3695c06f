package catalog

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

var (
	// directive is one of Magento's, such as {{widget type="…"}}, which its storefront replaces.
	directive = regexp.MustCompile(`\{\{[^{}]*\}\}`)
	// moreThanTags finds an entity, a directive, a comment or an element whose text is not shown.
	moreThanTags = regexp.MustCompile(`(?i)&#?\w|\{\{|<(!--|script|style|iframe|noscript)`)
)

// plainText returns the words that a shopper reads in two pieces of HTML. It is nil if dropping
// the tags gives them, as the index does, so that most documents do not hold their text twice.
func plainText(short, long *string) *string {
	var markup string
	for _, piece := range []*string{short, long} {
		if piece != nil {
			markup += *piece + " "
		}
	}
	if !moreThanTags.MatchString(markup) {
		return nil
	}
	var text strings.Builder
	writeText(&text, directive.ReplaceAllString(markup, " "), nil)
	return new(strings.Join(strings.Fields(text.String()), " "))
}

// prose returns HTML as text to show, which a tag inside a word or before a full stop must not break.
func prose(markup string) string {
	var text strings.Builder
	writeText(&text, markup, []atom.Atom{atom.A, atom.B, atom.Code, atom.Em, atom.I, atom.S, atom.Span, atom.Strong, atom.Sub, atom.Sup, atom.U})
	return strings.Join(strings.Fields(text.String()), " ")
}

// writeText puts a space for each tag that is not among inline.
func writeText(text *strings.Builder, markup string, inline []atom.Atom) {
	tokens := html.NewTokenizer(strings.NewReader(markup))
	for hidden := false; ; {
		switch kind := tokens.Next(); kind {
		case html.ErrorToken:
			return
		case html.TextToken:
			if !hidden {
				text.Write(tokens.Text())
			}
		default:
			name, _ := tokens.TagName()
			tag := atom.Lookup(name)
			hidden = kind == html.StartTagToken && (tag == atom.Script || tag == atom.Style || tag == atom.Iframe || tag == atom.Noscript)
			if !slices.Contains(inline, tag) {
				text.WriteByte(' ')
			}
		}
	}
}
