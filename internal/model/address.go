package model

import (
	"net/url"
	"slices"
	"strings"
)

// SafeAddress reports whether a link to an editor's address can run no script. It refuses whatever it cannot parse,
// since a browser skips the spaces and control characters that would hide a scheme.
func SafeAddress(address string) bool {
	parsed, err := url.Parse(strings.TrimSpace(address))
	return err == nil && address != "" && slices.Contains([]string{"", "http", "https", "mailto", "tel", "sms"}, parsed.Scheme)
}
