package project

import (
	"errors"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/read/cache"
	"github.com/udl-go/udl/internal/read/packed"
	"github.com/udl-go/udl/internal/read/refusal"
)

// Peek returns a node if it exists and may be served, and reports it if it may not. A node that is not in memory
// counts as absent in this walk, and is there in the next.
func (r *Run) Peek(id string) (node Node, found bool) {
	stored, known := r.View.Peek(id)
	if !known {
		r.missed = true
		return Node{}, false
	}
	node, found, err := r.Open(id, stored)
	if err != nil {
		r.Report(err)
	}
	return node, found
}

// PeekKey is Peek for the ids that have a value as their key.
func (r *Run) PeekKey(nodeType string, key cache.Key, value string) []string {
	ids, known := r.View.PeekKey(nodeType, key, value)
	r.missed = r.missed || !known
	return ids
}

// Exists is Peek for whether anything is stored under an id.
func (r *Run) Exists(id string) bool {
	stored, known := r.View.Peek(id)
	r.missed = r.missed || !known
	return stored != ""
}

// PeekNote is Peek for the text that follows a node which was packed as never served.
func (r *Run) PeekNote(id string) string {
	stored, known := r.View.Peek(id)
	r.missed = r.missed || !known
	if stored == "" || stored[0] != unserved {
		return ""
	}
	return stored[1:]
}

// Open reads what the view gave for an id. The error says why a stored node may not be served.
func (r *Run) Open(id, stored string) (node Node, found bool, err error) {
	if stored == "" || stored[0] == unserved {
		return Node{}, false, nil
	}
	if stored[0] != damaged {
		node = Node{ID: id, of: r.schema.kinds[stored[0]], body: packed.Value(stored[1:])}
	}
	if r.Admit != nil {
		origin, _ := model.SplitID(id)
		if node.of != nil {
			origin = node.Origin()
		}
		if err := r.Admit(origin); errors.Is(err, ErrAbsent) {
			return Node{}, false, nil
		} else if err != nil {
			return Node{}, false, err
		}
	}
	if node.of == nil {
		return node, false, refusal.New(refusal.InvalidDocument, "the stored document of node %q is damaged: %s", id, stored[1:])
	}
	return node, true, nil
}

// branchFor returns nil if the step's field cannot hold the node.
func (r *Run) branchFor(s *step, node Node) *branch {
	for i := range s.branches {
		if s.branches[i].of == node.of {
			return &s.branches[i]
		}
	}
	if r.schema.Refine != nil {
		narrower := r.schema.Refine(node)
		for i := range s.branches {
			if s.branches[i].of.name == narrower {
				return &s.branches[i]
			}
		}
	}
	return nil
}

// follow counts a reference before its target is loaded, so that a huge response is refused before it is read.
func (r *Run) follow(s *step, id string) (Object, *branch) {
	if r.Count(1); r.failure != nil || id == "" {
		return Object{}, nil
	}
	node, found := r.Peek(id)
	if !found {
		return Object{}, nil
	}
	return node.Fields(), r.branchFor(s, node)
}

// whole reports whether each non-null reference of an object inside a document has its target.
func (r *Run) whole(o *Object) bool {
	for _, slot := range o.of.required {
		if _, found := r.Peek(string(o.slots.At(slot))); !found {
			return false
		}
	}
	return true
}
