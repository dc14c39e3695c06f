package magentosim

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
)

// Subscriber is the recipient of a shop's events.
type Subscriber struct {
	URL    string
	Secret string
}

// AnnounceSave sends the product as the Mage-OS async events module does after a save.
func (s *Shop) AnnounceSave(ctx context.Context, to Subscriber, id int) error {
	s.mu.Lock()
	var document object
	if product := s.live.products[id]; product != nil {
		document = s.renderProduct(product, View{Code: "all"})
	}
	s.mu.Unlock()
	if document == nil {
		return fmt.Errorf("no product %d to announce", id)
	}
	return to.Send(ctx, document)
}

// Publish sends a message that lists changed entities, such as products_updated.
func (to Subscriber) Publish(ctx context.Context, eventType string, ids ...int) error {
	return to.Send(ctx, object{
		"meta": object{"scope": nil, "event_type": eventType},
		"data": object{"entities": each(ids, func(_, id int) object { return object{"entity_id": strconv.Itoa(id)} })},
	})
}

// Send signs and posts any body.
func (to Subscriber) Send(ctx context.Context, body any) error {
	encoded, err := json.Marshal(body)
	if err != nil {
		return fmt.Errorf("encode event: %w", err)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, to.URL, bytes.NewReader(encoded))
	if err != nil {
		return fmt.Errorf("build event: %w", err)
	}
	mac := hmac.New(sha256.New, []byte(to.Secret))
	mac.Write(encoded)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("X-Magento-Signature", hex.EncodeToString(mac.Sum(nil)))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return fmt.Errorf("send event: %w", err)
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		return fmt.Errorf("send event: the subscriber answered %s", response.Status)
	}
	return nil
}
