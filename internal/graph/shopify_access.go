package graph

import (
	"cmp"
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/read/project"
	"github.com/udl-go/udl/internal/read/query"
	"github.com/udl-go/udl/internal/read/refusal"
)

// shopPart is something that a shop's source mirrors only with Admin credentials and these scopes.
// A field for a part that is not mirrored is an error, since an empty answer would look like an empty shop.
type shopPart struct {
	name   string
	scopes []string
}

var (
	shopDetails    = shopPart{"the shop's details", nil}
	shopPolicies   = shopPart{"policies", []string{"read_legal_policies"}}
	shopPages      = shopPart{"pages, blogs and articles", []string{"read_content"}}
	shopNavigation = shopPart{"menus and redirects", []string{"read_online_store_navigation"}}
	shopEntries    = shopPart{"metaobjects", []string{"read_metaobjects", "read_metaobject_definitions"}}
	shopPlans      = shopPart{"selling plans", []string{"read_purchase_options"}}
	shopCountries  = shopPart{"countries", []string{"read_markets"}}
	shopLanguages  = shopPart{"languages", []string{"read_locales"}}
	shopPurchase   = shopPart{"requiresSellingPlan and swatches", nil}
)

// lackedBy returns nil if the shop has mirrored the part.
func (p shopPart) lackedBy(shop *model.Profile) *refusal.Error {
	switch shop.API {
	case "":
		return refusal.New(refusal.NotReady, "source %q has not mirrored %s yet: they are served once its next full sync has finished", shop.Name, p.name)
	case model.StorefrontAPI:
		return refusal.New(refusal.MissingScope, "source %q has a Storefront token, and %s need Admin credentials with the scope %s",
			shop.Name, p.name, cmp.Or(strings.Join(p.scopes, " and "), "read_products"))
	}
	for _, scope := range p.scopes {
		if slices.Contains(shop.MissingScopes, scope) {
			return refusal.New(refusal.MissingScope, "source %q lacks the scope %s, so %s are not mirrored; give it to the app, then release and reinstall that",
				shop.Name, scope, p.name)
		}
	}
	return nil
}

// needs fails unless the named shop or, without a name, every shop has mirrored the part.
func (r *request) needs(part shopPart, source *string) error {
	for i := range r.profiles {
		if shop := &r.profiles[i]; shop.Type == config.TypeShopify && (source == nil || *source == shop.Name) {
			if refused := part.lackedBy(shop); refused != nil {
				return refused
			}
		}
	}
	return nil
}

// needsOf is needs for the shop that a node belongs to.
func (r *request) needsOf(part shopPart, node project.Node) error {
	return r.needs(part, new(node.Origin().Source))
}

// find is lookup.find for a part. Another shop's missing scope does not matter once the node is found.
func (p shopPart) find(l lookup) func(*request) (any, error) {
	return func(r *request) (any, error) {
		found, err := l.find(r)
		if node, isNode := found.(project.Node); isNode {
			return found, r.needsOf(p, node)
		}
		return found, cmp.Or(err, r.needs(p, l.source))
	}
}

// selection names the nodes of a type in the shops that a root list reads.
func (p shopPart) selection(r *request, nodeType string, source *string) (query.Selection, error) {
	sources, err := r.sources(source, config.TypeShopify)
	return query.Selection{Type: nodeType, Sources: sources, Scopes: []string{""}}, cmp.Or(err, r.needs(p, source))
}
