package magento

import (
	"slices"

	"github.com/shopspring/decimal"
)

const (
	typeConfigurable = "configurable"
	typeBundle       = "bundle"
	typeGrouped      = "grouped"
	typeGiftCard     = "giftcard"

	linkGrouped   = "associated"
	statusEnabled = 1

	invisible         = 1
	visibleInCatalog  = 2
	visibleInSearch   = 3
	visibleEverywhere = 4
)

// product is the REST document of a product in one store view.
type product struct {
	ID         integer                   `json:"id"`
	SKU        text                      `json:"sku"`
	Name       text                      `json:"name"`
	Type       string                    `json:"type_id"`
	Status     integer                   `json:"status"`
	Visibility integer                   `json:"visibility"`
	Price      decimal.NullDecimal       `json:"price"`
	Weight     text                      `json:"weight"`
	CreatedAt  string                    `json:"created_at"`
	UpdatedAt  string                    `json:"updated_at"`
	Extension  section[productExtension] `json:"extension_attributes"`
	Links      []productLink             `json:"product_links"`
	Options    []customOption            `json:"options"`
	Media      []mediaEntry              `json:"media_gallery_entries"`
	Tiers      []tierPrice               `json:"tier_prices"`
	Custom     customAttributes          `json:"custom_attributes"`
}

func (p *product) extension() *productExtension { return &p.Extension.fields }

func (p *product) onWebsite(id int) bool {
	return slices.Contains(p.extension().Websites, integer(id))
}

func (p *product) isComposite() bool { return isComposite(p.Type) }

func isComposite(productType string) bool {
	return productType == typeConfigurable || productType == typeBundle || productType == typeGrouped
}

type productExtension struct {
	Websites   []integer `json:"website_ids"`
	Categories []struct {
		ID       integer `json:"category_id"`
		Position integer `json:"position"`
	} `json:"category_links"`
	Axes          []axis         `json:"configurable_product_options"`
	Children      []integer      `json:"configurable_product_links"`
	BundleOptions []bundleOption `json:"bundle_product_options"`
	Downloads     []download     `json:"downloadable_product_links"`
	Samples       []download     `json:"downloadable_product_samples"`
	GiftAmounts   []struct {
		Website integer         `json:"website_id"`
		Value   decimal.Decimal `json:"value"`
	} `json:"giftcard_amounts"`
}

// axis is an attribute by which a configurable's children differ.
type axis struct {
	AttributeID integer `json:"attribute_id"`
	Position    integer `json:"position"`
	Values      []struct {
		Index text `json:"value_index"`
	} `json:"values"`
}

type bundleOption struct {
	ID         integer     `json:"option_id"`
	Title      text        `json:"title"`
	Type       string      `json:"type"`
	Required   text        `json:"required"`
	Position   integer     `json:"position"`
	Selections []selection `json:"product_links"`
}

type selection struct {
	ID        text                `json:"id"`
	SKU       text                `json:"sku"`
	Quantity  decimal.NullDecimal `json:"qty"`
	Position  integer             `json:"position"`
	Default   text                `json:"is_default"`
	Price     decimal.NullDecimal `json:"price"`
	IsPercent text                `json:"price_type"`
	Editable  text                `json:"can_change_quantity"`
}

// download leaves out link_file and link_url, which locate the paid file.
type download struct {
	ID         integer             `json:"id"`
	Title      text                `json:"title"`
	Position   integer             `json:"sort_order"`
	Price      decimal.NullDecimal `json:"price"`
	SampleURL  string              `json:"sample_url"`
	SampleFile string              `json:"sample_file"`
}

type productLink struct {
	Type      string  `json:"link_type"`
	SKU       text    `json:"linked_product_sku"`
	Position  integer `json:"position"`
	Extension section[struct {
		Quantity decimal.NullDecimal `json:"qty"`
	}] `json:"extension_attributes"`
}

// customOption is a customizable option or, in Values, one of its choices.
type customOption struct {
	ID            integer             `json:"option_id"`
	ValueID       integer             `json:"option_type_id"`
	Title         text                `json:"title"`
	Type          string              `json:"type"`
	Position      integer             `json:"sort_order"`
	Required      text                `json:"is_require"`
	Price         decimal.NullDecimal `json:"price"`
	PriceType     string              `json:"price_type"`
	SKU           text                `json:"sku"`
	MaxCharacters integer             `json:"max_characters"`
	Extensions    string              `json:"file_extension"`
	ImageWidth    integer             `json:"image_size_x"`
	ImageHeight   integer             `json:"image_size_y"`
	Values        []customOption      `json:"values"`
}

type mediaEntry struct {
	Label     text     `json:"label"`
	Position  integer  `json:"position"`
	Disabled  text     `json:"disabled"`
	Roles     []string `json:"types"`
	File      string   `json:"file"`
	Extension section[struct {
		Video section[struct {
			URL         string `json:"video_url"`
			Provider    string `json:"video_provider"`
			Title       text   `json:"video_title"`
			Description text   `json:"video_description"`
		}] `json:"video_content"`
	}] `json:"extension_attributes"`
}

type tierPrice struct {
	Group    integer         `json:"customer_group_id"`
	Quantity decimal.Decimal `json:"qty"`
	Value    decimal.Decimal `json:"value"`
}
