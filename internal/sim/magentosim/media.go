package magentosim

import (
	"fmt"
	"hash/crc32"
	"html"
	"net/http"
	"path"
	"strings"
)

// placeholderImage draws a tile with the file's name, in a colour that follows from it.
func placeholderImage(w http.ResponseWriter, r *http.Request) {
	name := path.Base(r.PathValue("file"))
	name = strings.TrimSuffix(name, path.Ext(name))
	w.Header().Set("Content-Type", "image/svg+xml")
	fmt.Fprintf(w, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 400 400">`+
		`<rect width="400" height="400" fill="hsl(%d 45%% 80%%)"/>`+
		`<text x="200" y="208" text-anchor="middle" font-family="sans-serif" font-size="24">%s</text></svg>`,
		crc32.ChecksumIEEE([]byte(name))%360, html.EscapeString(name))
}
