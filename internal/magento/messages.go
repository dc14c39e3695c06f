package magento

import (
	"encoding/json"

	"github.com/shopspring/decimal"

	"github.com/udl-go/udl/internal/source"
)

// Kinds of import message, in the order in which they are sent.
const (
	importAttributes = "attributes"
	importCategories = "categories"
	importProducts   = "products"
	importVariants   = "variants"
)

// outbox gathers the messages of one look-up, which share a time.
type outbox struct {
	stamp    string
	encode   func(any) json.RawMessage
	messages map[string][]json.RawMessage
}

// whole heads a message that replaces the entity, so that what Magento omits is cleared.
func (o *outbox) whole(id, storeView string) envelope {
	return envelope{ID: id, ModifiedAt: o.stamp, StoreView: storeView, Replace: true}
}

func (o *outbox) send(kind string, message any) {
	o.messages[kind] = append(o.messages[kind], o.encode(message))
}

// withdraw removes an entity from one store view or, without one, from all.
func (o *outbox) withdraw(kind, id, storeView string) {
	o.send(kind, envelope{ID: id, ModifiedAt: o.stamp, StoreView: storeView, Deleted: true})
}

func (o *outbox) imports() []source.Import {
	var imports []source.Import
	for _, kind := range []string{importAttributes, importCategories, importProducts, importVariants} {
		if messages := o.messages[kind]; len(messages) > 0 {
			imports = append(imports, source.Import{Kind: kind, Messages: messages})
		}
	}
	return imports
}

type envelope struct {
	ID         string `json:"id"`
	ModifiedAt string `json:"modifiedAt"`
	StoreView  string `json:"storeView,omitempty"`
	Deleted    bool   `json:"deleted,omitempty"`
	Replace    bool   `json:"replace,omitempty"`
}

type productMessage struct {
	envelope
	SKU              text                `json:"sku"`
	Type             string              `json:"type,omitempty"`
	Name             text                `json:"name,omitempty"`
	Description      string              `json:"description,omitempty"`
	ShortDescription string              `json:"shortDescription,omitempty"`
	URLKey           text                `json:"urlKey,omitempty"`
	CreatedAt        string              `json:"createdAt,omitempty"`
	Enabled          bool                `json:"enabled"`
	Visibility       string              `json:"visibility,omitempty"`
	SEO              seoMessage          `json:"seo,omitzero"`
	Price            *priceMessage       `json:"price,omitempty"`
	Stock            *stockMessage       `json:"stock,omitempty"`
	Images           []imageMessage      `json:"images,omitempty"`
	Videos           []videoMessage      `json:"videos,omitempty"`
	Options          []optionMessage     `json:"options,omitempty"`
	Attributes       map[string]any      `json:"attributes,omitempty"`
	Categories       []assignmentMessage `json:"categoryIds,omitempty"`
	Links            []linkMessage       `json:"links,omitempty"`
}

type seoMessage struct {
	Title       text `json:"title,omitempty"`
	Description text `json:"description,omitempty"`
	Keywords    text `json:"keywords,omitempty"`
}

type priceMessage struct {
	Regular    decimal.Decimal  `json:"regular"`
	Final      decimal.Decimal  `json:"final"`
	MaxRegular *decimal.Decimal `json:"maxRegular,omitempty"`
	MaxFinal   *decimal.Decimal `json:"maxFinal,omitempty"`
	Currency   string           `json:"currency,omitempty"`
	Tiers      []tierMessage    `json:"tiers,omitempty"`
	Estimated  bool             `json:"estimated,omitempty"`
}

type tierMessage struct {
	Quantity decimal.Decimal `json:"quantity"`
	Price    decimal.Decimal `json:"price"`
}

type stockMessage struct {
	InStock  bool             `json:"inStock"`
	Quantity *decimal.Decimal `json:"quantity,omitempty"`
}

type imageMessage struct {
	URL      string   `json:"url"`
	Label    text     `json:"label,omitempty"`
	Position integer  `json:"position"`
	Roles    []string `json:"roles,omitempty"`
}

type videoMessage struct {
	URL         string  `json:"url"`
	Title       text    `json:"title,omitempty"`
	Description text    `json:"description,omitempty"`
	Provider    string  `json:"provider,omitempty"`
	PreviewURL  string  `json:"previewUrl,omitempty"`
	Position    integer `json:"position"`
}

type assignmentMessage struct {
	ID       string  `json:"id"`
	Position integer `json:"position"`
}

type linkMessage struct {
	Type     string  `json:"type,omitempty"`
	SKU      text    `json:"productSku"`
	Position integer `json:"position"`
}

type surcharge struct {
	Price   *decimal.Decimal `json:"price,omitempty"`
	Percent *decimal.Decimal `json:"pricePercent,omitempty"`
}

type optionMessage struct {
	surcharge
	Code           string           `json:"code"`
	Kind           string           `json:"kind"`
	Label          text             `json:"label,omitempty"`
	Input          string           `json:"input,omitempty"`
	Required       bool             `json:"required,omitempty"`
	Multiple       bool             `json:"multiple,omitempty"`
	Position       integer          `json:"position"`
	SKU            text             `json:"sku,omitempty"`
	MaxCharacters  integer          `json:"maxCharacters,omitempty"`
	FileExtensions []string         `json:"fileExtensions,omitempty"`
	MaxImageWidth  integer          `json:"maxImageWidth,omitempty"`
	MaxImageHeight integer          `json:"maxImageHeight,omitempty"`
	MinAmount      *decimal.Decimal `json:"minAmount,omitempty"`
	MaxAmount      *decimal.Decimal `json:"maxAmount,omitempty"`
	Values         []valueMessage   `json:"values,omitempty"`
}

type valueMessage struct {
	surcharge
	Value            string           `json:"value"`
	Label            text             `json:"label,omitempty"`
	Default          bool             `json:"default,omitempty"`
	Position         integer          `json:"position"`
	SKU              text             `json:"sku,omitempty"`
	ProductSKU       text             `json:"productSku,omitempty"`
	Quantity         *decimal.Decimal `json:"quantity,omitempty"`
	QuantityEditable bool             `json:"quantityEditable,omitempty"`
	SampleURL        string           `json:"sampleUrl,omitempty"`
}

type variantMessage struct {
	envelope
	ParentID     string          `json:"parentId"`
	ProductID    string          `json:"productId"`
	Position     int             `json:"position"`
	OptionValues map[string]text `json:"optionValues"`
}

type categoryMessage struct {
	envelope
	Name          text         `json:"name,omitempty"`
	URLKey        text         `json:"urlKey,omitempty"`
	URLPath       text         `json:"urlPath,omitempty"`
	ParentID      string       `json:"parentId,omitempty"`
	Position      integer      `json:"position"`
	Enabled       bool         `json:"enabled"`
	IncludeInMenu bool         `json:"includeInMenu"`
	Anchor        bool         `json:"anchor"`
	Description   string       `json:"description,omitempty"`
	Image         imageMessage `json:"image,omitzero"`
	SEO           seoMessage   `json:"seo,omitzero"`
}

type attributeMessage struct {
	envelope
	Code       string          `json:"code"`
	Label      text            `json:"label,omitempty"`
	Type       string          `json:"type"`
	Position   integer         `json:"position"`
	Options    []labeledOption `json:"options,omitempty"`
	Filterable bool            `json:"filterable"`
	Searchable bool            `json:"searchable"`
	Sortable   bool            `json:"sortable"`
	Visible    bool            `json:"visible"`
}

// labeledOption has the same shape in Magento and in a message.
type labeledOption struct {
	Value text `json:"value"`
	Label text `json:"label,omitempty"`
}

func present(value decimal.NullDecimal) *decimal.Decimal {
	if !value.Valid {
		return nil
	}
	return &value.Decimal
}
