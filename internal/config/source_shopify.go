package config

import (
	"net/url"
	"regexp"
	"strings"
	"time"
)

// Shopify mirrors one shop. It has exactly one of ClientID with ClientSecret,
// AdminAccessToken and StorefrontAccessToken.
type Shopify struct {
	Common
	// StoreDomain is a bare lower-case host, such as acme.myshopify.com.
	StoreDomain           string `yaml:"store_domain"`
	ClientID              string `yaml:"client_id"`
	ClientSecret          Secret `yaml:"client_secret"`
	AdminAccessToken      Secret `yaml:"admin_access_token"`
	StorefrontAccessToken Secret `yaml:"storefront_access_token"`
	// WebhookSecret defaults to ClientSecret.
	WebhookSecret Secrets `yaml:"webhook_secret"`
	// Publication is a sales channel's name or gid.
	Publication        string `yaml:"publication"`
	IncludeUnpublished bool   `yaml:"include_unpublished"`
	StockQuantities    bool   `yaml:"stock_quantities"`
	// Countries and Languages are mirrored beside the default ones. Each is sorted, or holds only All.
	// Countries are in upper case, and languages in lower.
	Countries []string `yaml:"countries"`
	Languages []string `yaml:"languages"`
	// Metafields lists namespace.key pairs, which the Storefront API cannot enumerate.
	Metafields []string `yaml:"metafields"`
	APIVersion string   `yaml:"api_version"`
	// APIURL defaults to https://<StoreDomain>, and has no trailing slash.
	APIURL    string        `yaml:"api_url"`
	Poll      time.Duration `yaml:"poll"`
	Reconcile time.Duration `yaml:"reconcile"`
}

// DefaultShopify returns the defaults of a Shopify source.
func DefaultShopify(name string) Shopify {
	return Shopify{
		Common:          Common{Name: name, Type: TypeShopify, Enabled: true},
		StockQuantities: true,
		APIVersion:      "2026-10",
		Poll:            5 * time.Minute,
		Reconcile:       24 * time.Hour,
	}
}

var (
	apiVersionPattern = regexp.MustCompile(`^(\d{4}-(01|04|07|10)|unstable)$`)
	metafieldPattern  = regexp.MustCompile(`^[\w$:-]+\.[\w-]+$`)
	hostPattern       = regexp.MustCompile(`^[a-z0-9][a-z0-9-]*(\.[a-z0-9][a-z0-9-]*)+$`)
)

const shopifySuffix = ".myshopify.com"

func (s *Shopify) settle(c *Config, p *problems, path string) {
	s.settleAddress(p, path)
	s.checkCredentials(p, path)
	if len(s.WebhookSecret) == 0 && s.ClientSecret != "" {
		s.WebhookSecret = Secrets{s.ClientSecret}
	}
	s.settleMarkets(p, path)
	settleQuantities(&s.StockQuantities, c, p, path)
	if s.IncludeUnpublished {
		s.checkPreview(c, p, path+".include_unpublished")
	}
	if !apiVersionPattern.MatchString(s.APIVersion) {
		p.add(path+".api_version", "must be a quarterly version such as 2026-10")
	}
	for _, metafield := range s.Metafields {
		if !metafieldPattern.MatchString(metafield) {
			p.add(path+".metafields", "%q must be namespace.key, such as custom.care_guide", metafield)
		}
	}
	p.positive(path+".poll", int64(s.Poll))
	p.positive(path+".reconcile", int64(s.Reconcile))
}

func (s *Shopify) settleAddress(p *problems, path string) {
	if !p.required(path+".store_domain", s.StoreDomain) {
		return
	}
	s.StoreDomain = storeDomain(s.StoreDomain)
	// Only the Storefront API answers on a shop's own domain.
	needsShopifyDomain := s.StorefrontAccessToken == "" && s.APIURL == ""
	if !hostPattern.MatchString(s.StoreDomain) || needsShopifyDomain && !strings.HasSuffix(s.StoreDomain, shopifySuffix) {
		p.add(path+".store_domain", "must be the shop's myshopify.com domain, shown in its admin under Settings, Domains")
		return
	}
	if s.APIURL == "" {
		s.APIURL = "https://" + s.StoreDomain
	}
	s.APIURL = p.baseURL(path+".api_url", s.APIURL)
}

// storeDomain reduces the ways in which people name a shop to its host, or to "".
func storeDomain(typed string) string {
	typed = strings.ToLower(strings.TrimSpace(typed))
	if !strings.Contains(typed, "://") {
		typed = "https://" + typed
	}
	address, err := url.Parse(typed)
	if err != nil {
		return ""
	}
	host := address.Hostname()
	if host == "admin.shopify.com" {
		rest, _ := strings.CutPrefix(address.Path, "/store/")
		host, _, _ = strings.Cut(rest, "/")
	}
	if host != "" && !strings.Contains(host, ".") {
		host += shopifySuffix
	}
	return host
}

func (s *Shopify) checkCredentials(p *problems, path string) {
	const choices = "client_id with client_secret, admin_access_token or storefront_access_token"
	given := 0
	for _, set := range []bool{s.ClientID != "" || s.ClientSecret != "", s.AdminAccessToken != "", s.StorefrontAccessToken != ""} {
		if set {
			given++
		}
	}
	switch {
	case given == 0 && s.Active():
		p.add(path, "needs one of %s", choices)
	case given > 1:
		p.add(path, "takes only one of %s; a secret that only signs webhooks goes in webhook_secret", choices)
	case (s.ClientID == "") != (s.ClientSecret == ""):
		p.add(path, "needs both client_id and client_secret")
	}
}

func (s *Shopify) checkPreview(c *Config, p *problems, path string) {
	switch {
	case s.StorefrontAccessToken != "":
		p.add(path, "needs Admin credentials: the Storefront API shows only what is published")
	case c.Public:
		p.add(path, "cannot be combined with public: true, which would show drafts to anyone")
	case c.ReadToken == "":
		p.add(path, "needs read_token, so that drafts are not open to everyone who reaches the server")
	}
}
