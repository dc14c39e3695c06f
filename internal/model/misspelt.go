package model

import (
	"fmt"
	"slices"
	"strings"
)

// CheckSpelling refuses a name that looks like a built-in type but is none, such as ShopifyProducts, since a reader would
// wait for it for ever. It accepts any other name, because nodes of that type may be pushed later.
func CheckSpelling(nodeType string) error {
	known := ContentTypes()
	inOtherCase := slices.ContainsFunc(known, func(builtIn string) bool { return strings.EqualFold(builtIn, nodeType) })
	if slices.Contains(known, nodeType) || !inOtherCase && !HasVendorPrefix(nodeType) {
		return nil
	}
	return fmt.Errorf("no node has the type %q; the built-in ones are %s", nodeType, strings.Join(known, ", "))
}
