package query

import (
	"slices"
	"strings"
)

// orderFacet begins the name of a facet whose values are the orders that products list another facet's values in.
const orderFacet = "_order:"

// inMerchantOrder puts each value after those that products list just before it, so that S, M and M, L give S, M, L.
// Where products disagree on two values, the majority decides. Otherwise the values keep their order.
func inMerchantOrder(values, orders []FacetValue) []FacetValue {
	if len(orders) == 0 {
		return values
	}
	slices.SortFunc(orders, ByCount)
	votes, earlier := make(map[[2]string]int32), make(map[string][]string)
	for _, order := range orders {
		listed := strings.Split(order.Value, "\n")
		for i, value := range listed[1:] {
			pair := [2]string{listed[i], value}
			if votes[pair] == 0 {
				earlier[value] = append(earlier[value], listed[i])
			}
			votes[pair] += order.Count
		}
	}

	places := make(map[string]int)
	placed := 0
	var place func(value string)
	place = func(value string) {
		if _, visited := places[value]; visited {
			return
		}
		places[value] = 0
		for _, before := range earlier[value] {
			if votes[[2]string{before, value}] >= votes[[2]string{value, before}] {
				place(before)
			}
		}
		places[value], placed = placed, placed+1
	}
	for _, value := range values {
		place(value.Value)
	}
	slices.SortFunc(values, func(a, b FacetValue) int { return places[a.Value] - places[b.Value] })
	return values
}
