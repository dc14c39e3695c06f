package graph_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/udl-go/udl/internal/model/shopdoc"
)

var benchProducts = flag.Int("products", 10_000, "the size of the benchmarks' catalogue")

const (
	benchCollections = 200
	benchWords       = 20_000

	productPageQuery = `query($handle: String) { shopifyProduct(handle: $handle) {
		id handle title descriptionHtml vendor tags images { url altText width height }
		variants { id title sku availableForSale price { amount currencyCode } selectedOptions { name value } }
		collections { handle title } } }`
	collectionQuery = `query($handle: String) { shopifyCollection(handle: $handle) { title products {
		handle title featuredImage { url } priceRange { minVariantPrice { amount currencyCode } } } } }`
	allTitlesQuery = `{ allShopifyProducts { handle title } }`
	searchQuery    = `query($text: String, $collection: String, $filter: ShopifyProductFilter, $sort: [ShopifyProductSort!]) {
		searchShopifyProducts(text: $text, collection: $collection, filter: $filter, sort: $sort) {
			totalCount nodes { handle title } facets { name values { value count } } } }`
)

// benchWord spells a number in syllables. Low numbers are the common words.
func benchWord(n int) string {
	const consonants, vowels = "bcdfghjklmnprstvwz", "aeiou"
	var word []byte
	for n = n*7919%729_000 + 729_000; n > 1; n /= 90 {
		word = append(word, consonants[n%18], vowels[n/18%5])
	}
	return string(word)
}

// saveBenchCatalogue gives each product 5 variants, 4 images, 1.5 KB of description and 3 collections.
func (in *instance) saveBenchCatalogue(products int) {
	random := rand.New(rand.NewPCG(1, 2))
	zipf := rand.NewZipf(random, 1.1, 2, benchWords)
	members := make([][]int, benchCollections)
	s := newShop("shop")
	for n := range products {
		var description strings.Builder
		for description.Len() < 1500 {
			description.WriteString(benchWord(int(zipf.Uint64())) + []string{" ", " ", " ", " ", " ", " ", " ", ", ", ". "}[random.IntN(9)])
		}
		p := shopdoc.Product{
			Handle: fmt.Sprint("product-", n), Title: benchWord(100+random.IntN(40)) + " " + benchWord(200+random.IntN(2000)),
			Description: description.String(), DescriptionHTML: "<p>" + description.String() + "</p>",
			Vendor: fmt.Sprint("Vendor ", random.IntN(50)), ProductType: fmt.Sprint("Type ", random.IntN(30)),
			Tags: []string{fmt.Sprint("a", random.IntN(10)), fmt.Sprint("b", random.IntN(50)), fmt.Sprint("c", random.IntN(200))},
		}
		for i := range 4 {
			url := fmt.Sprintf("https://cdn.example/files/product-%d-%d.jpg", n, i)
			p.Images = append(p.Images, shopdoc.Image{URL: url, AltText: &p.Title, Width: new(int32(800)), Height: new(int32(800))})
		}
		p.FeaturedImage = &p.Images[0]
		var variants []shopdoc.Variant
		price, colour := fmt.Sprintf("%d.90", 5+random.IntN(200)), fmt.Sprint("Colour ", random.IntN(12))
		for _, size := range []string{"XS", "S", "M", "L", "XL"} {
			variants = append(variants, variant(fmt.Sprintf("SKU-%d-%s", n, size), price, random.IntN(3) > 0, "Size", size, "Color", colour))
		}
		s.product(n, p, variants...)
		for _, step := range []int{0, 67, 133} {
			members[(n+step)%benchCollections] = append(members[(n+step)%benchCollections], n)
		}
		if n%5000 == 4999 {
			in.save(s)
			s.rows = nil
		}
	}
	for n, products := range members {
		s.collection(n, shopdoc.Collection{Handle: fmt.Sprint("collection-", n), Title: benchWord(n)}, products...)
	}
	in.save(s).exec("VACUUM ANALYZE")
}

// post calls the handler without a socket, so that a profile shows the server alone.
func (in *instance) post(query, variables string) {
	body := fmt.Sprintf(`{"query":%q,"variables":%s}`, query, variables)
	request := httptest.NewRequest(http.MethodPost, "/graphql", strings.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	response := httptest.NewRecorder()
	in.service.ServeHTTP(response, request)
	if response.Header().Get("Etag") == "" {
		in.t.Errorf("%s failed: %.300s", variables, response.Body)
	}
}

// askEach asks for every number below count once, in random order, from 16 clients.
func askEach(count int, ask func(n int)) {
	const clients = 16
	var running sync.WaitGroup
	for share := range slices.Chunk(rand.Perm(count), count/clients+1) {
		running.Go(func() {
			for _, n := range share {
				ask(n)
			}
		})
	}
	running.Wait()
}

func BenchmarkReads(b *testing.B) {
	loaded := start(b)
	loaded.saveBenchCatalogue(*benchProducts)
	reads := []struct {
		name, query, prefix string
		handles             int
	}{
		{"product", productPageQuery, "product", *benchProducts},
		{"collection", collectionQuery, "collection", benchCollections},
		{"titles", allTitlesQuery, "", 1},
	}
	for _, read := range reads {
		for _, responsesMB := range []int{0, 64} {
			var in *instance
			ask := func(n int) { in.post(read.query, fmt.Sprintf(`{"handle":"%s-%d"}`, read.prefix, n)) }
			b.Run(fmt.Sprintf("%s/responses_mb=%d", read.name, responsesMB), func(run *testing.B) {
				if in == nil {
					in = startOn(b, loaded.db, withCaches(512, responsesMB))
					askEach(read.handles, ask)
				}
				run.ReportAllocs()
				run.SetParallelism(8)
				run.ResetTimer()
				run.RunParallel(func(pb *testing.PB) {
					for pb.Next() {
						ask(rand.IntN(read.handles))
					}
				})
			})
		}
	}
	b.Run("build", func(b *testing.B) {
		for b.Loop() {
			in := startOn(b, loaded.db)
			askEach(*benchProducts, func(n int) { in.post(productPageQuery, fmt.Sprintf(`{"handle":"product-%d"}`, n)) })
		}
		b.ReportMetric(float64(b.N**benchProducts)/b.Elapsed().Seconds(), "pages/s")
	})
}

type benchSearch struct {
	name      string
	variables func() string
}

func benchSearches() []benchSearch {
	const selected = `"filter":{"vendor":{"in":["Vendor 1","Vendor 2"]},"options":[{"name":"Color","value":{"eq":"Colour 3"}}]}`
	const sizeInStock = `{"availableForSale":{"eq":true},"options":[{"name":"Size","value":{"eq":"M"}}]}`
	return []benchSearch{
		{"rare_word", func() string { return fmt.Sprintf(`{"text":%q}`, benchWord(2000+rand.IntN(5000))) }},
		{"title_word", func() string { return fmt.Sprintf(`{"text":%q}`, benchWord(100+rand.IntN(40))) }},
		{"word_in_all", func() string { return fmt.Sprintf(`{"text":%q}`, benchWord(rand.IntN(3))) }},
		{"two_words_filtered", func() string {
			return fmt.Sprintf(`{"text":"%s %s",%s}`, benchWord(100+rand.IntN(40)), benchWord(200+rand.IntN(2000)), selected)
		}},
		{"typo", func() string { return fmt.Sprintf(`{"text":"x%s"}`, benchWord(200+rand.IntN(2000))) }},
		{"collection_filtered", func() string {
			return fmt.Sprintf(`{"collection":"collection-%d",%s}`, rand.IntN(benchCollections), selected)
		}},
		{"five_words_partial", func() string {
			return fmt.Sprintf(`{"text":"%s %s %s %s unheard"}`, benchWord(100+rand.IntN(40)), benchWord(200+rand.IntN(2000)), benchWord(200+rand.IntN(2000)), benchWord(40+rand.IntN(40)))
		}},
		{"collection_size_in_stock", func() string {
			return fmt.Sprintf(`{"collection":"collection-%d","filter":%s}`, rand.IntN(benchCollections), sizeInStock)
		}},
		{"everything_in_stock", func() string { return `{"filter":{"availableForSale":{"eq":true}}}` }},
		{"everything_size_in_stock", func() string { return `{"filter":` + sizeInStock + `}` }},
		{"everything", func() string { return `{}` }},
		{"everything_filtered", func() string { return `{"sort":[{"field":"PRICE"}],` + selected + `}` }},
	}
}

// BenchmarkSearch runs with both caches off, and selects a page, the total and every facet.
func BenchmarkSearch(b *testing.B) {
	in := start(b, withCaches(0, 0))
	in.saveBenchCatalogue(*benchProducts)
	for _, search := range benchSearches() {
		b.Run(search.name, func(b *testing.B) {
			var times []time.Duration
			for b.Loop() {
				began := time.Now()
				in.post(searchQuery, search.variables())
				times = append(times, time.Since(began))
			}
			slices.Sort(times)
			b.ReportMetric(times[len(times)*95/100].Seconds()*1000, "p95-ms")
		})
	}
}
