package magentosim

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	maxClockLead = 10 * time.Minute
	maxNonces    = 100_000
)

var (
	oauthParameter = regexp.MustCompile(`(oauth_\w+)="([^"]*)"`)
	digitRun       = regexp.MustCompile(`\d+`)
)

// authenticate reports whether the request comes from the integration. A
// refused Bearer token makes it anonymous, while a bad signature is an error.
func (s *Shop) authenticate(r *http.Request) (bool, *refusal) {
	scheme, credentials, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if scheme != "OAuth" {
		return scheme == "Bearer" && s.settings.AllowBearer && credentials == AccessToken, nil
	}
	if problem := s.checkOAuth(r, credentials); problem != "" {
		return false, &refusal{status: http.StatusUnauthorized, message: problem}
	}
	return true, nil
}

func (s *Shop) checkOAuth(r *http.Request, header string) (problem string) {
	parameters := signedQuery(r.URL.RawQuery)
	for _, match := range oauthParameter.FindAllStringSubmatch(header, -1) {
		parameters[match[1]] = urlDecode(match[2])
	}
	signature, nonce := parameters["oauth_signature"], parameters["oauth_nonce"]
	delete(parameters, "oauth_signature")
	timestamp, err := strconv.ParseInt(parameters["oauth_timestamp"], 10, 64)

	switch {
	case parameters["oauth_consumer_key"] != ConsumerKey || parameters["oauth_token"] != AccessToken:
		return "The consumer or its token is unknown."
	case parameters["oauth_signature_method"] != "HMAC-SHA256":
		return "The signature method is not supported."
	case err != nil || time.Until(time.Unix(timestamp, 0)) > maxClockLead:
		return "The timestamp is incorrect."
	case nonce == "" || s.nonces[nonce]:
		return "The nonce is already being used."
	case signature != expectedSignature(r, parameters) || strings.Contains(r.URL.EscapedPath(), "%2F"):
		return "The signature is invalid."
	}
	if len(s.nonces) >= maxNonces {
		clear(s.nonces)
	}
	s.nonces[nonce] = true
	return ""
}

// signedQuery reads the query as Magento does when signing: a repeated key
// keeps its last value, and a pair without exactly one "=" is dropped.
func signedQuery(query string) map[string]string {
	parameters := map[string]string{}
	for pair := range strings.SplitSeq(query, "&") {
		if parts := strings.Split(pair, "="); len(parts) == 2 {
			parameters[urlDecode(parts[0])] = urlDecode(parts[1])
		}
	}
	return parameters
}

func expectedSignature(r *http.Request, parameters map[string]string) string {
	names := slices.SortedFunc(maps.Keys(parameters), func(a, b string) int {
		return cmp.Compare(naturalKey(a), naturalKey(b))
	})
	pairs := make([]string, len(names))
	for i, name := range names {
		pairs[i] = rawURLEncode(name) + "=" + rawURLEncode(parameters[name])
	}
	base := r.Method + "&" + rawURLEncode(origin(r)+r.URL.EscapedPath()) + "&" + rawURLEncode(strings.Join(pairs, "&"))
	mac := hmac.New(sha256.New, []byte(rawURLEncode(ConsumerSecret)+"&"+rawURLEncode(AccessTokenSecret)))
	mac.Write([]byte(base))
	return base64.StdEncoding.EncodeToString(mac.Sum(nil))
}

// naturalKey sorts [2] before [10], which the OAuth standard does not.
func naturalKey(name string) string {
	return digitRun.ReplaceAllStringFunc(name, func(digits string) string { return fmt.Sprintf("%010s", digits) })
}

func origin(r *http.Request) string {
	if r.TLS != nil {
		return "https://" + r.Host
	}
	return "http://" + r.Host
}

func rawURLEncode(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }

// urlDecode leaves a plus sign alone, so a space must be sent as %20.
func urlDecode(text string) string {
	decoded, err := url.PathUnescape(text)
	if err != nil {
		return text
	}
	return decoded
}
