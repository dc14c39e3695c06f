package config

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// Settings holds a digest for each key that decides what is stored, such as sources.shop.include_unpublished.
// Processes that share a database compare them. Credentials are not among them.
type Settings map[string]string

// Settings returns those of this configuration.
func (c *Config) Settings() Settings {
	settings := Settings{}
	settings.add("public", c.Public)
	settings.add("remote.url", c.Remote.URL)
	settings.add("history_ttl", c.HistoryTTL)
	for _, source := range c.Sources {
		value := reflect.ValueOf(source).Elem()
		for _, field := range reflect.VisibleFields(value.Type()) {
			if key := field.Tag.Get("yaml"); decidesWhatIsStored(key, field.Type) {
				settings.add("sources."+source.Base().Name+"."+key, value.FieldByIndex(field.Index).Interface())
			}
		}
	}
	return settings
}

func decidesWhatIsStored(key string, valueType reflect.Type) bool {
	credentials := []reflect.Type{reflect.TypeFor[Secret](), reflect.TypeFor[Secrets](), reflect.TypeFor[OAuth]()}
	// Columns only say how to read one file.
	return key != "" && key != "client_id" && key != "columns" && !slices.Contains(credentials, valueType)
}

func (s Settings) add(key string, value any) {
	if list, ok := value.([]string); ok {
		value = slices.Sorted(slices.Values(list))
	}
	digest := sha256.Sum256(fmt.Append(nil, value))
	s[key] = fmt.Sprintf("%x", digest[:8])
}

// Under returns the settings whose keys start with one of the prefixes.
func (s Settings) Under(prefixes ...string) Settings {
	under := maps.Clone(s)
	maps.DeleteFunc(under, func(key, _ string) bool {
		return !slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
	})
	return under
}

// Unlike names, in order, the keys of s that other lacks or sets differently. A source that other lacks is named once.
func (s Settings) Unlike(other Settings) []string {
	var keys []string
	for key, digest := range s {
		if other[key] == digest {
			continue
		}
		if source := key[:max(strings.LastIndex(key, "."), 0)]; s[source+".type"] != "" && other[source+".type"] == "" {
			key = source
		}
		keys = append(keys, key)
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}
