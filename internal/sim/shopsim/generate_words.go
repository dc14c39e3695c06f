package shopsim

import "strings"

// productKind is one line of the generated range.
type productKind struct {
	name, plural, shape, department, category string
	materials                                 []string
	// sizeOption names the sizes. Each step up adds sizeSurcharge to the price.
	sizeOption              string
	sizes                   []string
	price, sizeSurcharge    int
	grams                   int
	pitch, feature, caution string
}

type colour struct{ name, hex string }

// vocabulary is what generated products are made of.
type vocabulary struct {
	kinds                         []productKind
	colours                       []colour
	names, vendors, tags, remarks []string
}

func list(items string) []string { return strings.Split(items, ", ") }

func newVocabulary() vocabulary {
	return vocabulary{
		kinds: append(wearableKinds(), homeKinds()...),
		colours: []colour{
			{"Terracotta", "c4694a"}, {"Navy", "2f4368"}, {"Sage", "8fa58a"}, {"Mustard", "d9a441"},
			{"Charcoal", "45484d"}, {"Blush", "e0a99f"}, {"Forest", "36604c"}, {"Oat", "d9c8ab"},
			{"Sky", "86aecb"}, {"Plum", "74455f"}, {"Teal", "2f7f82"},
		},
		names: list("Alder, Harbour, Juniper, Meadow, Ridge, Solstice, Tundra, Willow, Cove, Drift, Ember, Fjord, " +
			"Grove, Heath, Inlet, Kestrel, Lagoon, Mesa, Nimbus, Orchard, Prairie, Quarry, Reef, Summit, Thicket, " +
			"Upland, Vale, Wharf, Yarrow, Zephyr, Basin, Canyon, Dune, Estuary, Fern, Glacier, Horizon"),
		vendors: list("Northfold, Kiln & Loom, Slow Harbour, Fieldnote Supply, Low Tide Goods, Common Acre"),
		tags:    list("bestseller, new, gift, handmade, recycled, limited"),
		remarks: []string{
			"It is made in small batches, so no two are quite alike.",
			"We tested it through a full year of daily use before it went on sale.",
			"The colour is mixed for us and softens a little with age.",
			"It ships in recycled card, with no plastic in the box.",
			"Should it ever need a repair, send it back and we will see to it.",
			"Offcuts from each run go into the next one.",
			"Every piece is checked by hand before it leaves the workshop.",
			"The shape has changed very little since the first sketch.",
		},
	}
}

func wearableKinds() []productKind {
	const clothing = "Apparel & Accessories > Clothing > "
	return []productKind{
		{
			name: "Tee", plural: "Tees", shape: "tee", department: "Apparel", category: clothing + "T-Shirts",
			materials: list("Cotton, Hemp, Merino"), sizeOption: "Size", sizes: list("S, M, L"), price: 28, grams: 180,
			pitch: "cut to sit easily and keep its shape", feature: "Ribbed collar and chest pocket", caution: "Wash cool and dry flat.",
		},
		{
			name: "Hoodie", plural: "Hoodies", shape: "hoodie", department: "Apparel", category: clothing + "Hoodies",
			materials: list("Fleece, Loopback, Wool"), sizeOption: "Size", sizes: list("S, M, L"), price: 78, grams: 620,
			pitch: "heavy enough for a cold morning", feature: "Lined hood and deep front pocket", caution: "Wash inside out.",
		},
		{
			name: "Beanie", plural: "Beanies", shape: "beanie", department: "Apparel", category: clothing + "Hats",
			materials: list("Lambswool, Alpaca, Cashmere"), price: 32, grams: 90,
			pitch: "knitted close to keep the wind out", feature: "Deep turned cuff", caution: "Wash by hand.",
		},
		{
			name: "Tote", plural: "Totes", shape: "tote", department: "Everyday Carry", category: "Luggage & Bags > Tote Bags",
			materials: list("Canvas, Denim, Twill"), price: 42, grams: 380,
			pitch: "with room for the whole market run", feature: "Leather handles and a doubled base", caution: "Spot clean.",
		},
		{
			name: "Backpack", plural: "Backpacks", shape: "backpack", department: "Everyday Carry", category: "Luggage & Bags > Backpacks",
			materials: list("Canvas, Ripstop, Oilcloth"), sizeOption: "Capacity", sizes: list("18 L, 26 L"), price: 110, sizeSurcharge: 25, grams: 900,
			pitch: "for weekday trains and weekend trails", feature: "Padded laptop sleeve", caution: "Brush off dirt once dry.",
		},
		{
			name: "Bottle", plural: "Bottles", shape: "bottle", department: "Everyday Carry", category: "Home & Garden > Drinkware > Water Bottles",
			materials: list("Steel, Titanium, Enamel"), sizeOption: "Capacity", sizes: list("500 ml, 750 ml"), price: 30, sizeSurcharge: 6, grams: 310,
			pitch: "that keeps water cold until evening", feature: "Leakproof bamboo cap", caution: "Rinse and leave open to dry.",
		},
		{
			name: "Notebook", plural: "Notebooks", shape: "notebook", department: "Everyday Carry", category: "Office Supplies > Notebooks",
			materials: list("Linen, Leather, Clothbound"), sizeOption: "Paper", sizes: list("Ruled, Dotted"), price: 18, grams: 260,
			pitch: "that opens flat at any page", feature: "192 pages that take ink well", caution: "Keep it dry.",
		},
	}
}

func homeKinds() []productKind {
	const decor = "Home & Garden > Decor > "
	return []productKind{
		{
			name: "Mug", plural: "Mugs", shape: "mug", department: "Home", category: "Home & Garden > Drinkware > Mugs",
			materials: list("Stoneware, Porcelain, Enamel"), price: 22, grams: 340,
			pitch: "that sits well in both hands", feature: "Glazed inside, bare at the foot", caution: "Safe in the dishwasher.",
		},
		{
			name: "Vase", plural: "Vases", shape: "vase", department: "Home", category: decor + "Vases",
			materials: list("Ceramic, Glass, Earthenware"), sizeOption: "Size", sizes: list("Small, Tall"), price: 44, sizeSurcharge: 18, grams: 850,
			pitch: "for a single branch or an armful", feature: "Watertight, with a weighted base", caution: "Wash by hand.",
		},
		{
			name: "Lamp", plural: "Lamps", shape: "lamp", department: "Home", category: "Home & Garden > Lighting > Lamps",
			materials: list("Steel, Aluminium, Enamel"), price: 135, grams: 1900,
			pitch: "that throws a low, warm light", feature: "Brass stem and inline dimmer", caution: "Dust with a dry cloth.",
		},
		{
			name: "Armchair", plural: "Armchairs", shape: "chair", department: "Home", category: "Furniture > Chairs > Armchairs",
			materials: list("Velvet, Wool, Corduroy"), price: 540, grams: 18000,
			pitch: "built for long chapters", feature: "Solid oak frame and legs", caution: "Keep out of direct sun.",
		},
		{
			name: "Candle", plural: "Candles", shape: "candle", department: "Home", category: decor + "Candles",
			materials: list("Beeswax, Soy, Rapeseed"), sizeOption: "Scent", sizes: list("Cedar, Fig"), price: 26, grams: 420,
			pitch: "that burns clean for fifty hours", feature: "Cotton wick in a refillable cup", caution: "Trim the wick before lighting.",
		},
		{
			name: "Planter", plural: "Planters", shape: "planter", department: "Home", category: "Home & Garden > Gardening > Pots & Planters",
			materials: list("Clay, Concrete, Stoneware"), sizeOption: "Size", sizes: list("Small, Large"), price: 24, sizeSurcharge: 14, grams: 1200,
			pitch: "at home on a sill or a step", feature: "Drainage hole with a stopper", caution: "Bring it in before a frost.",
		},
		{
			name: "Cushion", plural: "Cushions", shape: "cushion", department: "Home", category: decor + "Throw Pillows",
			materials: list("Linen, Velvet, Wool"), price: 48, grams: 700,
			pitch: "filled to stay plump", feature: "Stitched front and hidden zip", caution: "Remove the cover to wash it.",
		},
	}
}
