package config

import (
	"strings"
	"time"
)

// Contentful mirrors one environment of a Contentful space.
type Contentful struct {
	Common
	SpaceID       string  `yaml:"space_id"`
	AccessToken   Secret  `yaml:"access_token"`
	Environment   string  `yaml:"environment"`
	WebhookSecret Secrets `yaml:"webhook_secret"`
	// APIURL has no trailing slash.
	APIURL string        `yaml:"api_url"`
	Poll   time.Duration `yaml:"poll"`
	// Link is keyed by content type.
	Link map[string]Link `yaml:"link"`
}

// Push is any JSON sent to /_webhooks/<name>/sync.
type Push struct {
	Common
	// WebhookSecret is accepted as the Bearer token, as is the admin token.
	WebhookSecret Secrets `yaml:"webhook_secret"`
	// Link is keyed by node type.
	Link map[string]Link `yaml:"link"`
}

// Link joins a node to the products whose To, "sku" or "handle", equals the node's Field.
type Link struct {
	Field string `yaml:"field"`
	To    string `yaml:"to"`
	// Override maps the product's fields to those of a Contentful entry that replace them.
	Override map[string]string `yaml:"override"`
}

// DefaultContentful returns the defaults of a Contentful source.
func DefaultContentful(name string) Contentful {
	return Contentful{
		Common:      Common{Name: name, Type: TypeContentful, Enabled: true},
		Environment: "master",
		APIURL:      "https://cdn.contentful.com",
		Poll:        5 * time.Minute,
	}
}

// DefaultPush returns the defaults of a push source.
func DefaultPush(name string) Push {
	return Push{Common: Common{Name: name, Type: TypePush, Enabled: true}}
}

func (s *Contentful) settle(_ *Config, p *problems, path string) {
	p.required(path+".space_id", s.SpaceID)
	if s.Active() {
		p.required(path+".access_token", s.AccessToken.Reveal())
	}
	s.APIURL = p.baseURL(path+".api_url", s.APIURL)
	if strings.HasPrefix(strings.ToLower(s.APIURL), "https://preview.") {
		p.add(path+".api_url", "the Preview API serves drafts and cannot be kept in sync; use the Delivery API, such as https://cdn.contentful.com")
	}
	p.positive(path+".poll", int64(s.Poll))
	checkLinks(p, path+".link", s.Link)
	for name, link := range s.Link {
		link.checkOverride(p, path+".link."+name+".override")
	}
}

func (s *Push) settle(c *Config, p *problems, path string) {
	checkLinks(p, path+".link", s.Link)
	for name, link := range s.Link {
		if len(link.Override) > 0 {
			p.add(path+".link."+name+".override", "is for Contentful; to override by pushing, use a source of type catalog with override")
		}
	}
	if c.ReadToken != "" && s.WebhookSecret.Matches(c.ReadToken.Reveal()) {
		p.add(path+".webhook_secret", "must differ from read_token, or every reader could push")
	}
}

func checkLinks(p *problems, path string, links map[string]Link) {
	for name, link := range links {
		p.required(path+"."+name+".field", link.Field)
		p.oneOf(path+"."+name+".to", link.To, "sku", "handle")
	}
}
