// Package art draws placeholder product photographs as SVG.
package art

import (
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
)

// Route is the pattern that Serve answers.
const Route = "GET /images/{shape}/{colour}/{view}"

// Path is the address of a shape in a colour such as "b08968". Each view
// number frames it differently.
func Path(shape, colour string, view int) string {
	return "/images/" + shape + "/" + colour + "/" + strconv.Itoa(view) + ".svg"
}

// Serve answers a Path.
func Serve(w http.ResponseWriter, r *http.Request) {
	drawing, known := shapes()[r.PathValue("shape")]
	colour, colourErr := strconv.ParseUint(r.PathValue("colour"), 16, 24)
	view, viewErr := strconv.ParseUint(strings.TrimSuffix(r.PathValue("view"), ".svg"), 10, 16)
	if !known || colourErr != nil || viewErr != nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "image/svg+xml")
	w.Header().Set("Cache-Control", "public, max-age=86400")
	w.Header().Set("Access-Control-Allow-Origin", "*")
	draw(w, drawing, rgb(colour), int(view))
}

type rgb uint32

const (
	paper rgb = 0xf6f2ec
	ink   rgb = 0x1c1917
)

func (c rgb) String() string { return fmt.Sprintf("#%06x", uint32(c)) }

// towards moves a colour that many percent of the way to another.
func (c rgb) towards(other rgb, percent rgb) rgb {
	var mixed rgb
	for shift := 0; shift < 24; shift += 8 {
		mixed |= ((c>>shift&0xff)*(100-percent) + (other>>shift&0xff)*percent) / 100 << shift
	}
	return mixed
}

const picture = `<svg xmlns="http://www.w3.org/2000/svg" width="1200" height="1200" viewBox="0 0 400 400">
<defs>
<linearGradient id="body" x2="1" y2=".35"><stop stop-color="%[1]s"/><stop offset=".5" stop-color="%[2]s"/><stop offset="1" stop-color="%[3]s"/></linearGradient>
<radialGradient id="shadow"><stop stop-opacity=".24"/><stop offset="1" stop-opacity="0"/></radialGradient>
</defs>
<rect width="400" height="400" fill="%[4]s"/>
<g fill="%[5]s">%[6]s</g>
<g transform="translate(200 200) %[7]s translate(-200 -200)" stroke-linecap="round" stroke-linejoin="round">
<ellipse cx="200" cy="326" rx="125" ry="13" fill="url(#shadow)"/>
<g fill="none" stroke="%[3]s">%[8]s</g>
<path d="%[9]s" fill="url(#body)"/>
<path d="%[10]s" fill="%[11]s"/>
<path d="%[12]s" fill="none" stroke="%[11]s" stroke-width="2"/>
%[13]s
</g>
</svg>
`

func draw(w io.Writer, s shape, colour rgb, view int) {
	framings := []struct{ backdrop, transform string }{
		{`<circle cx="200" cy="196" r="152"/>`, "scale(.94)"},
		{`<rect y="290" width="400" height="110"/>`, "scale(-.88 .88)"},
		{``, "scale(1.7) rotate(-8) translate(0 24)"},
		{`<path d="M70 400V180a130 130 0 0 1 260 0v220z"/>`, "translate(0 26) scale(.74)"},
	}
	framing := framings[view%len(framings)]
	// The backdrop starts from a darkened colour, so that pale products stand out on it.
	tint := colour.towards(0x8a7f70, 55)
	fmt.Fprintf(w, picture,
		colour.towards(0xffffff, 16), colour, colour.towards(ink, 16),
		tint.towards(paper, 90), tint.towards(paper, 76), framing.backdrop, framing.transform,
		s.behind, s.body, s.shade, colour.towards(ink, 30), s.seams, s.front)
}
