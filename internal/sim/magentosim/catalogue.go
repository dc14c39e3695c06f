package magentosim

import "time"

// Catalogue is what a shop starts with.
type Catalogue struct {
	Websites   []Website
	Views      []View
	Attributes []Attribute
	Categories []Category
	Products   []Product
	Rules      []Rule
}

// Website has one store group, which shares its id.
type Website struct {
	ID           int
	Code         string
	RootCategory int
}

// View is a store view. With a DisplayCurrency, shoppers see prices times Rate.
type View struct {
	ID              int
	Code            string
	Website         int
	Locale          string
	Timezone        string
	Currency        string
	DisplayCurrency string
	Rate            float64
	Inactive        bool
	// TaxPercent is added to the prices that shoppers see.
	TaxPercent float64
}

// Text is a label with its translations, by store view code.
type Text struct {
	Default string
	Views   map[string]string
}

func (t Text) in(view string) string {
	if translated, ok := t.Views[view]; ok {
		return translated
	}
	return t.Default
}

// Attribute is an EAV product attribute.
type Attribute struct {
	ID      int
	Code    string
	Input   string
	Label   Text
	Options []AttributeOption
	// System attributes are not user defined.
	System bool

	OnFront, InListing, Filterable, Searchable, Sortable bool
}

// AttributeOption is one choice of a select or multiselect.
type AttributeOption struct {
	ID    int
	Label Text
}

// Category is a node of the tree. A root's Parent is 1.
type Category struct {
	ID          int
	Parent      int
	Position    int
	Name        Text
	URLKey      Text
	Attributes  map[string]Text
	Inactive    bool
	OutOfMenu   bool
	NotAnchored bool
	UpdatedAt   time.Time
}

// Rule is a catalogue price rule for guests. It covers the products listed and
// those directly in its categories.
type Rule struct {
	ID         int
	Percent    float64
	Products   []int
	Categories []int
	Inactive   bool
	// From and To are its first and last days, if it has any, in each view's time zone.
	From, To string
}

// Visibility values, as Magento numbers them.
const (
	NotVisible = iota + 1
	InCatalog
	InSearch
	Everywhere
)

// Product is a catalogue product. An empty Type is simple, a zero Visibility
// is Everywhere, and nil Websites is website 1.
type Product struct {
	ID     int
	SKU    string
	Type   string
	Name   Text
	Price  float64
	Weight float64
	// FixedTax is added to each of its prices, as a fixed product tax is.
	FixedTax   float64
	Disabled   bool
	DisabledIn []string
	Visibility int
	Websites   []int
	// Categories maps a category's id to the product's position in it.
	Categories map[int]int
	// Attributes are the custom attributes as stored: option ids, "1" for yes.
	Attributes map[string]Text
	Stock      Stock
	Tiers      []Tier
	Media      []Media
	Links      []Link

	// VariesBy and Children belong to a configurable: attribute codes and product ids.
	VariesBy      []string
	Children      []int
	BundleOptions []BundleOption
	CustomOptions []CustomOption
	Downloads     []Download
	Samples       []Download
	GiftAmounts   []GiftAmount

	UpdatedAt time.Time
	// Crashes makes every REST listing that includes the product answer 500.
	Crashes bool
	// Unpriceable makes GraphQL answer null for the product, beside an error.
	Unpriceable bool
	// NoRewrite leaves the product without an address, as some importers do.
	NoRewrite bool
	// Raw replaces top-level fields of the REST document.
	Raw map[string]any
}

// Stock is a product's inventory. Reserved counts open orders, with MSI only.
type Stock struct {
	Quantity   float64
	Reserved   float64
	OutOfStock bool
	Unmanaged  bool
}

// Customer groups that include guests.
const (
	GuestGroup = 0
	AllGroups  = 32000
)

// Tier is a quantity price, either fixed or a Percent off. Website 0 is all.
type Tier struct {
	Group    int
	Website  int
	Quantity float64
	Price    float64
	Percent  float64
}

// Media is a gallery entry, and a video's preview if it has a VideoURL.
type Media struct {
	File     string
	Label    string
	Roles    []string
	Disabled bool
	VideoURL string
}

// Link is of the type related, upsell, crosssell or associated.
type Link struct {
	Type     string
	Product  int
	Quantity float64
}

// BundleOption is a choice among products.
type BundleOption struct {
	ID         int
	Title      Text
	Type       string
	Required   bool
	Selections []Selection
}

// Selection is a product offered by a bundle option. Price counts in a bundle
// whose price_type attribute is "1".
type Selection struct {
	ID       int
	Product  int
	Quantity float64
	Default  bool
	Price    float64
	Percent  bool
}

// CustomOption is a customizable option or, in Values, one of its choices.
type CustomOption struct {
	ID            int
	Title         Text
	Type          string
	Required      bool
	Price         float64
	Percent       bool
	SKU           string
	MaxCharacters int
	Extensions    string
	Values        []CustomOption
}

// Download is a downloadable product's link or sample. URL is the paid file.
type Download struct {
	ID         int
	Title      string
	Price      float64
	URL        string
	SampleURL  string
	SampleFile string
}

// GiftAmount is a gift card's preset value. Website 0 is all.
type GiftAmount struct {
	Website int
	Value   float64
}
