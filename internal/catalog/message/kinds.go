package message

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/model/catalogdoc"
)

// Kind is what a message describes.
type Kind string

// The kinds of message.
const (
	Products   Kind = "products"
	Categories Kind = "categories"
	Variants   Kind = "variants"
	Attributes Kind = "attributes"
)

// Kinds lists every kind.
func Kinds() []Kind { return []Kind{Products, Categories, Variants, Attributes} }

// ParseKind reads a kind's name.
func ParseKind(name string) (Kind, error) {
	if kind := Kind(strings.ToLower(name)); slices.Contains(Kinds(), kind) {
		return kind, nil
	}
	return "", fmt.Errorf("unknown kind %q; use products, categories, variants or attributes", name)
}

// HasField reports whether messages of some kind have the field at path, such
// as "description" or "attributes.color".
func HasField(path string) bool {
	name, part, nested := strings.Cut(path, ".")
	for _, kind := range Kinds() {
		field, known := kind.fields()[name]
		if known && (!nested || (part != "" && field.member(part) != nil)) {
			return true
		}
	}
	return false
}

func (k Kind) fields() fields {
	switch k {
	case Products:
		return productFields()
	case Categories:
		return categoryFields()
	case Variants:
		return variantFields()
	default:
		return attributeFields()
	}
}

// shape is the whole message: the kind's fields and those that every message has.
func (k Kind) shape() *shape {
	own := k.fields()
	all := fields{
		"id":         key().doc("The sender's own id."),
		"modifiedAt": moment().doc("Orders messages, field by field. At most five minutes ahead."),
		"storeView":  key().doc("Without it the message applies to all the source's views. A view's own values win over those."),
		"deleted": boolean().doc("Removes the entity from this source. With storeView it removes it from that view alone, " +
			"until a newer message names that view."),
		"replace": flagOr(list(oneOf(slices.Sorted(maps.Keys(own))...))).doc(
			"true: the message is the whole entity in its store view, so older fields that it does not name are cleared. " +
				`A list does that for the named fields alone, as in ["attributes"].`),
	}
	maps.Copy(all, own)
	return object(all, "id", "modifiedAt")
}

func productFields() fields {
	return fields{
		"sku":              key().doc("Products of different sources that have the same SKU are one product."),
		"type":             text().doc("simple (the default), virtual, configurable, bundle, grouped, downloadable, giftcard or your own."),
		"name":             text(),
		"description":      text(),
		"shortDescription": text(),
		"urlKey":           key(),
		"createdAt":        moment(),
		"enabled":          boolean().doc("false keeps the product out of every read."),
		"visibility": oneOf(catalogdoc.VisibleBoth, catalogdoc.VisibleCatalog, catalogdoc.VisibleSearch, catalogdoc.VisibleNone).
			doc("Where the product is shown on its own. The default is both; a configurable's child is usually none."),
		"seo": seo(),
		"price": object(fields{
			"regular":    amount(),
			"final":      amount().doc("What a guest pays. The default is regular."),
			"maxRegular": amount().doc("The top of the range, for a bundle whose source computes it."),
			"maxFinal":   amount(),
			"estimated":  boolean().doc("The source could not apply its price rules or tax to these amounts."),
			"currency":   currency().doc("The default is the store view's."),
			"tiers": list(object(fields{"quantity": number(), "price": amount()}, "quantity", "price")).
				doc("The price of each item from a quantity on. Everybody can read these."),
		}),
		"stock": object(fields{
			"inStock":  boolean().doc("The default is whether quantity is above zero."),
			"quantity": number(),
		}),
		"images": list(object(imageFields(), "url").or("url")),
		"videos": list(object(fields{
			"url": text(), "title": text(), "description": text(), "provider": text(), "previewUrl": text(), "position": integer(),
		}, "url").or("url")),
		"tags":       list(text()).doc("Only for a source with a target: the tags of its Shopify product."),
		"options":    list(option()),
		"attributes": attributeValues(),
		"categoryIds": list(object(fields{"id": key(), "position": integer()}, "id").or("id")).
			doc("Direct assignments, by this source's category ids."),
		"links": list(object(fields{
			"type":       text().doc("related (the default), upsell, crosssell or your own."),
			"productId":  key(),
			"productSku": key().doc("Instead of productId."),
			"position":   integer(),
		}).needingOneOf("productId", "productSku")),
	}
}

func option() *shape {
	value := object(fields{
		"value":            key().doc("What a variant's optionValues or a cart names."),
		"label":            text().doc("The default is the label of the attribute's option, or the product's name."),
		"swatch":           text(),
		"default":          boolean(),
		"position":         integer(),
		"price":            signedAmount(),
		"pricePercent":     number().doc("A surcharge as a percentage of the product's price."),
		"sku":              key().doc("What a customizable value adds to the SKU."),
		"productId":        key().doc("The child of a bundle or group. The value is left out while that product is not shown."),
		"productSku":       key().doc("Instead of productId."),
		"quantity":         number(),
		"quantityEditable": boolean(),
		"imageUrl":         text(),
		"sampleUrl":        text().doc("A free sample. Never send the address of a paid download."),
	}, "value").or("value")

	return object(fields{
		"code": key().doc("The attribute's code for a configurable option, otherwise any id."),
		"kind": oneOf(catalogdoc.OptionConfigurable, catalogdoc.OptionBundle, catalogdoc.OptionGrouped,
			catalogdoc.OptionCustomizable, catalogdoc.OptionDownloadable, catalogdoc.OptionGiftCard).doc("The default is configurable."),
		"label":          text(),
		"input":          text().doc("How to show it, such as select, radio, checkbox, field, area, file or date."),
		"required":       boolean().doc("A configurable option is always required."),
		"multiple":       boolean().doc("Several values may be chosen together."),
		"position":       integer(),
		"price":          signedAmount(),
		"pricePercent":   number(),
		"sku":            key(),
		"maxCharacters":  integer(),
		"fileExtensions": list(text()),
		"maxImageWidth":  integer(),
		"maxImageHeight": integer(),
		"minAmount":      amount().doc("The limits of a gift card's open amount."),
		"maxAmount":      amount(),
		"values":         list(value),
	}, "code")
}

func categoryFields() fields {
	return fields{
		"name":          text(),
		"urlKey":        key(),
		"urlPath":       key().doc("Categories of different sources that have the same path are one category."),
		"parentId":      key(),
		"position":      integer(),
		"enabled":       boolean(),
		"includeInMenu": boolean().doc("The default is true."),
		"anchor":        boolean().doc("true also lists the products of every category below."),
		"description":   text(),
		"image":         object(imageFields()).or("url"),
		"seo":           seo(),
		"productPositions": dictionary(integer()).
			doc("Positions by this source's product ids. They win over those in categoryIds, and assign nothing."),
		"attributes": attributeValues(),
	}
}

func variantFields() fields {
	return fields{
		"parentId":     key().doc("The configurable product."),
		"productId":    key().doc("Its child."),
		"position":     integer(),
		"optionValues": dictionary(key()).doc("Values by option code."),
	}
}

func attributeFields() fields {
	return fields{
		"code":     key().doc("Attributes of different sources that have the same code are one attribute. The default is the id."),
		"label":    text().doc("For a translation, send label and options again with a storeView."),
		"type":     text().doc("Such as text, select, multiselect, boolean, number or date."),
		"position": integer(),
		"options": list(object(fields{"value": key(), "label": text(), "swatch": text()}, "value").or("value")).
			doc("The labels of the values that products have."),
		"filterable": boolean().doc("Offered as a facet."),
		"searchable": boolean().doc("Matched by text search."),
		"sortable":   boolean(),
		"visible":    boolean().doc("Whether the attribute is for the storefront. With false, it and its values in `attributes` cannot be read. A variant's optionValues always can."),
	}
}

func attributeValues() *shape {
	return dictionary(scalars()).doc("Values by attribute code.")
}

func seo() *shape {
	return object(fields{"title": text(), "description": text(), "keywords": text(), "canonicalUrl": text()})
}

func imageFields() fields {
	return fields{
		"url": text(), "label": text(), "position": integer(), "width": integer(), "height": integer(),
		"roles": list(text()).doc("Such as image, small_image, thumbnail or swatch_image."),
	}
}
