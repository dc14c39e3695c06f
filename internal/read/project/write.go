package project

import (
	"errors"

	"github.com/udl-go/udl/internal/read/cache"
	"github.com/udl-go/udl/internal/read/packed"
	"github.com/udl-go/udl/internal/read/refusal"
)

// checkEvery is how many objects and lists are written between two looks at the clock and the size.
const checkEvery = 256

// binding is what a step keeps for all the walks of a request: its arguments and, at the root, its result.
type binding struct {
	arguments       any
	bound, resolved bool
	value           any
	err             error
}

// composite is an object or a list that is being written.
type composite struct {
	number, start, items int
	failed               bool
}

func (r *Run) open() composite {
	if r.values++; r.values%checkEvery == 0 {
		r.checkSize()
		r.Fail(r.ctx.Err())
	}
	r.entities.enter(r.values)
	return composite{number: r.values, start: len(r.out.bytes)}
}

// close reports false if the value became null, because a non-null part of it did.
func (r *Run) close(c composite, brackets string) bool {
	r.entities.leave(c.number)
	switch {
	case c.failed:
		r.nulled = append(r.nulled, c.number)
		r.out.rewind(c.start)
		return r.null()
	case c.items == 0:
		r.out.write(brackets)
	default:
		r.out.write(brackets[1:])
	}
	return true
}

// null writes null and returns false. Every function in this file returns false when it wrote null.
func (r *Run) null() bool {
	r.out.write("null")
	return false
}

// locate adds a key or an index to the paths of the errors from a position on.
func (r *Run) locate(from int, segment any) {
	for _, failed := range r.errors[from:] {
		failed.Path = append(failed.Path, segment)
	}
}

func (r *Run) object(o *Object, b *branch) bool {
	c := r.open()
	c.items = len(b.steps)
	for i := 0; i < len(b.steps) && r.failure == nil; i++ {
		s := &b.steps[i]
		before, errorsBefore, repeatedBefore := r.out.size(), len(r.errors), r.repeated
		if r.entities == nil {
			r.out.write(s.prefix)
		} else {
			r.out.write(r.entities.markedPrefix(s, r.Variables))
		}
		if !r.member(o, b, s) && s.definition.Type.NonNull {
			c.failed = true
		}
		if len(r.errors) > errorsBefore {
			r.locate(errorsBefore, s.source.Alias)
		}
		if s.repeats {
			if r.repeated = repeatedBefore + r.out.size() - before; r.repeated > maxRepeated {
				r.Fail(refusal.New(refusal.Limit, "more than %d MB of the response would repeat a field under another alias", maxRepeated>>20))
			}
		}
	}
	written := r.close(c, "{}")
	if written && r.entities != nil && o.of != nil && o.of.kind >= 0 {
		r.entities.move(&r.out, c.start, b.of.name+":"+o.Node.ID)
	}
	return written
}

func (r *Run) member(o *Object, b *branch, s *step) bool {
	switch s.access {
	case storedLeaf:
		value := o.slots.At(s.slot)
		switch {
		case value == "":
			return r.null()
		case value.IsLong():
			r.out.writeBytes(r.texts.Expand(o.of.layout, o.slots, value))
		default:
			r.out.write(string(value))
		}
		return true
	case storedValue:
		return r.stored(s, o, o.slots.At(s.slot))
	case typeName:
		r.out.write(`"`)
		r.out.write(b.of.name)
		r.out.write(`"`)
		return true
	case reflected:
		return r.result(s, reflectField(o.Value, s.definition.Name))
	default:
		return r.computed(o, s)
	}
}

func (r *Run) stored(s *step, parent *Object, value packed.Value) bool {
	switch {
	case value == "":
		return r.null()
	case s.kind == packed.Reference && s.definition.Type.Elem == nil:
		return r.first(s, string(value))
	case s.kind == packed.Reference:
		return r.references(s, appendRefs(make(Refs, 0, cache.PrefetchSize), value))
	case s.definition.Type.Elem == nil:
		return r.object(&Object{Node: parent.Node, of: s.possible[0], slots: value}, &s.branches[0])
	}
	list := r.open()
	for i, count := 0, value.Len(); i < count && r.failure == nil; i++ {
		if item := (Object{Node: parent.Node, of: s.possible[0], slots: value.At(i)}); r.whole(&item) {
			r.item(&list, &item, &s.branches[0])
		}
	}
	return r.close(list, "[]")
}

// first writes the first of the nodes that exists.
func (r *Run) first(s *step, ids ...string) bool {
	for _, id := range ids {
		if target, b := r.follow(s, id); b != nil {
			return r.object(&target, b)
		}
	}
	return r.null()
}

// item takes the items of every list to be non-null, as they are in the schema.
func (r *Run) item(list *composite, o *Object, b *branch) {
	if list.items == 0 {
		r.out.write("[")
	} else {
		r.out.write(",")
	}
	errorsBefore := len(r.errors)
	if !r.object(o, b) {
		list.failed = true
	}
	if len(r.errors) > errorsBefore {
		r.locate(errorsBefore, list.items)
	}
	list.items++
}

func (r *Run) computed(o *Object, s *step) bool {
	value, err := r.resolve(o, s)
	if err == nil {
		return r.result(s, value)
	}
	if refused, ok := errors.AsType[*refusal.Error](err); !ok {
		r.Fail(err)
	} else if len(r.errors) < MaxErrors {
		r.errors = append(r.errors, refused.QueryError())
	}
	return r.null()
}

func (r *Run) resolve(o *Object, s *step) (any, error) {
	r.current = s
	if s.binding < 0 {
		return s.resolver.Resolve(r, *o, s.arguments)
	}
	kept := &r.bindings[s.binding]
	if !kept.bound {
		kept.bound = true
		if kept.arguments, kept.err = r.schema.bind(s, r.Variables); kept.err != nil {
			kept.resolved = true
		}
	}
	if kept.resolved {
		return kept.value, kept.err
	}
	value, err := s.resolver.Resolve(r, *o, kept.arguments)
	// A root field loads what it needs at once, so its result holds for every later walk.
	if o.of == r.Operation.root.of {
		kept.value, kept.err, kept.resolved = value, err, true
	}
	return value, err
}
