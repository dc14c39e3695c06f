package catalog

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/udl-go/udl/internal/model/shopdoc"
	"github.com/udl-go/udl/internal/table"
)

var (
	wholeNumber   = regexp.MustCompile(`^-?(0|[1-9]\d*)$`)
	decimalNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?$`)
)

// metafieldValue spells an attribute's value as Shopify does. It keeps the type that the shop's metafield has
// if the value suits it, since storefronts parse by type, and otherwise gives the value's own.
func metafieldValue(shopType string, value json.RawMessage) (metafieldType, text string) {
	// The value has been decoded before.
	items, _ := scalarTexts(value)
	itemType, shopHasList := strings.CutPrefix(shopType, "list.")
	isList := value[0] == '['
	if shopHasList && !isList {
		// A sheet's cell is text, with bars between the items of a list.
		items, isList = strings.Split(items[0], "|"), true
		for i := range items {
			items[i] = strings.TrimSpace(items[i])
		}
	}
	if spelt, readable := respell(itemType, items); readable {
		items = spelt
	}
	suitsAll := func(candidate string) bool {
		return !slices.ContainsFunc(items, func(item string) bool { return !suits(candidate, item) })
	}
	if !suitsAll(itemType) || (shopType == "" && len(items) == 0) {
		candidates := []string{"single_line_text_field", "multi_line_text_field"}
		if !strings.Contains(string(value), `"`) && len(items) > 0 {
			candidates = append([]string{"boolean", "number_integer", "number_decimal"}, candidates...)
		}
		itemType = candidates[slices.IndexFunc(candidates, suitsAll)]
	}
	switch {
	case !isList:
		return itemType, items[0]
	case isJSON(itemType) || itemType == "number_integer":
		return "list." + itemType, "[" + strings.Join(items, ",") + "]"
	default:
		return "list." + itemType, string(shopdoc.Encode(items))
	}
}

// respell reads a number or a yes as a sheet's cell may have it, such as 12,5, for a metafield of that type.
func respell(metafieldType string, items []string) (spelt []string, readable bool) {
	spelt = make([]string, 0, len(items))
	for _, item := range items {
		number, numberErr := table.Decimal(item, "")
		flag, flagErr := table.Flag(item)
		switch {
		case suits(metafieldType, item):
			spelt = append(spelt, item)
		case metafieldType == "boolean" && flagErr == nil:
			spelt = append(spelt, strconv.FormatBool(flag))
		case strings.HasPrefix(metafieldType, "number_") && numberErr == nil && suits(metafieldType, number.String()):
			spelt = append(spelt, number.String())
		default:
			return nil, false
		}
	}
	return spelt, true
}

func suits(metafieldType, text string) bool {
	switch metafieldType {
	case "multi_line_text_field":
		return true
	case "single_line_text_field", "url", "color", "date", "date_time", "id":
		return !strings.Contains(text, "\n")
	case "boolean":
		return text == "true" || text == "false"
	case "number_integer":
		return wholeNumber.MatchString(text)
	case "number_decimal":
		return decimalNumber.MatchString(text)
	default:
		return isJSON(metafieldType) && json.Valid([]byte(text)) && (metafieldType == "json" || strings.HasPrefix(text, "{"))
	}
}

func isJSON(metafieldType string) bool {
	return slices.Contains([]string{"json", "rich_text_field", "money", "rating", "dimension", "volume", "weight", "link"}, metafieldType)
}
