package config

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/goccy/go-yaml/ast"
)

// decoder fills the configuration from YAML's syntax tree. It reads each scalar as the
// text that was typed, so a token such as 0123 or 1e5 is never mistaken for a number.
// A key with no value keeps its default.
type decoder struct {
	*problems
	variables *variables
	anchors   map[string]ast.Node
}

func newDecoder(env Env) *decoder {
	return &decoder{
		problems:  &problems{lines: map[string]int{}, given: map[string]bool{}},
		variables: &variables{env: env},
		anchors:   map[string]ast.Node{},
	}
}

func (d *decoder) decode(node ast.Node, target reflect.Value, path string) {
	node = d.resolve(node, path)
	if isScalar(node) && d.text(node, path) == "" {
		return
	}
	d.given[path] = true

	switch typed := target.Addr().Interface().(type) {
	case *Sources:
		d.decodeSources(node, typed, path)
		return
	case *Trigger:
		*typed = DefaultTrigger()
	case *StoreViewMap:
		if node.Type() != ast.MappingType {
			d.decodeViewList(node, typed, path)
			return
		}
	}

	switch target.Kind() {
	case reflect.Struct:
		d.decodeStruct(node, target, path)
	case reflect.Map:
		d.decodeMap(node, target, path)
	case reflect.Slice:
		d.decodeList(node, target, path)
	default:
		if !isScalar(node) {
			d.add(path, "must be a single value")
		} else if err := setScalar(target, d.text(node, path)); err != nil {
			d.add(path, "%s", err)
		}
	}
}

func (d *decoder) decodeStruct(node ast.Node, target reflect.Value, path string) {
	fields := map[string][]int{}
	for _, field := range reflect.VisibleFields(target.Type()) {
		if key := field.Tag.Get("yaml"); key != "" {
			fields[key] = field.Index
		}
	}
	for _, entry := range d.entries(node, path) {
		index, known := fields[entry.key]
		if !known {
			d.add(entry.path, "unknown key; the keys here are %s", keyList(fields))
			continue
		}
		d.decode(entry.value, target.FieldByIndex(index), entry.path)
	}
}

func (d *decoder) decodeMap(node ast.Node, target reflect.Value, path string) {
	target.Set(reflect.MakeMap(target.Type()))
	for _, entry := range d.entries(node, path) {
		value := reflect.New(target.Type().Elem()).Elem()
		d.decode(entry.value, value, entry.path)
		target.SetMapIndex(reflect.ValueOf(entry.key), value)
	}
}

// decodeList takes a lone value as a list of one, and leaves out empty items.
func (d *decoder) decodeList(node ast.Node, target reflect.Value, path string) {
	items := []ast.Node{node}
	if sequence, ok := node.(*ast.SequenceNode); ok {
		items = sequence.Values
	}
	target.SetZero()
	for _, item := range items {
		itemPath := fmt.Sprintf("%s[%d]", path, target.Len())
		d.lines[itemPath] = item.GetToken().Position.Line
		value := reflect.New(target.Type().Elem()).Elem()
		d.decode(item, value, itemPath)
		if !value.IsZero() {
			target.Set(reflect.Append(target, value))
		}
	}
}

func (d *decoder) decodeViewList(node ast.Node, views *StoreViewMap, path string) {
	var codes []string
	d.decodeList(node, reflect.ValueOf(&codes).Elem(), path)
	*views = StoreViewMap{}
	for _, code := range codes {
		(*views)[code] = code
	}
}

func (d *decoder) decodeSources(node ast.Node, sources *Sources, path string) {
	types := sourceTypes()
	for _, named := range d.entries(node, path) {
		settings := d.resolve(named.value, named.path)
		var typeName string
		for _, entry := range d.entries(settings, named.path) {
			if entry.key == "type" {
				d.decode(entry.value, reflect.ValueOf(&typeName).Elem(), entry.path)
			}
		}
		defaults, known := types[strings.ToLower(typeName)]
		if !known {
			d.add(named.path+".type", "must be one of %s", keyList(types))
			continue
		}
		source := defaults(named.key)
		d.decodeStruct(settings, reflect.ValueOf(source).Elem(), named.path)
		source.Base().Type = strings.ToLower(typeName)
		*sources = append(*sources, source)
	}
}

func setScalar(target reflect.Value, text string) error {
	var err error
	switch typed := target.Addr().Interface().(type) {
	case *Size:
		*typed, err = parseSize(text)
		return err
	case *time.Duration:
		*typed, err = ParseDuration(text)
		return err
	case *int:
		if *typed, err = strconv.Atoi(strings.ReplaceAll(text, "_", "")); err != nil {
			return errors.New("must be a whole number")
		}
	case *bool:
		if *typed, err = strconv.ParseBool(text); err != nil {
			return errors.New("must be true or false")
		}
	default:
		target.SetString(text)
	}
	return nil
}

func keyList[V any](m map[string]V) string {
	return strings.Join(slices.Sorted(maps.Keys(m)), ", ")
}
