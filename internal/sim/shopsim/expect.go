package shopsim

import "slices"

// Snapshot is what a faithful mirror of one channel holds. Every map is keyed
// by global id, every reference is a global id, and an empty list is nil.
type Snapshot struct {
	// Products includes the unlisted ones, which can be opened but are in no list.
	Products    map[string]ExpectedProduct
	Variants    map[string]ExpectedVariant
	Collections map[string]ExpectedCollection
	// Files holds only those that something above refers to.
	Files map[string]ExpectedFile
}

// ExpectedProduct is a product as a channel shows it.
type ExpectedProduct struct {
	Handle, Title, DescriptionHTML, Vendor, ProductType string
	Tags                                                []string
	Listed, AvailableForSale                            bool
	// MinPrice and MaxPrice have two decimals.
	MinPrice, MaxPrice string
	Variants, Media    []string
	// Images are the URLs of the media that are images and ready.
	Images     []string
	Metafields []ExpectedMetafield
}

// ExpectedVariant is a variant as a channel shows it.
type ExpectedVariant struct {
	Product, Title, SKU, Price, CompareAtPrice string
	AvailableForSale                           bool
	// Quantity is zero and Stock, which is keyed by location, empty for an untracked variant.
	Quantity int
	Stock    map[string]int
	// Image is a URL, or empty.
	Image      string
	Metafields []ExpectedMetafield
}

// ExpectedCollection is a collection as a channel shows it.
type ExpectedCollection struct {
	Handle, Title, DescriptionHTML string
	// Products are the listed members, in order.
	Products   []string
	Metafields []ExpectedMetafield
}

// ExpectedMetafield is a public metafield. A reference has no Value here, since
// the raw one can name hidden things, but the References that are not hidden.
type ExpectedMetafield struct {
	Namespace, Key, Type, Value string
	References                  []string
}

// ExpectedFile is a file in use. Its URL is empty while Shopify processes an upload.
type ExpectedFile struct{ URL, Alt string }

// Expect returns what a channel shows now, whatever lag the API has.
func (s *Shop) Expect(channel Channel) Snapshot {
	s.mu.Lock()
	defer s.mu.Unlock()
	x := expecter{view: &view{catalog: s.catalog, shop: s, channel: channel}, Snapshot: Snapshot{
		Products: map[string]ExpectedProduct{}, Variants: map[string]ExpectedVariant{},
		Collections: map[string]ExpectedCollection{}, Files: map[string]ExpectedFile{},
	}}
	for _, product := range s.catalog.products {
		if product.readableOn(channel) {
			x.addProduct(product)
		}
	}
	for _, collection := range s.catalog.collections {
		if collection.HiddenFrom&channel == 0 {
			x.addCollection(collection)
		}
	}
	x.addMetaobjectFiles()
	return x.Snapshot
}

type expecter struct {
	*view
	Snapshot
}

func (x expecter) addProduct(p *Product) {
	variants := p.variantsOn(x.channel)
	lowest, highest := priceRange(mapped(variants, func(v *Variant) *Variant { return &Variant{Price: x.offerIn(BackupCountry, v).price} }))
	expected := ExpectedProduct{
		Handle: p.Handle, Title: p.Title, DescriptionHTML: p.DescriptionHTML, Vendor: p.Vendor, ProductType: p.ProductType,
		Tags:             append([]string(nil), p.Tags...),
		Listed:           p.listedOn(x.channel),
		AvailableForSale: slices.ContainsFunc(variants, (*Variant).AvailableForSale),
		MinPrice:         lowest.StringFixed(2), MaxPrice: highest.StringFixed(2),
		Metafields: x.metafields(p.Metafields),
	}
	for _, variant := range variants {
		expected.Variants = append(expected.Variants, variant.GID())
		x.addVariant(p, variant)
	}
	for _, file := range x.media(p.Media...) {
		expected.Media = append(expected.Media, file.GID())
		x.addFile(file)
	}
	for _, image := range x.pictures(p.Media...) {
		expected.Images = append(expected.Images, x.shop.absolute(image.URL))
	}
	x.Products[p.GID()] = expected
}

func (x expecter) addVariant(p *Product, v *Variant) {
	priced := x.offerIn(BackupCountry, v)
	expected := ExpectedVariant{
		Product: p.GID(), Title: v.Title(), SKU: v.SKU, Price: priced.price, CompareAtPrice: priced.compareAtPrice,
		AvailableForSale: v.AvailableForSale(), Stock: map[string]int{},
		Metafields: x.metafields(v.Metafields),
	}
	if !v.Untracked {
		expected.Quantity = v.Quantity()
		for _, stock := range v.Stock {
			expected.Stock[gid("Location", stock.Location)] = stock.Available
		}
	}
	if image := x.firstPicture(v.Image); image != nil {
		expected.Image = x.shop.absolute(image.URL)
	}
	x.Variants[v.GID()] = expected
}

func (x expecter) addCollection(c *Collection) {
	expected := ExpectedCollection{
		Handle: c.Handle, Title: c.Title, DescriptionHTML: c.DescriptionHTML, Metafields: x.metafields(c.Metafields),
	}
	for _, member := range x.listed(x.members(c)) {
		expected.Products = append(expected.Products, member.GID())
	}
	x.Collections[c.GID()] = expected
}

func (x expecter) addFile(f *File) {
	expected := ExpectedFile{Alt: f.Alt}
	if !f.Processing || f.Kind == ExternalVideo {
		expected.URL = x.shop.absolute(f.URL)
	}
	x.Files[f.GID()] = expected
}

func (x expecter) metafields(all []Metafield) []ExpectedMetafield {
	var public []ExpectedMetafield
	for _, metafield := range filter(all, func(m Metafield) bool { return m.Access == Public }) {
		expected := ExpectedMetafield{Namespace: metafield.Namespace, Key: metafield.Key, Type: metafield.Type}
		if !metafield.isReference() {
			expected.Value = metafield.Value
		}
		for _, target := range x.referenced(&metafield) {
			if file, ok := target.(*File); ok {
				x.addFile(file)
			}
			if stored, ok := target.(interface{ GID() string }); ok {
				expected.References = append(expected.References, stored.GID())
			}
		}
		public = append(public, expected)
	}
	return public
}
