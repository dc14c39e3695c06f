package graph

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/read/cache"
)

// otherTypes is the key of the kind for every stored type that has none of its own.
const otherTypes = "*"

// nodeKinds maps each stored type to its resolver. A nil kind is never served.
func nodeKinds() kinds {
	return kinds{
		model.ShopifyProduct:    sharedWhenPlain[*shopifyProduct](kindOf(model.ShopifyProduct, decodeShopifyProduct, shopifySource)),
		model.ShopifyVariant:    sharedWhenPlain[*shopifyVariant](kindOf(model.ShopifyVariant, decodeShopifyVariant, shopifySource)),
		model.ShopifyCollection: kindOf(model.ShopifyCollection, decodeShopifyCollection, shopifySource),
		model.ShopifyFile:       kindOf(model.ShopifyFile, decodeShopifyFile, shopifySource),
		model.ShopifyLocation:   kindOf(model.ShopifyLocation, decodeShopifyLocation, shopifySource),

		model.ContentfulEntry:       kindOf(model.ContentfulEntry, decodeContentfulEntry, config.TypeContentful),
		model.ContentfulAsset:       kindOf(model.ContentfulAsset, decodeContentfulAsset, config.TypeContentful),
		model.ContentfulContentType: kindOf(model.ContentfulContentType, decodeContentfulContentType, config.TypeContentful),
		otherTypes:                  kindOf(pushedNodeType, decodePushedNode, config.TypePush),
		model.CatalogProduct:        kindOf(model.CatalogProduct, decodeCatalogProduct, catalogFeeders()...),
		model.CatalogCategory:       kindOf(model.CatalogCategory, decodeCatalogCategory, catalogFeeders()...),
		model.CatalogAttribute:      kindOf(model.CatalogAttribute, decodeCatalogAttribute, catalogFeeders()...),
	}
}

type kinds map[string]*kind

// kind is how one type of node is decoded and served.
type kind struct {
	graphType string
	// sourceTypes are the types of source that write such nodes.
	sourceTypes []string
	decode      func(cache.Document) (member, error)
	// clone copies the shared, cached resolver so that one request can own it.
	clone func(member) member
	// methods has the resolver's methods in lower case. It is nil for a kind that is always copied.
	methods map[string]bool
}

// kindOf describes the resolver T of a GraphQL type. decode fills it from a
// document, with its node already set. What it stores is shared between requests.
func kindOf[T any, P interface {
	*T
	member
}](graphType string, decode func(resolver P, data []byte) error, sourceTypes ...string) *kind {
	k := &kind{graphType: graphType, sourceTypes: sourceTypes}
	k.decode = func(document cache.Document) (member, error) {
		resolver := P(new(T))
		id := nodeID(document.ID)
		*resolver.base() = node{ID: id, Internal: &nodeInternal{
			ID: id, Type: document.Type, Owner: document.Source, ContentDigest: document.Digest,
			scope: document.Scope, kind: k,
		}}
		return resolver, decode(resolver, document.Data)
	}
	k.clone = func(shared member) member {
		original, _ := shared.(P)
		own := *original
		return P(&own)
	}
	return k
}

// of returns nil for a type that is not served. Those named Udl… are the server's own.
func (k kinds) of(nodeType string) *kind {
	if found, listed := k[nodeType]; listed || strings.HasPrefix(nodeType, "Udl") {
		return found
	}
	return k[otherTypes]
}

// ofID never returns nil.
func (k kinds) ofID(id string) *kind {
	_, rest, _ := strings.Cut(id, ":")
	nodeType, _, _ := strings.Cut(rest, ":")
	if found := k.of(nodeType); found != nil {
		return found
	}
	return &kind{}
}

// unserved stands in the cache for a node that GraphQL has no type for.
type unserved struct{}

// damaged stands in the cache for a document that does not fit its type.
type damaged struct {
	owner string
	kind  *kind
	err   *clientError
}

func (k kinds) decode(document cache.Document) any {
	kind := k.of(document.Type)
	if kind == nil {
		return unserved{}
	}
	resolver, err := kind.decode(document)
	if err == nil {
		return resolver
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("%s holds the wrong type of JSON value", mismatch.Field)
	}
	return damaged{document.Source, kind, refusal(codeInvalidDocument, "the stored document of node %q is damaged: %s", document.ID, err)}
}

// refIDs returns the ids that references name.
func refIDs(refs []model.Ref) []string {
	ids := make([]string, len(refs))
	for i, ref := range refs {
		ids[i] = ref.ID
	}
	return ids
}
