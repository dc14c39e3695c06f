// Package contentful mirrors one environment of a Contentful space through the Sync API.
//
// Webhooks and polls only mark one key, the stream. Looking that key up reads
// the stream from the saved token, so the token and the content that it covers
// commit together, under the source's lock.
package contentful

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/source"
)

// The kinds of key. An entry and an asset may share an id.
const (
	kindStream      = "Stream"
	kindEntry       = "Entry"
	kindAsset       = "Asset"
	kindContentType = "ContentType"
)

// The names of the saved values.
const (
	stateToken = "sync_token"
	stateModel = "model"
)

const reconcileEvery = 24 * time.Hour

// Source is a source.Puller and a source.Receiver.
type Source struct {
	config config.Contentful
	client *client
	now    func() time.Time
}

// New returns the source for one configured space. It makes no request.
func New(cfg config.Contentful) *Source {
	return &Source{config: cfg, client: newClient(cfg), now: time.Now}
}

// Info implements source.Source.
func (s *Source) Info() source.Info {
	links := make(map[string]model.Link, len(s.config.Link))
	for contentType, link := range s.config.Link {
		links[contentType] = model.Link{Field: link.Field, To: link.To}
	}
	return source.Info{
		Name:      s.config.Name,
		Type:      config.TypeContentful,
		Identity:  s.config.SpaceID + "/" + s.config.Environment,
		Links:     links,
		Poll:      s.config.Poll,
		Reconcile: reconcileEvery,
	}
}

func streamKey() source.Key { return source.Key{Kind: kindStream, ID: "all"} }

var idPattern = regexp.MustCompile(`^[A-Za-z0-9._-]{1,64}$`)

// ParseKey reads "Entry:<id>", "Asset:<id>" or an entry's bare id.
func (s *Source) ParseKey(text string) (source.Key, error) {
	key := source.Key{Kind: kindEntry, ID: text}
	if strings.Contains(text, ":") {
		key = source.SplitKey(text)
	}
	if (key.Kind != kindEntry && key.Kind != kindAsset) || !idPattern.MatchString(key.ID) {
		return source.Key{}, fmt.Errorf("%q names nothing in Contentful; use Entry:<id> or Asset:<id>", text)
	}
	return key, nil
}

// Check implements source.Puller.
func (s *Source) Check(ctx context.Context) []source.Finding {
	contentModel, err := s.readModel(ctx)
	if err != nil {
		return []source.Finding{{Subject: "content model", Err: err}}
	}
	_, err = s.client.startSync(ctx, 1)
	findings := []source.Finding{
		{Subject: "content model", Detail: fmt.Sprintf("%d content types in %d locales", len(contentModel.types), len(contentModel.locales))},
		{Subject: "Sync API", Detail: "environment " + s.config.Environment, Err: err},
	}
	for _, err := range s.linkProblems(contentModel) {
		findings = append(findings, source.Finding{Subject: "link", Err: err})
	}
	if len(s.config.WebhookSecret) == 0 {
		err := fmt.Errorf("webhook_secret is not set, so an edit may take %s to arrive", s.config.Poll)
		findings = append(findings, source.Finding{Subject: "webhooks", Err: err, Optional: true})
	}
	return findings
}

// linkProblems finds links that can join nothing, most likely through a typing mistake.
func (s *Source) linkProblems(m *contentModel) []error {
	var problems []error
	for _, name := range slices.Sorted(maps.Keys(s.config.Link)) {
		field, _, _ := strings.Cut(s.config.Link[name].Field, ".")
		contentType, known := m.types[name]
		if !known {
			problems = append(problems, fmt.Errorf("link names the content type %q, but the space has only: %s",
				name, strings.Join(slices.Sorted(maps.Keys(m.types)), ", ")))
		} else if definition, known := contentType.field(field); !known || definition.Omitted {
			problems = append(problems, fmt.Errorf("link names the field %q, which content type %s does not deliver", field, name))
		}
		if known {
			problems = append(problems, overrideProblems(contentType, s.config.Link[name].Override)...)
		}
	}
	return problems
}

func (s *Source) warnings(m *contentModel) []string {
	warnings := []string{}
	for _, problem := range s.linkProblems(m) {
		warnings = append(warnings, problem.Error())
	}
	return warnings
}
