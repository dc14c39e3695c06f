package feed

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/model"
)

// ErrBadTypes means that a list of node types holds something that no type can be named.
var ErrBadTypes = errors.New(`types must be names of node types, such as ShopifyProduct, or "*"`)

// ParseTypes reads lists of type names, each perhaps separated by commas. None, or "*", gives nil: every type.
func ParseTypes(lists []string) ([]string, error) {
	var types []string
	for name := range strings.SplitSeq(strings.Join(lists, ","), ",") {
		if model.CleanText(name) != name {
			return nil, ErrBadTypes
		}
		name = strings.TrimSpace(name)
		if err := model.CheckSpelling(name); err != nil {
			return nil, fmt.Errorf("%w: %w", ErrBadTypes, err)
		}
		if name != "" {
			types = append(types, name)
		}
	}
	if slices.Contains(types, "*") {
		return nil, nil
	}
	return types, nil
}
