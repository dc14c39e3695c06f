package shopdoc

import (
	"bytes"
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	"github.com/tidwall/gjson"
)

// matchKey holds the members by which an item of a patch finds its item in the document's list.
const matchKey = "_match"

// Fields are the members of a JSON object.
type Fields = map[string]json.RawMessage

// Apply returns a document with a patch's values. The SQL function udl_patch does the same, and the two must agree.
//
// Objects are merged key by key. A list whose items have "_match" changes those items of the document's list that have
// the same members, so it stays right when an item is left out of the stored document:
//
//	{"metafields": [{"_match": {"namespace": "custom", "key": "care"}, "value": "Handwäsche"}]}
//
// Any other value replaces the document's.
func Apply(document, patch json.RawMessage) json.RawMessage {
	if len(patch) == 0 {
		return document
	}
	if changes := members(patch); changes != nil {
		if merged := members(document); merged != nil {
			return merge(merged, changes)
		}
		return patch
	}
	changes := objects(patch)
	if len(changes) == 0 || changes[0][matchKey] == nil {
		return patch
	}
	items := objects(document)
	if len(items) == 0 {
		return document
	}
	patched := make([]json.RawMessage, len(items))
	for i, item := range items {
		var change Fields
		if at := slices.IndexFunc(changes, func(change Fields) bool { return has(item, members(change[matchKey])) }); at >= 0 {
			change = changes[at]
		}
		patched[i] = merge(item, change)
	}
	return Encode(patched)
}

func merge(document, changes Fields) json.RawMessage {
	for key, change := range changes {
		if key == matchKey {
			continue
		}
		if value := Apply(document[key], change); value != nil {
			document[key] = value
		}
	}
	return Encode(document)
}

// Diff returns the patch that turns one document into another with the same keys, or nil if they are equal.
func Diff(from, to json.RawMessage) json.RawMessage {
	if bytes.Equal(from, to) {
		return nil
	}
	if before, after := members(from), members(to); before != nil && after != nil {
		return patchOf(diffMembers(before, after))
	}
	before, after := objects(from), objects(to)
	identity := identityOf(before)
	if identity == nil || len(before) != len(after) {
		if equal(from, to) {
			return nil
		}
		return to
	}
	var changes []Fields
	for i, item := range before {
		if !slices.Equal(slices.Sorted(maps.Keys(item)), slices.Sorted(maps.Keys(after[i]))) {
			return to
		}
		if change := diffMembers(item, after[i]); len(change) > 0 {
			change[matchKey] = Encode(pick(item, identity))
			changes = append(changes, change)
		}
	}
	if changes == nil {
		return nil
	}
	return Encode(changes)
}

func diffMembers(before, after Fields) Fields {
	changes := Fields{}
	for key, value := range after {
		if change := Diff(before[key], value); change != nil {
			changes[key] = change
		}
	}
	return changes
}

// patchOf joins the changes, or returns nil if there are none. Encode would check each long text once more.
func patchOf(changes Fields) json.RawMessage {
	if len(changes) == 0 {
		return nil
	}
	var parts [][]byte
	for _, key := range slices.Sorted(maps.Keys(changes)) {
		parts = append(parts, []byte(","), gjson.AppendJSONString(nil, key), []byte(":"), changes[key])
	}
	parts[0] = []byte("{")
	return bytes.Join(append(parts, []byte("}")), nil)
}

// identityOf returns the keys that tell a list's items apart, or nil if none do.
func identityOf(items []Fields) []string {
	for _, keys := range [][]string{{"shopifyId"}, {"namespace", "key"}, {"key"}, {"handle"}, {"url"}, {"name"}} {
		distinct := map[[2]string]bool{}
		for _, item := range items {
			if identity := pick(item, keys); len(identity) == len(keys) {
				distinct[[2]string{string(identity[keys[0]]), string(identity[keys[len(keys)-1]])}] = true
			}
		}
		if len(items) > 0 && len(distinct) == len(items) {
			return keys
		}
	}
	return nil
}

func pick(item Fields, keys []string) Fields {
	picked := Fields{}
	for _, key := range keys {
		if value := item[key]; len(value) > 0 && value[0] == '"' {
			picked[key] = value
		}
	}
	return picked
}

func has(item, wanted Fields) bool {
	for key, value := range wanted {
		if !equal(item[key], value) {
			return false
		}
	}
	return true
}

// equal ignores spacing, escapes and the order of keys, in which Go and Postgres differ.
func equal(a, b json.RawMessage) bool {
	if bytes.Equal(a, b) {
		return true
	}
	if len(a) > 0 && a[0] == '"' && len(b) > 0 && b[0] == '"' {
		// Most of a translation's bytes are in strings, which this reads several times faster.
		return gjson.ParseBytes(a).Str == gjson.ParseBytes(b).Str
	}
	var left, right any
	return json.Unmarshal(a, &left) == nil && json.Unmarshal(b, &right) == nil && reflect.DeepEqual(left, right)
}

// members returns nil for anything but an object.
func members(value json.RawMessage) Fields {
	if len(value) == 0 || value[0] != '{' {
		return nil
	}
	return membersOf(gjson.ParseBytes(value))
}

func membersOf(value gjson.Result) Fields {
	found := Fields{}
	for key, member := range value.ForEach {
		found[key.Str] = json.RawMessage(member.Raw)
	}
	return found
}

// objects returns nil for anything but a list of objects.
func objects(value json.RawMessage) (items []Fields) {
	if len(value) == 0 || value[0] != '[' {
		return nil
	}
	for _, item := range gjson.ParseBytes(value).ForEach {
		if !item.IsObject() {
			return nil
		}
		items = append(items, membersOf(item))
	}
	return items
}

// Encode writes a document, or a part of one, as compact JSON that leaves HTML as it is.
func Encode(value any) json.RawMessage {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		// Documents hold only strings, numbers and JSON that was decoded before.
		panic(err)
	}
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}
