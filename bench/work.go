package main

import (
	"encoding/json"
	"strings"
)

// work is one read, asked with each of its handles.
type work struct {
	name string
	// query is for UDL and the in-memory peer. relational asks PostGraphile
	// for the same values in the same order, in the shape that costs it least.
	query, relational string
	handles           []string
	// bodies replaces the rest in a mix of requests for UDL alone.
	bodies [][]byte
	// pin is the name to send as X-UDL-Pin, if any.
	pin string
}

func (m *mirror) productPage() work {
	return work{
		name: "Product page", handles: m.productHandles,
		query: `query Product($handle: String!) {
			shopifyProduct(handle: $handle) {
				handle title descriptionHtml vendor productType tags
				images { url altText width height }
				variants { title sku availableForSale price { amount currencyCode } }
				collections { handle title }
			}
		}`,
		relational: `query Product($handle: String!) {
			productByHandle(handle: $handle) {
				handle title descriptionHtml vendor productType tags
				images: imagesByProductIdList { url altText width height }
				variants: variantsByProductIdList { title sku availableForSale amount: price currencyCode }
				collections: membershipsByProductIdList { collection: collectionByCollectionId { handle title } }
			}
		}`,
	}
}

func (m *mirror) collectionPage() work {
	return work{
		name: "Collection with its products", handles: m.collectionHandles,
		query: `query Collection($handle: String!) {
			shopifyCollection(handle: $handle) {
				handle title descriptionHtml
				products {
					handle title availableForSale
					featuredImage { url altText }
					priceRange { minVariantPrice { amount currencyCode } }
				}
			}
		}`,
		relational: `query Collection($handle: String!) {
			collectionByHandle(handle: $handle) {
				handle title descriptionHtml
				products: membershipsByCollectionIdList {
					product: productByProductId {
						handle title availableForSale
						url: imageUrl altText: imageAltText
						amount: minPrice currencyCode
					}
				}
			}
		}`,
	}
}

func allProducts() work {
	return work{
		name: "All products, handle and title", handles: []string{""},
		query:      `{ allShopifyProducts { handle title } }`,
		relational: `{ allProductsList { handle title } }`,
	}
}

// body returns the request for one handle.
func (w work) body(s *server, handle string) ([]byte, error) {
	query, variables := w.query, map[string]any{}
	if s.relational {
		query = w.relational
	}
	if handle != "" {
		variables["handle"] = handle
	}
	return requestBody(query, variables)
}

func requestBody(query string, variables map[string]any) ([]byte, error) {
	return json.Marshal(map[string]any{"query": strings.Join(strings.Fields(query), " "), "variables": variables})
}
