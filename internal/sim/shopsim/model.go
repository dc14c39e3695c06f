package shopsim

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// ID is the number at the end of a global id. One sequence serves every type.
type ID int64

// firstID is above 2^53, so a client that reads ids as floats gets them wrong.
const firstID ID = 9_100_000_000_000_001

const gidPrefix = "gid://shopify/"

func (id ID) String() string { return strconv.FormatInt(int64(id), 10) }

func gid(typename string, id ID) string {
	var digits [20]byte // On the stack: a large export writes millions of ids.
	return gidPrefix + typename + "/" + string(strconv.AppendInt(digits[:0], int64(id), 10))
}

// ParseGID splits a global id. The id is zero if the text is not one.
func ParseGID(text string) (typename string, id ID) {
	rest, hasPrefix := strings.CutPrefix(text, gidPrefix)
	rest, _, _ = strings.Cut(rest, "?")
	typename, digits, _ := strings.Cut(rest, "/")
	number, err := strconv.ParseInt(digits, 10, 64)
	if !hasPrefix || err != nil {
		return "", 0
	}
	return typename, ID(number)
}

// Status is a product's status.
type Status string

// The statuses of a product. An unlisted one can be opened but is in no list.
const (
	Active   Status = "ACTIVE"
	Draft    Status = "DRAFT"
	Archived Status = "ARCHIVED"
	Unlisted Status = "UNLISTED"
)

// SEO is what a search engine shows.
type SEO struct{ Title, Description string }

// Product is a product with its variants. The shop fills in ids, timestamps,
// and whatever else must not be empty.
type Product struct {
	ID              ID
	Handle          string
	Title           string
	DescriptionHTML string
	Vendor          string
	ProductType     string
	// Category is a full name, such as "Home & Garden > Decor > Vases".
	Category   string
	Tags       []string
	Status     Status
	HiddenFrom Channel
	// NotSoldIn lists the handles of the markets whose catalog leaves the product out.
	NotSoldIn  []string
	IsGiftCard bool
	SEO        SEO
	// RequiresSellingPlan is set by another app, and moves no updatedAt.
	RequiresSellingPlan bool
	// Options names the options. Each variant has a value for each.
	Options  []string
	Variants []*Variant
	// Media are files of the library, in display order.
	Media                []ID
	Metafields           []Metafield
	CreatedAt, UpdatedAt time.Time

	// publishedAt holds when the product was last put on each channel.
	publishedAt [channelCount]time.Time
}

// Variant is a variant together with its inventory item.
type Variant struct {
	ID, ProductID, InventoryItemID ID
	Position                       int
	Options                        []string
	SKU, Barcode                   string
	// Price, CompareAtPrice and Cost are decimals, such as "19.90".
	Price, CompareAtPrice, Cost string
	// Millilitres, unless zero, gives the variant a price per litre.
	Millilitres    int
	HidesUnitPrice bool
	// Grams is zero for a variant with no weight.
	Grams                               int
	TaxExempt, NoShipping               bool
	Untracked, SellsWhenOutOfStock      bool
	HiddenFrom                          Channel
	Image                               ID
	Stock                               []Stock
	Metafields                          []Metafield
	CreatedAt, UpdatedAt, ItemUpdatedAt time.Time
}

// Stock is a variant's inventory level at one location.
type Stock struct {
	// Location defaults to the shop's first.
	Location  ID
	Available int
	UpdatedAt time.Time
}

// Access says who may read a metafield.
type Access int

// Only a public metafield may reach a storefront.
const (
	Public Access = iota
	// Private has a definition that denies storefront access.
	Private
	// Undefined has no definition at all.
	Undefined
)

// Metafield is a custom value. A reference holds a global id, and a list of
// references a JSON array of them.
type Metafield struct {
	ID                   ID
	Namespace, Key       string
	Type, Value          string
	Access               Access
	CreatedAt, UpdatedAt time.Time

	owner owner
}

// Collection holds the products that match its Rule or, with none, its Products.
type Collection struct {
	ID              ID
	Handle          string
	Title           string
	DescriptionHTML string
	SEO             SEO
	Image           *Image
	HiddenFrom      Channel
	// SortOrder is a CollectionSortOrder, such as "PRICE_ASC". The default is "MANUAL".
	SortOrder  string
	Rule       Rule
	Products   []ID
	Metafields []Metafield
	UpdatedAt  time.Time
}

// Rule selects the products that meet all of its non-empty conditions.
type Rule struct{ Tag, ProductType, Vendor string }

// Image is a picture's address and size.
type Image struct {
	// URL may be a path, which the shop serves itself.
	URL, AltText  string
	Width, Height int
}

// FileKind is the GraphQL type of a file.
type FileKind string

// The kinds of file. All but GenericFile can be a product's media.
const (
	MediaImage    FileKind = "MediaImage"
	Video         FileKind = "Video"
	ExternalVideo FileKind = "ExternalVideo"
	Model3d       FileKind = "Model3d"
	GenericFile   FileKind = "GenericFile"
)

// File is an entry of the file library.
type File struct {
	ID ID
	// Kind defaults to MediaImage.
	Kind FileKind
	// URL may be a path, which the shop serves itself.
	URL, Alt      string
	Width, Height int
	// Processing hides the image, address and sources, as just after an upload.
	Processing           bool
	CreatedAt, UpdatedAt time.Time
}

// Location is a place that holds stock.
type Location struct {
	ID                   ID
	Name                 string
	Inactive             bool
	Address              Address
	CreatedAt, UpdatedAt time.Time
}

// Address is where a location is.
type Address struct {
	Address1, Address2, City, Province, ProvinceCode, Zip, Country, CountryCode, Phone string
}

// GID returns the global id.
func (p *Product) GID() string { return gid("Product", p.ID) }

// GID returns the global id.
func (v *Variant) GID() string { return gid("ProductVariant", v.ID) }

// GID returns the global id.
func (c *Collection) GID() string { return gid("Collection", c.ID) }

// GID returns the global id.
func (f *File) GID() string { return gid(string(f.Kind), f.ID) }

// GID returns the global id.
func (l *Location) GID() string { return gid("Location", l.ID) }

// Typename returns the GraphQL type.
func (*Product) Typename() string { return "Product" }

// Typename returns the GraphQL type.
func (*Variant) Typename() string { return "ProductVariant" }

// Typename returns the GraphQL type.
func (*Collection) Typename() string { return "Collection" }

// Typename returns the GraphQL type.
func (f *File) Typename() string { return string(f.Kind) }

// Typename returns the GraphQL type.
func (*Location) Typename() string { return "Location" }

// Typename returns the GraphQL type.
func (*Metafield) Typename() string { return "Metafield" }

// Title joins the variant's option values.
func (v *Variant) Title() string { return strings.Join(v.Options, " / ") }

// Quantity adds up the variant's stock.
func (v *Variant) Quantity() int {
	total := 0
	for _, stock := range v.Stock {
		total += stock.Available
	}
	return total
}

// AvailableForSale reports whether the variant can be bought.
func (v *Variant) AvailableForSale() bool {
	return v.Untracked || v.SellsWhenOutOfStock || v.Quantity() > 0
}

func (p *Product) clone() *Product {
	copied := *p
	copied.Tags, copied.Options = slices.Clone(p.Tags), slices.Clone(p.Options)
	copied.NotSoldIn = slices.Clone(p.NotSoldIn)
	copied.Media, copied.Metafields = slices.Clone(p.Media), slices.Clone(p.Metafields)
	copied.Variants = make([]*Variant, len(p.Variants))
	for i, variant := range p.Variants {
		copied.Variants[i] = variant.clone()
	}
	return &copied
}

func (v *Variant) clone() *Variant {
	copied := *v
	copied.Options, copied.Stock = slices.Clone(v.Options), slices.Clone(v.Stock)
	copied.Metafields = slices.Clone(v.Metafields)
	return &copied
}

func (c *Collection) clone() *Collection {
	copied := *c
	copied.Products, copied.Metafields = slices.Clone(c.Products), slices.Clone(c.Metafields)
	if c.Image != nil {
		copied.Image = new(*c.Image)
	}
	return &copied
}
