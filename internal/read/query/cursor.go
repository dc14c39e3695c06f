package query

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// A cursor holds the sort keys of a page's last row, so the next page starts
// at the right place even if products came or went in between.

var plainNumber = regexp.MustCompile(`^-?[0-9]{1,60}(\.[0-9]{1,60})?$`)

// orderName tells one order from another, so that a cursor is refused by a different sort.
func orderName(keys []sortKey) string {
	hash := crc32.NewIEEE()
	for _, key := range keys {
		hash.Write([]byte(key.name + strconv.FormatBool(key.descending)))
	}
	return fmt.Sprintf("%08x", hash.Sum32())
}

func encodeCursor(order, keys string) string {
	return base64.RawURLEncoding.EncodeToString([]byte(order + keys))
}

func decodeCursor(keys []sortKey, order, cursor string) (values []*string, ok bool) {
	decoded, err := base64.RawURLEncoding.DecodeString(cursor)
	list, sameOrder := strings.CutPrefix(string(decoded), order)
	if err != nil || !sameOrder {
		return nil, false
	}
	var items []any
	decoder := json.NewDecoder(strings.NewReader(list))
	decoder.UseNumber()
	if decoder.Decode(&items) != nil || len(items) != len(keys) {
		return nil, false
	}
	values = make([]*string, len(items))
	for i, item := range items {
		if item == nil {
			continue
		}
		values[i] = new(fmt.Sprint(item))
		if !readsAs(*values[i], keys[i].sqlType) {
			return nil, false
		}
	}
	return values, true
}

func readsAs(text, sqlType string) bool {
	var err error
	switch sqlType {
	case "numeric":
		return plainNumber.MatchString(text)
	case "integer", "bigint":
		_, err = strconv.ParseInt(text, 10, 32)
	case "boolean":
		_, err = strconv.ParseBool(text)
	case "timestamptz":
		_, err = time.Parse(time.RFC3339, text)
	}
	return err == nil
}

// afterCursor holds for the rows that sort after the cursor's.
func afterCursor(b *builder, keys []sortKey, order, cursor string) string {
	values, ok := decodeCursor(keys, order, cursor)
	if !ok {
		b.refuse("after must be an endCursor of a search with the same sort")
		return "false"
	}
	later := "false"
	for i := len(keys) - 1; i >= 0; i-- {
		key := keys[i]
		if values[i] == nil {
			later = fmt.Sprintf("(%s IS NULL AND %s)", key.sql, later)
			continue
		}
		beyond := ">"
		if key.descending {
			beyond = "<"
		}
		value := "(SELECT " + b.bindAs(*values[i], key.sqlType) + ")"
		later = fmt.Sprintf("((%[1]s %[2]s %[3]s) IS NOT FALSE OR (%[1]s = %[3]s AND %[4]s))", key.sql, beyond, value, later)
	}
	return later
}
