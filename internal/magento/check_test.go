package magento_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/magento"
	sim "github.com/udl-go/udl/internal/sim/magentosim"
)

func oauthConfig(address string) config.Magento {
	cfg := config.DefaultMagento("magento")
	cfg.BaseURL = address
	cfg.OAuth = config.OAuth{
		ConsumerKey: sim.ConsumerKey, ConsumerSecret: sim.ConsumerSecret,
		AccessToken: sim.AccessToken, AccessTokenSecret: sim.AccessTokenSecret,
	}
	return cfg
}

func failedChecks(t *testing.T, cfg config.Magento) map[string]string {
	t.Helper()
	failed := map[string]string{}
	for _, finding := range magento.New(cfg).Check(t.Context()) {
		if finding.Err != nil {
			failed[finding.Subject] = finding.Err.Error()
		}
	}
	return failed
}

func TestCheckNamesWhatIsWrongAndWhatToDo(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		settings      sim.Settings
		change        func(*config.Magento)
		fault         *sim.Fault
		subject, says string
	}{
		"missing permission": {settings: sim.Settings{Denied: []string{"Magento_Catalog::categories"}},
			subject: "categories", says: "grant the integration Magento_Catalog::categories"},
		"missing legacy stock permission": {settings: sim.Settings{NoMSI: true, Denied: []string{"Magento_Catalog::catalog_inventory"}},
			subject: "stock", says: "Magento_Catalog::catalog_inventory"},
		"module not granted": {settings: sim.Settings{Export: true, Denied: []string{"Udl_Export::read"}}, subject: "route", says: "grant the integration Udl_Export::read"},
		"no GraphQL":         {settings: sim.Settings{NoGraphQL: true}, subject: "prices", says: "enable Magento's GraphQL modules"},
		"no orders":          {settings: sim.Settings{Denied: []string{"Magento_Sales::actions_view"}}, subject: "stock", says: "grant the integration Magento_Sales::actions_view"},
		"wrong secret": {change: func(c *config.Magento) { c.OAuth.ConsumerSecret = "wrong" },
			subject: "store views", says: "check the four values under oauth"},
		"unknown view": {change: func(c *config.Magento) { c.StoreViews = config.StoreViewMap{"fr": "fr"} },
			subject: "store views", says: "store views are: default, de"},
		"maintenance":         {fault: sim.HTMLPage(http.StatusServiceUnavailable), subject: "store views", says: "503 Service Unavailable"},
		"bare list":           {fault: sim.BareList(), subject: "store views", says: "not what Magento's API sends"},
		"numbered parameters": {fault: &sim.Fault{Status: 400, Body: "\uFEFF" + `{"message":"Bad %1","parameters":["day"]}`}, subject: "store views", says: "(Bad day)"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			shop := serveShop(t, sim.Generate(1))
			cfg := oauthConfig(shop.url)
			require.Empty(t, failedChecks(t, cfg))

			shop.Configure(func(s *sim.Settings) { *s = c.settings })
			shop.Intercept(func(string, *http.Request) *sim.Fault { return c.fault })
			if c.change != nil {
				c.change(&cfg)
			}
			failed := failedChecks(t, cfg)
			assert.Len(t, failed, 1)
			assert.Contains(t, failed[c.subject], c.says)
		})
	}
}

func TestARedirectIsExplainedAndNotFollowed(t *testing.T) {
	t.Parallel()
	shop := serveShop(t, sim.Empty())
	old := httptest.NewServer(http.RedirectHandler(shop.url+"/rest/all/V1/store/storeViews", http.StatusMovedPermanently))
	t.Cleanup(old.Close)

	assert.Contains(t, failedChecks(t, oauthConfig(old.URL))["store views"], "it redirects to "+shop.url+"; set base_url")
	assert.Zero(t, shop.Requests("stores"))
}
