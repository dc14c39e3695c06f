package catalog

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/model/catalogdoc"
	"github.com/udl-go/udl/internal/model/shopdoc"
)

// overrideProduct returns a ShopifyProduct with the values of m. It leaves every other member as it is.
func overrideProduct(document json.RawMessage, m combined) (json.RawMessage, error) {
	if len(m.fields) == 0 {
		return document, nil
	}
	changes := map[string]any{}
	for path, member := range map[string]string{"name": "title", "description": "descriptionHtml", "tags": "tags"} {
		if m.has(path) {
			changes[member] = m.fields[path].Value
		}
	}
	if m.has("description") {
		changes["description"] = prose(textOf(m.fields["description"].Value))
	}
	var own struct {
		SEO        shopdoc.SEO
		Metafields []shopdoc.Metafield
	}
	var members map[string]json.RawMessage
	var images []catalogdoc.Image
	err := errors.Join(json.Unmarshal(document, &own), json.Unmarshal(document, &members))
	if err == nil {
		err = m.decode(targets{"seo.title": &own.SEO.Title, "seo.description": &own.SEO.Description, "images": &images})
	}
	if err != nil {
		return nil, err
	}
	changes["seo"] = own.SEO
	if m.has("images") {
		changes["images"], changes["featuredImage"] = shopImages(images)
	}
	if codes := m.under("attributes"); len(codes) > 0 {
		changes["metafields"] = overrideMetafields(own.Metafields, codes, m)
	}
	for member, value := range changes {
		members[member] = shopdoc.Encode(value)
	}
	return shopdoc.Encode(members), nil
}

func shopImages(given []catalogdoc.Image) (images []shopdoc.Image, featured *shopdoc.Image) {
	sortByPosition(given, func(image catalogdoc.Image) *int32 { return image.Position })
	images = make([]shopdoc.Image, len(given))
	for i, image := range given {
		images[i] = shopdoc.Image{URL: image.URL, AltText: image.Label, Width: image.Width, Height: image.Height}
	}
	if len(images) > 0 {
		featured = &images[0]
	}
	return images, featured
}

// overrideTranslation returns the ShopifyTranslation that gives the shown product the values of m, in every market.
// own is the shop's, if it has one. The result is nil if there is still nothing to translate.
func overrideTranslation(product, own json.RawMessage, m combined) (json.RawMessage, error) {
	if len(m.fields) == 0 {
		return own, nil
	}
	var shops shopdoc.Translation
	if own != nil {
		if err := json.Unmarshal(own, &shops); err != nil {
			return nil, err
		}
	}
	translated, err := overrideProduct(shopdoc.Apply(product, shops.Patch), m)
	if err != nil {
		return nil, err
	}
	byCountry := map[string]json.RawMessage{}
	for _, market := range shops.Markets {
		for _, country := range market.Countries {
			if byCountry[country], err = overrideProduct(shops.In(country, product), m); err != nil {
				return nil, err
			}
		}
	}
	translation := shopdoc.NewTranslation(product, translated, byCountry)
	if own == nil && translation.IsEmpty() {
		return nil, nil
	}
	return shopdoc.Encode(translation), nil
}

func overrideMetafields(metafields []shopdoc.Metafield, codes []string, m combined) []shopdoc.Metafield {
	for _, code := range codes {
		// A link's override may also name an attribute of the catalogue, which has no namespace.
		namespace, key, isMetafield := strings.Cut(code, ".")
		if !isMetafield {
			continue
		}
		at := slices.IndexFunc(metafields, func(own shopdoc.Metafield) bool { return own.Namespace == namespace && own.Key == key })
		if at < 0 {
			at, metafields = len(metafields), append(metafields, shopdoc.Metafield{})
		}
		metafieldType, value := metafieldValue(metafields[at].Type, m.fields["attributes."+code].Value)
		metafields[at] = shopdoc.Metafield{Namespace: namespace, Key: key, Type: metafieldType, Value: value, References: []shopdoc.Ref{}}
	}
	slices.SortFunc(metafields, func(a, b shopdoc.Metafield) int {
		return cmp.Or(strings.Compare(a.Namespace, b.Namespace), strings.Compare(a.Key, b.Key))
	})
	return metafields
}

// sameJSON ignores spacing, escapes and the order of keys. Nil is the same only as nil.
func sameJSON(a, b []byte) bool {
	var left, right any
	return bytes.Equal(a, b) || (json.Unmarshal(a, &left) == nil && json.Unmarshal(b, &right) == nil && reflect.DeepEqual(left, right))
}
