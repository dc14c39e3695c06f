package executor

import (
	"encoding/json"
	"reflect"

	"github.com/vektah/gqlparser/v2/ast"
)

// Result is the outcome of running a plan.
type Result struct {
	Data   json.RawMessage
	Errors []*Error
	// Cost is Shopify's actualQueryCost.
	Cost int
}

// Run executes the plan. A failed field is null, and so is every non-null
// field around it.
func (p *Plan) Run(env Env) Result {
	w := &writer{env: env, out: []byte{'{'}}
	total, whole := 0, true
	for _, root := range p.roots {
		cost, ok := w.member(root, Record{})
		total += p.rootCost(root, cost)
		whole = whole && ok
	}
	if !whole {
		return Result{Data: json.RawMessage("null"), Errors: w.errors, Cost: total}
	}
	return Result{Data: append(w.out, '}'), Errors: w.errors, Cost: total}
}

// writer appends JSON as it resolves. Its methods return the cost of what they
// wrote, and false when a null has to spread to the enclosing value.
type writer struct {
	env    Env
	out    []byte
	path   []pathStep
	errors []*Error
	// An export leaves connections out of their object and queues them here.
	exporting bool
	deferred  []deferredConnection
}

type pathStep struct {
	key   string
	index int
}

func (w *writer) object(fields []*field, parent any) (int, bool) {
	w.out = append(w.out, '{')
	total := 0
	for _, f := range fields {
		cost, ok := w.member(f, parent)
		if !ok {
			return total, false
		}
		total += cost
	}
	w.out = append(w.out, '}')
	return total, true
}

func (w *writer) member(f *field, parent any) (int, bool) {
	w.path = append(w.path, pathStep{key: f.key})
	defer func() { w.path = w.path[:len(w.path)-1] }()

	value := w.resolve(f, parent)
	connection, isConnection := value.(*Connection)
	if w.exporting && f.connection && (isConnection || value == nil) {
		if isConnection {
			w.deferred = append(w.deferred, deferredConnection{f, connection})
		}
		return 0, true
	}
	w.key(f.key)
	if !isConnection {
		return w.value(f, f.typ, value)
	}
	cut, problem := connection.page(f.args)
	if problem != nil {
		return w.value(f, f.typ, problem)
	}
	nodeCost, ok := w.value(f, f.typ, cut)
	return pageCost(nodeCost, len(cut.Nodes)), ok
}

func (w *writer) key(name string) {
	if w.out[len(w.out)-1] != '{' {
		w.out = append(w.out, ',')
	}
	w.out = append(append(append(w.out, '"'), name...), '"', ':')
}

func (w *writer) resolve(f *field, parent any) any {
	if f.scope != "" && !w.env.HasScope(f.scope) {
		denied := Errorf("ACCESS_DENIED", "Access denied for %s field. Required access: `%s` access scope.", f.name, f.scope)
		denied.Extensions["requiredAccess"] = "`" + f.scope + "` access scope."
		return denied
	}
	return f.resolve(w.env, parent, f.args)
}

func (w *writer) value(f *field, typ *ast.Type, value any) (int, bool) {
	start := len(w.out)
	cost, ok := 0, false
	switch problem, failed := value.(*Error); {
	case failed:
		w.fail(problem)
	case isNull(value, !typ.NonNull):
		if typ.NonNull {
			w.fail(&Error{Message: "Cannot return null for non-nullable field " + f.name})
		}
	case typ.Elem != nil:
		cost, ok = w.list(f, typ.Elem, reflect.ValueOf(value))
	case f.leaf:
		ok = w.scalar(value)
	default:
		cost, ok = w.object(f.selectionFor(value), value)
		cost += f.ownCost()
	}
	if ok {
		return cost, true
	}
	w.out = append(w.out[:start], "null"...)
	return cost, !typ.NonNull
}

func (w *writer) list(f *field, element *ast.Type, items reflect.Value) (int, bool) {
	w.out = append(w.out, '[')
	sum, dearest := 0, 0
	for i := range items.Len() {
		if i > 0 {
			w.out = append(w.out, ',')
		}
		w.path = append(w.path, pathStep{index: i})
		cost, ok := w.value(f, element, items.Index(i).Interface())
		w.path = w.path[:len(w.path)-1]
		if !ok {
			return dearest, false
		}
		sum, dearest = sum+cost, max(dearest, cost)
	}
	w.out = append(w.out, ']')
	if f.chargedPerItem() {
		return sum, true
	}
	return dearest, true
}

func (w *writer) scalar(value any) bool {
	var err error
	if w.out, err = appendScalar(w.out, value); err != nil {
		w.fail(&Error{Message: err.Error()})
	}
	return err == nil
}

func (w *writer) fail(problem *Error) {
	located := *problem
	for _, step := range w.path {
		if step.key == "" {
			located.Path = append(located.Path, step.index)
		} else {
			located.Path = append(located.Path, step.key)
		}
	}
	w.errors = append(w.errors, &located)
}

func (f *field) selectionFor(value any) []*field {
	if f.branches == nil {
		return f.children
	}
	if typed, ok := value.(Typed); ok {
		return f.branches[typed.Typename()]
	}
	return nil
}
