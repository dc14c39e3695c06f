package graph

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/contentdoc"
	"github.com/udl-go/udl/internal/read/packed"
	"github.com/udl-go/udl/internal/read/project"
)

type fieldArgs struct{ Field string }

// contentFields has what ContentfulEntry and PushedNode share.
func contentFields() resolverTable {
	table := resolverTable{
		pushedNodeType + ".nodeId":   derived(func(o project.Object) string { return o.Node.Origin().Key }),
		pushedNodeType + ".nodeType": derived(func(o project.Object) string { return o.Node.Origin().Type }),
	}
	for _, nodeType := range []string{model.ContentfulEntry, pushedNodeType} {
		for name, convert := range map[string]func(packed.JSON) packed.JSON{
			"value": asAny, "string": asString, "int": asInt, "float": packed.JSON.Float, "boolean": asBoolean,
		} {
			table[nodeType+"."+name] = computed(func(_ *request, o project.Object, args fieldArgs) (any, error) {
				return convert(fieldAt(o, args.Field)), nil
			})
		}
		table[nodeType+".reference"] = computed(func(r *request, o project.Object, args fieldArgs) (any, error) {
			return r.targets(o.Node, fieldAt(o, args.Field), func(value any, visit func(map[string]any)) {
				if object, ok := value.(map[string]any); ok {
					visit(object)
				}
			})
		})
		table[nodeType+".references"] = computed(func(r *request, o project.Object, args fieldArgs) (any, error) {
			return r.targets(o.Node, fieldAt(o, args.Field), contentdoc.Walk)
		})
	}
	return table
}

// fieldAt finds a free-form field by its name, or else by a dotted path.
func fieldAt(content project.Object, field string) packed.JSON {
	data := content.JSON("data")
	if value := data.Member(field); value != "" || !strings.Contains(field, ".") {
		return value
	}
	return descend(data, strings.Split(field, "."))
}

// descend takes a number as a position in a list. Any other name is looked for in each item, and gives a list.
func descend(value packed.JSON, path []string) packed.JSON {
	if len(path) == 0 || value == "" {
		return value
	}
	if !value.IsList() {
		return descend(value.Member(path[0]), path[1:])
	}
	items := slices.Collect(value.Items())
	if position, err := strconv.Atoi(path[0]); err == nil {
		if position < 0 || position >= len(items) {
			return ""
		}
		return descend(items[position], path[1:])
	}
	var found []string
	for _, item := range items {
		if below := descend(item, path); below.IsList() && below != "[]" {
			found = append(found, string(below[1:len(below)-1]))
		} else if below != "" && below != "[]" {
			found = append(found, string(below))
		}
	}
	if found == nil {
		return ""
	}
	return packed.JSON("[" + strings.Join(found, ",") + "]")
}

func asAny(value packed.JSON) packed.JSON { return value }

func asString(value packed.JSON) packed.JSON {
	if !value.IsString() {
		return ""
	}
	return value
}

func asBoolean(value packed.JSON) packed.JSON {
	if !value.IsBoolean() {
		return ""
	}
	return value
}

// asInt takes 4.0 too, which is how some languages write a whole number.
func asInt(value packed.JSON) packed.JSON {
	number, err := strconv.ParseFloat(string(value), 64)
	if err != nil || number != math.Trunc(number) || number < math.MinInt32 || number > math.MaxInt32 {
		return ""
	}
	return packed.JSON(strconv.Itoa(int(number)))
}
