package graph

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/read/cache"
)

// remoteType is the profile that a follower holds until its first copy has arrived.
const remoteType = "remote"

func (r *request) loadProfiles() error {
	tags := []cache.Tag{cache.TypeTag(model.ProfileType)}
	profiles, err := cache.Memo(r.ctx, r.view, "profiles", tags, func(ctx context.Context, db dbgen.DBTX) ([]model.Profile, int, error) {
		rows, err := dbgen.New(db).ProfileDocuments(ctx)
		if err != nil {
			return nil, 0, fmt.Errorf("read the sources: %w", err)
		}
		profiles, size := make([]model.Profile, len(rows)), 0
		for i, row := range rows {
			profile := &profiles[i]
			// A damaged profile cannot vouch for its source, and must not take the others down.
			intact := json.Unmarshal(row.Data, profile) == nil
			profile.Name = row.Source
			profile.Ready = profile.Ready && intact
			size += len(row.Data)
		}
		return r.service.serving(profiles), size, nil
	})
	r.profiles, r.leftOut = profiles, nil
	for _, profile := range profiles {
		if profile.LeftOut {
			r.leftOut = append(r.leftOut, profile.Name)
		}
	}
	if r.leftOut != nil {
		r.profiles = slices.DeleteFunc(slices.Clone(profiles), func(profile model.Profile) bool { return profile.LeftOut })
	}
	return err
}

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
	}
	switch {
	case name == nil && r.leftOut != nil:
		return names, nil
	case name == nil:
		return nil, nil
	case slices.Contains(names, *name):
		return []string{*name}, nil
	case len(names) == 0:
		return nil, refusal(codeBadInput, "unknown source %q; this field has no sources", *name)
	default:
		return nil, refusal(codeBadInput, "unknown source %q; this field's sources are: %s", *name, strings.Join(names, ", "))
	}
}

// mayServe fails if the source that owns a node is not ready. An owner that is
// not a source, as the catalogue is not, stands for all those that feed the kind.
func (r *request) mayServe(owner string, kind *kind) error {
	if slices.Contains(r.leftOut, owner) {
		return notReady(model.Profile{Name: owner})
	}
	own := slices.IndexFunc(r.profiles, func(profile model.Profile) bool { return profile.Name == owner })
	for i, profile := range r.profiles {
		if profile.Ready {
			continue
		}
		feeds := own < 0 && slices.Contains(kind.sourceTypes, profile.Type)
		if i == own || feeds || profile.Type == remoteType {
			return notReady(profile)
		}
	}
	return nil
}

func notReady(profile model.Profile) error {
	if profile.Type != remoteType && profile.Withheld {
		return refusal(codeNotReady, "source %q is not ready: it is served once a full sync has stored only what may be shown here", profile.Name)
	}
	return refusal(codeNotReady, "source %q is not ready: its first sync has not finished", profile.Name)
}
