package executor

import (
	"math"
	"strings"
)

const (
	mutationCost   = 10
	rootCountCost  = 10
	connectionCost = 2
)

// Cost is the most that the operation can cost: Shopify's requestedQueryCost.
func (p *Plan) Cost() int {
	total := 0
	for _, root := range p.roots {
		total += p.rootCost(root, root.requestedCost())
	}
	return total
}

func (p *Plan) rootCost(root *field, ordinary int) int {
	switch {
	case p.Mutation:
		return mutationCost
	case strings.HasSuffix(root.name, "Count"):
		return rootCountCost
	}
	return ordinary
}

func (f *field) requestedCost() int {
	if f.leaf {
		return 0
	}
	dearest := 0
	for _, selection := range f.selections() {
		sum := 0
		for _, child := range selection {
			sum += child.requestedCost()
		}
		dearest = max(dearest, sum)
	}
	switch {
	case f.connection:
		first, _ := f.args.Int("first")
		last, _ := f.args.Int("last")
		return pageCost(dearest, max(first, last))
	case f.chargedPerItem():
		return len(f.args.List("ids")) * (f.ownCost() + dearest)
	}
	return f.ownCost() + dearest
}

func (f *field) ownCost() int {
	if f.connection || f.name == "edges" || f.name == "pageInfo" {
		return 0
	}
	return 1
}

// chargedPerItem picks out nodes(ids:). Shopify does not publish its price, so
// it gets the dearest one that is plausible: each id as a look-up of its own.
func (f *field) chargedPerItem() bool {
	return f.args["ids"] != nil
}

func pageCost(nodeCost, size int) int {
	return connectionCost + nodeCost*int(2*math.Log(float64(max(2, size))))
}
