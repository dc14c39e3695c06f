package catalog_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/catalog"
	"github.com/udl-go/udl/internal/catalog/message"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/catalogdoc"
)

const priceOverride = "sale: {type: catalog, override: [price]}"

// priceIn is "final/regular currency", or "none".
func (s *shop) priceIn(view, sku string) string {
	s.t.Helper()
	p := s.productIn(view, sku).Price
	if p == nil {
		return "none"
	}
	return strings.TrimSpace(p.Final.Amount + "/" + p.Regular.Amount + " " + p.Currency)
}

func twoCurrencyShop(t *testing.T, others ...string) *shop {
	s := newShop(t, append(others, oneMagento)...)
	s.setViews("shop", model.StoreView{Code: "default", Currency: "USD"}, model.StoreView{Code: "de", Currency: "EUR"})
	return s
}

func TestAPriceIsOneValue(t *testing.T) {
	t.Parallel()
	s := newShop(t, onePIM, priceOverride)
	for name, c := range map[string]struct {
		pim, sale []string
		want      string
	}{
		"a regular masks the final beneath":    {[]string{`"price":{"regular":45,"final":45,"currency":"EUR"}`}, []string{`"price":{"regular":10}`}, "10.00/10.00 EUR"},
		"a final takes the regular beneath":    {[]string{`"price":{"regular":45,"currency":"EUR"}`}, []string{`"price":{"final":10}`}, "10.00/45.00 EUR"},
		"but not in another currency":          {[]string{`"price":{"regular":45,"currency":"EUR"}`}, []string{`"price":{"final":10,"currency":"USD"}`}, "10.00/10.00 USD"},
		"a currency alone relabels nothing":    {[]string{`"price":{"regular":45,"currency":"EUR"}`}, []string{`"price":{"currency":"USD"}`}, "45.00/45.00 EUR"},
		"a view's regular masks the shared":    {[]string{`"price":{"regular":100,"final":80,"currency":"USD"}`, `"storeView":"de","price":{"regular":90,"currency":"EUR"}`}, nil, "90.00/90.00 EUR"},
		"a lowered regular caps the final":     {[]string{`"price":{"regular":100,"final":50}`, `"price":{"regular":30}`}, nil, "30.00/30.00"},
		"a repeated regular keeps the sale":    {[]string{`"price":{"regular":100,"currency":"EUR"}`, `"price":{"final":50}`, `"price":{"regular":100,"currency":"EUR"}`}, nil, "50.00/100.00 EUR"},
		"a new currency drops the old amounts": {[]string{`"price":{"regular":100,"currency":"USD"}`, `"price":{"final":80}`, `"price":{"regular":90,"currency":"EUR"}`}, nil, "90.00/90.00 EUR"},
	} {
		for sourceName, messages := range map[string][]string{"pim": c.pim, "sale": c.sale} {
			for _, fields := range messages {
				s.send(sourceName, message.Products, fmt.Sprintf(`"id":%q,"sku":%[1]q,%s`, name, fields))
			}
		}
		assert.Equal(t, c.want, s.priceIn("de", name), name)
	}

	origins, err := catalog.Origins(t.Context(), s.pool, "de", "a regular masks the final beneath")
	require.NoError(t, err)
	for _, origin := range origins {
		assert.NotEqual(t, "price.final", origin.Field)
	}
}

func TestASharedAmountNeedsACurrencyWhereViewsDiffer(t *testing.T) {
	t.Parallel()
	s := twoCurrencyShop(t, onePIM)
	result := s.post("pim", message.Products,
		s.stamped(`"id":1,"sku":"mug","price":{"regular":100}`),
		s.stamped(`"id":1,"sku":"mug","options":[{"code":"wrap","kind":"customizable","price":2}]`),
		s.stamped(`"id":2,"sku":"cup","price":{"regular":100,"currency":"USD"}`),
		s.stamped(`"id":2,"price":{"final":80}`),
		s.stamped(`"id":3,"sku":"pot","storeView":"de","price":{"regular":100}`))
	require.Len(t, result.Rejected, 2)
	assert.Contains(t, result.Rejected[0].Reason, "the store views sell in EUR and USD")
	assert.Equal(t, []string{"80.00/100.00 USD", "100.00/100.00 EUR"}, []string{s.priceIn("de", "cup"), s.priceIn("de", "pot")})
}

func TestASharedAmountIsWithdrawnWhenCurrenciesComeToDiffer(t *testing.T) {
	t.Parallel()
	s := newShop(t, onePIM, priceOverride, oneMagento)
	s.send("pim", message.Products, `"id":1,"sku":"mug","price":{"regular":100}`,
		`"id":2,"sku":"cup","price":{"regular":5,"currency":"USD"}`, `"id":2,"storeView":"de","price":{"regular":4,"currency":"EUR"}`)
	assert.Equal(t, 1, s.send("sale", message.Products, `"id":2,"sku":"cup","price":{"regular":1}`).AmbiguousPrices)
	assert.Equal(t, "4.00/4.00 EUR", s.priceIn("de", "cup"))

	s.setViews("shop", model.StoreView{Code: "default", Currency: "USD"}, model.StoreView{Code: "de", Currency: "EUR"})
	assert.Equal(t, "none", s.priceIn("de", "mug"))
}

func TestASharedAmountIsNotShownInViewsThatNameDifferentCurrencies(t *testing.T) {
	t.Parallel()
	s := newShop(t, onePIM)
	s.send("pim", message.Products, `"id":1,"sku":"mug","price":{"regular":100}`, `"id":1,"storeView":"default","price":{"currency":"USD"}`,
		`"id":2,"sku":"cup","price":{"regular":5}`, `"id":2,"storeView":"de","price":{"regular":4,"currency":"EUR"}`)
	s.send("pim", message.Products, `"id":1,"storeView":"de","price":{"currency":"EUR"}`)
	assert.Equal(t, []string{"none", "none"}, []string{s.priceIn("default", "mug"), s.priceIn("de", "mug")})
	assert.Equal(t, 1, s.send("pim", message.Products, `"id":1,"price":{"regular":90}`).AmbiguousPrices)
	assert.Equal(t, []string{"5.00/5.00", "4.00/4.00 EUR"}, []string{s.priceIn("default", "cup"), s.priceIn("de", "cup")})
}

func TestAnOverrideWithoutACurrencyIsNotShownInViewsThatSeparateSourcesPrice(t *testing.T) {
	t.Parallel()
	s := newShop(t, "us: {type: catalog}", "eu: {type: catalog, store_views: [de]}", priceOverride)
	s.send("us", message.Products, `"id":1,"sku":"mug","price":{"regular":100,"currency":"USD"}`)
	s.send("eu", message.Products, `"id":1,"sku":"mug","price":{"regular":90,"currency":"EUR"}`)
	assert.Positive(t, s.send("sale", message.Products, `"id":1,"sku":"mug","price":{"final":10}`).AmbiguousPrices)
	assert.Equal(t, []string{"100.00/100.00 USD", "90.00/90.00 EUR"}, []string{s.priceIn("default", "mug"), s.priceIn("de", "mug")})

	s.send("sale", message.Products, `"id":1,"storeView":"de","price":{"final":10}`)
	assert.Equal(t, []string{"100.00/100.00 USD", "10.00/90.00 EUR"}, []string{s.priceIn("default", "mug"), s.priceIn("de", "mug")})
}

func TestSurchargesAndSumsKeepTheirCurrency(t *testing.T) {
	t.Parallel()
	s := newShop(t, lowPIM, priceOverride)
	s.send("pim", message.Products,
		`"id":1,"sku":"mug","price":{"regular":10,"currency":"USD"},"options":[{"code":"wrap","kind":"customizable","price":2}]`,
		`"id":2,"sku":"cup","price":{"regular":5,"currency":"USD"}`,
		`"id":3,"sku":"set","options":[{"code":"a","kind":"bundle","required":true,"values":[{"value":1,"productId":1}]},
			{"code":"b","kind":"bundle","required":true,"values":[{"value":2,"productId":2}]}]`)
	assert.Equal(t, "15.00/15.00 USD", s.priceIn("default", "set"))

	s.send("sale", message.Products, `"id":1,"sku":"mug","price":{"regular":1500,"currency":"JPY"}`)
	assert.Equal(t, &catalogdoc.Money{Amount: "2.00", CurrencyCode: "USD"}, s.product("mug").Options[0].Price)
	assert.Equal(t, "none", s.priceIn("default", "set"))
}

// Each drawn amount is unique, so a shown one tells which message it came from.
func TestNoAmountIsShownInAnotherCurrencyInAnyOrder(t *testing.T) {
	t.Parallel()
	const products, perProduct = 150, 6
	h := history{rand.New(rand.NewPCG(12, 1))}
	viewCurrency := map[string]string{"default": "USD", "de": "EUR"}
	amounts := h.Perm(products * perProduct * 3)
	givenIn := map[string]string{}
	var messages []sent
	for product := range products {
		namedIn := map[string]string{}
		for range perProduct {
			sourceName, view, currency := h.pick("pim", "pim", "erp", "sale"), h.pick("", "default", "de"), h.pick("USD", "EUR", "JPY", "", "")
			if view == "" && currency == "" {
				currency = "USD"
			}
			var parts, given []string
			for _, field := range []string{`"regular":%s`, `"final":%s`, `"tiers":[{"quantity":2,"price":%s}]`} {
				if h.IntN(2) == 0 {
					amount := fmt.Sprintf("%d.00", amounts[0]+1)
					amounts, parts, given = amounts[1:], append(parts, fmt.Sprintf(field, amount)), append(given, amount)
				}
			}
			sheet, replace := sourceName+view, h.pick("", "", "", "", `,"replace":["price"]`, `,"replace":true`)
			if replace != "" {
				delete(namedIn, sheet)
			}
			if currency != "" {
				parts, namedIn[sheet] = append(parts, fmt.Sprintf(`"currency":%q`, currency)), currency
			}
			for _, amount := range given {
				// An amount without a currency is in the one last named for that source and view, or else in the view's.
				givenIn[amount] = cmp.Or(namedIn[sheet], viewCurrency[view])
			}
			fields := fmt.Sprintf(`"id":%d,"sku":"p%[1]d","modifiedAt":%q,"price":{%s}`, product, at(len(messages)), strings.Join(parts, ","))
			if view != "" {
				fields += fmt.Sprintf(`,"storeView":%q`, view)
			}
			messages = append(messages, sent{sourceName, message.Products, "{" + fields + replace + "}"})
		}
	}
	sources := []string{onePIM, priceOverride, "erp: {type: catalog, priority: 1, store_views: [default, de]}"}
	inOrder, shuffled := twoCurrencyShop(t, sources...), twoCurrencyShop(t, sources...)
	inOrder.deliver(messages, func() int { return len(messages) })
	h.Shuffle(len(messages), func(i, j int) { messages[i], messages[j] = messages[j], messages[i] })
	shuffled.deliver(messages, func() int { return 200 })
	require.Empty(t, gocmp.Diff(inOrder.projection(), shuffled.projection()))

	shown := inOrder.column(`SELECT concat_ws(' ', m ->> 'amount', m ->> 'currencyCode', sku, scope) FROM nodes,
		jsonb_path_query(data, 'strict $.** ? (exists (@.currencyCode))') m`)
	require.Greater(t, len(shown), products*6)
	for _, money := range shown {
		words := strings.Fields(money)
		require.Equal(t, givenIn[words[0]], words[1], money)
	}
	for _, pair := range inOrder.column(`SELECT final_price || ' ' || regular_price FROM catalog_products WHERE final_price IS NOT NULL`) {
		final, regular, _ := strings.Cut(pair, " ")
		require.True(t, decimal.RequireFromString(final).LessThanOrEqual(decimal.RequireFromString(regular)), pair)
	}
}
