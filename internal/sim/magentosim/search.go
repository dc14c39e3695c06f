package magentosim

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

const sqlTime = "2006-01-02 15:04:05"

// columns gives the values by which an entity can be filtered and sorted.
type columns[T any] map[string]func(T) string

// search applies searchCriteria to rows, returning one page and the number that matched.
func search[T any](s *Shop, c call, rows []T, fields columns[T]) (page []T, total int, refused *refusal) {
	if !strings.Contains(c.URL.RawQuery, "searchCriteria") {
		return nil, 0, &refusal{http.StatusBadRequest, `"%fieldName" is required.`, object{"fieldName": "searchCriteria"}}
	}
	query := url.Values{}
	camelCase := strings.NewReplacer("filter_groups", "filterGroups", "condition_type", "conditionType",
		"sort_orders", "sortOrders", "page_size", "pageSize", "current_page", "currentPage")
	for name, values := range c.URL.Query() {
		query[strings.TrimPrefix(camelCase.Replace(name), "searchCriteria")] = values
	}

	for group := 0; query.Has(filterKey(group, 0, "field")); group++ {
		if rows, refused = filterGroup(rows, fields, query, group); refused != nil {
			return nil, 0, refused
		}
	}
	if rows, refused = sortRows(rows, fields, query); refused != nil {
		return nil, 0, refused
	}
	page, refused = paginate(s.settings, rows, number(query.Get("[pageSize]")), number(query.Get("[currentPage]")))
	return page, len(rows), refused
}

func filterKey(group, filter int, part string) string {
	return fmt.Sprintf("[filterGroups][%d][filters][%d][%s]", group, filter, part)
}

func unknownField(name string) *refusal {
	return &refusal{http.StatusBadRequest, `The "%name" attribute name is invalid.`, object{"name": name}}
}

// filterGroup keeps the rows that pass any filter of the group.
func filterGroup[T any](rows []T, fields columns[T], query url.Values, group int) ([]T, *refusal) {
	var tests []func(T) bool
	for filter := 0; query.Has(filterKey(group, filter, "field")); filter++ {
		name := query.Get(filterKey(group, filter, "field"))
		column, ok := fields[name]
		passes := condition(query.Get(filterKey(group, filter, "conditionType")), query.Get(filterKey(group, filter, "value")))
		if !ok || passes == nil {
			return nil, unknownField(name)
		}
		tests = append(tests, func(row T) bool { return passes(column(row)) })
	}
	return slices.DeleteFunc(slices.Clone(rows), func(row T) bool {
		return !slices.ContainsFunc(tests, func(passes func(T) bool) bool { return passes(row) })
	}), nil
}

func condition(kind, operand string) func(string) bool {
	if kind == "in" {
		members := map[string]bool{}
		for member := range strings.SplitSeq(strings.ToLower(operand), ",") {
			members[member] = true
		}
		return func(value string) bool { return members[strings.ToLower(value)] }
	}
	orders, ok := map[string][]int{
		"": {0}, "eq": {0}, "neq": {-1, 1}, "gt": {1}, "gteq": {0, 1}, "lt": {-1}, "lteq": {-1, 0},
	}[kind]
	if !ok {
		return nil
	}
	return func(value string) bool { return slices.Contains(orders, compareValues(value, operand)) }
}

func compareValues(a, b string) int {
	x, errA := strconv.ParseInt(a, 10, 64)
	y, errB := strconv.ParseInt(b, 10, 64)
	if errA == nil && errB == nil {
		return cmp.Compare(x, y)
	}
	return cmp.Compare(strings.ToLower(a), strings.ToLower(b))
}

// sortRows reverses rows when no order is asked for, since none is promised then.
func sortRows[T any](rows []T, fields columns[T], query url.Values) ([]T, *refusal) {
	rows = slices.Clone(rows)
	name := query.Get("[sortOrders][0][field]")
	if name != "" {
		column, ok := fields[name]
		if !ok {
			return nil, unknownField(name)
		}
		slices.SortStableFunc(rows, func(a, b T) int { return compareValues(column(a), column(b)) })
	}
	if !strings.EqualFold(query.Get("[sortOrders][0][direction]"), "ASC") {
		slices.Reverse(rows)
	}
	return rows, nil
}

func paginate[T any](settings Settings, rows []T, size, page int) ([]T, *refusal) {
	const limitedDefault = 20
	switch limit := settings.MaxPageSize; {
	case limit > 0 && size > limit:
		return nil, &refusal{http.StatusBadRequest, "Maximum SearchCriteria pageSize is %max", object{"max": limit}}
	case limit > 0 && size <= 0:
		size = min(limit, limitedDefault)
	case size <= 0:
		return rows, nil
	}
	start := (max(page, 1) - 1) * size
	if start >= len(rows) {
		if !settings.RepeatLastPage || len(rows) == 0 {
			return []T{}, nil
		}
		start = (len(rows) - 1) / size * size
	}
	return rows[start:min(start+size, len(rows))], nil
}

// number reads an integer as PHP's cast does, so nonsense is zero.
func number(text string) int {
	value, err := strconv.Atoi(text)
	if err != nil {
		return 0
	}
	return value
}

func searchResult(items []object, total int) object {
	return object{"items": items, "search_criteria": object{"filter_groups": []any{}}, "total_count": total}
}
