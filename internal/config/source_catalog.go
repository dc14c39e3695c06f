package config

import "time"

// Catalog is anything that pushes to /import.
type Catalog struct {
	Common
	// Token may import as this source, and do nothing else.
	Token Secret `yaml:"token"`
	// StoreViews is empty only for an override source that covers every view.
	StoreViews []string `yaml:"store_views"`
	Priority   int      `yaml:"priority"`
	// Override lists the only fields that this source sets, above every other source.
	Override []string `yaml:"override"`
	// Target names the Shopify source whose products this one overrides, in place of the catalogue's.
	Target          string `yaml:"target"`
	StockQuantities bool   `yaml:"stock_quantities"`
	// DescribedAttributesOnly hides each attribute until metadata marks it visible.
	DescribedAttributesOnly bool `yaml:"described_attributes_only"`
	// Columns maps a table's headings to the paths of fields.
	Columns map[string]string `yaml:"columns"`
}

// DefaultCatalog returns the defaults of a catalog source that overrides nothing.
func DefaultCatalog(name string) Catalog {
	return Catalog{
		Common:                  Common{Name: name, Type: TypeCatalog, Enabled: true},
		StoreViews:              []string{"default"},
		StockQuantities:         true,
		DescribedAttributesOnly: true,
	}
}

func (s *Catalog) settle(c *Config, p *problems, path string) {
	settleQuantities(&s.StockQuantities, c, p, path)
	if !p.written(path+".store_views") || len(s.StoreViews) == 0 {
		s.StoreViews = []string{"default"}
		if len(s.Override) > 0 {
			s.StoreViews = nil
		}
	}
	checkStoreViews(p, path+".store_views", s.StoreViews)
	s.checkTarget(c, p, path)
	if s.Token != "" && s.Token == c.ReadToken {
		p.add(path+".token", "must differ from read_token, or every reader could import")
	}
}

// Magento pulls from a Magento 2 or Mage-OS shop into the catalogue. It has either OAuth or BearerToken.
type Magento struct {
	Common
	// BaseURL has no trailing slash.
	BaseURL         string        `yaml:"base_url"`
	OAuth           OAuth         `yaml:"oauth"`
	BearerToken     Secret        `yaml:"bearer_token"`
	StoreViews      StoreViewMap  `yaml:"store_views"`
	WebhookSecret   Secrets       `yaml:"webhook_secret"`
	Poll            time.Duration `yaml:"poll"`
	Reconcile       time.Duration `yaml:"reconcile"`
	Priority        int           `yaml:"priority"`
	StockQuantities bool          `yaml:"stock_quantities"`
}

// OAuth holds the four credentials of a Magento integration, or none.
type OAuth struct {
	ConsumerKey       Secret `yaml:"consumer_key"`
	ConsumerSecret    Secret `yaml:"consumer_secret"`
	AccessToken       Secret `yaml:"access_token"`
	AccessTokenSecret Secret `yaml:"access_token_secret"`
}

// StoreViewMap maps Magento's store view codes to ours; empty means every active
// view under its own code. A list in the file maps each code to itself.
type StoreViewMap map[string]string

// DefaultMagento returns the defaults of a Magento source.
func DefaultMagento(name string) Magento {
	return Magento{
		Common:          Common{Name: name, Type: TypeMagento, Enabled: true},
		Poll:            time.Minute,
		Reconcile:       time.Hour,
		StockQuantities: true,
	}
}

func (s *Magento) settle(c *Config, p *problems, path string) {
	s.BaseURL = p.baseURL(path+".base_url", s.BaseURL)
	settleQuantities(&s.StockQuantities, c, p, path)
	p.positive(path+".poll", int64(s.Poll))
	p.positive(path+".reconcile", int64(s.Reconcile))

	hasOAuth := s.OAuth != OAuth{}
	switch {
	case hasOAuth && s.BearerToken != "":
		p.add(path, "takes either oauth or bearer_token, not both")
	case hasOAuth:
		p.required(path+".oauth.consumer_key", s.OAuth.ConsumerKey.Reveal())
		p.required(path+".oauth.consumer_secret", s.OAuth.ConsumerSecret.Reveal())
		p.required(path+".oauth.access_token", s.OAuth.AccessToken.Reveal())
		p.required(path+".oauth.access_token_secret", s.OAuth.AccessTokenSecret.Reveal())
	case s.BearerToken == "" && s.Active():
		p.add(path, "needs oauth or bearer_token")
	}

	var ours []string
	for _, view := range s.StoreViews {
		ours = append(ours, view)
	}
	checkStoreViews(p, path+".store_views", ours)
}

func checkStoreViews(p *problems, path string, views []string) {
	seen := map[string]bool{}
	for _, view := range views {
		switch {
		case !namePattern.MatchString(view):
			p.add(path, "%q is not a store view code: a letter followed by letters, digits, _ or -", view)
		case seen[view]:
			p.add(path, "names the store view %q twice", view)
		}
		seen[view] = true
	}
}
