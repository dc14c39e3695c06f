package shopdoc

import (
	"encoding/json"
	"html"
	"strconv"
	"strings"

	"github.com/udl-go/udl/internal/model"
)

// RichTextType is the type of a metafield, or of a metaobject's field, whose value RichTextHTML takes.
const RichTextType = "rich_text_field"

type richNode struct {
	Type, Value, ListType string
	URL, Title, Target    string
	Level                 int
	Bold, Italic          bool
	Children              []richNode
}

// RichTextHTML renders Shopify's rich text. Every text is escaped, and an address that could run a script is dropped.
func RichTextHTML(value string) (string, error) {
	var root richNode
	if err := json.Unmarshal([]byte(value), &root); err != nil {
		return "", err
	}
	var out strings.Builder
	root.write(&out)
	return out.String(), nil
}

func (n *richNode) write(out *strings.Builder) {
	switch {
	case n.Type == "text":
		out.WriteString(n.text())
	case n.Type == "paragraph":
		n.element(out, "p", "")
	case n.Type == "heading":
		n.element(out, "h"+strconv.Itoa(min(max(n.Level, 1), 6)), "")
	case n.Type == "list" && n.ListType == "ordered":
		n.element(out, "ol", "")
	case n.Type == "list":
		n.element(out, "ul", "")
	case n.Type == "list-item":
		n.element(out, "li", "")
	case n.Type == "link" && model.SafeAddress(n.URL):
		n.element(out, "a", n.linkAttributes())
	default:
		// The root, an unsafe link and a kind of node that is new all keep their words.
		n.content(out)
	}
}

func (n *richNode) content(out *strings.Builder) {
	for i := range n.Children {
		n.Children[i].write(out)
	}
}

func (n *richNode) element(out *strings.Builder, name, attributes string) {
	out.WriteString("<" + name + attributes + ">")
	n.content(out)
	out.WriteString("</" + name + ">")
}

func (n *richNode) text() string {
	text := strings.ReplaceAll(html.EscapeString(n.Value), "\n", "<br>")
	if n.Italic {
		text = "<em>" + text + "</em>"
	}
	if n.Bold {
		text = "<strong>" + text + "</strong>"
	}
	return text
}

func (n *richNode) linkAttributes() string {
	attributes := ` href="` + html.EscapeString(n.URL) + `"`
	if n.Title != "" {
		attributes += ` title="` + html.EscapeString(n.Title) + `"`
	}
	if n.Target == "_blank" {
		attributes += ` target="_blank" rel="noopener"`
	}
	return attributes
}
