// Package httpio reads the headers and bodies of requests, for every route alike.
package httpio

import (
	"net/http"
	"strings"
)

// Bearer returns the token in the value of an Authorization header, or "" if the value has another scheme.
func Bearer(authorization string) string {
	scheme, token, _ := strings.Cut(authorization, " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

// Token returns the Bearer token that the headers carry, or "".
func Token(header http.Header) string { return Bearer(header.Get("Authorization")) }

// AcceptsGzip reports whether the reply may be compressed.
func AcceptsGzip(r *http.Request) bool { return Accepts(r, "Accept-Encoding", "gzip") }

// Accepts reports whether a header lists the value without the weight zero.
func Accepts(r *http.Request, header, value string) bool {
	for _, line := range r.Header[header] {
		for item := range strings.SplitSeq(line, ",") {
			name, options, _ := strings.Cut(item, ";")
			if strings.EqualFold(strings.TrimSpace(name), value) {
				_, weight, weighted := strings.Cut(options, "q=")
				return !weighted || strings.Trim(weight, "0. ") != ""
			}
		}
	}
	return false
}
