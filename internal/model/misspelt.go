package model

import (
	"fmt"
	"slices"
	"strings"
)

// CheckSpelling refuses a type's name that would leave a reader waiting for ever. Any other may be pushed one day.
func CheckSpelling(nodeType string) error {
	known := ContentTypes()
	inOtherCase := slices.ContainsFunc(known, func(builtIn string) bool { return strings.EqualFold(builtIn, nodeType) })
	if slices.Contains(known, nodeType) || !inOtherCase && !HasVendorPrefix(nodeType) {
		return nil
	}
	return fmt.Errorf("no node has the type %q; the built-in ones are %s", nodeType, strings.Join(known, ", "))
}
