package config

import (
	"regexp"
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/catalog/catalogdoc"
	"github.com/udl-go/udl/internal/contentful/contentdoc"
	"github.com/udl-go/udl/internal/shopify/shopdoc"
)

// No pushed type may begin so.
var reservedTypePattern = regexp.MustCompile(`^(Shopify|Catalog|Contentful)[A-Z]`)

func builtInTypes() []string {
	return []string{
		shopdoc.TypeProduct, shopdoc.TypeVariant, shopdoc.TypeCollection, shopdoc.TypeFile, shopdoc.TypeLocation,
		catalogdoc.ProductType, catalogdoc.CategoryType, catalogdoc.AttributeType,
		contentdoc.TypeEntry, contentdoc.TypeAsset, contentdoc.TypeContentType,
	}
}

// misspellsBuiltInType finds the names that would leave a target waiting for ever. Any other may be pushed one day.
func misspellsBuiltInType(name string) bool {
	known := builtInTypes()
	inOtherCase := slices.ContainsFunc(known, func(builtIn string) bool { return strings.EqualFold(builtIn, name) })
	return !slices.Contains(known, name) && (inOtherCase || reservedTypePattern.MatchString(name))
}
