package shopify

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// text is one translatable string of a document.
type text struct {
	// resource and key name it at Shopify.
	resource, key string
	// path is its place in the document, such as seo.title or options.0.name.
	path string
	// derive, if set, makes what the document holds out of what Shopify has.
	derive func(string) string
}

// textList gathers the texts of one document.
type textList struct {
	gid      string
	document gjson.Result
	parts    partIDs
	texts    []text
}

// textsOf is the table of what can be translated. A new kind of resource needs only a case here.
func textsOf(gid string, document []byte, parts partIDs) []text {
	l := &textList{gid: gid, document: gjson.ParseBytes(document), parts: parts}
	switch gidType(gid) {
	case "Product":
		l.page("descriptionHtml")
		l.addDerived("body_html", "description", plainText)
		l.add(gid, "product_type", "productType")
		l.options()
		l.images()
		l.metafields()
	case "ProductVariant":
		l.add(parts.get(l.document.Get("product.shopifyId").Str, "image", l.document.Get("image.url").Str), "alt", "image.altText")
		l.metafields()
	case "Collection":
		l.page("descriptionHtml")
		l.addDerived("body_html", "description", plainText)
		l.add(parts.get(gid, "image"), "alt", "image.altText")
		l.metafields()
	case "MediaImage":
		l.add(gid, "alt", "alt", "image.altText", "previewImage.altText")
	case "Page":
		l.page("body")
		l.addDerived("body_html", "bodySummary", summary)
	case "Blog":
		l.page()
	case "Article":
		l.page("contentHtml")
		l.add(gid, "summary_html", "excerptHtml")
		l.add(parts.get(gid, "image"), "alt", "image.altText")
	case "Menu":
		l.add(gid, "title", "title")
		l.links("items")
	case "Metaobject":
		l.fields()
	case "SellingPlanGroup":
		l.plans()
	case "ShopPolicy":
		l.add(gid, "body", "body")
	case "Shop":
		l.add(gid, "meta_description", "description")
	}
	return l.texts
}

// add skips a part whose id is not known, and a path that the document lacks.
func (l *textList) add(resource, key string, paths ...string) {
	for _, path := range paths {
		if resource != "" && l.document.Get(path).Exists() {
			l.texts = append(l.texts, text{resource: resource, key: key, path: path})
		}
	}
}

func (l *textList) addDerived(key, path string, derive func(string) string) {
	if l.document.Get(path).Exists() {
		l.texts = append(l.texts, text{resource: l.gid, key: key, path: path, derive: derive})
	}
}

// each visits the items of a list with their paths, which end in a dot.
func (l *textList) each(list string, visit func(path string, item gjson.Result)) {
	for i, item := range l.document.Get(list).Array() {
		visit(list+"."+strconv.Itoa(i)+".", item)
	}
}

// page adds the keys that everything with a page of its own has.
func (l *textList) page(body ...string) {
	l.add(l.gid, "title", "title")
	l.add(l.gid, "handle", "handle")
	l.add(l.gid, "body_html", body...)
	l.add(l.gid, "meta_title", "seo.title")
	l.add(l.gid, "meta_description", "seo.description")
}

// options needs no counterpart on variants, since readers derive their titles and selected options.
func (l *textList) options() {
	l.each("options", func(path string, option gjson.Result) {
		name := option.Get("name").Str
		l.add(l.parts.get(l.gid, "option", name), "name", path+"name")
		for i, value := range option.Get("values").Array() {
			l.add(l.parts.get(l.gid, "option", name, value.Str), "name", path+"values."+strconv.Itoa(i))
		}
	})
}

func (l *textList) images() {
	l.add(l.parts.get(l.gid, "images.0."), "alt", "featuredImage.altText")
	l.each("images", func(path string, _ gjson.Result) { l.add(l.parts.get(l.gid, path), "alt", path+"altText") })
}

// metafields leaves references alone, since a translated one could name something hidden.
func (l *textList) metafields() {
	l.each("metafields", func(path string, each gjson.Result) {
		if !isReference(each.Get("type").Str) {
			l.add(l.parts.get(l.gid, "metafield", each.Get("namespace").Str, each.Get("key").Str), "value", path+"value")
		}
	})
}

// links adds a menu's items, which are translated under another type than their own.
func (l *textList) links(list string) {
	l.each(list, func(path string, item gjson.Result) {
		l.add(strings.Replace(item.Get("shopifyId").Str, "/MenuItem/", "/Link/", 1), "title", path+"title")
		l.links(path + "items")
	})
}

func (l *textList) fields() {
	l.each("fields", func(path string, field gjson.Result) {
		if !isReference(field.Get("type").Str) {
			l.add(l.gid, field.Get("key").Str, path+"value")
		}
	})
}

// plans adds a group and its plans, whose options pair the group's names with their own values.
func (l *textList) plans() {
	option := func(i int) string { return "option" + strconv.Itoa(i+1) }
	l.add(l.gid, "name", "name")
	for i := range l.document.Get("options").Array() {
		l.add(l.gid, option(i), "options."+strconv.Itoa(i))
	}
	l.each("sellingPlans", func(path string, plan gjson.Result) {
		id := plan.Get("shopifyId").Str
		l.add(id, "name", path+"name")
		l.add(id, "description", path+"description")
		for i := range plan.Get("options").Array() {
			l.add(l.gid, option(i), path+"options."+strconv.Itoa(i)+".name")
			l.add(id, option(i), path+"options."+strconv.Itoa(i)+".value")
		}
	})
}
