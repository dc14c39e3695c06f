package project

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"sync"

	"github.com/udl-go/udl/internal/read/cache"
	"github.com/udl-go/udl/internal/read/packed"
)

// result writes what a resolver returned.
func (r *Run) result(s *step, value any) bool {
	switch value := value.(type) {
	case nil:
		return r.null()
	case packed.JSON:
		if value.IsNull() {
			return r.null()
		}
		r.out.write(string(value))
		return true
	case Ref:
		return r.first(s, string(value))
	case Refs:
		return r.references(s, value)
	case Node:
		r.Count(1)
		if b := r.branchFor(s, value); b != nil {
			return r.object(new(value.Fields()), b)
		}
		return r.null()
	case Object:
		return r.object(&value, &s.branches[0])
	case []Object:
		list := r.open()
		for i := 0; i < len(value) && r.failure == nil; i++ {
			if r.whole(&value[i]) {
				r.item(&list, &value[i], &s.branches[0])
			}
		}
		return r.close(list, "[]")
	default:
		return r.goValue(s, reflect.ValueOf(value))
	}
}

func (r *Run) references(s *step, ids Refs) bool {
	if s.definition.Type.Elem == nil {
		return r.first(s, ids...)
	}
	list := r.open()
	for i := 0; i < len(ids) && r.failure == nil; i++ {
		if i%cache.PrefetchSize == 0 {
			r.View.Prefetch(ids[i:min(i+cache.PrefetchSize, len(ids))], s.reach)
		}
		if target, b := r.follow(s, ids[i]); b != nil {
			r.item(&list, &target, b)
		}
	}
	return r.close(list, "[]")
}

// goValue takes a nil pointer for null, and a nil slice for an empty list.
func (r *Run) goValue(s *step, value reflect.Value) bool {
	isList := s.definition.Type.Elem != nil
	switch {
	case value.Kind() == reflect.Pointer && value.IsNil():
		return r.null()
	case value.Kind() == reflect.Slice && value.Len() == 0:
		r.out.write("[]")
		return true
	case len(s.branches) == 0:
		encoded, err := json.Marshal(value.Interface())
		if err != nil {
			r.Fail(fmt.Errorf("encode %s: %w", s.source.Name, err))
		}
		r.out.writeBytes(encoded)
		return true
	case !isList:
		return r.object(&Object{Value: value.Interface()}, &s.branches[0])
	}
	list, items := r.open(), reflect.Indirect(value)
	for i := 0; i < items.Len() && r.failure == nil; i++ {
		r.item(&list, &Object{Value: items.Index(i).Interface()}, &s.branches[0])
	}
	return r.close(list, "[]")
}

type getterKey struct {
	of   reflect.Type
	name string
}

// getters has a func(reflect.Value) reflect.Value for each getterKey, since finding a name takes far longer than reading it.
var getters sync.Map

// reflectField returns the struct field, or calls the method, that has the name in any letter case.
func reflectField(parent any, name string) any {
	value := reflect.ValueOf(parent)
	key := getterKey{value.Type(), name}
	getter, known := getters.Load(key)
	if !known {
		getter = findGetter(key.of, name)
		getters.Store(key, getter)
	}
	get, _ := getter.(func(reflect.Value) reflect.Value)
	return get(value).Interface()
}

func findGetter(of reflect.Type, name string) func(reflect.Value) reflect.Value {
	for method := range of.Methods() {
		if strings.EqualFold(method.Name, name) {
			return func(value reflect.Value) reflect.Value { return method.Func.Call([]reflect.Value{value})[0] }
		}
	}
	if of.Kind() == reflect.Pointer {
		of = of.Elem()
	}
	for _, member := range reflect.VisibleFields(of) {
		if member.IsExported() && strings.EqualFold(member.Name, name) {
			return func(value reflect.Value) reflect.Value { return reflect.Indirect(value).FieldByIndex(member.Index) }
		}
	}
	panic(fmt.Sprintf("%s has no field or method %s", of, name))
}
