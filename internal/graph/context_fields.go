package graph

import (
	"cmp"
	"context"
	"slices"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/read/cache"
	"github.com/udl-go/udl/internal/read/local"
	"github.com/udl-go/udl/internal/read/project"
	"github.com/udl-go/udl/internal/read/query"
	"github.com/udl-go/udl/internal/read/refusal"
)

func contextFields() resolverTable {
	return resolverTable{
		// It serves each node type that lists the field, which also needs a private originalHandle.
		"*.alternates": computed(alternatesOf),
		"ShopifyLocalization.countries": on(func(r *request, l localization, _ noArgs) (any, error) {
			return listOrReason(r, l.countries, shopCountries, l.source)
		}),
		"ShopifyLocalization.languages": on(func(r *request, l localization, _ noArgs) (any, error) {
			return listOrReason(r, l.languages, shopLanguages, l.source)
		}),
	}
}

// listOrReason gives the reason in place of an empty list. A shop may report its primary language without the scope for others.
func listOrReason[T any](r *request, list []T, part shopPart, source string) (any, error) {
	if len(list) > 0 {
		return list, nil
	}
	return list, r.needs(part, &source)
}

// inContext puts a selection of a shop's nodes in the request's context. It returns what the result depends on.
func (r *request) inContext(selection *query.Selection, alsoReads []string) []cache.Tag {
	if len(r.context.shops) == 0 || !model.IsShopifyType(selection.Type) {
		return typeTags(selection.Type, alsoReads)
	}
	selection.Context = r.context.shops
	tags := typeTags(selection.Type, slices.Concat(alsoReads, r.context.overlayTypes()))
	switch {
	case selection.Type == model.ShopifyVariant:
		// A variant's words come from its product's options.
		return append(tags, cache.TypeTag(model.ShopifyProduct))
	case selection.Type == model.ShopifyFile && slices.ContainsFunc(r.context.shops, func(shop local.Shop) bool { return shop.Hides }):
		// Any node may be the one that keeps a file in sight.
		return append(tags, cache.AnyTag())
	default:
		return tags
	}
}

// withTranslatedHandle returns the nodes that have a handle in the request's language.
func (r *request) withTranslatedHandle(nodeType, handle string) ([]string, error) {
	if !model.IsShopifyType(nodeType) || !slices.ContainsFunc(r.context.shops, func(shop local.Shop) bool { return shop.Locale != "" }) {
		return nil, nil
	}
	translations, err := r.view.Find(r.ctx, model.ShopifyTranslation, cache.Handle, []string{handle})
	if err != nil {
		return nil, err
	}
	var owners []string
	for _, id := range translations[0] {
		translation, _ := model.SplitID(id)
		ownerType, _ := model.ShopifyNode(translation.Key)
		if ownerType == nodeType && slices.ContainsFunc(r.context.shops, func(shop local.Shop) bool {
			return shop.Source == translation.Source && shop.Locale == translation.Scope
		}) {
			owners = append(owners, model.OverlayOwner(id))
		}
	}
	return owners, nil
}

// storedHandle is the handle in the primary language, which links and outbound tags go by.
func storedHandle(node project.Object) string {
	return cmp.Or(node.Text(local.OriginalHandle), node.Text("handle"))
}

type alternate struct{ Locale, Handle string }

func alternatesOf(r *request, node project.Object, _ noArgs) (any, error) {
	var alternates []alternate
	source, original := node.Node.Origin().Source, storedHandle(node)
	for _, profile := range r.profiles {
		if profile.Name != source {
			continue
		}
		for _, locale := range profile.Locales {
			handle := original
			if !locale.Default {
				handle = cmp.Or(r.run.PeekNote(model.OverlayID(node.Node.ID, model.ShopifyTranslation, locale.Code)), original)
			}
			alternates = append(alternates, alternate{Locale: locale.Code, Handle: handle})
		}
	}
	return alternates, nil
}

type localization struct {
	Country  *shopCountry
	Language *shopLanguage

	source    string
	countries []shopCountry
	languages []shopLanguage
}

type shopCountry struct {
	IsoCode, Name, CurrencyCode string
	Default                     bool
}

type shopLanguage struct {
	IsoCode, Locale, Name string
	Primary               bool
}

func (*root) ShopifyLocalization(ctx context.Context, args struct{ Source *string }) bool {
	return answer(ctx, func(r *request) (any, error) {
		if _, err := r.sources(args.Source, config.TypeShopify); err != nil {
			return nil, err
		}
		shops := slices.DeleteFunc(r.ofType(config.TypeShopify), func(shop model.Profile) bool { return shop.Name != orDefault(args.Source, shop.Name) })
		switch len(shops) {
		case 0:
			return localization{}, nil
		case 1:
			return r.context.localizationOf(shops[0]), nil
		default:
			return nil, refusal.New(refusal.Ambiguous, "the sources %s and %s are both shops; choose one with the argument source", shops[0].Name, shops[1].Name)
		}
	})
}

func (p place) localizationOf(shop model.Profile) (l localization) {
	l.source = shop.Name
	for _, country := range shop.Countries {
		listed := shopCountry{IsoCode: country.Code, Name: cmp.Or(country.Name, country.Code), CurrencyCode: country.Currency, Default: country.Default}
		if l.countries = append(l.countries, listed); country == p.countryIn(shop) {
			l.Country = &listed
		}
	}
	for _, locale := range shop.Locales {
		listed := shopLanguage{IsoCode: languageCode(locale.Code), Locale: locale.Code, Name: cmp.Or(locale.Name, locale.Code), Primary: locale.Default}
		if l.languages = append(l.languages, listed); locale == p.localeIn(shop) {
			l.Language = &listed
		}
	}
	return l
}
