package catalogdoc

import "github.com/udl-go/udl/internal/model"

// Where a product is shown on its own.
const (
	VisibleBoth    = "both"
	VisibleCatalog = "catalog"
	VisibleSearch  = "search"
	VisibleNone    = "none"
)

// The kinds of option.
const (
	OptionConfigurable = "configurable"
	OptionBundle       = "bundle"
	OptionGrouped      = "grouped"
	OptionCustomizable = "customizable"
	OptionDownloadable = "downloadable"
	OptionGiftCard     = "giftcard"
)

// Product is the document of a model.CatalogProduct node.
type Product struct {
	SKU              *string `json:"sku,omitempty"`
	Type             string  `json:"type"`
	Name             *string `json:"name,omitempty"`
	Description      *string `json:"description,omitempty"`
	ShortDescription *string `json:"shortDescription,omitempty"`
	URLKey           *string `json:"urlKey,omitempty"`
	CreatedAt        *string `json:"createdAt,omitempty"`
	Visibility       string  `json:"visibility"`
	// Listed is false when Visibility is VisibleNone.
	Listed bool `json:"listed"`
	SEO    *SEO `json:"seo,omitempty"`
	// PlainText is both descriptions without their markup, for the search index. It is set only where the markup is more than tags.
	PlainText *string `json:"plainText,omitempty"`

	Price      *Price      `json:"price,omitempty"`
	PriceRange *PriceRange `json:"priceRange,omitempty"`
	Stock      *Stock      `json:"stock,omitempty"`
	// AvailableForSale is true for a product with a price, unless Stock says otherwise.
	AvailableForSale bool `json:"availableForSale"`

	Images     []Image          `json:"images,omitempty"`
	Videos     []Video          `json:"videos,omitempty"`
	Options    []Option         `json:"options,omitempty"`
	Attributes []AttributeValue `json:"attributes,omitempty"`

	// Categories holds direct assignments only.
	Categories []Assignment `json:"categories,omitempty"`
	Links      []Link       `json:"links,omitempty"`
	Variants   []Variant    `json:"variants,omitempty"`
	// Parents are the products that have this one among their Variants.
	Parents     []model.Ref  `json:"parents,omitempty"`
	ExternalIDs []ExternalID `json:"externalIds"`
}

// Money is an amount as a decimal string. CurrencyCode is empty when neither
// the source nor the store view names one.
type Money struct {
	Amount       string `json:"amount"`
	CurrencyCode string `json:"currencyCode"`
}

// Price is what one item costs. A product with variants has its cheapest variant's.
type Price struct {
	Regular  Money  `json:"regular"`
	Final    Money  `json:"final"`
	Currency string `json:"currency"`
	Tiers    []Tier `json:"tiers,omitempty"`
	// Estimated means that the source could not apply its price rules or tax.
	Estimated bool `json:"estimated,omitempty"`
}

// Tier is the price of each item from Quantity items on.
type Tier struct {
	Quantity float64 `json:"quantity"`
	Price    Money   `json:"price"`
}

// PriceRange spans a product's variants or selections. Min and Max are final prices.
type PriceRange struct {
	Min        Money `json:"min"`
	Max        Money `json:"max"`
	RegularMin Money `json:"regularMin"`
	RegularMax Money `json:"regularMax"`
}

// Stock is a product's availability.
type Stock struct {
	InStock  bool     `json:"inStock"`
	Quantity *float64 `json:"quantity,omitempty"`
}

// Video is a film of a product.
type Video struct {
	URL         string  `json:"url"`
	Title       *string `json:"title,omitempty"`
	Description *string `json:"description,omitempty"`
	Provider    *string `json:"provider,omitempty"`
	PreviewURL  *string `json:"previewUrl,omitempty"`
	Position    *int32  `json:"position,omitempty"`
}

// Option is a choice or an input that a shopper makes, of any kind.
type Option struct {
	OptionDetails
	Price     *Money        `json:"price,omitempty"`
	MinAmount *Money        `json:"minAmount,omitempty"`
	MaxAmount *Money        `json:"maxAmount,omitempty"`
	Values    []OptionValue `json:"values,omitempty"`
	// Filterable makes a configurable option's values count in its attribute's facet.
	Filterable bool `json:"filterable,omitempty"`
}

// OptionDetails is the part of an Option that is served as it was imported.
type OptionDetails struct {
	Code           string   `json:"code"`
	Kind           string   `json:"kind"`
	Label          string   `json:"label"`
	Input          *string  `json:"input,omitempty"`
	Required       bool     `json:"required"`
	Multiple       bool     `json:"multiple"`
	Position       *int32   `json:"position,omitempty"`
	PricePercent   *float64 `json:"pricePercent,omitempty"`
	SKU            *string  `json:"sku,omitempty"`
	MaxCharacters  *int32   `json:"maxCharacters,omitempty"`
	FileExtensions []string `json:"fileExtensions,omitempty"`
	MaxImageWidth  *int32   `json:"maxImageWidth,omitempty"`
	MaxImageHeight *int32   `json:"maxImageHeight,omitempty"`
}

// OptionValue is one thing that a shopper can choose.
type OptionValue struct {
	OptionValueDetails
	Price   *Money     `json:"price,omitempty"`
	Product *model.Ref `json:"product,omitempty"`
}

// OptionValueDetails is the part of an OptionValue that is served as it was imported.
type OptionValueDetails struct {
	LabeledText
	Default          bool     `json:"default,omitempty"`
	Position         *int32   `json:"position,omitempty"`
	PricePercent     *float64 `json:"pricePercent,omitempty"`
	SKU              *string  `json:"sku,omitempty"`
	Quantity         *float64 `json:"quantity,omitempty"`
	QuantityEditable bool     `json:"quantityEditable,omitempty"`
	ImageURL         *string  `json:"imageUrl,omitempty"`
	SampleURL        *string  `json:"sampleUrl,omitempty"`
}

// Assignment puts a product in the category that it refers to.
type Assignment struct {
	model.Ref
	Position *int32 `json:"position,omitempty"`
}

// Link recommends another product.
type Link struct {
	Type     string    `json:"type"`
	Position *int32    `json:"position,omitempty"`
	Product  model.Ref `json:"product"`
}

// Variant is a child of a configurable product with the choices that select it.
type Variant struct {
	Product      model.Ref     `json:"product"`
	SKU          *string       `json:"sku,omitempty"`
	OptionValues []OptionMatch `json:"optionValues,omitempty"`
}

// OptionMatch is the value that a variant has for one option.
type OptionMatch struct {
	Code  string `json:"code"`
	Value string `json:"value"`
	Label string `json:"label"`
}
