package http

import (
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/httpio"
)

// forwardedName finds the client and the original host in a Forwarded header (RFC 7239).
var forwardedName = regexp.MustCompile(`(?i)\b(?:for|host)="?([^";,]*)`)

// checkHost keeps a server that has no read token to this machine. Listening on loopback is not enough: a page
// can point its own domain at 127.0.0.1, and a proxy or a tunnel connects from there on behalf of anyone.
func (s *Server) checkHost(r *http.Request) error {
	if s.cfg.ReadToken != "" || s.cfg.Public || fromThisMachine(r) || s.cfg.AdminToken.Matches(httpio.Token(r.Header)) {
		return nil
	}
	return refuse(http.StatusForbidden, "without read_token this server answers only requests from this machine, to localhost or 127.0.0.1: "+
		"set read_token, or public: true if anyone may read the catalogue")
}

// fromThisMachine also reads the headers in which a proxy that rewrites Host names the original host and the client.
func fromThisMachine(r *http.Request) bool {
	named := slices.Concat([]string{r.Host}, r.Header["X-Forwarded-Host"], r.Header["X-Forwarded-For"], r.Header["X-Real-Ip"])
	for _, match := range forwardedName.FindAllStringSubmatch(strings.Join(r.Header["Forwarded"], ","), -1) {
		named = append(named, match[1])
	}
	for address := range strings.SplitSeq(strings.Join(named, ","), ",") {
		address = strings.ToLower(strings.TrimSpace(address))
		host := strings.TrimSuffix((&url.URL{Host: address}).Hostname(), ".")
		if !config.IsLoopback(address) && !config.IsLoopback(host) && !strings.HasSuffix(host, ".localhost") {
			return false
		}
	}
	return true
}
