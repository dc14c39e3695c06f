package magento

import (
	"html"
	"regexp"
)

var (
	urlDirective = regexp.MustCompile(`\{\{(media|store) (?:direct_)?url=(?:&quot;|["'])?/?(.*?)(?:&quot;|["'])?\s*\}\}`)
	// An escaped block has no tag inside.
	htmlBlock = regexp.MustCompile(`(<div\b[^>]*\bdata-content-type="html"[^>]*>)([^<]*)(</div>)`)
	entity    = regexp.MustCompile(`&#?\w+;`)
)

// render does what Magento's editors leave to the storefront: it unescapes Page Builder's HTML blocks and fills in addresses.
func (v view) render(content text) string {
	unescaped := htmlBlock.ReplaceAllStringFunc(string(content), func(block string) string {
		parts := htmlBlock.FindStringSubmatch(block)
		return parts[1] + string(plain(text(parts[2]))) + parts[3]
	})
	return urlDirective.ReplaceAllStringFunc(unescaped, func(directive string) string {
		parts := urlDirective.FindStringSubmatch(directive)
		if parts[1] == "media" {
			return v.MediaURL + parts[2]
		}
		return v.BaseURL + parts[2]
	})
}

// plain decodes a name or label. The storefront prints those as HTML, so merchants type entities.
// One needs its semicolon, or "Cut&copy" would get a copyright sign.
func plain(label text) text {
	return text(entity.ReplaceAllStringFunc(string(label), html.UnescapeString))
}
