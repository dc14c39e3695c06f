package shopify

import (
	"time"

	"github.com/udl-go/udl/internal/model/shopdoc"
)

// The types here are what Shopify sends, in an export's lines and in the
// replies of both APIs. An export's children are gathered into the connections.

type identified struct {
	ID string
}

// stamped is an entry of a list of what changed.
type stamped struct {
	ID        string
	UpdatedAt time.Time
}

func (s stamped) gid() string { return s.ID }

// visibility is what decides whether a product is shown, its variants aside.
type visibility struct {
	Status    string
	Published bool
	// InCountry is nil unless a market's catalog may leave products out.
	InCountry *bool
	// abroad says the same of each further country.
	abroad map[string]bool
}

type product struct {
	stamped
	visibility
	Handle, Title, Description, DescriptionHTML string
	Vendor, ProductType                         string
	IsGiftCard, RequiresSellingPlan             bool
	Tags                                        []string
	CreatedAt                                   time.Time
	PublishedAt                                 *time.Time
	OnlineStoreURL                              *string
	Category                                    *shopdoc.Category
	SEO                                         shopdoc.SEO
	Options                                     []option
	VariantsCount                               *struct{ Count int }
	Media                                       connection[file]
	Variants                                    connection[variant]
	Collections                                 connection[membership]
	ResourcePublications                        connection[channelDate]
	OptionParts                                 []optionPart
	metafields

	// prices holds those outside the default country, which are read apart.
	prices priceBook
}

// channelDate says when a product was put on a channel. A reply names one of the two.
type channelDate struct {
	PublishDate              time.Time
	Publication, Publishable identified
}

type option struct {
	Name         string
	OptionValues []struct {
		Name   string
		Swatch *swatch
	}
}

type membership struct {
	ID, SortOrder string
	Published     bool
}

type variant struct {
	ID, Title                            string
	SKU, Barcode, InventoryPolicy        *string
	Position                             int
	Published, AvailableForSale, Taxable bool
	Pricing                              pricing
	ShowUnitPrice                        bool
	UnitPriceMeasurement                 *shopdoc.Measurement
	InventoryQuantity                    *int32
	SelectedOptions                      []shopdoc.SelectedOption
	Product                              variantOwner
	Media                                connection[identified]
	InventoryItem                        inventoryItem
	metafields

	// The Storefront API has these on the variant itself.
	pricing
	Image               *shopdoc.Image
	RequiresShipping    *bool
	Weight              float64
	WeightUnit          string
	CurrentlyNotInStock bool
}

type variantOwner struct {
	stamped
	visibility
}

type inventoryItem struct {
	ID                        string
	Tracked, RequiresShipping *bool
	Measurement               struct{ Weight shopdoc.Weight }
	InventoryLevels           connection[level]
}

func (i inventoryItem) gid() string { return i.ID }

// stockItem is an inventory item that was read for its own sake.
type stockItem struct {
	inventoryItem
	Variants connection[variant]
}

type level struct {
	Location   location
	Quantities []struct{ Quantity int32 }
}

type location struct {
	ID, Name                       string
	IsActive, FulfillsOnlineOrders bool
}

type collection struct {
	stamped
	Handle, Title, Description, DescriptionHTML string
	Published                                   bool
	SortOrder                                   *string
	SEO                                         shopdoc.SEO
	Image                                       *shopdoc.Image
	ImagePart                                   identified
	Products                                    connection[identified]
	metafields
}

type file struct {
	ID, FileStatus                                string
	Alt, MimeType, URL, Host, OriginURL, EmbedURL *string
	Image, PreviewImage                           *shopdoc.Image
	Preview                                       struct{ Image *shopdoc.Image }
	Sources                                       []shopdoc.FileSource
}

// metafields come as a connection from the Admin API. The Storefront API
// returns those that were named, with a null for each that is absent or private.
type metafields struct {
	Metafields      connection[metafield]
	NamedMetafields []*metafield
}

type metafield struct {
	ID, Namespace, Key, Type, Value string
	Definition                      access
}

// access is the part of a metafield's definition that says who may read it.
type access struct {
	Access struct{ Storefront string }
}

func (a access) public() bool { return a.Access.Storefront == "PUBLIC_READ" }

// money has no currency where the price beside it names that.
type money = shopdoc.Money
