package catalog_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/catalog/message"
)

const benchmarkCategories = 200

// benchmarkProducts returns JSON Lines of about 1 KB a product.
func benchmarkProducts(count int) []byte {
	var body bytes.Buffer
	description := strings.Repeat("A sturdy thing for every day, made to last and easy to clean. ", 8)
	for i := range count {
		fmt.Fprintf(&body, `{"id":%d,"modifiedAt":%q,"sku":"SKU-%[1]d","name":"Product %[1]d","urlKey":"product-%[1]d","description":%[3]q,`+
			`"price":{"regular":"%[4]d.90","final":"%[4]d.00","currency":"EUR"},"stock":{"inStock":true,"quantity":%[4]d},`+
			`"images":[{"url":"https://cdn.example.com/%[1]d/front.jpg","label":"Front"},{"url":"https://cdn.example.com/%[1]d/back.jpg"}],`+
			`"attributes":{"color":"c%[5]d","size":"s%[6]d","material":"steel"},"categoryIds":[%[7]d,%[8]d]}`+"\n",
			i, at(0), description, 5+i%90, i%12, i%5, i%benchmarkCategories, i/7%benchmarkCategories)
	}
	return body.Bytes()
}

func newBenchmarkShop(b *testing.B) *shop {
	s := newShop(b, lowPIM)
	categories := make([]string, benchmarkCategories)
	for i := range categories {
		categories[i] = fmt.Sprintf(`"id":%d,"urlPath":"category-%[1]d"`, i)
	}
	s.send("pim", message.Categories, categories...)
	s.send("pim", message.Attributes, `"id":"color","filterable":true`, `"id":"size","filterable":true`)
	return s
}

// BenchmarkImport is meant for -benchtime 1x: each round of "new" needs a database of its own.
func BenchmarkImport(b *testing.B) {
	for _, count := range []int{10_000, 100_000} {
		for _, name := range []string{"new", "duplicates"} {
			b.Run(fmt.Sprintf("%s/%d", name, count), func(b *testing.B) {
				body := benchmarkProducts(count)
				load := func(s *shop) int {
					result, err := s.Import(b.Context(), "pim", message.Products, bytes.NewReader(body))
					require.NoError(b, err)
					require.Equal(b, count, result.Applied+result.Ignored)
					return result.Applied
				}
				for b.Loop() {
					b.StopTimer()
					s, want := newBenchmarkShop(b), count
					if name == "duplicates" {
						want -= load(s)
					}
					b.StartTimer()
					require.Equal(b, want, load(s))
				}
				b.ReportMetric(float64(count*b.N)/b.Elapsed().Seconds(), "messages/s")
			})
		}
	}
}
