package contentdoc

import (
	"cmp"
	"html"
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/model"
)

// Target is a published entry or asset that a rich text names.
type Target struct {
	ID string
	// ContentType is set for an entry, and the rest for an asset.
	ContentType                       string
	URL, MimeType, Title, Description string
	Width, Height                     string
}

var (
	elements = map[string]string{
		"paragraph": "p", "blockquote": "blockquote",
		"heading-1": "h1", "heading-2": "h2", "heading-3": "h3", "heading-4": "h4", "heading-5": "h5", "heading-6": "h6",
		"ordered-list": "ol", "unordered-list": "ul", "list-item": "li",
		"table": "table", "table-row": "tr", "table-cell": "td", "table-header-cell": "th",
	}
	marks = map[string]string{
		"bold": "strong", "italic": "em", "underline": "u", "code": "code", "strikethrough": "s", "superscript": "sup", "subscript": "sub",
	}
)

// RichTextHTML renders a decoded rich text. Every text is escaped, and an address that could run a script is dropped.
//
// find returns the target of a link if it is published. Only the site knows where an entry is shown, so an entry
// becomes an element with data-entry-id and data-content-type.
func RichTextHTML(document any, find func(link any) (Target, bool)) string {
	w := htmlWriter{find: find}
	w.node(document)
	return w.String()
}

type htmlWriter struct {
	strings.Builder
	find func(link any) (Target, bool)
}

func (w *htmlWriter) node(value any) {
	node, _ := value.(map[string]any)
	nodeType, _ := node["nodeType"].(string)
	data, _ := node["data"].(map[string]any)
	target, published := w.find(data["target"])
	entry := []string{"data-entry-id", target.ID, "data-content-type", target.ContentType}
	uri, _ := data["uri"].(string)

	switch {
	case nodeType == "text":
		w.text(node)
	case nodeType == "hr":
		w.open("hr")
	case elements[nodeType] != "":
		w.element(elements[nodeType], node)
	case nodeType == "hyperlink" && model.SafeAddress(uri):
		w.element("a", node, "href", uri)
	case nodeType == "asset-hyperlink" && model.SafeAddress(target.URL):
		w.element("a", node, "href", target.URL)
	case nodeType == "embedded-asset-block" && model.SafeAddress(target.URL):
		w.asset(target)
	case nodeType == "entry-hyperlink" && published:
		w.element("a", node, entry...)
	case nodeType == "embedded-entry-inline" && published:
		w.element("span", node, entry...)
	case nodeType == "embedded-entry-block" && published:
		w.element("div", node, entry...)
	default:
		// The document itself, a link that leads nowhere and a kind of node that is new all keep their words.
		w.content(node)
	}
}

func (w *htmlWriter) content(node map[string]any) {
	children, _ := node["content"].([]any)
	for _, child := range children {
		w.node(child)
	}
}

func (w *htmlWriter) element(name string, node map[string]any, attributes ...string) {
	w.open(name, attributes...)
	w.content(node)
	w.close(name)
}

// open takes names and values in turn. It leaves out an attribute without a value, but for alt, where that means "decoration".
func (w *htmlWriter) open(name string, attributes ...string) {
	w.WriteString("<" + name)
	for pair := range slices.Chunk(attributes, 2) {
		if pair[1] != "" || pair[0] == "alt" {
			w.WriteString(" " + pair[0] + `="` + html.EscapeString(pair[1]) + `"`)
		}
	}
	w.WriteString(">")
}

func (w *htmlWriter) close(name string) { w.WriteString("</" + name + ">") }

func (w *htmlWriter) text(node map[string]any) {
	given, _ := node["marks"].([]any)
	var opened []string
	for _, value := range given {
		mark, _ := value.(map[string]any)
		if name, _ := mark["type"].(string); marks[name] != "" {
			opened = append(opened, marks[name])
			w.open(marks[name])
		}
	}
	text, _ := node["value"].(string)
	w.WriteString(strings.ReplaceAll(html.EscapeString(text), "\n", "<br>"))
	for _, name := range slices.Backward(opened) {
		w.close(name)
	}
}

func (w *htmlWriter) asset(file Target) {
	switch kind, _, _ := strings.Cut(file.MimeType, "/"); kind {
	case "image":
		w.open("img", "src", file.URL, "alt", cmp.Or(file.Description, file.Title), "width", file.Width, "height", file.Height)
	case "video", "audio":
		w.open(kind, "src", file.URL, "title", file.Title, "controls", "controls")
		w.close(kind)
	default:
		w.open("a", "href", file.URL)
		w.WriteString(html.EscapeString(cmp.Or(file.Title, file.URL)))
		w.close("a")
	}
}
