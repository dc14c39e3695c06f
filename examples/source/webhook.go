package blog

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/udl-go/udl/internal/source"
)

// Handlers serves POST /_webhooks/<name>/sync.
func (s Source) Handlers() map[string]source.Handler {
	return map[string]source.Handler{"sync": {Verify: s.verify, Receive: s.receive}}
}

// verify checks the raw body, in constant time. Without a secret nothing passes.
func (s Source) verify(delivery source.Delivery) error {
	mac := hmac.New(sha256.New, []byte(s.WebhookSecret))
	mac.Write(delivery.Body)
	signature, err := hex.DecodeString(delivery.Header.Get("X-Blog-Signature"))
	if err != nil || s.WebhookSecret == "" || !hmac.Equal(signature, mac.Sum(nil)) {
		return errors.New("X-Blog-Signature does not match")
	}
	return nil
}

// receive takes only the id, because a delivery may be late, repeated or out of order.
func (s Source) receive(_ context.Context, _ source.Mirror, delivery source.Delivery) (source.Changes, error) {
	var notice struct {
		ID string `json:"id"`
	}
	if err := json.Unmarshal(delivery.Body, &notice); err != nil || notice.ID == "" {
		return source.Changes{}, fmt.Errorf("%w: the body must be JSON with an id", source.ErrBadDelivery)
	}
	return source.Changes{Marks: []source.Hint{{Key: source.Key{Kind: "Post", ID: notice.ID}}}}, nil
}
