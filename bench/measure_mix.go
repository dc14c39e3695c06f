package main

import (
	"context"
	"fmt"
	"math/rand/v2"
)

// storefrontMix is seven product pages, two listings and one search in ten. A few products, collections and words get
// most of the requests, as in a real shop: the nth most popular is asked for about 1/n as often as the first.
func (m *mirror) storefrontMix() (work, error) {
	const requests, skew = 50_000, 1.05
	random := rand.New(rand.NewPCG(1, 2))
	popular := func(count int) func() int {
		order, zipf := random.Perm(count), rand.NewZipf(random, skew, 1, uint64(count-1))
		return func() int { return order[zipf.Uint64()] }
	}
	product, collection, sample := popular(len(m.productHandles)), popular(len(m.collectionHandles)), popular(len(m.samples))
	mix, page := work{name: "A storefront's mix"}, m.productPage().query
	for i := range requests {
		query, variables := page, object{"handle": m.productHandles[product()]}
		switch i % 10 {
		case 0, 1:
			query, variables = searchQuery, object{"collection": m.collectionHandles[collection()]}
		case 2:
			query, variables = searchQuery, object{"text": m.samples[sample()].Title}
		}
		body, err := requestBody(query, variables)
		if err != nil {
			return mix, err
		}
		mix.bodies = append(mix.bodies, body)
	}
	return mix, nil
}

func (r *rig) measureMix(ctx context.Context) (section, error) {
	m, err := r.smallMirror(ctx)
	if err != nil {
		return section{}, err
	}
	mix, err := m.storefrontMix()
	if err != nil {
		return section{}, fmt.Errorf("make the requests: %w", err)
	}
	return r.whileChanging(ctx, m, mix)
}
