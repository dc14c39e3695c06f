package shopify

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/segmentio/encoding/json"
	"github.com/tidwall/gjson"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/shopdoc"
	"github.com/udl-go/udl/internal/shopify/shopql"
	"github.com/udl-go/udl/internal/source"
)

const (
	// countriesPerRead keeps a page of 250 variants within 1,000 points.
	countriesPerRead       = 20
	productsPerPriceSearch = 50
	pricesPerRead          = 12
)

// pricing is what Shopify says that a buyer in one country pays.
type pricing struct {
	Price                     money
	CompareAtPrice, UnitPrice *money
}

// pricedVariant is a variant's prices outside the default country.
type pricedVariant struct {
	id        string
	byCountry map[string]pricing
}

func (p *pricedVariant) UnmarshalJSON(body []byte) (err error) {
	fields := gjson.ParseBytes(body)
	p.id, p.byCountry = fields.Get("id").Str, map[string]pricing{}
	showUnitPrice := fields.Get("showUnitPrice").Bool()
	fields.ForEach(func(alias, value gjson.Result) bool {
		if code, ok := strings.CutPrefix(alias.Str, shopql.PricingAlias); ok {
			var read pricing
			if err = json.Unmarshal([]byte(value.Raw), &read); !showUnitPrice {
				read.UnitPrice = nil
			}
			p.byCountry[code] = read
		}
		return err == nil
	})
	return err
}

// priceBook holds prices by a variant's gid and a country's code.
type priceBook map[string]map[string]pricing

func (b priceBook) add(read pricedVariant) {
	if b[read.id] == nil {
		b[read.id] = read.byCountry
	} else {
		maps.Copy(b[read.id], read.byCountry)
	}
}

// decodeVisibility decodes something that embeds a visibility, whose fields for the further countries have no fixed names.
func decodeVisibility(body []byte, into any, embedded *visibility) error {
	if bytes.Contains(body, []byte(`"`+shopql.SoldAlias)) {
		embedded.abroad = map[string]bool{}
		gjson.ParseBytes(body).ForEach(func(alias, sold gjson.Result) bool {
			if code, ok := strings.CutPrefix(alias.Str, shopql.SoldAlias); ok {
				embedded.abroad[code] = sold.Bool()
			}
			return true
		})
	}
	return json.Unmarshal(body, into)
}

func (p *product) UnmarshalJSON(body []byte) error {
	type plain product
	return decodeVisibility(body, (*plain)(p), &p.visibility)
}

func (o *productOutline) UnmarshalJSON(body []byte) error {
	type plain productOutline
	return decodeVisibility(body, (*plain)(o), &o.visibility)
}

func (l *listed) UnmarshalJSON(body []byte) error {
	type plain listed
	return decodeVisibility(body, (*plain)(l), &l.visibility)
}

func (p *variantOwner) UnmarshalJSON(body []byte) error {
	type plain variantOwner
	return decodeVisibility(body, (*plain)(p), &p.visibility)
}

// soldSomewhere reports whether the catalog of any mirrored country has the product.
func (v visibility) soldSomewhere() bool {
	return v.InCountry == nil || *v.InCountry || slices.Contains(slices.Collect(maps.Values(v.abroad)), true)
}

// hiddenIn returns the mirrored countries whose catalogs leave the product out, in order.
func (s session) hiddenIn(read visibility) []string {
	var codes []string
	if read.InCountry != nil && !*read.InCountry {
		codes = append(codes, s.shop.Country)
	}
	for code, sold := range read.abroad {
		if !sold {
			codes = append(codes, code)
		}
	}
	slices.Sort(codes)
	return codes
}

// readPrices takes the variants of each product, and reads their prices outside the default country.
// A variant that could not be read is not in the book.
func (s session) readPrices(ctx context.Context, variants map[string][]string) (priceBook, error) {
	book := priceBook{}
	for countries := range slices.Chunk(s.queries.Abroad, countriesPerRead) {
		for products := range slices.Chunk(slices.Sorted(maps.Keys(variants)), productsPerPriceSearch) {
			if err := s.searchPrices(ctx, countries, products, variants, book); err != nil {
				return nil, fmt.Errorf("read the prices by country: %w", err)
			}
		}
	}
	return book, nil
}

// searchPrices lists the variants, which costs far less than reading each. Search lags, so what it omits is read by id.
func (s session) searchPrices(ctx context.Context, countries, products []string, variants map[string][]string, book priceBook) error {
	wanted, numbers := map[string]bool{}, make([]string, len(products))
	for i, id := range products {
		numbers[i] = path.Base(id)
		for _, variant := range variants[id] {
			wanted[variant] = true
		}
	}
	search := pages{
		query: s.queries.Prices(countries), values: variables{"search": "product_ids:" + strings.Join(numbers, ",")},
		size: min(len(wanted), shopql.MaxPage),
	}
	err := eachPage(ctx, s, search, func(page connection[pricedVariant]) error {
		before := len(wanted)
		for _, each := range page.Nodes {
			book.add(each)
			delete(wanted, each.id)
		}
		if len(wanted) == 0 || len(wanted) == before {
			return errStop
		}
		return nil
	})
	if err != nil && !concernsContent(err) {
		return err
	}
	rest := newAnswers[pricedVariant]()
	err = rest.read(ctx, s, s.queries.PricesByID(countries), slices.Sorted(maps.Keys(wanted)), pricesPerRead)
	for _, each := range rest.found {
		book.add(*each)
	}
	return err
}

// addPrices gives the products that are to be stored their prices abroad.
func (s session) addPrices(ctx context.Context, products map[string]*product) error {
	if len(s.queries.Abroad) == 0 {
		return nil
	}
	variants := map[string][]string{}
	for id, read := range products {
		for i := range read.Variants.Nodes {
			if s.stores(s.productPublished(read.visibility)) {
				variants[id] = append(variants[id], read.Variants.Nodes[i].ID)
			}
		}
	}
	book, err := s.readPrices(ctx, variants)
	for _, read := range products {
		read.prices = book
	}
	return err
}

// countryOverlays returns a stored product's prices abroad, and the countries that hide it.
// One that only include_unpublished stores is previewed in every country.
func (s session) countryOverlays(gid string, published bool, read visibility, variants []string, book priceBook) ([]source.Node, error) {
	if len(s.queries.Abroad) == 0 {
		return nil, nil
	}
	var hidden []string
	if published {
		hidden = s.hiddenIn(read)
	}
	prices := shopdoc.Prices{Countries: map[string]shopdoc.CountryPrices{}}
	for _, code := range s.queries.Abroad {
		if slices.Contains(hidden, code) {
			continue
		}
		local := shopdoc.CountryPrices{Variants: make(map[string]shopdoc.VariantPrice, len(variants))}
		for _, id := range variants {
			found, ok := book[id][code]
			if !ok {
				return nil, fmt.Errorf("the price of %s in %s could not be read", id, code)
			}
			amounts, err := found.amounts()
			if err != nil {
				return nil, fmt.Errorf("read %s in %s: %w", id, code, err)
			}
			local.CurrencyCode, local.Variants[shopdoc.VariantNumber(id)] = found.Price.CurrencyCode, amounts
		}
		prices.Countries[code] = local
	}
	var nodes []source.Node
	if len(prices.Countries) > 0 {
		nodes = append(nodes, overlayNode(gid, model.ShopifyPrices, "", prices))
	}
	if len(hidden) > 0 {
		nodes = append(nodes, overlayNode(gid, model.ShopifyExclusion, "", shopdoc.Exclusion{Countries: hidden}))
	}
	return nodes, nil
}

func (p pricing) amounts() (amounts shopdoc.VariantPrice, err error) {
	amounts.Price, err = spellAmount(p.Price.Amount)
	if p.CompareAtPrice != nil && err == nil {
		amounts.CompareAtPrice, err = spellAmount(p.CompareAtPrice.Amount)
	}
	if p.UnitPrice != nil && err == nil {
		amounts.UnitPrice, err = spellAmount(p.UnitPrice.Amount)
	}
	return amounts, err
}

// spellAmount gives an amount at least two places: Shopify writes 12.5 for 12.50.
func spellAmount(amount string) (string, error) {
	whole, fraction, _ := strings.Cut(amount, ".")
	if whole == "" || strings.Trim(strings.TrimPrefix(whole, "-")+fraction, "0123456789") != "" {
		return "", fmt.Errorf("the price %q is not a decimal number", amount)
	}
	fraction = strings.TrimRight(fraction, "0")
	return whole + "." + fraction + strings.Repeat("0", max(0, 2-len(fraction))), nil
}
