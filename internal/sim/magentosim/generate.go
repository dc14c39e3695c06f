package magentosim

import (
	"fmt"
	"strconv"
	"strings"
)

// Ids in the Empty catalogue.
const (
	RootCategory     = 2
	ClothingCategory = 3
	ShirtsCategory   = 4
	KitchenCategory  = 5

	Blue  = 11
	Red   = 12
	Green = 13

	Small  = 21
	Medium = 22
	Large  = 23

	Cotton = 31
	Wool   = 32
	Steel  = 33
)

// Plain is a text without translations.
func Plain(text string) Text { return Text{Default: text} }

// Translated is a text in English and, for the store view "de", German.
func Translated(english, german string) Text {
	return Text{Default: english, Views: map[string]string{"de": german}}
}

// Choice is the stored value of a select or multiselect.
func Choice(ids ...int) Text {
	values := make([]string, len(ids))
	for i, id := range ids {
		values[i] = strconv.Itoa(id)
	}
	return Plain(strings.Join(values, ","))
}

// Empty returns a shop without products: one website with the store views
// "default" (English) and "de" (German), some attributes and a category tree.
func Empty() Catalogue {
	return Catalogue{
		Websites: []Website{{ID: 1, Code: "base", RootCategory: RootCategory}},
		Views: []View{
			{ID: 1, Code: "default", Website: 1, Locale: "en_GB", Timezone: "Europe/London", Currency: "EUR"},
			{ID: 2, Code: "de", Website: 1, Locale: "de_DE", Timezone: "Europe/Berlin", Currency: "EUR"},
		},
		Attributes: standardAttributes(),
		Categories: []Category{
			{ID: RootCategory, Parent: 1, Name: Plain("Default Category")},
			{ID: ClothingCategory, Parent: RootCategory, Position: 1, Name: Translated("Clothing", "Kleidung"), URLKey: Translated("clothing", "kleidung")},
			{ID: ShirtsCategory, Parent: ClothingCategory, Position: 1, Name: Translated("Shirts", "Hemden"), URLKey: Translated("shirts", "hemden")},
			{ID: KitchenCategory, Parent: RootCategory, Position: 2, Name: Translated("Kitchen", "Küche"), URLKey: Translated("kitchen", "kueche")},
		},
	}
}

func standardAttributes() []Attribute {
	return []Attribute{
		{ID: 73, Code: "name", Input: "text", Label: Plain("Product Name"), System: true, InListing: true, Searchable: true, Sortable: true},
		{ID: 75, Code: "description", Input: "textarea", Label: Plain("Description"), System: true, Searchable: true},
		{ID: 78, Code: "special_price", Input: "price", Label: Plain("Special Price"), System: true, InListing: true},
		{ID: 81, Code: "cost", Input: "price", Label: Plain("Cost")},
		{ID: 82, Code: "weight", Input: "weight", Label: Translated("Weight", "Gewicht"), System: true},
		{ID: 93, Code: "color", Input: "select", Label: Translated("Colour", "Farbe"), Filterable: true, Options: []AttributeOption{
			{Blue, Translated("Blue", "Blau")}, {Red, Translated("Red", "Rot")}, {Green, Translated("Green", "Grün")},
		}},
		{ID: 141, Code: "size", Input: "select", Label: Translated("Size", "Größe"), Filterable: true, Options: []AttributeOption{
			{Small, Plain("S")}, {Medium, Plain("M")}, {Large, Plain("L")},
		}},
		{ID: 142, Code: "material", Input: "multiselect", Label: Plain("Material"), OnFront: true, Searchable: true, Options: []AttributeOption{
			{Cotton, Translated("Cotton", "Baumwolle")}, {Wool, Translated("Wool", "Wolle")}, {Steel, Translated("Steel", "Stahl")},
		}},
		{ID: 143, Code: "recycled", Input: "boolean", Label: Translated("Recycled", "Recycelt"), OnFront: true},
		{ID: 144, Code: "supplier_note", Input: "text", Label: Plain("Supplier note")},
	}
}

// Generate returns the Empty shop with count products that are shown on their
// own. Every third is a shirt with six variants, and a rule takes 10% off those.
func Generate(count int) Catalogue {
	catalogue := Empty()
	catalogue.Rules = []Rule{{ID: 1, Percent: 10, Categories: []int{ShirtsCategory}}}
	for n := range count {
		id := len(catalogue.Products) + 1
		if n%3 == 2 {
			catalogue.Products = append(catalogue.Products, shirt(id, n)...)
		} else {
			catalogue.Products = append(catalogue.Products, kitchenware(id, n))
		}
	}
	return catalogue
}

func generated(id, n int, noun [2]string, category int) Product {
	ranges := []string{"Harbour", "Meadow", "Summit", "Ember", "Fjord", "Orchard", "Dune"}
	series := ranges[n%len(ranges)]
	slug := strings.ToLower(fmt.Sprintf("%s-%s-%d", series, noun[0], n+1))
	name := Translated(series+" "+noun[0], noun[1]+" "+series)
	return Product{
		ID: id, SKU: slug, Name: name, Price: float64(12+n*7%40) + 0.5,
		Categories: map[int]int{category: n},
		Stock:      Stock{Quantity: float64(5 + n*11%60)},
		Media:      []Media{{File: "/" + slug + ".svg", Label: name.Default, Roles: []string{"image", "thumbnail"}}},
		Attributes: map[string]Text{
			"url_key":       Plain(slug),
			"description":   Translated("<p>From the "+series+" range.</p>", "<p>Aus der Serie "+series+".</p>"),
			"cost":          Plain("4.200000"),
			"supplier_note": Plain("Reorder in spring"),
			"recycled":      Choice(n % 2),
		},
	}
}

func kitchenware(id, n int) Product {
	nouns := [][2]string{{"Mug", "Becher"}, {"Kettle", "Kessel"}, {"Bowl", "Schale"}, {"Pan", "Pfanne"}}
	product := generated(id, n, nouns[n%len(nouns)], KitchenCategory)
	product.Attributes["material"] = Choice(Steel)
	product.Attributes["color"] = Choice(Blue + n%3)
	product.Tiers = []Tier{{Group: AllGroups, Quantity: 6, Percent: 20}}
	if n%4 == 1 {
		product.Attributes["special_price"] = Plain("9.900000")
	}
	return product
}

func shirt(id, n int) []Product {
	noun := [2]string{"Shirt", "Hemd"}
	parent := generated(id, n, noun, ShirtsCategory)
	parent.Type, parent.VariesBy, parent.Price = "configurable", []string{"color", "size"}, 0
	parent.Attributes["material"] = Choice(Cotton, Wool)
	var children []Product
	for _, color := range []int{Blue, Red} {
		for step, size := range []int{Small, Medium, Large} {
			child := generated(id+len(children)+1, n, noun, ShirtsCategory)
			child.SKU = fmt.Sprintf("%s-%d-%d", parent.SKU, color, size)
			child.Visibility = NotVisible
			child.Price += float64(2 * step)
			child.Attributes["url_key"] = Plain(child.SKU)
			child.Attributes["color"], child.Attributes["size"] = Choice(color), Choice(size)
			parent.Children = append(parent.Children, child.ID)
			children = append(children, child)
		}
	}
	return append(children, parent)
}
