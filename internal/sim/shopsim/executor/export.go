package executor

import "iter"

// Family is one top-level node of an export and everything nested under it, a
// line each, parents before their children. Every line ends in a newline.
type Family [][]byte

type deferredConnection struct {
	field      *field
	connection *Connection
}

// Export yields the families of a plan that has no ExportProblems. It stops at
// the first field that fails.
func (p *Plan) Export(env Env) iter.Seq2[Family, *Error] {
	return func(yield func(Family, *Error) bool) {
		w := &writer{env: env, exporting: true}
		w.object(p.roots, Record{})
		if len(w.errors) > 0 {
			yield(nil, w.errors[0])
			return
		}
		for _, top := range w.takeDeferred() {
			for node := range top.nodes() {
				family := w.family(top.field, node)
				if len(w.errors) > 0 {
					yield(nil, w.errors[0])
					return
				}
				if !yield(family, nil) {
					return
				}
			}
		}
	}
}

func (d deferredConnection) nodes() iter.Seq[any] {
	return func(yield func(any) bool) {
		nodes := ordered{d.connection, d.field.args.Bool("reverse")}
		for i := range nodes.Len {
			if !yield(nodes.At(nodes.index(i))) {
				return
			}
		}
	}
}

func (w *writer) takeDeferred() []deferredConnection {
	taken := w.deferred
	w.deferred = nil
	return taken
}

func (w *writer) family(connection *field, node any) Family {
	w.out = w.out[:0]
	ends := w.lines(connection, node, nil, nil)
	text := append([]byte(nil), w.out...)
	family := make(Family, len(ends))
	start := 0
	for i, end := range ends {
		family[i], start = text[start:end], end
	}
	return family
}

// lines writes a node and its descendants, and adds where each line ends to ends.
func (w *writer) lines(connection *field, node, parentID any, ends []int) []int {
	selection := connection.edgeNode().selectionFor(node)
	if _, ok := w.object(selection, node); !ok {
		return ends
	}
	if parentID != nil {
		w.out = w.out[:len(w.out)-1]
		w.key("__parentId")
		w.scalar(parentID)
		w.out = append(w.out, '}')
	}
	w.out = append(w.out, '\n')
	ends = append(ends, len(w.out))

	children := w.takeDeferred()
	if len(children) == 0 {
		return ends
	}
	id := w.resolve(idField(selection), node)
	for _, nested := range children {
		for child := range nested.nodes() {
			ends = w.lines(nested.field, child, id, ends)
		}
	}
	return ends
}
