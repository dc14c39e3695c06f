package shopify

import (
	"cmp"
	"context"
	"fmt"
	"strings"
)

// markets lists what is mirrored beside what the shop offers, and tries a read of translations.
// Prices by country are read with the products.
func (c *checker) markets(ctx context.Context) {
	countries := make([]string, len(c.shop.Countries))
	for i, each := range c.shop.Countries {
		countries[i] = each.Code + " (" + each.Currency + ")"
	}
	c.report("countries", mirroredOf(cmp.Or(strings.Join(countries, ", "), c.shop.Country), c.survey.countries, "read_markets"), nil)

	languages := make([]string, len(c.shop.Languages))
	for i, each := range c.shop.Languages {
		languages[i] = each.Code
	}
	c.report("languages", mirroredOf(strings.Join(languages, ", "), c.survey.languages, "read_locales"), nil)

	if c.translating() {
		ids, err := c.sample(ctx, pages{query: c.queries.ProductVisibilities()})
		if err == nil {
			err = newTranslator(c.session).fetch(ctx, ids, max(1, len(ids)))
		}
		c.report("translations", "readable", err)
	} else if !c.shop.Translations {
		c.report("translations", "not mirrored; the setting languages would need the read_translations scope", nil)
	}
}

func mirroredOf(mirrored string, offered []string, scope string) string {
	if len(offered) == 0 {
		return fmt.Sprintf("mirrors %s; listing the shop's others needs the %s scope", mirrored, scope)
	}
	return fmt.Sprintf("mirrors %s; the shop has %s", mirrored, strings.Join(offered, ", "))
}
