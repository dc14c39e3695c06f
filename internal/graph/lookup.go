package graph

import (
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/read/cache"
	"github.com/udl-go/udl/internal/read/refusal"
)

// lookup finds one node of a type.
type lookup struct {
	nodeType string
	// source is the field's argument, and sourceTypes are as for request.sources.
	source      *string
	sourceTypes []string
	// scope is the store view or locale that the node must be in; nil allows any.
	scope *string
	// keys are the field's other arguments. At least one must be given, and the node has all that are.
	keys []lookupKey
}

// lookupKey is one argument of a look-up, with the way to the ids that it may mean.
type lookupKey struct {
	argument string
	value    *string
	find     func(r *request, nodeType, value string) ([]string, error)
}

func byID(value *string) lookupKey {
	return lookupKey{"id", value, func(_ *request, _, id string) ([]string, error) { return []string{id}, nil }}
}

// byKey looks an argument up by cache.Handle or cache.SKU. Nodes with it as their translated handle come first.
func byKey(argument string, key cache.Key, value *string) lookupKey {
	return lookupKey{argument, value, func(r *request, nodeType, value string) ([]string, error) {
		found, err := r.view.Find(r.ctx, nodeType, key, []string{value})
		if err != nil {
			return nil, err
		}
		if key != cache.Handle {
			return found[0], nil
		}
		translated, err := r.withTranslatedHandle(nodeType, value)
		if len(translated) == 0 {
			return found[0], err
		}
		return append(translated, found[0]...), err
	}}
}

// find returns nil if nothing matches. Of several matches in one source
// it returns the oldest; matches in two sources are an error.
func (l lookup) find(r *request) (any, error) {
	ids, err := l.candidates(r)
	if len(ids) == 0 {
		return nil, err
	}
	owners := make([]string, len(ids))
	for i, id := range ids {
		owners[i], _, _ = strings.Cut(id, ":")
	}
	if slices.Min(owners) != slices.Max(owners) {
		return nil, l.ambiguousBetween(owners)
	}
	return r.load(ids[0])
}

func (l lookup) ambiguousBetween(sources []string) error {
	return refusal.New(refusal.Ambiguous, "the sources %s each have such a %s; choose one with the argument source",
		strings.Join(slices.Compact(slices.Sorted(slices.Values(sources))), " and "), l.nodeType)
}

// candidates returns the matches, oldest first, or else any reason not to believe that there are none.
func (l lookup) candidates(r *request) ([]string, error) {
	_, unready := r.sources(l.source, l.sourceTypes...)
	if unready != nil && l.source != nil {
		return nil, unready
	}
	ids, err := l.matches(r)
	if err != nil {
		return nil, err
	}
	// If no source has the node and one is still syncing, we cannot say that it does not exist.
	if len(ids) == 0 {
		return nil, unready
	}
	return ids, nil
}

// matches returns the ids of the servable nodes that have all the given keys.
func (l lookup) matches(r *request) ([]string, error) {
	var ids, arguments []string
	given := false
	for _, key := range l.keys {
		arguments = append(arguments, key.argument)
		if key.value == nil {
			continue
		}
		found, err := key.find(r, l.nodeType, *key.value)
		if err != nil {
			return nil, err
		}
		if given {
			ids = slices.DeleteFunc(ids, func(id string) bool { return !slices.Contains(found, id) })
		} else {
			ids, given = slices.Clone(found), true
		}
	}
	if !given {
		return nil, refusal.New(refusal.BadInput, "give one of the arguments %s", strings.Join(arguments, ", "))
	}
	ids = slices.DeleteFunc(ids, func(id string) bool { return !l.allows(r, id) })

	// An id that was given or worked out may name nothing.
	nodes, err := r.view.Nodes(r.ctx, ids)
	if err != nil {
		return nil, err
	}
	var stored []string
	for i, id := range ids {
		if nodes[i] != "" {
			stored = append(stored, id)
		}
	}
	return stored, nil
}

func (l lookup) allows(r *request, id string) bool {
	parts, ok := model.SplitID(id)
	if !ok || parts.Type != l.nodeType || l.scope != nil && *l.scope != parts.Scope {
		return false
	}
	ownedBySource := slices.ContainsFunc(r.profiles, func(profile model.Profile) bool { return profile.Name == parts.Source })
	if l.source != nil && ownedBySource && *l.source != parts.Source {
		return false
	}
	return r.mayServe(parts) == nil
}
