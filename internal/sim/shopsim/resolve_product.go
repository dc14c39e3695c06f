package shopsim

import (
	"cmp"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/udl-go/udl/internal/sim/shopsim/executor"
)

const maxVariants = 2048

func productResolvers() resolvers {
	return resolvers{
		"Product.id":                    from((*Product).GID),
		"Product.legacyResourceId":      from(func(p *Product) string { return p.ID.String() }),
		"Product.status":                from(func(p *Product) string { return string(p.Status) }),
		"Product.description":           with(func(_ *view, p *Product, a args) any { return plainText(p.DescriptionHTML, a) }),
		"Product.category":              from(categoryOf),
		"Product.hasOnlyDefaultVariant": from(func(p *Product) bool { return p.Variants[0].Title() == defaultTitle }),
		"Product.options":               with(func(v *view, p *Product, _ args) any { return optionsOf(p, v.channel) }),
		"Product.priceRangeV2":          with(productPriceRange),
		"Product.totalInventory":        with(totalInventory),
		"Product.variants":              with(productVariants),
		"Product.variantsCount":         with(func(v *view, p *Product, _ args) any { return exactCount(len(p.variantsOn(v.channel))) }),
		"Product.media":                 with(func(v *view, p *Product, _ args) any { return executor.Slice(v.media(p.Media...)) }),
		"Product.mediaCount":            with(func(v *view, p *Product, _ args) any { return exactCount(len(v.media(p.Media...))) }),
		"Product.featuredMedia": with(func(v *view, p *Product, _ args) any {
			return first(v.media(p.Media...), func(*File) bool { return true })
		}),
		"Product.publishedAt": with(func(v *view, p *Product, _ args) any {
			if !p.readableOn(cmp.Or(v.channel, OnlineStore)) {
				return nil
			}
			return p.PublishedAt(cmp.Or(v.channel, OnlineStore))
		}),
		"Product.onlineStoreUrl": with(func(v *view, p *Product, _ args) any {
			if !p.readableOn(OnlineStore) {
				return nil
			}
			return "https://" + v.shop.options.Domain + "/products/" + p.Handle
		}),
		"Product.collections": with(func(v *view, p *Product, a args) any {
			return v.collectionConnection(a, matching(v, a, v.collectionsOf(p), v.collectionFields()))
		}),
		"Product.inCollection": with(func(v *view, p *Product, a args) any {
			collection, ok := v.node(a.String("id")).(*Collection)
			return ok && v.contains(collection, p)
		}),
	}
}

func variantResolvers() resolvers {
	return resolvers{
		"ProductVariant.id":                from((*Variant).GID),
		"ProductVariant.legacyResourceId":  from(func(v *Variant) string { return v.ID.String() }),
		"ProductVariant.title":             from((*Variant).Title),
		"ProductVariant.taxable":           from(func(v *Variant) bool { return !v.TaxExempt }),
		"ProductVariant.availableForSale":  from((*Variant).AvailableForSale),
		"ProductVariant.inventoryQuantity": from((*Variant).Quantity),
		"ProductVariant.inventoryPolicy":   from(inventoryPolicy),
		"ProductVariant.inventoryItem":     from(func(v *Variant) *inventoryItem { return &inventoryItem{v} }),
		"ProductVariant.product":           with(func(v *view, variant *Variant, _ args) any { return v.products.get(variant.ProductID) }),
		"ProductVariant.media":             with(func(v *view, variant *Variant, _ args) any { return executor.Slice(v.media(variant.Image)) }),
		"ProductVariant.selectedOptions": with(func(v *view, variant *Variant, _ args) any {
			return selectedOptions(v.products.get(variant.ProductID), variant)
		}),
		"ProductVariant.displayName": with(func(v *view, variant *Variant, _ args) any {
			return v.products.get(variant.ProductID).Title + " - " + variant.Title()
		}),
	}
}

func collectionResolvers() resolvers {
	return resolvers{
		"Collection.id":               from((*Collection).GID),
		"Collection.legacyResourceId": from(func(c *Collection) string { return c.ID.String() }),
		"Collection.description":      with(func(_ *view, c *Collection, a args) any { return plainText(c.DescriptionHTML, a) }),
		"Collection.productsCount":    with(func(v *view, c *Collection, _ args) any { return exactCount(len(v.members(c))) }),
		"Collection.image": from(func(c *Collection) *picture {
			if c.Image == nil {
				return nil
			}
			return &picture{*c.Image, "CollectionImage", c.ID}
		}),
		"Collection.products": with(func(v *view, c *Collection, a args) any {
			members := slices.Clone(v.listed(v.members(c)))
			sortProducts(members, a.String("sortKey"))
			return v.capped(executor.Slice(members))
		}),
		"Collection.hasProduct": with(func(v *view, c *Collection, a args) any {
			product, ok := v.node(a.String("id")).(*Product)
			return ok && v.contains(c, product)
		}),
	}
}

func productVariants(v *view, p *Product, a args) any {
	variants := p.variantsOn(v.channel)
	if a.String("sortKey") == "ID" {
		slices.SortFunc(variants, func(x, y *Variant) int { return cmp.Compare(x.ID, y.ID) })
	}
	connection := executor.Slice(variants)
	if v.singleProduct {
		connection.MaxPage = maxVariants
	}
	return connection
}

func productPriceRange(v *view, p *Product, _ args) any {
	lowest, highest := priceRange(p.variantsOn(v.channel))
	return record{"minVariantPrice": v.money(lowest.String()), "maxVariantPrice": v.money(highest.String())}
}

func totalInventory(v *view, p *Product, _ args) any {
	total := 0
	for _, variant := range p.variantsOn(v.channel) {
		total += variant.Quantity()
	}
	return total
}

func inventoryPolicy(v *Variant) string {
	if v.SellsWhenOutOfStock {
		return "CONTINUE"
	}
	return "DENY"
}

type category struct{ ID, Name, FullName string }

func categoryOf(p *Product) *category {
	if p.Category == "" {
		return nil
	}
	path := strings.Split(p.Category, " > ")
	number := strconv.Itoa(int(crc32.ChecksumIEEE([]byte(p.Category))))
	return &category{ID: gidPrefix + "TaxonomyCategory/sim-" + number, Name: path[len(path)-1], FullName: p.Category}
}

type productOption struct {
	ID, Name     string
	Position     int
	Values       []string
	OptionValues []optionValue
}

type optionValue struct{ ID, Name string }

// optionsOf lists each option's values in the order that the variants first use them.
func optionsOf(p *Product, channel Channel) []*productOption {
	options := make([]*productOption, len(p.Options))
	variants := p.variantsOn(channel)
	for i, name := range p.Options {
		option := &productOption{ID: p.OptionGID(i), Name: name, Position: i + 1}
		for _, variant := range variants {
			if value := variant.Options[i]; !slices.Contains(option.Values, value) {
				option.Values = append(option.Values, value)
				option.OptionValues = append(option.OptionValues, optionValue{p.OptionValueGID(i, value), value})
			}
		}
		options[i] = option
	}
	return options
}

// SelectedOption is a variant's value for one option.
type SelectedOption struct{ Name, Value string }

func selectedOptions(p *Product, v *Variant) []SelectedOption {
	selected := make([]SelectedOption, len(p.Options))
	for i, name := range p.Options {
		selected[i] = SelectedOption{name, v.Options[i]}
	}
	return selected
}

// plainText strips the tags from a description and puts it on one line.
func plainText(markup string, a args) string {
	var text strings.Builder
	tokens := html.NewTokenizer(strings.NewReader(markup))
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		if kind == html.TextToken {
			text.Write(tokens.Text())
			continue
		}
		switch name, _ := tokens.TagName(); string(name) {
		case "p", "br", "li", "div", "tr", "td", "h1", "h2", "h3", "h4":
			text.WriteByte(' ')
		}
	}
	plain := strings.Join(strings.Fields(text.String()), " ")
	const ellipsis = "..."
	if limit, limited := a.Int("truncateAt"); limited && len([]rune(plain)) > max(0, limit) {
		return string([]rune(plain)[:max(0, limit-len(ellipsis))]) + ellipsis
	}
	return plain
}
