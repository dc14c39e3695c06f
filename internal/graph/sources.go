package graph

import (
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/read/project"
	"github.com/udl-go/udl/internal/read/refusal"
)

// remoteType is the profile that a follower holds until its first copy has arrived.
const remoteType = "remote"

// sources returns the names of the sources that a root field reads: the one
// named, or else all of the given types. With no types, any source will do.
// The list is nil for "no restriction". It fails if one of them is not ready.
func (r *request) sources(name *string, types ...string) ([]string, error) {
	names := []string{}
	for _, profile := range r.profiles {
		wanted := len(types) == 0 || slices.Contains(types, profile.Type)
		if wanted {
			names = append(names, profile.Name)
		}
		concerned := profile.Type == remoteType || wanted && (name == nil || *name == profile.Name)
		if concerned && !profile.Ready {
			return nil, notReady(profile)
		}
		if refused := r.context.unmirrored[profile.Name]; concerned && refused != nil {
			return nil, refused
		}
	}
	switch {
	case name == nil && r.leftOut != nil:
		return names, nil
	case name == nil:
		return nil, nil
	case slices.Contains(names, *name):
		return []string{*name}, nil
	case len(names) == 0:
		return nil, refusal.New(refusal.BadInput, "unknown source %q; this field has no sources", *name)
	default:
		return nil, refusal.New(refusal.BadInput, "unknown source %q; this field's sources are: %s", *name, strings.Join(names, ", "))
	}
}

// mayServe fails if the source that owns a node is not ready. An owner that is
// not a source, as the catalogue is not, stands for all those that feed the type.
func (r *request) mayServe(node model.IDParts) error {
	if slices.Contains(r.leftOut, node.Source) {
		return project.ErrAbsent
	}
	if refused := r.context.unmirrored[node.Source]; refused != nil {
		return refused
	}
	own := slices.IndexFunc(r.profiles, func(profile model.Profile) bool { return profile.Name == node.Source })
	for i, profile := range r.profiles {
		if profile.Ready {
			continue
		}
		feeds := own < 0 && slices.Contains(sourceTypes(graphType(node.Type)), profile.Type)
		if i == own || feeds || profile.Type == remoteType {
			return notReady(profile)
		}
	}
	return nil
}

// admission is mayServe for the projection, and nil in the usual case that every node may be served.
func (r *request) admission() func(model.IDParts) error {
	if r.leftOut == nil && len(r.context.unmirrored) == 0 && !slices.ContainsFunc(r.profiles, func(profile model.Profile) bool { return !profile.Ready }) {
		return nil
	}
	return r.mayServe
}

func notReady(profile model.Profile) *refusal.Error {
	if profile.Type != remoteType && profile.Withheld {
		return refusal.New(refusal.NotReady, "source %q is not ready: it is served once a full sync has stored only what may be shown here", profile.Name)
	}
	return refusal.New(refusal.NotReady, "source %q is not ready: its first sync has not finished", profile.Name)
}
