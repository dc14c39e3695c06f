package shopsim

import (
	"cmp"
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/sim/shopsim/executor"
)

var (
	//go:embed schema/common.graphql
	commonSDL string
	//go:embed schema/admin.graphql
	adminSDL string
	//go:embed schema/storefront.graphql
	storefrontSDL string
	//go:embed schema/content.graphql
	contentSDL string
)

type (
	record    = executor.Record
	args      = executor.Args
	resolvers = executor.Resolvers
)

func (s *Shop) loadSchemas() (err error) {
	all := resolvers{}
	for _, part := range []resolvers{
		rootResolvers(), listResolvers(), productResolvers(), variantResolvers(), collectionResolvers(),
		metafieldResolvers(), definitionResolvers(), publicationResolvers(), marketResolvers(),
		fileResolvers(), inventoryResolvers(), bulkResolvers(), subscriptionResolvers(),
		contentResolvers(), metaobjectResolvers(), sellingPlanResolvers(),
	} {
		maps.Copy(all, part)
	}
	if s.options.Unheld > 0 {
		maps.Copy(all, unheldResolvers())
	}
	if s.admin, err = executor.NewSchema(commonSDL+adminSDL+contentSDL, all); err != nil {
		return fmt.Errorf("simulated Admin API: %w", err)
	}
	overridden := maps.Clone(all)
	maps.Copy(overridden, storefrontResolvers())
	if s.storefront, err = executor.NewSchema(commonSDL+storefrontSDL, overridden); err != nil {
		return fmt.Errorf("simulated Storefront API: %w", err)
	}
	return nil
}

// view is the shop as one query or export sees it.
type view struct {
	*catalog
	// index is the catalogue as the search index last saw it.
	index *catalog
	// shop's mutable state is open to queries, which hold its lock, but not to exports.
	shop      *Shop
	exporting bool
	scopes    []string
	// channel is zero for the Admin API, which hides nothing.
	channel        Channel
	singleProduct  bool
	searchWarnings []record
}

func (s *Shop) newView(c *call) *view {
	v := &view{
		catalog:       s.catalogBehind(s.readLag),
		index:         s.catalogBehind(max(s.readLag, s.searchLag)),
		shop:          s,
		scopes:        s.access.scopes,
		singleProduct: !c.Storefront && slices.Equal(c.Fields, []string{"product"}),
	}
	if c.Storefront {
		v.channel = s.options.StorefrontChannel
	}
	return v
}

// HasScope implements executor.Env.
func (v *view) HasScope(name string) bool { return slices.Contains(v.scopes, name) }

// with adapts a resolver that needs the view or its arguments.
func with[T any](resolve func(*view, T, args) any) executor.Resolver {
	return func(env executor.Env, parent any, a args) any {
		v, _ := env.(*view)
		typed, ok := parent.(T)
		if !ok {
			return executor.Errorf("NOT_SIMULATED", "A resolver for %T was given %T.", typed, parent)
		}
		return resolve(v, typed, a)
	}
}

// from adapts a resolver that needs only its parent.
func from[T, R any](resolve func(T) R) executor.Resolver {
	return with(func(_ *view, parent T, _ args) any { return resolve(parent) })
}

// root adapts the resolver of a top-level field.
func root(resolve func(*view, args) any) executor.Resolver {
	return with(func(v *view, _ any, a args) any { return resolve(v, a) })
}

// stateful adapts a top-level resolver that reads more than the catalogue.
func stateful(resolve func(*Shop, args) any) executor.Resolver {
	return root(func(v *view, a args) any {
		if v.exporting {
			return executor.Errorf("NOT_SIMULATED", "The simulator exports only its catalogue.")
		}
		return resolve(v.shop, a)
	})
}

func constant(value any) executor.Resolver {
	return func(executor.Env, any, args) any { return value }
}

// absolute turns the path of a file that the shop serves into a URL.
func (s *Shop) absolute(address string) string {
	if !strings.HasPrefix(address, "/") {
		return address
	}
	return cmp.Or(s.options.ImageBaseURL, s.url) + address
}

type money struct{ Amount, CurrencyCode string }

func (v *view) money(price string) *money { return moneyIn(price, v.shop.options.Currency) }

// moneyIn drops trailing zeros but one, as MoneyV2 does: 19.9 and 20.0.
func moneyIn(price, currency string) *money {
	if price == "" {
		return nil
	}
	whole, fraction, _ := strings.Cut(price, ".")
	return &money{Amount: whole + "." + cmp.Or(strings.TrimRight(fraction, "0"), "0"), CurrencyCode: currency}
}

func exactCount(count int) record { return record{"count": count, "precision": "EXACT"} }
