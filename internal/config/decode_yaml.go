package config

import (
	"slices"
	"strings"

	"github.com/goccy/go-yaml/ast"
)

// entry is one key of a YAML mapping.
type entry struct {
	key   string
	path  string
	value ast.Node
}

// entries lists a mapping's keys with those that it merges in by <<, and notes their lines.
func (d *decoder) entries(node ast.Node, path string) []entry {
	mapping, ok := d.resolve(node, path).(*ast.MappingNode)
	if !ok {
		d.add(path, "must be a block of `key: value` lines")
		return nil
	}
	var own, inherited []entry
	for _, pair := range mapping.Values {
		if pair.Key.IsMergeKey() {
			inherited = append(inherited, d.inherited(pair.Value, mapping, path)...)
			continue
		}
		key := d.text(pair.Key, path)
		keyPath := strings.TrimPrefix(path+"."+key, ".")
		d.lines[keyPath] = pair.Key.GetToken().Position.Line
		own = append(own, entry{key: key, path: keyPath, value: pair.Value})
	}
	for _, inherited := range inherited {
		if !slices.ContainsFunc(own, func(e entry) bool { return e.key == inherited.key }) {
			own = append(own, inherited)
		}
	}
	return own
}

func (d *decoder) inherited(node ast.Node, into *ast.MappingNode, path string) []entry {
	from := d.resolve(node, path)
	// A block that merges itself, or one around it, would never end.
	if slices.Contains(ast.Filter(ast.MappingType, from), ast.Node(into)) {
		d.add(path, "merges a block that contains it")
		return nil
	}
	return d.entries(from, path)
}

// resolve looks through anchors, aliases, tags and block scalars to the value itself.
func (d *decoder) resolve(node ast.Node, path string) ast.Node {
	switch typed := node.(type) {
	case *ast.AnchorNode:
		value := d.resolve(typed.Value, path)
		d.anchors[typed.Name.GetToken().Value] = value
		return value
	case *ast.AliasNode:
		value, ok := d.anchors[typed.Value.GetToken().Value]
		if !ok {
			d.add(path, "a value that starts with * needs quotes, unless it names an earlier &anchor")
			return &ast.NullNode{}
		}
		return value
	case *ast.TagNode:
		if !strings.HasPrefix(typed.Start.Value, "!!") {
			d.add(path, "a value that starts with ! needs quotes")
		}
		return d.resolve(typed.Value, path)
	case *ast.LiteralNode:
		return typed.Value
	case nil:
		return &ast.NullNode{}
	default:
		return node
	}
}

// text returns a scalar as typed, with its variables filled in.
func (d *decoder) text(node ast.Node, path string) string {
	if node.Type() == ast.NullType {
		return ""
	}
	text, err := d.variables.expand(node.GetToken().Value)
	if err != nil {
		d.add(path, "%s", err)
		return ""
	}
	// Secrets that come from files often end in a newline.
	return strings.TrimSpace(text)
}

func isScalar(node ast.Node) bool {
	return node.Type() != ast.MappingType && node.Type() != ast.SequenceType
}
