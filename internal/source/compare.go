package source

import "context"

// Comparer is a Puller that can set the mirror beside its upstream, for `udl check --compare`.
type Comparer interface {
	Puller

	// Compare asks the upstream about a random sample of that many products. It writes nothing.
	Compare(ctx context.Context, served Served, sample int) ([]Pair, error)
}

// Served reads what is stored for a source, and what the catalogue made of its imports.
type Served interface {
	Mirror
	// CatalogProducts returns, by id, the documents in a store view that have one of the SKUs or ids.
	CatalogProducts(ctx context.Context, storeView string, skus, ids []string) (map[string][]byte, error)
}

// Pair is one thing as each side has it, in values that give the same JSON when they agree. Nil means absent.
type Pair struct {
	Subject          string
	Mirror, Upstream any
}
