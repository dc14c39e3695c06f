package catalog

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/udl-go/udl/internal/catalog/message"
	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/catalogdoc"
	"github.com/udl-go/udl/internal/model/shopdoc"
	"github.com/udl-go/udl/internal/store"
)

// ShopProduct names a Shopify product by Handle, or else by a variant's SKU. No Language means the primary one.
type ShopProduct struct {
	Shop, Handle, SKU, Language string
}

// ShopOrigins is Origins for the fields of a Shopify product that can be overridden.
func ShopOrigins(ctx context.Context, db dbgen.DBTX, wanted ShopProduct) ([]Origin, error) {
	q := dbgen.New(db)
	current, err := loadSettings(ctx, q)
	if err != nil {
		return nil, err
	}
	c, key := newCache(q, current), handleKey(wanted.Handle)
	if wanted.Handle == "" {
		key = skuKey(wanted.SKU)
	}
	found, err := c.productsWith(ctx, setOf(key), func(name string) bool { return name == wanted.Shop && name != catalogdoc.Source })
	if err != nil {
		return nil, err
	}
	if len(found[key]) == 0 {
		return nil, fmt.Errorf("%s in %q: %w", key, wanted.Shop, ErrNoProduct)
	}
	id, own := slices.Min(found[key]), map[string]store.Row{}
	language, err := mirroredLanguage(ctx, db, wanted)
	if err != nil {
		return nil, err
	}
	translationID := model.OverlayID(id, model.ShopifyTranslation, language.Code)
	if err := c.readOwn(ctx, []string{id, translationID}, own); err != nil {
		return nil, err
	}
	layers, err := c.layersOver(ctx, map[string]store.Row{id: own[id]})
	if err != nil {
		return nil, err
	}

	// A language shows its overrides, then the shop's translation, and then whatever the primary language shows.
	primary, _ := current.language(wanted.Shop, "")
	m := c.combineForShop(layers[id], language)
	original := shopSheet(own[id], own[id].Data, allViews)
	if !language.Default {
		var translation shopdoc.Translation
		_ = json.Unmarshal(own[translationID].Data, &translation) // There may be none.
		translated := shopSheet(own[id], shopdoc.Apply(own[id].Data, translation.Patch), language.Code)
		maps.DeleteFunc(translated.Fields, func(path string, f register) bool { return bytes.Equal(f.Value, original.Fields[path].Value) })
		m.stack = slices.Concat(m.stack, []stacked{translated}, c.combineForShop(layers[id], primary).stack)
	}
	m.stack = append(m.stack, original)
	m.pickWinners()
	maps.DeleteFunc(m.fields, func(path string, _ field) bool {
		code, isAttribute := strings.CutPrefix(path, "attributes.")
		return path == "shortDescription" || (isAttribute && !config.IsMetafield(code))
	})
	return m.origins(), nil
}

// mirroredLanguage asks the profile, since the settings have the languages of only those shops that are overridden.
func mirroredLanguage(ctx context.Context, db dbgen.DBTX, wanted ShopProduct) (model.Locale, error) {
	profiles, err := store.Profiles(ctx, db)
	if err != nil {
		return model.Locale{}, err
	}
	shops := settings{languages: map[string][]model.Locale{}}
	for _, profile := range profiles {
		shops.languages[profile.Name] = profile.Locales
	}
	language, mirrored := shops.language(wanted.Shop, wanted.Language)
	if !mirrored {
		return language, fmt.Errorf("language %q is not mirrored from %s: %w", wanted.Language, wanted.Shop, ErrNoProduct)
	}
	return language, nil
}

// shopSheet gives the shop's own values the names that an override has for them.
func shopSheet(product store.Row, document json.RawMessage, language string) stacked {
	var own shopdoc.Product
	_ = json.Unmarshal(document, &own) // A document that was edited by hand shows what can still be read.
	values := map[string]any{
		"name": own.Title, "description": own.DescriptionHTML, "seo.title": own.SEO.Title, "seo.description": own.SEO.Description,
		"images": own.Images, "tags": own.Tags,
	}
	for _, metafield := range own.Metafields {
		values["attributes."+metafield.Namespace+"."+metafield.Key] = metafield.Value
	}
	updated, _ := time.Parse(time.RFC3339, own.UpdatedAt)
	s := &sheet{Fields: map[string]register{}}
	for path, value := range values {
		if encoded := shopdoc.Encode(value); string(encoded) != "null" {
			s.Fields[path] = register{At: stamp(updated.UnixNano() + 1), Value: encoded}
		}
	}
	return stacked{sheet: s, from: newLayerID(product.Source, message.Products, own.ShopifyID), name: language}
}
