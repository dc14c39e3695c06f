package catalog

import (
	"cmp"
	"context"
	"encoding/json"
	"html"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/udl-go/udl/internal/model/catalogdoc"
	"github.com/udl-go/udl/internal/model/contentdoc"
)

// A linkTarget is a published asset, or an entry, which has only an id and a ContentType.
type linkTarget struct {
	contentdoc.Asset
	ContentType string `json:"contentType"`
}

// linkTargets is keyed by node id.
type linkTargets map[string]linkTarget

func (c *cache) readLinkTargets(ctx context.Context, ids set[string]) (linkTargets, error) {
	targets := linkTargets{}
	if len(ids) == 0 {
		return targets, nil
	}
	rows, err := c.q.NodesAsTheSourceHasThem(ctx, sortedKeys(ids))
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		var target linkTarget
		if err := json.Unmarshal(row.Data, &target); err != nil {
			return nil, err
		}
		targets[row.ID] = target
	}
	return targets, nil
}

// entryValues turns the fields of one space's entries in one locale into the import API's values.
type entryValues struct {
	space, locale string
	targets       linkTargets
}

// convert returns nil for a field that is empty or does not suit path, so that the value beneath shows.
func (v entryValues) convert(path string, field any) json.RawMessage {
	var value any
	switch name, _, _ := strings.Cut(path, "."); name {
	case "images":
		value = v.images(field)
	case "tags":
		value = texts(field)
	case "description", "shortDescription":
		value = v.markup(field)
	case "attributes":
		value = v.attribute(field)
	default:
		text, isText := field.(string)
		if value = strings.TrimSpace(text); !isText {
			value = prose(v.markup(field))
		}
	}
	encoded, err := json.Marshal(value)
	if err != nil || string(encoded) == "null" || string(encoded) == `""` {
		return nil
	}
	return encoded
}

func (v entryValues) attribute(field any) any {
	switch field := field.(type) {
	case map[string]any:
		return v.markup(field)
	case []any:
		return texts(field)
	default:
		return field
	}
}

func itemsOf(field any) []any {
	if items, isList := field.([]any); isList {
		return items
	}
	return []any{field}
}

func texts(field any) []string {
	var all []string
	for _, item := range itemsOf(field) {
		if text, _ := item.(string); strings.TrimSpace(text) != "" {
			all = append(all, strings.TrimSpace(text))
		}
	}
	return all
}

func (v entryValues) find(link any) (linkTarget, bool) {
	id, _ := contentdoc.LinkTarget(link, v.space, v.locale)
	target, published := v.targets[id]
	return target, published
}

func (v entryValues) images(field any) []catalogdoc.Image {
	var images []catalogdoc.Image
	for _, link := range itemsOf(field) {
		if asset, _ := v.find(link); asset.URL != nil && strings.HasPrefix(orZero(asset.MimeType), "image/") {
			label := nilIfZero(cmp.Or(orZero(asset.Description), orZero(asset.Title)))
			images = append(images, catalogdoc.Image{URL: *asset.URL, Label: label, Width: asset.Width, Height: asset.Height})
		}
	}
	return images
}

var (
	blankLine = regexp.MustCompile(`\s*\n\s*\n\s*`)
	// Contentful's editor leaves an empty paragraph at the end, and in a field that has been cleared.
	emptyEnd = regexp.MustCompile(`(<p>(\s|<br>)*</p>)+$`)
)

// markup gives rich text, or plain text in paragraphs, as HTML in which every character of the text is escaped.
func (v entryValues) markup(field any) string {
	if text, isText := field.(string); isText {
		var paragraphs strings.Builder
		for _, paragraph := range slices.DeleteFunc(blankLine.Split(strings.TrimSpace(text), -1), func(p string) bool { return p == "" }) {
			paragraphs.WriteString("<p>" + strings.ReplaceAll(html.EscapeString(paragraph), "\n", "<br>") + "</p>")
		}
		return paragraphs.String()
	}
	return emptyEnd.ReplaceAllString(contentdoc.RichTextHTML(field, func(link any) (contentdoc.Target, bool) {
		target, published := v.find(link)
		return contentdoc.Target{
			ID: target.ContentfulID, ContentType: target.ContentType, URL: orZero(target.URL), MimeType: orZero(target.MimeType),
			Title: orZero(target.Title), Description: orZero(target.Description), Width: pixels(target.Width), Height: pixels(target.Height),
		}, published
	}), "")
}

func pixels(count *int32) string {
	if count == nil {
		return ""
	}
	return strconv.Itoa(int(*count))
}

func orZero[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}
