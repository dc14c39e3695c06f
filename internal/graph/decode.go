package graph

import (
	"reflect"

	"github.com/segmentio/encoding/json"
)

// decodeDocument is for the numerous kinds of node, where encoding/json was half the cost of a cold
// read. It has no limit on nesting, so it is only for what Postgres has stored, never for a request.
func decodeDocument(data []byte, into any) error {
	err := json.Unmarshal(data, into)
	dropSpareRoom(reflect.ValueOf(into))
	return err
}

// dropSpareRoom fits each list to its items. The decoder leaves room for ten, which was a quarter of the cache.
func dropSpareRoom(value reflect.Value) {
	switch value.Kind() {
	case reflect.Pointer:
		dropSpareRoom(value.Elem())
	case reflect.Struct:
		for i := range value.NumField() {
			dropSpareRoom(value.Field(i))
		}
	case reflect.Slice:
		if !value.CanSet() || value.Type().Elem().Kind() == reflect.Uint8 {
			return
		}
		if count := value.Len(); count < value.Cap() {
			fitted := reflect.MakeSlice(value.Type(), count, count)
			reflect.Copy(fitted, value)
			value.Set(fitted)
		}
		for i := range value.Len() {
			dropSpareRoom(value.Index(i))
		}
	default:
	}
}
