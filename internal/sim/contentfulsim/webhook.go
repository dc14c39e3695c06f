package contentfulsim

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// Webhook is a notice that Contentful sends. Action is publish, unpublish, auto_save and so on.
type Webhook struct {
	Kind, ID, Action string
	// SentAt is the time of the signature. Zero means now.
	SentAt time.Time
}

// Request returns the signed request for a target URL that has no query.
func (w Webhook) Request(ctx context.Context, target, secret string) (*http.Request, error) {
	body := fmt.Sprintf(`{"sys":{"type":%q,"id":%q}}`, w.Kind, w.ID)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, target, strings.NewReader(body))
	if err != nil {
		return nil, fmt.Errorf("build the webhook: %w", err)
	}
	if w.SentAt.IsZero() {
		w.SentAt = time.Now()
	}
	var signed []string
	for _, header := range [][2]string{
		{"content-type", "application/vnd.contentful.management.v1+json"},
		{"x-contentful-signed-headers", "content-type,x-contentful-signed-headers,x-contentful-timestamp,x-contentful-topic"},
		{"x-contentful-timestamp", strconv.FormatInt(w.SentAt.UnixMilli(), 10)},
		{"x-contentful-topic", "ContentManagement." + w.Kind + "." + w.Action},
	} {
		request.Header.Set(header[0], header[1])
		signed = append(signed, header[0]+":"+header[1])
	}
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(strings.Join([]string{request.Method, request.URL.Path, strings.Join(signed, ";"), body}, "\n")))
	request.Header.Set("x-contentful-signature", hex.EncodeToString(mac.Sum(nil)))
	return request, nil
}
