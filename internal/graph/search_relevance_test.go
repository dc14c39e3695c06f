package graph_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

// judged is a query with the titles that answer it, and those that would do.
type judged struct {
	text        string
	exact, near []string
}

// The titles and queries were written for this test, and the judgements are model-labelled.
// They guard the ranking against regressions, and say nothing of real shoppers.
var judgements = []judged{
	{"navy linen dresses", []string{"Linen Midi Dress", "Sleeveless Linen Dress"}, []string{"Navy Jersey Dress"}},
	{"coffee table with storage", []string{"Lift-Top Storage Coffee Table"}, []string{"Round Oak Coffee Table"}},
	{"barstools", []string{"Swivel Bar Stool", "Rattan Barstool"}, nil},
	{"waterproof goretex hiking boots", []string{"Gore-Tex Hiking Boot"}, []string{"Waterproof Rain Boot"}},
	{"750ml water bottle", []string{"Steel Water Bottle 750 ml"}, []string{"Steel Water Bottle 500 ml"}},
	{"salt and pepper grinder", []string{"Salt & Pepper Grinder Set"}, []string{"Beech Pepper Mill"}},
	{"turquoise table lamp", []string{"Ceramic Table Lamp"}, []string{"Brass Floor Lamp"}},
	{"kids rain coat", []string{"Kids' Raincoat"}, nil},
	{"womens down jacket", []string{"Women's Down Jacket"}, []string{"Men's Down Jacket", "Women's Denim Jacket"}},
	{"cast iorn skillet", []string{"Cast Iron Skillet 26 cm"}, []string{"Cast Iron Casserole"}},
	{"large wool rugs", []string{"Handwoven Wool Rug"}, []string{"Jute Rug"}},
	{"white tshirt", []string{"White Cotton T-Shirt"}, []string{"Striped T-Shirt"}},
	{"floating oak shelf", []string{"Floating Oak Shelf"}, []string{"Oak Bookshelf"}},
	{"desk chairs for home office", []string{"Mesh Office Desk Chair"}, []string{"Leather Office Chair"}},
}

var distractors = []string{
	"Navy Wool Socks", "Linen Napkins", "Six-Drawer Dresser", "Coffee Grinder", "Storage Basket", "Oak Dining Table", "Chocolate Bar", "Step Stool",
	"Hiking Poles", "Boot Polish", "Bottle Opener", "Watering Can", "Sea Salt Candle", "Table Runner", "Coat Hook", "Kids' Apron", "Down Pillow",
	"Steam Iron", "Large Storage Box", "White Vase", "Oxford Shirt", "Floating Candle", "Desk Tidy", "Chair Cushion", "Home Spray", "Adjustable Strap",
}

func (j judged) gain(title string) float64 {
	switch {
	case slices.Contains(j.exact, title):
		return 3
	case slices.Contains(j.near, title):
		return 1
	default:
		return 0
	}
}

func (j judged) discountedGain(titles []string) (sum float64) {
	for i, title := range titles {
		sum += j.gain(title) / math.Log2(float64(i+2))
	}
	return sum
}

func TestRelevanceOnModelLabelledQueries(t *testing.T) {
	t.Parallel()
	s := newShop("shop").titled(distractors...)
	for _, j := range judgements {
		s.titled(j.near...).titled(j.exact...)
	}
	in := start(t).save(s)

	var mean float64
	for _, j := range judgements {
		found := in.handles(fmt.Sprintf("searchShopifyProducts(text: %q, first: 10)", j.text))
		score := j.discountedGain(found) / j.discountedGain(slices.Concat(j.exact, j.near))
		assert.Greater(t, score, 0.7, "%s: %q", j.text, found)
		mean += score / float64(len(judgements))
	}
	t.Logf("nDCG@10 is %.3f", mean)
	assert.Greater(t, mean, 0.93)
}
