package history

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode"
)

// longestValue is how many characters of a value a summary shows.
const longestValue = 60

func (c Change) summarize() string {
	if c.Field == "" {
		return c.Event
	}
	was, now := decode(c.OldValue), decode(c.NewValue)
	removed, isList := member(was, "_removed").([]any)
	added, _ := member(now, "_added").([]any)
	switch {
	case !isList:
		return plain(strings.Join(differences(c.Field, was, now), "; "))
	case len(added)+len(removed) == 0:
		return plain(c.Field) + ": reordered"
	default:
		return fmt.Sprintf("%s: %d added, %d removed", plain(c.Field), len(added), len(removed))
	}
}

// differences descends into two objects or lists of metafields, so that a long one shows only the members that changed.
func differences(path string, was, now any) []string {
	before, after := members(was), members(now)
	if before == nil || after == nil || reflect.DeepEqual(before, after) {
		from, to := shorten(describe(was), describe(now))
		return []string{fmt.Sprintf("%s: %s → %s", path, from, to)}
	}
	both := maps.Clone(before)
	maps.Copy(both, after)
	var found []string
	for _, key := range slices.Sorted(maps.Keys(both)) {
		if !reflect.DeepEqual(before[key], after[key]) {
			found = append(found, differences(path+"."+key, before[key], after[key])...)
		}
	}
	return found
}

// members gives the parts of an object, or of a list of metafields by their names. It is nil for any other value, and for money.
func members(value any) map[string]any {
	if object, isObject := value.(map[string]any); isObject && object["amount"] == nil {
		return object
	}
	list, _ := value.([]any)
	if len(list) == 0 {
		return nil
	}
	named := map[string]any{}
	for _, item := range list {
		// A translation names the metafield that it changes under _match.
		name := member(item, "_match")
		if name == nil {
			name = item
		}
		namespace, _ := member(name, "namespace").(string)
		key, _ := member(name, "key").(string)
		if namespace == "" || key == "" {
			return nil
		}
		named[namespace+"."+key] = member(item, "value")
	}
	return named
}

func describe(value any) string {
	text, isText := value.(string)
	switch amount, isMoney := member(value, "amount").(string); {
	case value == nil:
		return "none"
	case isMoney:
		currency, _ := member(value, "currencyCode").(string)
		text = strings.TrimSpace(amount + " " + currency)
	case !isText:
		// What was decoded from JSON can be encoded again.
		encoded, _ := json.Marshal(value)
		text = string(encoded)
	}
	return text
}

// shorten cuts two long values so that the first place where they differ stays in view.
func shorten(was, now string) (from, to string) {
	before, after := []rune(was), []rune(now)
	common := 0
	for common < min(len(before), len(after)) && before[common] == after[common] {
		common++
	}
	cut := func(letters []rune) string {
		var prefix, suffix string
		if common >= longestValue {
			prefix, letters = "…", letters[common-longestValue/2:]
		}
		if len(letters) > longestValue {
			suffix, letters = "…", letters[:longestValue]
		}
		return prefix + string(letters) + suffix
	}
	return cut(before), cut(after)
}

// Subject names the node for a person: by its SKU if it has one, and with its store view or locale.
func (c Change) Subject() string {
	name := cmp.Or(c.SKU, c.Handle, c.NodeID)
	if c.Scope != "" {
		name += " (" + c.Scope + ")"
	}
	return plain(name)
}

// plain keeps a shop's text on one line, and its control characters away from a terminal.
func plain(text string) string {
	return strings.Map(func(letter rune) rune {
		if unicode.IsControl(letter) {
			return ' '
		}
		return letter
	}, text)
}

func decode(encoded json.RawMessage) (value any) {
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.UseNumber()
	// Postgres wrote it, so it is valid.
	_ = decoder.Decode(&value)
	return value
}

func member(object any, key string) any {
	members, _ := object.(map[string]any)
	return members[key]
}
