package contentful

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/udl-go/udl/internal/source"
)

const (
	signatureHeader     = "x-contentful-signature"
	signedHeadersHeader = "x-contentful-signed-headers"
	timestampHeader     = "x-contentful-timestamp"
	signatureLifetime   = 30 * time.Second
)

// Handlers implements source.Receiver.
func (s *Source) Handlers() map[string]source.Handler {
	return map[string]source.Handler{"sync": {Verify: s.verify, Receive: receive}}
}

// receive never reads the body, which may hold a draft.
func receive(_ context.Context, _ source.Mirror, delivery source.Delivery) (source.Changes, error) {
	topic := delivery.Header.Get("X-Contentful-Topic")
	if strings.Contains(topic, ".EnvironmentAlias.") {
		// The alias may now name another environment, in which the saved token can still seem to work.
		return source.Changes{NeedsFull: true}, nil
	}
	switch topic[strings.LastIndexByte(topic, '.')+1:] {
	case "create", "save", "auto_save":
		// Editing a draft changes nothing that the Delivery API serves.
		return source.Changes{}, nil
	default:
		return source.Changes{Marks: []source.Hint{{Key: streamKey()}}}, nil
	}
}

func (s *Source) verify(delivery source.Delivery) error {
	if len(s.config.WebhookSecret) == 0 {
		return errors.New("webhook_secret is not set")
	}
	signed := strings.Split(strings.ToLower(strings.ReplaceAll(delivery.Header.Get(signedHeadersHeader), " ", "")), ",")
	signature, err := hex.DecodeString(delivery.Header.Get(signatureHeader))
	if err != nil || len(signature) == 0 || !slices.Contains(signed, timestampHeader) {
		return errors.New("the request is not signed; turn on request verification in the space's webhook settings")
	}
	millis, err := strconv.ParseInt(delivery.Header.Get(timestampHeader), 10, 64)
	if err != nil || s.now().Sub(time.UnixMilli(millis)).Abs() > signatureLifetime {
		return fmt.Errorf("the request was not signed within %s of this server's clock", signatureLifetime)
	}
	head := canonicalHead(delivery, signed)
	for _, secret := range s.config.WebhookSecret.Reveal() {
		mac := hmac.New(sha256.New, []byte(secret))
		mac.Write([]byte(head))
		mac.Write(delivery.Body)
		if hmac.Equal(signature, mac.Sum(nil)) {
			return nil
		}
	}
	return errors.New("the signature does not match webhook_secret")
}

// canonicalHead is the part of the signed text that comes before the body.
func canonicalHead(delivery source.Delivery, signed []string) string {
	var headers []string
	for _, name := range slices.Compact(slices.Sorted(slices.Values(signed))) {
		headers = append(headers, name+":"+strings.TrimSpace(delivery.Header.Get(name)))
	}
	// Contentful escapes the query, and then the whole again.
	target, query, _ := strings.Cut(delivery.URI, "?")
	if query != "" {
		target += "?" + url.QueryEscape(query)
	}
	return delivery.Method + "\n" + strings.ReplaceAll(target, "%", "%25") + "\n" + strings.Join(headers, ";") + "\n"
}
