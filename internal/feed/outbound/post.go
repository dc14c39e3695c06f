package outbound

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"
	"syscall"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/udl-go/udl/internal/config"
)

const callTimeout = 15 * time.Second

// outcome is what came of one request.
type outcome struct {
	webhookID  string
	body       []byte
	status     int
	retryAfter time.Duration
	duration   time.Duration
	// failure is empty after a 2xx. It never quotes the error or the reply, because they may contain the secret address.
	failure string
}

func newClient() *http.Client {
	return &http.Client{
		Timeout: callTimeout,
		// Calls are rare, and a kept connection that the target has dropped would fail one.
		Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true},
		// A redirect would take the headers and the signature elsewhere.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

func (s *Sender) post(ctx context.Context, trigger config.Trigger, webhookID string, body []byte) outcome {
	result := outcome{webhookID: webhookID, body: body}
	request, err := newRequest(ctx, trigger, webhookID, body)
	if err != nil {
		result.failure = "the target's url or secret is not valid"
		return result
	}
	start := time.Now()
	response, err := s.client.Do(request)
	result.duration = time.Since(start)
	if err != nil {
		result.failure = describeFailure(err)
		return result
	}
	defer response.Body.Close()

	result.status = response.StatusCode
	if seconds, err := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 31); err == nil {
		result.retryAfter = time.Duration(seconds) * time.Second
	}
	switch result.status / 100 {
	case 2:
	case 3:
		result.failure = fmt.Sprintf("the target answered %d, and redirects are not followed: configure the final address", result.status)
	default:
		result.failure = fmt.Sprintf("the target answered %d", result.status)
	}
	return result
}

func newRequest(ctx context.Context, trigger config.Trigger, webhookID string, body []byte) (*http.Request, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, trigger.URL.Reveal(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "UDL")
	for name, value := range trigger.Headers {
		request.Header.Set(name, value.Reveal())
		if strings.EqualFold(name, "Host") {
			request.Host = value.Reveal()
		}
	}
	now := time.Now()
	request.Header.Set(standardwebhooks.HeaderWebhookID, webhookID)
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	if trigger.Secret == "" {
		return request, nil
	}
	signer, err := standardwebhooks.NewWebhook(trigger.Secret.Reveal())
	if err != nil {
		return nil, err
	}
	signature, err := signer.Sign(webhookID, now, body)
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	return request, err
}

func describeFailure(err error) string {
	var (
		dns         *net.DNSError
		certificate *tls.CertificateVerificationError
		network     net.Error
	)
	switch {
	case errors.Is(err, context.Canceled):
		return "the server stopped during the call"
	case errors.As(err, &dns):
		return "the target's host name did not resolve"
	case errors.As(err, &certificate):
		return "the target's TLS certificate is expired, untrusted or for another name"
	case errors.Is(err, http.ErrSchemeMismatch):
		return "the target speaks http, not https"
	case errors.Is(err, syscall.ECONNREFUSED):
		return "the target refused the connection"
	case errors.As(err, &network) && network.Timeout():
		return "the target did not answer within " + callTimeout.String()
	default:
		return "the connection to the target broke before it answered"
	}
}
