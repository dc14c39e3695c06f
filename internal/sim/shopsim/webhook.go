package shopsim

import (
	"bytes"
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"time"
)

const webhookTimeout = 5 * time.Second

// Webhook is one signed delivery.
type Webhook struct {
	// Topic is as in the header, such as "products/update".
	Topic string
	// URL is empty if it was captured while nothing was listening.
	URL    string
	Header http.Header
	Body   []byte

	subscription ID
}

type webhookState struct {
	client        *http.Client
	url, secret   string
	subscriptions table[*Subscription]
	capturing     bool
	captured      []Webhook
	queue         []Webhook
	wake          chan struct{}
	// drained is closed when the queue next runs empty. It is nil while it is empty.
	drained chan struct{}
}

func newWebhookState() webhookState {
	return webhookState{
		wake: make(chan struct{}, 1),
		client: &http.Client{
			Transport:     &http.Transport{},
			Timeout:       webhookTimeout,
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}
}

// SendWebhooksTo delivers every topic to url, besides any subscriptions. An
// empty url stops that. A failed delivery is not tried again.
func (s *Shop) SendWebhooksTo(url string) {
	s.locked(func() { s.webhooks.url = url })
}

// SetWebhookSecret signs later webhooks with secret in place of ClientSecret.
func (s *Shop) SetWebhookSecret(secret string) {
	s.locked(func() { s.webhooks.secret = secret })
}

// CaptureWebhooks keeps later webhooks for TakeWebhooks instead of sending them,
// so that a test can drop, repeat and reorder them.
func (s *Shop) CaptureWebhooks(capture bool) {
	s.locked(func() { s.webhooks.capturing = capture })
}

// TakeWebhooks returns the captured webhooks, oldest first, and forgets them.
func (s *Shop) TakeWebhooks() []Webhook {
	s.mu.Lock()
	defer s.mu.Unlock()
	taken := s.webhooks.captured
	s.webhooks.captured = nil
	return taken
}

// FlushWebhooks waits until every webhook so far has been answered or has failed.
func (s *Shop) FlushWebhooks(ctx context.Context) error {
	var drained chan struct{}
	s.locked(func() { drained = s.webhooks.drained })
	if drained == nil {
		return nil
	}
	select {
	case <-drained:
		return nil
	case <-ctx.Done():
		return fmt.Errorf("wait for webhooks: %w", ctx.Err())
	}
}

// Deliver posts a webhook to its URL and returns the status of the answer.
func (s *Shop) Deliver(ctx context.Context, webhook Webhook) (int, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, webhook.URL, bytes.NewReader(webhook.Body))
	if err != nil {
		return 0, fmt.Errorf("deliver %s: %w", webhook.Topic, err)
	}
	request.Header = webhook.Header.Clone()
	response, err := s.webhooks.client.Do(request)
	if err != nil {
		return 0, fmt.Errorf("deliver %s: %w", webhook.Topic, err)
	}
	_, err = io.Copy(io.Discard, response.Body)
	return response.StatusCode, errors.Join(err, response.Body.Close())
}

// SignWebhook makes a delivery of any body, addressed as SendWebhooksTo says.
func (s *Shop) SignWebhook(topic string, body []byte) Webhook {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.sign(topic, body)
}

func (s *Shop) sign(topic string, body []byte) Webhook {
	mac := hmac.New(sha256.New, []byte(cmp.Or(s.webhooks.secret, ClientSecret)))
	mac.Write(body)
	header := http.Header{}
	header.Set("Content-Type", "application/json")
	header.Set("X-Shopify-Topic", topic)
	header.Set("X-Shopify-Shop-Domain", s.options.Domain)
	header.Set("X-Shopify-API-Version", APIVersion)
	header.Set("X-Shopify-Hmac-Sha256", base64.StdEncoding.EncodeToString(mac.Sum(nil)))
	header.Set("X-Shopify-Webhook-Id", rand.Text())
	header.Set("X-Shopify-Triggered-At", s.now().Format(time.RFC3339Nano))
	return Webhook{Topic: topic, URL: s.webhooks.url, Header: header, Body: body}
}

// emit builds the payload only if something is listening.
func (s *Shop) emit(topic string, payload func() record) {
	targets := filter(s.webhooks.subscriptions, func(sub *Subscription) bool { return sub.Topic == topicEnum(topic) })
	if s.webhooks.url != "" || (len(targets) == 0 && s.webhooks.capturing) {
		targets = append(targets, &Subscription{URI: s.webhooks.url})
	}
	for _, target := range targets {
		fields := payload()
		if !target.passes(fields) {
			continue
		}
		if len(target.IncludeFields) > 0 {
			maps.DeleteFunc(fields, func(name string, _ any) bool { return !slices.Contains(target.IncludeFields, name) })
		}
		body, _ := json.Marshal(fields) //nolint:errchkjson // Payloads hold only strings, integers and booleans.
		webhook := s.sign(topic, body)
		webhook.URL, webhook.subscription = target.URI, target.ID
		s.webhooks.dispatch(webhook)
	}
}

func (w *webhookState) dispatch(webhook Webhook) {
	if w.capturing {
		w.captured = append(w.captured, webhook)
		return
	}
	// A test may subscribe a public address, and nothing must be sent there.
	if webhook.subscription != 0 && !isLoopback(webhook.URL) {
		return
	}
	w.queue = append(w.queue, webhook)
	if w.drained == nil {
		w.drained = make(chan struct{})
	}
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

func (s *Shop) sendWebhooks() {
	for {
		select {
		case <-s.lifetime.Done():
			return
		case <-s.webhooks.wake:
		}
		for webhook, ok := s.nextWebhook(); ok; webhook, ok = s.nextWebhook() {
			status, err := s.Deliver(s.lifetime, webhook)
			s.locked(func() { s.webhooks.noteOutcome(webhook.subscription, err == nil && status/100 == 2) })
		}
	}
}

func (s *Shop) nextWebhook() (webhook Webhook, ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	w := &s.webhooks
	if len(w.queue) > 0 {
		webhook, w.queue = w.queue[0], w.queue[1:]
		return webhook, true
	}
	if w.drained != nil {
		close(w.drained)
		w.drained = nil
	}
	return Webhook{}, false
}
