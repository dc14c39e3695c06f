// Package push stores any JSON that a script sends to /_webhooks/<source>/sync.
package push

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/httpio"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/source"
)

// statePrefix begins the name under which each node's latest time is saved.
const statePrefix = "modified:"

// Source is a source.Receiver.
type Source struct {
	config     config.Push
	adminToken config.Secret
}

// New returns a source that accepts its webhook secret or the admin token as the Bearer token.
func New(cfg config.Push, adminToken config.Secret) *Source {
	return &Source{config: cfg, adminToken: adminToken}
}

// Info implements source.Source.
func (s *Source) Info() source.Info {
	links := make(map[string]model.Link, len(s.config.Link))
	for nodeType, link := range s.config.Link {
		links[nodeType] = model.Link{Field: link.Field, To: link.To}
	}
	return source.Info{Name: s.config.Name, Type: config.TypePush, Links: links, EntityStatePrefix: statePrefix}
}

// Handlers implements source.Receiver.
func (s *Source) Handlers() map[string]source.Handler {
	return map[string]source.Handler{"sync": {Verify: s.verify, Receive: receive, Writes: true}}
}

func (s *Source) verify(delivery source.Delivery) error {
	token := httpio.Token(delivery.Header)
	if s.config.WebhookSecret.Matches(token) || s.adminToken.Matches(token) {
		return nil
	}
	return errors.New("send the source's webhook_secret or the admin token as the Bearer token")
}

// receive applies each message unless the node has had a newer one. The time
// of a deletion is kept too, so that an older write cannot revive the node.
func receive(ctx context.Context, mirror source.Mirror, delivery source.Delivery) (source.Changes, error) {
	now := time.Now()
	messages, err := parse(delivery.Body, now)
	if err != nil {
		return source.Changes{}, fmt.Errorf("%w: %w", source.ErrBadDelivery, err)
	}
	newest, err := savedTimes(ctx, mirror, messages)
	if err != nil {
		return source.Changes{}, err
	}
	changes := source.Changes{State: map[string]string{}}
	for _, m := range messages {
		name := stateName(m.key)
		at := m.modifiedAt
		switch {
		case !m.timed:
			// A message without a time must win as the latest arrival, even if the stored time came from a clock that is ahead of ours.
			at = later(now, newest[name])
		case at.Before(newest[name]):
			continue
		}
		entity, err := m.entity()
		if err != nil {
			return source.Changes{}, err
		}
		newest[name] = at
		changes.State[name] = at.UTC().Format(time.RFC3339Nano)
		changes.Entities = append(changes.Entities, entity)
	}
	return changes, nil
}

func stateName(key source.Key) string { return statePrefix + key.String() }

func savedTimes(ctx context.Context, mirror source.Mirror, messages []message) (map[string]time.Time, error) {
	names := make([]string, len(messages))
	for i, m := range messages {
		names[i] = stateName(m.key)
	}
	saved, err := mirror.Values(ctx, names)
	if err != nil {
		return nil, err
	}
	times := make(map[string]time.Time, len(saved))
	for name, text := range saved {
		if times[name], err = time.Parse(time.RFC3339Nano, text); err != nil {
			return nil, fmt.Errorf("read the saved value %s: %w", name, err)
		}
	}
	return times, nil
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
