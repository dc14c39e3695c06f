package magento_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/model/catalogdoc"
	sim "github.com/udl-go/udl/internal/sim/magentosim"
)

func TestACMSOverridesTheDescriptionWhileMagentoKeepsThePrice(t *testing.T) {
	t.Parallel()
	mug := simple(1, "mug", 10)
	mug.Attributes["description"] = sim.Plain("From Magento")
	shop := serveShop(t, stocking(mug))
	yaml := "sources:" + shop.source("magento") + "  cms: {type: catalog, override: [description], enabled: %t}\n"
	b := startBrokerWith(t, shop, fmt.Sprintf(yaml, true))
	read := func() []string { return []string{*b.product("de", "mug").Description, b.finalPrice("mug")} }

	reply := b.Admin(http.MethodPost, "/import/cms/products",
		fmt.Sprintf(`[{"id":"a","modifiedAt":%q,"sku":"mug","description":"From the CMS"}]`, time.Now().Add(-time.Hour).Format(time.RFC3339)))
	require.Equal(t, http.StatusOK, reply.Status, reply.Body)
	shop.Save(1, func(p *sim.Product) { p.Price, p.Attributes["description"] = 12, sim.Plain("Rewritten in Magento") })
	b.announce(1)
	assert.Equal(t, []string{"From the CMS", "12.00"}, read())

	shop.Intercept(func(string, *http.Request) *sim.Fault { return sim.HTMLPage(http.StatusServiceUnavailable) })
	b.RestartWith(fmt.Sprintf(yaml, false))
	assert.Equal(t, []string{"Rewritten in Magento", "12.00"}, read(), "no new import is needed")
}

func TestTwoShopsWhoseIDsCollideMeetOnSKUs(t *testing.T) {
	t.Parallel()
	first := serveShop(t, stocking(append(tee(), simple(4, "mug", 10))...))
	second := serveShop(t, stocking(simple(1, "mug", 99), simple(3, "kettle", 40), simple(4, "pan", 50)))
	second.Tweak(1, func(p *sim.Product) { p.Attributes["description"] = sim.Plain("Only the outlet has this") })
	b := startBrokerWith(t, first, "sources:"+first.source("magento", "priority: 1")+second.source("outlet"))

	assert.Equal(t, []string{"kettle", "mug", "pan", "tee", "tee-m", "tee-s"}, b.skus("default"))
	assert.Empty(t, b.product("default", "kettle").Variants, "it shares an id with the other shop's configurable")
	assert.Equal(t, []string{"20.00", "40.00", "50.00", "10.00"},
		[]string{b.finalPrice("tee"), b.finalPrice("kettle"), b.finalPrice("pan"), b.finalPrice("mug")})
	mug := b.product("default", "mug")
	assert.Equal(t, "Only the outlet has this", *mug.Description)
	assert.ElementsMatch(t, []catalogdoc.ExternalID{{Source: "magento", ID: "4"}, {Source: "outlet", ID: "1"}}, mug.ExternalIDs)

	first.Delete(4)
	b.publish("products_deleted", 4)
	assert.Equal(t, []string{"99.00", "50.00"}, []string{b.finalPrice("mug"), b.finalPrice("pan")})
}
