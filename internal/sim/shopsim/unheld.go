package shopsim

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"github.com/udl-go/udl/internal/sim/shopsim/executor"
)

const (
	// idsPerUnheld covers a product, its variant and the variant's inventory item.
	idsPerUnheld      = 3
	unheldCollections = 200
)

// unheld is a run of products that are made from their number whenever they are read. It never changes.
type unheld struct {
	vocabulary
	count int
	first ID
	at    time.Time
}

// UnheldProduct returns the i-th of the products of Options.Unheld. Each has one variant and no image or
// metafield, and is in one of 200 collections, which hold their ids.
//
// They can be exported, listed in order of id and looked up through the Admin API. They cannot be
// searched for or edited, and Products and Expect leave them out.
func (s *Shop) UnheldProduct(i int) *Product {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.unheld.create(i, &catalog{locations: s.catalog.locations})
}

func (s *Shop) openUnheld() {
	if s.options.Unheld == 0 {
		return
	}
	e := s.beginEdit([]EditOption{Silent, Untraced})
	defer e.end()
	e.at = time.Date(2025, time.January, 6, 9, 0, 0, 0, time.UTC)
	s.unheld = unheld{vocabulary: newVocabulary(), count: s.options.Unheld, first: s.lastID + 1, at: e.at}
	s.lastID += ID(s.unheld.count * idsPerUnheld)
	for number := range unheldCollections {
		collection := e.createCollection(&Collection{Title: "Selection " + strconv.Itoa(number+1)})
		for i := number; i < s.unheld.count; i += unheldCollections {
			collection.Products = append(collection.Products, s.unheld.productID(i))
		}
	}
}

func (u *unheld) productID(i int) ID { return u.first + ID(i*idsPerUnheld) }

// index returns the number of the product that owns an id.
func (u *unheld) index(id ID) (i int, owned bool) {
	return int(id-u.first) / idsPerUnheld, id >= u.first && id < u.productID(u.count)
}

// create makes the i-th product in a catalogue, by an edit of a scratch shop whose next id is the product's.
func (u *unheld) create(i int, into *catalog) *Product {
	scratch := &Shop{catalog: into, lastID: u.productID(i) - 1, handles: map[string]ID{}}
	g := generator{
		edit:    &edit{Shop: scratch, at: u.at, silent: true, untraced: true},
		Catalog: Catalog{Variants: 1}, vocabulary: u.vocabulary, random: rand.New(rand.NewPCG(uint64(u.productID(i)), 1)),
	}
	product, _, kind := g.ownFields(i)
	g.addVariants(product, kind, i)
	return g.createProduct(product)
}

// unheldProduct puts a product into a catalogue of the view's own, where the resolvers of its fields find it.
func (v *view) unheldProduct(i int) *Product {
	switch {
	case v.exporting:
		// An export has finished with each product before it asks for the next.
		v.products, v.variants = v.products[:0], v.variants[:0]
	case v.catalog == v.shop.catalog:
		v.catalog = v.snapshot()
	}
	return v.shop.unheld.create(i, v.catalog)
}

// unheldResolvers replace those that would look for the products in the shop's catalogue.
func unheldResolvers() resolvers {
	count := root(func(v *view, a args) any {
		return unlessSearched(a, exactCount(v.shop.unheld.count))
	})
	replaced := resolvers{
		"QueryRoot.productsCount":        count,
		"QueryRoot.productVariantsCount": count,
		"QueryRoot.products":             everyUnheld(func(_ any, p *Product) any { return p }),
		"QueryRoot.productVariants":      everyUnheld(func(_ any, p *Product) any { return p.Variants[0] }),
		"Publication.productPublicationsV3": everyUnheld(func(parent any, p *Product) any {
			on, _ := parent.(*publication)
			return p.publicationOn(on.Channel)
		}),
		"Collection.productsCount": from(func(c *Collection) record { return exactCount(len(c.Products)) }),
		"Collection.products": with(func(v *view, c *Collection, a args) any {
			return unlessSearched(a, &executor.Connection{Len: len(c.Products), At: func(member int) any {
				i, _ := v.shop.unheld.index(c.Products[member])
				return v.unheldProduct(i)
			}})
		}),
	}
	for field, lookUp := range rootResolvers() {
		replaced[field] = with(func(v *view, parent any, a args) any {
			for _, globalID := range append(a.Strings("ids"), a.String("id")) {
				_, id := ParseGID(globalID)
				if i, owned := v.shop.unheld.index(id); owned {
					v.unheldProduct(i)
				}
			}
			return lookUp(v, parent, a)
		})
	}
	return replaced
}

func everyUnheld(node func(parent any, p *Product) any) executor.Resolver {
	return with(func(v *view, parent any, a args) any {
		return unlessSearched(a, &executor.Connection{
			Len: v.shop.unheld.count,
			At:  func(i int) any { return node(parent, v.unheldProduct(i)) },
		})
	})
}

// unlessSearched refuses what could only be answered by making every product.
func unlessSearched(a args, answer any) any {
	if a.String("query") != "" || !slices.Contains([]string{"", "ID", "COLLECTION_DEFAULT"}, a.String("sortKey")) {
		return executor.Errorf("NOT_SIMULATED", "The simulator cannot search or sort products that it does not hold.")
	}
	return answer
}
