package shopsim

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

	"github.com/udl-go/udl/internal/sim/shopsim/art"
)

// Catalog describes a generated catalogue. The same one always gives the same
// products, ids and timestamps in a new shop.
type Catalog struct {
	// Products is how many every channel lists. Hidden ones come on top.
	Products int
	Seed     uint64
	// NoHidden leaves out the draft, archived, unlisted and unpublished things.
	NoHidden bool

	// Each of the rest fixes a size that otherwise varies as in a real shop.
	// Variants, Images and DescriptionBytes are per product.
	Variants, Images, DescriptionBytes int
	// Collections makes that many manual collections, with each product in three.
	Collections int
}

// BenchmarkCatalog is the fixed shape that benchmarks use.
func BenchmarkCatalog(products int) Catalog {
	return Catalog{Products: products, NoHidden: true, Variants: 5, Images: 4, DescriptionBytes: 1536, Collections: 200}
}

// Generate adds a catalogue that is dated well in the past. It sends no
// webhooks and records no events.
func (s *Shop) Generate(catalog Catalog) {
	e := s.beginEdit([]EditOption{Silent, Untraced})
	defer e.end()
	g := generator{edit: e, Catalog: catalog, vocabulary: newVocabulary(), random: rand.New(rand.NewPCG(catalog.Seed, 1))}
	opening := time.Date(2025, time.January, 6, 9, 0, 0, 0, time.UTC)
	e.at = opening
	g.careGuide = e.createFile(File{Kind: GenericFile, URL: "/files/care-guide.pdf", Alt: "Care guide"})

	const year = 365 * 24 * time.Hour
	for i := range catalog.Products {
		e.at = opening.Add(year / time.Duration(catalog.Products) * time.Duration(i)).Truncate(time.Second)
		g.listed = append(g.listed, e.createProduct(g.product(i)))
	}
	if !catalog.NoHidden {
		g.addHiddenProducts()
	}
	if catalog.Collections > 0 {
		g.addEvenCollections()
	} else {
		g.addThemedCollections()
	}
}

type generator struct {
	*edit
	Catalog
	vocabulary
	random         *rand.Rand
	careGuide      *File
	listed, hidden []*Product
	filler         []byte
}

func pick[T any](random *rand.Rand, items []T) T { return items[random.IntN(len(items))] }

func (g *generator) oneIn(n int) bool { return g.random.IntN(n) == 0 }

// product builds the i-th product.
func (g *generator) product(i int) *Product {
	product, material, kind := g.ownFields(i)
	product.Metafields = g.metafields(material, kind)
	g.addImages(product, kind, g.addVariants(product, kind, i))
	return product
}

// ownFields begins the i-th product. The numbers of kinds, materials and names
// share no factor, so no title repeats before a series number is added.
func (g *generator) ownFields(i int) (product *Product, material string, kind productKind) {
	kind = g.kinds[i%len(g.kinds)]
	material = kind.materials[i%len(kind.materials)]
	title := g.names[(i+int(g.Seed%1000))%len(g.names)] + " " + material + " " + kind.name
	if series := i / (len(g.kinds) * len(kind.materials) * len(g.names)); series > 0 {
		title += " No. " + strconv.Itoa(series+1)
	}
	return &Product{
		Title: title, Vendor: pick(g.random, g.vendors), ProductType: kind.plural, Category: kind.category,
		Tags:            []string{strings.ToLower(kind.department), strings.ToLower(material), pick(g.random, g.tags)},
		DescriptionHTML: g.description(title, material, kind),
		SEO:             SEO{Title: title, Description: fmt.Sprintf("%s, %s.", title, kind.pitch)},
	}, material, kind
}

func (g *generator) description(title, material string, kind productKind) string {
	text := fmt.Sprintf("<p>The <strong>%s</strong> is our take on the %s, %s. %s</p><ul><li>%s</li><li>%s</li><li>%s</li></ul>",
		title, strings.ToLower(kind.name), kind.pitch, pick(g.random, g.remarks), material, kind.feature, kind.caution)
	const opening, closing = "<p>", "</p>"
	room := g.DescriptionBytes - len(text) - len(opening) - len(closing)
	if room <= 0 {
		return text
	}
	g.filler = g.filler[:0]
	for len(g.filler) < room {
		g.filler = append(append(g.filler, pick(g.random, g.remarks)...), ' ')
	}
	return text + opening + string(g.filler[:room]) + closing
}

func (g *generator) metafields(material string, kind productKind) []Metafield {
	metafields := []Metafield{{Key: "material", Value: material}, {Key: "care", Value: kind.caution}}
	if g.oneIn(4) {
		metafields = append(metafields,
			Metafield{Namespace: "internal", Key: "supplier_note", Value: "Reorder in lots of 50.", Access: Private})
	}
	if g.oneIn(5) {
		metafields = append(metafields, Metafield{Key: "care_guide", Type: "file_reference", Value: g.careGuide.GID()})
	}
	if len(g.listed) > 1 && g.oneIn(3) {
		companions := distinct([]string{pick(g.random, g.listed).GID(), pick(g.random, g.listed).GID()})
		metafields = append(metafields,
			Metafield{Key: "pairs_with", Type: "list.product_reference", Value: ReferenceList(companions...)})
	}
	return metafields
}

// addVariants returns the colour of each variant.
func (g *generator) addVariants(product *Product, kind productKind, serial int) []colour {
	product.Options = []string{"Color"}
	sizes := max(1, len(kind.sizes))
	if kind.sizeOption != "" {
		product.Options = append(product.Options, kind.sizeOption)
	}
	price := kind.price + g.random.IntN(kind.price/3+1)
	onSale, soldOut := g.oneIn(6), g.oneIn(15)
	if onSale {
		product.Tags = append(product.Tags, "sale")
	}
	firstColour := g.random.IntN(len(g.colours))

	colours := make([]colour, cmp.Or(g.Variants, sizes*(2+g.random.IntN(2))))
	for i := range colours {
		colours[i] = g.colourway(firstColour, i/sizes)
		dollars := price + i%sizes*kind.sizeSurcharge
		variant := &Variant{
			Options: []string{colours[i].name},
			SKU:     fmt.Sprintf("%s-%05d-%d", strings.ToUpper(kind.name[:3]), serial+1, i+1),
			Price:   wholePrice(dollars), Cost: wholePrice(dollars * 2 / 5), Grams: kind.grams,
			Stock: g.stock(soldOut || g.oneIn(12)),
		}
		if kind.sizeOption != "" {
			variant.Options = append(variant.Options, kind.sizes[i%sizes])
		}
		if onSale {
			variant.Price, variant.CompareAtPrice = wholePrice(dollars*4/5), variant.Price
		}
		product.Variants = append(product.Variants, variant)
	}
	return colours
}

// colourway numbers the colours once the palette has run out.
func (g *generator) colourway(start, n int) colour {
	chosen := g.colours[(start+n)%len(g.colours)]
	if round := n / len(g.colours); round > 0 {
		chosen.name += " " + strconv.Itoa(round+1)
	}
	return chosen
}

func wholePrice(dollars int) string { return strconv.Itoa(dollars) + ".00" }

func (g *generator) stock(soldOut bool) []Stock {
	if soldOut {
		return []Stock{{}}
	}
	stock := []Stock{{Available: 3 + g.random.IntN(60)}}
	if g.Variants == 0 && g.oneIn(3) {
		stock = append(stock, Stock{Location: g.catalog.locations[1].ID, Available: g.random.IntN(8)})
	}
	return stock
}

// addImages shows each colour once, and then the first from other angles.
func (g *generator) addImages(product *Product, kind productKind, variantColours []colour) {
	colours := distinct(variantColours)
	imageOf := map[colour]ID{}
	for i := range cmp.Or(g.Images, len(colours)+2) {
		shown, view := colours[0], i-len(colours)+1
		if i < len(colours) {
			shown, view = colours[i], 0
		}
		image := g.createFile(File{URL: art.Path(kind.shape, shown.hex, view), Alt: product.Title + " in " + shown.name})
		product.Media = append(product.Media, image.ID)
		if view == 0 {
			imageOf[shown] = image.ID
		}
	}
	for i, variant := range product.Variants {
		variant.Image = imageOf[variantColours[i]]
	}
}

func (g *generator) addHiddenProducts() {
	for i, status := range []Status{Draft, Draft, Archived, Unlisted, Active} {
		product := g.product(g.Products + i)
		product.Status = status
		if status == Active {
			product.HiddenFrom = AllChannels
		}
		g.hidden = append(g.hidden, g.createProduct(product))
	}
}
