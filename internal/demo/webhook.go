package demo

import (
	"encoding/base64"
	"errors"
	"net/url"
)

func checkWebhook(address string) error {
	if address == "" {
		return nil
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Hostname() == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return errors.New("--webhook: must be a URL that starts with http:// or https://")
	}
	return nil
}

// webhookTarget is for someone who watches a page. It retries often, since the receiver usually starts after the demo.
func webhookTarget(address, key string) settings {
	return settings{
		"url":         address,
		"secret":      "whsec_" + base64.StdEncoding.EncodeToString([]byte(key)),
		"debounce":    "250ms",
		"max_wait":    "2s",
		"max_backoff": "10s",
	}
}
