package config

import (
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/model"
)

// misspellsBuiltInType finds the names that would leave a target waiting for ever. Any other may be pushed one day.
func misspellsBuiltInType(name string) bool {
	known := model.ContentTypes()
	inOtherCase := slices.ContainsFunc(known, func(builtIn string) bool { return strings.EqualFold(builtIn, name) })
	return !slices.Contains(known, name) && (inOtherCase || model.HasVendorPrefix(name))
}
