package api

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/udl-go/udl/internal/config"
)

// oauthHeader signs a request by OAuth 1.0a. Some releases sort the parameters
// naturally and others by byte, which agree while every index is below 10.
func oauthHeader(credentials config.OAuth, request *http.Request, now time.Time) string {
	protocol := map[string]string{
		"oauth_consumer_key":     credentials.ConsumerKey.Reveal(),
		"oauth_token":            credentials.AccessToken.Reveal(),
		"oauth_nonce":            rand.Text(),
		"oauth_timestamp":        strconv.FormatInt(now.Unix(), 10),
		"oauth_signature_method": "HMAC-SHA256",
		"oauth_version":          "1.0",
	}
	signed := maps.Clone(protocol)
	for name, values := range request.URL.Query() {
		signed[name] = values[0]
	}
	base := request.Method + "&" + PercentEncode(signedAddress(request.URL)) + "&" + PercentEncode(joinPairs(signed, "", "&"))
	key := PercentEncode(credentials.ConsumerSecret.Reveal()) + "&" + PercentEncode(credentials.AccessTokenSecret.Reveal())
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(base))
	protocol["oauth_signature"] = base64.StdEncoding.EncodeToString(mac.Sum(nil))
	return "OAuth " + joinPairs(protocol, `"`, ",")
}

func signedAddress(address *url.URL) string {
	defaultPort := ":80"
	if address.Scheme == "https" {
		defaultPort = ":443"
	}
	return address.Scheme + "://" + strings.TrimSuffix(strings.ToLower(address.Host), defaultPort) + address.EscapedPath()
}

func joinPairs(parameters map[string]string, quote, separator string) string {
	pairs := make([]string, 0, len(parameters))
	for _, name := range slices.Sorted(maps.Keys(parameters)) {
		pairs = append(pairs, PercentEncode(name)+"="+quote+PercentEncode(parameters[name])+quote)
	}
	return strings.Join(pairs, separator)
}

// PercentEncode escapes a value as a signature needs it, in a query or a path.
func PercentEncode(value string) string {
	return strings.ReplaceAll(url.QueryEscape(value), "+", "%20")
}
