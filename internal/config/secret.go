package config

import (
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
)

// Secret is a string that fmt, slog and encoding/json never print. Reveal gives the value.
type Secret string

// Reveal returns the value, for the one place that sends or compares it.
func (s Secret) Reveal() string { return string(s) }

// Matches compares in constant time. An empty secret matches nothing.
func (s Secret) Matches(candidate string) bool {
	// Digests have one length, so the comparison does not give away the secret's.
	want, got := sha256.Sum256([]byte(s)), sha256.Sum256([]byte(candidate))
	return subtle.ConstantTimeCompare(want[:], got[:]) == 1 && s != ""
}

// String says only whether the secret is set.
func (s Secret) String() string {
	if s == "" {
		return ""
	}
	return "[secret]"
}

// Format hides the value from every fmt verb.
func (s Secret) Format(f fmt.State, _ rune) { fmt.Fprint(f, s.String()) }

// MarshalText hides the value from encoders, slog's included.
func (s Secret) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// Secrets are alternatives, any of which is accepted while one is being rotated.
// The file may give a single value or a list; empty values are dropped.
type Secrets []Secret

// Reveal returns the values.
func (s Secrets) Reveal() []string {
	values := make([]string, len(s))
	for i, secret := range s {
		values[i] = secret.Reveal()
	}
	return values
}

// Matches reports whether candidate is one of the secrets.
func (s Secrets) Matches(candidate string) bool {
	matched := false
	for _, secret := range s {
		matched = secret.Matches(candidate) || matched
	}
	return matched
}
