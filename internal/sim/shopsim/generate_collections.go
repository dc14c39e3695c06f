package shopsim

import (
	"slices"
	"strconv"
	"strings"

	"github.com/udl-go/udl/internal/sim/shopsim/art"
)

const (
	featuredProducts      = 12
	collectionsPerProduct = 3
)

func productID(p *Product) ID { return p.ID }

// addThemedCollections makes the collections of an ordinary shop, most of them by rule.
func (g *generator) addThemedCollections() {
	featured := mapped(slices.Concat(g.listed[:min(len(g.listed), featuredProducts)], g.hidden), productID)
	g.random.Shuffle(len(featured), func(i, j int) { featured[i], featured[j] = featured[j], featured[i] })
	g.addCollection("vase", "The pieces we reach for first.", Collection{Title: "Featured", Products: featured})

	byTag := func(title, tag, order string) Collection {
		return Collection{Title: title, Rule: Rule{Tag: tag}, SortOrder: order}
	}
	g.addCollection("hoodie", "Layers for every season.", byTag("Apparel", "apparel", "BEST_SELLING"))
	g.addCollection("chair", "Quiet things for lived-in rooms.", byTag("Home", "home", "BEST_SELLING"))
	g.addCollection("backpack", "What goes out of the door with you.", byTag("Everyday Carry", "everyday carry", "BEST_SELLING"))
	g.addCollection("lamp", "Fresh from the workshop.", byTag("New Arrivals", "new", "CREATED_DESC"))
	g.addCollection("candle", "Easy to wrap and hard to give away.", byTag("Gifts", "gift", "ALPHA_ASC"))
	g.addCollection("tote", "The last of a run, for less.", byTag("Sale", "sale", "PRICE_ASC"))
	if !g.NoHidden {
		g.addCollection("box", "Not announced yet.", Collection{Title: "Next Season", Products: featured, HiddenFrom: AllChannels})
	}
}

func (g *generator) addEvenCollections() {
	members := make([][]ID, g.Collections)
	for i, product := range g.listed {
		for turn := range collectionsPerProduct {
			at := (i + turn*(len(members)/collectionsPerProduct)) % len(members)
			members[at] = append(members[at], product.ID)
		}
	}
	for i, products := range members {
		kind := g.kinds[i%len(g.kinds)]
		g.addCollection(kind.shape, "A selection that starts with our "+strings.ToLower(kind.plural)+".",
			Collection{Title: "Selection " + strconv.Itoa(i+1), Products: products})
	}
}

func (g *generator) addCollection(shape, description string, collection Collection) {
	collection.DescriptionHTML = "<p>" + description + "</p>"
	collection.SEO = SEO{Title: collection.Title, Description: description}
	collection.Image = &Image{
		URL: art.Path(shape, pick(g.random, g.colours).hex, 1), AltText: collection.Title, Width: imageSize, Height: imageSize,
	}
	g.createCollection(&collection)
}
